// Package hang tells whether a runtime hangs as the model does: with the same threads left, each in
// the same place. Places are spelled as in trial.Trial.Stuck.
package hang

import (
	"fmt"
	"strings"

	"example.com/threadlife/check/internal/final"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// The places outside any call.
var (
	InOwnCode = spec.Call{}
	Entering  = spec.Call{Op: spec.OpAttach}
	Leaving   = spec.Call{Op: spec.OpDetach}
	// anywhere is the place of a suspended thread. The model stops it between calls, and a JVM inside them too.
	anywhere = spec.Call{Op: spec.OpSuspend}
)

// Set is the hangs of a model.
type Set struct {
	m *sm.Machine
	// hangs has, under a key of its own for each, the places at which each thread that is left can be seen.
	hangs     map[string]map[string]map[spec.Call]bool
	questions map[question]func(sm.State) spec.Value
}

type question struct {
	thread  string
	formula spec.Formula
}

// NewSet makes an empty set for a machine.
func NewSet(m *sm.Machine) *Set {
	return &Set{m, map[string]map[string]map[spec.Call]bool{}, map[question]func(sm.State) spec.Value{}}
}

// Add notes the state of a deadlock, or the states of a livelock.
func (s *Set) Add(states []sm.State) {
	hang := map[string]map[spec.Call]bool{}
	for _, t := range final.Unfinished(s.m, states[0]) {
		hang[t.Name] = map[spec.Call]bool{}
		for _, state := range states {
			for _, place := range s.places(t, state) {
				hang[t.Name][place] = true
			}
		}
	}
	s.hangs[fmt.Sprint(hang)] = hang // fmt sorts the keys
}

func (s *Set) places(t *spec.Thread, state sm.State) (places []spec.Call) {
	at := s.m.Position(state, t.Name)
	if at.WaitsFor == "" {
		// A thread that moves can also be seen between two steps, and to enter a monitor again takes none.
		places = append(places, InOwnCode)
		for _, lock := range at.Holds {
			monitor := strings.TrimSuffix(string(lock), ".monitor")
			places = append(places, spec.Call{Op: spec.OpMonitorEnter, Target: monitor}, spec.Call{Op: spec.OpMonitorExit, Target: monitor})
		}
	}
	if t.Kind == spec.Virtual && s.holds(t, "t.getState() == RUNNABLE", state) {
		places = append(places, InOwnCode) // one that waits for a carrier looks like one that runs
	}
	switch {
	case s.holds(t, "t.suspended", state):
		return append(places, anywhere)
	case at.Statement != nil || t.Kind == spec.Actor:
		return append(places, at.Call)
	case t.Kind == spec.Attached: // the model keeps no count that would tell the two apart
		return append(places, Entering, Leaving)
	case s.holds(t, "t.runs > 0", state):
		return append(places, Leaving)
	}
	return append(places, Entering)
}

func (s *Set) holds(t *spec.Thread, f spec.Formula, state sm.State) bool {
	q := question{t.Name, f}
	answer, asked := s.questions[q]
	if !asked {
		answer, _ = s.m.Ask(t.Name, f) // it is nil if a user's protocol lacks the field
		s.questions[q] = answer
	}
	return answer != nil && answer(state) == spec.True
}

// Empty reports whether the model has no hang at all.
func (s *Set) Empty() bool { return len(s.hangs) == 0 }

// Allows reports whether some hang of the model leaves just these threads, at these places.
func (s *Set) Allows(stuck map[string]spec.Call) bool {
	for _, hang := range s.hangs {
		same := len(hang) == len(stuck)
		for thread, place := range stuck {
			same = same && (hang[thread][place] || hang[thread][anywhere])
		}
		if same {
			return true
		}
	}
	return false
}
