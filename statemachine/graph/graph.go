// Package graph finds the cycles of a directed graph, for the compiler and the search.
package graph

import "slices"

// Components lists the strongly connected components that hold a cycle, in a graph whose
// vertices are 0 to n-1. It is Tarjan's algorithm without recursion: a path may be millions long.
//
// Deprecated: it serves the project's own search, and search.Explore finds livelocks by itself.
func Components(n int, next func(int) []int) (components [][]int) {
	type visit struct {
		vertex, low int
		todo        []int
		selfLoop    bool
	}
	const done = -1
	depth := make([]int, n) // 1 + the vertex's place on the stack, 0 before, done after
	var stack []int
	var path []visit
	enter := func(v int) {
		stack = append(stack, v)
		depth[v] = len(stack)
		todo := next(v)
		path = append(path, visit{v, depth[v], todo, slices.Contains(todo, v)})
	}
	for root := range n {
		if depth[root] == 0 {
			enter(root)
		}
		for len(path) > 0 {
			top := &path[len(path)-1]
			if len(top.todo) > 0 {
				w := top.todo[0]
				if top.todo = top.todo[1:]; depth[w] == 0 {
					enter(w)
				} else if depth[w] != done {
					top.low = min(top.low, depth[w])
				}
				continue
			}
			if path = path[:len(path)-1]; top.low < depth[top.vertex] {
				path[len(path)-1].low = min(path[len(path)-1].low, top.low)
				continue
			}
			members := stack[top.low-1:]
			stack = stack[:top.low-1]
			for _, v := range members {
				depth[v] = done
			}
			if len(members) > 1 || top.selfLoop {
				components = append(components, slices.Clone(members))
			}
		}
	}
	return components
}
