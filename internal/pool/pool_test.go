package pool_test

import (
	"context"
	"testing"

	"example.com/threadlife/internal/pool"
)

func TestEachKeepsTheOrderAndStops(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	next := 0
	endless := func(yield func(int) bool) {
		for n := 0; yield(n); {
			n++
		}
	}
	pool.Each(ctx, endless, func(n int) int { return n }, func(n int) {
		if n != next {
			t.Errorf("got %d, want %d", n, next)
		}
		if next++; next == 2000 {
			stop()
		}
	})
	if next < 2000 {
		t.Errorf("stopped after %d", next)
	}
}
