package races

import (
	"example.com/threadlife/spec"
)

func attachRestart() Race {
	s, unguarded := builtIn("attach-restart"), edited("no-eetop-guard")
	return Race{
		ID: "attach-restart", Title: "start() on a thread that is still attaching",
		Reports: []string{"JDK-6566340"},
		Sources: []string{
			hotspot8Commit + "cd41e090b51e",
			"https://mail.openjdk.java.net/pipermail/hotspot-runtime-dev/2011-January/001734.html",
		},
		Runtime: "HotSpot, from JDK 5; documented in JDK 7.",
		Caveat: "A hazard that maintainers guarded against, not a known failure of a released JDK: the VM's check is older than " +
			"the commit, which explains why it has to stay. The window is stated; the steps are derived. " +
			"The guarded version keeps a lesser fault, which the scenario phantom-group-entry shows.",
		ordering: []event{
			when("t attaches, allocates its Thread object and sets eetop.", "t attach.set-eetop"),
			when("t runs the constructor and enters its group. threadStatus is still NEW.", "t attach.group-add"),
			when("a finds the object through the group, and calls start().", "a find.thread"),
			when("a passes the Java check, which looks only at threadStatus.", "a start.status-guard"),
			when("a creates a second native thread, and overwrites eetop.", "a start.create", "a start.set-eetop"),
		},
		faulty:   version{"the VM does not test eetop", s, unguarded, spec.OneNativeThread},
		fixed:    version{"the VM tests eetop under Threads_lock", s, on(spec.HotSpot8), ""},
		controls: []version{{"two ordinary starters are safe without that test", builtIn("double-start"), unguarded, ""}},
	}
}

func halfBuilt() Race {
	s := program("list-during-attach")
	return Race{
		ID: "half-built", Title: "A half-built attaching thread is visible",
		Reports: []string{"JDK-6404306", "JDK-6412693"},
		Sources: []string{"the comments that cite both reports in jni.cpp, jvm.cpp and thread.cpp of OpenJDK 8"},
		Runtime: "HotSpot; the affected releases are not established. 8 has the remedy.",
		Caveat:  "Derived from the remedy. The reports themselves were not available.",
		ordering: []event{
			when("t attaches, and joins the thread list.", "t attach.list"),
			when("t allocates its Thread object and sets eetop, so that it counts as alive.", "t attach.set-eetop"),
			when("o lists all threads, and receives that object.", "o getAllStackTraces.read"),
			when("o asks for its name, which the constructor has not set yet.", "o getAllStackTraces.name"),
		},
		faulty: version{"the listing returns every live thread", s, edited("no-attaching-mark"), aClaim},
		fixed:  version{"the listing skips a thread that is marked attaching", s, edited("thread-names"), ""},
	}
}

func dumpWithoutObject() Race {
	const noNull = "no-null-dereference"
	s := program("dump-during-attach")
	return Race{
		ID: "dump-without-object", Title: "A thread dump meets a thread with no Thread object",
		Reports: []string{"JDK-8269934", "JDK-8322511"},
		Sources: []string{jdkPull + "4921", "https://github.com/openjdk/jdk11u-dev/pull/2413"},
		Runtime: "HotSpot mainline, July 2021; the same window again in 11, December 2023.",
		Caveat:  "The ordering is stated. The fix is the one that the pull request proposed.",
		ordering: []event{
			when("t attaches, and joins the thread list. Its Thread object does not exist yet.", "t attach.list"),
			when("o dumps all threads, skipping only exiting and hidden ones.", "o dump.visit"),
			when("o reads t's status through the null reference, and the VM crashes.", "o dump.read-status"),
		},
		faulty:   version{"the dump takes a listed thread to have an object", s, edited("dump"), noNull},
		fixed:    version{"the dump tests for the object first, and reports NEW without one", s, edited("dump-tests-first"), ""},
		controls: []version{{"the same test after the read comes too late", s, edited("dump-tests-late"), noNull}},
	}
}

func statusWithoutHolder() Race {
	const stored = "status-has-storage"
	s := program("two-attach")
	return Race{
		ID: "status-without-holder", Title: "Two attaching threads contend in the constructor",
		Reports: []string{"JDK-8287982", "JDK-8303624"},
		Sources: []string{"https://github.com/openjdk/jdk19/pull/28", jdkPull + "12892"},
		Runtime: "HotSpot, JDK 19 development, June 2022; a follow-up in March 2023.",
		Caveat:  "The ordering is stated. The fix here is the follow-up's; the details of the earlier one were not read.",
		ordering: []event{
			when("t1 and t2 attach without names, and each runs its own Thread constructor."),
			when("One needs a generated name, and begins to initialize the class that makes them.", "attach.lock-class"),
			when("The other needs the same class, and has to wait on a monitor.", "attach.lock-class"),
			when("The VM records BLOCKED in a holder that does not exist yet, and crashes.", "monitor.block"),
		},
		faulty: version{"a contended monitor always writes the status", s, edited("naming"), stored},
		fixed:  version{"the accessors cope with a missing holder", s, edited("naming-copes"), ""},
	}
}
