package warn_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/threadlife/check/internal/draw"
	"example.com/threadlife/check/search"
	"example.com/threadlife/check/warn"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/vms"
)

func explore(t *testing.T, s *spec.Scenario, options search.Options, on ...spec.VM) (results []*search.Result) {
	t.Helper()
	for _, vm := range on {
		m, err := vms.Compile(s, vm)
		if err != nil {
			t.Fatal(err)
		}
		results = append(results, search.Explore(t.Context(), m, options))
	}
	return results
}

func warnings(results []*search.Result) (all []spec.Warning) {
	for _, r := range results {
		for _, w := range warn.Search(r, results) {
			if !slices.Contains(all, w) {
				all = append(all, w)
			}
		}
	}
	return all
}

func TestWording(t *testing.T) {
	var text strings.Builder
	files, _ := filepath.Glob("testdata/*.threads")
	for _, file := range files {
		s, err := scenarios.Load(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, w := range warnings(explore(t, s, search.Options{}, s.VMs...)) {
			fmt.Fprintf(&text, "%s:%d: %s: %s\n", s.Name, w.Line, w.Kind, w.Text)
		}
	}
	testkit.Golden(t, "warnings.txt", text.String())
}

// A line that should be warned of ends in a comment with the kinds. Lines are separated by " / ".
var programs = []string{
	// Claims.
	"thread t { }; actor a { t.start(); s = t.getState() } / never s == SLEEPING // vacuous-claim",
	"thread t { }; actor a { t.start() } / never t.getState() == PARKED // vacuous-claim / never t.getState() == BLOCKED",
	"thread t { }; actor a { t.start(); r = t.isAlive() } / never r == 1 // vacuous-claim / always r != 0 // vacuous-claim",
	"thread t { }; actor a { t.start(); s = t.getState() } / never s > RUNNABLE // vacuous-claim",
	"thread t { }; actor a { t.start() } / never t.runs // vacuous-claim / invariant t.osState != NEW // vacuous-claim / always t.runs == 1",
	"thread t { }; actor a { r = t.start() } / never r == OutOfMemoryError // vacuous-claim",
	"fault create t; thread t { }; actor a { r = t.start() } / possible r == OutOfMemoryError",
	"var x = 0; actor a { x = x + 1 } / never x == 300 // vacuous-claim / always x >= 0 // vacuous-claim / never x == 2",
	"var x = 0; actor a { x = x + 1 } / never x == 1 && x == 2 // vacuous-claim / always x == 1 || x != 1 // vacuous-claim",
	"var x = 0; actor a { r = Thread.sleep(1); x = 1 } / never x == 0 || r == TimeoutException // vacuous-claim",
	"actor a { r = Thread.sleep(1); q = r } / never q == InterruptedException / always q == q // vacuous-claim / possible true",
	"thread t { }; actor a { t.start() } / invariant t.entries <= 1",
	"vms hotspot8; var x = 0; actor a { x = 1 } / always x == 1 on hotspot17 // unjudged-claim / always x == 1 on hotspot8, hotspot17",

	// Registers.
	"var count = 0; actor b { count = 1 } / actor a { cuont = count + 1 } // misspelt-variable",
	"var ready = false; actor b { ready = true } / actor a { Ready = true; redy = true } // misspelt-variable",
	"var x = 0 / actor a { xx = 1 } // misspelt-variable",
	"var x = 0; var sent = false; actor a { x = 1; r = 2; seen = sent; sent2 = sent }",
	"var tab = 0; actor a { tab = 1; tag = 2 } / always tag == 2",
	"actor a { n = n + 1 } // unset-register",
	"actor a { / if (flag != true) { Thread.yield() } // unset-register / flag = true }",
	"thread t { }; actor a { t.start(); while (s != TERMINATED) { s = t.getState() } }",
	"var x = 0; actor b { x = 1 }; actor a { if (x == 0) { r = 1 } else { / q = r // unset-register / } }",

	// Code that no run reaches.
	"var x = 0 / thread t { x = 1 } // unreached-code / actor a { }",
	"thread t { } // unreached-code / actor a { t.join() }",
	"thread t { }; actor a { s = t.getState() }",
	"thread t { Thread.yield() }; actor a { t.run() }",
	"var x = 0 / thread t { } // unreached-code / actor a { if (x == 1) { / t.start() // unreached-code / } }",
	"var x = 0; actor a { / while (x > 0) { // unreached-code / x = x - 1 } }",
	"var x = 0; actor a { if (x == 0) { if (x == 1) { / x = 2 // unreached-code / } } else { / x = 3 // unreached-code / } }",
	"actor a { LockSupport.park() / Thread.yield() // unreached-code / Thread.yield() }",
	"thread t { }; actor a { t.start() } / handler t { Thread.yield() } // unreached-code",
	"hook h { }; actor a { destroyJavaVM() }",
	"lock m; actor a { synchronized (m) { synchronized (m) { Thread.yield() } } }",
	"thread t { }; actor a { t.start(); if (t.getPriority() == 5 || t.isAlive()) { Thread.yield() } }",
	"vms hotspot8, jamvm-openjdk; attached t { } / actor a { synchronized (t) { Thread.yield() } } // skipped-call",
	"fault attach t; attached t { }; actor a { t.join() }",

	// Exceptions.
	"lock m / actor a { m.notify() } // ignored-exception / actor b { try m.notify(); r = m.notify() }",
	"thread t { } / actor a { t.start() } // ignored-exception / actor b { t.start() } // ignored-exception",
	"thread t { }; actor a { t.start() / t.stop() } // ignored-exception",
	"thread t { throw } / actor a { t.run() } // ignored-exception",
	"vms hotspot17; thread t { Thread.sleep(1) }; actor a { t.start(); t.stop() }",
	"thread t { Thread.sleep(1) }; actor a { t.start(); t.join(); t.interrupt() }",
	"actor a { Thread.yield() } / actor b { Thread.yield(); throw } // uncaught-exception / actor c { Thread.yield() }",
	"thread t { throw }; actor a { t.start() } / handler default { throw } // uncaught-exception",
	"vms hotspot21; handler group { } / virtual thread t { throw } // uncaught-exception / actor a { t.start() }",

	// Daemons.
	"thread t { while (true) { } } // daemon-hang / actor a { t.setDaemon(true); t.start() }",
	"daemon thread t { LockSupport.park() }; actor a { t.start(); t.join() }",
	"daemon thread t { LockSupport.park() }; actor a { t.start(); destroyJavaVM() }",
}

func TestEachKind(t *testing.T) {
	for _, program := range programs {
		var got, want []string
		lines := strings.Split(program, " / ")
		for i, line := range lines {
			if _, kind, warned := strings.Cut(line, " // "); warned {
				want = append(want, fmt.Sprint(i+1, " ", kind))
			}
		}
		s := testkit.Scenario(strings.Join(lines, "\n"))
		all := warnings(explore(t, s, search.Options{}, s.VMs...))
		for _, w := range all {
			got = append(got, fmt.Sprint(w.Line, " ", w.Kind))
		}
		if slices.Sort(got); !slices.Equal(slices.Compact(got), want) {
			t.Errorf("%s\ngot %v", program, all)
		}
	}
}

func TestWhatASearchCutShortHasNotReachedIsNoWarning(t *testing.T) {
	s := testkit.Scenario("thread t { Thread.yield() }; actor a { t.start(); t.join() }\nthread u { Thread.yield() }")
	if got := warnings(explore(t, s, search.Options{MaxStates: 2}, spec.HotSpot8)); len(got) != 1 || got[0].Line != 2 {
		t.Errorf("want only u, which no statement starts: %v", got)
	}
}

func TestAClaimThatTheChosenVMLeavesOut(t *testing.T) {
	s := testkit.Scenario("var x = 0; actor a { x = 1 }\nnever x == 1 on hotspot8")
	if got := warnings(explore(t, s, search.Options{}, spec.HotSpot17)); len(got) != 1 || got[0].Kind != "unjudged-claim" {
		t.Errorf("got %v", got)
	}
}

func TestTheBuiltInScenariosHaveNone(t *testing.T) {
	for _, s := range scenarios.All() {
		results := explore(t, s, search.Options{}, s.VMs...)
		got := warnings(results)
		for i, vm := range s.VMs {
			// On a JamVM alone, some rightly say that their claims for HotSpot were not judged.
			if vm.Release() != 0 {
				got = append(got, warnings(results[i:i+1])...)
			}
		}
		if len(got) > 0 {
			t.Errorf("%s: %v", s.Name, got)
		}
	}
}

func TestReductionsChangeNoWarning(t *testing.T) {
	random, compared, warned := rand.New(rand.NewPCG(1, 0)), 0, 0
	draws := testkit.Size(200, 5000)
	for range draws {
		vm := spec.VMs()[random.IntN(len(spec.VMs()))]
		s := draw.Scenario(random.IntN, vm, draw.Options{})
		full := explore(t, s, search.Options{NoReduce: true, MaxStates: 20_000, Workers: 1}, vm)
		if full[0].Stopped != "" {
			continue
		}
		// That warning is about the hang that is shown, which need not be the same one.
		aboutTheTrace := func(w spec.Warning) bool { return w.Kind == "daemon-hang" }
		want := slices.DeleteFunc(warnings(full), aboutTheTrace)
		if got := slices.DeleteFunc(warnings(explore(t, s, search.Options{Workers: 1}, vm)), aboutTheTrace); !slices.Equal(got, want) {
			t.Fatalf("on %s:\n%s\nreduced: %v\nfull: %v", vm, s.Source, got, want)
		}
		compared, warned = compared+1, warned+min(len(want), 1)
	}
	if t.Logf("%d compared, %d with a warning", compared, warned); compared < draws/2 || warned < draws/10 {
		t.Error("too few")
	}
}

// The values that the warnings allow a term must include all that the model gives it.
func TestAClaimWithAWitnessIsNeverCalledVacuous(t *testing.T) {
	random, all := rand.New(rand.NewPCG(2, 0)), scenarios.All()
	for range 300 {
		all = append(all, draw.Scenario(random.IntN, spec.VMs()[random.IntN(len(spec.VMs()))], draw.Options{NoClaims: true}))
	}
	for _, s := range all {
		claims := map[string]bool{}
		for _, r := range explore(t, s, search.Options{MaxStates: 5000, Workers: 1}, s.VMs...) {
			for _, o := range r.Outcomes {
				for i, e := range s.Observables() {
					claims[fmt.Sprintf("\npossible %s == %s", e, o[i])] = true
				}
			}
		}
		for claim := range claims {
			for _, w := range warn.Scenario(testkit.Scenario(s.Source + claim)) {
				if strings.Contains(w.Text, "is never true") {
					t.Fatalf("%s%s\n%v", s.Source, claim, w)
				}
			}
		}
	}
}

func ExampleScenario() {
	for _, w := range warn.Scenario(testkit.Scenario("thread t { }\nactor a { alive = t.isAlive() }\nnever alive == 1")) {
		fmt.Println(w.Line, w.Kind)
	}
	// Output: 3 vacuous-claim
}
