// Package packed is the fast form of a flat machine, for a search. It remembers what each stride did
// for each combination of the few bits that the stride reads, as masks to apply to a state.
package packed

import (
	"math/bits"
	"slices"
	"unsafe"

	"example.com/threadlife/statemachine/internal/flat"
	"example.com/threadlife/statemachine/internal/reduce"
)

// Words is a state as a value.
type Words interface {
	[1]uint64 | [2]uint64 | [3]uint64 | [4]uint64 | [6]uint64 | [8]uint64 | [16]uint64 | [flat.MaxWords]uint64
}

// View is the state that shares the memory of s.
func View[S Words](s *S) flat.State {
	return unsafe.Slice((*uint64)(unsafe.Pointer(s)), len(*s)) //nolint:gosec // every S is an array of uint64
}

// Packed is not safe for concurrent use: each worker packs its own.
type Packed[S Words] struct {
	m                  *flat.Machine
	reduction          *reduce.Reduction
	loops              *reduce.Loops
	processes, watches []memo[S]
	// For each state of the batch in hand, the processes that can and must move, and their answers.
	movers   [batch]uint64
	answered [][batch]uint32
	// options has those of each process in the state in hand.
	options []*reduce.Options
	// enabled has the transitions that some state has allowed. A memo's first miss finds each of them.
	enabled map[*flat.Transition]bool
}

// batch states are looked up in one process's memo at a time, which keeps that loop tight.
const batch = 64

// Mark is what [Packed.Expand] found remarkable in one of its states.
type Mark struct {
	Index int
	// Broken has bit i set if a move breaks the i-th of the machine's invariants.
	Broken uint64
	// Final says that no process has to move.
	Final bool
}

// Pack prepares a machine for a search.
func Pack[S Words](m *flat.Machine, r *reduce.Reduction, loops *reduce.Loops) *Packed[S] {
	p := &Packed[S]{
		m: m, reduction: r, loops: loops, enabled: map[*flat.Transition]bool{},
		answered: make([][batch]uint32, len(m.Processes)), options: make([]*reduce.Options, len(m.Processes)),
	}
	all := r.Order.Reads(m)
	for _, process := range m.Processes {
		reads := make([]S, len(process.Nodes))
		for i, n := range process.Nodes {
			copy(View(&reads[i]), all[n.ID])
		}
		p.processes = append(p.processes, newMemo(process.PC, reads, func(s flat.State) answer[S] { return p.stepOf(process, s) }))
	}
	for _, claim := range m.Watched {
		reads := make([]S, 1)
		for _, v := range m.Claimed[claim].Cells(nil) {
			v.Fill(View(&reads[0]))
		}
		p.watches = append(p.watches, newMemo(flat.Place{}, reads, func(s flat.State) (a answer[S]) {
			if m.Decides(claim, s) {
				a.movers = 1
			}
			return a
		}))
	}
	return p
}

// stepOf works out what a process can do in a state.
func (p *Packed[S]) stepOf(process *flat.Process, s flat.State) (a answer[S]) {
	x := p.reduction.Order.Options(p.m, process, s)
	for _, t := range x.Enabled {
		p.enabled[t] = true
	}
	if x.Must {
		a.movers |= 1 << flat.MaxProcesses << process.Index
	}
	if p.reduction.Order != nil {
		a.options = x
	}
	a.broken, a.leaves = x.Broken, p.m.Exited(s) || p.loops.Any() && p.loops.Leaves(process.At(s), s)
	move := &a.move
	for i, stride := range x.Strides {
		if a.movers |= 1 << process.Index; i > 0 {
			move.next = &masks[S]{}
			move = move.next
		}
		for _, t := range stride.Steps {
			p.m.Stores(t, func(b flat.Place) { b.Fill(View(&move.clear)) })
		}
		for w := range len(move.set) {
			move.set[w] = stride.End[w] & move.clear[w]
		}
	}
	return a
}

// Expand appends the successors of each state in turn, and marks the states that are final or
// have a move that breaks an invariant. Such a move has no successor.
func (p *Packed[S]) Expand(states, next []S, marks []Mark) ([]S, []Mark) {
	first := len(next)
	for from := 0; from < len(states); from += batch {
		states := states[from:min(from+batch, len(states))]
		clear(p.movers[:])
		breaks := false
		for i := range p.processes {
			p.processes[i].lookUp(states, &p.answered[i], &p.movers)
			breaks = breaks || p.processes[i].breaks
		}
		for i := range states {
			enabled, must, broken := uint32(p.movers[i]), uint32(p.movers[i]>>flat.MaxProcesses), uint64(0)
			for j := 0; breaks && j < len(p.processes); j++ {
				broken |= p.processes[j].answers[p.answered[j][i]].broken
			}
			if must == 0 || broken != 0 {
				marks = append(marks, Mark{from + i, broken, must == 0})
			} else if p.reduction.Order != nil && enabled&(enabled-1) != 0 {
				// Not where a move breaks an invariant: it leads nowhere, so it could not stand in for the others.
				for j := range p.options {
					p.options[j] = p.processes[j].answers[p.answered[j][i]].options
				}
				p.movers[i] = uint64(p.reduction.Order.Persistent(View(&states[i]), p.options, enabled, must))
			}
		}
		next = p.apply(states, next)
	}
	for i := first; p.reduction.Symmetry != nil && i < len(next); i++ {
		p.reduction.Symmetry.Normalize(View(&next[i]), nil)
	}
	return next, marks
}

func (p *Packed[S]) apply(states, next []S) []S {
	var zero S
	last := len(zero) - 1
	for i := range states[:min(len(states), batch)] {
		s := &states[i]
		for movers := uint32(p.movers[i]); movers != 0; movers &= movers - 1 {
			j := bits.TrailingZeros32(movers)
			for move := &p.processes[j].answers[p.answered[j][i]].move; move != nil; move = move.next {
				next = append(next, zero)
				out := &next[len(next)-1]
				(*out)[0] = (*s)[0]&^move.clear[0] | move.set[0]
				for w := 1; w < last; w++ {
					(*out)[w] = (*s)[w]&^move.clear[w] | move.set[w]
				}
				(*out)[last] = (*s)[last]&^move.clear[last] | move.set[last]
			}
		}
	}
	return next
}

// Deciding calls found with each claim about all states that one of the states decides,
// and the index of the first that does.
func (p *Packed[S]) Deciding(states []S, found func(index, claim int)) {
	for i := range p.watches {
		for from := 0; from < len(states); from += batch {
			clear(p.movers[:])
			p.watches[i].lookUp(states[from:min(from+batch, len(states))], &p.answered[0], &p.movers)
			if j := slices.Index(p.movers[:], 1); j >= 0 {
				found(from+j, p.m.Watched[i])
				break
			}
		}
	}
}

// Recurring calls found with the index of each state through which a livelock could pass.
func (p *Packed[S]) Recurring(states []S, found func(index int)) {
	for from := 0; from < len(states); from += batch {
		states := states[from:min(from+batch, len(states))]
		var leaves [batch]bool
		for j := range p.processes {
			p.processes[j].lookUp(states, &p.answered[j], &p.movers)
			for i := range states {
				leaves[i] = leaves[i] || p.processes[j].answers[p.answered[j][i]].leaves
			}
		}
		for i := range states {
			if !leaves[i] {
				found(from + i)
			}
		}
	}
}

// Taken lists the transitions of the states that have been expanded, and of their twins.
func (p *Packed[S]) Taken() []*flat.Transition { return p.reduction.Symmetry.WithTwins(p.m, p.enabled) }
