package vms

import (
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// virtualThreads have no JavaThread, and their monitor plays no part. One field, vstate, does the
// work of eetop and threadStatus. Here threadStatus only says how a mounted thread is blocked.
func virtualThreads() sm.Edit {
	return sm.Together(
		sm.Symbols("STARTED", "RUNNING", "installed", "open"),
		sm.Field("t.vstate", "NEW"),
		sm.Field("t.container", "false"),
		sm.Field("t.submitted", "false"),
		sm.Field("t.latch", "none"),
		sm.Define("t.isAlive()", "t.kind == virtual ? t.vstate != NEW && t.vstate != TERMINATED : t.eetop"),
		sm.Define("t.virtualState", "t.vstate == TERMINATED ? TERMINATED : t.vstate == RUNNING ? t.state : t.container ? RUNNABLE : NEW"),

		sm.Operation("virtual-start",
			sm.Step("virtual-start.claim", "VirtualThread.start", "The only guard: compare-and-set NEW to STARTED. The thread is alive, and reads NEW.").
				When("t.vstate != NEW", "return IllegalThreadStateException").Do("t.vstate = STARTED"),
			sm.Step("virtual-start.set-container", "VirtualThread.start", "Record the container. getState stops saying NEW.").Do("t.container = true"),
			sm.Step("virtual-start.submit", "VirtualThread.submitRunContinuation", "Hand the thread to the scheduler.").
				Do("t.submitted = true; return ok").Or(spec.Fault, "t.createFault", "t.createFault = false"),
			sm.Call("virtual-start.fail", "afterDone"),
			sm.Jump("true", "return OutOfMemoryError"),
		),
		sm.Operation("virtual",
			sm.Step("virtual.mount", "VirtualThread.runContinuation", "A carrier takes the thread from STARTED to RUNNING.").
				Idle().Await("t.submitted").Do("t.submitted = false; t.vstate = RUNNING; t.threadStatus = RUNNABLE"),
			sm.Step("virtual.run", "VirtualThread.run", "Call the task.").Do("t.runs = t.runs + 1"),
			sm.Call("virtual.body", "body").Into("thrown"),
			sm.Call("virtual.uncaught", "uncaught").If("thrown == RuntimeException"),
			sm.Call("virtual.done", "afterDone"),
		),
		sm.Operation("afterDone",
			sm.Step("afterDone.terminate", "VirtualThread.afterDone", "Publish TERMINATED. isAlive turns false in the same store.").
				Do("t.vstate = TERMINATED; t.threadStatus = TERMINATED"),
			sm.Step("afterDone.count-down", "VirtualThread.afterDone", "Open the termination latch, if a joiner has made one.").
				When("t.latch == installed", "t.latch = open"),
		),
		sm.Operation("virtual-join",
			badTime("virtual-join.bad-time", "Thread.join"),
			sm.Step("virtual-join.check", "Thread.join", "Return unless the thread is alive.").When("!t.isAlive()", "return ok"),
			sm.Step("virtual-join.install", "VirtualThread.getTermination", "Make the latch, by compare-and-set.").
				When("t.latch == none", "t.latch = installed"),
			sm.Step("virtual-join.recheck", "VirtualThread.joinNanos", "Test TERMINATED again: the thread may have missed the latch.").
				When("t.vstate == TERMINATED", "return ok"),
			sm.Step("virtual-join.set-status", "CountDownLatch.await", "Show WAITING or TIMED_WAITING.").If(visible).
				Do(saveStates+"self.threadStatus = arg > 0 ? PARKED_TIMED : PARKED; self.osState = CONDVAR_WAIT"),
			sm.Step("virtual-join.await", "CountDownLatch.await", "Wake when the latch opens, on an interrupt or out of time.").
				Await("t.latch == open || self.interrupted").When("self.interrupted", takeInterrupt).
				Or("opened", "t.latch == open && self.interrupted", "").
				Or(spec.Timeout, "arg > 0", ""),
			sm.Step("virtual-join.restore-status", "CountDownLatch.await", "Put the saved threadStatus back.").If(visible).Do(restoreStates),
		),
		sm.Operation("virtual-unpark", sm.Step("virtual-unpark.permit", "VirtualThread.unpark", "Give the thread its permit, started or not.").
			Do("t.permit = true")),
		sm.Operation("virtual-interrupt",
			sm.Step("virtual-interrupt.set-flag", "VirtualThread.interrupt", "Set the interrupt flag.").Do("t.interrupted = true"),
			sm.Step("virtual-interrupt.unpark", "VirtualThread.interrupt", "Unpark the thread.").Do(unparkIfParking),
		),
		sm.Operation("virtual-setDaemon", sm.Step("virtual-setDaemon.check", "Thread.setDaemon", "A virtual thread is always a daemon.").
			When("!arg", "return IllegalArgumentException").When("t.isAlive()", "return IllegalThreadStateException")),
		sm.Operation("virtual-setPriority", sm.Step("virtual-setPriority.check", "Thread.setPriority", "Check the range, and ignore the priority.").
			When("arg < 1 || arg > 10", "return IllegalArgumentException")),
	)
}
