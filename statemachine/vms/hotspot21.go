package vms

import (
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

func hotspot21() []sm.Edit {
	// A Thread keeps its status, group, flag and priority in its holder, and has none at first.
	held := func(f spec.Formula) spec.Formula { return "!t.holder ? NullPointerException : " + f }
	return []sm.Edit{
		sm.Change("the thread is listed before eetop is published", sm.Swap("start.set-eetop", "start.list")),
		sm.Change("a group keeps no list of its members, and a thread keeps its group",
			sm.Drop("start.read-group", "start.lock-group", "start.group-add", "start.unlock-group",
				"start.reread-group", "start.relock-group", "start.rollback", "start.reunlock-group",
				"new.lock-group", "new.add-unstarted", "new.unlock-group",
				"attach.lock-unstarted", "attach.add-unstarted", "attach.unlock-unstarted", "attach.set-group",
				"attach.lock-group", "attach.group-add", "attach.unlock-group",
				"exit.lock-group", "exit.group-remove", "exit.check-empty", "exit.notify-group", "exit.unlock-group",
				"exit.clear-group", "exit.clear-target"),
			sm.Replace(markAttached("t.attaching = false; t.findable = true")),
			query(spec.OpEnumerate, "ThreadGroup.enumerate", "Look on the thread list.", "t.getAllStackTraces()"),
			query(spec.OpActiveCount, "ThreadGroup.activeCount", "Count on the thread list.", "sum(t.getAllStackTraces() ? 1 : 0)"),
			sm.Watch("group and isAlive", "t.kind != virtual && t.enumerate() != t.isAlive()"),
			sm.Waive(spec.GroupBooks),
		),
		sm.Change("status, group, daemon flag and priority move to a holder, which an attaching thread lacks at first",
			sm.Field("t.holder", "t.kind != attached"),
			sm.InsertBefore("attach.construct",
				sm.Step("attach.set-holder", "Thread.<init>", "The constructor creates the holder.").Do("t.holder = true")),
			sm.Replace(attachDaemon().If("declared(daemon) && !failed")),
			sm.Replace(statusGuard().When("!t.holder", "result = NullPointerException; goto start.unlock")),
			sm.Replace(sm.Step("run.read-target", "Thread.run", "Read the thread's Runnable, and call it on this thread if there is one.").
				When("!t.holder", "return NullPointerException").When("!t.target", "return ok")),
			sm.Replace(sm.Step("setPriority.read-group", "Thread.setPriority", "Read the group from the holder.").
				When("!t.holder", "return NullPointerException")),
			sm.Define("t.getState()", held("t.kind == virtual ? t.virtualState : t.state")),
			sm.Define("t.getThreadGroup()", held("t.getState() == TERMINATED ? null : t.kind == virtual ? VirtualThreads : group")),
			sm.Define("t.isDaemon()", held("t.daemon")),
			sm.Define("t.getPriority()", held("t.priority")),
		),
		sm.Change("interrupt sets the flag before it looks for an I/O blocker", sm.MoveAfter("interrupt.check-blocker", "interrupt.unprotect")),
		sm.Change("stop, suspend and resume are unsupported",
			answers(spec.UnsupportedOperation, "The method only throws.", spec.OpStop, spec.OpSuspend, spec.OpResume),
			noPolls(), sm.Drop("attach.check-stop"),
		),
		sm.Change("DestroyJavaVM allows for a caller that is a daemon",
			sm.Define("vm.mayRemain", "self.daemon ? 0 : 1"),
			sm.Define("vm.wakesDestroyer", "vm.nonDaemonCount == 1 || vm.nonDaemonCount == 0"),
		),
		sm.Change("virtual threads", virtualThreads()),
	}
}
