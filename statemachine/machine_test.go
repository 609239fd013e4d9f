package statemachine_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

func compile(text string) *sm.Machine {
	return testkit.Must(vms.Compile(testkit.Scenario(text), spec.HotSpot8))
}

func TestFollowSaysWhyAStepCannotHappen(t *testing.T) {
	m := compile("thread t { }; actor a { t.start() }; actor b { t.start() }; actor c { }")
	for turn, want := range map[sm.Turn]string{
		{Actor: "b", Step: "start.lock"}:       "b waits at start.lock for t.monitor, which a holds",
		{Actor: "a", Step: "start.list"}:       "a is at start.status-guard",
		{Actor: "t", Step: "child.initialize"}: "t has not begun",
		{Actor: "c", Step: "start.lock"}:       "c has ended",
		{Actor: "d", Step: "start.lock"}:       "the scenario has no such thread",
	} {
		if moves, err := m.Follow([]sm.Turn{{Actor: "a", Step: "start.lock"}, turn}); len(moves) != 1 || !strings.HasSuffix(fmt.Sprint(err), want) {
			t.Errorf("%s: %v, want %s", turn, err, want)
		}
	}
}

func TestAWaitNamesOnlyWhatCanEndIt(t *testing.T) {
	m := compile("thread t { }; actor a { t.start() }")
	s := m.Initial()
	for m.Position(s, "t").Step != "child.await-parent" {
		s = m.Moves(s)[0].Next
	}
	if got := m.Position(s, "t").WaitsFor; got != "a change to t.wakeup (now false)" {
		t.Error(got)
	}
}

func TestErrorsNameTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		"thread t {\n  t.run() }":             "test.threads:2:3: on hotspot8, step run.body: body-t calls itself",
		"virtual thread t { }":                `test.threads: on hotspot8: the protocol has no operation "virtual", which t needs`,
		"thread t { }; reachable t.etop == 1": `t has no field etop; did you mean "eetop"?`,
		"thread t { }; violates progres":      `did you mean "progress"?`,
	} {
		if _, err := vms.Compile(testkit.Scenario(text), spec.HotSpot8); !strings.HasSuffix(fmt.Sprint(err), want) {
			t.Errorf("got %v\nwant %s", err, want)
		}
	}
}

// repeat joins n copies of a text, with each one's number for # and the next for @.
func repeat(n int, format string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.NewReplacer("#", fmt.Sprint(i), "@", fmt.Sprint(i+1)).Replace(format))
	}
	return text.String()
}

func TestLargeScenariosCompileOrAreRefused(t *testing.T) {
	const positions, bits = "more than 50000 positions", "more than 2048 bits"
	for _, c := range []struct {
		name, text, want string
		slow             bool
	}{
		{"32 threads", "thread t { }\n" + repeat(31, "actor a# { r# = t.start(); t.join() }\n"), "", false},
		{"deep nesting", "lock m; actor a {" + repeat(29, "synchronized (m) {") + repeat(30, "}"), "", false},
		{"a long block", "actor a {" + repeat(4000, "Thread.yield();") + "}", "", false},
		{"many claims", "var x = 0; actor a { x = x + 1 }\n" + repeat(4000, "invariant x < 9\n"), "", false},
		{"a lock taken too often", "lock m\n" + repeat(21, "thread t# { synchronized (m) { synchronized (m) { t@.run() } } }\n") + "thread t21 { }", "m.monitor is taken more than 40 times over", false},
		{"an exit in a loop", "var x = false; actor a { while (!x) { System.exit(1) } }", "", false},
		{"a block that runs itself", "thread t { t.run() }", "calls itself", false},
		{"many registers", "actor a {" + repeat(2100, "r# = 1;") + "}", bits, false},
		{"many calls", "thread t { }; actor a {" + repeat(6000, "t.start();") + "}", positions, false},
		{"calls that double", repeat(20, "thread t# { t@.run(); t@.run() }\n") + "thread t20 { }", positions, true},
		{"a chain of copies", "var x = 0; actor a { while (true) {" + repeat(4000, "r# = r@;") + "r4000 = x + 1 } }", bits, true},
	} {
		if c.slow && !testkit.Full() {
			continue
		}
		if _, err := vms.Compile(testkit.Scenario(c.text), spec.HotSpot8); (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: %v, want %q", c.name, err, c.want)
		}
	}
}

func TestMayLoop(t *testing.T) {
	for text, want := range map[string]bool{
		"thread t { }; actor a { t.start(); t.join() }":                                               false,
		"fault spurious a; thread t { }; actor a { t.start(); t.join() }":                             false,
		"var x = false; actor a { while (x) { } }":                                                    false,
		"var x = true; actor a { while (x) { } }; actor b { x = false }":                              true,
		"var i = 0; actor a { while (i < 2) { i = i + 1 } }":                                          false,
		"var i = 0; actor a { while (i < 2) { i = i + 1; i = i - 1 } }":                               true,
		"var i = 0; actor a { while (i < 2) { i = i + 1 } }; actor b { while (i > 0) { i = i - 1 } }": true,
	} {
		if got := compile(text).MayLoop(); got != want {
			t.Errorf("%s: %t", text, got)
		}
	}
}

func TestExports(t *testing.T) {
	m := compile("thread t { }\nactor a { r = t.start(); state = t.getState() }")
	tla := func() (string, error) {
		_, module, config, err := m.TLA()
		return module + config, err
	}
	for file, export := range map[string]func() (string, error){"start.pml": m.Promela, "start.tla": tla, "start.dot": m.Dot, "start.mmd": m.Mermaid} {
		text, err := export()
		if err != nil {
			t.Fatal(err)
		}
		testkit.Golden(t, file, text)
	}
	if _, err := compile("actor a { }").Dot(); err == nil {
		t.Error("a scenario without a thread is drawn")
	}
}

func TestAnotherProtocolIsDrawnByItsOwnFields(t *testing.T) {
	p, _ := toy()
	m, err := sm.Compile(p, testkit.Scenario("thread t { }; actor a { t.start() }"))
	if err != nil {
		t.Fatal(err)
	}
	if text, err := m.Mermaid(); !strings.Contains(text, `t0_1("started true")`) {
		t.Error(text, err)
	}
}

func BenchmarkCompile(b *testing.B) {
	s := testkit.Scenario("attached t { }; actor a { r = t.start(); state = t.getState() }")
	for b.Loop() {
		if _, err := vms.Compile(s, spec.HotSpot8, "drop:start.eetop-guard"); err != nil {
			b.Fatal(err)
		}
	}
}
