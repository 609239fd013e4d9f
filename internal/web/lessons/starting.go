package lessons

import "example.com/threadlife/spec"

// starting is how a thread comes to run.
func starting() []Lesson {
	return []Lesson{runIsNotStart, handshake, synchronizedStart, twoGuards, aliveButNew, attachRestart}
}

var runIsNotStart = Lesson{"run-is-not-start", "run() is not start()", "Which thread runs the body?", []Part{{
	Setup: on(spec.HotSpot21, `
		var count = 0
		thread t { count = count + 1 }
		actor main { t.run(); state = t.getState(); t.start() }`),
	Intro: `You are the scheduler. Each column is a thread, and its marked row is the step that it takes next.
		Press Step under [main], and watch the picture.`,
	Goal:    "Raise [count] to 1 and have [main] find [t] still NEW.",
	Claim:   "reachable count == 1 && state == NEW",
	AtStake: spec.RunAtMostOnce,
	Explanation: `[run()] is an ordinary method. The body ran in the column of [main]; no JavaThread and no OS thread was made,
		and [t] never moved. Only [start()] asks the VM for a thread.`,
}, {
	Setup: on(spec.HotSpot21, `
		var count = 0
		thread t { count = count + 1 }
		actor main { t.start(); t.run() }`),
	Intro: `Now [main] calls both, so the body runs twice. [count = count + 1] is two steps: a read, then a write.
		Run takes a thread to the end of its statement, or until it blocks.`,
	Goal:    "Let both threads finish with [count] at 1, not 2.",
	Claim:   "possible count == 1",
	AtStake: spec.RunAtMostOnce,
	Explanation: `Both threads read 0 and both wrote 1. The VM kept its promise, for it called [run()] once.
		The other call was the program's own, and nothing guards against that.`,
}}}

var handshake = Lesson{"handshake", "The parent and child handshake", "Why does a new thread not run at once?", []Part{{
	Setup: on(spec.HotSpot21, oneStarter),
	Intro: `[start()] creates an OS thread, the child, which could run at once. Parent and child take turns instead.
		Run each until it blocks, and read what it waits for.`,
	Goal:    "Get the VM to call [run()] on [t].",
	Claim:   "reachable t.runs == 1",
	AtStake: spec.OSThreadOrder,
	Explanation: `The OSThread went from ALLOCATED to INITIALIZED by the child's hand, and on to RUNNABLE by the parent's.
		In between, the child stood still while the parent listed it, pointed the Thread's [eetop] at it and published RUNNABLE.`,
}, {
	Setup:   on(spec.HotSpot21, oneStarter, "drop:child.await-parent"),
	Intro:   "This VM is a mutant: its child does not wait for the parent. The missing step is struck out.",
	Goal:    "Enter [run()] while [t] is not alive or still NEW.",
	Claim:   "violates run-after-publish",
	AtStake: spec.RunAfterPublish,
	Explanation: `Java code is running on a thread whose Thread object says that it has not started.
		[Thread.currentThread().getState()] would answer NEW.`,
	Sequel: unmutated(spec.HotSpot21, oneStarter,
		"The child waits at [child.await-parent], and the parent wakes it only after it has set [eetop] and [threadStatus]."),
}}}

var synchronizedStart = Lesson{"synchronized-start", "Why start() is synchronized", "Two guards, and still two starts?", []Part{{
	Setup: on(spec.HotSpot21, twoStarters, "unlock:t.monitor@start"),
	Intro: `Two callers race to start one thread, and this mutant's [start()] does not take the Thread's monitor.
		Both guards are still there: one tests [threadStatus], the other [eetop]. What does death do to each?`,
	Goal:    "Get both callers past both guards, and so bind a second OS thread to [t].",
	Claim:   "violates one-native-thread",
	AtStake: spec.OneNativeThread,
	Explanation: `The slow caller passed the first guard while [t] was NEW, and the second after [t] had died and cleared [eetop].
		A whole life fitted between two checks.`,
	Sequel: unmutated(spec.HotSpot21, twoStarters,
		`[start()] holds the monitor across both guards. The other caller waits for it, and so would a dying thread,
		which clears [eetop] under the same monitor.`),
}}}

var twoGuards = Lesson{"two-guards", "What each guard is for", "What really prevents a restart?", []Part{{
	Setup: on(spec.HotSpot21, twoStarters, "drop:start.status-guard"),
	Intro: `[start()] checks twice: Java code tests [threadStatus], then the VM tests [eetop]. Is one enough?
		This mutant keeps only the test of [eetop].`,
	Goal:        "Start [t] a second time.",
	Claim:       "violates one-native-thread",
	AtStake:     spec.OneNativeThread,
	Explanation: "Death sets [eetop] back to 0, so to the VM a dead thread looks like a new one. It is not [eetop] that prevents a restart.",
	Sequel: unmutated(spec.HotSpot21, twoStarters,
		"After a start, [threadStatus] never returns to NEW, so [start.status-guard] refuses a dead thread."),
}, {
	Setup: on(spec.HotSpot21, startAttached, "drop:start.eetop-guard"),
	Intro: `This mutant keeps only the test of [threadStatus]. Here nobody starts [t]: it is a native thread that attaches itself
		through JNI and builds its own Thread object, without ever taking that object's monitor.`,
	Goal:    "Have [a] bind a second OS thread to [t].",
	Claim:   "violates one-native-thread",
	AtStake: spec.OneNativeThread,
	Explanation: `An attaching thread can be found a moment before it publishes RUNNABLE. It is running, yet it reads NEW,
		and the Java guard lets [start()] through.`,
	Sequel: unmutated(spec.HotSpot21, startAttached,
		"An attaching thread sets [eetop] before anyone can find it, so [start.eetop-guard] refuses. The second guard is for this case."),
}}}

var aliveButNew = Lesson{"alive-but-new", "Alive, but NEW", "Can isAlive() and getState() disagree?", []Part{{
	Setup: on(spec.HotSpot21, `
		thread t { }
		actor main { t.start() }
		actor watcher { alive = t.isAlive(); state = t.getState() }`),
	Intro:   "No mutant this time. [isAlive()] reads [eetop], [getState()] reads [threadStatus], and neither takes a lock.",
	Goal:    "Have [watcher] see [t] alive, and after that see it NEW.",
	Claim:   "reachable alive == true && state == NEW",
	AtStake: spec.RunAfterPublish,
	Explanation: `[start()] writes the two fields in separate steps, and in the window between them they disagree. Real JVMs do this.
		The promise is narrower: both fields are set by the time that [run()] is called.`,
	Sequel: &Sequel{
		Setup: on(spec.HotSpot21, `
			thread t { }
			actor main { t.start() }
			actor watcher { synchronized (t) { alive = t.isAlive(); state = t.getState() } }`),
		Name: "a watcher that locks t",
		Why:  "The window opens and closes while [start()] holds the Thread's monitor, so a watcher that holds it too never sees inside.",
	},
}}}

var attachRestart = Lesson{"attach-restart", "The attach restart", "Can you start a thread that is already running?", []Part{{
	Setup: on(spec.HotSpot8, `
		attached t { }
		actor a { r = t.start(); state = t.getState() }`),
	Intro: `On HotSpot 8 an attaching thread joins its group while it is still NEW. From then on [ThreadGroup.enumerate]
		can hand it to a thread that starts whatever looks new.`,
	Goal:    "Have [start()] refuse [t] as already started, and then have [getState()] call it NEW.",
	Claim:   "reachable r == IllegalThreadStateException && state == NEW",
	AtStake: spec.OneNativeThread,
	Explanation: `The Java guard saw NEW and let the call through, so for a while the group listed [t] twice. The VM's guard saw [eetop]
		and refused, and [start()] undid its entry. The answers contradict each other, but no second thread was made.`,
}, {
	Setup: on(spec.HotSpot8, `
		attached t via jvmti { }
		actor a {
			alive = t.isAlive()
			synchronized (group) { first = t.getState() }
			second = t.getState()
		}`),
	Intro: `A debugger can get hold of an attaching thread earlier still, before its constructor has run.
		That constructor needs the group's monitor.`,
	Goal:    "See [t] BLOCKED, and after that see it NEW.",
	Claim:   "reachable first == BLOCKED && second == NEW",
	AtStake: spec.OneNativeThread,
	Explanation: `A thread that queues for a monitor saves its status, shows BLOCKED, and later puts back what it saved: here, NEW.
		So not even "it has left NEW" is for good until the attach is over.`,
}}}
