package lessons

import "example.com/threadlife/spec"

// beyond is another VM, a real defect, and what it is to be correct.
func beyond() []Lesson { return []Lesson{jamvm, phantom, linearizable} }

const (
	startThenLook = `
		thread t { }
		actor main { t.start(); state = t.getState() }`
	startEarlyAttached = `
		attached t via jvmti { }
		actor a { r = t.start() }`
)

var jamvm = Lesson{"jamvm", "JamVM's handshake", "How little can a VM get away with?", []Part{{
	Setup: on(spec.JamVMOpenJDK, startThenLook, "drop:start.await-child"),
	Intro: `JamVM has a simpler handshake than HotSpot. The child lists itself, publishes RUNNABLE and runs, with no go-ahead.
		The parent only waits, and in this mutant not even that.`,
	Goal:    "Have [start()] return, and then find [t] NEW.",
	Claim:   "reachable state == NEW",
	AtStake: spec.RunAfterPublish,
	Explanation: Story{
		say("When it is the child that publishes the status, a parent that does not wait returns too early. A second [start()] would now pass the guard.",
			inOrder("main start.unlock"), never("t child.set-status"), atEnd("t.threadStatus == NEW")),
	},
	Sequel: unmutated(spec.JamVMOpenJDK, startThenLook,
		say("The parent waits until the child has left NEW. One direction is enough, since the child sets up all that it needs.",
			whenever("main start.await-child", "t.threadStatus != NEW"))),
}, {
	Setup:   on(spec.JamVMOpenJDK, startEarlyAttached),
	Intro:   "No mutant now. JamVM has the Java guard only, and you know what the other guard was for.",
	Goal:    "Bind a second OS thread to the attaching thread [t].",
	Claim:   "violates one-native-thread",
	AtStake: spec.OneNativeThread,
	Explanation: Story{
		oneOf(
			say("[a] passed the only guard that there is after [t] had got its group, and before [t] published RUNNABLE.",
				inOrder("t attach.set-group", "a start.status-guard if t.getState() == NEW")),
			say(`[a] passed the only guard that there is before [t] even had a group. [t] got one just in time,
				or [start()] would have thrown NullPointerException.`,
				inOrder("a start.status-guard if t.getState() == NEW", "t attach.set-group", "a start.read-group"))),
		oneOf(
			say("[t] still reads NEW, and now has two OS threads.", atEnd("t.getState() == NEW")),
			say("[t] has left NEW since, but nothing looks at the status again.", atEnd("t.getState() != NEW"))),
		say("A real JamVM with the OpenJDK library has been seen to start a thread that was attaching."),
	},
	Sequel: &Sequel{
		Setup: on(spec.HotSpot8, startEarlyAttached),
		Name:  "HotSpot 8",
		Why: say(`HotSpot has the same window, and a second guard that tests [eetop] inside the VM, so no [start()] gets as far as a second thread.
			It does have a defect of its own here, which is the next lesson.`,
			whenever("a start.eetop-guard", "t.eetop"), atEnd("t.natives == 1")),
	},
}}}

var phantom = Lesson{"phantom-group-entry", "The phantom group entry", "Can a dead thread be counted for ever?", []Part{{
	Setup: on(spec.HotSpot17, startAttached),
	Intro: `A real defect of HotSpot 8 to 17. [start()] adds the thread to its group before the VM's guard can refuse.
		To undo that, it reads the thread's group field a second time.`,
	Goal:    "Let both threads finish with the dead [t] still in its group.",
	Claim:   "possible group.activeCount() == 1",
	AtStake: spec.GroupBooks,
	Explanation: Story{
		oneOf(
			say("The attach and [start()] each added an entry, and the exit removed one.",
				inOrder("t attach.group-add", "a start.group-add", "t exit.group-remove")),
			say("The exit had already removed the entry of the attach when [start()] added its own.",
				inOrder("t attach.group-add", "t exit.group-remove", "a start.group-add"))),
		say(`The exit nulled the group field without the Thread's monitor, between the two reads of [start()],
			which then could not find the group to undo its entry. [activeCount()] is now too high for good.`,
			inOrder("a start.read-group", "t exit.clear-group if t.monitor == a", "a start.reread-group"), never("a start.rollback"),
			atEnd("t.entries == 1 && !t.isAlive()")),
	},
	Sequel: &Sequel{
		Setup: on(spec.HotSpot21, startAttached),
		Name:  "HotSpot 21",
		Why: say("A group no longer keeps a list of its members. It asks the VM's thread list, so there is nothing to undo.",
			atEnd("group.activeCount() == 0")),
	},
}}}

var linearizable = Lesson{"linearizable", "What linearizable means", "Does each call happen at one instant?", []Part{{
	Setup: on(spec.HotSpot21, `
		thread t { }
		actor main { r = t.start() }
		actor watcher { first = t.getState(); second = t.getState() }`),
	Intro: `A call takes time: the timeline below draws it as a bar. A history is linearizable if each call could have taken effect
		at one instant within its bar, so that in the order of those instants all the answers make sense.`,
	Goal:    "Have [watcher] see NEW and then RUNNABLE, before [start()] has returned.",
	Claim:   "reachable first == NEW && second == RUNNABLE && r == none",
	AtStake: spec.TerminatedIsFinal,
	Explanation: Story{
		say(`This history is linearizable. Put the instant of [start()] between the two reads, and a thread that simply goes
		from NEW to RUNNABLE to TERMINATED gives just these answers. A call may take effect before it returns.`,
			inOrder("watcher getState.read", "main start.set-status", "watcher getState.read"), never("main start.unlock")),
	},
}, {
	Setup: on(spec.HotSpot21, `
		thread t { }
		actor main { t.start() }
		actor watcher { state = t.getState(); alive = t.isAlive() }`),
	Intro:   "Now make a history that those three states cannot explain, wherever the instants are put.",
	Goal:    "Have [watcher] see TERMINATED, and after that see [t] alive.",
	Claim:   "reachable state == TERMINATED && alive == true",
	AtStake: spec.TerminatedIsFinal,
	Explanation: Story{
		say(`The first answer puts the death before the first read, and the second puts it after the second. No instant is both.
		So a JVM is not linearizable against three states. The contract of [threadlife verify] has more, such as "terminated, but alive".`,
			inOrder("t exit.set-terminated", "watcher getState.read", "watcher isAlive.read"), never("t exit.clear-eetop")),
	},
	Sequel: &Sequel{
		Setup: on(spec.HotSpot21, `
			thread t { }
			actor main { t.start() }
			actor watcher { synchronized (t) { state = t.getState(); alive = t.isAlive() } }`),
		Name: "a watcher that locks t",
		Why: say("Both stores are made under the Thread's monitor. To a watcher that holds it, the death is one instant.",
			whenever("t exit.set-terminated", "t.monitor == t"), whenever("t exit.clear-eetop", "t.monitor == t"),
			whenever("watcher getState.read", "t.monitor == watcher"), whenever("watcher isAlive.read", "t.monitor == watcher")),
	},
}}}
