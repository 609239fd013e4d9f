package impl

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync"
	"sync/atomic"

	"example.com/threadlife/spec"
)

// shutdown is the state of the classes Shutdown and ApplicationShutdownHooks.
type shutdown struct {
	// monitor is held from the start of an exit to the end of the VM.
	monitor Monitor
	done    atomic.Bool

	mu    sync.Mutex
	hooks []*Thread
	taken bool
}

// AddShutdownHook has the VM start the thread when it exits, and wait for it. It is for setting a VM
// up; a running thread calls [Env.AddShutdownHook].
func (vm *VM) AddShutdownHook(t *Thread) error {
	s := &vm.shutdown
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.taken:
		return errShuttingDown
	case t.alive() || slices.Contains(s.hooks, t):
		return fmt.Errorf("%w: %s is running, or is a hook already", ErrIllegalArgument, t.Name())
	}
	s.hooks = append(s.hooks, t)
	return nil
}

var errShuttingDown = fmt.Errorf("%w: shutdown in progress", ErrIllegalState)

// AddShutdownHook is Runtime.addShutdownHook. It fails with [ErrIllegalState] once shutdown has begun.
func (e *Env) AddShutdownHook(t *Thread) error {
	e.contend()
	e.At("addShutdownHook.add")
	return e.vm.AddShutdownHook(t)
}

// RemoveShutdownHook is Runtime.removeShutdownHook, and reports whether the thread was a hook.
func (e *Env) RemoveShutdownHook(t *Thread) (removed bool, err error) {
	e.contend()
	e.At("removeShutdownHook.remove")
	s := &e.vm.shutdown
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.taken {
		return false, errShuttingDown
	}
	s.hooks, removed = without(s.hooks, t)
	return removed, nil
}

// DestroyJavaVM waits until the caller is the last thread that is not a daemon, runs the shutdown
// hooks, and halts the VM. Every other thread freezes at its next call, and stays so until
// [VM.Close]. The caller may only return.
func (e *Env) DestroyJavaVM() {
	e.checkCaller()
	vm := e.vm
	for e.othersRemain() {
		e.At("destroy.wait")
		vm.list.destroyers.await(e, func() bool { return vm.list.lastLeft.Swap(false) })
	}
	// The count is not read again: a thread that is started from here on is not waited for.
	vm.shutdown.monitor.enter(e, "destroy.lock-shutdown")
	_ = e.runHooks() // the thread that DestroyJavaVM attaches is out of a stop's reach
	vm.shutdown.monitor.exit(e, "destroy.unlock-shutdown")
	e.halt("destroy.halt", 0)
}

// Exit is System.exit: it runs the shutdown hooks and halts the VM, as [Env.DestroyJavaVM] does, but
// waits for no other thread. A second caller, and so also a hook, blocks for ever. It fails only
// with [ErrThreadDeath], and the VM then goes on.
func (e *Env) Exit(status int) error {
	e.checkCaller()
	s := &e.vm.shutdown
	if status != 0 && !e.vm.holder {
		if e.At("systemExit.check-done"); s.done.Load() {
			e.Halt(status)
			return nil
		}
	}
	s.monitor.enter(e, "systemExit.lock")
	if err := e.runHooks(); err != nil {
		s.monitor.exit(e, "systemExit.unlock")
		return err
	}
	e.Halt(status)
	return nil
}

// Halt is Runtime.halt: it halts the VM at once. The caller may only return.
func (e *Env) Halt(status int) { e.halt("runtimeHalt.halt", status) }

func (e *Env) halt(step spec.StepName, status int) {
	e.At(step)
	e.exitStatus = status
	first := e.vm.destroyer.CompareAndSwap(nil, e)
	if e.vm.halted.Store(true); !first {
		e.freezeIfHalted()
	}
}

// ExitStatus is the status with which the VM has exited, if it has.
func (vm *VM) ExitStatus() (status int, exited bool) {
	if e := vm.destroyer.Load(); e != nil {
		return e.exitStatus, true
	}
	return 0, false
}

// runHooks starts the hooks and then joins them. Of all that may be thrown, only ThreadDeath stops the exit.
func (e *Env) runHooks() error {
	s := &e.vm.shutdown
	e.contend()
	e.At("hooks.take")
	s.mu.Lock()
	hooks, first := s.hooks, !s.taken
	s.hooks, s.taken = nil, true
	s.mu.Unlock()
	if first {
		if err := e.startAndJoin(hooks); errors.Is(err, ErrThreadDeath) {
			return err
		}
	}
	e.At("hooks.done")
	s.done.Store(true)
	return nil
}

// startAndJoin gives up at a start that throws, and then waits for no hook at all.
func (e *Env) startAndJoin(hooks []*Thread) error {
	for hook := range e.inAnyOrder("hooks.next", hooks) {
		if err := hook.Start(e); err != nil && (!e.vm.holder || !errors.Is(err, ErrIllegalThreadState)) {
			return err
		}
	}
	for hook := range e.inAnyOrder("hooks.next-join", hooks) {
		for hook.Join(e) != nil {
			if e.At("hooks.check-stop"); e.pendingStop.Load() {
				e.stopDeferred = false
				return ErrThreadDeath
			}
		}
	}
	return nil
}

// inAnyOrder yields the threads. Before each, the hook may name the one that comes next.
func (e *Env) inAnyOrder(step spec.StepName, threads []*Thread) iter.Seq[*Thread] {
	return func(yield func(*Thread) bool) {
		left := slices.Clone(threads)
		for name := e.At(step); len(left) > 0; name = e.At(step) {
			i := max(0, slices.IndexFunc(left, func(t *Thread) bool { return t.Name() == string(name) }))
			if !yield(left[i]) {
				return
			}
			left = slices.Delete(left, i, i+1)
		}
	}
}

func (e *Env) othersRemain() bool {
	vm, own := e.vm, 1
	if vm.daemonDestroys && e.thread.daemon.Load() {
		own = 0
	}
	guard := &vm.threadsLock
	if vm.jamvm {
		guard = &vm.exitLock
	}
	guard.lock(e, "destroy.lock-threads")
	e.At("destroy.check")
	remain := vm.list.exceeds(vm, own)
	guard.unlock(e, "destroy.unlock-threads")
	return remain
}
