package impl

import (
	"runtime"
	"slices"
	"time"

	"example.com/threadlife/spec"
)

// Interrupt sets the thread's flag, and ends its sleep, wait, join or park. Before HotSpot 17 the
// flag lives in the native thread, so an interrupt is lost on a thread that is not alive.
//
// It fails only on an attaching thread whose constructor has not begun, with [ErrNullPointer].
func (t *Thread) Interrupt(e *Env) error {
	e.contend()
	if t.vm.holder {
		if !t.interrupt(e) {
			return nil
		}
		return t.checkBlocker(e)
	}
	err := t.checkBlocker(e)
	if err == nil {
		t.interrupt(e)
	}
	return err
}

// checkBlocker is where the JDK takes a lock of the Thread's to look for blocked I/O.
func (t *Thread) checkBlocker(e *Env) error {
	if t == e.thread || t.vm.classpath {
		return nil
	}
	if e.pass(Point{Env: e, Step: "interrupt.check-blocker", Target: t}); t.raw.Load() {
		return ErrNullPointer
	}
	return nil
}

func (t *Thread) interrupt(e *Env) (alive bool) {
	if t.vm.flagInThread {
		e.At("interrupt.set-flag")
		t.interrupted.Store(true)
	}
	return e.withNative(t, func(native *Env) {
		if !t.vm.flagInThread {
			e.At("interrupt.set-flag")
			native.touch()
			native.interrupted.Store(true)
		}
		if t.vm.jamvm {
			e.interruptOnJamVM(native)
			return
		}
		e.At("interrupt.wake")
		native.givePermit()
		native.wakeIfIn(spec.OSSleeping, spec.OSObjectWait)
	})
}

// IsInterrupted reads the thread's flag.
func (t *Thread) IsInterrupted(e *Env) (interrupted bool) {
	if t.vm.flagInThread {
		e.At("isInterrupted.read")
		return t.interrupted.Load()
	}
	e.withNative(t, func(native *Env) {
		e.At("isInterrupted.read")
		native.touch()
		interrupted = native.interrupted.Load()
	})
	return interrupted
}

// Interrupted reads the caller's flag and clears it. JamVM clears it even if it was not set, and so
// can swallow an interrupt.
func (e *Env) Interrupted() bool {
	e.At("interrupted.read")
	interrupted := e.interrupted.Load()
	if interrupted || e.vm.jamvm {
		e.At("interrupted.clear")
		e.interrupted.Store(false)
		e.stopDeferred = false
	}
	return interrupted
}

func (e *Env) checkInterrupt(step spec.StepName) error {
	e.At(step)
	return e.takeInterrupt()
}

func (e *Env) takeInterrupt() error {
	if e.interrupted.Swap(false) {
		e.stopDeferred = false
		return ErrInterrupted
	}
	return nil
}

// Sleep waits for that long, or until the caller is interrupted. Its monitors stay held.
func (e *Env) Sleep(duration time.Duration) error {
	e.checkCaller()
	if duration < 0 && (!e.vm.jamvm || e.vm.classpath) {
		e.At("sleep.bad-time")
		return ErrIllegalArgument
	}
	if e.vm.jamvm {
		return e.sleepOnJamVM(duration)
	}
	err := e.checkInterrupt("sleep.check-interrupt")
	if err != nil {
		return err
	}
	e.At("sleep.set-status")
	os := e.os()
	if duration > 0 {
		os = spec.OSSleeping
	}
	saved := e.block(spec.StatusSleeping, os)
	if duration > 0 {
		stopped := e.doze(e.At("sleep.park"), time.Now().Add(duration), e.interrupted.Load)
		if e.vm.freezesWaits {
			e.awaitResume()
		}
		if stopped {
			e.deliverStop()
		}
		err = e.takeInterrupt()
	} else {
		runtime.Gosched()
	}
	e.At("sleep.restore-status")
	if err != nil && !e.pendingStop.Load() {
		saved.os = os // JVM_Sleep throws before it restores the OSThread's state
	}
	e.show(saved)
	return err
}

// Yield offers the processor to others.
func (e *Env) Yield() {
	e.At("yield.call")
	runtime.Gosched()
}

// Park is LockSupport.park: it waits for a permit or an interrupt, and uses up the permit. JamVM goes
// by the permit alone, which an interrupt leaves too.
func (e *Env) Park() { e.park(spec.StatusParked, forever) }

// ParkFor is LockSupport.parkNanos. It returns at once unless the timeout is positive.
func (e *Env) ParkFor(timeout time.Duration) {
	if timeout <= 0 {
		e.At("parkNanos.no-time")
		return
	}
	e.park(spec.StatusParkedTimed, deadlineIn(timeout))
}

func (e *Env) park(status spec.ThreadStatus, deadline time.Time) {
	e.checkCaller()
	if e.vm.jamvm {
		if e.At("park.take-permit"); e.permit.Swap(false) {
			return
		}
	}
	e.At("park.set-status")
	saved := e.block(status, spec.OSCondvarWait)
	if e.doze(e.At("park.wait"), deadline, e.permit.Load) {
		e.deliverStop()
	}
	e.permit.Store(false)
	if e.At("park.restore-status"); e.vm.freezesWaits {
		e.awaitResume()
	}
	e.unblock(saved)
	e.stopDeferred = false
}

// Unpark gives the thread its permit. It is lost on a thread that is not alive.
func (t *Thread) Unpark(e *Env) {
	e.withNative(t, func(native *Env) {
		e.At("unpark.permit")
		native.givePermit()
	})
}

func (e *Env) givePermit() {
	e.touch()
	e.permit.Store(true)
	e.wakeIfIn(spec.OSCondvarWait)
}

// wakeIfIn leaves a thread alone that waits for something else, so that it still counts as blocked.
// A thread shows its state before it looks at what it waits for.
func (e *Env) wakeIfIn(waits ...spec.OSState) {
	if slices.Contains(waits, e.os()) {
		e.parker.unpark()
	}
}
