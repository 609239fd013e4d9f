package races

import (
	"example.com/threadlife/spec"
)

func suspendAtExit() Race {
	s := builtIn("suspend-at-exit")
	return Race{
		ID: "suspend-at-exit", Title: "suspend() on a thread that is exiting",
		Reports: []string{"JDK-8167108"},
		Sources: []string{
			"SuspendAtExit.java and StopAtExit.java in OpenJDK's test/hotspot/jtreg/runtime/Thread",
			"JVM_SuspendThread in OpenJDK 8",
		},
		Runtime: "HotSpot before the fix of 2017; 8 still has the unprotected read.",
		Caveat:  "Derived from the regression tests and the code before the fix.",
		ordering: []event{
			when("a calls suspend(), and reads eetop without Threads_lock.", "a suspend.read-eetop"),
			when("t clears eetop, leaves the thread list and frees its record.", "t exit.clear-eetop", "t exit.unlist", "t exit.free"),
			when("a takes the suspend lock through the freed record.", "a suspend.request"),
		},
		faulty:   version{"nothing keeps the record allocated", s, on(spec.HotSpot8), spec.NoUseAfterFree},
		fixed:    version{"Thread-SMR: the caller pins a snapshot of the thread list", s, on(spec.HotSpot17), ""},
		controls: []version{{"interrupt() is safe, since it holds Threads_lock", builtIn("lost-interrupt"), on(spec.HotSpot8), ""}},
	}
}

func stopInCleanUp() Race {
	const left = "dead-has-no-group"
	exposed := edited("clean-up")
	s := program("three-stops")
	return Race{
		ID: "stop-in-clean-up", Title: "stop() lands inside the exit clean-up",
		Reports: []string{"JDK-8282952", "JDK-8282704"},
		Sources: []string{jdkPull + "7886", jdkPull + "7819", "JavaThread::exit in OpenJDK 8, and since the fix"},
		Runtime: "HotSpot until March 2022.",
		Caveat: "The ordering is stated; the limit of three attempts comes from the source of 8. The built-in VMs leave this " +
			"window out: in them no stop lands inside Thread.exit.",
		ordering: []event{
			when("t returns from run(), and enters the clean-up in Java.", "t exit.call-clean-up"),
			when("s stops t.", "s stop.send"),
			when("The exception arrives before t has left its group, and the clean-up is abandoned.", "t exit.abandon"),
			when("The VM tries twice more, and s hits each attempt.", "s stop.send", "t exit.abandon", "s stop.send", "t exit.abandon"),
			when("t terminates while its group still holds it.", "t exit.set-terminated"),
		},
		faulty: version{"a stop can end the clean-up", s, exposed, left},
		fixed:  version{"stops are held back during the clean-up, which is tried once", s, edited("clean-up-holds-stops"), ""},
		controls: []version{
			{"the retries outlast two stops", program("two-stops"), exposed, ""},
			{"one attempt is not enough unless stops are held back", program("two-stops"), edited("clean-up-once"), left},
		},
	}
}

func daemonDestroy() Race {
	s := program("daemon-destroys")
	halfFix := edited("daemon-waits-for-zero")
	return Race{
		ID: "daemon-destroys", Title: "DestroyJavaVM from a daemon does not wait",
		Reports: []string{"JDK-8290732"},
		Sources: []string{jdkPull + "9803", "TestDaemonDestroy.java in OpenJDK's test/hotspot/jtreg/runtime/jni/daemonDestroy"},
		Runtime: "HotSpot until August 2022.",
		Caveat:  "The ordering is stated. This is a counting mistake, so it needs no narrow window.",
		ordering: []event{
			when("d is a daemon. t is the only non-daemon thread, and is still working."),
			when("d calls DestroyJavaVM, which waits for a count of 1, taking that one to be d.", "d destroy.check"),
			when("The count is 1 already, so the VM shuts down while t is alive.", "d destroy.halt"),
		},
		faulty:   version{"the caller is taken not to be a daemon", s, on(spec.HotSpot17), aClaim},
		fixed:    version{"a daemon waits for a count of 0, and exiting threads notify at 0 too", s, on(spec.HotSpot21), ""},
		controls: []version{{"half the fix, waiting for 0 with no notify at 0, loses the wake-up", s, halfFix, spec.Progress}},
	}
}

func collectedAtExit() Race {
	s := program("collect-at-exit")
	return Race{
		ID: "collected-at-exit", Title: "An exiting thread's record is collected under it",
		Reports: []string{"jamvm-c22738664f7f"},
		Sources: []string{"commit c22738664f7f in JamVM's git history"},
		Runtime: "JamVM with GNU Classpath; fixed in September 2013.",
		Caveat:  "The ordering is stated. It was not run on JamVM, and the collector here is a single step.",
		ordering: []event{
			when("t marks itself terminated, dropping the only reference to its record's owner.", "t exit.set-terminated"),
			when("Before t takes the thread list's lock, g collects garbage and frees the record.", "g gc.free"),
			when("t goes on using the record to deregister.", "t exit.lock-threads", "t exit.unlist"),
		},
		faulty: version{"the record is garbage once the thread is marked terminated", s, edited("collector"), spec.NoUseAfterFree},
		fixed:  version{"the thread keeps a reference until it has detached", s, edited("collector-waits"), ""},
	}
}
