package trial_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"
	"testing"

	"example.com/threadlife/check/linear"
	"example.com/threadlife/check/trial"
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

func TestAnOutcomeBeyondACutPathIsUndecided(t *testing.T) {
	s, err := spec.ParseScenario("restart", strings.NewReader("attached t via jvmti { }; actor a { r = t.start() }"))
	if err != nil {
		t.Fatal(err)
	}
	odd := spec.Outcome{spec.OK}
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
