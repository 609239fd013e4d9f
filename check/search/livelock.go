package search

import (
	"slices"
	"sort"

	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/graph"
)

// What looking for cycles may take for each state, and for each move within a cycle.
const (
	bytesPerVertex = 160
	bytesPerEdge   = 200
)

// stateGraph numbers the stored states as vertices, shard by shard.
type stateGraph[S sm.Words] struct {
	*searcher[S]
	starts [shards + 1]int
	next   []S
}

// livelock is a part of the state graph that a fair run can stay in, and its nearest vertex.
type livelock struct {
	subgraph
	entry   int
	excuses []int
}

// findLivelock looks among the stored states for the nearest fair cycle, and for the nearest that
// each claim excuses.
func (s *searcher[S]) findLivelock() {
	if s.settled(spec.Progress) && s.OnHang == nil {
		return
	}
	s.willTrace(true) // it may be as deep as the search has been
	if s.otherBytes += uint64(s.States) * bytesPerVertex; !s.affords(0) {
		return
	}
	g := &stateGraph[S]{searcher: s}
	for i, count := range s.store.counts() {
		g.starts[i+1] = g.starts[i] + int(count)
	}
	var nearest []livelock
	for _, component := range graph.Components(int(s.States), g.neighbours) {
		if !s.affords(0) {
			break
		}
		found, fair := g.livelockIn(component)
		switch i := slices.IndexFunc(nearest, func(l livelock) bool { return slices.Equal(l.excuses, found.excuses) }); {
		case !fair:
		case i < 0:
			nearest = append(nearest, found)
		case g.depth(found.entry) < g.depth(nearest[i].entry):
			nearest[i] = found
		}
	}
	for _, l := range nearest {
		s.noteBroken(spec.Progress, l.excuses, target{stored: g.stored(l.entry), depth: g.depth(l.entry), trace: Trace{Cycle: l.fairCycle(l.entry)}})
	}
}

// livelockIn judges a strongly connected component as one hang, if a fair run can stay in any of it.
func (g *stateGraph[S]) livelockIn(component []int) (l livelock, fair bool) {
	states := make([]sm.State, len(component))
	for i, v := range component {
		states[i] = sm.View(g.store.at(g.stored(v)))
	}
	if l.subgraph = g.fairPartOf(component, states); l.subgraph == nil {
		return l, false
	}
	if g.OnHang != nil {
		g.OnHang(states)
	}
	l.entry = slices.MinFunc(l.vertices(), func(a, b int) int { return g.depth(a) - g.depth(b) })
	l.excuses = g.excuses(spec.Progress, func(claim int) bool { return g.fitsEnd(claim, states) })
	return l, true
}

func (g *stateGraph[S]) vertex(state *S) int {
	r := g.store.find(state)
	return g.starts[r.shard] + int(r.number)
}

func (g *stateGraph[S]) stored(v int) ref {
	i := sort.SearchInts(g.starts[:], v+1) - 1
	return ref{uint32(i), uint32(v - g.starts[i])}
}

func (g *stateGraph[S]) depth(v int) int {
	r := g.stored(v)
	return sort.Search(len(g.levels), func(d int) bool { return g.levels[d][r.shard] > r.number }) - 1
}

func (g *stateGraph[S]) neighbours(v int) []int {
	if g.Stopped != "" || !g.affords(0) {
		return nil
	}
	g.next = g.successors(g.stored(v), g.next[:0])
	to := make([]int, len(g.next))
	for i := range g.next {
		to[i] = g.vertex(&g.next[i])
	}
	return to
}

// fairPartOf is the part of a strongly connected component that a fair run can stay in, or nil.
func (g *stateGraph[S]) fairPartOf(component []int, states []sm.State) subgraph {
	// Most cycles are unfair for a reason that is quick to see.
	if g.Machine.Starves(states) {
		return nil
	}
	sub := subgraph{}
	for i, v := range component {
		if !g.affords(uint64(len(component) * len(g.Machine.Scenario().Threads) * bytesPerEdge)) {
			return nil
		}
		sub[v] = g.edges(states[i])
	}
	// Without its late moves, the component may have come apart.
	return sub.fairAmong(sub.vertices())
}

func (g *stateGraph[S]) edges(from sm.State) (edges []edge) {
	for _, move := range g.reduced.Moves(from) {
		e := edge{move.Turn, nothing, move.Acquires}
		if len(move.Breaks) == 0 && move.Choice != spec.Late {
			var next S
			copy(sm.View(&next), move.Next)
			e.to = g.vertex(&next)
		}
		edges = append(edges, e)
	}
	return edges
}
