// Package walk visits a graph breadth first, while the graph is being discovered.
//
// It serves whatever needs each state as a value: diagrams, pages, windows and the compiler. The
// search does not use it, since it keeps millions of states packed and expands them in batches.
package walk

import "iter"

// Graph numbers nodes in the order in which they are reached. The zero value is empty.
type Graph[Key comparable, Node any] struct {
	Nodes   []Node
	numbers map[Key]int
}

// Reach returns the number of a key's node. It makes the node if the key is new.
func (g *Graph[Key, Node]) Reach(key Key, newNode func() Node) int {
	if number, seen := g.numbers[key]; seen {
		return number
	}
	if g.numbers == nil {
		g.numbers = map[Key]int{}
	}
	g.numbers[key], g.Nodes = len(g.Nodes), append(g.Nodes, newNode())
	return len(g.Nodes) - 1
}

// All yields each node with its number, including those that the loop's body reaches.
func (g *Graph[Key, Node]) All() iter.Seq2[int, Node] {
	return func(yield func(int, Node) bool) {
		for i := 0; i < len(g.Nodes); i++ { //nolint:intrange // the list grows
			if !yield(i, g.Nodes[i]) {
				return
			}
		}
	}
}
