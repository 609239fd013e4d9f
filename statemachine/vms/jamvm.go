package vms

import (
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// JamVM 2.0.0 was read, never run. Its CREATING is NEW here, and its RUNNING is RUNNABLE.
// It has no OSThread and no safepoint states.

const jamvmLock sm.Lock = "thread_lock"

func jamvmOpenJDK() []sm.Edit {
	return []sm.Edit{
		sm.Change("there is no native guard, and the handshake has one direction: the child publishes RUNNING",
			sm.Field("t.spawned", "false"),
			sm.Drop("start.lock-threads", "start.eetop-guard", "start.set-eetop", "start.list", "start.unlock-threads",
				"start.set-status", "start.release-child", "start.notify-child"),
			sm.InsertBefore("start.create", jamvmLink("t.eetop = true; t.jt = live")),
			sm.Replace(jamvmCreate("t.threadStatus = TERMINATED")),
			sm.Replace(sm.Step("start.await-child", "createJavaThread", "Wait until the child has left CREATING.").Await("t.threadStatus != NEW")),
			sm.Operation("child",
				sm.Step("child.begin", "threadStart", "The new OS thread begins.").Idle().Await("t.spawned").Do("t.spawned = false"),
				lock("child.lock-threads", "initThread", jamvmLock),
				list("child.list", "initThread", "t.daemon"),
				unlock("child.unlock-threads", "initThread", jamvmLock),
				sm.Step("child.set-status", "signalThreadRunning", "Publish RUNNING, and wake the parent.").Do("t.threadStatus = RUNNABLE"),
				sm.Step("child.run", "threadStart", "Call run(), with no go-ahead from the parent.").Do("t.runs = t.runs + 1"),
				sm.Call("child.body", "body").Into("thrown"),
				sm.Call("child.exit", "exit").Arg("thrown"),
			),
		),
		sm.Change("an attached thread never joins its group, nothing hides it, and a failed attach cleans nothing up",
			sm.Operation("attach",
				sm.Step("attach.allocate", "attachThread", "Allocate the native thread.").Do("t.jt = live"),
				lock("attach.lock-threads", "initThread", jamvmLock),
				list("attach.list", "initThread", "declared(daemon)"),
				unlock("attach.unlock-threads", "initThread", jamvmLock),
				sm.Step("attach.set-eetop", "initJavaThread", "Allocate the Thread object, and link it to the native thread.").
					Do("t.eetop = true; t.natives = t.natives + 1; t.daemon = declared(daemon); t.findable = declared(jvmti)"),
				initFields(),
				sm.Step("attach.set-group", "Thread.<init>", "The thread's group is set.").Do("t.group = true"),
				construct(),
				attachFail().If("failed"),
				sm.Jump("failed", "return JNI_ERR"),
				attachStatus("signalThreadRunning"),
				sm.Call("attach.body", "body").Into("thrown"),
				sm.Call("attach.detach", "exit").Arg("thrown"),
			),
			sm.Operation("service", sm.Call("service.attach", "attach")),
			sm.InsertBefore("actor.body",
				sm.Step("actor.await-services", "createVMThread", "The VM lets no program run until its service threads have left CREATING.").
					If("sum(declared(service) ? 1 : 0) > 0").Await("sum(declared(service) && t.threadStatus == NEW ? 1 : 0) == 0")),
		),
		sm.Change("exit keeps eetop and the group field, and leaves the native thread to the collector",
			sm.Symbols("garbage"),
			sm.Operation("exit",
				sm.Call("exit.uncaught", "uncaught").If("arg != ok"),
				lock("exit.lock-group", "ThreadGroup.threadTerminated", groupMonitor),
				sm.Step("exit.group-remove", "ThreadGroup.threadTerminated", "Remove the thread from its group.").Do(removeFromGroup),
				unlock("exit.unlock-group", "ThreadGroup.threadTerminated", groupMonitor),
				lock("exit.lock", "detachThread", monitor),
				jamvmMarkTerminated(""),
				sm.Call("exit.notify", "wakeAll"),
				unlock("exit.unlock", "detachThread", monitor),
				lock("exit.lock-threads", "detachThread", jamvmLock),
				unlist("exit.unlist", "detachThread", "t.daemon"),
				unlock("exit.unlock-threads", "detachThread", jamvmLock),
				sm.Step("exit.free", "detachThread", "Leave the native thread to the collector.").Do("t.jt = garbage"),
			),
			notifyEmptyGroup(),
			sm.Replace(sm.Step("uncaught.dispatch", "uncaughtException", "Give the exception to the thread's handler, else its group.")),
			sm.Drop("uncaught.return"),
			sm.Waive(spec.GroupBooks),
			sm.Waive(spec.OSThreadOrder),
		),
		sm.Change("isAlive reads the status, and the thread list hides nothing",
			query(spec.OpIsAlive, "JVM_IsThreadAlive", "Read threadStatus.", "t.threadStatus != NEW && t.threadStatus != TERMINATED"),
			query(spec.OpGetAllStackTraces, "runningThreadObjects", "Look on the thread list.", "t.listed"),
			sm.Watch("eetop and threadStatus", "t.eetop && t.threadStatus == NEW"),
			sm.Watch("thread list and eetop", "t.listed != (t.eetop && t.threadStatus != TERMINATED)"),
		),
		sm.Change("the native thread is found without a lock, interrupted() always clears, and sleep(0) sleeps",
			sm.Define("t.isInterrupted()", "t.eetop && t.threadStatus != TERMINATED && t.interrupted"),
			sm.Operation("protect", sm.Step("protect.read-eetop", "classlibJThread2Thread", "Find the native thread, unless it has terminated.").
				When("t.eetop && t.threadStatus != TERMINATED", "return true").Do("return false")),
			sm.Operation("unprotect"),
			sm.Replace(sm.Step("interrupted.read", "threadInterrupted", "Read the caller's flag.").Do("result = self.interrupted")),
			sm.Replace(interruptedClear().Do("self.interrupted = false")),
			sm.Replace(sleepPark()),
		),
		sm.Change("stop, suspend and resume have no effect",
			answers(spec.OK, "The VM ignores the call.", spec.OpStop, spec.OpSuspend, spec.OpResume),
			answers(spec.Int(0), "The VM ignores the call.", spec.OpCountStackFrames),
			noPolls(),
		),
		sm.Change("the thread that waits for the others is not among them",
			sm.Define("vm.mayRemain", "self.daemon ? 0 : 1"),
			sm.Define("vm.wakesDestroyer", "vm.nonDaemonCount == 1 || vm.nonDaemonCount == 0"),
			sm.Replace(lock("destroy.lock-threads", "mainThreadWaitToExitVM", "exit_lock")),
			sm.Replace(unlock("destroy.unlock-threads", "mainThreadWaitToExitVM", "exit_lock")),
		),
	}
}

func jamvmClasspath() []sm.Edit {
	return []sm.Edit{
		sm.Change("eetop stands for vmThread, which is cleared at exit; the queries read it with the group",
			query(spec.OpIsAlive, "Thread.isAlive", "Test vmThread and the group.", "t.eetop && t.group"),
			query(spec.OpGetState, "Thread.getState", "Ask the native thread, or else go by the group.", "t.eetop ? t.state : t.group ? NEW : TERMINATED"),
			sm.Replace(sm.Step("start.status-guard", "Thread.start", "The only guard: refuse a Thread that has a vmThread, or has no group.").
				When("t.eetop || !t.group", "result = IllegalThreadStateException; goto start.unlock")),
			sm.Replace(jamvmLink("t.eetop = true; t.jt = live; t.interrupted = false; t.permit = false")),
			sm.Replace(jamvmCreate("t.eetop = false")),
			sm.Replace(jamvmMarkTerminated("t.eetop = false")),
			sm.InsertAfter("exit.unlock-group", sm.Step("exit.clear-group", "ThreadGroup.removeThread", "Null the thread's group. isAlive turns false.").
				Do("t.group = false")),
		),
		sm.Change("a thread joins its group in its constructor",
			sm.Initially("t.entries", "t.kind == platform && !declared(new) ? 1 : 0"),
			sm.Replace(sm.Step("new.add-unstarted", "ThreadGroup.addThread", "Add the thread to its group.").Do("t.entries = 1")),
			sm.Drop("start.read-group", "start.lock-group", "start.group-add", "start.unlock-group",
				"start.reread-group", "start.relock-group", "start.rollback", "start.reunlock-group"),
			groupQuery(spec.OpActiveCount, "Count the group's entries that are alive.", "sum(t.entries > 0 && t.isAlive() ? 1 : 0)"),
			sm.Watch("group and isAlive", "t.isAlive() && t.entries == 0"),
			sm.Replace(sm.Step("attach.set-eetop", "initJavaThread", "Allocate the Thread object. Its constructor sets vmThread.").
				Do("t.eetop = true; t.natives = t.natives + 1; t.daemon = declared(daemon); t.findable = declared(jvmti) ? true : none")),
			sm.InsertBefore("attach.set-status",
				lock("attach.lock-group", "ThreadGroup.addThread", groupMonitor),
				sm.Step("attach.group-add", "ThreadGroup.addThread", "Add the thread to its group.").Do("t.entries = 1; t.findable = true"),
				unlock("attach.unlock-group", "ThreadGroup.addThread", groupMonitor),
			),
		),
		sm.Change("interrupt takes no lock of the Thread's", sm.Drop("attach.init-fields", "interrupt.check-blocker")),
		sm.Change("an empty group notifies nobody", sm.Drop("exit.check-empty", "exit.notify-group")),
		sm.Change("join waits once, with no loop", join("false")),
	}
}

func jamvmLink(code sm.Code) sm.Line {
	return sm.Step("start.link", "classlibCreateJavaThread", "Allocate a native thread in CREATING, and link it to the Thread object.").Do(code)
}

func jamvmCreate(onFailure sm.Code) sm.Line {
	return sm.Step("start.create", "createJavaThread", "Create the OS thread, under no lock of the VM.").
		Do("t.spawned = true; t.natives = t.natives + 1").
		Or(spec.Fault, "t.createFault", "t.createFault = false; t.jt = garbage; "+onFailure+"; result = OutOfMemoryError; goto start.unlock-threads")
}

func jamvmMarkTerminated(also sm.Code) sm.Line {
	return sm.Step("exit.set-terminated", "classlibMarkThreadTerminated", "Mark the thread terminated.").Do("t.threadStatus = TERMINATED; " + also)
}
