package vms

import (
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// hotspot11 rests on measurement: its source was not read. It is 17 but for the edits of hotspot17.
func hotspot11() []sm.Edit {
	return []sm.Edit{
		sm.Change("Thread-SMR: a reader pins the thread list instead of taking Threads_lock, and exit waits to free",
			sm.Counter("t.pins", "0", "0", "callers"),
			sm.Operation("protect",
				sm.Step("protect.pin", "ThreadsListHandle", "Pin a snapshot of the thread list. A thread that is not in it counts as not alive.").
					When("!t.listed", "return false").Do("t.pins = t.pins + 1"),
				readEetop("protect.read-eetop").When("t.eetop", "return true"),
				sm.Call("protect.give-up", "unprotect"),
				sm.Jump("true", "return false"),
			),
			sm.Operation("unprotect", sm.Step("unprotect.unpin", "ThreadsListHandle", "Let go of the snapshot.").Do("t.pins = t.pins - 1")),
			sm.Replace(smrDelete("exit.free")),
			sm.Replace(smrDelete("attach.free")),
		),
		sm.Change("suspend pins its target",
			sm.Replace(sm.Call("suspend.read-eetop", "protect").Into("found")),
			sm.InsertAfter("suspend.read-eetop", sm.Jump("found == false", "return ok")),
			sm.InsertAfter("suspend.request", sm.Call("suspend.unprotect", "unprotect")),
		),
		sm.Change("the child never reports ZOMBIE", sm.Replace(childInitialize("thread_native_entry")), sm.Replace(childAwait("thread_native_entry"))),
		sm.Change("exit does not wait for a resume", sm.Replace(markExiting())),
		sm.Change("exit reads the daemon flag while the thread is still alive",
			sm.InsertBefore("exit.lock",
				sm.Step("exit.read-daemon", "JavaThread::exit", "Read the daemon flag now, while setDaemon still refuses to change it.").
					When("t.daemon", "daemon = true")),
			sm.Replace(unlist("exit.unlist", "Threads::remove", "daemon")),
			sm.Replace(unlist("attach.unlist", "Threads::remove", "declared(daemon)")),
		),
	}
}

func smrDelete(name spec.StepName) sm.Line {
	return sm.Step(name, "ThreadsSMRSupport::smr_delete", "Free the JavaThread once no snapshot pins it.").Await("t.pins == 0").Do(free)
}
