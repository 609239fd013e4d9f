package impl

import (
	"time"

	"example.com/threadlife/spec"
)

// Join waits until the thread is not alive, which a thread that has not been started is not.
func (t *Thread) Join(e *Env) error { return t.JoinFor(e, 0) }

// JoinFor is Join with a timeout, whose end is no error. As in Java, 0 is none.
func (t *Thread) JoinFor(e *Env, timeout time.Duration) (err error) {
	e.checkCaller()
	// Up to 17, join is a synchronized method, and so looks at its time only once it has the monitor.
	locks := timeout >= 0 || !t.vm.holder && !t.vm.classpath
	if locks {
		t.monitor.enter(e, "join.lock")
	}
	if t.vm.controls() && !t.vm.queuesStops {
		e.deferStop("join.defer-stop")
	}
	if timeout < 0 {
		e.At("join.bad-time")
		err = ErrIllegalArgument
	} else {
		err = t.awaitDeath(e, deadlineIn(timeout))
		e.pause()
	}
	if locks {
		t.monitor.exit(e, "join.unlock")
	}
	return err
}

func (t *Thread) awaitDeath(e *Env, deadline time.Time) error {
	for e.At("join.check"); t.alive(); e.At("join.check") {
		timedOut, err := t.monitor.wait(e, deadline)
		if timedOut || err != nil || t.vm.classpath { // GNU Classpath waits once
			return err
		}
		if deadline.IsZero() {
			continue
		}
		if choice := e.At("join.check-time"); choice == spec.Timeout || choice != spec.Late && time.Now().After(deadline) {
			break
		}
	}
	return nil
}

// Detach ends an adopted thread in the eyes of the others, as the launcher ends main: it is no longer
// alive, and a Join of it returns. The caller may then only call [Env.DestroyJavaVM], or return.
func (e *Env) Detach() {
	e.checkCaller()
	t := e.thread
	t.monitor.enter(e, "detach.lock")
	e.At("detach.end")
	t.detached.Store(true)
	t.monitor.notifyAll(e)
	t.monitor.exit(e, "detach.unlock")
}
