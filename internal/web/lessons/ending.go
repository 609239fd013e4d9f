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
	Explanation: Story{
		say("[main] found [t] alive and went to sleep. Now [t] is dead, and [main] has no reason to test again.",
			inOrder("main join.check if t.isAlive()", "main wait.release", "t exit.clear-eetop"), never("main wait.park")),
		say("Had [t] died first, [join()] would have returned, and the bug would have stayed hidden."),
	},
	Sequel: unmutated(spec.HotSpot21, startAndJoin,
		say("The dying thread takes its own monitor, clears [eetop] and wakes every waiter. [main] can always go on.",
			whenever("t notifyAll.wake", "t.monitor == t && !t.eetop"), atEnd("joined == ok"))),
}, {
	Setup:   on(spec.HotSpot21, startAndJoin),
	Intro:   "Back on the real protocol. When [join()] returns, is the thread gone?",
	Goal:    "Have [join()] return while [t] still has its OSThread.",
	Claim:   "reachable joined == ok && t.osState != none",
	AtStake: spec.CleanExit,
	Explanation: Story{
		say("[join()] promises only that [eetop] is 0.", atEnd("!t.eetop")),
		oneOf(
			say("[t] has yet to leave the thread list and free its native records.", atEnd("t.listed && t.jt == live")),
			say("[t] has left the thread list, but has yet to free its native records.", atEnd("!t.listed && t.jt == live"))),
		say("All is tidy in the end, but not at the moment that Java code learns of the death."),
	},
}}}

var lostWakeUp = Lesson{"lost-wake-up", "A lost wake-up", "Why must notify hold the lock?", []Part{{
	Setup:   on(spec.HotSpot21, startAndJoin, "unlock:t.monitor@exit"),
	Intro:   "This mutant's dying thread does notify, but without taking its monitor first.",
	Goal:    "Leave [main] waiting for ever all the same.",
	Claim:   "violates progress",
	AtStake: spec.Progress,
	Explanation: Story{
		say(`The notification came after [main] had seen [t] alive and before it had joined the wait set.
		A notification is not stored: with nobody waiting, it is lost.`,
			inOrder("main join.check if t.isAlive()", "t notifyAll.wake", "main wait.release")),
	},
	Sequel: unmutated(spec.HotSpot21, startAndJoin,
		say(`[main] holds the monitor from its test until it is in the wait set, and [t] needs that monitor to die.
			Whichever comes second has to wait, so nothing fits in between.`,
			whenever("main join.check", "t.monitor == main"), whenever("main wait.release", "t.isAlive()"),
			whenever("t exit.set-terminated", "t.monitor == t"))),
}, {
	Setup: on(spec.HotSpot21, `
		var ready = false
		lock m
		actor waiter { if (ready == false) { synchronized (m) { m.wait() } } }
		actor setter { synchronized (m) { ready = true; m.notify() } }`),
	Intro:   "The VM is sound here, and the program makes the same mistake: it tests the condition outside the lock.",
	Goal:    "Leave [waiter] waiting for ever, although [ready] is true.",
	Claim:   "violates progress",
	AtStake: spec.Progress,
	Explanation: Story{
		say("[setter] set [ready] and notified between the test and the wait, so the notification found nobody. The test and the wait had to be one atomic action.",
			inOrder("waiter code.test if !ready", "setter code.assign", "setter notify.wake", "waiter wait.release")),
	},
	Sequel: &Sequel{
		Setup: on(spec.HotSpot21, `
			var ready = false
			lock m
			actor waiter { synchronized (m) { while (ready == false) { m.wait() } } }
			actor setter { synchronized (m) { ready = true; m.notify() } }`),
		Name: "the mended program",
		Why: say("With the test under the lock, [setter] runs either before the test or after the wait has begun. [join()] is written this way.",
			whenever("waiter code.test", "m.monitor == waiter"), whenever("waiter wait.release", "!ready")),
	},
}}}

var checkThenStart = Lesson{"check-then-start", "Check, then start", "Is it safe to start a thread that is not alive?", []Part{{
	Setup: on(spec.HotSpot21, `
		lock m
		thread t { }
		actor a { synchronized (m) { if (t.isAlive() == false) { ra = t.start() } } }
		actor b { synchronized (m) { if (t.isAlive() == false) { rb = t.start() } } }`),
	Intro:   "Two callers start a worker unless it is running. They are careful, and hold a lock from the test to the start.",
	Goal:    "Make a [start()] throw IllegalThreadStateException.",
	Claim:   "reachable ra == IllegalThreadStateException || rb == IllegalThreadStateException",
	AtStake: spec.RunAtMostOnce,
	Explanation: Story{
		say("The lock is right and the question is wrong. [isAlive()] is false twice in a thread's life: before it starts and after it ends."),
		eitherCaller(func(first, second string) Passage {
			return say("["+first+"] asked before, and ["+second+"] after.",
				inOrder(first+" isAlive.read if t.getState() == NEW", "t exit.clear-eetop", second+" isAlive.read"))
		}),
	},
	Sequel: &Sequel{
		Setup: on(spec.HotSpot21, `
			lock m
			thread t { }
			actor a { synchronized (m) { if (t.getState() == NEW) { ra = t.start() } } }
			actor b { synchronized (m) { if (t.getState() == NEW) { rb = t.start() } } }`),
		Name: "the mended program",
		Why: say("Once [start()] has returned, [getState()] is never NEW again. Under the lock, that is the test to make.",
			never("* start.unlock", "* * if t.getState() == NEW"), whenever("* start.status-guard", "t.getState() == NEW")),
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
	Explanation: Story{
		say(`Before Java 14 the flag lives in the OSThread. [t] had none yet: with [eetop] at 0 there was nowhere to put the flag,
			and [interrupt()] returned having done nothing.`,
			inOrder("canceller protect.read-eetop if !t.eetop && t.osState == none", "main start.create"), never("canceller interrupt.set-flag")),
	},
	Sequel: &Sequel{
		Setup: on(spec.HotSpot17, interruptedParker),
		Name:  "HotSpot 17",
		Why: say("The flag is now a field of the Thread object. It can be set before the start, and [park()] finds it there.",
			inOrder("canceller interrupt.set-flag", "t park.wait if t.interrupted")),
	},
}}}

const userAtShutdown = `
	var saved = false
	thread t { saved = true }
	actor main { t.start(); destroyJavaVM() }`

var daemons = Lesson{"daemons", "Daemons at shutdown", "Whom does the VM wait for?", []Part{{
	Setup:   on(spec.HotSpot21, userAtShutdown, "drop:destroy.check"),
	Intro:   "When [main] ends, the launcher calls DestroyJavaVM. This mutant does not look at the count of non-daemon threads.",
	Goal:    "Exit the VM before [t] has saved its work.",
	Claim:   "possible saved == false",
	AtStake: spec.DaemonCount,
	Explanation: Story{
		say("The last safepoint froze [t] where it stood, although it was still counted. That count is all that keeps the VM alive for a user thread.",
			inOrder("main destroy.halt if t.counted"), atEnd("t.isAlive()")),
	},
	Sequel: unmutated(spec.HotSpot21, userAtShutdown,
		say("[start()] raised the count, and DestroyJavaVM waits until the exit of [t] has lowered it again.",
			inOrder("main start.list", "t exit.unlist if t.counted", "main destroy.halt"))),
}, {
	Setup: on(spec.HotSpot21, `
		var opened = false
		var closed = false
		daemon thread t { opened = true; closed = true }
		actor main { t.start(); destroyJavaVM() }`),
	Intro:   "The real protocol, but [t] is a daemon, and so is not counted.",
	Goal:    "Exit the VM with the file opened and not closed.",
	Claim:   "possible opened == true && closed == false",
	AtStake: spec.DaemonCount,
	Explanation: Story{
		say("A daemon is not stopped, but abandoned. It runs no [finally] block and no exit step, and never becomes TERMINATED.",
			never("t exit.begin"), atEnd("t.getState() == RUNNABLE")),
	},
}, {
	Setup: on(spec.HotSpot21, `
		thread t { }
		actor main { t.start() }
		actor other { t.setDaemon(true) }`),
	Intro:   "The VM reads the daemon flag twice: to raise the count, and to lower it. [setDaemon()] refuses a live thread, but takes no lock.",
	Goal:    "Let every thread finish with the count still raised.",
	Claim:   "violates daemon-count",
	AtStake: spec.DaemonCount,
	Explanation: Story{
		say("[setDaemon()] made its test before [t] was alive, and its store after [t] had been counted.",
			inOrder("other setDaemon.check", "main start.set-eetop"), inOrder("main start.list", "other setDaemon.store")),
		say(`So [t] came as a user thread and left as a daemon. The count never came down, and DestroyJavaVM would wait for ever.
			Set the flag before you share a thread.`,
			inOrder("main start.list if !t.daemon", "t exit.read-daemon if t.daemon"), atEnd("vm.nonDaemonCount == 1")),
	},
}}}
