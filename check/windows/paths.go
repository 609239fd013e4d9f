package windows

import (
	"slices"

	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// run is a shortest run to a node.
func (n *node) run() (turns []sm.Turn) {
	for ; n.in != nil; n = n.in.from {
		turns = append(turns, n.in.turn())
	}
	slices.Reverse(turns)
	return turns
}

// walk visits the edges that can be reached from some nodes, nearest first, and goes on from those
// for which visit says so. It can tell the way to the edge in hand from where the walk began.
func walk(from []*node, visit func(e *edge, way func() []*edge) bool) {
	came := make(map[*node]*edge, len(from))
	for _, n := range from {
		came[n] = nil
	}
	for todo := slices.Clone(from); len(todo) > 0; todo = todo[1:] {
		for _, e := range todo[0].out {
			way := func() (edges []*edge) {
				for back := e; back != nil; back = came[back.from] {
					edges = append(edges, back)
				}
				slices.Reverse(edges)
				return edges
			}
			if _, seen := came[e.to]; visit(e, way) && e.to != nil && !seen {
				came[e.to], todo = e, append(todo, e.to)
			}
		}
	}
}

// broken lists the invariants that runs can break without the edges that they avoid.
func (g *graph) broken(avoid func(*edge) bool) []spec.InvariantName {
	all := slices.Clone(g.nodes[0].broken)
	walk(g.nodes[:1], func(e *edge, _ func() []*edge) bool {
		if avoid != nil && avoid(e) {
			return false
		}
		if all = include(all, e.breaks...); e.to != nil {
			all = include(all, e.to.broken...)
		}
		return true
	})
	return all
}

// doomed marks the nodes from which every run that ends breaks an invariant.
func (g *graph) doomed(name spec.InvariantName) map[*node]bool {
	doomed := map[*node]bool{}
	for _, n := range g.nodes {
		doomed[n] = n.fate == sm.Running || slices.Contains(n.broken, name)
	}
	escapes := func(e *edge) bool { return !doomed[e.to] && !slices.Contains(e.breaks, name) }
	for changed := true; changed; {
		changed = false
		for _, n := range slices.Backward(g.nodes) {
			if doomed[n] && slices.ContainsFunc(n.out, escapes) {
				doomed[n], changed = false, true
			}
		}
	}
	return doomed
}

func include[T comparable](set []T, more ...T) []T {
	for _, item := range more {
		if !slices.Contains(set, item) {
			set = append(set, item)
		}
	}
	return set
}
