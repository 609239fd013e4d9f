package walk_test

import (
	"slices"
	"testing"

	"example.com/threadlife/internal/walk"
)

func TestEachNodeIsVisitedOnceNearestFirst(t *testing.T) {
	var g walk.Graph[int, int]
	reach := func(n int) { g.Reach(n, func() int { return n }) }
	reach(1)
	for _, n := range g.All() {
		reach(2 * n % 7)
		reach(3 * n % 7)
	}
	if want := []int{1, 2, 3, 4, 6, 5}; !slices.Equal(g.Nodes, want) {
		t.Errorf("got %v, want %v", g.Nodes, want)
	}
}
