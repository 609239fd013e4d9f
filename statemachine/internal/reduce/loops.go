package reduce

import (
	"slices"

	"example.com/threadlife/statemachine/internal/flat"
)

// MayLoop reports whether a run could return to a state. A step can repeat for ever only if it lies on
// a cycle of its thread, and if whatever it uses up (a notification, a fault) is put back by a step
// that can also repeat for ever.
func MayLoop(m *flat.Machine) bool {
	repeating := slices.Clone(m.Transitions)
	for {
		repeating = m.OnCycles(repeating)
		kept := slices.DeleteFunc(slices.Clone(repeating), func(t *flat.Transition) bool { return usesUp(t, repeating) })
		if len(kept) == len(repeating) {
			return len(kept) > 0
		}
		repeating = kept
	}
}

// usesUp reports whether t disables itself by a store that none of the others can undo.
func usesUp(t *flat.Transition, others []*flat.Transition) bool {
	return slices.ContainsFunc(t.Assigns, func(a flat.Assignment) bool {
		return !mayEnable(t, a) && !slices.ContainsFunc(others, func(other *flat.Transition) bool {
			value := other.Written(a.Cell)
			return value != nil && mayEnable(t, flat.Assignment{Cell: a.Cell, Value: value})
		})
	})
}

// mayEnable reports whether t's guard can hold just after a store.
func mayEnable(t *flat.Transition, a flat.Assignment) bool {
	return !a.Value.IsConstant() || !(&flat.Transition{Assigns: []flat.Assignment{a}}).Before(t.Guard).IsFalse()
}
