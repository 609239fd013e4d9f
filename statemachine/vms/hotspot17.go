package vms

import (
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

func hotspot17() []sm.Edit {
	return []sm.Edit{
		sm.Change("the interrupt flag lives in the Thread object, from before start until after death",
			protected(spec.OpInterrupt, spec.OK, interruptWake()),
			sm.InsertBefore("interrupt.protect", checkBlocker(),
				sm.Step("interrupt.set-flag", "Thread.interrupt", "Set the interrupt flag in the Thread object.").Do("t.interrupted = true")),
			query(spec.OpIsInterrupted, "Thread.isInterrupted", "Read the flag in the Thread object.", "t.interrupted"),
		),
		sm.Change("stop is delivered by a handshake, before it returns", sm.Replace(sendStop("Record ThreadDeath for the thread, and interrupt it."))),
		sm.Change("countStackFrames is unsupported",
			answers(spec.UnsupportedOperation, "The method only throws.", spec.OpCountStackFrames),
		),
	}
}
