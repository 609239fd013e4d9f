package walk

import "slices"

// Route is a shortest list of edges from a node whose last edge passes ends, or nil if there is none.
// out lists the edges that leave a node. target gives the node that an edge leads to, and says
// whether a route may have that edge.
func Route[Node comparable, Edge any](from Node, out func(Node) []Edge, target func(Edge) (Node, bool), ends func(Edge) bool) []Edge {
	type path struct {
		to     Node
		last   Edge
		before *path
	}
	var paths Graph[Node, *path]
	paths.Reach(from, func() *path { return &path{to: from} })
	for _, p := range paths.All() {
		for _, e := range out(p.to) {
			to, allowed := target(e)
			if !allowed {
				continue
			}
			if ends(e) {
				route := []Edge{e}
				for ; p.before != nil; p = p.before {
					route = append(route, p.last)
				}
				slices.Reverse(route)
				return route
			}
			paths.Reach(to, func() *path { return &path{to, e, p} })
		}
	}
	return nil
}
