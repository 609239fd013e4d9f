package impl

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"example.com/threadlife/impl/internal/osthread"
	"example.com/threadlife/spec"
)

// Env is an OS thread's record in the VM: HotSpot's JavaThread and OSThread. Like a JNIEnv it is
// for that thread alone to call with. Others may only ask for its name, its thread and a snapshot:
// a call that can block panics on any other thread.
type Env struct {
	vm     *VM
	thread *Thread
	osID   atomic.Int64
	parker parker

	osState, vmState atomic.Int32
	// watchers wait for the thread to reach a safepoint.
	watchers queue

	objectless, attaching, listed atomic.Bool
	adopted                       bool
	signals
	// goAhead is the notification of startThread_lock.
	goAhead atomic.Bool

	// interrupted points at the Thread object's flag, or at ownFlag.
	interrupted     *atomic.Bool
	ownFlag, permit atomic.Bool
	notified        atomic.Bool
	// stopDeferred says that the pending stop came while the thread was entering a monitor.
	stopDeferred bool
	// exitStatus counts if this is the thread that halts the VM.
	exitStatus int

	// requests is the SR_lock, under which these four change.
	requests                                    sync.Mutex
	suspended, pendingStop, stopQueued, exiting atomic.Bool

	pins                 atomic.Int32
	freed, usedAfterFree atomic.Bool
}

func (vm *VM) newEnv(t *Thread) *Env {
	e := &Env{vm: vm, thread: t, parker: parker{wake: make(chan struct{}, 1)}}
	if e.interrupted = &e.ownFlag; vm.flagInThread {
		e.interrupted = &t.interrupted
	}
	return e
}

// Thread is Thread.currentThread. It is nil in the first steps of an attach.
func (e *Env) Thread() *Thread {
	if e.objectless.Load() {
		return nil
	}
	return e.thread
}

// Name is the name of the thread.
func (e *Env) Name() string { return e.thread.Name() }

// At marks a point: it calls the hook, and freezes the thread if the VM has exited.
// A program may mark points of its own.
func (e *Env) At(step spec.StepName) spec.Choice { return e.pass(Point{Env: e, Step: step}) }

func (e *Env) pass(p Point) (choice spec.Choice) {
	if hook := e.vm.options.Hook; hook != nil {
		choice = hook(p)
	}
	e.freezeIfHalted()
	return choice
}

// unwinding is the panic that takes a thread out of a closed VM. Goexit is fatal on a pthread.
type unwinding struct{}

func (e *Env) freezeIfHalted() {
	if !e.vm.halted.Load() {
		return
	}
	for !e.vm.closed.Load() && e.vm.destroyer.Load() != e {
		e.parker.park(forever)
	}
	panic(unwinding{})
}

// live spends the life of an admitted Env on the calling OS thread.
func (e *Env) live(life func() error) (err error) {
	defer e.vm.dismiss(e)
	defer func() {
		switch r := recover(); {
		case r == nil:
		case r != unwinding{}:
			panic(r)
		case e.vm.destroyer.Load() != e:
			err = ErrClosed
		}
	}()
	e.osID.Store(osthread.ID())
	return life()
}

// checkCaller panics unless e is the calling thread's own. Two threads would share one parker, and hang.
func (e *Env) checkCaller() {
	// An id is negative on a system that does not tell them.
	if id := osthread.ID(); id > 0 && id != e.osID.Load() {
		panic(fmt.Sprintf("impl: the Env of %s was used on another thread; each thread must call with its own, which VM.Current returns", e.Name()))
	}
}

// forever is the deadline of a wait that has none.
var forever time.Time

// deadlineIn reads a timeout as Java's wait and join do: 0 is none.
func deadlineIn(timeout time.Duration) time.Time {
	if timeout == 0 {
		return forever
	}
	return time.Now().Add(timeout)
}

// until blocks until the condition holds. Whoever makes it hold unparks the thread afterwards.
// Every wait in the VM comes here, so that snapshots can tell a hang and Close can end it.
func (e *Env) until(deadline time.Time, condition func() bool) {
	e.checkCaller()
	for !condition() && (deadline.IsZero() || time.Now().Before(deadline)) {
		if e.freezeIfHalted(); e.vm.spins && deadline.IsZero() {
			e.parker.spin()
		}
		e.parker.park(deadline)
	}
}

// doze is a wait that the hook's choice can cut short, and that on HotSpot an interrupt ends too. It
// reports whether what ended it is a queued stop, which the caller then delivers.
func (e *Env) doze(choice spec.Choice, deadline time.Time, woken func() bool) (stopped bool) {
	if choice == spec.Fault || choice == spec.Timeout && !deadline.IsZero() {
		return false
	}
	roused := func() bool { return woken() || !e.vm.jamvm && e.interrupted.Load() }
	e.until(deadline, func() bool { return roused() || e.stopQueued.Load() })
	return e.stopQueued.Load() && (choice == spec.Stopped || !roused())
}

func (e *Env) os() spec.OSState { return spec.OSState(e.osState.Load()) }

func (e *Env) setOS(s spec.OSState) { e.osState.Store(int32(s)) }

func (e *Env) state() spec.VMState { return spec.VMState(e.vmState.Load()) }

func (e *Env) transition(s spec.VMState) {
	e.vmState.Store(int32(s))
	e.watchers.wakeAll()
}

// states is all three kinds of state. A thread that blocks on HotSpot puts back what it found, so
// an attaching thread goes from NEW to BLOCKED and back to NEW.
type states struct {
	status spec.ThreadStatus
	os     spec.OSState
	vm     spec.VMState
}

func (e *Env) block(status spec.ThreadStatus, os spec.OSState) (saved states) {
	saved = states{e.thread.threadStatus(), e.os(), e.state()}
	e.show(states{status, os, spec.VMBlocked})
	return saved
}

// unblock ends what block began. JamVM saves nothing, and always goes to RUNNABLE.
func (e *Env) unblock(saved states) {
	if e.vm.jamvm {
		saved.status = spec.StatusRunnable
	}
	e.show(saved)
}

// contend stands for a lock of the runtime's own, which is busy only if the hook says so.
func (e *Env) contend() {
	if e.At("contention.meet") == spec.Fault {
		saved := e.block(spec.StatusBlocked, spec.OSMonitorWait)
		e.At("contention.pass")
		e.unblock(saved)
	}
}

func (e *Env) show(s states) {
	e.thread.setStatus(s.status)
	e.setOS(s.os)
	e.transition(s.vm)
}

// touch notes a use of another thread's record. The collector makes a late one harmless here.
func (e *Env) touch() {
	if e.freed.Load() {
		e.usedAfterFree.Store(true)
	}
}

func (e *Env) free() {
	e.freed.Store(!e.vm.jamvm) // JamVM leaves the record to its collector
	e.endedAfter.Store(e.vm.osThreads.Load())
	e.setOS(spec.OSNone)
	e.transition(spec.VMNone)
}
