package impl_test

import (
	"errors"
	"runtime"
	"sync"
	"testing"

	"example.com/threadlife/impl"
	"example.com/threadlife/spec"
)

// TestStress is for the race detector. It has no hook and no recorder, whose own synchronization
// would hide a race, and its data is guarded by nothing but starts, joins and monitors.
func TestStress(t *testing.T) {
	const workers, rounds = 4, 12
	for _, name := range spec.VMs() {
		vm, err := impl.NewVM(name, impl.Options{DefaultHandler: func(*impl.Env, error) {}})
		must(t, err)
		var m impl.Monitor
		var wg sync.WaitGroup
		group, total := vm.NewGroup("stress", nil), 0
		for range workers {
			wg.Go(func() {
				for range rounds {
					must(t, vm.Attach(impl.AttachOptions{Group: group}, func(e *impl.Env) error {
						stressRound(t, e, group, &m, &total)
						return nil
					}))
				}
			})
		}
		wg.Wait()
		eventually(func() bool { return len(vm.Envs()) == 0 })
		if books := group.Snapshot(); total != workers*rounds || vm.Snapshot().NonDaemons != 0 || len(books.Members) != 0 {
			t.Errorf("%s: total %d, %d non-daemons, %d members", name, total, vm.Snapshot().NonDaemons, len(books.Members))
		}
		vm.Close()
	}
}

// stressRound races two starts of one thread, which then waits to be told to add to the total.
func stressRound(t *testing.T, e *impl.Env, group *impl.Group, m *impl.Monitor, total *int) {
	runs, told := 0, false
	worker := e.NewThread(impl.ThreadOptions{}, func(e *impl.Env) error {
		runs++
		m.Enter(e)
		for !told {
			_ = m.Wait(e) // others interrupt it
		}
		*total++
		return errors.Join(m.Exit(e), errors.New("uncaught"))
	})
	var rivalErr error
	rival := e.NewThread(impl.ThreadOptions{}, func(e *impl.Env) error {
		rivalErr = worker.Start(e)
		return nil
	})
	must(t, rival.Start(e))
	ownErr := worker.Start(e)
	for _, other := range append(group.Enumerate(e), e.AllThreads()...) {
		_ = other.Interrupt(e) // JamVM lists threads that are half built
		other.Unpark(e)
	}
	runtime.Gosched()
	m.Enter(e)
	told = true
	must(t, errors.Join(m.NotifyAll(e), m.Exit(e)))
	for _, thread := range []*impl.Thread{rival, worker} {
		// GNU Classpath's join can return early, and its isAlive turn false early.
		for thread.Join(e) != nil || thread.Snapshot().Status != spec.StatusTerminated {
			e.Yield()
		}
	}
	if runs != 1 || (ownErr == nil) == (rivalErr == nil) {
		t.Errorf("run() was called %d times, and the starts gave %v and %v", runs, ownErr, rivalErr)
	}
}
