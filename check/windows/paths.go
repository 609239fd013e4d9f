package windows

import (
	"slices"

	"example.com/threadlife/internal/set"
	"example.com/threadlife/internal/walk"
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

// route is a shortest run from a node whose last edge passes ends, or nil.
func (n *node) route(ends func(*edge) bool) []sm.Turn {
	out := func(n *node) []*edge { return n.out }
	return turnsOf(walk.Route(n, out, func(e *edge) (*node, bool) { return e.to, e.to != nil || ends(e) }, ends))
}

// spread visits the edges that can be reached from some nodes, nearest first, and goes on from those
// for which visit says so. It can tell the way to the edge in hand from where it began.
func spread(from []*node, visit func(e *edge, way func() []*edge) bool) {
	type path struct {
		last   *edge
		before *path
		to     *node
	}
	var paths walk.Graph[*node, *path]
	for _, n := range from {
		paths.Reach(n, func() *path { return &path{to: n} })
	}
	for _, p := range paths.All() {
		for _, e := range p.to.out {
			way := func() []*edge {
				edges := []*edge{e}
				for back := p; back.last != nil; back = back.before {
					edges = append(edges, back.last)
				}
				slices.Reverse(edges)
				return edges
			}
			if visit(e, way) && e.to != nil {
				paths.Reach(e.to, func() *path { return &path{e, p, e.to} })
			}
		}
	}
}

// broken lists the invariants that runs can break without the edges that they avoid.
func (g *graph) broken(avoid func(*edge) bool) []spec.InvariantName {
	all := slices.Clone(g.Nodes[0].broken)
	spread(g.Nodes[:1], func(e *edge, _ func() []*edge) bool {
		if avoid != nil && avoid(e) {
			return false
		}
		if all = set.Add(all, e.breaks...); e.to != nil {
			all = set.Add(all, e.to.broken...)
		}
		return true
	})
	return all
}

// doomed marks the nodes from which every run that ends breaks an invariant.
func (g *graph) doomed(name spec.InvariantName) map[*node]bool {
	doomed := map[*node]bool{}
	for _, n := range g.Nodes {
		doomed[n] = n.fate == sm.Running || slices.Contains(n.broken, name)
	}
	escapes := func(e *edge) bool { return !doomed[e.to] && !slices.Contains(e.breaks, name) }
	for changed := true; changed; {
		changed = false
		for _, n := range slices.Backward(g.Nodes) {
			if doomed[n] && slices.ContainsFunc(n.out, escapes) {
				doomed[n], changed = false, true
			}
		}
	}
	return doomed
}
