package graph_test

import (
	"fmt"
	"testing"

	"example.com/threadlife/statemachine/graph"
)

func ExampleComponents() {
	edges := [][]int{0: {1}, 1: {2}, 2: {1, 3}, 3: {4}, 4: {4}, 5: {3, 1}}
	fmt.Println(graph.Components(len(edges), func(v int) []int { return edges[v] }))
	// Output: [[4] [1 2]]
}

func TestALongCycle(t *testing.T) {
	const n = 100_000
	if all := graph.Components(n, func(v int) []int { return []int{(v + 1) % n} }); len(all) != 1 || len(all[0]) != n {
		t.Errorf("%d components", len(all))
	}
}
