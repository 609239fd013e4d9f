package vms

import (
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// exiting is JavaThread::exit, whose arg is the uncaught exception or ok, and Thread.join.
func exiting() sm.Edit {
	return sm.Together(
		sm.Operation("exit",
			sm.Step("exit.begin", "JavaThread::exit", "run() is over. Take the pending exception, if any.").Do("t.vmState = _thread_in_vm"),
			sm.Call("exit.uncaught", "uncaught").If("arg != ok"),
			lock("exit.lock-group", "ThreadGroup.threadTerminated", groupMonitor),
			sm.Step("exit.group-remove", "ThreadGroup.threadTerminated", "Remove the thread from its group, once.").Do(removeFromGroup),
			unlock("exit.unlock-group", "ThreadGroup.threadTerminated", groupMonitor),
			sm.Step("exit.clear-group", "Thread.exit", "Null the thread's group field, under no lock.").Do("t.group = false"),
			sm.Step("exit.clear-target", "Thread.exit", "Drop the thread's Runnable.").If("calls(run)").Do("t.target = false"),
			markExiting().Await("!t.suspended"),

			lock("exit.lock", "ensure_join", monitor),
			sm.Step("exit.set-terminated", "ensure_join", "Publish TERMINATED. The thread is still alive.").Do("t.threadStatus = TERMINATED"),
			sm.Step("exit.clear-eetop", "ensure_join", "Clear eetop. Only now is isAlive false.").Do("t.eetop = false"),
			sm.Call("exit.notify", "wakeAll"),
			unlock("exit.unlock", "ensure_join", monitor),

			lock("exit.lock-threads", "Threads::remove", threadsLock),
			unlist("exit.unlist", "Threads::remove", "t.daemon"),
			unlock("exit.unlock-threads", "Threads::remove", threadsLock),
			sm.Step("exit.free", "JavaThread::~JavaThread", "Free the JavaThread and its OSThread.").Do(free),
		),
		notifyEmptyGroup(),
		sm.Define("t.usesGroupHandler", "!declared(handler) && declared(groupHandler) && t.kind != virtual"),
		sm.Operation("uncaught",
			sm.Step("uncaught.dispatch", "Thread.dispatchUncaughtException", "Give the exception to the thread's handler, else its group's, else the default one.").
				Do("t.vmState = _thread_in_Java"),
			sm.Call("uncaught.own", "own-handler").If("declared(handler)"),
			sm.Call("uncaught.group", "group-handler").If("t.usesGroupHandler"),
			sm.Call("uncaught.default", "default-handler").If("!declared(handler) && !t.usesGroupHandler && declared(defaultHandler)"),
			sm.Step("uncaught.return", "JavaThread::exit", "Back in the VM. What a handler throws is ignored.").Do("t.vmState = _thread_in_vm"),
		),
		join("true"),
	)
}

// notifyEmptyGroup costs its steps only where somebody waits on the group.
func notifyEmptyGroup() sm.Edit {
	return sm.InsertBefore("exit.unlock-group",
		sm.Step("exit.check-empty", "ThreadGroup.threadTerminated", "Notify those who wait on the group, if it is now empty.").
			If("calls(groupWait)").When("sum(t.entries) > 0", "goto exit.unlock-group"),
		sm.Call("exit.notify-group", "wakeAll").On("group").If("calls(groupWait)"),
	)
}

func markExiting() sm.Line {
	return sm.Step("exit.mark-exiting", "JavaThread::exit", "Mark the JavaThread exiting. Thread dumps no longer show it.").Do("t.exiting = true")
}

// join waits on the Thread's monitor, and tests isAlive again after a wake-up if it loops.
func join(loops spec.Formula) sm.Edit {
	return sm.Operation("join",
		badTime("join.bad-time", "Thread.join"),
		lock("join.lock", "Thread.join", monitor),
		sm.Step("join.check", "Thread.join", "Return unless the thread is alive.").When("!t.isAlive()", "goto join.unlock"),
		sm.Call("join.wait", "await").Into("woke"),
		sm.Jump("woke == InterruptedException || woke == IllegalMonitorStateException", "result = woke"),
		sm.Jump(loops+" && (woke == notified || woke == spurious)", "woke = none; goto join.check"),
		unlock("join.unlock", "Thread.join", monitor),
	)
}
