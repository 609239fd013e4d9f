package search

import (
	"cmp"
	"slices"

	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/graph"
)

// What judging the fairness of cycles may take for each state, and for each of its moves.
const (
	bytesPerVertex = 320
	bytesPerEdge   = 200
)

// circuits is the states around the cycles that the search has found, with every repeating move
// between them. Fairness speaks of single steps and of threads by name, so they are not reduced.
type circuits[S sm.Words] struct {
	*searcher[S]
	// steps clears dead locals and no more. They would split a hang by what its threads did before.
	steps    *sm.Machine
	numbers  map[S]int
	vertices []vertex[S]
}

type vertex[S sm.Words] struct {
	state S
	edges []edge
	// parent is the vertex from which a move, by, first led here.
	parent int
	by     sm.Turn
}

// findLivelock looks for a fair cycle, and for one that each claim excuses.
func (s *searcher[S]) findLivelock() {
	done := func() bool { return s.Stopped != "" || s.settled(spec.Progress) && s.OnHang == nil }
	if done() {
		return
	}
	s.willTrace(true) // it may be as deep as the search has been
	entries := s.cycleEntries()
	if entries == nil {
		return
	}
	c := &circuits[S]{searcher: s, steps: s.Machine.Reduced(), numbers: map[S]int{}}
	for _, entry := range entries {
		if done() {
			return
		}
		// Twins are all fair or all unfair, but a claim may excuse only some.
		fair := false
		s.eachTwin(entry, func(twin sm.State, here target) bool {
			fair = c.judgeFrom(twin, here) || fair
			return fair && !done()
		})
	}
}

// judgeFrom notes the livelocks that repeating moves newly lead to from a state, and reports whether there are any.
func (c *circuits[S]) judgeFrom(state sm.State, here target) (found bool) {
	first := len(c.vertices)
	state = slices.Clone(state)
	c.steps.Normalize(state)
	c.reach(state, nothing, sm.Turn{})
	for v := first; v < len(c.vertices); v++ {
		if !c.affords(0) {
			return false
		}
		c.expand(v)
	}
	components := graph.Components(len(c.vertices)-first, func(i int) (to []int) {
		for _, e := range c.vertices[first+i].edges {
			if e.to >= first {
				to = append(to, e.to-first)
			}
		}
		return to
	})
	for _, component := range components {
		for i := range component {
			component[i] += first
		}
		slices.Sort(component)
	}
	slices.SortFunc(components, func(a, b []int) int { return cmp.Compare(a[0], b[0]) })
	for _, component := range components {
		found = c.affords(0) && c.judge(component, here) || found
	}
	return found
}

func (c *circuits[S]) reach(state sm.State, parent int, by sm.Turn) int {
	v := vertex[S]{parent: parent, by: by}
	copy(sm.View(&v.state), state)
	number, seen := c.numbers[v.state]
	if !seen {
		number = len(c.vertices)
		c.numbers[v.state], c.vertices = number, append(c.vertices, v)
		c.otherBytes += bytesPerVertex + 4*sizeOf[S]()
	}
	return number
}

func (c *circuits[S]) expand(v int) {
	state := c.vertices[v].state
	var edges []edge
	for _, move := range c.steps.Moves(sm.View(&state)) {
		e := edge{move.Turn, nothing, move.Acquires}
		if len(move.Breaks) == 0 && c.steps.Repeats(sm.View(&state), move.Turn) {
			e.to = c.reach(move.Next, v, move.Turn)
		}
		edges = append(edges, e)
	}
	c.vertices[v].edges = edges
	c.otherBytes += uint64(len(edges)) * bytesPerEdge
}

// judge notes a strongly connected component as one hang, if a fair run can stay in any of it.
func (c *circuits[S]) judge(component []int, here target) (fair bool) {
	states, whole := make([]sm.State, len(component)), subgraph{}
	for i, v := range component {
		states[i], whole[v] = sm.View(&c.vertices[v].state), c.vertices[v].edges
		for j, e := range whole[v] {
			if e.turn.Choice == spec.Late {
				whole[v][j].to = nothing
			}
		}
	}
	// Most cycles are unfair for a reason that is quick to see.
	if c.Machine.Starves(states) {
		return false
	}
	// Without its late moves, the component may have come apart.
	part := whole.fairAmong(component)
	if part == nil {
		return false
	}
	if c.OnHang != nil {
		c.OnHang(states)
	}
	entry := part.vertices()[0]
	for v := entry; c.vertices[v].parent != nothing; v = c.vertices[v].parent {
		here.onward = append(here.onward, c.vertices[v].by)
	}
	slices.Reverse(here.onward)
	here.trace.Cycle = part.fairCycle(entry)
	c.noteBroken(spec.Progress, c.excuses(spec.Progress, func(claim int) bool { return c.fitsEnd(claim, states) }), here)
	return true
}
