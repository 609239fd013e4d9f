package trial_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"testing"

	"example.com/threadlife/check/linear"
	"example.com/threadlife/check/trial"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
)

var restart = scenarios.Must("restart-after-exit")

func always(t trial.Trial, err error) iter.Seq2[trial.Trial, error] {
	return func(yield func(trial.Trial, error) bool) {
		for yield(t, err) {
		}
	}
}

// calls is a trial's history in which the second start gives a result.
func calls(second spec.Value) *spec.History {
	h := trial.Header(restart, spec.HotSpot8)
	h.Records = []spec.Record{
		{Actor: "a", Op: spec.OpStart, Thread: "t", Call: 10, Return: 20, Result: spec.OK},
		{Actor: "t", Op: spec.OpBody, Thread: "t", Call: 15, Return: spec.Pending},
		{Actor: "a", Op: spec.OpActiveCount, Thread: "group", Call: 30, Return: 40, Result: "1"},
		{Actor: "a", Op: spec.OpStart, Thread: "t", Call: 50, Return: 60, Result: second},
	}
	return h
}

func TestJudge(t *testing.T) {
	allowed, forbidden := spec.Outcome{spec.IllegalThreadState, "1"}, spec.Outcome{spec.OK, "2"}
	for name, test := range map[string]struct {
		trial           trial.Trial
		want            spec.Verdict
		trials, illegal int
	}{
		"allowed":         {trial.Trial{Outcome: allowed, History: calls(spec.IllegalThreadState)}, spec.Pass, 5, 0},
		"forbidden":       {trial.Trial{Outcome: forbidden, History: calls(spec.IllegalThreadState)}, spec.Fail, 5, 0},
		"illegal history": {trial.Trial{Outcome: allowed, History: calls(spec.OK)}, spec.Fail, 5, 5},
		"forbidden hang":  {trial.Trial{Hang: "a is stuck", History: calls(spec.IllegalThreadState)}, spec.Fail, 1, 0},
	} {
		table, err := trial.Judge(t.Context(), restart, spec.HotSpot8, always(test.trial, nil), trial.Options{Trials: 5})
		if err != nil {
			t.Fatal(err)
		}
		if table.Verdict != test.want || table.Trials != test.trials || table.Illegal != test.illegal || (table.Evidence != nil) != (test.want == spec.Fail) {
			t.Errorf("%s: %+v", name, table)
		}
	}
}

func TestAHangMustBeOneOfTheModels(t *testing.T) {
	type stuck = map[string]spec.Call
	joins, leaving := spec.Call{Op: spec.OpJoin, Target: "t"}, spec.Call{Op: spec.OpDetach}
	underGroup, both := scenarios.Must("group-lock-join"), testkit.Scenario(`var x = 0; actor b { x = 1 }
		actor a { if (x == 0) { LockSupport.park() } else { while (true) { Thread.sleep(1) } } }`)
	for i, c := range []struct {
		scenario *spec.Scenario
		stuck    stuck
		want     spec.Verdict
	}{
		{underGroup, stuck{"a": joins, "t": leaving}, spec.Pass},
		{underGroup, stuck{"a": joins, "t": {Op: spec.OpAttach}}, spec.Fail},
		{underGroup, stuck{"a": joins}, spec.Fail},
		{underGroup, stuck{"a": {Op: spec.OpStart, Target: "t"}, "t": leaving}, spec.Fail},
		{underGroup, stuck{"a": {}, "t": leaving}, spec.Fail},
		{underGroup, nil, spec.Incomplete},
		{both, stuck{"a": {Op: spec.OpPark}}, spec.Pass},
		{both, stuck{"a": {}}, spec.Pass},
		{both, stuck{"a": {}, "b": {}}, spec.Fail},
	} {
		table, err := trial.Judge(t.Context(), c.scenario, spec.HotSpot17, always(trial.Trial{Hang: "stuck", Stuck: c.stuck}, nil), trial.Options{Trials: 1})
		if err != nil || table.Verdict != c.want {
			t.Errorf("case %d: %+v, %v; want %s", i, table, err, c.want)
		}
	}
}

func TestWhatAPassLeavesUnsaid(t *testing.T) {
	s := testkit.Scenario("fault create t; fault spurious a; thread t { }\nactor a { r = t.start() }\nalways r == ok\nnever r == none\ninvariant t.eetop")
	failed := trial.Header(s, spec.HotSpot8)
	failed.Records = []spec.Record{{Actor: "a", Op: spec.OpStart, Thread: "t", Call: 1, Return: 2, Result: spec.OutOfMemory}}
	for _, c := range []struct {
		trial  trial.Trial
		judged int
		want   string
	}{
		{trial.Trial{Outcome: spec.Outcome{spec.OK}}, 0, "0 no-history-judged, 1 fault-unfired, 2 fault-unfired, "},
		{trial.Trial{Outcome: spec.Outcome{spec.OutOfMemory}, History: failed, Woken: []string{"a"}}, 4, "3 claim-failed, "},
	} {
		table, err := trial.Judge(t.Context(), s, spec.HotSpot8, always(c.trial, nil), trial.Options{Trials: 4})
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		for _, w := range table.Warnings {
			got += fmt.Sprint(w.Line, " ", w.Kind, ", ")
		}
		if table.Verdict != spec.Pass || table.Judged != c.judged || got != c.want {
			t.Errorf("%s, %d judged, warnings %q; want %q", table.Verdict, table.Judged, got, c.want)
		}
	}
}

func TestAnOutcomeBeyondACutPathIsUndecided(t *testing.T) {
	s, odd := testkit.Scenario("attached t via jvmti { }; actor a { r = t.start() }"), spec.Outcome{spec.OK}
	table, err := trial.Judge(t.Context(), s, spec.JamVMOpenJDK, always(trial.Trial{Outcome: odd}, nil), trial.Options{Trials: 1})
	if err != nil || table.Verdict != spec.Incomplete {
		t.Errorf("%+v, %v", table, err)
	}
}

func TestAKnownViolationExcusesAnIllegalHistory(t *testing.T) {
	restarted := always(trial.Trial{Outcome: spec.Outcome{}, History: calls(spec.OK)}, nil)
	table, err := trial.Judge(t.Context(), scenarios.Must("jamvm-attach-restart"), spec.JamVMOpenJDK, restarted, trial.Options{Trials: 1})
	if err != nil || table.Verdict != spec.Pass || table.Illegal != 1 || table.Known != spec.OneNativeThread {
		t.Errorf("%+v, %v", table, err)
	}
}

func TestARunCutShortDoesNotPass(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	good := trial.Trial{Outcome: spec.Outcome{spec.IllegalThreadState, "1"}, History: calls(spec.IllegalThreadState)}
	table, err := trial.Judge(ctx, restart, spec.HotSpot8, always(good, nil), trial.Options{Record: func(*spec.History) { cancel() }})
	if err != nil || table.Verdict != spec.Incomplete || table.Trials != 1 {
		t.Errorf("%+v, %v", table, err)
	}
	crash := errors.New("crash")
	if _, err := trial.Judge(t.Context(), restart, spec.HotSpot8, always(good, crash), trial.Options{}); !errors.Is(err, crash) {
		t.Errorf("got %v", err)
	}
}

func TestAppendKeepsTrialsApart(t *testing.T) {
	all := &spec.History{VM: spec.HotSpot8}
	for n, second := range []spec.Value{spec.IllegalThreadState, spec.OK, spec.IllegalThreadState} {
		trial.Append(all, calls(second), n)
	}
	if r := linear.Check(t.Context(), all, linear.Options{}); len(r.Findings) != 1 || r.Findings[0].Thread != "t#1" {
		t.Errorf("want only the second trial refused, got %v", r.Findings)
	}
}

func ExampleJudge() {
	restarts := always(trial.Trial{Outcome: spec.Outcome{spec.OK, "2"}}, nil)
	table, _ := trial.Judge(context.Background(), restart, spec.HotSpot8, restarts, trial.Options{Trials: 3})
	for _, row := range table.Rows {
		fmt.Println(restart.Describe(row.Outcome), row.Count, row.Model)
	}
	// Output:
	// r=IllegalThreadStateException t.runs=1 0 pass
	// r=ok t.runs=2 3 fail
}
