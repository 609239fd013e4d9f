package statemachine

import (
	"math/bits"
	"slices"
	"unsafe"
)

// Words is a state as a value. Choose the smallest array that holds a [Machine.Initial].
type Words interface {
	[1]uint64 | [2]uint64 | [3]uint64 | [4]uint64 | [6]uint64 | [8]uint64 | [16]uint64 | [maxWords]uint64
}

// View is the [State] that shares the memory of s.
func View[S Words](s *S) State {
	return unsafe.Slice((*uint64)(unsafe.Pointer(s)), len(*s)) //nolint:gosec // every S is an array of uint64
}

// Packed is the fast form of a machine, for a search. It remembers what each step did for each
// combination of the few bits that the step reads, as masks to apply to a state.
// It is not safe for concurrent use: each worker packs its own.
type Packed[S Words] struct {
	m                  *Machine
	processes, watches []memo[S]
	// For each state of the batch in hand, the processes that can and must move, and their answers.
	movers   [batch]uint64
	answered [][batch]uint32
	// enabled has the transitions that some state has allowed. A memo's first miss finds each of them.
	enabled map[*transition]bool
}

const (
	// batch states are looked up in one process's memo at a time, which keeps that loop tight.
	batch = 64
	// maxProcesses is the most threads and actors that a scenario can have.
	maxProcesses = 32
)

// Mark is what [Packed.Expand] found remarkable in one of its states.
type Mark struct {
	Index int
	// Broken has bit i set if a move breaks the i-th of [Machine.Invariants].
	Broken uint64
	// Final says that the state's [Fate] is not Running.
	Final bool
}

// Pack prepares a machine for a search.
func Pack[S Words](m *Machine) *Packed[S] {
	p := &Packed[S]{m: m, answered: make([][batch]uint32, len(m.processes)), enabled: map[*transition]bool{}}
	mark := func(bits *S, cells []*variable) {
		for _, v := range cells {
			v.set(View(bits), int(v.mask))
		}
	}
	for _, process := range m.processes {
		reads := make([]S, len(process.nodes))
		for i, n := range process.nodes {
			mark(&reads[i], []*variable{m.halted, {place: process.pc}})
			for _, t := range n.out {
				mark(&reads[i], t.reads)
			}
		}
		p.processes = append(p.processes, newMemo(process.pc, reads, func(s State) answer[S] { return p.stepOf(process, s) }))
	}
	for _, claim := range m.watched {
		reads := make([]S, 1)
		mark(&reads[0], m.claimed[claim].variables(nil))
		p.watches = append(p.watches, newMemo(place{}, reads, func(s State) (a answer[S]) {
			if m.Decides(claim, s) {
				a.movers = 1
			}
			return a
		}))
	}
	return p
}

// stepOf works out what a process can do in a state.
func (p *Packed[S]) stepOf(process *process, s State) (a answer[S]) {
	m := p.m
	for _, t := range process.at(s).out {
		if m.exited(s) || !t.guard.holds(s) {
			continue
		}
		p.enabled[t] = true
		if !t.optional() {
			a.movers |= 1 << maxProcesses << process.index
		}
		var broken uint64
		for _, c := range t.checks {
			if !c.holds.holds(s) {
				broken |= 1 << c.invariant
			}
		}
		if a.broken |= broken; broken != 0 {
			continue
		}
		move := &a.move
		if uint32(a.movers) != 0 {
			for move.next != nil {
				move = move.next
			}
			move.next = &masks[S]{}
			move = move.next
		}
		a.movers |= 1 << process.index
		m.effect(t, s, func(b place, n int) {
			b.set(View(&move.clear), int(b.mask))
			b.set(View(&move.set), n)
		})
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
			enabled, must, broken := uint32(p.movers[i]), uint32(p.movers[i]>>maxProcesses), uint64(0)
			for j := 0; breaks && j < len(p.processes); j++ {
				broken |= p.processes[j].answers[p.answered[j][i]].broken
			}
			if must == 0 || broken != 0 {
				marks = append(marks, Mark{from + i, broken, must == 0})
			} else if p.m.ample != nil && enabled&(enabled-1) != 0 {
				// Not where a move breaks an invariant: it leads nowhere, so it could not stand in for the others.
				p.movers[i] = uint64(p.m.ample.persistent(View(&states[i]), enabled, must))
			}
		}
		next = p.apply(states, next)
	}
	for i := first; p.m.symmetry != nil && i < len(next); i++ {
		p.m.Normalize(View(&next[i]))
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

// Deciding calls found with each claim about all states that one of the states [Machine.Decides],
// and the index of the first that does.
func (p *Packed[S]) Deciding(states []S, found func(index, claim int)) {
	for i := range p.watches {
		for from := 0; from < len(states); from += batch {
			clear(p.movers[:])
			p.watches[i].lookUp(states[from:min(from+batch, len(states))], &p.answered[0], &p.movers)
			if j := slices.Index(p.movers[:], 1); j >= 0 {
				found(from+j, p.m.watched[i])
				break
			}
		}
	}
}
