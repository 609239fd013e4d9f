package search_test

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"example.com/threadlife/check/search"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

func ExampleExplore() {
	m, err := vms.Compile(scenarios.Must("attach-restart"), spec.HotSpot21, "drop:start.eetop-guard")
	if err != nil {
		panic(err)
	}
	r := search.Explore(context.Background(), m, search.Options{})
	steps := r.Violation(spec.OneNativeThread).Trace.Steps
	fmt.Println(r.Verdict, "at", steps[len(steps)-1])
	// Output: fail at a start.set-eetop
}

func compile(text string, mutations ...spec.Mutation) *sm.Machine {
	return testkit.Must(vms.Compile(testkit.Scenario(text), spec.HotSpot8, mutations...))
}

// bothWays searches with and without reduction, and checks that they agree and that their traces are true.
func bothWays(t *testing.T, m *sm.Machine) (reduced, full *search.Result) {
	t.Helper()
	reduced = search.Explore(t.Context(), m, search.Options{Witnesses: true})
	full = search.Explore(t.Context(), m, search.Options{Witnesses: true, NoReduce: true})
	if verdicts(reduced) != verdicts(full) {
		t.Errorf("reduced:\n%s\nfull:\n%s", verdicts(reduced), verdicts(full))
	}
	for _, r := range []*search.Result{reduced, full} {
		if err := checkTraces(r); err != nil {
			t.Error(err)
		}
	}
	return reduced, full
}

const twoRaces = `thread t { }; thread u { }
	actor a { ra = t.start() }; actor b { rb = t.start() }
	actor c { rc = u.start() }; actor d { rd = u.start() }
`

// A change in these counts is a change in the model, the compiler or a reduction.
func TestStateCounts(t *testing.T) {
	for _, c := range []struct {
		name, text    string
		full, reduced int64
	}{
		{"a lost update", "var x = 0; actor a { x = x + 1 }; actor b { x = x + 1 }", 13, 8},
		{"double-start", scenarios.Must("double-start").Source, 269, 21},
		{"attach-restart", scenarios.Must("attach-restart").Source, 596, 122},
		{"blocked-at-exit", scenarios.Must("blocked-at-exit").Source, 67, 12},
		{"two races", twoRaces, 121869, 480},
	} {
		if reduced, full := bothWays(t, compile(c.text)); full.States != c.full || reduced.States != c.reduced {
			t.Errorf("%s has %d states and %d reduced, want %d and %d", c.name, full.States, reduced.States, c.full, c.reduced)
		}
	}
}

// Each scenario loses a verdict or an outcome if its rule of reduction is left out.
func TestRulesOfReduction(t *testing.T) {
	const shared = "var x = false; var y = false\n"
	for rule, text := range map[string]string{
		"a claim sees the order of writes": "actor a { x = true }; actor b { y = true }; reachable y && !x",
		"a fault need not happen":          "fault spurious a; actor a { LockSupport.park() }; actor b { x = true }; actor c { r = x }",
		"the exit stops every thread":      "daemon actor d { r = 1; s = 1 }; actor a { destroyJavaVM() }",
		"a claim tells twins apart":        "actor a { ra = x }; actor b { rb = x }; reachable ra == false && rb == none; reachable rb == false && ra == none",
		"twins end in either order":        "actor a { ra = x; x = true }; actor b { rb = x; x = true }; possible ra && !rb; possible rb && !ra",
		"a lock's holder can unblock a threat": `lock m; actor reader { LockSupport.park(); r = y }
			actor b { LockSupport.park(); synchronized (m) { y = true } }
			actor a { synchronized (m) { LockSupport.unpark(b); LockSupport.unpark(reader) } }`,
		"a loop puts nobody off": "actor a { while (true) { } }; actor b { x = true }; reachable x",
	} {
		t.Run(rule, func(t *testing.T) { bothWays(t, compile(shared+text)) })
	}
}

func TestTwinsThatOverlap(t *testing.T) {
	// On hotspot21 stop() touches nothing, so an actor is the twin of one that calls another thread.
	m, err := vms.Compile(testkit.Scenario(`var x = 0
		thread t { }; thread u { }
		actor a { t.start() }; actor b { t.stop(); rb = x; x = 1 }; actor c { t.stop(); rc = x; x = 1 }
		actor d { u.start() }; actor e { u.stop(); re = x; x = 1 }; actor f { u.stop(); rf = x; x = 1 }`), spec.HotSpot21)
	if err != nil {
		t.Fatal(err)
	}
	r := search.Explore(t.Context(), m, search.Options{Witnesses: true})
	if err := checkTraces(r); err != nil || len(r.Outcomes) != 15 {
		t.Errorf("%d outcomes, want all but the one in which everybody reads 1; %v", len(r.Outcomes), err)
	}
}

func TestWideStates(t *testing.T) {
	for _, counters := range []int{7, 15, 22, 30, 45, 60, 120, 240} {
		var text, body strings.Builder
		for i := range counters {
			fmt.Fprintf(&text, "var x%d = 1\n", i)
			fmt.Fprintf(&body, "x%d = x%[1]d + 1\n", i)
		}
		m := compile(fmt.Sprintf("%sactor a { %s }; actor b { r = x%d }", &text, &body, counters/2))
		reduced := search.Explore(t.Context(), m, search.Options{})
		got, want := asNaive(search.Explore(t.Context(), m, search.Options{NoReduce: true})), searchNaively(m, m.Moves)
		if !reflect.DeepEqual(got, want) || len(reduced.Outcomes) != 2 {
			t.Errorf("%d words: got %v, want %v", len(m.Initial()), got.Totals, want.Totals)
		}
	}
}

func TestWorkersChangeNothing(t *testing.T) {
	m := compile(twoRaces+`actor o { s = t.getState() }; possible s == BLOCKED; reachable t.eetop && u.eetop`, "drop:start.status-guard")
	for _, options := range []search.Options{{}, {NoReduce: true, MaxStates: 100_000}} {
		options.Witnesses, options.Workers = true, 1
		want := search.Explore(t.Context(), m, options)
		if len(want.Violations) == 0 && want.Stopped == "" {
			t.Fatal("the mutant breaks nothing")
		}
		for _, options.Workers = range []int{2, 7} {
			if got := search.Explore(t.Context(), m, options); !reflect.DeepEqual(got, want) {
				t.Errorf("%+v gives another result than one worker does", options)
			}
		}
	}
}

func TestWorkersChangeNoLivelock(t *testing.T) {
	m := compile(`var running = true; var done = false
		thread t { while (running) { Thread.sleep(1) } }; thread u { while (running) { Thread.sleep(1) } }
		thread v { while (!done) { Thread.sleep(1) } }; thread w { while (!done) { Thread.sleep(1) } }
		actor a { t.start(); u.start(); v.start(); w.start(); running = false; t.interrupt(); u.interrupt(); v.interrupt() }
		actor b { done = t.isAlive(); r = u.getState(); s = v.getState() }`)
	want := search.Explore(t.Context(), m, search.Options{Workers: 1})
	if hang := want.Violation(spec.Progress); hang == nil || hang.Trace.Cycle == nil || want.States < 5000 {
		t.Fatalf("%d states, and the hang is %+v", want.States, hang)
	}
	for _, workers := range []int{2, 7} {
		if got := search.Explore(t.Context(), m, search.Options{Workers: workers}); !reflect.DeepEqual(got, want) {
			t.Errorf("%d workers give another result than one does", workers)
		}
	}
}

func TestClaims(t *testing.T) {
	const race = "var x = 0; actor a { x = x + 1 }; actor b { x = x + 1 }\n"
	const stuck = "var x = 0; actor a { LockSupport.park() }\n"
	const cut = "attached t { }; actor a { r = t.start() }\n"
	for text, want := range map[string]spec.Verdict{
		race + "possible x == 1":   spec.Pass,
		race + "possible x == 0":   spec.Fail,
		race + "reachable x == 0":  spec.Pass,
		race + "reachable x == 3":  spec.Fail,
		race + "never x == 0":      spec.Pass,
		race + "never x == 1":      spec.Fail,
		race + "always x > 0":      spec.Pass,
		race + "always x == 2":     spec.Fail,
		race + "invariant x < 3":   spec.Pass,
		race + "invariant x > 0":   spec.Fail,
		race + "violates progress": spec.Fail,

		stuck + "violates progress": spec.Pass,
		stuck + "always x == 0":     spec.Fail, // there is no final state

		cut + "never r == ok":    spec.Incomplete,
		cut + "possible r == ok": spec.Incomplete,
		cut + "never r != ok":    spec.Fail,
	} {
		var mutations []spec.Mutation
		if strings.HasPrefix(text, cut) {
			mutations = append(mutations, "drop:start.eetop-guard")
		}
		if r, _ := bothWays(t, compile(text, mutations...)); r.Claims[0].Verdict != want {
			t.Errorf("%s: %s, want %s", text, r.Claims[0].Verdict, want)
		}
	}
}

func TestProgress(t *testing.T) {
	const shared = "var done = false; lock m; lock n\n"
	for _, c := range []struct{ name, text, want string }{
		{"a thread that is never started", "thread t { }", "pass"},
		{"locks in two orders", "actor a { synchronized (m) { synchronized (n) { } } }; actor b { synchronized (n) { synchronized (m) { } } }", "deadlock"},
		{"a lost wake-up", "actor a { synchronized (m) { m.wait() } }; actor b { synchronized (m) { m.notify() } }", "deadlock"},
		{"a timeout ends a wait", "actor a { synchronized (m) { m.wait(1) } }", "pass"},
		{"a fault rescues nothing", "fault spurious a; actor a { synchronized (m) { m.wait() } }", "deadlock"},
		{"the VM's exit excuses a frozen thread", "daemon actor d { LockSupport.park() }; actor a { destroyJavaVM() }", "pass"},
		{"and one that spins", "daemon actor d { while (true) { } }; actor a { destroyJavaVM() }", "pass"},
		{"a spin that nobody ends", "actor a { while (!done) { } }", "livelock"},
		{"a thread that can always move does", "actor a { while (!done) { } }; actor b { done = true }", "pass"},
		{"a lock that is free again and again is got", "actor a { while (!done) { synchronized (m) { } } }; actor b { synchronized (m) { done = true } }", "pass"},
		{"also by a thread that shows BLOCKED", "actor a { t.start(); while (!done) { synchronized (m) { } } }; thread t { synchronized (m) { done = true } }", "pass"},
		{"a lock that is never free is not", "actor a { synchronized (m) { while (!done) { } } }; actor b { synchronized (m) { done = true } }", "livelock"},
		{"a reader can miss a flag for ever", "var up = false; actor a { while (!done) { up = true; up = false } }; actor b { while (!up) { }; done = true }", "livelock"},
		{"a fault ends no spin", "fault spurious b; actor a { while (!done) { } }; actor b { LockSupport.park(); done = true }", "livelock"},
		{"a long cycle", "var i = 0; actor a { while (true) { i = 0; while (i < 255) { i = i + 1 } } }", "livelock"},
	} {
		r, _ := bothWays(t, compile(shared+c.text))
		got := string(r.Verdict)
		if v := r.Violation(spec.Progress); v != nil {
			got = map[bool]string{true: "deadlock", false: "livelock"}[v.Trace.Cycle == nil]
		}
		if got != c.want {
			t.Errorf("%s: %s, want %s", c.name, got, c.want)
		}
	}
}

func TestAFaultThatCanRepeatIsALivelock(t *testing.T) {
	p, err := sm.New("retrying", sm.Operation("yield",
		sm.Step("yield.begin", "", ""),
		sm.Step("yield.try", "", "").Or(spec.Fault, "true", "goto yield.begin")))
	if err != nil {
		t.Fatal(err)
	}
	m, err := sm.Compile(p, testkit.Scenario("actor a { Thread.yield() }"))
	if err != nil {
		t.Fatal(err)
	}
	if r, _ := bothWays(t, m); r.Violation(spec.Progress) == nil {
		t.Error(verdicts(r))
	}
}

func TestArithmeticNeverWraps(t *testing.T) {
	for body, culprit := range map[string]string{
		"x = x + 5":                           "",
		"x = x + 6":                           "x = x + 6",
		"r = 0; r = r - 1":                    "r = r - 1",
		"x = 200 + 100 - 100":                 "x = 200 + 100 - 100",
		"if (x + 6 > 0) { }":                  "if (x + 6 > 0)",
		"while (true) { x = x - 1 }":          "x = x - 1",
		"r = x; if (r < 9 && r + 9 > 0) { }":  "",
		"r = x; if (r > 9 || r + 9 > 0) { }":  "",
		"r = x; if (r > 9 && r + 9 > 0) { }":  "if (r > 9 && r + 9 > 0)",
		"if (x == 0) { x = x + 200 + 200 }":   "",
		"r = Thread.yield(); x = r; x = x -1": "x = x -1",
	} {
		r, _ := bothWays(t, compile("var x = 250\nactor a {\n"+body+"\n}"))
		switch want := fmt.Sprintf("test.threads:3:%d: a value leaves 0 to 255 in %q", 1+strings.Index(body, culprit), culprit); {
		case culprit == "" && (r.Err != nil || r.Verdict != spec.Pass):
			t.Errorf("%s: %s, %v", body, r.Verdict, r.Err)
		case culprit != "" && (fmt.Sprint(r.Err) != want || r.Verdict != spec.Incomplete || r.Stopped != "error"):
			t.Errorf("%s: %s, %v; want %s", body, r.Verdict, r.Err, want)
		}
	}
}
