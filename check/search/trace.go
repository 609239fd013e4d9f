package search

import (
	"slices"

	"example.com/threadlife/internal/budget"
	sm "example.com/threadlife/statemachine"
)

// Tidying takes quadratic time, so it is spent only on so many witnesses, and on traces this short.
const (
	maxTidyWitnesses = 256
	maxTidySteps     = 400
)

// trace finds a schedule to each target, and reports whether there was time for the witnesses too.
func (s *searcher[S]) trace(targets, witnesses []*target) bool {
	all := slices.Concat(targets, witnesses)
	// Twins share a schedule, but for the names.
	schedules := map[ref][]sm.Turn{}
	for i, path := range s.paths(all) {
		t, spare := all[i], i-len(targets) >= maxTidyWitnesses
		if spare && s.ctx.Err() != nil {
			s.stop(budget.Spent(s.ctx))
			return false
		}
		turns, known := schedules[t.stored]
		if !known {
			turns = s.schedule(path)
			schedules[t.stored] = turns
		}
		if t.rename != nil {
			turns = t.rename(turns)
		}
		if t.breaks != "" {
			turns = append(slices.Clip(turns), t.by)
		}
		turns = slices.Concat(turns, t.onward)
		if t.trace.Steps = turns; !spare && len(turns) <= maxTidySteps && t.trace.Cycle == nil {
			t.trace.Steps = tidy(s.Machine, t)
		}
	}
	return true
}

// paths finds the stored states that lead to each target. States keep no parent, which would cost
// every search memory. Instead this expands each level again, deepest first.
func (s *searcher[S]) paths(targets []*target) [][]S {
	paths, deepest := make([][]S, len(targets)), 0
	for i, t := range targets {
		paths[i], deepest = make([]S, t.depth+1), max(deepest, t.depth)
		paths[i][t.depth] = *s.store.at(t.stored)
	}
	for depth := deepest; depth > 0; depth-- {
		orphans := map[S][]*S{}
		for _, path := range paths {
			if depth < len(path) {
				orphans[path[depth]] = append(orphans[path[depth]], &path[depth-1])
			}
		}
		s.findParents(depth-1, orphans)
	}
	return paths
}

// findParents gives each orphan the first state of a level that leads to it.
func (s *searcher[S]) findParents(depth int, orphans map[S][]*S) {
	var maybe [1 << 12]bool // spares most lookups in the map
	for state := range orphans {
		maybe[hash(&state)>>52] = true
	}
	isOrphan := func(state S) bool { return maybe[hash(&state)>>52] && orphans[state] != nil }
	var next []S
	for i := range uint32(shards) {
		for rest := (span{i, s.levels[depth][i], s.levels[depth+1][i]}); rest.from < rest.to && len(orphans) > 0; {
			batch := s.store.run(rest)
			rest.from += uint32(len(batch))
			// A whole batch is much quicker to expand, and most have no parent in them.
			if next, _ = s.packedFor(0).Expand(batch, next[:0], nil); !slices.ContainsFunc(next, isOrphan) {
				continue
			}
			for j := range batch {
				next, _ = s.packedFor(0).Expand(batch[j:j+1], next[:0], nil)
				for _, child := range next {
					for _, place := range orphans[child] {
						*place = batch[j]
					}
					delete(orphans, child)
				}
			}
		}
	}
}

// schedule names the moves along a path of stored states, each of which stands for all its twins.
func (s *searcher[S]) schedule(path []S) (turns []sm.Turn) {
	state := s.reduced.Initial()
	for i := 1; i < len(path); i++ {
		route, next := s.reduced.Route(state, sm.View(&path[i]))
		turns, state = append(turns, route...), next
		s.reduced.Normalize(state, turns...)
	}
	return turns
}

func (t *target) brokenBy(move sm.Move) bool {
	return move.Turn == t.by && slices.Contains(move.Breaks, t.breaks)
}

// tidy makes a trace easy to read: it leaves out steps that play no part, and lets each thread
// run on for as long as the ending stays the same.
func tidy(m *sm.Machine, t *target) []sm.Turn {
	turns := t.trace.Steps
	if len(turns) == 0 {
		return turns
	}
	// states[i] is the state before turns[i]. An edit is tried from where it begins.
	states := []sm.State{m.Initial()}
	try := func(from int, rest []sm.Turn) {
		tail := []sm.State{states[from]}
		for i, turn := range rest {
			move, ok := m.Take(tail[i], turn)
			if last := t.breaks != "" && i == len(rest)-1; !ok || last != (len(move.Breaks) > 0) || last && !t.brokenBy(move) {
				return
			}
			tail = append(tail, move.Next)
		}
		end := tail[len(rest)]
		if t.decides != nil && !t.decides(end) || !t.early() && len(states) > 1 && !slices.Equal(end, states[len(turns)]) {
			return
		}
		turns, states = append(turns[:from:from], rest...), append(states[:from:from], tail...)
	}
	nextOf := func(i int) int {
		return slices.IndexFunc(turns[i+1:], func(turn sm.Turn) bool { return turn.Actor == turns[i].Actor })
	}
	try(0, turns)
	for i := len(turns) - 1; t.early() && i >= 0; i-- {
		if nextOf(i) < 0 && (t.breaks == "" || i < len(turns)-1) {
			try(i, turns[i+1:])
		}
	}
	for i := range turns {
		if gap := nextOf(i); gap > 0 {
			j := i + 1 + gap
			try(i+1, slices.Concat(turns[j:j+1], turns[i+1:j], turns[j+1:]))
		}
	}
	return turns
}
