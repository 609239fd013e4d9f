package search_test

import (
	"slices"
	"strings"
	"testing"

	"example.com/threadlife/check/search"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/vms"
)

func TestAClaimExcusesOnlyTheWayThatItNames(t *testing.T) {
	const (
		twoDeadlocks = "var x = 0; lock m; actor b { x = 1 }; actor a { if (x == 0) { LockSupport.park() } else { synchronized (m) { m.wait() } } }\n"
		alsoLivelock = "var x = 0; actor b { x = 1 }; actor a { if (x == 0) { LockSupport.park() } else { while (true) { } } }\n"
		twins        = "thread t { }; actor s { t.start() }; actor a { t.suspend(); t.resume() }; actor b { t.suspend(); t.resume() }\n"
		count        = "thread t { }; actor a { t.start() }; actor b { t.setDaemon(true) }\n"
	)
	for source, want := range map[string]spec.Verdict{
		twoDeadlocks + "violates progress":                                                  spec.Pass,
		twoDeadlocks + "violates progress at a park.wait":                                   spec.Fail,
		twoDeadlocks + "violates progress at a wait.park":                                   spec.Fail,
		twoDeadlocks + "violates progress at a park.wait, a wait.park":                      spec.Pass,
		twoDeadlocks + "violates progress at a park.wait; violates progress at a wait.park": spec.Pass,
		twoDeadlocks + "violates progress at a park.wait, a wait.park, b code.assign":       spec.Fail,
		twoDeadlocks + "violates progress; violates progress at a sleep.park":               spec.Fail,
		twoDeadlocks + "violates progress where x == 1":                                     spec.Pass,
		twoDeadlocks + "violates progress where x == 0":                                     spec.Fail,
		alsoLivelock + "violates progress at a park.wait":                                   spec.Fail,
		alsoLivelock + "violates progress at a code.test":                                   spec.Fail,
		alsoLivelock + "violates progress at a code.test; violates progress at a park.wait": spec.Pass,
		twins + "violates no-use-after-free at a suspend.request":                           spec.Fail,
		twins + "violates no-use-after-free at b suspend.request":                           spec.Fail,
		twins + "violates no-use-after-free at a suspend.request, b suspend.request":        spec.Pass,
		count + "violates daemon-count where t.daemon":                                      spec.Pass,
		count + "violates daemon-count where !t.daemon":                                     spec.Fail,
	} {
		s, err := spec.ParseScenario("known", strings.NewReader(source))
		if err != nil {
			t.Fatal(err)
		}
		m, err := vms.Compile(s, spec.HotSpot8)
		if err != nil {
			t.Fatal(err)
		}
		for _, noReduce := range []bool{false, true} {
			r := search.Explore(t.Context(), m, search.Options{NoReduce: noReduce})
			if err := checkTraces(r); r.Verdict != want || err != nil {
				t.Errorf("%s\ngives %s, want %s: %v", source, r.Verdict, want, err)
			}
			if v := r.Violation(spec.NoUseAfterFree); v != nil && !v.Expected {
				if last := v.Trace.Steps[len(v.Trace.Steps)-1]; slices.Contains(s.Claims[0].At[last.Actor], last.Step) {
					t.Errorf("%s\nshows the way that it excuses, %s", source, last)
				}
			}
		}
	}
}

func TestABuiltInScenarioHidesNoOtherDefect(t *testing.T) {
	for _, s := range scenarios.All() {
		for _, c := range s.Claims {
			if c.Kind == spec.Violates && c.At == nil && c.Where == nil {
				t.Errorf("%s: %q does not say where", s.Name, c.Text)
			}
		}
	}
	for _, c := range []struct {
		scenario  string
		mutation  spec.Mutation
		invariant spec.InvariantName
	}{
		{"group-lock-order", "drop:start.notify-child", spec.Progress},
		{"group-lock-join", "drop:start.notify-child", spec.Progress},
		{"failed-attach-hangs", "drop:exit.notify", spec.Progress},
		{"attach-restart", "drop:start.rollback", spec.GroupBooks},
		{"phantom-group-entry", "drop:exit.group-remove", spec.GroupBooks},
		{"set-daemon-race", "drop:exit.unlist", spec.DaemonCount},
	} {
		m, err := vms.Compile(scenarios.Must(c.scenario), spec.HotSpot17, c.mutation)
		if err != nil {
			t.Fatal(err)
		}
		if v := search.Explore(t.Context(), m, search.Options{}).Violation(c.invariant); v == nil || v.Expected {
			t.Errorf("%s with %s: %+v", c.scenario, c.mutation, v)
		}
	}
}
