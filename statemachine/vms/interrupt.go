package vms

import (
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

const (
	takeInterrupt = "self.interrupted = false; result = InterruptedException"
	// An interrupt unparks its target too. Sleep and wait watch the flag itself.
	unparkIfParking = "t.permit = t.permit || calls(park) || calls(parkNanos)"
)

// blocking is interrupt, and the calls besides wait that it ends.
func blocking() sm.Edit {
	return sm.Together(
		// protect yields true if t has a JavaThread, which then stays allocated until unprotect.
		sm.Operation("protect",
			lock("protect.lock-threads", "MutexLockerEx", threadsLock),
			readEetop("protect.read-eetop").When("t.eetop", "return true"),
			sm.Call("protect.give-up", "unprotect"),
			sm.Jump("true", "return false"),
		),
		sm.Operation("unprotect", unlock("unprotect.unlock-threads", "MutexLockerEx", threadsLock)),

		protected("interrupt", "ok",
			sm.Step("interrupt.set-flag", "os::interrupt", "Set the interrupt flag in the OSThread.").Do("touch t; t.interrupted = true"),
			interruptWake(),
		),
		sm.InsertBefore("interrupt.protect", checkBlocker()),
		sm.Define("t.isInterrupted()", "t.eetop && t.interrupted"),
		protected("isInterrupted", "false",
			sm.Step("isInterrupted.read", "JVM_IsInterrupted", "Read the flag in the OSThread.").Do("touch t; result = t.interrupted"),
		),
		sm.Operation("interrupted",
			sm.Step("interrupted.read", "Thread.interrupted", "Read the caller's flag.").When("!self.interrupted", "return false"),
			interruptedClear().Do("self.interrupted = false; return true"),
		),

		sm.Operation("sleep",
			badTime("sleep.bad-time", "JVM_Sleep"),
			sm.Step("sleep.check-interrupt", "JVM_Sleep", "If the interrupt flag is set, clear it and throw, even for sleep(0).").
				When("self.interrupted", takeInterrupt+"; return result"),
			sm.Step("sleep.set-status", "JVM_Sleep", "Show TIMED_WAITING.").If(visible).
				Do(saveStates+"self.threadStatus = SLEEPING; self.osState = arg > 0 ? SLEEPING : os"),
			sleepPark().If("arg > 0"),
			sm.Step("sleep.restore-status", "JVM_Sleep", "Put threadStatus back. After an interrupt the OSThread stays SLEEPING.").If(visible).
				When("result == InterruptedException && !self.pendingStop", "self.threadStatus = status; self.vmState = jt").
				Do(restoreStates),
		),
		sm.Operation("yield", sm.Step("yield.call", "JVM_Yield", "Offer the processor to others. No state changes.")),

		sm.Operation("parkNanos",
			sm.Step("parkNanos.no-time", "LockSupport.parkNanos", "Return at once, as the time is not positive.").If("arg <= 0").Do("return ok"),
			sm.Call("parkNanos.park", "park"),
		),
		sm.Operation("park",
			sm.Step("park.set-status", "Unsafe_Park", "Show WAITING or TIMED_WAITING.").If(visible).
				Do(saveStates+"self.threadStatus = arg > 0 ? PARKED_TIMED : PARKED; self.osState = CONDVAR_WAIT"),
			sm.Step("park.wait", "Parker::park", "Wake on a permit, an interrupt or the timeout, and use up the permit.").
				Await("self.permit || self.interrupted").Do("self.permit = false").
				Or(spec.Timeout, "arg > 0", "self.permit = false").
				Or(spec.Stopped, "self.stopQueued", deliverStop+"; self.permit = false").
				Or(spec.Fault, "self.spuriousFault", "self.spuriousFault = false; self.permit = false"),
			sm.Step("park.restore-status", "Unsafe_Park", "Put the saved threadStatus back.").If(visible).Do(restoreStates),
		),
		protected("unpark", "ok", sm.Step("unpark.permit", "Parker::unpark", "Give the thread its permit.").Do("touch t; t.permit = true")),
	)
}

// protected defines a call whose steps need t's JavaThread. Without one it yields the given result.
func protected(op spec.Op, without spec.Value, steps ...sm.Line) sm.Edit {
	lines := []sm.Line{
		sm.Call(spec.StepName(op+".protect"), "protect").Into("found"),
		sm.Jump("found == false", sm.Code("return "+without)),
	}
	lines = append(append(lines, steps...), sm.Call(spec.StepName(op+".unprotect"), "unprotect"))
	return sm.Operation(string(op), lines...)
}

func readEetop(name spec.StepName) sm.Line {
	return sm.Step(name, "java_lang_Thread::thread", "Read eetop to find the JavaThread.")
}

func checkBlocker() sm.Line {
	return sm.Step("interrupt.check-blocker", "Thread.interrupt", "Look for an I/O blocker, under a lock that a half-built thread lacks.").
		If("t.mayLackLock && t != self").When("!t.blockerLock", "return NullPointerException")
}

func interruptWake() sm.Line {
	return sm.Step("interrupt.wake", "JVM_Interrupt", "Wake the thread, which leaves it a park permit.").Do("touch t; " + unparkIfParking)
}

func interruptedClear() sm.Line {
	return sm.Step("interrupted.clear", "Thread.interrupted", "Clear the caller's flag.")
}

func sleepPark() sm.Line {
	return sm.Step("sleep.park", "os::sleep", "Wake when interrupted or out of time. An interrupt wins.").
		Await("self.interrupted").Do(takeInterrupt).
		Or(spec.Timeout, "!self.interrupted", "").
		Or(spec.Stopped, "self.stopQueued", deliverStop+"; "+takeInterrupt)
}
