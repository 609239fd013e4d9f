package vms

import (
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// starting is Thread.start and the thread that it makes. startThread_lock is not a lock here:
// each step under it is atomic, and its waits are Awaits.
func starting() sm.Edit {
	return sm.Together(
		sm.Operation("start",
			lock("start.lock", "Thread.start", monitor),
			statusGuard(),
			sm.Step("start.read-group", "Thread.start", "Read the thread's group, which is null before the constructor and after exit.").
				When("!t.group", "result = NullPointerException; goto start.unlock"),
			lock("start.lock-group", "ThreadGroup.add", groupMonitor),
			sm.Step("start.group-add", "ThreadGroup.add", "Add the thread to its group.").Do(addToGroup),
			unlock("start.unlock-group", "ThreadGroup.add", groupMonitor),

			lock("start.lock-threads", "JVM_StartThread", threadsLock),
			sm.Step("start.eetop-guard", "JVM_StartThread", "The VM's guard: refuse a Thread that has a JavaThread.").
				When("t.eetop", "result = IllegalThreadStateException; goto start.unlock-threads"),
			// A second JavaThread needs no fields of its own, since the path ends when it is bound.
			sm.Step("start.create", "os::create_thread", "Allocate a JavaThread and an OSThread, and create the OS thread.").
				When("t.natives > 0 || t.jt == live", "second = true").
				Do("t.jt = live; t.vmState = _thread_new; t.osState = ALLOCATED").
				Or(spec.Fault, "t.createFault", "t.createFault = false; result = OutOfMemoryError; goto start.unlock-threads"),
			sm.Step("start.await-child", "os::create_thread", "Wait until the child has left ALLOCATED.").
				Await("second || t.osState != ALLOCATED").
				When("!second && t.osState == ZOMBIE", free+"; result = OutOfMemoryError; goto start.unlock-threads"),
			sm.Step("start.set-eetop", "JavaThread::prepare", "Bind the JavaThread to the Thread object. isAlive is now true.").
				Do("t.eetop = true; t.natives = t.natives + 1"),
			list("start.list", "Threads::add", "t.daemon"),
			unlock("start.unlock-threads", "JVM_StartThread", threadsLock),
			sm.Jump("result != none", "goto start.reread-group"),

			sm.Step("start.set-status", "Thread::start", "Publish RUNNABLE. getState stops saying NEW.").
				Do("t.threadStatus = RUNNABLE"),
			sm.Step("start.release-child", "os::start_thread", "Make the OSThread RUNNABLE.").
				If("!second").Do("touch t; t.osState = RUNNABLE"),
			sm.Step("start.notify-child", "os::pd_start_thread", "Wake the child.").
				If("!second").Do("touch t; t.wakeup = true"),
			sm.Jump("true", "goto start.unlock"),

			sm.Step("start.reread-group", "Thread.start", "The start failed. Read the group again to undo the add; if it is null by now, give up.").
				When("!t.group", "t.undoLost = claims(undoLost); goto start.unlock"),
			lock("start.relock-group", "ThreadGroup.threadStartFailed", groupMonitor),
			sm.Step("start.rollback", "ThreadGroup.threadStartFailed", "Undo the add.").
				Do(removeFromGroup+"; group.unstarted = group.unstarted + 1"),
			unlock("start.reunlock-group", "ThreadGroup.threadStartFailed", groupMonitor),
			unlock("start.unlock", "Thread.start", monitor),
		),
		sm.Operation("child",
			childInitialize("java_start").
				Or(spec.Fault, "t.createFault && t.osState == ALLOCATED", "t.createFault = false; t.osState = ZOMBIE; goto child.initialize"),
			childAwait("java_start"),
			sm.Step("child.enter-vm", "JavaThread::run", "Set up the stack and enter the VM.").Do("t.vmState = _thread_in_vm"),
			sm.Step("child.run", "JavaThread::thread_main_inner", "Call run(), unless the thread was stopped first.").
				When("t.stillborn", "thrown = ok; goto child.exit").
				When("t.pendingStop", "t.pendingStop = false; thrown = ThreadDeath; goto child.exit").
				Do("t.runs = t.runs + 1; t.vmState = _thread_in_Java"),
			sm.Call("child.body", "body").Into("thrown"),
			sm.Call("child.exit", "exit").Arg("thrown"),
		),
		sm.Operation("new",
			lock("new.lock-group", "ThreadGroup.addUnstarted", groupMonitor),
			sm.Step("new.add-unstarted", "ThreadGroup.addUnstarted", "Count the thread as unstarted.").Do(addUnstarted),
			unlock("new.unlock-group", "ThreadGroup.addUnstarted", groupMonitor),
			sm.Step("new.inherit", "Thread.init", "Copy the creator's daemon flag and priority.").
				Do("t.daemon = self.daemon; t.priority = self.priority"),
			sm.Step("new.publish", "Thread.init", "Hand the Thread object to the others.").Do("t.findable = true"),
		),
		sm.Operation("run",
			sm.Step("run.read-target", "Thread.run", "Read the thread's Runnable, and call it on this thread if there is one.").
				When("!t.target", "return ok"),
			sm.Call("run.body", "body").Into("result"),
			sm.Step("run.rethrow", "Thread.run", "ThreadDeath goes on to end the caller.").
				If("result == ThreadDeath").Do("self.pendingStop = true"),
		),
	)
}

const (
	addUnstarted    = "t.constructed = true; group.unstarted = group.unstarted + 1"
	addToGroup      = "t.entries = t.entries + 1; group.unstarted = group.unstarted - 1"
	removeFromGroup = "t.entries = t.entries > 0 ? t.entries - 1 : 0"
)

func statusGuard() sm.Line {
	return sm.Step("start.status-guard", "Thread.start", "The Java guard: refuse a Thread that is not NEW.").
		When("t.threadStatus != NEW", "result = IllegalThreadStateException; goto start.unlock")
}

func childInitialize(function string) sm.Line {
	return sm.Step("child.initialize", function, "The new OS thread reports INITIALIZED to its parent.").
		Idle().Await("t.osState == ALLOCATED").Do("t.osState = INITIALIZED")
}

func childAwait(function string) sm.Line {
	return sm.Step("child.await-parent", function, "Wait until the parent has moved the OSThread on from INITIALIZED.").
		Await("t.wakeup").
		When("t.osState == INITIALIZED", "t.wakeup = false; goto child.await-parent").Do("t.wakeup = false")
}
