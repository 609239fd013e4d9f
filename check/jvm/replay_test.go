package jvm

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"example.com/threadlife/check/schedule"
	"example.com/threadlife/internal/jdk"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

func replayed(t *testing.T, j *JDK, s *schedule.Schedule, want spec.Verdict) *schedule.Replay {
	t.Helper()
	r := testkit.Must(j.Replay(t.Context(), s, Options{}))
	if verdict, finding := s.Judge(r); verdict != want {
		t.Errorf("got %s (%s), want %s\n%+v", verdict, finding, want, r)
	}
	return r
}

const fromStart0 = "a: t.start() threw IllegalThreadStateException from start0"

func TestTheAttachWindowIsHitEveryTime(t *testing.T) {
	onEachJDK(t, func(t *testing.T, j *JDK) {
		s := witness(t, scenarios.Must("attach-restart"), j.VM(), "r=IllegalThreadStateException state=NEW")
		f, hits := testkit.Must(j.force(t.Context(), s, Options{})), 0
		for r, err := range f.runs(t.Context()) {
			result, reproduced := f.judge(testkit.Must(r, err))
			if !reproduced || result.Followed != len(s.Steps) || !slices.Contains(result.Notes, fromStart0) {
				t.Fatalf("after %d hits: %+v", hits, result)
			}
			if hits++; hits == 100 || testing.Short() {
				break
			}
		}
	})
}

func TestThePhantomGroupEntry(t *testing.T) {
	onEachJDK(t, func(t *testing.T, j *JDK) {
		phantom := scenarios.Must("phantom-group-entry")
		if j.keepsBooks() {
			r := replayed(t, j, schedule.Of(explore(t, phantom, j.VM())), spec.Fail)
			if !slices.Equal(r.Broken, []spec.InvariantName{spec.GroupBooks}) || phantom.Describe(r.Outcome) != "group.activeCount()=1" {
				t.Errorf("%+v", r)
			}
			return
		}
		// The same moves leave nothing behind: start() passes its Java guard, and the thread runs on to its exit.
		s := &schedule.Schedule{Scenario: phantom, VM: j.VM(), Witness: "no phantom"}
		s.Steps = steer(t, s, "t attach.mark-attached", "a start.status-guard", "t exit.mark-exiting", "a start.unlock", "t exit.free")
		r := replayed(t, j, s, spec.Pass)
		if len(r.Broken) > 0 || phantom.Describe(r.Outcome) != "group.activeCount()=0" || !slices.Contains(r.Notes, fromStart0) {
			t.Errorf("%+v", r)
		}
	})
}

// steer runs one thread after another in the model, each until it has taken the step named.
func steer(t *testing.T, s *schedule.Schedule, goals ...string) (turns []sm.Turn) {
	t.Helper()
	m := testkit.Must(vms.Compile(s.Scenario, s.VM))
	state := m.Initial()
	for _, goal := range goals {
		for len(turns) == 0 || turns[len(turns)-1].String() != goal {
			moves := m.Moves(state)
			i := slices.IndexFunc(moves, func(move sm.Move) bool { return strings.HasPrefix(goal, move.Actor+" ") })
			if i < 0 {
				t.Fatalf("%s never comes after %v", goal, turns)
			}
			turns, state = append(turns, moves[i].Turn), moves[i].Next
		}
	}
	return turns
}

func TestAMutationCannotBeForced(t *testing.T) {
	onOneJDK(t, func(t *testing.T, j *JDK) {
		s := scenarios.Must("attach-restart")
		mutated := explore(t, s, j.VM(), "drop:start.eetop-guard")
		r := replayed(t, j, &schedule.Schedule{
			Scenario: s, VM: j.VM(), Mutations: []spec.Mutation{"drop:start.eetop-guard"},
			Breaks: spec.OneNativeThread, Steps: mutated.Violation(spec.OneNativeThread).Trace.Steps,
		}, spec.Incomplete)
		if !strings.Contains(r.Parted, "a real JVM has none: there a is at start.eetop-guard") || !slices.Contains(r.Notes, fromStart0) {
			t.Errorf("%+v", r)
		}
	})
}

func TestAnotherModelsScheduleParts(t *testing.T) {
	onOneJDK(t, func(t *testing.T, j *JDK) {
		vm, flag, shown := spec.HotSpot17, true, false
		if j.VM().Release() >= 17 {
			vm, flag, shown = spec.HotSpot8, false, true
		}
		s := witness(t, scenarios.Must("interrupt-before-start"), vm, fmt.Sprint("flag=", flag))
		r := replayed(t, j, s, spec.Incomplete)
		if want := fmt.Sprintf("the call gave %t, where the model has %t", shown, flag); !strings.HasSuffix(r.Parted, want) || r.Followed >= len(s.Steps) {
			t.Errorf("%+v", r)
		}
	})
}

func TestASpoiltCountIsReadFromTheJVM(t *testing.T) {
	onEachJDK(t, func(t *testing.T, j *JDK) {
		s := &schedule.Schedule{Scenario: scenarios.Must("set-daemon-race"), VM: j.VM(), Breaks: spec.DaemonCount}
		s.Steps = explore(t, s.Scenario, s.VM).Violation(spec.DaemonCount).Trace.Steps
		r := replayed(t, j, s, spec.Fail)
		if !slices.Contains(r.Uncontrolled, sm.Turn{Actor: "a", Step: "start.set-eetop"}) ||
			slices.Contains(r.Uncontrolled, sm.Turn{Actor: "b", Step: "setDaemon.store"}) {
			t.Errorf("%+v", r)
		}
	})
}

func TestAUseAfterFreeIsNotForcedUnasked(t *testing.T) {
	for _, name := range []string{"suspend-at-exit", "failed-attach-dangles"} {
		s := schedule.Of(explore(t, scenarios.Must(name), spec.HotSpot8))
		if _, err := (&JDK{kit: jdk.Kit{Release: 8}}).Replay(t.Context(), s, Options{}); !errors.Is(err, ErrUnsafe) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestPlan(t *testing.T) {
	s := &schedule.Schedule{Scenario: scenarios.Must("attach-restart"), VM: spec.HotSpot8}
	// Nothing can hold t between mark-attached and set-status, but a's steps there commute with the first.
	s.Steps = steer(t, s, "t attach.mark-attached", "a getState.read", "t exit.free")
	m, moves, err := s.Follow()
	l := &launch{JDK: &JDK{kit: jdk.Kit{Release: 8}}, code: newGenerator(s.Scenario)}
	l.code.trace(className, 0)
	p := newPlanner(l, testkit.Must(m, err), moves)
	races := func() bool { return slices.ContainsFunc(p.holds(), func(h hold) bool { return h.race }) }
	before := races()
	if p.reorder(); !before || races() {
		t.Errorf("races before and after reordering: %t, %t", before, races())
	}
	testkit.Golden(t, "attach-restart.plan", testkit.Must(p.write(p.holds(), heldPatience)))
}

func TestEveryGateIsOfAStep(t *testing.T) {
	unused := maps.Clone(stepGates)
	for _, s := range scenarios.All() {
		for _, vm := range []spec.VM{spec.HotSpot8, spec.HotSpot25} {
			if !slices.Contains(s.VMs, vm) {
				continue
			}
			m := testkit.Must(vms.Compile(s, vm))
			for _, thread := range s.Threads {
				for _, step := range m.Steps(thread.Name) {
					delete(unused, step)
				}
			}
		}
	}
	if len(unused) > 0 {
		t.Errorf("no built-in scenario takes %v", unused)
	}
}
