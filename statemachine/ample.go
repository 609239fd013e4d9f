package statemachine

import "slices"

// ample holds what partial-order reduction needs: for each node, the nodes of other processes
// that are a threat to it. A set of processes that no outsider threatens is a persistent set:
// whatever the others do first commutes with the set's moves, so only those need be searched.
// That keeps every final state, and on a machine without loops every check that can fail.
type ample struct {
	m     *Machine
	reads [][]*variable // by transition
	into  [][]int       // by node: the transitions that lead to it
}

// threats has a flag for each node of the machine, for when a process can move and when it cannot.
type threats struct{ moving, blocked []bool }

func newAmple(m *Machine) *ample {
	a := &ample{m: m, into: make([][]int, len(m.nodes))}
	for i, t := range m.transitions {
		reads := t.reads()
		// A claim about all states sees the order of writes to its cells, so they must not commute.
		for _, claim := range m.watched {
			if cells := m.claimed[claim].variables(nil); overlap(t.writes(), cells) {
				reads = include(reads, cells...)
			}
		}
		a.reads = append(a.reads, reads)
		a.into[t.to.id] = append(a.into[t.to.id], i)
	}
	return a
}

func (a *ample) threatsTo(n *node) *threats { return &threats{a.conflicts(n), a.enablers(n)} }

// conflicts flags the nodes from which a process can get to a step that does not commute with n's.
func (a *ample) conflicts(n *node) []bool {
	var reads, writes []*variable
	halts := false
	for i, t := range a.m.transitions {
		if t.from == n {
			reads, writes, halts = include(reads, a.reads[i]...), include(writes, t.writes()...), halts || t.halts
		}
	}
	return a.leadingTo(n, func(i int, t *transition) bool {
		return halts || t.halts || overlap(a.reads[i], writes) || slices.ContainsFunc(t.assigns, func(s assignment) bool {
			return slices.Contains(reads, s.v) || slices.Contains(writes, s.v)
		})
	})
}

// enablers flags the nodes from which a process can get to a step that may unblock n.
func (a *ample) enablers(n *node) []bool {
	if n.wants != nil && n.line.await == nil {
		// Only the holder can be the first to release a lock.
		flags := make([]bool, len(a.m.nodes))
		for _, other := range a.m.nodes {
			flags[other.id] = slices.Contains(other.held, n.wants)
		}
		return flags
	}
	var awaited []*variable
	for _, blocked := range n.out {
		awaited = blocked.guard.variables(awaited)
	}
	return a.leadingTo(n, func(_ int, t *transition) bool {
		return slices.ContainsFunc(t.assigns, func(s assignment) bool {
			return slices.Contains(awaited, s.v) && slices.ContainsFunc(n.out, func(blocked *transition) bool { return blocked.mayEnable(s) })
		})
	})
}

// leadingTo flags the nodes from which another process can take a matching transition while n's
// process stands still, and so keeps its locks.
func (a *ample) leadingTo(n *node, match func(int, *transition) bool) []bool {
	flags := make([]bool, len(a.m.nodes))
	var todo []*node
	flag := func(t *transition) {
		if !flags[t.from.id] && !slices.Contains(n.held, t.acquires) && !overlap(t.from.held, n.held) {
			flags[t.from.id], todo = true, append(todo, t.from)
		}
	}
	for i, t := range a.m.transitions {
		if t.from.process != n.process && !flags[t.from.id] && match(i, t) {
			flag(t)
		}
	}
	for ; len(todo) > 0; todo = todo[1:] {
		for _, i := range a.into[todo[0].id] {
			flag(a.m.transitions[i])
		}
	}
	return flags
}
