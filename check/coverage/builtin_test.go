package coverage_test

import (
	"slices"
	"testing"

	"example.com/threadlife/check/search"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

func explore(t *testing.T, s *spec.Scenario, vm spec.VM, mutations ...spec.Mutation) *search.Result {
	t.Helper()
	return search.Explore(t.Context(), testkit.Must(vms.Compile(s, vm, mutations...)), search.Options{Workers: 1})
}

func TestEveryBuiltInPassesOnItsVMs(t *testing.T) {
	const small = 5000
	for _, s := range scenarios.All() {
		if s.Description == "" {
			t.Errorf("%s has no leading comment", s.Name)
		}
		for _, c := range s.Claims {
			if i := slices.IndexFunc(c.VMs, func(vm spec.VM) bool { return !slices.Contains(s.VMs, vm) }); i >= 0 {
				t.Errorf("%s does not name %s, so %q is never judged there", s.Name, c.VMs[i], c.Text)
			}
		}
		for _, vm := range s.VMs {
			r := explore(t, s, vm)
			if r.Verdict != spec.Pass {
				t.Errorf("%s on %s: %s", s.Name, vm, r.Verdict)
			}
			if r.States > small {
				t.Errorf("%s on %s has %d states; a built-in has at most %d", s.Name, vm, r.States, small)
			}
		}
	}
}

func TestEveryCallIsMade(t *testing.T) {
	all := scenarios.All()
	for _, op := range []spec.Op{
		spec.OpNew, spec.OpStart, spec.OpRun, spec.OpJoin, spec.OpIsAlive, spec.OpGetState, spec.OpGetThreadGroup,
		spec.OpInterrupt, spec.OpIsInterrupted, spec.OpInterrupted, spec.OpSleep, spec.OpYield,
		spec.OpWait, spec.OpNotify, spec.OpNotifyAll, spec.OpHoldsLock, spec.OpPark, spec.OpParkNanos, spec.OpUnpark,
		spec.OpStop, spec.OpSuspend, spec.OpResume, spec.OpCountStackFrames,
		spec.OpSetDaemon, spec.OpIsDaemon, spec.OpSetPriority, spec.OpGetPriority,
		spec.OpEnumerate, spec.OpGetAllStackTraces, spec.OpActiveCount,
		spec.OpDestroyJavaVM, spec.OpSystemExit, spec.OpRuntimeHalt, spec.OpAddShutdownHook, spec.OpRemoveShutdownHook,
	} {
		if !slices.ContainsFunc(all, func(s *spec.Scenario) bool { return s.Calls(op) }) {
			t.Errorf("no built-in scenario calls %s", op)
		}
	}
}

func TestEveryStepIsReached(t *testing.T) {
	all := scenarios.All()
	for _, vm := range spec.VMs() {
		if missed := unreached(t, vm, all); len(missed) > 0 {
			t.Errorf("no built-in scenario for %s reaches %v", vm, missed)
		}
	}
}

func TestAStepThatNothingReachesIsNoticed(t *testing.T) {
	missed := unreached(t, spec.HotSpot8, []*spec.Scenario{scenarios.Must("double-start")})
	// start.rollback is compiled into this scenario, but no run of it gets there.
	if !slices.Contains(missed, "start.rollback") || slices.Contains(missed, "start.eetop-guard") {
		t.Errorf("double-start misses %v", missed)
	}
}

// unreached lists the steps of a VM that no run of the scenarios for that VM takes.
func unreached(t *testing.T, vm spec.VM, all []*spec.Scenario) (missed []spec.StepName) {
	t.Helper()
	taken := map[spec.StepName]bool{}
	for _, s := range all {
		if slices.Contains(s.VMs, vm) {
			takeEveryStep(testkit.Must(vms.Compile(s, vm)), taken)
		}
	}
	p, err := vms.Protocol(vm)
	if err != nil {
		t.Fatal(err)
	}
	for _, operation := range p.Operations() {
		for _, line := range p.Lines(operation) {
			if isCall := line.Callee() != ""; !isCall && !taken[line.Name()] {
				missed = append(missed, line.Name())
			}
		}
	}
	return missed
}

func takeEveryStep(m *sm.Machine, taken map[spec.StepName]bool) {
	seen := map[string]bool{}
	for queue := []sm.State{m.Initial()}; len(queue) > 0; queue = queue[1:] {
		for _, move := range m.Moves(queue[0]) {
			taken[move.Step] = true
			if key := move.Next.Key(); len(move.Breaks) == 0 && !seen[key] {
				seen[key], queue = true, append(queue, move.Next)
			}
		}
	}
}
