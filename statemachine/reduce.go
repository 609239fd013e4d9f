package statemachine

import (
	"cmp"
	"slices"

	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/internal/flat"
	"example.com/threadlife/statemachine/internal/reduce"
)

// Reduced returns the same machine with fewer states to search. Its states clear dead locals.
// Unless it [Machine.MayLoop], [Pack] also takes only enough moves of each state, and merges states
// that differ only by exchanging identical threads. Every verdict and outcome is kept.
//
// Deprecated: search.Explore reduces a machine by itself.
func (m *Machine) Reduced() *Machine {
	r := *m
	r.flat, r.reduction = reduce.StepByStep(m.compiled.Machine, m.loops())
	return &r
}

// Fused is [Machine.Reduced] with every reduction, whether or not the machine may loop. A successor
// that [Pack] gives may be several moves away: see [Machine.Route].
//
// Deprecated: it serves search.Explore, which reduces a machine by itself.
func (m *Machine) Fused() *Machine {
	r := *m
	r.flat, r.reduction = reduce.Of(m.compiled.Machine, m.loops())
	return &r
}

// Route lists the moves from a state to a twin of one of the successors that [Pack] gives it.
//
// Deprecated: the traces of search.Explore have every move.
func (m *Machine) Route(from, successor State) (turns []Turn, twin State) {
	for _, p := range m.flat.Processes {
		for _, stride := range m.reduction.Order.Options(m.flat, p, from).Strides {
			stored := slices.Clone(stride.End)
			if m.Normalize(stored); slices.Equal(stored, successor[:len(stored)]) {
				for _, t := range stride.Steps {
					turns = append(turns, turnOf(t))
				}
				return turns, stride.End
			}
		}
	}
	return nil, nil
}

// Repeats reports whether a move from a state could lie on a cycle of states.
//
// Deprecated: search.Explore finds livelocks by itself.
func (m *Machine) Repeats(s State, turn Turn) bool {
	t := m.transition(s, turn)
	return t != nil && m.loops().Repeats(t)
}

// MayLoop reports whether a run could return to a state. If not, no search need look for cycles.
func (m *Machine) MayLoop() bool { return m.loops().Any() }

// Starves reports whether some thread has to move in all of the states, and cannot stay among them
// if it does. A run that goes round them for ever is then unfair.
//
// Deprecated: search.Explore finds livelocks by itself.
func (m *Machine) Starves(states []State) bool {
	return slices.ContainsFunc(m.flat.Processes, func(p *flat.Process) bool {
		n := p.At(states[0])
		return set.All(n.Out, func(t *flat.Transition) bool { return t.To != n }) &&
			set.All(states, func(s State) bool { return p.At(s) == n && n.MustMove(s) })
	})
}

// Normalize turns a state, in place, into the one that a search stores for it and all its twins.
// Given a schedule that leads to the state, it renames the threads in that to match.
//
// Deprecated: the traces of search.Explore need no renaming.
func (m *Machine) Normalize(s State, schedule ...Turn) {
	var renamed func(reduce.Exchange)
	if schedule != nil {
		renamed = func(names reduce.Exchange) { rename(names, schedule) }
	}
	m.flat.ClearDead(s)
	m.reduction.Symmetry.Normalize(s, renamed)
}

// Twins visits a state and then each that differs from it by exchanging identical threads, until
// visit returns false. The rename function turns a schedule to s into one to the twin.
//
// Deprecated: the outcomes of search.Explore include those of the twins.
func (m *Machine) Twins(s State, visit func(twin State, rename func([]Turn) []Turn) bool) {
	for twin := range m.reduction.Symmetry.Twins(s) {
		if !visit(twin.State, func(schedule []Turn) []Turn {
			schedule = slices.Clone(schedule)
			for _, names := range twin.Exchanges() {
				rename(names, schedule)
			}
			return schedule
		}) {
			return
		}
	}
}

func rename(names reduce.Exchange, schedule []Turn) {
	for i, turn := range schedule {
		schedule[i].Actor = cmp.Or(names[turn.Actor], turn.Actor)
		schedule[i].Choice = cmp.Or(spec.Choice(names[string(turn.Choice)]), turn.Choice)
	}
}
