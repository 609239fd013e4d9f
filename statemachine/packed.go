package statemachine

import (
	"example.com/threadlife/statemachine/internal/flat"
	"example.com/threadlife/statemachine/internal/packed"
)

// Words is a state as a value. Choose the smallest array that holds a [Machine.Initial].
//
// Deprecated: use [State].
type Words interface {
	[1]uint64 | [2]uint64 | [3]uint64 | [4]uint64 | [6]uint64 | [8]uint64 | [16]uint64 | [flat.MaxWords]uint64
}

// View is the [State] that shares the memory of s.
//
// Deprecated: use [State].
func View[S Words](s *S) State { return packed.View(s) }

// Packed is the fast form of a machine, for a search. It is not safe for concurrent use.
//
// Deprecated: use search.Explore, or [Machine.Moves].
type Packed[S Words] struct {
	m     *flat.Machine
	fast  *packed.Packed[S]
	marks []packed.Mark
}

// Mark is what [Packed.Expand] found remarkable in one of its states.
//
// Deprecated: use [Move.Breaks] and [Machine.Fate].
type Mark struct {
	Index int
	// Broken has bit i set if a move breaks the i-th of [Machine.Invariants].
	Broken uint64
	// Final says that the state's [Fate] is not Running.
	Final bool
}

// Pack prepares a machine for a search.
//
// Deprecated: use search.Explore, or [Machine.Moves].
func Pack[S Words](m *Machine) *Packed[S] {
	return &Packed[S]{m: m.flat, fast: packed.Pack[S](m.flat, &m.reduction, m.loops())}
}

// Expand appends the successors of each state in turn, and marks the states that are final or
// have a move that breaks an invariant. Such a move has no successor.
func (p *Packed[S]) Expand(states, next []S, marks []Mark) ([]S, []Mark) {
	next, p.marks = p.fast.Expand(states, next, p.marks[:0])
	for _, mark := range p.marks {
		marks = append(marks, Mark(mark))
	}
	return next, marks
}

// Deciding calls found with each claim about all states that one of the states [Machine.Decides],
// and the index of the first that does.
func (p *Packed[S]) Deciding(states []S, found func(index, claim int)) {
	p.fast.Deciding(states, found)
}

// Recurring calls found with the index of each state through which a livelock could pass.
func (p *Packed[S]) Recurring(states []S, found func(index int)) { p.fast.Recurring(states, found) }
