package lessons

import "example.com/threadlife/spec"

// ending is how a thread ends, and what others can know of it.
func ending() []Lesson {
	return []Lesson{exitAndJoin, lostWakeUp, checkThenStart, interrupts, daemons}
}

var exitAndJoin = Lesson{"exit-and-join", "Exit and join", "Who wakes a joiner, and when?", []Part{{
	Setup: on(spec.HotSpot21, startAndJoin, "drop:exit.notify"),
	Intro: `[join()] is a plain [wait()] on the Thread object, repeated while the thread is alive.
		In this mutant a dying thread does not notify.`,
	Goal:    "Leave [main] waiting for ever, with nobody left to move.",
	Claim:   "violates progress",
	AtStake: spec.Progress,
	Explanation: `[t] is dead, but [main] tested that before it slept and has no reason to test again.
		Had [t] died first, [join()] would have returned, and the bug would have stayed hidden.`,
	Sequel: unmutated(spec.HotSpot21, startAndJoin,
		"The dying thread takes its own monitor, clears [eetop] and wakes every waiter. [main] can always go on."),
}, {
	Setup:   on(spec.HotSpot21, startAndJoin),
	Intro:   "Back on the real protocol. When [join()] returns, is the thread gone?",
	Goal:    "Have [join()] return while [t] still has its OSThread.",
	Claim:   "reachable joined == ok && t.osState != none",
	AtStake: spec.CleanExit,
	Explanation: `[join()] promises only that [eetop] is 0. The thread has yet to leave the thread list and free its native records.
		All is tidy in the end, but not at the moment that Java code learns of the death.`,
}}}

var lostWakeUp = Lesson{"lost-wake-up", "A lost wake-up", "Why must notify hold the lock?", []Part{{
	Setup:   on(spec.HotSpot21, startAndJoin, "unlock:t.monitor@exit"),
	Intro:   "This mutant's dying thread does notify, but without taking its monitor first.",
	Goal:    "Leave [main] waiting for ever all the same.",
	Claim:   "violates progress",
	AtStake: spec.Progress,
	Explanation: `The notification came after [main] had seen [t] alive and before it had joined the wait set.
		A notification is not stored: with nobody waiting, it is lost.`,
	Sequel: unmutated(spec.HotSpot21, startAndJoin,
		"[main] holds the monitor from its test until it is in the wait set, and [t] needs that monitor to die. Nothing fits in between."),
}, {
	Setup: on(spec.HotSpot21, `
		var ready = false
		lock m
		actor waiter { if (ready == false) { synchronized (m) { m.wait() } } }
		actor setter { synchronized (m) { ready = true; m.notify() } }`),
	Intro:       "The VM is sound here, and the program makes the same mistake: it tests the condition outside the lock.",
	Goal:        "Leave [waiter] waiting for ever, although [ready] is true.",
	Claim:       "violates progress",
	AtStake:     spec.Progress,
	Explanation: "[setter] did all its work between the test and the wait. Each access was safe by itself; the pair had to be atomic.",
	Sequel: &Sequel{
		Setup: on(spec.HotSpot21, `
			var ready = false
			lock m
			actor waiter { synchronized (m) { while (ready == false) { m.wait() } } }
			actor setter { synchronized (m) { ready = true; m.notify() } }`),
		Name: "the mended program",
		Why:  "With the test under the lock, [setter] runs either before the test or after the wait has begun. [join()] is written this way.",
	},
}}}

var checkThenStart = Lesson{"check-then-start", "Check, then start", "Is it safe to start a thread that is not alive?", []Part{{
	Setup: on(spec.HotSpot21, `
		lock m
		thread t { }
		actor a { synchronized (m) { if (t.isAlive() == false) { ra = t.start() } } }
		actor b { synchronized (m) { if (t.isAlive() == false) { rb = t.start() } } }`),
	Intro:       "Two callers start a worker unless it is running. They are careful, and hold a lock from the test to the start.",
	Goal:        "Make a [start()] throw IllegalThreadStateException.",
	Claim:       "reachable ra == IllegalThreadStateException || rb == IllegalThreadStateException",
	AtStake:     spec.RunAtMostOnce,
	Explanation: "The lock is right and the question is wrong. [isAlive()] is false twice in a thread's life: before it starts and after it ends.",
	Sequel: &Sequel{
		Setup: on(spec.HotSpot21, `
			lock m
			thread t { }
			actor a { synchronized (m) { if (t.getState() == NEW) { ra = t.start() } } }
			actor b { synchronized (m) { if (t.getState() == NEW) { rb = t.start() } } }`),
		Name: "the mended program",
		Why:  "Once [start()] has returned, [getState()] is never NEW again. Under the lock, that is the test to make.",
	},
}}}

const interruptedParker = `
	thread t { LockSupport.park() }
	actor main { t.start() }
	actor canceller { t.interrupt() }`

var interrupts = Lesson{"interrupts", "Interrupts across versions", "Where does an early interrupt go?", []Part{{
	Setup:   on(spec.HotSpot8, interruptedParker),
	Intro:   "[t] parks until it is interrupted, and [canceller] interrupts it. This is HotSpot 8: look where the picture keeps the flag.",
	Goal:    "Lose the interrupt, so that [t] stays parked for ever.",
	Claim:   "violates progress",
	AtStake: spec.Progress,
	Explanation: `Before Java 14 the flag lives in the OSThread. With [eetop] at 0 there is nowhere to put it,
		and [interrupt()] returns having done nothing.`,
	Sequel: &Sequel{
		Setup: on(spec.HotSpot17, interruptedParker),
		Name:  "HotSpot 17",
		Why:   "The flag is now a field of the Thread object. It can be set before the start, and [park()] finds it there.",
	},
}}}

const userAtShutdown = `
	var saved = false
	thread t { saved = true }
	actor main { t.start(); destroyJavaVM() }`

var daemons = Lesson{"daemons", "Daemons at shutdown", "Whom does the VM wait for?", []Part{{
	Setup:       on(spec.HotSpot21, userAtShutdown, "drop:destroy.check"),
	Intro:       "When [main] ends, the launcher calls DestroyJavaVM. This mutant does not look at the count of non-daemon threads.",
	Goal:        "Exit the VM before [t] has saved its work.",
	Claim:       "possible saved == false",
	AtStake:     spec.DaemonCount,
	Explanation: "The last safepoint freezes every thread where it stands. That count is all that keeps the VM alive for a user thread.",
	Sequel: unmutated(spec.HotSpot21, userAtShutdown,
		"[start()] raised the count, and DestroyJavaVM waits until the exit of [t] has lowered it again."),
}, {
	Setup: on(spec.HotSpot21, `
		var opened = false
		var closed = false
		daemon thread t { opened = true; closed = true }
		actor main { t.start(); destroyJavaVM() }`),
	Intro:       "The real protocol, but [t] is a daemon, and so is not counted.",
	Goal:        "Exit the VM with the file opened and not closed.",
	Claim:       "possible opened == true && closed == false",
	AtStake:     spec.DaemonCount,
	Explanation: "A daemon is not stopped, but abandoned. It runs no [finally] block and no exit step, and never becomes TERMINATED.",
}, {
	Setup: on(spec.HotSpot21, `
		thread t { }
		actor main { t.start() }
		actor other { t.setDaemon(true) }`),
	Intro:   "The VM reads the daemon flag twice: to raise the count, and to lower it. [setDaemon()] refuses a live thread, but takes no lock.",
	Goal:    "Let every thread finish with the count still raised.",
	Claim:   "violates daemon-count",
	AtStake: spec.DaemonCount,
	Explanation: `[t] was counted as a user thread and left as a daemon, so the count never came down, and DestroyJavaVM would wait for ever.
		Set the flag before you share a thread.`,
}}}
