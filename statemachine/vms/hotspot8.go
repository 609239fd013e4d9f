package vms

import (
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

func hotspot8() []sm.Edit {
	return []sm.Edit{
		state(), starting(), attaching(), exiting(), monitors(), blocking(), queries(), setters(), stopping(), shutdown(),
		sm.Require(spec.Invariants()...),

		// Reports mark the first of these in a counterexample.
		sm.Watch("eetop and threadStatus", "t.kind != virtual && t.eetop != (t.threadStatus != NEW && t.threadStatus != TERMINATED)"),
		sm.Watch("thread list and eetop", "t.listed != t.eetop"),
		sm.Watch("group and isAlive", "t.kind != virtual && t.entries != (t.isAlive() ? 1 : 0)"),
		sm.Watch("daemon flag and count", "t.listed ? t.counted == t.daemon : t.counted"),
	}
}

func state() sm.Edit {
	return sm.Together(
		sm.Symbols("live", "freed", "notified", "spurious", "timeout"),

		// The Thread object.
		sm.Field("t.threadStatus", "t.kind == actor ? RUNNABLE : NEW"),
		sm.Field("t.eetop", "t.kind == actor"),
		sm.Field("t.group", "t.kind != attached"),
		sm.Field("t.target", "t.kind == platform"),
		sm.Field("t.daemon", "declared(daemon) && t.kind != attached"),
		sm.Field("t.priority", "5"),
		sm.Field("t.stillborn", "false"),
		// Only JVMTI can return a thread before its field initializers have run.
		sm.Define("t.mayLackLock", "t.kind == attached && declared(jvmti) && calls(interrupt)"),
		sm.Field("t.blockerLock", "!t.mayLackLock"),

		// The JavaThread and its OSThread.
		sm.Field("t.jt", "t.kind == actor ? live : none"),
		sm.Field("t.osState", "none"),
		sm.Field("t.vmState", "none"),
		sm.Field("t.wakeup", "false"), // startThread_lock has been notified
		sm.Field("t.attaching", "false"),
		sm.Field("t.exiting", "false"),
		sm.Field("t.suspended", "false"),
		sm.Field("t.pendingStop", "false"),
		sm.Field("t.stopQueued", "false"), // the VM thread has yet to deliver a stop
		sm.Field("self.interrupted", "false"),
		sm.Field("self.permit", "false"),
		sm.Field("self.waitingOn", "none"), // a monitor's object, or notified

		// The thread list and the group.
		sm.Field("t.listed", "t.kind == actor"),
		sm.Counter("t.entries", "0", "0", "3"), // how often the group lists t
		sm.Counter("group.unstarted", "sum(t.constructed ? 1 : 0)", "0 - sum(2)", "sum(2)"),
		// Leaving the actors out of a count that nobody reads saves each of them a step.
		sm.Define("vm.countsActors", "calls(destroyJavaVM) || claims(nonDaemonCount)"),
		sm.Counter("vm.nonDaemonCount", "vm.countsActors ? userActors : 0", "0 - sum(1)", "callers + 1"),
		sm.Field("vm.notified", "false"), // Threads_lock has been notified

		// Ghosts, which no VM keeps.
		sm.Counter("t.natives", "0", "0", "2"),
		sm.Counter("t.runs", "0", "0", "2"),
		sm.Field("t.constructed", "t.kind == platform && !declared(new)"),
		sm.Field("t.counted", "false"),
		sm.Field("t.undoLost", "false"), // a failed start() has left t in its group; kept only if a claim asks
		sm.Field("t.findable", "none"),  // true once others can have t, false once they never will
		sm.Field("t.createFault", "declared(createFault)"),
		sm.Field("self.spuriousFault", "declared(spuriousFault)"),

		sm.Operation("find",
			sm.Step(spec.StepFind, "ThreadGroup.enumerate", "Get hold of the Thread object, or learn that nobody ever can.").
				Await("t.findable != none").
				When("t.findable || t == self", "return true").Do("return false"),
		),
	)
}

// list puts t on the thread list, and counts it unless it is a daemon.
func list(name spec.StepName, function string, daemon spec.Formula) sm.Line {
	return sm.Step(name, function, "Put the thread on the thread list, and count it unless it is a daemon.").
		When(daemon, "t.listed = true").
		Do("t.listed = true; t.counted = true; vm.nonDaemonCount = vm.nonDaemonCount + 1")
}

// unlist takes t off the list again. It trusts the daemon flag not to have changed.
func unlist(name spec.StepName, function string, daemon spec.Formula) sm.Line {
	return sm.Step(name, function, "Take the thread off the list, and lower the count unless it is a daemon.").
		When(daemon, "touch t; t.listed = false").
		Do("touch t; t.listed = false; t.counted = false; " + uncount)
}

const uncount = "vm.nonDaemonCount = vm.nonDaemonCount - 1; vm.notified = vm.notified || calls(destroyJavaVM) && vm.wakesDestroyer"

const free = "t.jt = freed; t.osState = none; t.vmState = none"
