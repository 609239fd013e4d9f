package reduce

import (
	"slices"

	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/graph"
	"example.com/threadlife/statemachine/internal/flat"
)

// Loops knows the transitions that a run could take for ever. These are said to repeat.
type Loops struct {
	m         *flat.Machine
	repeating []*flat.Transition
	// repeats is by transition. rewritten says, by cell, that a repeating transition stores to it.
	repeats, rewritten []bool
}

// FindLoops errs only by saying that a transition repeats.
func FindLoops(m *flat.Machine) *Loops {
	l := &Loops{m, repeatingAmong(m, slices.Clone(m.Transitions)), make([]bool, len(m.Transitions)), make([]bool, len(m.Cells))}
	for _, t := range l.repeating {
		l.repeats[t.ID] = true
		for _, a := range t.Assigns {
			l.rewritten[a.Cell.ID] = true
		}
	}
	return l
}

// Any reports whether a run could return to a state.
func (l *Loops) Any() bool { return len(l.repeating) > 0 }

// Repeats reports whether a transition could lie on a cycle of states.
func (l *Loops) Repeats(t *flat.Transition) bool { return l.repeats[t.ID] }

// Leaves reports whether fairness makes the process at n take a step that does not repeat. No
// livelock then passes through the state.
func (l *Loops) Leaves(n *flat.Node, s flat.State) bool {
	changing := func(t *flat.Transition) int {
		return len(slices.DeleteFunc(t.Guard.Cells(nil), func(v *flat.Cell) bool { return !l.rewritten[v.ID] }))
	}
	mayRepeat := func(t *flat.Transition) bool { return l.Repeats(t) && (changing(t) > 0 || t.Guard.Holds(s)) }
	// Whether a guard over two changing cells ever holds may depend on an order that the search does not keep.
	return !slices.ContainsFunc(n.Out, mayRepeat) && slices.ContainsFunc(n.Out, func(t *flat.Transition) bool {
		return !t.Optional() && t.Guard.Holds(s) && (changing(t) == 0 || changing(t) == 1 && t.InTurn())
	})
}

// heads marks some nodes, such that every cycle of states takes a repeating transition from one.
// The choice depends only on the order of a process's nodes, so identical threads get the same.
func (l *Loops) heads() []bool {
	heads := make([]bool, len(l.m.Nodes))
	for rest := slices.Clone(l.repeating); len(rest) > 0; {
		next := make([][]int, len(heads))
		for _, t := range rest {
			next[t.From.ID] = append(next[t.From.ID], t.To.ID)
		}
		for _, loop := range graph.Components(len(heads), func(n int) []int { return next[n] }) {
			heads[slices.Min(loop)] = true
		}
		rest = repeatingAmong(l.m, slices.DeleteFunc(rest, func(t *flat.Transition) bool { return heads[t.From.ID] }))
	}
	return heads
}

// repeatingAmong keeps the transitions that could go on for ever if no others were taken. Such a step
// lies on a cycle of its thread, and whatever it uses up (a notification, a fault, a turn of a
// counting loop) is put back by another.
func repeatingAmong(m *flat.Machine, transitions []*flat.Transition) []*flat.Transition {
	for {
		transitions = m.OnCycles(transitions)
		writers, into := map[*flat.Cell][]*flat.Transition{}, map[*flat.Node][]*flat.Transition{}
		for _, t := range transitions {
			into[t.To] = append(into[t.To], t)
			for _, a := range t.Assigns {
				writers[a.Cell] = append(writers[a.Cell], t)
			}
		}
		counts := map[*flat.Cell]bool{}
		for v, all := range writers {
			counts[v] = countsOneWay(v, all, into)
		}
		before := len(transitions)
		transitions = slices.DeleteFunc(transitions, func(t *flat.Transition) bool {
			return slices.ContainsFunc(t.Assigns, func(a flat.Assignment) bool { return counts[a.Cell] || usesUp(t, a, writers[a.Cell]) })
		})
		if len(transitions) == before {
			return transitions
		}
	}
}

// usesUp reports whether t disables itself by a store that none of the cell's writers can undo.
func usesUp(t *flat.Transition, a flat.Assignment, writers []*flat.Transition) bool {
	return !mayEnable(t, a.Cell, a.Value) &&
		!slices.ContainsFunc(writers, func(other *flat.Transition) bool { return mayEnable(t, a.Cell, other.Written(a.Cell)) })
}

// mayEnable reports whether t's guard can hold just after a store.
func mayEnable(t *flat.Transition, v *flat.Cell, value *flat.Term) bool {
	store := flat.Transition{Assigns: []flat.Assignment{{Cell: v, Value: value}}}
	return !value.IsConstant() || !store.Before(t.Guard).IsFalse()
}

// countsOneWay reports whether all the writers raise a cell, or all lower it. A thread that is its
// only writer may read it in one step and store the sum in the next.
func countsOneWay(v *flat.Cell, writers []*flat.Transition, into map[*flat.Node][]*flat.Transition) bool {
	alone := set.All(writers, func(t *flat.Transition) bool { return t.From.Process == writers[0].From.Process })
	return slices.ContainsFunc([]int{1, -1}, func(sign int) bool {
		return set.All(writers, func(t *flat.Transition) bool {
			value := t.Written(v)
			if value.Op == spec.Byte { // a check ends the run before it could wrap
				value = value.Args[0]
			}
			return sign*increment(v, value) > 0 || alone && value.IsSum() && set.All(into[t.From], func(read *flat.Transition) bool {
				return read.Written(v) == nil && sign*increment(v, read.Before(value)) > 0
			})
		})
	})
}

// increment is k if a term is the cell plus the constant k, and otherwise 0.
func increment(v *flat.Cell, sum *flat.Term) int {
	if !sum.IsSum() || sum.Args[0].Cell != v {
		return 0
	}
	k, _ := sum.Args[1].Value.Int()
	if sum.Op == spec.Minus {
		return -k
	}
	return k
}
