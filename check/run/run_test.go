package run_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/threadlife/check/run"
	"example.com/threadlife/check/trial"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
)

// Package checktest runs every built-in scenario on impl.

// trialsUntil takes trials on impl until one satisfies enough.
func trialsUntil(t *testing.T, s *spec.Scenario, vm spec.VM, enough func(trial.Trial) bool, mutations ...spec.Mutation) {
	t.Helper()
	factory, err := run.Impl(vm, mutations...)
	if err != nil {
		t.Fatal(err)
	}
	for one, err := range run.Trials(t.Context(), s, vm, factory) {
		if err != nil {
			t.Fatal(err)
		}
		if enough(one) {
			return
		}
	}
}

func once(t *testing.T, s *spec.Scenario, vm spec.VM, mutations ...spec.Mutation) (first trial.Trial) {
	t.Helper()
	trialsUntil(t, s, vm, func(one trial.Trial) bool { first = one; return true }, mutations...)
	return first
}

// TestHistory has one thread at work at a time, so each actor's calls are the same in every trial.
func TestHistory(t *testing.T) {
	s := testkit.Scenario(`
		lock m
		var done = false
		thread t { synchronized (m) { Thread.sleep(100000); throw } }
		handler t { Thread.yield() }
		thread u { Thread.interrupted() }
		attached n { }
		actor a {
			new u; u.run()
			n.join(); t.start(); t.join()
			i = 0
			while (i < 5) { t.isAlive(); i = i + 1 }
		}`)
	var lines []string
	records := once(t, s, spec.HotSpot8).History.Records
	slices.SortStableFunc(records, func(a, b spec.Record) int { return strings.Compare(a.Actor, b.Actor) })
	for _, r := range records {
		if r.Return <= r.Call || r.Return == spec.Pending {
			t.Errorf("%s has the wrong stamps", r)
		}
		lines = append(lines, fmt.Sprintf("%s: %s %s(%s) = %s\n", r.Actor, r.Thread, r.Op, r.Arg, r.Result))
	}
	testkit.Golden(t, "history.txt", strings.Join(lines, ""))
}

var hangs = map[string]struct{ text, want string }{
	"self-join":      {"thread t { t.join() }\nactor a { t.start() }", "t is blocked in t.join()"},
	"no permit":      {"actor a { LockSupport.park() }", "a is blocked in LockSupport.park()"},
	"suspended":      {"thread t { t.suspend() }\nactor a { t.start(); t.join() }", "a is blocked in t.join(); t is blocked"},
	"idle loop":      {"var x = false\nactor a { while (!x) { } }", "a keeps running"},
	"loop of calls":  {"lock m\nactor a { while (true) { synchronized (m) { Thread.yield() } } }", "a keeps running"},
	"loop in run":    {"thread t { while (true) { } }\nactor a { t.run() }", "a keeps running"},
	"never new":      {"thread t { }\nthread u { new t }\nactor a { t.start() }", "a keeps running"},
	"no end":         {"thread t { LockSupport.park() }\nactor a { t.start(); destroyJavaVM() }", "a is blocked in destroyJavaVM(); t is blocked in LockSupport.park()"},
	"vain unparks":   {"thread t { t.join() }\nactor a { t.start(); while (true) { LockSupport.unpark(t) } }", "a keeps running; t is blocked in t.join()"},
	"nested loops":   {"actor a { while (true) { Thread.sleep(1); while (false) { } } }", "a keeps running"},
	"counting":       {"var x = 0\nactor a { while (x < 30) { x = x + 1; y = 0; while (y < 30) { y = y + 1 } } }", ""},
	"long sleep":     {"actor a { Thread.sleep(2000000000) }", ""},
	"frozen daemons": {"daemon thread d { while (true) { } }\ndaemon thread e { e.join() }\nactor a { d.start(); e.start(); destroyJavaVM() }", ""},
}

func TestHangs(t *testing.T) {
	for name, c := range hangs {
		got := once(t, testkit.Scenario(c.text), spec.HotSpot8)
		if got.Hang != c.want || (got.Outcome == nil) != (c.want != "") {
			t.Errorf("%s: got the hang %q and the outcome %v, want the hang %q", name, got.Hang, got.Outcome, c.want)
		}
		only := func(yield func(trial.Trial, error) bool) { yield(got, nil) }
		if table, err := trial.Judge(t.Context(), testkit.Scenario(c.text), spec.HotSpot8, only, trial.Options{Trials: 1}); err != nil || table.Verdict != spec.Pass {
			t.Errorf("%s: %v is not allowed: %+v, %v", name, got.Stuck, table, err)
		}
	}
}

// TestRestlessHangs has threads that are blocked one moment and not the next.
func TestRestlessHangs(t *testing.T) {
	if !testkit.Full() {
		t.Skip("these take seconds to tell; THREADLIFE_FULL=1 runs them")
	}
	for _, text := range []string{
		"thread t { t.join() }\nactor a { t.start(); while (true) { synchronized (t) { t.notify() } } }",
		"var x = false\nactor a { while (true) { x = !x } }",
		"lock m\nactor a { while (true) { synchronized (m) { } } }\nactor b { while (true) { synchronized (m) { Thread.sleep(1) } } }",
	} {
		if got := once(t, testkit.Scenario(text), spec.HotSpot8); got.Hang == "" {
			t.Errorf("no hang in:\n%s", text)
		}
	}
}

func TestNoThreadIsLeftBehind(t *testing.T) {
	const trials = 40
	count := func() int {
		tasks, _ := os.ReadDir("/proc/self/task") // elsewhere, only goroutines are counted
		return len(tasks) + runtime.NumGoroutine()
	}
	before := count()
	for _, name := range []string{"self-join", "frozen daemons"} {
		n := 0
		trialsUntil(t, testkit.Scenario(hangs[name].text), spec.HotSpot8, func(trial.Trial) bool { n++; return n == trials })
	}
	// Go keeps a few idle threads, and one that has ended stays listed for a moment.
	for deadline := time.Now().Add(time.Minute); count() >= before+trials/2; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("threads and goroutines went from %d to %d", before, count())
		}
	}
}

func TestSeededDefectsAreCaught(t *testing.T) {
	// The joiner is sure to be waiting when t ends.
	lostNotify := testkit.Scenario(`
		thread t { while (j.getState() != WAITING) { } }
		thread j { t.join() }
		actor a { t.start(); j.start() }`)
	for _, c := range []struct {
		scenario *spec.Scenario
		mutation spec.Mutation
		finding  string
	}{
		{lostNotify, "drop:exit.notify", "join"},
		{scenarios.Must("restart-after-exit"), "drop:start.status-guard", "start"},
		{scenarios.Must("double-start"), "drop:start.notify-child", ""},
		{scenarios.Must("group-lock-join"), "drop:start.notify-child", "its thread to run"},
	} {
		factory, err := run.Impl(spec.HotSpot8, c.mutation)
		if err != nil {
			t.Fatal(err)
		}
		trials := run.Trials(t.Context(), c.scenario, spec.HotSpot8, factory)
		table, err := trial.Judge(t.Context(), c.scenario, spec.HotSpot8, trials, trial.Options{Trials: 1})
		if err != nil {
			t.Fatal(err)
		}
		forbidden := func(row trial.Row) bool { return row.Count > 0 && row.Model == spec.Fail }
		if table.Verdict != spec.Fail || !slices.ContainsFunc(table.Rows, forbidden) || !strings.Contains(table.Finding, c.finding) {
			t.Errorf("%s: got %s, the rows %v and the finding %q", c.mutation, table.Verdict, table.Rows, table.Finding)
		}
	}
}

// TestTrialsVary goes on until it has seen each outcome. Every one comes by the throw of a die,
// in a tenth of the trials or more, so it needs no lucky schedule.
func TestTrialsVary(t *testing.T) {
	for text, outcomes := range map[string][]spec.Value{
		"fault create t\nthread t { }\nactor a { r = t.start() }":                 {spec.OK, spec.OutOfMemory},
		"fault attach t\nattached t { }\nactor a { r = t.join() }":                {spec.OK, spec.None},
		"fault spurious a\nlock m\nactor a { synchronized (m) { r = m.wait() } }": {spec.OK, ""},
	} {
		unseen := map[spec.Value]bool{}
		for _, v := range outcomes {
			unseen[v] = true
		}
		n := 0
		trialsUntil(t, testkit.Scenario(text), spec.HotSpot8, func(one trial.Trial) bool {
			delete(unseen, append(one.Outcome, "")[0])
			n++
			return len(unseen) == 0 || n == 2000
		})
		if len(unseen) > 0 {
			t.Errorf("never saw %q in:\n%s", slices.Collect(maps.Keys(unseen)), text)
		}
	}
}

func TestErrorsEndTheTrials(t *testing.T) {
	if _, err := run.Impl(spec.HotSpot8, "drop:exit.free"); err == nil || !strings.Contains(err.Error(), "drop:start.eetop-guard") {
		t.Errorf("an unsupported mutation gave %v", err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, c := range []struct {
		ctx      context.Context
		scenario string
		vm       spec.VM
		want     error
	}{
		{t.Context(), "virtual-loser", spec.HotSpot21, errors.ErrUnsupported},
		{t.Context(), "jamvm-service", spec.JamVMOpenJDK, errors.ErrUnsupported},
		{cancelled, "double-start", spec.HotSpot8, context.Canceled},
	} {
		factory, _ := run.Impl(c.vm)
		var got []error
		for _, err := range run.Trials(c.ctx, scenarios.Must(c.scenario), c.vm, factory) {
			got = append(got, err)
		}
		if len(got) != 1 || !errors.Is(got[0], c.want) {
			t.Errorf("%s: got %v, want only %v", c.scenario, got, c.want)
		}
	}
}

func BenchmarkTrials(b *testing.B) {
	factory, _ := run.Impl(spec.HotSpot8)
	for _, err := range run.Trials(b.Context(), scenarios.Must("double-start"), spec.HotSpot8, factory) {
		if err != nil {
			b.Fatal(err)
		}
		if !b.Loop() {
			break
		}
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "trials/s")
}
