package search

import (
	"maps"
	"slices"

	"example.com/threadlife/internal/walk"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/graph"
)

// edge is a move between two stored states.
type edge struct {
	turn     sm.Turn
	to       int // nothing, if the move breaks an invariant or is late
	acquires bool
}

// subgraph has the edges of some states, by vertex number. They may lead out of it.
type subgraph map[int][]edge

func (g subgraph) vertices() []int { return slices.Sorted(maps.Keys(g)) }

func (g subgraph) has(v int) bool { _, has := g[v]; return has }

// actors lists those that can move somewhere, and says which can do so without leaving.
func (g subgraph) actors() (all []string, stays map[string]bool) {
	stays = map[string]bool{}
	for _, edges := range g {
		for _, e := range edges {
			stays[e.turn.Actor] = stays[e.turn.Actor] || g.has(e.to)
		}
	}
	return slices.Sorted(maps.Keys(stays)), stays
}

// blocks reports whether a thread need not move at a vertex. A fault never has to happen.
func (g subgraph) blocks(v int, actor string) bool {
	return !slices.ContainsFunc(g[v], func(e edge) bool { return e.turn.Actor == actor && e.turn.Choice != spec.Fault })
}

// fairPart finds a part of a strongly connected graph that a fair run can stay in, or nil.
// A thread that cannot move within it must be blocked now and then, and never find its lock free.
func (g subgraph) fairPart() subgraph {
	actors, stays := g.actors()
	vertices := g.vertices()
	for _, actor := range actors {
		if !stays[actor] && !slices.ContainsFunc(vertices, func(v int) bool { return g.blocks(v, actor) }) {
			return nil
		}
	}
	vertices = slices.DeleteFunc(vertices, func(v int) bool {
		return slices.ContainsFunc(g[v], func(e edge) bool { return e.acquires && !stays[e.turn.Actor] })
	})
	if len(vertices) == len(g) {
		return g
	}
	return g.fairAmong(vertices)
}

// fairAmong is the first fair part of the components that some vertices form, or nil.
func (g subgraph) fairAmong(vertices []int) subgraph {
	for _, component := range graph.Components(len(vertices), func(i int) (to []int) {
		for _, e := range g[vertices[i]] {
			if j, kept := slices.BinarySearch(vertices, e.to); kept {
				to = append(to, j)
			}
		}
		return to
	}) {
		part := subgraph{}
		for _, i := range component {
			part[vertices[i]] = g[vertices[i]]
		}
		if fair := part.fairPart(); fair != nil {
			return fair
		}
	}
	return nil
}

// fairCycle leads from a vertex back to it. On the way each thread moves, or is blocked.
func (g subgraph) fairCycle(entry int) (cycle []sm.Turn) {
	at := entry
	follow := func(last func(edge) bool) {
		for _, e := range walk.Route(at, func(v int) []edge { return g[v] }, func(e edge) (int, bool) { return e.to, g.has(e.to) }, last) {
			cycle, at = append(cycle, e.turn), e.to
		}
	}
	actors, stays := g.actors()
	for _, actor := range actors {
		switch {
		case slices.ContainsFunc(cycle, func(turn sm.Turn) bool { return turn.Actor == actor }):
		case stays[actor]:
			follow(func(e edge) bool { return e.turn.Actor == actor })
		case !g.blocks(at, actor):
			follow(func(e edge) bool { return g.blocks(e.to, actor) })
		}
	}
	if at != entry {
		follow(func(e edge) bool { return e.to == entry })
	}
	return cycle
}
