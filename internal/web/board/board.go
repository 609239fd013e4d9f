package board

import (
	"slices"

	"example.com/threadlife/internal/walk"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// Board is the state graph of a scenario.
type Board struct {
	Tables
	machine *sm.Machine
	// unmutated runs the scenario on the real protocol. Only the board of a mutant has it.
	unmutated *sm.Machine
	states    walk.Graph[string, node]
}

var fates = map[sm.Fate]Fate{sm.Running: running, sm.AtRest: atRest, sm.Exited: exited, sm.Deadlocked: deadlocked}

// node is a state. One that a move reached by breaking an invariant is a node apart, with no way on.
type node struct {
	state  sm.State
	breaks []spec.InvariantName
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

// Open adds every move of a state, and the states that each thread comes to from there alone.
func (b *Board) Open(state int) {
	for _, t := range b.Threads {
		var alone walk.Graph[int, int]
		alone.Reach(state, func() int { return state })
		for i, from := range alone.All() {
			if n := b.states.Nodes[from]; i < maxStride && len(n.breaks) == 0 {
				for _, move := range b.machine.Moves(n.state) {
					if move.Actor == t.Name {
						to := b.connect(from, move)
						alone.Reach(to, func() int { return to })
					}
				}
			}
		}
	}
	b.Opened = append(b.Opened, state)
	b.finish()
}

func newBoard(m *sm.Machine) *Board {
	b := &Board{Tables: newTables(m.Protocol()), machine: m, unmutated: unmutated(m)}
	b.Fields = fields(m)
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
	to = b.add(from, node{move.Next, move.Breaks})
	b.addEdge(from, named, to)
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

// finish describes the states that have been added since it was last called.
func (b *Board) finish() *Board {
	read := reader(b.machine, b.Fields)
	for _, n := range b.states.Nodes[len(b.Memory):] {
		b.Memory = append(b.Memory, b.memory(read(n.state)))
		b.addEnding(b.endingOf(n))
	}
	for _, t := range b.Threads {
		t.Sections = []Section{}
		t.list(b.machine, b.unmutated)
	}
	return b
}

func (b *Board) broken(n node) []spec.InvariantName {
	if len(n.breaks) > 0 {
		return n.breaks
	}
	return b.machine.Broken(n.state)
}

func (b *Board) endingOf(n node) Ending {
	e := Ending{Fate: fates[b.machine.Fate(n.state)]}
	if len(n.breaks) > 0 {
		e.Fate = cut
	}
	if broken := b.broken(n); len(broken) > 0 {
		for _, inv := range b.machine.Invariants() {
			if slices.Contains(broken, inv.Name) {
				e.Broken = append(e.Broken, Broken{inv.Name, inv.Doc})
			}
		}
	}
	return e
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
