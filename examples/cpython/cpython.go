// Package cpython is a protocol written from nothing: Thread.start in CPython's threading module.
//
// start() tests an event that only the new thread sets, so two callers can both pass the test
// (bpo-27908). docs/own-protocol.md walks through this file.
package cpython

import (
	"strings"

	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// StartOnce is the promise that the protocol breaks.
const StartOnce spec.InvariantName = "start-once"

// Protocol is start() and the thread that it launches. The table's lock makes each use one step.
func Protocol() (*sm.Protocol, error) {
	return sm.New("cpython",
		sm.Field("t.started", "false"), // the event
		sm.Field("t.pending", "false"), // the table of pending threads has an entry for t
		sm.Counter("t.launched", "0", "0", "callers"),
		sm.Counter("t.successes", "0", "0", "callers"), // a ghost, for the invariant

		// A scenario's t.start() runs the operation of that name.
		sm.Operation("start",
			sm.Step("start.check", "Thread.start", "Refuse a thread whose started event is set.").
				When("t.started", "return RuntimeError"),
			sm.Step("start.record", "Thread.start", "Record the thread as pending, with the object as its key.").
				Do("t.pending = true"),
			sm.Step("start.launch", "_start_new_thread", "Launch a native thread.").
				Do("t.launched = t.launched + 1"),
			sm.Step("start.wait", "Event.wait", "Wait for the started event, and return.").
				Await("t.started").Do("t.successes = t.successes + 1"),
		),

		// A declared thread lives in "child". It loops, so as to play each native thread in turn.
		sm.Operation("child",
			sm.Step("child.begin", "Thread._bootstrap", "A native thread begins.").
				Idle().Await("t.launched > 0").Do("t.launched = t.launched - 1"),
			sm.Step("child.set-started", "Thread._bootstrap_inner", "Set the started event.").
				Do("t.started = true"),
			sm.Step("child.remove", "Thread._bootstrap_inner", "Remove the pending entry, if there is one.").
				When("!t.pending", "goto child.die").Do("t.pending = false"),
			sm.Step("child.run", "Thread._bootstrap_inner", "Call run()."),
			sm.Call("child.body", "body"),
			sm.Step("child.end", "Thread._delete", "The native thread ends.").Do("goto child.begin"),
			sm.Step("child.die", "Thread._bootstrap_inner", "There was no entry: die with KeyError.").Do("goto child.begin"),
		),

		// Judged at rest, so that a counterexample shows what becomes of both native threads.
		sm.Require(spec.Invariant{Name: StartOnce, Doc: "At most one start() succeeds.", Holds: "t.successes <= 1", AtRest: true}),
	)
}

// Fix is an edit that mends the protocol. It is not a change that CPython is known to have made.
func Fix() sm.Edit {
	return sm.Change("the check and the claim are one atomic step",
		sm.Field("t.claimed", "false"),
		sm.Replace(sm.Step("start.check", "Thread.start", "Claim the start, or refuse a thread that is claimed.").
			When("t.claimed", "return RuntimeError").Do("t.claimed = true")),
	)
}

// Scenario has two callers start one thread.
func Scenario() (*spec.Scenario, error) {
	return spec.ParseScenario("cpython-double-start", strings.NewReader(`// Two callers start one thread.
thread t { }

actor s1 { r1 = t.start() }
actor s2 { r2 = t.start() }

possible r1 == ok && r2 == RuntimeError
`))
}
