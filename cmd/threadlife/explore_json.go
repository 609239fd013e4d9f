package main

import (
	"iter"
	"slices"

	"example.com/threadlife/check/search"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// searchJSON is followed by its outcomes.
type searchJSON struct {
	Scenario    string          `json:"scenario"`
	VM          spec.VM         `json:"vm"`
	Mutations   []spec.Mutation `json:"mutations,omitempty"`
	Verdict     spec.Verdict    `json:"verdict"`
	Stopped     string          `json:"stopped,omitempty"`
	States      int64           `json:"states"`
	Transitions int64           `json:"transitions"`
	Claims      []claimJSON     `json:"claims"`
	Violations  []violationJSON `json:"violations"`
	Warnings    []spec.Warning  `json:"warnings"`
	// Unlisted counts the outcomes that there was no time or memory left to list.
	Unlisted int `json:"unlisted,omitempty"`
}

type claimJSON struct {
	Text string `json:"text"`
	// Holds is null if the claim is undecided.
	Holds    *bool     `json:"holds"`
	Schedule []sm.Turn `json:"schedule,omitempty"`
}

type violationJSON struct {
	Invariant spec.InvariantName `json:"invariant"`
	Expected  bool               `json:"expected"`
	Schedule  []sm.Turn          `json:"schedule"`
	Cycle     []sm.Turn          `json:"cycle,omitempty"`
}

// decided is true, false or null.
func decided(v spec.Verdict) *bool {
	if v == spec.Incomplete {
		return nil
	}
	return new(v == spec.Pass)
}

type outcomeJSON map[string]spec.Value

// newOutcomeJSON names the values of an outcome, or of its beginning.
func newOutcomeJSON(observables []*spec.Expr, o spec.Outcome) outcomeJSON {
	named := outcomeJSON{}
	for i, value := range o {
		named[observables[i].String()] = value
	}
	return named
}

func newSearchJSON(r *search.Result, warnings []spec.Warning) searchJSON {
	s, p := r.Machine.Scenario(), r.Machine.Protocol()
	j := searchJSON{
		Scenario: s.Name, VM: p.Name(), Mutations: p.Mutations(), Verdict: r.Verdict, Stopped: r.Stopped, States: r.States,
		Transitions: r.Transitions, Claims: []claimJSON{}, Violations: []violationJSON{}, Warnings: warnings, Unlisted: r.Unlisted,
	}
	for _, c := range r.Claims {
		claim := claimJSON{Text: c.Text, Holds: decided(c.Verdict)}
		if c.Trace != nil {
			claim.Schedule = c.Trace.Steps
		}
		j.Claims = append(j.Claims, claim)
	}
	for _, v := range r.Violations {
		j.Violations = append(j.Violations, violationJSON{v.Name, v.Expected, append([]sm.Turn{}, v.Trace.Steps...), v.Trace.Cycle})
	}
	return j
}

// outcomesOf lists only registers and variables, so that adding a claim does not change the outcomes.
func outcomesOf(r *search.Result) iter.Seq[outcomeJSON] {
	s := r.Machine.Scenario()
	observables, listed := s.Observables(), len(s.Registers)+len(s.Variables)
	return func(yield func(outcomeJSON) bool) {
		for i, o := range r.Outcomes {
			// They are sorted, so those that begin alike are neighbours.
			repeats := i > 0 && slices.Equal(o[:listed], r.Outcomes[i-1][:listed])
			if !repeats && !yield(newOutcomeJSON(observables, o[:listed])) {
				return
			}
		}
	}
}
