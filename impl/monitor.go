package impl

import (
	"sync/atomic"
	"time"

	"example.com/threadlife/spec"
)

// lock is a mutex of the VM. Waiting for one changes no state of the thread.
type lock struct {
	owner    atomic.Pointer[Env]
	entrants queue
}

func (l *lock) tryLock(e *Env) bool { return l.owner.CompareAndSwap(nil, e) }

func (l *lock) lock(e *Env, step spec.StepName) {
	e.At(step)
	l.entrants.await(e, func() bool { return l.tryLock(e) })
}

func (l *lock) unlock(e *Env, step spec.StepName) {
	e.At(step)
	l.release()
}

func (l *lock) release() {
	l.owner.Store(nil)
	l.entrants.wake(1)
}

// Monitor is a Java monitor: a reentrant lock and a wait set. The zero value is ready for use.
type Monitor struct {
	mutex      lock
	recursions int
	waiters    queue
}

// Enter takes the monitor. The caller is BLOCKED for as long as it has to wait.
func (m *Monitor) Enter(e *Env) {
	e.checkCaller()
	if m.enter(e, "monitor.enter"); e.vm.controls() {
		e.deferStop("monitor.defer-stop")
	}
}

// Exit releases the monitor once.
func (m *Monitor) Exit(e *Env) error {
	if !m.heldBy(e) {
		return ErrIllegalMonitorState
	}
	m.exit(e, "monitor.exit")
	return nil
}

// HoldsLock reports whether the caller owns the monitor.
func (e *Env) HoldsLock(m *Monitor) bool {
	e.At("holdsLock.read")
	return m.heldBy(e)
}

func (m *Monitor) heldBy(e *Env) bool { return m.mutex.owner.Load() == e }

func (m *Monitor) enter(e *Env, step spec.StepName) {
	if m.heldBy(e) {
		m.recursions++
		return
	}
	e.At(step)
	m.take(e)
}

func (m *Monitor) take(e *Env) {
	if m.mutex.tryLock(e) {
		return
	}
	e.At("monitor.block")
	saved := e.block(spec.StatusBlocked, spec.OSMonitorWait)
	m.mutex.lock(e, "monitor.acquire")
	if e.vm.controls() {
		m.giveBack(e)
	}
	e.At("monitor.unblock")
	e.unblock(saved)
}

// giveBack keeps a thread that was suspended while it was blocked from keeping the monitor.
func (m *Monitor) giveBack(e *Env) {
	for e.At("giveBack.check"); e.suspended.Load(); e.At("giveBack.check") {
		m.mutex.unlock(e, "giveBack.release")
		e.At("giveBack.suspended")
		e.awaitResume()
		m.mutex.lock(e, "giveBack.retake")
	}
}

func (m *Monitor) exit(e *Env, step spec.StepName) {
	if m.recursions > 0 {
		m.recursions--
		return
	}
	m.mutex.unlock(e, step)
}

// Wait releases the monitor until the caller is notified or interrupted.
func (m *Monitor) Wait(e *Env) error { return m.WaitFor(e, 0) }

// WaitFor is Wait with a timeout. As in Java, 0 is none.
func (m *Monitor) WaitFor(e *Env, timeout time.Duration) error {
	e.checkCaller()
	if timeout >= 0 {
		_, err := m.wait(e, deadlineIn(timeout))
		return err
	}
	if !e.vm.checksOwner {
		e.At("wait.flash")
		defer e.unblock(e.block(spec.StatusWaitingTimed, spec.OSObjectWait))
	}
	e.At("wait.bad-time")
	return ErrIllegalArgument
}

func (m *Monitor) wait(e *Env, deadline time.Time) (timedOut bool, err error) {
	status := spec.StatusWaitingTimed
	if deadline.IsZero() {
		status = spec.StatusWaiting
	}
	if e.vm.checksOwner && !m.heldBy(e) {
		e.At("wait.not-owner")
		return false, ErrIllegalMonitorState
	}
	if e.vm.jamvm {
		return m.waitOnJamVM(e, status, deadline)
	}
	// The status comes before the other checks, so a wait that they refuse still flashes by.
	e.At("wait.set-status")
	saved := e.block(status, spec.OSObjectWait)
	if !m.heldBy(e) {
		e.At("wait.not-owner")
		err = ErrIllegalMonitorState
	} else if err = e.checkInterrupt("wait.check-interrupt"); err == nil {
		timedOut, err = m.sleep(e, deadline)
	}
	e.At("wait.restore-status")
	e.unblock(saved)
	return timedOut, err
}

// letGo joins the wait set and releases the monitor, however often it has been entered.
func (m *Monitor) letGo(e *Env) (recursions int) {
	e.At("wait.release")
	e.joinWaitSet(&m.waiters)
	recursions, m.recursions = m.recursions, 0
	m.mutex.release()
	return recursions
}

// sleep is the part of a wait that is spent without the monitor.
func (m *Monitor) sleep(e *Env, deadline time.Time) (timedOut bool, err error) {
	recursions := m.letGo(e)
	choice := e.At("wait.park")
	stopped := e.doze(choice, deadline, e.notified.Load)
	e.awaitResume()
	notified := !m.waiters.remove(e)
	if stopped && !notified {
		e.deliverStop()
	}

	m.enter(e, "wait.relock")
	m.recursions = recursions
	if notified {
		return false, nil // an interrupt that came as well stays pending
	}
	return choice != spec.Fault, e.checkInterrupt("wait.recheck-interrupt")
}

// Notify wakes one waiter: the one that has waited longest, unless the hook names another.
func (m *Monitor) Notify(e *Env) error {
	if !m.heldBy(e) {
		e.At("notify.not-owner")
		return ErrIllegalMonitorState
	}
	m.notify(e, "notify.wake")
	return nil
}

// NotifyAll wakes every waiter.
func (m *Monitor) NotifyAll(e *Env) error {
	if !m.heldBy(e) {
		e.At("notifyAll.not-owner")
		return ErrIllegalMonitorState
	}
	m.notifyAll(e)
	return nil
}

func (m *Monitor) notifyAll(e *Env) {
	for more := true; more; {
		more = m.notify(e, "notifyAll.wake")
	}
}

func (m *Monitor) notify(e *Env, step spec.StepName) (woke bool) {
	return m.waiters.take(string(e.At(step)), func(waiter *Env) {
		if !e.vm.jamvm {
			waiter.thread.setStatus(spec.StatusBlocked)
		}
		waiter.notified.Store(true)
		waiter.parker.unpark()
	})
}
