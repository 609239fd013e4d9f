// Package board exports a machine's states and moves as tables that a page can walk.
//
// The page knows nothing of any protocol: where a move leads, what a thread waits for and what is
// broken are all looked up here. Whatever repeats is stored once and named by its index, and the
// tables are columns of small numbers, which compress well.
package board

import (
	"fmt"
	"slices"

	"example.com/threadlife/internal/walk"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// Board is a state graph. State 0 is the initial one.
type Board struct {
	VM        spec.VM         `json:"vm"`
	Mutations []spec.Mutation `json:"mutations,omitempty"`
	// Whole says that every state is here, not only those of some runs.
	Whole   bool      `json:"whole"`
	Threads []*Thread `json:"threads"`
	Fields  []*Field  `json:"fields"`
	Moves   []Move    `json:"moves"`
	Endings []Ending  `json:"endings"`

	// These go by state. Memory indexes each field's At. Edges has two numbers for each move that
	// can happen: its index, and how far ahead the next state is.
	Memory []int   `json:"memory"`
	Ending []int   `json:"ending"`
	Edges  [][]int `json:"edges"`
	// ToGo is the number of steps to the goal, or -1. [Board.Solve] sets it.
	ToGo []int `json:"toGo,omitempty"`

	machine                  *sm.Machine
	states                   walk.Graph[string, node]
	moves, endings, memories index[string]
}

// Move is a turn, with the scenario's calls that it completes.
type Move struct {
	sm.Turn
	Returns []Return `json:"returns,omitempty"`
}

// Return is a completed call.
type Return struct {
	Call   string     `json:"call"`
	Result spec.Value `json:"result"`
}

// Ending says how a run stands.
type Ending struct {
	Fate   string   `json:"fate"`
	Broken []Broken `json:"broken,omitempty"`
}

// Broken is an invariant that does not hold.
type Broken struct {
	Name spec.InvariantName `json:"name"`
	Doc  string             `json:"doc"`
}

var fates = map[sm.Fate]string{sm.Running: "running", sm.AtRest: "rest", sm.Exited: "exited", sm.Deadlocked: "deadlock"}

// node is a state. One that a move reached by breaking an invariant is a node apart, with no way on.
type node struct {
	state  sm.State
	breaks []spec.InvariantName
}

// index numbers things in the order in which they are first seen.
type index[K comparable] map[K]int

func (x index[K]) number(key K) (n int, fresh bool) {
	n, seen := x[key]
	if !seen {
		n = len(x)
		x[key] = n
	}
	return n, !seen
}

// Whole exports every state of a machine, or returns nil if there are more than limit.
func Whole(m *sm.Machine, limit int) *Board {
	b := newBoard(m)
	for from, n := range b.states.All() {
		if len(b.states.Nodes) > limit {
			return nil
		}
		if len(n.breaks) == 0 {
			for _, move := range m.Moves(n.state) {
				b.connect(from, move)
			}
		}
	}
	b.Whole = true
	return b.finish()
}

// Along exports only the states of some runs. It leaves out the runs that come after it has limit states.
func Along(m *sm.Machine, runs [][]sm.Turn, limit int) (*Board, error) {
	b := newBoard(m)
	for _, run := range runs {
		moves, err := m.Follow(run)
		if err != nil {
			return nil, err
		}
		at := 0
		for _, move := range moves {
			at = b.connect(at, move)
		}
		if len(b.states.Nodes) >= limit {
			break
		}
	}
	return b.finish(), nil
}

func newBoard(m *sm.Machine) *Board {
	b := &Board{
		VM: m.Protocol().Name(), Mutations: m.Protocol().Mutations(), Threads: []*Thread{}, Fields: fields(m), Moves: []Move{},
		machine: m, moves: index[string]{}, endings: index[string]{}, memories: index[string]{},
	}
	for _, t := range m.Scenario().Threads {
		b.Threads = append(b.Threads, newThread(t))
	}
	b.add(0, node{state: m.Initial()})
	return b
}

// add numbers a node that can be reached from an earlier one.
func (b *Board) add(from int, n node) int {
	key := n.state.Key()
	for _, name := range n.breaks {
		key += " " + string(name)
	}
	return b.states.Reach(key, func() node {
		b.Edges = append(b.Edges, []int{})
		for _, t := range b.Threads {
			t.record(from, position(b.machine, n.state, t.Name))
		}
		return n
	})
}

func (b *Board) connect(from int, move sm.Move) (to int) {
	if _, to, known := b.follow(from, move.Turn); known {
		return to
	}
	named := Move{Turn: move.Turn}
	for _, r := range move.Returns {
		if call := spell(r.Call); call != "" {
			named.Returns = append(named.Returns, Return{call, r.Result})
		}
	}
	number, fresh := b.moves.number(fmt.Sprint(named.Turn, named.Returns))
	if fresh {
		b.Moves = append(b.Moves, named)
	}
	to = b.add(from, node{move.Next, move.Breaks})
	b.Edges[from] = append(b.Edges[from], number, to-from)
	for _, t := range b.Threads {
		t.link(from, to)
	}
	return to
}

// spell is empty for no call, and for entering or leaving a synchronized block.
func spell(c spec.Call) string {
	if c.Op == "" || c.Op == spec.OpMonitorEnter || c.Op == spec.OpMonitorExit {
		return ""
	}
	return c.String()
}

func (b *Board) finish() *Board {
	read := reader(b.machine, b.Fields)
	for _, n := range b.states.Nodes {
		b.Memory = append(b.Memory, b.memory(read(n.state)))
		b.Ending = append(b.Ending, b.ending(n))
	}
	for _, t := range b.Threads {
		t.list(b.machine)
	}
	return b
}

func (b *Board) broken(n node) []spec.InvariantName {
	if len(n.breaks) > 0 {
		return n.breaks
	}
	return b.machine.Broken(n.state)
}

func (b *Board) ending(n node) int {
	fate, broken := fates[b.machine.Fate(n.state)], b.broken(n)
	if len(n.breaks) > 0 {
		fate = "cut"
	}
	key := fate
	for _, name := range broken {
		key += " " + string(name)
	}
	number, fresh := b.endings.number(key)
	if fresh {
		e := Ending{Fate: fate}
		for _, inv := range b.machine.Invariants() {
			if slices.Contains(broken, inv.Name) {
				e.Broken = append(e.Broken, Broken{inv.Name, inv.Doc})
			}
		}
		b.Endings = append(b.Endings, e)
	}
	return number
}

// edges yields each move that can happen in a state, and the state that it leads to.
func (b *Board) edges(from int) func(func(move, to int) bool) {
	return func(yield func(int, int) bool) {
		for edge := range slices.Chunk(b.Edges[from], 2) {
			if !yield(edge[0], from+edge[1]) {
				return
			}
		}
	}
}

func (b *Board) follow(from int, turn sm.Turn) (move, to int, ok bool) {
	for move, to := range b.edges(from) {
		if b.Moves[move].Turn == turn {
			return move, to, true
		}
	}
	return 0, 0, false
}

// Route spells a run as indices of Moves. It returns nil if the run is not on the board.
func (b *Board) Route(run []sm.Turn) []int {
	route, at := []int{}, 0
	for _, turn := range run {
		move, to, ok := b.follow(at, turn)
		if !ok {
			return nil
		}
		route, at = append(route, move), to
	}
	return route
}
