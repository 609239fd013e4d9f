package search

import (
	"cmp"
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
	// breaks, if set, is the invariant that one more move, by, must break.
	breaks spec.InvariantName
	by     sm.Turn
	// onward leads from the state to where a livelock's cycle begins.
	onward []sm.Turn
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
	invariants []spec.Invariant
	claims     []spec.Claim
	// broken has the ways of breaking an invariant that no claim excuses.
	broken  map[spec.InvariantName]*target
	decided []*target
	// These are sets of invariants, with a bit for each as in [sm.Mark]. A move has broken those in
	// brokenByMove. No further break of those in settledByMove could change the result. For those in
	// placed, a violates claim says where they break.
	brokenByMove, settledByMove, placed uint64
	endings                             map[string]ending
	// outcomes has the keys of endings, in the order found.
	outcomes []string
}

func newFindings(m *sm.Machine) findings {
	f := findings{invariants: m.Invariants(), claims: m.Claims(), broken: map[spec.InvariantName]*target{}, endings: map[string]ending{}}
	f.decided = make([]*target, len(f.claims))
	for i, inv := range f.invariants {
		if slices.ContainsFunc(f.claims, func(c spec.Claim) bool { return c.Invariant == inv.Name && narrowed(c) }) {
			f.placed |= 1 << i
		}
	}
	return f
}

// About what a twin of a final state and a level of a witness take, besides copies of the state. In a
// reduced search a level has several steps.
const (
	bytesPerTwin  = 512
	bytesPerLevel = 512
)

func (s *searcher[S]) judge(n note) {
	here := target{stored: n.state, depth: s.Depth}
	switch {
	case n.invariant != nothing:
		s.judgeMoves(n.invariant, here)
	case n.claim != nothing:
		here.decides = func(state sm.State) bool { return s.Machine.Decides(n.claim, state) }
		s.willTrace(s.noteDecided(n.claim, here))
	case s.Stopped == "":
		s.eachTwin(here, func(twin sm.State, here target) bool {
			s.judgeFinal(twin, here)
			return true
		})
	}
}

// eachTwin visits a stored state and those that symmetry has merged with it, until visit returns false.
func (s *searcher[S]) eachTwin(here target, visit func(sm.State, target) bool) {
	var twinBytes uint64
	s.reduced.Twins(sm.View(s.store.at(here.stored)), func(twin sm.State, rename func([]sm.Turn) []sm.Turn) bool {
		here.rename, twinBytes = rename, twinBytes+bytesPerTwin+8*sizeOf[S]()
		return visit(twin, here) && s.affords(twinBytes)
	})
}

// judgeMoves looks at the moves from a state that break an invariant.
func (s *searcher[S]) judgeMoves(invariant int, here target) {
	name := s.invariants[invariant].Name
	s.brokenByMove |= 1 << invariant
	s.eachTwin(here, func(twin sm.State, here target) bool {
		for _, move := range s.Machine.Moves(twin) {
			switch here.breaks, here.by = name, move.Turn; {
			case !slices.Contains(move.Breaks, name):
			case name == sm.ValueRange:
				s.Err, s.Stopped = cmp.Or(s.Err, move.Err), "error"
				return false
			default:
				fits := func(claim int) bool { return slices.Contains(s.claims[claim].At[move.Actor], move.Step) }
				s.willTrace(s.noteBroken(name, s.excuses(name, fits), here))
			}
		}
		if s.settled(name) {
			s.settledByMove |= 1 << invariant
		}
		return !s.settled(name)
	})
}

func (f *findings) noteDecided(claim int, t target) (news bool) {
	if news = f.decided[claim] == nil; news {
		f.decided[claim] = new(t)
	}
	return news
}

func (s *searcher[S]) judgeFinal(state sm.State, here target) {
	m := s.Machine
	broken := m.Broken(state)
	for _, name := range broken {
		fits := func(claim int) bool { return s.fitsEnd(claim, []sm.State{state}) }
		s.willTrace(s.noteBroken(name, s.excuses(name, fits), here))
	}
	if slices.Contains(broken, spec.Progress) {
		if s.OnHang != nil {
			s.OnHang([]sm.State{state})
		}
		return
	}
	for i, c := range s.claims {
		if c.OnFinalStates() && s.decided[i] == nil && m.Decides(i, state) {
			s.willTrace(s.noteDecided(i, here))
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
		s.otherBytes += bytesPerTwin + uint64(here.depth)*(bytesPerLevel+sizeOf[S]())
	}
	if s.endings[key] = e; !seen {
		s.outcomes = append(s.outcomes, key)
	}
	s.otherBytes += uint64(256 + 2*len(key) + 32*len(outcome))
}
