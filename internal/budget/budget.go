// Package budget holds the whole process to a limit on its memory, and gives up on work that
// outlasts its time.
package budget

import (
	"cmp"
	"context"
	"errors"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Mapped counts the bytes that the process has mapped for itself, which Go's own figures leave out.
var Mapped atomic.Int64

var errMemory = errors.New("out of memory")

const (
	// image is about what the program's own code takes, which no figure of Go's counts. floor is
	// about what the runtime needs for any work at all.
	image, floor = 8 << 20, 20 << 20
	pause        = 5 * time.Millisecond
)

// DefaultMemory is half of what the machine or its container has.
var DefaultMemory = sync.OnceValue(func() uint64 {
	const unknown = 4 << 30
	system, _ := memlimit.FromSystem()
	limit := cmp.Or(system, unknown)
	if container, err := memlimit.FromCgroup(); err == nil {
		limit = min(limit, container)
	}
	return limit / 2
})

// InUse is the memory that the process holds, garbage included.
func InUse() uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64() - samples[1].Value.Uint64() + uint64(Mapped.Load())
}

// Memory returns a context that ends once the process holds more than limit bytes. Until stop is
// called, the collector works harder as the limit comes near. That setting is the whole process's,
// so only a command may call this.
func Memory(parent context.Context, limit uint64) (_ context.Context, stop func()) {
	limit = min(max(limit, image+floor), 1<<60) - image
	aim := func() int64 { return debug.SetMemoryLimit(max(floor/2, int64(limit/10*9)-Mapped.Load())) }
	before := aim()
	if InUse() > limit/4 {
		debug.FreeOSMemory() // what earlier work has left behind
	}
	ctx, cancel := context.WithCancelCause(parent)
	var watcher sync.WaitGroup
	watcher.Go(func() {
		tick := time.NewTicker(pause)
		defer tick.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-tick.C:
			}
			if aim(); InUse() > limit {
				cancel(errMemory)
			}
		}
	})
	return ctx, func() {
		cancel(nil)
		watcher.Wait()
		debug.SetMemoryLimit(before)
	}
}

// Spent names what a context that has ended ran out of: "memory", or else "time".
func Spent(ctx context.Context) string {
	if errors.Is(context.Cause(ctx), errMemory) {
		return "memory"
	}
	return "time"
}

// Await returns what work does, or ctx's error as soon as ctx ends. It is for work that changes
// nothing and cannot be told to stop, which then runs on to its end unheeded.
func Await[T any](ctx context.Context, work func() (T, error)) (T, error) { return await(ctx, 0, work) }

// AwaitStopping is Await for work that mostly notices the end of ctx. It gives it a moment to return
// what it has found so far.
func AwaitStopping[T any](ctx context.Context, work func() (T, error)) (T, error) {
	return await(ctx, 300*time.Millisecond, work)
}

func await[T any](ctx context.Context, moment time.Duration, work func() (T, error)) (nothing T, _ error) {
	if ctx.Err() != nil {
		return nothing, ctx.Err()
	}
	var result T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
	}
	if errors.Is(context.Cause(ctx), errMemory) {
		moment /= 20 // the work may still be allocating
	}
	select {
	case err := <-done:
		return result, err
	case <-time.After(moment):
		return nothing, ctx.Err()
	}
}
