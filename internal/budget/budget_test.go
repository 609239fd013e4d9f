package budget_test

import (
	"context"
	"errors"
	"runtime"
	"runtime/debug"
	"testing"

	"example.com/threadlife/internal/budget"
)

func TestMemoryEndsItsContextAndPutsTheCollectorBack(t *testing.T) {
	before := debug.SetMemoryLimit(-1)
	ctx, stop := budget.Memory(t.Context(), 40<<20)
	held := make([]byte, 64<<20)
	<-ctx.Done()
	runtime.KeepAlive(held)
	if stop(); budget.Spent(ctx) != "memory" || debug.SetMemoryLimit(-1) != before {
		t.Errorf("it ran out of %s, and left the limit at %d", budget.Spent(ctx), debug.SetMemoryLimit(-1))
	}
}

func TestAwaitLeavesWorkThatWillNotStop(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, err := budget.Await(ctx, func() (int, error) {
		cancel()
		<-t.Context().Done()
		return 1, nil
	})
	if !errors.Is(err, context.Canceled) || budget.Spent(ctx) != "time" {
		t.Errorf("got %v, out of %s", err, budget.Spent(ctx))
	}
}
