package search

import (
	"cmp"
	"maps"
	"slices"

	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// target is a state that a trace must lead to.
type target struct {
	// stored is the state, or one of its twins, as the search found it at that depth.
	stored ref
	depth  int
	// rename, if set, turns a schedule to the stored state into one to the twin that is meant.
	rename func([]sm.Turn) []sm.Turn
	// decides, if set, says that the run may end in any state that passes it.
	decides func(sm.State) bool
	// breaks, if set, is the invariant that one more move must break.
	breaks spec.InvariantName
	trace  Trace
}

// early reports whether the run need not have ended, so that steps which play no part can be left out.
func (t *target) early() bool { return t.breaks != "" || t.decides != nil }

type ending struct {
	outcome spec.Outcome
	clean   bool
	*target
}

// findings is what the search has seen so far. The first of each kind is kept, so it is the nearest.
type findings struct {
	invariants   []spec.Invariant
	claims       []spec.Claim
	brokenByMove uint64
	broken       map[spec.InvariantName]*target
	decided      []*target
	endings      map[string]ending
}

func newFindings(m *sm.Machine) findings {
	f := findings{invariants: m.Invariants(), claims: m.Claims(), broken: map[spec.InvariantName]*target{}, endings: map[string]ending{}}
	f.decided = make([]*target, len(f.claims))
	return f
}

// About what a twin of a final state and a step of a witness take, besides copies of the state.
const (
	bytesPerTwin = 512
	bytesPerTurn = 128
)

func (s *searcher[S]) judge(n note) {
	here := target{stored: n.state, depth: s.Depth}
	switch {
	case n.invariant != nothing:
		s.brokenByMove |= 1 << n.invariant
		if here.breaks = s.invariants[n.invariant].Name; here.breaks != sm.ValueRange {
			s.noteBroken(here.breaks, here)
			return
		}
		for _, move := range s.reduced.Moves(sm.View(s.store.at(n.state))) {
			s.Err, s.Stopped = cmp.Or(s.Err, move.Err), "error"
		}
	case n.claim != nothing:
		here.decides = func(state sm.State) bool { return s.Machine.Decides(n.claim, state) }
		s.noteDecided(n.claim, here)
	default:
		var twinBytes uint64
		s.reduced.Twins(sm.View(s.store.at(n.state)), func(twin sm.State, rename func([]sm.Turn) []sm.Turn) bool {
			here.rename = rename
			s.judgeFinal(twin, here)
			twinBytes += bytesPerTwin + 8*sizeOf[S]()
			return s.affords(twinBytes)
		})
	}
}

func (s *searcher[S]) noteBroken(name spec.InvariantName, t target) {
	if s.broken[name] == nil {
		s.broken[name] = &t
	}
}

func (s *searcher[S]) noteDecided(claim int, t target) {
	if s.decided[claim] == nil {
		s.decided[claim] = &t
	}
}

func (s *searcher[S]) judgeFinal(state sm.State, here target) {
	m := s.Machine
	broken := m.Broken(state)
	for _, name := range broken {
		s.noteBroken(name, here)
	}
	if slices.Contains(broken, spec.Progress) {
		return
	}
	for i, c := range s.claims {
		if c.OnFinalStates() && s.decided[i] == nil && m.Decides(i, state) {
			s.noteDecided(i, here)
		}
	}
	// An outcome's witness is one that breaks nothing, if there is such a run.
	outcome := m.Outcome(state)
	key := outcome.Key()
	old, seen := s.endings[key]
	if seen && (old.target == nil || old.clean || len(broken) > 0) {
		return
	}
	e := ending{outcome: outcome, clean: len(broken) == 0}
	if s.Options.Witnesses {
		e.target = new(here)
		s.otherBytes += bytesPerTwin + uint64(here.depth)*(bytesPerTurn+sizeOf[S]())
	}
	s.endings[key] = e
	s.otherBytes += uint64(256 + 2*len(key) + 32*len(outcome))
}

// conclude turns the findings into the result.
func (s *searcher[S]) conclude() {
	targets := slices.DeleteFunc(append(slices.Collect(maps.Values(s.broken)), s.decided...), func(t *target) bool { return t == nil })
	var witnesses []*target
	for _, key := range slices.Sorted(maps.Keys(s.endings)) {
		e := s.endings[key]
		if s.Outcomes = append(s.Outcomes, e.outcome); e.target != nil {
			witnesses = append(witnesses, e.target)
		}
	}
	if s.trace(targets, witnesses) {
		for _, t := range witnesses {
			s.Result.Witnesses = append(s.Result.Witnesses, t.trace)
		}
	}
	s.Verdict = spec.Pass
	if s.Stopped != "" {
		s.Verdict = spec.Incomplete
	}
	for _, inv := range s.invariants {
		if t := s.broken[inv.Name]; t != nil {
			expected := slices.ContainsFunc(s.claims, func(c spec.Claim) bool { return c.Invariant == inv.Name })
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
	if c.Kind == spec.Violates {
		decider = s.broken[c.Invariant]
	}
	needsWitness := c.Kind == spec.Possible || c.Kind == spec.Reachable || c.Kind == spec.Violates
	switch {
	case decider != nil:
		if c.Trace = &decider.trace; needsWitness {
			c.Verdict = spec.Pass
		}
	case s.Stopped != "" || s.brokenByMove != 0:
		c.Verdict = spec.Incomplete
	case !needsWitness && (c.Kind != spec.Always || len(s.endings) > 0):
		c.Verdict = spec.Pass
	}
	return c
}
