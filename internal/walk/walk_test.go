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

func TestARouteIsAShortestOneOverTheEdgesAllowed(t *testing.T) {
	// An edge is the node that it leads to.
	out := func(n int) []int { return []int{(n + 1) % 10, 2 * n % 10} }
	for _, test := range []struct {
		to, avoid int
		want      []int
	}{
		{to: 8, avoid: -1, want: []int{2, 4, 8}},
		{to: 8, avoid: 4, want: []int{2, 3, 6, 7, 8}},
		{to: 1, avoid: -1, want: []int{2, 4, 5, 0, 1}},
		{to: 8, avoid: 2},
	} {
		got := walk.Route(1, out, func(n int) (int, bool) { return n, n != test.avoid }, func(n int) bool { return n == test.to })
		if !slices.Equal(got, test.want) {
			t.Errorf("to %d without %d: got %v, want %v", test.to, test.avoid, got, test.want)
		}
	}
}
