package statemachine_test

import (
	"fmt"
	"strings"

	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// A runtime whose start() tests and then sets a flag, under no lock.
func Example() {
	p, _ := sm.New("toy",
		sm.Field("t.started", "false"),
		sm.Counter("t.starts", "0", "0", "callers"),
		sm.Operation("child"),
		sm.Operation("start",
			sm.Step("start.test", "start", "Refuse a second start.").When("t.started", "return IllegalThreadStateException"),
			sm.Step("start.set", "start", "Start the thread.").Do("t.started = true; t.starts = t.starts + 1"),
		),
		sm.Require(spec.Invariant{Name: "started-once", Holds: "t.starts <= 1"}),
	)
	s, _ := spec.ParseScenario("race", strings.NewReader("thread t { }; actor a { t.start() }; actor b { t.start() }"))
	m, _ := sm.Compile(p, s)
	moves, _ := m.Follow([]sm.Turn{
		{Actor: "a", Step: "start.test"}, {Actor: "b", Step: "start.test"}, {Actor: "a", Step: "start.set"}, {Actor: "b", Step: "start.set"},
	})
	for _, move := range moves {
		fmt.Println(move.Turn, m.Cells(move.Next), move.Breaks)
	}
	// Output:
	// a start.test [{t.started false} {t.starts 0}] []
	// b start.test [{t.started false} {t.starts 0}] []
	// a start.set [{t.started true} {t.starts 1}] []
	// b start.set [{t.started true} {t.starts 2}] [started-once]
}
