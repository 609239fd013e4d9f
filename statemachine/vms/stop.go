package vms

import (
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// stopping is stop, suspend and resume. They act on a thread at its next poll. A scenario that
// uses them polls before each statement, after each call and at the end of each block.
func stopping() sm.Edit {
	const takeStop = "self.pendingStop = false; return ThreadDeath"
	return sm.Together(
		sm.Operation("poll",
			sm.Jump("self.kind == actor", "return ok"),
			sm.Step("poll.check", "JavaThread::handle_special_runtime_exit_condition", "Honour a suspend or a stop.").
				When("self.suspended", "self.vmState = _thread_blocked").
				When("self.pendingStop", takeStop).
				When("self.stopQueued", deliverStop+"; "+takeStop).
				Do("return ok").
				Or(spec.Late, "self.stopQueued && !self.suspended && !self.pendingStop", "return ok"),
			sm.Step("poll.suspended", "JavaThread::java_suspend_self", "Stay suspended until resumed. threadStatus does not change.").
				Await("!self.suspended").
				When("self.pendingStop", "self.vmState = _thread_in_Java; "+takeStop).
				Do("self.vmState = _thread_in_Java"),
		),

		sm.Operation("stop",
			sm.Step("stop.read-status", "Thread.stop", "Resume the thread first, unless it is NEW.").
				When("t.threadStatus == NEW", "goto stop.read-eetop"),
			sm.Call("stop.resume", "resume"),
			readEetop("stop.read-eetop").When("!t.eetop", "goto stop.stillborn"),
			sm.Step("stop.self", "JVM_StopThread", "Throw ThreadDeath in the caller.").
				If("t == self").Do("self.pendingStop = true; return ok"),
			sm.Call("stop.protect", "protect").Into("found"),
			sm.Jump("found == false", "return ok"),
			sendStop("Record ThreadDeath for the thread and interrupt it, or leave that to the VM thread.").
				Or(spec.Late, "true", "touch t; t.stopQueued = true; "+callerEntersVM),
			sm.Call("stop.unprotect", "unprotect"),
			awaitSafepoint("stop.await", "t.pendingStop"),
			sm.Jump("true", "return ok"),
			sm.Step("stop.stillborn", "JVM_StopThread", "There is no JavaThread: mark the Thread stillborn.").Do("t.stillborn = true"),
		),

		sm.Operation("suspend",
			readEetop("suspend.read-eetop").When("!t.eetop", "return ok"),
			sm.Step("suspend.request", "JVM_SuspendThread", "Ask the thread to suspend, unless it is exiting. Requests do not nest.").
				When("t.exiting", "touch t; "+callerEntersVM).Do("touch t; t.suspended = true; "+callerEntersVM),
			awaitSafepoint("suspend.await", "t.suspended"),
		),
		protected("resume", "ok",
			sm.Step("resume.clear", "JavaThread::java_resume", "Withdraw the request to suspend, if there is one.").Do("touch t; t.suspended = false"),
		),
		// A suspended thread that is not blocked is before its run() or after it, with or without frames.
		protected("countStackFrames", "0",
			sm.Step("countStackFrames.count", "JVM_CountStackFrames", "Count the frames of a suspended thread. Any positive count reads 1.").
				When("!t.suspended", "touch t; result = IllegalThreadStateException").Do("touch t; result = 1").
				Or("no-frames", "t.suspended && t.vmState != _thread_blocked", "touch t; result = 0"),
		),
	)
}

func sendStop(doc string) sm.Line {
	return sm.Step("stop.send", "JavaThread::send_thread_stop", doc).
		Do("touch t; t.pendingStop = true; t.interrupted = true; " + unparkIfParking + "; " + callerEntersVM)
}

// Up to 11, stop() can return before the VM thread has delivered it. The VM thread is no thread of
// the model, so the target does that itself: at a poll, where it can put it off, or in a wait.
const deliverStop = "self.stopQueued = false; self.pendingStop = true; self.interrupted = true"

// The caller leaves Java while it waits, or two threads that stop each other would wait for ever.
const callerEntersVM = "self.vmState = _thread_in_vm"

func awaitSafepoint(name spec.StepName, pending spec.Formula) sm.Line {
	return sm.Step(name, "SafepointSynchronize::begin", "Wait until the thread has polled, or is not running Java code.").
		Await("!" + pending + " || t.vmState != _thread_in_Java").Do("self.vmState = _thread_in_Java")
}

// noPolls is for a VM on which nothing can stop or suspend a thread.
func noPolls() sm.Edit { return sm.Together(sm.Operation("poll"), sm.Drop("run.rethrow")) }
