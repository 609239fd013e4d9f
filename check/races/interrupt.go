package races

import (
	"example.com/threadlife/spec"
)

func erasedInterrupt() Race {
	s := program("test-then-wait")
	return Race{
		ID: "erased-interrupt", Title: "Testing the interrupt flag erases an interrupt",
		Reports: []string{"JDK-6535709"},
		Sources: []string{hotspot8Commit + "9d0c834b781f"},
		Runtime: "HotSpot on Windows; fixed in JDK 7, March 2011.",
		Caveat:  "Derived from the fix.",
		ordering: []event{
			when("t begins a test-and-clear of its flag, and reads false.", "t interrupted.read"),
			when("i sets the flag.", "i interrupt.set-flag"),
			when("t clears the flag whatever it read, and reports false.", "t interrupted.clear"),
			when("t waits, and never gets an InterruptedException.", "t wait.release"),
		},
		faulty: version{"interrupted() always clears the flag", s, edited("always-clears"), spec.Progress},
		fixed:  version{"it clears the flag only if it read true", s, on(spec.HotSpot8), ""},
	}
}

func missedBlocker() Race {
	s := program("interrupt-io")
	return Race{
		ID: "missed-blocker", Title: "An interrupt misses a thread entering blocking I/O",
		Reports: []string{"JDK-8323782"},
		Sources: []string{jdkPull + "17444", "https://github.com/openjdk/jdk22u/pull/130", jdk8Commit + "62452751e9bc"},
		Runtime: "JDK 21 and 22 are named as affected, and the same order appears in 2010; fixed in 2024.",
		Caveat:  "The required order is stated; the steps are derived.",
		ordering: []event{
			when("i looks for an I/O blocker of t, and finds none.", "i interrupt.find-blocker"),
			when("t registers its blocker.", "t io.register"),
			when("t tests its interrupt flag, finds it clear and blocks.", "t io.check-interrupt"),
			when("i sets the flag. Nobody closes the channel, so t stays blocked.", "i interrupt.set-flag"),
		},
		faulty: version{
			"interrupt() looks for the blocker first", s,
			edited("blocker-first"), spec.Progress,
		},
		fixed: version{"it sets the flag first", s, edited("channel"), ""},
	}
}

func earlyInterrupt() Race {
	s := program("cancel-early")
	return Race{
		ID: "early-interrupt", Title: "An interrupt before start is dropped",
		Reports: []string{"JDK-8232676"},
		Sources: []string{
			"https://bugs.java.com/bugdatabase/view_bug?bug_id=8232676",
			"https://github.com/eclipse-openj9/openj9/issues/8916",
			"https://github.com/apache/spark/pull/50810",
		},
		Runtime: "HotSpot and OpenJ9 before Java 14.",
		Caveat:  "The specification allowed this. The behaviour is stated; the client is an illustration.",
		ordering: []event{
			when("s creates t, and shares it with c.", "s new.publish"),
			when("c interrupts t. eetop is null, so there is nowhere to record it.", "c protect.read-eetop"),
			when("s starts t.", "s start.set-eetop"),
			when("t waits for ever for the interrupt that was meant to cancel it.", "t wait.release"),
		},
		faulty: version{"the flag lives in the native thread", s, on(spec.HotSpot8), spec.Progress},
		fixed:  version{"the flag lives in the Thread object", s, on(spec.HotSpot17), ""},
	}
}
