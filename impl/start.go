package impl

import (
	"fmt"

	"example.com/threadlife/impl/internal/osthread"
	"example.com/threadlife/spec"
)

// Start gives the thread an OS thread, which calls its Runnable. It fails with
// [ErrIllegalThreadState] unless the thread is NEW and has none yet, and with [ErrOutOfMemory] if
// none can be made. The thread then stays NEW and may be started again, except on JamVM with OpenJDK.
func (t *Thread) Start(e *Env) error {
	e.checkCaller()
	t.monitor.enter(e, "start.lock")
	err := t.start(e)
	t.monitor.exit(e, "start.unlock")
	return err
}

func (t *Thread) start(e *Env) error {
	if e.reaches("start.status-guard") {
		if err := t.checkNew(); err != nil {
			return err
		}
	}
	if t.vm.holder || t.vm.classpath {
		return t.start0(e)
	}
	if err := t.joinGroup(e); err != nil {
		return err
	}
	if err := e.meetStop("start.stop-early"); err != nil {
		return err // the JDK has yet to enter the block that would undo the add
	}
	err := t.start0(e)
	if err == nil {
		err = e.meetStop("start.stop-late")
	}
	if err != nil {
		t.startFailed(e)
	} else {
		e.pause()
	}
	return err
}

func (t *Thread) checkNew() error {
	if err := t.checkHolder(); err != nil {
		return err
	}
	if t.threadStatus() != spec.StatusNew || t.vm.classpath && t.eetop.Load() != nil {
		return fmt.Errorf("%w: %s has been started", ErrIllegalThreadState, t.Name())
	}
	return nil
}

func (t *Thread) joinGroup(e *Env) error {
	e.At("start.read-group")
	g := t.group.Load()
	if g == nil {
		return fmt.Errorf("%w: %s has no group", ErrNullPointer, t.Name())
	}
	e.pause()
	g.monitor.enter(e, "start.lock-group")
	e.At("start.group-add")
	g.add(t)
	e.pause()
	g.monitor.exit(e, "start.unlock-group")
	return nil
}

// startFailed undoes joinGroup. It reads the group afresh, as the JDK does, so a thread that has
// detached meanwhile stays in the books for good.
func (t *Thread) startFailed(e *Env) {
	e.At("start.reread-group")
	g := t.group.Load()
	if g == nil {
		return
	}
	g.monitor.enter(e, "start.relock-group")
	if e.reaches("start.rollback") {
		g.remove(t)
		g.unstarted++
	}
	g.monitor.exit(e, "start.reunlock-group")
}

// start0 is the VM's half of a start.
func (t *Thread) start0(e *Env) error {
	vm := t.vm
	if vm.jamvm {
		return t.startOnJamVM(e)
	}
	if vm.throttle {
		vm.throttleLock.lock(e, "start.lock-throttle")
	}
	vm.threadsLock.lock(e, "start.lock-threads")
	child, err := t.createChild(e)
	if err == nil {
		t.prepare(e, child)
	}
	vm.threadsLock.unlock(e, "start.unlock-threads")
	if vm.throttle {
		vm.throttleLock.unlock(e, "start.unlock-throttle")
	}
	if err == nil {
		t.release(e, child)
	}
	return err
}

// createChild returns once a new OS thread has reported INITIALIZED.
func (t *Thread) createChild(e *Env) (*Env, error) {
	if e.reaches("start.eetop-guard") && t.eetop.Load() != nil {
		return nil, fmt.Errorf("%w: start0: %s has a native thread", ErrIllegalThreadState, t.Name())
	}
	child := t.vm.newEnv(t)
	child.transition(spec.VMNew)
	child.setOS(spec.OSAllocated)
	if err := e.spawn(child, func() { child.main(e) }); err != nil {
		return nil, err
	}
	e.At("start.await-child")
	e.until(forever, func() bool { return child.os() != spec.OSAllocated })
	if child.os() == spec.OSZombie {
		child.free()
		return nil, errNoThread
	}
	return child, nil
}

var errNoThread = fmt.Errorf("%w: unable to create native thread", ErrOutOfMemory)

// spawn creates the OS thread on which child spends its life.
func (e *Env) spawn(child *Env, life func()) error {
	if e.pass(Point{Env: e, Step: "start.create", Target: child.thread}) == spec.Fault {
		return errNoThread
	}
	e.vm.admit(child)
	run := func() {
		_ = child.live(func() error { life(); return nil }) // nobody is left to tell that the VM has closed
	}
	if !e.vm.options.Pthreads {
		osthread.Go(run)
	} else if err := osthread.Pthread(child.thread.stackSize, run); err != nil {
		e.vm.dismiss(child)
		return fmt.Errorf("%w: %w", errNoThread, err)
	}
	return nil
}

// prepare binds the child to the Thread object and lists it, in the VM's order.
func (t *Thread) prepare(e, child *Env) {
	list := func() {
		e.At("start.list")
		t.vm.list.add(child, t.daemon.Load())
	}
	if t.vm.holder {
		list()
	}
	e.At("start.set-eetop")
	t.eetop.Store(child)
	if !t.vm.holder {
		list()
	}
}

// release publishes RUNNABLE and then lets the child go, unless a mutation has changed the order.
func (t *Thread) release(e, child *Env) {
	for _, step := range t.vm.goAhead {
		switch {
		case !e.reaches(step):
		case step == "start.set-status":
			t.setStatus(spec.StatusRunnable)
		case step == "start.release-child":
			child.setOS(spec.OSRunnable)
		default:
			child.goAhead.Store(true)
			child.parker.unpark()
		}
	}
}

// main is the life of a started thread.
func (e *Env) main(parent *Env) {
	if e.At("child.initialize") == spec.Fault && e.vm.zombies {
		e.setOS(spec.OSZombie)
		parent.parker.unpark()
		return
	}
	e.setOS(spec.OSInitialized)
	parent.parker.unpark()
	for waiting := true; waiting; waiting = e.os() == spec.OSInitialized {
		e.At("child.await-parent")
		e.until(forever, func() bool { return e.goAhead.CompareAndSwap(true, false) })
	}
	e.At("child.enter-vm")
	e.transition(spec.VMInVM)
	e.exit(e.run())
}

// run calls the Runnable, unless the thread was stopped first.
func (e *Env) run() error {
	e.At("child.run")
	if e.thread.stillborn.Load() {
		return nil
	}
	e.requests.Lock()
	stopped := e.pendingStop.Swap(false)
	if !stopped {
		e.transition(spec.VMInJava)
	}
	e.requests.Unlock()
	if stopped {
		return ErrThreadDeath
	}
	return e.thread.callTarget(e)
}
