package races

import (
	"example.com/threadlife/spec"
)

func stoppedStillRuns() Race {
	s := program("stopped-still-runs")
	return Race{
		ID: "stopped-still-runs", Title: "A thread stopped before start still runs",
		Reports: []string{"JDK-6562203", "JDK-6566340"},
		Sources: []string{
			"https://bugs.java.com/bugdatabase/view_bug?bug_id=6566340", jdk8Commit + "c6cbe708dd1f", hotspot8Commit + "cd41e090b51e",
		},
		Runtime: "HotSpot; reported in 2007, fixed in JDK 7.",
		Caveat:  "The symptom is stated; the steps are derived from the fix.",
		ordering: []event{
			when("s stops the unstarted t. The library only makes a note of it.", "s stop.note"),
			when("s calls start(), and the VM releases t.", "s start.notify-child"),
			when("t enters run().", "t child.run"),
			when("s sees the note on its way out of start(), and only now sends the stop.", "s start.send-stop"),
		},
		faulty: version{"start() sends an early stop after the launch", s, edited("late-stop"), aClaim},
		fixed:  version{"stop() sets stillborn, which the thread tests before run()", s, on(spec.HotSpot8), ""},
	}
}

func daemonGroup() Race {
	const destroyed = "group-destroyed"
	s := program("daemon-group")
	return Race{
		ID: "daemon-group", Title: "A daemon thread group is never destroyed",
		Reports: []string{"JDK-6988618"},
		Sources: []string{jdk8Commit + "08f90bc732c9"},
		Runtime: "JDK 7 development builds; fixed in November 2010.",
		Caveat:  "Derived from the fix and the code before it. The commit's title reports a conformance test that hung.",
		ordering: []event{
			when("s constructs t in a daemon group, whose unstarted count becomes 1.", "s new.add-unstarted"),
			when("s adds t to the group and launches it.", "s start.group-add", "s start.notify-child"),
			when("t ends and leaves the group. It sees a count of 1, and destroys nothing.", "t exit.group-remove", "t exit.destroy-group"),
			when("s lowers the count to 0. Nobody tests the condition again.", "s start.lower-count"),
		},
		faulty: version{"the unstarted count is lowered after the launch", s, edited("late-count"), destroyed},
		fixed:  version{"the add lowers the count, before the launch", s, edited("daemon-group"), ""},
	}
}

func eetopBeforeList() Race {
	s := program("fast-unpark")
	return Race{
		ID: "eetop-before-list", Title: "eetop is published before the thread is listed",
		Reports: []string{"JDK-8307068", "JDK-8305670"},
		Sources: []string{jdkPull + "13723", jdkPull + "13519"},
		Runtime: "HotSpot mainline, May 2023; backported to 17.",
		Caveat: "A hazard that maintainers guarded against, not a known failure of a released JDK: the order was changed for the " +
			"faster unpark, which depends on it. The required order is stated; the failure is derived.",
		ordering: []event{
			when("s, starting t, stores eetop.", "s start.set-eetop"),
			when("u reads eetop and pins a snapshot of the thread list. t is not in it.", "u unpark.read-eetop", "u unpark.pin"),
			when("u finds eetop unchanged, and takes t to be protected.", "u unpark.reread-eetop"),
			when("s lists t and releases it.", "s start.list", "s start.notify-child"),
			when("t runs, exits and is freed, since no pinned snapshot has it.", "t exit.free"),
			when("u touches the freed record.", "u unpark.permit"),
		},
		faulty: version{
			"the faster unpark, with the old order: eetop, then the list", s,
			edited("eetop-first"), spec.NoUseAfterFree,
		},
		fixed:    version{"the faster unpark, with the thread listed first", s, edited("fast-unpark"), ""},
		controls: []version{{"the old order with the old unpark, which searches its snapshot", s, on(spec.HotSpot17), ""}},
	}
}

func reusedObject() Race {
	const alive = "running-is-alive"
	s := program("reused-object")
	return Race{
		ID: "reused-object", Title: "A Thread object is reused while its old thread exits",
		Reports: []string{"JDK-8324983"},
		Sources: []string{jdkPull + "17662", jdkPull + "16638"},
		Runtime: "HotSpot mainline, early 2024; compiler threads, which the VM starts without Thread.start().",
		Caveat:  "The first three events are stated, and the last is derived. Of the object's fields, the model shares only eetop.",
		ordering: []event{
			when("Compiler thread t1 retires, and lowers the active count.", "t1 code.assign"),
			when("b sees room for another, and picks t1's Thread object.", "b code.test"),
			when("b starts t2 on that object, while t1 is still bound to it.", "b start.set-eetop"),
			when("t1 completes its exit, and clears eetop under t2.", "t1 exit.clear-eetop"),
		},
		faulty: version{"an internal start has neither guard", s, edited("one-object"), alive},
		fixed:  version{"the object is not reused until its earlier thread is gone", s, edited("one-object-guarded"), ""},
	}
}

func cpythonDoubleStart() Race {
	s := program("cpython-double-start")
	return Race{
		ID: "cpython-double-start", Title: "Two callers both pass the start-once check",
		Reports: []string{"bpo-27908"},
		Sources: []string{"https://github.com/ipython/ipython/issues/9922", "the threading module of CPython 3.11.7"},
		Runtime: "Reported on CPython 3.5.2; 3.11.7 has the same unlocked check.",
		Caveat: "The symptom is stated; the steps are derived. CPython's own report was not available, and no fix is confirmed: " +
			"the one here is an illustration. The model runs the two native threads one after the other.",
		ordering: []event{
			when("One caller sees that the started event is clear.", "start.check"),
			when("The other sees the same, since only the new thread sets it.", "start.check"),
			when("Both have now recorded the object as pending, under one key; each launches a thread.", "start.record"),
			when("The first new thread removes the entry, and goes on to run().", "t child.remove", "t child.run"),
			when("The second finds no entry, and dies with KeyError. Neither caller is refused.", "t child.remove", "t child.die"),
		},
		faulty: version{"start() tests an event that the new thread sets", s, edited("cpython"), "start-once"},
		fixed:  version{"the check and the claim are one atomic step", s, edited("cpython-claims"), ""},
	}
}

func startUnlessAlive() Race {
	vm := on(spec.HotSpot21)
	return Race{
		ID: "start-unless-alive", Title: "A client guards start() by isAlive()",
		Reports: []string{"gephi-3273"},
		Sources: []string{
			"https://github.com/gephi/gephi/pull/3273",
			"https://github.com/klaviyo/klaviyo-android-sdk/pull/93",
			"https://github.com/OpenIdentityPlatform/OpenICF/pull/106",
		},
		Runtime: "Any JVM, and Android; reports from 2023 to 2026.",
		Caveat: "The ordering is stated. The VM behaves correctly. The fix here is Klaviyo's; Gephi starts the thread once, " +
			"at construction, and OpenICF claims the start by compare-and-set.",
		ordering: []event{
			when("One caller sees that t is not alive.", "isAlive.read"),
			when("The other sees the same.", "isAlive.read"),
			when("One starts t.", "start.set-status"),
			when("The other calls start(), and gets IllegalThreadStateException.", "start.status-guard"),
		},
		faulty: version{"the client tests isAlive()", program("start-unless-alive"), vm, aClaim},
		fixed:  version{"the client tests for NEW, under a lock", program("start-if-new-locked"), vm, ""},
		controls: []version{
			{"a lock around the isAlive() test is not enough: t may have ended", program("start-unless-alive-locked"), vm, aClaim},
		},
	}
}
