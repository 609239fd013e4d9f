package search

import (
	"slices"

	"example.com/threadlife/check/internal/final"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// A violates claim excuses every way of breaking its invariant, unless it says where it breaks.
// This file tells the ways that the claims excuse from the others.

func narrowed(c spec.Claim) bool { return c.At != nil || c.Where != nil }

// excuses lists the claims that excuse one way of breaking an invariant. fits is asked of those that say where.
func (f *findings) excuses(name spec.InvariantName, fits func(claim int) bool) (claims []int) {
	for i, c := range f.claims {
		if c.Invariant == name && (!narrowed(c) || fits(i)) {
			claims = append(claims, i)
		}
	}
	return claims
}

func (f *findings) noteBroken(name spec.InvariantName, excuses []int, t target) (news bool) {
	for _, claim := range excuses {
		news = f.noteDecided(claim, t) || news
	}
	if len(excuses) == 0 && f.broken[name] == nil {
		f.broken[name], news = new(t), true
	}
	return news
}

// settled reports whether no further way of breaking an invariant could change the result.
func (f *findings) settled(name spec.InvariantName) bool {
	settled := f.broken[name] != nil
	for i, c := range f.claims {
		if c.Invariant == name && f.decided[i] == nil {
			return false
		}
		settled = settled || c.Invariant == name && !narrowed(c)
	}
	return settled
}

// violation is an unexpected way of breaking an invariant, or else the nearest known one, or nil.
func (f *findings) violation(name spec.InvariantName) (nearest *target, expected bool) {
	if f.broken[name] != nil {
		return f.broken[name], false
	}
	for i, t := range f.decided {
		if t != nil && f.claims[i].Invariant == name && (nearest == nil || t.depth < nearest.depth) {
			nearest = t
		}
	}
	return nearest, true
}

// fitsEnd reports whether a final state, or the states of a livelock, are where a claim says.
func (s *searcher[S]) fitsEnd(claim int, end []sm.State) bool {
	c := s.claims[claim]
	return (c.At == nil || hangsAt(s.Machine, end, c.At)) &&
		(c.Where == nil || slices.ContainsFunc(end, func(state sm.State) bool { return s.Machine.Decides(claim, state) }))
}

// hangsAt reports whether the threads that have not ended are just those that have places, and
// each is at one of its places in some state of the hang.
func hangsAt(m *sm.Machine, hang []sm.State, places map[string][]spec.StepName) bool {
	left := final.Unfinished(m, hang[0])
	for _, t := range left {
		if !slices.ContainsFunc(hang, func(s sm.State) bool { return slices.Contains(places[t.Name], m.Position(s, t.Name).Step) }) {
			return false
		}
	}
	return len(left) == len(places)
}
