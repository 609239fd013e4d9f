package vms

import (
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

func hotspot25() []sm.Edit {
	const throttle sm.Lock = "ThreadsLockThrottle_lock"
	return []sm.Edit{
		sm.Change("start and exit queue on a throttle before Threads_lock",
			sm.InsertBefore("start.lock-threads", lock("start.lock-throttle", "JVM_StartThread", throttle)),
			sm.InsertAfter("start.unlock-threads", unlock("start.unlock-throttle", "JVM_StartThread", throttle)),
			sm.InsertBefore("exit.lock-threads", lock("exit.lock-throttle", "Threads::remove", throttle)),
			sm.InsertAfter("exit.unlock-threads", unlock("exit.unlock-throttle", "Threads::remove", throttle)),
		),
		sm.Change("suspend, resume and countStackFrames are gone",
			answers(spec.NoSuchMethod, "There is no such method.", spec.OpSuspend, spec.OpResume, spec.OpCountStackFrames),
		),
	}
}
