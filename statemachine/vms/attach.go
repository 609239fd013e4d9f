package vms

import (
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// attaching is AttachCurrentThread, the block, and DetachCurrentThread. No step of the attach
// takes the Thread's monitor, which is why a start() can land in the middle of it.
func attaching() sm.Edit {
	return sm.Operation("attach",
		sm.Step("attach.allocate", "attach_current_thread", "Allocate a JavaThread marked attaching, and an OSThread that begins RUNNABLE.").
			Do("t.jt = live; t.attaching = true; t.vmState = _thread_in_vm; t.osState = RUNNABLE"),
		lock("attach.lock-threads", "attach_current_thread", threadsLock),
		list("attach.list", "Threads::add", "declared(daemon)"),
		unlock("attach.unlock-threads", "attach_current_thread", threadsLock),
		sm.Step("attach.set-eetop", "JavaThread::allocate_threadObj", "Allocate the Thread object and set its eetop. It is alive, and still NEW.").
			Do("t.eetop = true; t.natives = t.natives + 1"),
		sm.Step("attach.set-object", "JavaThread::allocate_threadObj", "Point the JavaThread at the object. JVMTI can now return it.").
			When("declared(jvmti)", "t.findable = true"),

		initFields(),
		lock("attach.lock-unstarted", "ThreadGroup.addUnstarted", groupMonitor),
		sm.Step("attach.add-unstarted", "ThreadGroup.addUnstarted", "The constructor counts the thread as unstarted.").Do(addUnstarted),
		unlock("attach.unlock-unstarted", "ThreadGroup.addUnstarted", groupMonitor),
		sm.Step("attach.set-group", "Thread.init", "The constructor sets the thread's group.").Do("t.group = true"),
		construct(),
		attachDaemon().If("declared(daemon)"),
		sm.Jump("failed", "goto attach.fail"),

		lock("attach.lock-group", "ThreadGroup.add", groupMonitor),
		sm.Step("attach.group-add", "ThreadGroup.add", "Add the thread to its group. enumerate can now return it.").
			Do(addToGroup+"; t.findable = true"),
		unlock("attach.unlock-group", "ThreadGroup.add", groupMonitor),
		sm.Step("attach.check-stop", "ThreadGroup.add", "Return from Java code, where a stop() may have thrown ThreadDeath.").
			If("calls(stop)").Or(spec.Stopped, "t.pendingStop", "t.pendingStop = false; goto attach.fail"),
		markAttached("t.attaching = false"),
		attachStatus("attach_current_thread"),
		sm.Step("attach.done", "attach_current_thread", "Return JNI_OK to native code.").Do("t.vmState = _thread_in_native"),
		sm.Step("attach.call", "JavaCalls::call", "The native thread calls into Java.").Do("t.vmState = _thread_in_Java"),
		sm.Call("attach.body", "body").Into("thrown"),
		sm.Call("attach.detach", "exit").Arg("thrown"),
		sm.Jump("true", "return ok"),

		attachFail(),
		lock("attach.relock-threads", "Threads::remove", threadsLock),
		unlist("attach.unlist", "Threads::remove", "t.daemon"),
		unlock("attach.reunlock-threads", "Threads::remove", threadsLock),
		sm.Step("attach.free", "cleanup_failed_attach_current_thread", "Free the JavaThread. eetop is left dangling.").Do(free),
	)
}

func initFields() sm.Line {
	return sm.Step("attach.init-fields", "Thread.<init>", "The field initializers make the lock that interrupt() takes.").
		If("t.mayLackLock").Do("t.blockerLock = true")
}

func construct() sm.Line {
	return sm.Step("attach.construct", "Thread.<init>", "The constructor returns, or throws.").
		Or(spec.Fault, "declared(attachFault)", "failed = true").
		Or(spec.Stopped, "t.pendingStop", "t.pendingStop = false; failed = true")
}

func attachDaemon() sm.Line {
	return sm.Step("attach.set-daemon", "JavaThread::allocate_threadObj", "Set the daemon flag.").Do("t.daemon = true")
}

func markAttached(code sm.Code) sm.Line {
	return sm.Step("attach.mark-attached", "attach_current_thread", "Clear the attaching mark, which hid the thread from JVM_GetAllThreads.").Do(code)
}

func attachStatus(function string) sm.Line {
	return sm.Step("attach.set-status", function, "Publish RUNNABLE. getState stops saying NEW.").Do("t.threadStatus = RUNNABLE")
}

func attachFail() sm.Line {
	return sm.Step("attach.fail", "attach_current_thread", "Drop the exception. The Thread object is never terminated.").
		Do("t.findable = t.findable == true")
}
