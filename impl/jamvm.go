package impl

import "example.com/threadlife/spec"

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
	e.At("start.await-child")
	e.until(forever, func() bool { return t.threadStatus() != spec.StatusNew })
	return nil
}

func (e *Env) mainOnJamVM(parent *Env) {
	e.At("child.begin")
	e.vm.threadsLock.lock(e, "child.lock-threads")
	e.At("child.list")
	e.vm.list.add(e, e.thread.daemon.Load())
	e.vm.threadsLock.unlock(e, "child.unlock-threads")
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

// native is the thread's record, or nil. JamVM with OpenJDK never clears eetop.
func (t *Thread) native() *Env {
	native := t.eetop.Load()
	if t.vm.jamvm && t.threadStatus() == spec.StatusTerminated {
		return nil
	}
	return native
}

// attachToJamVM cleans nothing up if it fails. With OpenJDK the thread never joins its group.
func (e *Env) attachToJamVM(g *Group, daemon bool) (attached bool) {
	t := e.thread
	e.At("attach.allocate")
	e.enlist(daemon)
	e.At("attach.set-eetop")
	t.daemon.Store(daemon)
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
