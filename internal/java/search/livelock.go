package search

import (
	"math/bits"
	"slices"

	"example.com/threadlife/internal/budget"
	"example.com/threadlife/internal/java/machine"
	"example.com/threadlife/internal/walk"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/graph"
)

// adjacency is the edges, sorted by the node that they leave.
type adjacency struct {
	*searcher
	// The edges of node n are out[first[n]:first[n+1]].
	first []int32
	out   []edge
	// part says which set of nodes each is in now. Only edges within a set count.
	part  []int32
	parts int32
	// place is each node's index in its set.
	place []int32
}

// newAdjacency sorts the edges by counting them.
func newAdjacency(s *searcher) *adjacency {
	n := len(s.nodes)
	g := &adjacency{searcher: s, first: make([]int32, n+2), out: make([]edge, len(s.edges)), part: make([]int32, n), place: make([]int32, n)}
	for _, e := range s.edges {
		g.first[e.from+2]++
	}
	for i := range n {
		g.first[i+2] += g.first[i+1]
	}
	for _, e := range s.edges {
		g.out[g.first[e.from+1]] = e
		g.first[e.from+1]++
	}
	return g
}

// findLivelock looks for a cycle in which every thread that is ever enabled also moves. That asks
// more of a fair run than the search of scenarios does, where only a lock is sure to come round.
func (s *searcher) findLivelock() {
	if s.hasFailed(spec.Progress) {
		return
	}
	g := newAdjacency(s)
	all := make([]int32, len(s.nodes))
	for i := range all {
		all[i] = int32(i)
	}
	var fair []int32
	for pending := g.components(all); len(pending) > 0; {
		if s.ctx.Err() != nil {
			s.Stopped = budget.Spent(s.ctx)
			return
		}
		nodes := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		moving, enabled := g.threads(nodes)
		if starved := enabled &^ moving; starved != 0 {
			pending = append(pending, g.components(slices.DeleteFunc(nodes, func(n int32) bool { return s.nodes[n].enabled&starved != 0 }))...)
		} else if fair == nil || slices.Min(nodes) < slices.Min(fair) {
			fair = nodes
		}
	}
	if fair != nil {
		s.fail(spec.Progress, s.pathTo(slices.Min(fair)), g.tour(fair))
	}
}

func (g *adjacency) edgesOf(n int32) []edge { return g.out[g.first[n]:g.first[n+1]] }

// isolate puts some nodes in a set of their own.
func (g *adjacency) isolate(nodes []int32) {
	g.parts++
	for i, n := range nodes {
		g.part[n], g.place[n] = g.parts, int32(i)
	}
}

// threads says which threads move within a set, and which are enabled somewhere in it.
func (g *adjacency) threads(nodes []int32) (moving, enabled machine.Threads) {
	for _, n := range nodes {
		enabled |= g.nodes[n].enabled
		for _, e := range g.edgesOf(n) {
			if g.part[e.to] == g.part[n] {
				moving |= 1 << e.thread
			}
		}
	}
	return moving, enabled
}

// components lists those among some nodes that have a cycle, each in a set of its own.
func (g *adjacency) components(nodes []int32) (found [][]int32) {
	g.isolate(nodes)
	for _, places := range graph.Components(len(nodes), func(i int) []int {
		edges := g.edgesOf(nodes[i])
		to := make([]int, 0, len(edges))
		for _, e := range edges {
			if g.part[e.to] == g.part[nodes[i]] {
				to = append(to, int(g.place[e.to]))
			}
		}
		return to
	}) {
		component := make([]int32, len(places))
		for i, place := range places {
			component[i] = nodes[place]
		}
		g.isolate(component)
		found = append(found, component)
	}
	return found
}

// tour goes round a fair component, with a move of each of its threads.
func (g *adjacency) tour(nodes []int32) (turns []Turn) {
	home := slices.Min(nodes)
	left, _ := g.threads(nodes)
	for at := home; left != 0 || at != home; {
		thread := bits.TrailingZeros64(uint64(left))
		for _, e := range g.route(at, func(e edge) bool { return int(e.thread) == thread || left == 0 && e.to == home }) {
			turns, at, left = append(turns, g.turnOf(e)), e.to, left&^(1<<e.thread)
		}
	}
	return turns
}

// route is a shortest way within a component that ends with some edge.
func (g *adjacency) route(from int32, ends func(edge) bool) []edge {
	return walk.Route(from, g.edgesOf, func(e edge) (int32, bool) { return e.to, g.part[e.to] == g.part[from] }, ends)
}
