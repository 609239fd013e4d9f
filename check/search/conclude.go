package search

import (
	"maps"
	"slices"

	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// maxPartialOutcomes bounds the outcomes of a search that has no time or memory left to list them.
const maxPartialOutcomes = 10_000

// conclude turns the findings into the result.
func (s *searcher[S]) conclude() {
	targets := slices.DeleteFunc(append(slices.Collect(maps.Values(s.broken)), s.decided...), func(t *target) bool { return t == nil })
	if s.Stopped == "time" || s.Stopped == "memory" {
		s.outcomes = s.outcomes[:min(len(s.outcomes), maxPartialOutcomes)]
	}
	s.Unlisted = len(s.endings) - len(s.outcomes)
	slices.Sort(s.outcomes)
	var witnesses []*target
	for _, key := range s.outcomes {
		e := s.endings[key]
		if s.Outcomes = append(s.Outcomes, e.outcome); e.target != nil && s.Stopped != "time" {
			witnesses = append(witnesses, e.target)
		}
	}
	if s.trace(targets, witnesses) {
		for _, t := range witnesses {
			s.Result.Witnesses = append(s.Result.Witnesses, t.trace)
		}
	}
	s.Partial = s.Stopped != "" || s.brokenByMove != 0
	s.Events = map[sm.Event]bool{}
	for _, packed := range s.packed {
		if packed != nil {
			maps.Copy(s.Events, packed.Events())
		}
	}
	s.Verdict = spec.Pass
	if s.Stopped != "" {
		s.Verdict = spec.Incomplete
	}
	for _, inv := range s.invariants {
		if t, expected := s.violation(inv.Name); t != nil {
			if s.Violations = append(s.Violations, Violation{inv, expected, t.trace}); !expected {
				s.Verdict = spec.Fail
			}
		}
	}
	for i, c := range s.claims {
		claim := s.judgeClaim(i)
		// A mutant may mend a known defect or hide it behind another, and neither is a failure.
		if c.Kind == spec.Violates && claim.Verdict != spec.Pass && len(s.Machine.Protocol().Mutations()) > 0 {
			claim.Verdict = spec.Incomplete
		} else {
			s.Verdict = s.Verdict.And(claim.Verdict)
		}
		s.Claims = append(s.Claims, claim)
	}
}

func (s *searcher[S]) judgeClaim(i int) Claim {
	c, decider := Claim{Claim: s.claims[i], Verdict: spec.Fail}, s.decided[i]
	needsWitness := c.Kind == spec.Possible || c.Kind == spec.Reachable || c.Kind == spec.Violates
	switch {
	case decider != nil:
		if c.Trace = &decider.trace; needsWitness {
			c.Verdict = spec.Pass
		}
	case s.Partial:
		c.Verdict = spec.Incomplete
	case !needsWitness && (c.Kind != spec.Always || len(s.endings) > 0):
		c.Verdict = spec.Pass
	}
	return c
}
