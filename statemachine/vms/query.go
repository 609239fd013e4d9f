package vms

import (
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// queries are the calls that only read. None takes the Thread's monitor.
func queries() sm.Edit {
	return sm.Together(
		sm.Define("t.state", `
			t.threadStatus == BLOCKED_ON_MONITOR_ENTER ? BLOCKED :
			t.threadStatus == IN_OBJECT_WAIT || t.threadStatus == PARKED ? WAITING :
			t.threadStatus == NEW ? NEW : t.threadStatus == RUNNABLE ? RUNNABLE : t.threadStatus == TERMINATED ? TERMINATED :
			TIMED_WAITING`),
		query(spec.OpIsAlive, "JVM_IsThreadAlive", "Read eetop.", "t.eetop"),
		query(spec.OpGetState, "Thread.getState", "Read threadStatus.", "t.state"),
		query(spec.OpGetThreadGroup, "Thread.getThreadGroup", "Read the group field.", "t.group ? group : null"),
		query(spec.OpIsDaemon, "Thread.isDaemon", "Read the daemon flag.", "t.daemon"),
		query(spec.OpGetPriority, "Thread.getPriority", "Read the priority.", "t.priority"),
		query(spec.OpGetAllStackTraces, "JVM_GetAllThreads", "Look on the thread list, skipping threads that attach or exit.",
			"t.listed && t.eetop && !t.attaching && !t.exiting"),
		groupQuery(spec.OpActiveCount, "Count the group's entries, alive or not.", "sum(t.entries)"),
		groupQuery(spec.OpEnumerate, "Look among the group's entries that are alive.", "t.entries > 0 && t.isAlive()"),
	)
}

// groupQuery is a query under the group's monitor.
func groupQuery(op spec.Op, doc string, answer spec.Formula) sm.Edit {
	function, name := "ThreadGroup."+string(op), spec.StepName(op)
	return sm.Together(
		query(op, function, doc, answer),
		sm.Operation(string(op),
			lock(name+".lock-group", function, groupMonitor),
			sm.Step(name+".read", function, doc).Do(sm.Code("result = "+answer)),
			unlock(name+".unlock-group", function, groupMonitor),
		),
	)
}

func setters() sm.Edit {
	return sm.Together(
		sm.Operation("setDaemon",
			sm.Step("setDaemon.check", "Thread.setDaemon", "Refuse a thread that is alive. No lock is held, and a dead thread passes.").
				When("t.isAlive()", "return IllegalThreadStateException"),
			sm.Step("setDaemon.store", "Thread.setDaemon", "Store the daemon flag.").Do("t.daemon = arg"),
		),
		sm.Operation("setPriority",
			sm.Step("setPriority.bad-value", "Thread.setPriority", "Refuse a priority outside 1 to 10.").
				If("arg < 1 || arg > 10").Do("return IllegalArgumentException"),
			sm.Step("setPriority.read-group", "Thread.setPriority", "Do nothing if the thread has no group.").When("!t.group", "return ok"),
			sm.Step("setPriority.store", "Thread.setPriority", "Store the priority.").Do("t.priority = arg"),
			sm.Step("setPriority.store-native", "JVM_SetThreadPriority", "The VM stores it again.").Do("t.priority = arg"),
		),
	)
}
