package impl

import (
	"sync/atomic"
	"time"

	"example.com/threadlife/spec"
)

// startOnJamVM has no guard of its own, and its handshake has one direction: the child publishes
// RUNNABLE, and needs no go-ahead.
func (t *Thread) startOnJamVM(e *Env) error {
	e.At("start.link")
	child := t.vm.newEnv(t)
	t.eetop.Store(child)
	if err := e.spawn(child, func() { child.mainOnJamVM(e) }); err != nil {
		t.markTerminated(!t.vm.classpath)
		return err
	}
	t.vm.osThreads.Add(1)
	e.At("start.await-child")
	e.until(forever, func() bool { return t.threadStatus() != spec.StatusNew })
	return nil
}

func (e *Env) mainOnJamVM(parent *Env) {
	e.At("child.begin")
	e.permit.Store(false)
	e.knowsSelf.Store(true)
	e.vm.threadsLock.lock(e, "child.lock-threads")
	e.At("child.list")
	e.vm.list.add(e, e.thread.daemon.Load())
	e.vm.threadsLock.unlock(e, "child.unlock-threads")
	e.contend()
	e.At("child.set-status")
	e.thread.setStatus(spec.StatusRunnable)
	parent.parker.unpark()
	e.exit(e.run())
}

// markTerminated is classlibMarkThreadTerminated. With GNU Classpath all that it does is to unlink
// the native thread, so a thread that never ran is NEW again.
func (t *Thread) markTerminated(forGood bool) {
	if forGood {
		t.setStatus(spec.StatusTerminated)
	}
	if t.vm.classpath {
		t.eetop.Store(nil)
	}
}

// native is the thread's record, or nil. JamVM with OpenJDK never forgets it.
func (t *Thread) native() *Env {
	if t.detached.Load() && (!t.vm.jamvm || t.vm.classpath) {
		return nil
	}
	return t.eetop.Load()
}

// attachToJamVM cleans nothing up if it fails. With OpenJDK the thread never joins its group.
func (e *Env) attachToJamVM(g *Group, daemon bool) (attached bool) {
	t := e.thread
	e.At("attach.allocate")
	e.enlist(daemon)
	e.At("attach.set-eetop")
	t.daemon.Store(daemon)
	e.knowsSelf.Store(true)
	e.vm.osThreads.Add(1)
	t.eetop.Store(e)
	e.objectless.Store(false)
	if !e.construct(g) {
		e.At("attach.fail")
		return false
	}
	if e.vm.classpath {
		e.enrol(g)
	}
	e.At("attach.set-status")
	t.setStatus(spec.StatusRunnable)
	return true
}

func (e *Env) constructOnJamVM(g *Group) {
	if e.contend(); !e.vm.classpath && e.At("attach.lock-unstarted") != "omitted" {
		g.monitor.take(e)
		g.monitor.exit(e, "attach.unlock-unstarted")
	}
	if e.At("attach.set-group"); !e.vm.classpath {
		e.thread.daemon.Store(false) // the constructor overwrites what the VM stored
	}
}

// signals is what it takes to interrupt a thread on JamVM.
type signals struct {
	// waitSet is the one that the thread has joined last. interrupting says that an interrupt took it out.
	waitSet      atomic.Pointer[queue]
	interrupting atomic.Bool
	knowsSelf    atomic.Bool
	// endedAfter is how many OS threads the VM had made when this one ended, or 0.
	endedAfter atomic.Int64
}

// interruptOnJamVM follows the store of the flag. A thread that has read its flag, and has yet to
// join a wait set, sleeps through it.
func (e *Env) interruptOnJamVM(target *Env) {
	e.At("interrupt.end-wait")
	if set := target.waitSet.Load(); set != nil {
		set.evict(target, func() {
			target.interrupting.Store(true)
			target.parker.unpark()
		})
	}
	e.At("interrupt.wake")
	if target.givePermit(); target == e || target.adopted {
		return
	}
	e.At("interrupt.signal")
	switch ended := target.endedAfter.Load(); {
	case !target.knowsSelf.Load():
		e.vm.crash.Store(new(spec.Value("earlySignal")))
	case ended != 0 && ended != e.vm.osThreads.Load():
		e.vm.crash.Store(new(spec.Value("staleSignal")))
	}
}

func (e *Env) joinWaitSet(set *queue) {
	e.notified.Store(false)
	e.interrupting.Store(false)
	e.waitSet.Store(set)
	set.add(e)
}

// waitOnJamVM shows no state unless it really waits, and none of its own while it takes the monitor back.
func (m *Monitor) waitOnJamVM(e *Env, status spec.ThreadStatus, deadline time.Time) (timedOut bool, err error) {
	if err = e.checkInterrupt("wait.check-interrupt"); err != nil {
		return false, err
	}
	e.At("wait.set-status")
	saved := e.block(status, spec.OSObjectWait)
	recursions := m.letGo(e)
	choice := e.At("wait.park")
	e.doze(choice, deadline, func() bool { return e.notified.Load() || e.interrupting.Load() })
	timedOut = m.waiters.remove(e) && choice != spec.Fault
	m.mutex.lock(e, "wait.relock")
	m.recursions = recursions
	e.At("wait.restore-status")
	e.unblock(saved)
	return timedOut, e.throwIfInterrupting("wait.throw")
}

func (e *Env) sleepOnJamVM(duration time.Duration) error {
	if err := e.checkInterrupt("sleep.check-interrupt"); err != nil {
		return err
	}
	e.At("sleep.set-status")
	e.joinWaitSet(&e.vm.sleepers)
	saved := e.block(spec.StatusSleeping, spec.OSSleeping)
	e.doze(e.At("sleep.park"), time.Now().Add(duration), e.interrupting.Load)
	e.vm.sleepers.remove(e)
	e.At("sleep.restore-status")
	e.unblock(saved)
	return e.throwIfInterrupting("sleep.throw")
}

func (e *Env) throwIfInterrupting(step spec.StepName) error {
	if !e.interrupting.Load() {
		return nil
	}
	e.At(step)
	e.interrupted.Store(false)
	return ErrInterrupted
}
