package impl

import (
	"sync/atomic"

	"example.com/threadlife/spec"
)

// Poll is a safepoint poll, the only place at which [Thread.Suspend] and [Thread.Stop] take effect
// on a thread's own code. It blocks while the caller is suspended, and returns [ErrThreadDeath] once it
// has been stopped. Code that may be stopped or suspended polls in its loops and after its calls.
func (e *Env) Poll() error {
	if e.vm.jamvm {
		e.contend()
		return nil
	}
	late := e.At("poll.check") == spec.Late
	if late && e.stopDeferred && e.pendingStop.Load() && !e.suspended.Load() {
		return nil
	}
	running, err := e.honourRequests(!late)
	if !running {
		e.At("poll.suspended")
		e.until(forever, func() bool {
			running, err = e.honourRequests(false)
			return running
		})
	}
	return err
}

func (e *Env) honourRequests(queuedToo bool) (running bool, err error) {
	e.requests.Lock()
	defer e.requests.Unlock()
	switch {
	case e.suspended.Load():
		e.transition(spec.VMBlocked)
		return false, nil
	case e.pendingStop.Swap(false):
		e.stopDeferred, err = false, ErrThreadDeath
	case queuedToo && e.stopQueued.Swap(false):
		e.interrupted.Store(true)
		err = ErrThreadDeath
	}
	e.transition(spec.VMInJava)
	return true, err
}

func (e *Env) awaitResume() { e.until(forever, func() bool { return !e.suspended.Load() }) }

// pause honours a suspend inside a call, where the thread may hold a monitor of the call's.
func (e *Env) pause() {
	if !e.vm.controls() {
		return
	}
	if e.At("pause.check"); e.suspended.Load() {
		defer e.transition(e.state())
		e.transition(spec.VMBlocked)
		e.At("pause.suspended")
		e.awaitResume()
	}
}

// deferStop lets the caller put off a stop that came while it entered a monitor.
func (e *Env) deferStop(step spec.StepName) {
	e.At(step)
	e.stopDeferred = e.pendingStop.Load()
}

// meetStop throws ThreadDeath inside a call, if the hook chooses. The stop stays pending for the next poll.
func (e *Env) meetStop(step spec.StepName) error {
	if !e.vm.controls() || e.At(step) != spec.Stopped || !e.pendingStop.Load() && !e.stopQueued.Load() {
		return nil
	}
	if e.stopDeferred = false; !e.pendingStop.Load() {
		e.deliverStop()
	}
	return ErrThreadDeath
}

// deliverStop does the VM thread's work for a stop that was queued, as there is no VM thread here.
func (e *Env) deliverStop() {
	e.requests.Lock()
	defer e.requests.Unlock()
	e.stopQueued.Store(false)
	e.pendingStop.Store(true)
	e.interrupted.Store(true)
}

// stoppedIn reports whether the hook's choice lets a pending stop be thrown in the Java code of an attach.
func (e *Env) stoppedIn(choice spec.Choice) bool {
	return choice == spec.Stopped && e.pendingStop.Swap(false)
}

// Stop makes the thread's next [Env.Poll] return [ErrThreadDeath], and interrupts it. A thread that
// is not alive becomes stillborn: it can be started, but ends without running. Stop is unsupported
// from HotSpot 21, and JamVM ignores it.
func (t *Thread) Stop(e *Env) error {
	e.checkCaller()
	if t.vm.stop != nil || t.vm.jamvm {
		e.At("stop.stub")
		return t.vm.stop
	}
	e.At("stop.read-status")
	if t.threadStatus() != spec.StatusNew {
		t.resume(e)
	}
	e.At("stop.read-eetop")
	switch t.eetop.Load() {
	case nil:
		e.At("stop.stillborn")
		t.stillborn.Store(true)
	case e:
		e.At("stop.self")
		e.pendingStop.Store(true)
	default:
		t.sendStop(e)
	}
	return nil
}

func (t *Thread) sendStop(e *Env) {
	var target *Env
	found := e.withNative(t, func(native *Env) {
		late := e.At("stop.send") == spec.Late && e.vm.queuesStops
		target = native
		target.requests.Lock()
		defer target.requests.Unlock()
		if late {
			target.stopQueued.Store(true)
		} else {
			target.pendingStop.Store(true)
			target.permit.Store(true)
			target.interrupted.Store(true)
		}
		target.touch()
		target.wakeIfIn(spec.OSSleeping, spec.OSObjectWait, spec.OSCondvarWait)
		e.transition(spec.VMInVM)
	})
	if found {
		e.awaitSafepoint("stop.await", target, &target.pendingStop)
	}
}

// awaitSafepoint waits until the target has seen a request, or is not running its own code.
// The caller has left Java, or two threads that stop each other would wait for ever.
func (e *Env) awaitSafepoint(step spec.StepName, target *Env, request *atomic.Bool) {
	e.At(step)
	target.watchers.await(e, func() bool { return !request.Load() || target.state() != spec.VMInJava })
	e.transition(spec.VMInJava)
}

// Suspend holds the thread at its next [Env.Poll] until [Thread.Resume]. It keeps its monitors and
// its state. Suspend is unsupported in HotSpot 21 and absent from 23, and JamVM ignores it.
func (t *Thread) Suspend(e *Env) error {
	e.checkCaller()
	if t.vm.suspend != nil || t.vm.jamvm {
		e.At("suspend.stub")
		return t.vm.suspend
	}
	var target *Env
	request := func(native *Env) {
		e.At("suspend.request")
		target = native
		target.requests.Lock()
		defer target.requests.Unlock()
		target.touch()
		if !target.exiting.Load() {
			target.suspended.Store(true)
		}
		e.transition(spec.VMInVM)
	}
	if t.vm.smr {
		e.withNative(t, request)
	} else {
		// Nothing keeps the record from being freed after this read.
		e.At("suspend.read-eetop")
		if native := t.eetop.Load(); native != nil {
			request(native)
		}
	}
	if target != nil {
		e.awaitSafepoint("suspend.await", target, &target.suspended)
	}
	return nil
}

// Resume undoes [Thread.Suspend]. It is not remembered if it comes first.
func (t *Thread) Resume(e *Env) error {
	if t.vm.suspend != nil || t.vm.jamvm {
		e.At("resume.stub")
		return t.vm.suspend
	}
	t.resume(e)
	return nil
}

func (t *Thread) resume(e *Env) {
	e.withNative(t, func(target *Env) {
		e.At("resume.clear")
		target.requests.Lock()
		defer target.requests.Unlock()
		target.touch()
		if target.suspended.Swap(false) {
			target.parker.unpark()
			target.watchers.wakeAll()
		}
	})
}

// CountStackFrames is 0 for a thread that is not alive, and fails for one that is not suspended.
// Go's frames are not counted: any stack reads 1. It works only in HotSpot 8 and 11, and in 11 on the caller too.
func (t *Thread) CountStackFrames(e *Env) (frames int, err error) {
	if t.vm.countFrames != nil || t.vm.jamvm {
		e.At("countStackFrames.stub")
		return 0, t.vm.countFrames
	}
	e.withNative(t, func(target *Env) {
		choice := e.At("countStackFrames.count")
		target.touch()
		switch {
		case target == e && e.vm.countsItself:
			frames = 1
		case !target.suspended.Load():
			err = ErrIllegalThreadState
		case choice != "no-frames" || target.state() == spec.VMBlocked:
			frames = 1
		}
	})
	return frames, err
}
