package lockstep

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"example.com/threadlife/check/schedule"
	"example.com/threadlife/check/search"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

// disagreement replays a schedule, and says how the result differs from the model's. Its words
// depend on the schedule alone, or rapid would not shrink.
func disagreement(ctx context.Context, m *sm.Machine, trace search.Trace, mutations []spec.Mutation) error {
	got, err := replayOn(ctx, m, trace, m.Protocol().Name(), mutations)
	if err != nil {
		return err
	}
	moves, _ := m.Follow(slices.Concat(trace.Steps, trace.Cycle))
	end := m.Initial()
	var broken []spec.InvariantName
	if len(moves) > 0 {
		end, broken = moves[len(moves)-1].Next, moves[len(moves)-1].Breaks
	}
	var outcome spec.Outcome
	switch fate := m.Fate(end); {
	case len(broken) > 0:
	case len(trace.Cycle) > 0:
		broken = []spec.InvariantName{spec.Progress}
	case fate == sm.AtRest || fate == sm.Exited:
		outcome = m.Outcome(end)
		fallthrough
	default:
		broken = m.Broken(end)
	}
	switch {
	case got.Parted != "":
		return errors.New(got.Parted)
	case got.Followed != len(moves):
		return fmt.Errorf("%d of %d steps were followed, and %v broken", got.Followed, len(moves), got.Broken)
	case !slices.Equal(slices.Sorted(slices.Values(got.Broken)), slices.Sorted(slices.Values(broken))):
		return fmt.Errorf("impl breaks %v, and the model %v", got.Broken, broken)
	case !slices.Equal(got.Outcome, outcome):
		return fmt.Errorf("impl ends with %v, and the model with %v", got.Outcome, outcome)
	}
	return nil
}

// text is a run as a file for "threadlife replay".
func text(m *sm.Machine, trace search.Trace) string {
	var b strings.Builder
	_ = scheduleOf(m, trace).Write(&b)
	return b.String()
}

func traces(r *search.Result) []search.Trace {
	all := slices.Clone(r.Witnesses)
	for _, v := range r.Violations {
		all = append(all, v.Trace)
	}
	for _, c := range r.Claims {
		if c.Trace != nil {
			all = append(all, *c.Trace)
		}
	}
	return all
}

func explore(t *testing.T, s *spec.Scenario, vm spec.VM, options search.Options, mutations ...spec.Mutation) *search.Result {
	t.Helper()
	options.Witnesses, options.Workers = true, 1
	return search.Explore(t.Context(), testkit.Must(vms.Compile(s, vm, mutations...)), options)
}

func scheduleOf(m *sm.Machine, trace search.Trace) *schedule.Schedule {
	p := m.Protocol()
	return &schedule.Schedule{
		Scenario: m.Scenario(), VM: p.Name(), Mutations: p.Mutations(), Witness: "a run", Steps: trace.Steps, Cycle: trace.Cycle,
	}
}

// TestBuiltInTracesReplay takes each scenario on the VMs that it names. The long version takes all
// seven, with and without reduction.
func TestBuiltInTracesReplay(t *testing.T) {
	for i, s := range scenarios.All() {
		if slices.ContainsFunc(s.Threads, func(t *spec.Thread) bool { return t.Kind == spec.Virtual || t.Service }) {
			continue
		}
		chosen, searches := s.VMs, []search.Options{{}}
		if testkit.Full() {
			chosen, searches = spec.VMs(), append(searches, search.Options{NoReduce: true})
		} else if testing.Short() {
			chosen = []spec.VM{s.VMs[i%len(s.VMs)]}
		}
		for _, vm := range chosen {
			for _, options := range searches {
				r := explore(t, s, vm, options)
				for _, trace := range traces(r) {
					if err := disagreement(t.Context(), r.Machine, trace, nil); err != nil {
						t.Errorf("%s on %s: %v\n%s", s.Name, vm, err, text(r.Machine, trace))
					}
				}
			}
		}
	}
}

const startOne = "thread t { }\nactor a { t.start() }"

// TestBrokenComesFromImpl breaks each invariant that impl can, and then takes the same schedule on
// an impl without the defect, where nothing may be found broken.
func TestBrokenComesFromImpl(t *testing.T) {
	for _, c := range []struct {
		breaks    spec.InvariantName
		vm        spec.VM
		scenario  string
		mutations []spec.Mutation
	}{
		{spec.OneNativeThread, spec.HotSpot25, "attached t { }\nactor a { t.start() }", []spec.Mutation{"drop:start.eetop-guard"}},
		{spec.OneNativeThread, spec.JamVMOpenJDK, "attached t via jvmti { }\nactor a { t.start() }", nil},
		{spec.RunAfterPublish, spec.HotSpot8, startOne, []spec.Mutation{"swap:start.set-status,start.notify-child", "swap:start.notify-child,start.release-child"}},
		{spec.TerminatedIsFinal, spec.JamVMOpenJDK, "fault create t\nthread t { }\nactor a { t.start(); t.start() }", []spec.Mutation{"drop:start.status-guard"}},
		{spec.NoUseAfterFree, spec.HotSpot8, "thread t { }\nactor a { t.start(); t.suspend(); t.resume() }", nil},
		{spec.GroupBooks, spec.HotSpot17, "fault create t\n" + startOne, []spec.Mutation{"drop:start.rollback"}},
		{spec.DaemonCount, spec.HotSpot21, startOne + "\nactor b { t.setDaemon(true) }", nil},
		{spec.CleanExit, spec.HotSpot11, startOne, []spec.Mutation{"drop:exit.clear-eetop"}},
		{spec.Progress, spec.HotSpot8, "thread t { }\nactor a { t.start(); t.join() }", []spec.Mutation{"drop:exit.notify"}},
		{spec.Progress, spec.HotSpot8, "var x = false\nactor a { while (true) { x = !x } }", nil},
	} {
		r := explore(t, testkit.Scenario(c.scenario), c.vm, search.Options{}, c.mutations...)
		if r.Violation(c.breaks) == nil {
			t.Fatalf("the model does not break %s in:\n%s", c.breaks, c.scenario)
		}
		trace := r.Violation(c.breaks).Trace
		got, err := Replay(t.Context(), scheduleOf(r.Machine, trace))
		if err != nil || !slices.Contains(got.Broken, c.breaks) || got.Parted != "" || len(got.Notes) != len(got.Broken) {
			t.Errorf("%s on %s: got %+v, %v", c.breaks, c.vm, got, err)
		}
		if c.mutations == nil {
			continue
		}
		if got, err = replayOn(t.Context(), r.Machine, trace, c.vm, nil); err != nil || len(got.Broken) > 0 || got.Parted == "" {
			t.Errorf("%s on %s without the defect: got %+v, %v", c.breaks, c.vm, got, err)
		}
	}
}

// TestInvariantsNameWhatIsSeen keeps an invariant from being judged on a field that nobody reads.
func TestInvariantsNameWhatIsSeen(t *testing.T) {
	m := testkit.Must(vms.Compile(testkit.Scenario(startOne), spec.HotSpot8))
	d, err := drive(m, spec.HotSpot8, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer d.close()
	seen, err := d.look(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, invariant := range spec.Invariants() {
		if invariant.Holds == "" {
			continue
		}
		parse(invariant.Holds).Walk(func(e *spec.Expr) {
			if f, isField := fieldOf(e, "t"); isField && seen[f] == "" {
				t.Errorf("%s names %s, which is not read from impl", invariant.Name, f)
			}
		})
	}

	// No mutation of impl breaks these two before it breaks another.
	for name, change := range map[spec.InvariantName]view{
		spec.RunAtMostOnce: {{"t", "runs"}: "2"},
		spec.OSThreadOrder: {{"t", "osState"}: spec.Runnable},
	} {
		r := &replay{driver: d, model: m, seen: maps.Clone(seen)}
		maps.Copy(r.seen, change)
		if r.judge(false, seen); !slices.Contains(r.Broken, name) {
			t.Errorf("%v breaks %v, want %s", change, r.Broken, name)
		}
	}
}

func TestPartedSaysWhere(t *testing.T) {
	r := explore(t, testkit.Scenario("thread t { }\nactor a { t.interrupt(); t.start() }"), spec.HotSpot17, search.Options{})
	for vm, want := range map[spec.VM]string{
		spec.HotSpot11: "at the start, a is at protect.pin in the implementation, and at interrupt.set-flag in the model",
		spec.HotSpot21: "at the start, group.unstarted is 0 in the implementation, and 1 in the model",
	} {
		if got, err := replayOn(t.Context(), r.Machine, r.Witnesses[0], vm, nil); err != nil || got.Parted != want {
			t.Errorf("on %s: got %+v, %v, want %q", vm, got, err, want)
		}
	}

	s := scheduleOf(r.Machine, r.Witnesses[0])
	s.Steps = append(s.Steps[:2:2], sm.Turn{Actor: "t", Step: "exit.free"})
	if got, err := Replay(t.Context(), s); err != nil || got.Followed != 2 || !strings.HasPrefix(got.Parted, "step 3 (t exit.free) cannot happen") {
		t.Errorf("a schedule that the model cannot follow: got %+v, %v", got, err)
	}
}

func TestRefusals(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Replay(cancelled, &schedule.Schedule{Scenario: scenarios.Must("double-start"), VM: spec.HotSpot8}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled replay gave %v", err)
	}
	if _, err := Replay(t.Context(), &schedule.Schedule{Scenario: scenarios.Must("virtual-loser"), VM: spec.HotSpot21}); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("a virtual thread gave %v", err)
	}
	s := &schedule.Schedule{Scenario: scenarios.Must("double-start"), VM: spec.HotSpot8, Mutations: []spec.Mutation{"drop:exit.free"}}
	if _, err := Replay(t.Context(), s); err == nil || !strings.Contains(err.Error(), "drop:exit.notify") {
		t.Errorf("a mutation that only the model has gave %v", err)
	}
}
