package impl

import (
	"errors"
	"fmt"
	"os"

	"example.com/threadlife/spec"
)

// exit ends a started thread, or detaches an attached one.
func (e *Env) exit(uncaught error) {
	vm, t := e.vm, e.thread
	if !vm.jamvm {
		e.At("exit.begin")
		e.transition(spec.VMInVM)
	}
	if uncaught != nil {
		e.dispatch(uncaught)
	}
	if !vm.holder {
		e.leaveGroup()
	}
	if !vm.jamvm {
		e.markExiting()
	}
	daemon := false
	if vm.smr {
		e.At("exit.read-daemon")
		daemon = t.daemon.Load()
	}
	e.ensureJoin()
	if vm.jamvm {
		if e.At("exit.hand-over"); t.monitor.Owner() != nil {
			e.contend()
		}
	}

	if vm.throttle {
		vm.throttleLock.lock(e, "exit.lock-throttle")
	}
	vm.threadsLock.lock(e, "exit.lock-threads")
	e.unlist("exit.unlist", daemon)
	vm.threadsLock.unlock(e, "exit.unlock-threads")
	if vm.throttle {
		vm.throttleLock.unlock(e, "exit.unlock-throttle")
	}
	e.delete("exit.free")
}

func (e *Env) dispatch(uncaught error) {
	e.At("uncaught.dispatch")
	e.transition(spec.VMInJava)
	e.handler()(e, uncaught)
	if !e.vm.jamvm {
		e.At("uncaught.return")
	}
	e.transition(spec.VMInVM)
}

func (e *Env) handler() Handler {
	switch g := e.thread.group.Load(); {
	case e.thread.handler != nil:
		return e.thread.handler
	case g != nil && g.handler != nil:
		return g.handler
	case e.vm.options.DefaultHandler != nil:
		return e.vm.options.DefaultHandler
	}
	return printUncaught
}

func printUncaught(e *Env, uncaught error) {
	if e.vm.holder || !errors.Is(uncaught, ErrThreadDeath) {
		fmt.Fprintf(os.Stderr, "Exception in thread %q %v\n", e.Name(), uncaught)
	}
}

// leaveGroup is Thread.exit. It nulls the fields under no lock.
func (e *Env) leaveGroup() {
	t := e.thread
	if g := t.group.Load(); g != nil {
		g.monitor.enter(e, "exit.lock-group")
		e.At("exit.group-remove")
		g.remove(t)
		if e.pause(); !e.vm.classpath {
			g.notifyIfEmpty(e)
		}
		g.monitor.exit(e, "exit.unlock-group")
		e.pause()
	}
	if !e.vm.jamvm || e.vm.classpath {
		e.At("exit.clear-group")
		t.group.Store(nil)
	}
	if !e.vm.jamvm {
		e.At("exit.clear-target")
		t.target.Store(nil)
	}
}

// markExiting shuts out requests to suspend. HotSpot 8 first waits out one that is pending.
func (e *Env) markExiting() {
	e.At("exit.mark-exiting")
	e.until(forever, func() bool {
		e.requests.Lock()
		defer e.requests.Unlock()
		e.exiting.Store(e.vm.smr || !e.suspended.Load())
		return e.exiting.Load()
	})
}

// ensureJoin makes the death public, and wakes those who join.
func (e *Env) ensureJoin() {
	t := e.thread
	t.monitor.enter(e, "exit.lock")
	e.At("exit.set-terminated")
	t.markTerminated(true)
	if !e.vm.jamvm && e.reaches("exit.clear-eetop") {
		t.eetop.Store(nil)
	}
	if !e.vm.drops("exit.notify") {
		t.monitor.notifyAll(e)
	}
	t.monitor.exit(e, "exit.unlock")
}

// unlist is Threads::remove. Before Thread-SMR it ignores what its caller knows, and reads the
// daemon flag itself, which by now may have been changed.
func (e *Env) unlist(step spec.StepName, daemon bool) {
	e.At(step)
	if !e.vm.smr {
		daemon = e.thread.daemon.Load()
	}
	e.vm.list.remove(e, daemon)
}

// delete frees the record, once nobody pins it.
func (e *Env) delete(step spec.StepName) {
	e.At(step)
	e.until(forever, func() bool { return e.pins.Load() == 0 })
	e.free()
}
