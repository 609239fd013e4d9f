package check_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/threadlife/check/lockstep"
	"example.com/threadlife/check/report"
	"example.com/threadlife/check/schedule"
	"example.com/threadlife/check/search"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/vms"
)

const (
	noEetopGuard  spec.Mutation = "drop:start.eetop-guard"
	noStatusGuard spec.Mutation = "drop:start.status-guard"
)

func explore(t *testing.T, scenario string, vm spec.VM, mutations ...spec.Mutation) *search.Result {
	t.Helper()
	m, err := vms.Compile(scenarios.Must(scenario), vm, mutations...)
	if err != nil {
		t.Fatal(err)
	}
	return search.Explore(t.Context(), m, search.Options{Witnesses: true})
}

// replay forces a run of the model on real threads, which must follow it to its end.
func replay(t *testing.T, r *search.Result, trace search.Trace) *schedule.Replay {
	t.Helper()
	p := r.Machine.Protocol()
	s := &schedule.Schedule{Scenario: r.Machine.Scenario(), VM: p.Name(), Mutations: p.Mutations(), Steps: trace.Steps}
	replayed, err := lockstep.Replay(t.Context(), s)
	if err != nil {
		t.Fatal(err)
	}
	if replayed.Parted != "" || replayed.Followed != len(trace.Steps) {
		t.Fatalf("real threads followed %d of %d steps: %s", replayed.Followed, len(trace.Steps), replayed.Parted)
	}
	return replayed
}

// reproduce breaks an invariant on real threads as the model did, and returns what they showed.
func reproduce(t *testing.T, r *search.Result, name spec.InvariantName) *schedule.Replay {
	t.Helper()
	violation := r.Violation(name)
	if violation == nil {
		t.Fatalf("the model does not break %s", name)
	}
	replayed := replay(t, r, violation.Trace)
	if !slices.Contains(replayed.Broken, name) {
		t.Fatalf("real threads break %v, and not %s", replayed.Broken, name)
	}
	return replayed
}

func show(t *testing.T, r *search.Result, name spec.InvariantName) *schedule.Replay {
	t.Helper()
	replayed := reproduce(t, r, name)
	report.Trace(t.Output(), r.Machine, r.Violation(name).Trace)
	fmt.Fprintf(t.Output(), "On real threads, %s.\n", strings.Join(replayed.Notes, "; "))
	return replayed
}

func TestGuardMatrix(t *testing.T) {
	const itse, npe = "r=IllegalThreadStateException", "r=NullPointerException"
	books, twoThreads := spec.GroupBooks, spec.OneNativeThread
	for _, c := range []struct {
		vm       spec.VM
		without  spec.Mutation
		scenario string
		verdict  spec.Verdict
		breaks   []spec.InvariantName
		// always is part of every outcome.
		always string
	}{
		{spec.HotSpot8, "", "attach-restart", spec.Pass, []spec.InvariantName{books}, ""},
		{spec.HotSpot8, "", "double-start", spec.Pass, nil, "t.runs=1"},
		{spec.HotSpot8, "", "restart-after-exit", spec.Pass, nil, itse},
		{spec.HotSpot8, noEetopGuard, "attach-restart", spec.Fail, []spec.InvariantName{twoThreads}, ""},
		{spec.HotSpot8, noEetopGuard, "double-start", spec.Pass, nil, "t.runs=1"},
		{spec.HotSpot8, noEetopGuard, "restart-after-exit", spec.Pass, nil, itse},
		{spec.HotSpot8, noStatusGuard, "attach-restart", spec.Pass, []spec.InvariantName{books}, ""},
		{spec.HotSpot8, noStatusGuard, "double-start", spec.Fail, []spec.InvariantName{books}, "t.runs=1"},
		{spec.HotSpot8, noStatusGuard, "restart-after-exit", spec.Fail, nil, npe},
		{spec.HotSpot21, noStatusGuard, "restart-after-exit", spec.Fail, []spec.InvariantName{twoThreads}, ""},
	} {
		t.Run(strings.TrimSpace(fmt.Sprint(c.scenario, " ", c.vm, " ", c.without)), func(t *testing.T) {
			r := explore(t, c.scenario, c.vm, slices.DeleteFunc([]spec.Mutation{c.without}, func(m spec.Mutation) bool { return m == "" })...)
			var broken []spec.InvariantName
			for _, v := range r.Violations {
				broken = append(broken, v.Name)
				reproduce(t, r, v.Name)
			}
			if r.Verdict != c.verdict || !slices.Equal(broken, c.breaks) {
				t.Errorf("the model says %s and breaks %v, want %s and %v", r.Verdict, broken, c.verdict, c.breaks)
			}
			if c.always != "" && len(r.Outcomes) == 0 {
				t.Error("the model has no outcome")
			}
			s := r.Machine.Scenario()
			for i, outcome := range r.Outcomes {
				got := replay(t, r, r.Witnesses[i]).Outcome
				if !slices.Equal(got, outcome) || !strings.Contains(s.Describe(got), c.always) {
					t.Errorf("real threads end with %s, and the model with %s; want %s", s.Describe(got), s.Describe(outcome), c.always)
				}
			}
		})
	}
}

// TestAttachRace is why JVM_StartThread checks eetop although Thread.start has checked threadStatus.
func TestAttachRace(t *testing.T) {
	replayed := show(t, explore(t, "attach-restart", spec.HotSpot8, noEetopGuard), spec.OneNativeThread)
	var first, second int
	if _, err := fmt.Sscanf(replayed.Notes[0], "the OS threads with kernel ids %d and %d", &first, &second); err != nil || first == second {
		t.Errorf("no two OS threads are named in %q", replayed.Notes)
	}
}

// TestPhantomGroupEntry is a defect of JDK 8 to 17, found with no mutation.
func TestPhantomGroupEntry(t *testing.T) {
	for _, vm := range []spec.VM{spec.HotSpot8, spec.HotSpot11, spec.HotSpot17} {
		r, run := explore(t, "phantom-group-entry", vm), reproduce
		if vm == spec.HotSpot8 {
			run = show
		}
		if got := r.Machine.Scenario().Describe(run(t, r, spec.GroupBooks).Outcome); !strings.Contains(got, "group.activeCount()=1") {
			t.Errorf("%s: with every thread dead, real threads show %s", vm, got)
		}
	}
	for _, vm := range []spec.VM{spec.HotSpot21, spec.HotSpot25} {
		if r := explore(t, "phantom-group-entry", vm); r.Verdict != spec.Pass || len(r.Violations) > 0 {
			t.Errorf("%s keeps no books, and yet: %s, %d violations", vm, r.Verdict, len(r.Violations))
		}
	}
}
