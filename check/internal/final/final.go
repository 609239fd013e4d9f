// Package final answers the questions that many checks ask about the end of a run in the model.
package final

import (
	"slices"

	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// State is the state that some moves lead to from the initial one.
func State(m *sm.Machine, moves []sm.Move) sm.State {
	if len(moves) == 0 {
		return m.Initial()
	}
	return moves[len(moves)-1].Next
}

// HasOutcome reports whether a run has ended in a state without hanging.
func HasOutcome(m *sm.Machine, s sm.State) bool {
	fate := m.Fate(s)
	return fate == sm.AtRest || fate == sm.Exited
}

// Unfinished lists the threads that have begun and not ended. They are the ones that a hang leaves.
func Unfinished(m *sm.Machine, s sm.State) []*spec.Thread {
	return slices.DeleteFunc(slices.Clone(m.Scenario().Threads), func(t *spec.Thread) bool {
		at := m.Position(s, t.Name)
		return at.Step == "" || at.Idle
	})
}
