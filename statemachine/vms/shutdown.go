package vms

import sm "example.com/threadlife/statemachine"

// shutdown is DestroyJavaVM. Its caller is an actor, which stands for the thread that it attaches.
func shutdown() sm.Edit {
	return sm.Together(
		sm.Define("vm.mayRemain", "1"), // the caller, which is taken not to be a daemon
		sm.Define("vm.wakesDestroyer", "vm.nonDaemonCount == 1"),
		sm.Operation("actor",
			sm.Call("actor.body", "body"),
			sm.Step("actor.end", "Threads::remove", "The actor's block is over, and it no longer counts as a non-daemon thread.").
				If("vm.countsActors && !t.daemon").Do(uncount),
		),
		sm.Operation("destroyJavaVM",
			lock("destroy.lock-threads", "Threads::destroy_vm", threadsLock),
			sm.Step("destroy.check", "Threads::destroy_vm", "See whether other non-daemon threads are left.").
				When("vm.nonDaemonCount > vm.mayRemain", "vm.notified = false; waits = true").Do("waits = false"),
			unlock("destroy.unlock-threads", "Threads::destroy_vm", threadsLock),
			sm.Step("destroy.wait", "Threads::destroy_vm", "Wait on Threads_lock for an exiting thread's notify.").
				If("waits").Await("vm.notified").Do("vm.notified = false; waits = none; goto destroy.lock-threads"),
			sm.Call("destroy.start-hooks", "start").ForEach("declared(hook)"),
			sm.Call("destroy.join-hooks", "join").ForEach("declared(hook)"),
			sm.Step("destroy.halt", "VMThread::wait_for_vm_thread_exit", "The last safepoint begins. Every other thread stays frozen where it is.").Do("halt"),
		),
	)
}
