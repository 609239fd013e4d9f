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
	Explanation: Story{
		say(`[run()] is an ordinary method. The body ran in the column of [main]; no JavaThread and no OS thread was made,
		and [t] never moved. Only [start()] asks the VM for a thread.`,
			inOrder("main code.assign"), never("t *"), atEnd("t.jt == none")),
	},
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
	Explanation: Story{
		say("Both threads read 0 and both wrote 1.",
			inOrder("* code.assign if count == 0", "* code.assign if count == 0", "* code.assign if count == 0")),
		say("The VM kept its promise, for it called [run()] once. The other call was the program's own, and nothing guards against that.",
			atEnd("t.runs == 1")),
	},
}}}

var handshake = Lesson{"handshake", "The parent and child handshake", "Why does a new thread not run at once?", []Part{{
	Setup: on(spec.HotSpot21, oneStarter),
	Intro: `[start()] creates an OS thread, the child, which could run at once. Parent and child take turns instead.
		Run each until it blocks, and read what it waits for.`,
	Goal:    "Get the VM to call [run()] on [t].",
	Claim:   "reachable t.runs == 1",
	AtStake: spec.OSThreadOrder,
	Explanation: Story{
		say("The OSThread went from ALLOCATED to INITIALIZED by the child's hand, and on to RUNNABLE by the parent's.",
			inOrder("t child.initialize if t.osState == ALLOCATED", "main start.release-child if t.osState == INITIALIZED")),
		say("In between, the child stood still while the parent listed it, pointed the Thread's [eetop] at it and published RUNNABLE.",
			inOrder("t child.initialize", "main start.list", "main start.set-eetop", "main start.set-status", "t child.await-parent")),
	},
}, {
	Setup:   on(spec.HotSpot21, oneStarter, "drop:child.await-parent"),
	Intro:   "This VM is a mutant: its child does not wait for the parent. The missing step is struck out.",
	Goal:    "Enter [run()] while [t] is not alive or still NEW.",
	Claim:   "violates run-after-publish",
	AtStake: spec.RunAfterPublish,
	Explanation: Story{
		say(`Java code is running on a thread whose Thread object says that it has not started.
		[Thread.currentThread().getState()] would answer NEW.`,
			atEnd("t.runs == 1 && t.getState() == NEW")),
		oneOf(
			say("The parent has not even set [eetop], so the thread would also hear that it is not alive.", atEnd("!t.isAlive()")),
			say("The parent has set [eetop], so the thread is alive, but it has yet to publish RUNNABLE.", atEnd("t.isAlive()"))),
	},
	Sequel: unmutated(spec.HotSpot21, oneStarter,
		say("The child waits at [child.await-parent], and the parent wakes it only after it has set [eetop] and [threadStatus].",
			whenever("t child.await-parent", "t.eetop && t.threadStatus == RUNNABLE"))),
}}}

// firstOSThread says what has become of it, once a dead thread has been given a second.
var firstOSThread = oneOf(
	say("The first OS thread is gone, and [eetop] points at the JavaThread of a second.", atEnd("t.jt == freed && t.natives == 2")),
	say("The first OS thread is still on its way out, and [eetop] points at the JavaThread of a second.", atEnd("t.jt == live && t.natives == 2")))

var synchronizedStart = Lesson{"synchronized-start", "Why start() is synchronized", "Two guards, and still two starts?", []Part{{
	Setup: on(spec.HotSpot21, twoStarters, "unlock:t.monitor@start"),
	Intro: `Two callers race to start one thread, and this mutant's [start()] does not take the Thread's monitor.
		Both guards are still there: one tests [threadStatus], the other [eetop]. What does death do to each?`,
	Goal:    "Get both callers past both guards, and so bind a second OS thread to [t].",
	Claim:   "violates one-native-thread",
	AtStake: spec.OneNativeThread,
	Explanation: Story{
		eitherCaller(func(_, slow string) Passage {
			return say("["+slow+`] passed the first guard while [t] was NEW, and the second after [t] had died and cleared [eetop].
				A whole life fitted between two checks.`,
				inOrder(slow+" start.status-guard if t.getState() == NEW", "t child.run", "t exit.clear-eetop", slow+" start.eetop-guard"))
		}),
		firstOSThread,
	},
	Sequel: unmutated(spec.HotSpot21, twoStarters,
		say(`[start()] holds the monitor across both guards. The other caller waits for it, and so would a dying thread,
		which clears [eetop] under the same monitor.`,
			whenever("a start.status-guard", "t.monitor == a"), whenever("a start.eetop-guard", "t.monitor == a"),
			whenever("t exit.clear-eetop", "t.monitor == t"))),
}}}

var twoGuards = Lesson{"two-guards", "What each guard is for", "What really prevents a restart?", []Part{{
	Setup: on(spec.HotSpot21, twoStarters, "drop:start.status-guard"),
	Intro: `[start()] checks twice: Java code tests [threadStatus], then the VM tests [eetop]. Is one enough?
		This mutant keeps only the test of [eetop].`,
	Goal:    "Start [t] a second time.",
	Claim:   "violates one-native-thread",
	AtStake: spec.OneNativeThread,
	Explanation: Story{
		eitherCaller(func(first, second string) Passage {
			return say("["+first+"] started [t], and ["+second+"] came to the guard after [t] had died.",
				inOrder(first+" start.set-eetop", "t exit.clear-eetop", second+" start.eetop-guard"))
		}),
		say("Death sets [eetop] back to 0, so to the VM a dead thread looks like a new one. It is not [eetop] that prevents a restart.",
			inOrder("* start.eetop-guard if t.getState() == TERMINATED && !t.eetop")),
		firstOSThread,
	},
	Sequel: unmutated(spec.HotSpot21, twoStarters,
		say("After a start, [threadStatus] never returns to NEW, so [start.status-guard] refuses a dead thread.",
			never("* start.set-status", "* * if t.threadStatus == NEW"), never("t exit.set-terminated", "* start.lock-threads"))),
}, {
	Setup: on(spec.HotSpot21, startAttached, "drop:start.eetop-guard"),
	Intro: `This mutant keeps only the test of [threadStatus]. Here nobody starts [t]: it is a native thread that attaches itself
		through JNI and builds its own Thread object. No step of the attach takes that object's monitor.`,
	Goal:    "Have [a] bind a second OS thread to [t].",
	Claim:   "violates one-native-thread",
	AtStake: spec.OneNativeThread,
	Explanation: Story{
		say(`An attaching thread can be found a moment before it publishes RUNNABLE. [t] was running, yet it read NEW,
			and the Java guard let [start()] through.`,
			inOrder("a start.status-guard if t.isAlive() && t.getState() == NEW")),
		oneOf(
			say("It still reads NEW, and now has two OS threads.", atEnd("t.getState() == NEW")),
			say("It has left NEW since, but nothing looks at the status again.", atEnd("t.getState() != NEW"))),
	},
	Sequel: unmutated(spec.HotSpot21, startAttached,
		say("An attaching thread sets [eetop] before anyone can find it, so [start.eetop-guard] refuses. The second guard is for this case.",
			whenever("t attach.mark-attached", "t.eetop"), inOrder("t attach.mark-attached", "a find.thread"), whenever("a start.eetop-guard", "t.eetop"))),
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
	Explanation: Story{
		say(`[start()] writes the two fields in separate steps, and both reads fell in the window between them. Real JVMs do this.
			The promise is narrower: both fields are set by the time that [run()] is called.`,
			inOrder("main start.set-eetop", "watcher isAlive.read", "watcher getState.read"), never("main start.set-status")),
	},
	Sequel: &Sequel{
		Setup: on(spec.HotSpot21, `
			thread t { }
			actor main { t.start() }
			actor watcher { synchronized (t) { alive = t.isAlive(); state = t.getState() } }`),
		Name: "a watcher that locks t",
		Why: say("The window opens and closes while [start()] holds the Thread's monitor, so a watcher that holds it too never sees inside.",
			whenever("main start.set-eetop", "t.monitor == main"), whenever("main start.set-status", "t.monitor == main"),
			whenever("watcher isAlive.read", "t.monitor == watcher")),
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
	Explanation: Story{
		say("The Java guard saw NEW and let the call through, so for a while the group listed [t] twice.",
			inOrder("a start.status-guard if t.getState() == NEW", "a start.unlock-group if t.entries == 2")),
		say("The VM's guard saw [eetop] and refused, and [start()] undid its entry.",
			inOrder("a start.eetop-guard if t.eetop", "a start.rollback"), atEnd("t.entries == 1")),
		say("The answers contradict each other, but no second thread was made.", atEnd("t.natives == 1")),
	},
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
	Explanation: Story{
		oneOf(
			say("[t] queued for the group's monitor after its constructor, on its way into the group.",
				inOrder("t attach.construct", "t monitor.block")),
			say("[t] queued for the group's monitor in its constructor.", inOrder("t monitor.block"), never("t attach.construct", "t monitor.block"))),
		say(`A thread that queues saves its status, shows BLOCKED, and later puts back what it saved: here, NEW.
			So not even "it has left NEW" is for good until the attach is over.`,
			inOrder("t monitor.block if t.getState() == NEW", "a getState.read", "t monitor.unblock", "a getState.read")),
	},
}}}
