// Package board exports a machine's states and moves as tables that a page can walk.
//
// The page knows nothing of any protocol: where a move leads, what a thread waits for and what is
// broken are all looked up here. Whatever repeats is stored once and named by its index, and the
// tables are columns of small numbers, which compress well.
//
// A [Board] fills the tables from a scenario, and a [Java] from a Java program. Either may have only some
// runs, and can then grow wherever a player wants to leave them.
package board

import (
	"fmt"
	"iter"
	"slices"

	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// Tables is a state graph. State 0 is the initial one. The number of a state or a move never changes.
type Tables struct {
	VM        spec.VM         `json:"vm"`
	Mutations []spec.Mutation `json:"mutations,omitempty"`
	// Whole says that every state is here, not only those of some runs. If not, Opened lists those that have all of their moves.
	Whole   bool      `json:"whole"`
	Opened  []int     `json:"opened,omitempty"`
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

	moves, endings, memories index[string]
}

// Move is a turn, with the scenario's calls that it completes.
type Move struct {
	sm.Turn
	Returns []Return `json:"returns,omitempty"`
	// The rest is for Java. Notes says what the move does. Last marks one that ends a line, and Aside
	// one of the VM's own, which is taken unasked when a run is stepped by lines.
	Notes []string `json:"notes,omitempty"`
	Last  bool     `json:"last,omitempty"`
	Aside bool     `json:"aside,omitempty"`
}

// Return is a completed call.
type Return struct {
	Call   string     `json:"call"`
	Result spec.Value `json:"result"`
}

// Ending says how a run stands.
type Ending struct {
	Fate   Fate     `json:"fate"`
	Broken []Broken `json:"broken,omitempty"`
	// Finding says how the run of a Java program has ended.
	Finding string `json:"finding,omitempty"`
}

// Fate says whether a run goes on, and if not, why.
type Fate string

const (
	running    Fate = "running"
	atRest     Fate = "rest"
	exited     Fate = "exited"
	deadlocked Fate = "deadlock"
	cut        Fate = "cut" // by a broken invariant, or by a bound
)

// Broken is an invariant that does not hold.
type Broken struct {
	Name spec.InvariantName `json:"name"`
	Doc  string             `json:"doc,omitempty"`
}

// maxStride bounds the moves of one thread that are added when a state is opened.
const maxStride = 200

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

func newTables(p *sm.Protocol) Tables {
	return Tables{
		VM: p.Name(), Mutations: p.Mutations(), Threads: []*Thread{}, Fields: []*Field{}, Moves: []Move{},
		moves: index[string]{}, endings: index[string]{}, memories: index[string]{},
	}
}

// addEdge returns the number of the move.
func (b *Tables) addEdge(from int, move Move, to int) int {
	number, fresh := b.moves.number(fmt.Sprint(move.Turn, move.Returns, move.Notes, move.Last, move.Aside))
	if fresh {
		b.Moves = append(b.Moves, move)
	}
	b.Edges[from] = append(b.Edges[from], number, to-from)
	return number
}

// addEnding gives the next state its ending.
func (b *Tables) addEnding(e Ending) {
	number, fresh := b.endings.number(fmt.Sprint(e))
	if fresh {
		b.Endings = append(b.Endings, e)
	}
	b.Ending = append(b.Ending, number)
}

// From yields each move that can happen in a state, and the state that it leads to.
func (b *Tables) From(state int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for edge := range slices.Chunk(b.Edges[state], 2) {
			if !yield(edge[0], state+edge[1]) {
				return
			}
		}
	}
}

func (b *Tables) follow(from int, turn sm.Turn) (move, to int, ok bool) {
	for move, to := range b.From(from) {
		if b.Moves[move].Turn == turn {
			return move, to, true
		}
	}
	return 0, 0, false
}
