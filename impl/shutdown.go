package impl

import (
	"fmt"
	"slices"
)

// AddShutdownHook has [Env.DestroyJavaVM] start the thread, and wait for it.
func (vm *VM) AddShutdownHook(t *Thread) error {
	vm.mu.Lock()
	defer vm.mu.Unlock()
	if t.alive() || slices.Contains(vm.hooks, t) {
		return fmt.Errorf("%w: %s is running, or is a hook already", ErrIllegalArgument, t.Name())
	}
	vm.hooks = append(vm.hooks, t)
	return nil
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
	vm.mu.Lock()
	hooks := slices.Clone(vm.hooks)
	vm.mu.Unlock()
	for _, hook := range hooks {
		_ = hook.Start(e) // as in Shutdown.runHooks, nothing that is thrown stops the exit
	}
	for _, hook := range hooks {
		_ = hook.Join(e)
	}
	e.At("destroy.halt")
	vm.destroyer.Store(e)
	vm.halted.Store(true)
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
	remain := vm.list.exceeds(own)
	guard.unlock(e, "destroy.unlock-threads")
	return remain
}
