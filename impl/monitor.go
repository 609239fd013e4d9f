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
	m.enter(e, "monitor.enter")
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
	if m.mutex.tryLock(e) {
		return
	}
	e.At("monitor.block")
	saved := e.block(spec.StatusBlocked, spec.OSMonitorWait)
	m.mutex.lock(e, "monitor.acquire")
	e.At("monitor.unblock")
	e.show(saved)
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
	if timeout < 0 {
		e.At("wait.bad-time")
		return ErrIllegalArgument
	}
	_, err := m.wait(e, deadlineIn(timeout))
	return err
}

func (m *Monitor) wait(e *Env, deadline time.Time) (timedOut bool, err error) {
	status := spec.StatusWaitingTimed
	if deadline.IsZero() {
		status = spec.StatusWaiting
	}
	// The status comes before any check, so a wait that is refused still flashes by.
	e.At("wait.set-status")
	saved := e.block(status, spec.OSObjectWait)
	if !m.heldBy(e) {
		e.At("wait.not-owner")
		err = ErrIllegalMonitorState
	} else if err = e.checkInterrupt("wait.check-interrupt"); err == nil {
		timedOut, err = m.sleep(e, deadline)
	}
	e.At("wait.restore-status")
	e.show(saved)
	return timedOut, err
}

// sleep is the part of a wait that is spent without the monitor.
func (m *Monitor) sleep(e *Env, deadline time.Time) (timedOut bool, err error) {
	e.At("wait.release")
	e.notified.Store(false)
	m.waiters.add(e)
	recursions := m.recursions
	m.recursions = 0
	m.mutex.release()

	choice := e.At("wait.park")
	stopped := e.doze(choice, deadline, e.notified.Load)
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
		waiter.thread.setStatus(spec.StatusBlocked)
		waiter.notified.Store(true)
		waiter.parker.unpark()
	})
}
