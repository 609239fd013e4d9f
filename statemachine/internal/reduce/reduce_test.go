package reduce_test

import (
	"bytes"
	"maps"
	"os"
	"strings"
	"testing"

	"example.com/threadlife/internal/walk"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/graph"
	"example.com/threadlife/statemachine/internal/compile"
	"example.com/threadlife/statemachine/internal/flat"
	"example.com/threadlife/statemachine/internal/packed"
	"example.com/threadlife/statemachine/internal/reduce"
	"example.com/threadlife/statemachine/internal/syntax"
	"example.com/threadlife/statemachine/internal/threads"
)

// findings searches a packed machine for its outcomes, deadlocks and decided claims, and for a cycle
// that could be a livelock.
func findings(m *flat.Machine, r reduce.Reduction, loops *reduce.Loops) map[string]bool {
	type state = [2]uint64
	fast, found := packed.Pack[state](m, &r, loops), map[string]bool{}
	var states walk.Graph[state, state]
	states.Reach(state{}, func() state { return state{} })
	onward := map[int][]int{}
	for i, s := range states.All() {
		next, marks := fast.Expand([]state{s}, nil, nil)
		for twin := range r.Symmetry.Twins(packed.View(&s)) {
			if marks != nil {
				found[ending(m, twin.State)] = true
			}
		}
		fast.Deciding([]state{s}, func(_, _ int) { found["a claim is decided"] = true })
		var to []int
		for _, successor := range next {
			to = append(to, states.Reach(successor, func() state { return successor }))
		}
		fast.Recurring([]state{s}, func(int) { onward[i] = to })
	}
	found["a cycle"] = graph.Components(len(states.Nodes), func(i int) []int { return onward[i] }) != nil
	return found
}

func ending(m *flat.Machine, s flat.State) (text string) {
	for _, t := range m.Observables {
		text += string(t.Eval(s)) + " "
	}
	for _, p := range m.Processes {
		if !m.Exited(s) && !p.At(s).Resting() {
			text += p.Name + " is stuck "
		}
	}
	return text
}

func onHotSpot8(t *testing.T, text string) *flat.Machine {
	t.Helper()
	file, err := os.ReadFile("../../vms/hotspot8.protocol")
	if err != nil {
		t.Fatal(err)
	}
	p, err := syntax.Parse("hotspot8.protocol", syntax.BuiltIn{Reader: bytes.NewReader(file)}, threads.Host, nil)
	if err != nil {
		t.Fatal(err)
	}
	s, err := spec.ParseScenario("test.threads", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	m, err := compile.Compile(threads.Lower(s, p))
	if err != nil {
		t.Fatal(err)
	}
	return m.Machine
}

// check/search compares reduced and full search on drawn programs. This shows that comparing what
// they find catches a defect in each rule.
func TestAnUnsoundReductionChangesWhatIsFound(t *testing.T) {
	const (
		sums  = "actor a { synchronized (m) { x = x + 1 }; ra = x }; actor b { synchronized (m) { x = x + 2 }; rb = x }"
		race  = "actor a { x = 1; x = 2 }; actor b { r = x }"
		holds = "actor a { synchronized (m) { while (x == 0) { } } }; actor b { synchronized (m) { }; x = 1 }"
	)
	for name, c := range map[string]struct {
		seed    reduce.Defect
		program string
	}{
		"every local is dead":              {reduce.EveryLocalIsDead, sums},
		"actors of one size are twins":     {reduce.ActorsOfOneSizeAreTwins, sums},
		"a write commutes with a read":     {reduce.WritesCommuteWithReads, race},
		"only first steps are concurrent":  {reduce.OnlyFirstStepsAreConcurrent, race},
		"every step can be put off":        {reduce.EveryStepCanBePutOff, race},
		"every step can come at once":      {reduce.EveryStepCanComeAtOnce, race},
		"every store is an addition":       {reduce.EveryStoreIsAnAddition, "actor a { x = 1 }; actor b { x = 2 }"},
		"no claim sees a step":             {reduce.ClaimsSeeNoStep, "actor a { x = 1; x = 2 }; reachable x == 1"},
		"the exit observes nothing":        {reduce.TheExitObservesNothing, "actor a { x = 1; x = 2 }; actor b { Runtime.halt(0) }"},
		"a loop has no head":               {reduce.LoopsHaveNoHeads, "actor a { while (true) { } }; actor b { x = 1 }; reachable x == 1"},
		"no step repeats":                  {reduce.NoStepRepeats, "actor a { while (x == 0) { } }; actor b { r = x }"},
		"a loop lets go of its lock":       {reduce.LoopsLetGoOfTheirLocks, holds},
		"no loop changes a guard":          {reduce.LoopsChangeNoGuard, "thread t { x = 1 }; actor a { t.start(); while (x == 0) { t.suspend(); t.resume() } }"},
		"nobody waits for ever":            {reduce.NobodyWaitsForEver, "actor a { synchronized (m) { synchronized (k) { } } }; actor b { synchronized (k) { synchronized (m) { } } }"},
		"every wait is answered":           {reduce.EveryWaitIsAnswered, "actor a { synchronized (m) { LockSupport.park() } }; actor b { synchronized (m) { } }"},
		"nobody sees that a thread blocks": {reduce.NobodySeesADetour, "thread t { synchronized (m) { } }; actor a { synchronized (m) { t.start(); r = t.getState() } }"},
		"a held lock stays held": {reduce.HeldLocksStayHeld,
			"var y = 0; actor c { while (y == 0) { }; r = x }; actor b { synchronized (m) { x = 1 } }; actor a { synchronized (m) { ra = x; y = 1; LockSupport.park() } }; actor d { LockSupport.unpark(a) }"},
		"a parked thread stays parked": {reduce.NobodyWritesAField,
			"actor c { r = x }; actor b { LockSupport.park(); x = 1 }; actor a { LockSupport.unpark(b) }"},
	} {
		t.Run(name, func(t *testing.T) {
			m := onHotSpot8(t, "var x = 0; lock m; lock k\n"+c.program)
			want, loops := findings(m, reduce.Reduction{}, reduce.FindLoops(m)), reduce.FindLoops(m)
			cleared, r := reduce.Of(m, loops)
			if got := findings(cleared, r, loops); !maps.Equal(got, want) {
				t.Fatalf("reduced: %v\nfull: %v", got, want)
			}
			if c.seed(cleared, &r); maps.Equal(findings(cleared, r, loops), want) {
				t.Errorf("the defect goes unnoticed: %v", want)
			}
		})
	}
}
