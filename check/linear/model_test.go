package linear_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/threadlife/check/internal/draw"
	"example.com/threadlife/check/linear"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

// bursts gives each thread a rank, and moves the highest that can. Now and then a thread gets a
// new rank, so that one can be left far behind and then catch up at any step of another.
func bursts(random *rand.Rand) func([]sm.Move) sm.Move {
	ranks, steadiness := map[string]int{}, random.IntN(20)+1
	return func(moves []sm.Move) sm.Move {
		random.Shuffle(len(moves), func(i, j int) { moves[i], moves[j] = moves[j], moves[i] })
		for _, move := range moves {
			if ranks[move.Actor] == 0 || random.IntN(steadiness) == 0 {
				ranks[move.Actor] = 1 + random.IntN(1000)
			}
		}
		return slices.MaxFunc(moves, func(a, b sm.Move) int { return ranks[a.Actor] - ranks[b.Actor] })
	}
}

// firstIllegal draws runs of a machine, and explains the first whose history the contract refuses.
func firstIllegal(m *sm.Machine, runs int) string {
	random := rand.New(rand.NewPCG(1, 0))
	for range runs {
		h, _ := walk(m, bursts(random))
		if h == nil {
			continue
		}
		if r := linear.Check(context.Background(), h, linear.Options{}); r.Verdict != spec.Pass {
			var text strings.Builder
			for _, record := range h.Records {
				fmt.Fprintln(&text, record)
			}
			return fmt.Sprintf("on %s:\n%s\n%s\n%s %v", h.VM, m.Scenario().Source, &text, r.Verdict, r.Findings)
		}
	}
	return ""
}

func TestContractAcceptsRunsOfTheBuiltInScenarios(t *testing.T) {
	runs := testkit.Size(10, 500)
	for _, s := range scenarios.All() {
		for _, vm := range s.VMs {
			if illegal := firstIllegal(testkit.Must(vms.Compile(s, vm)), runs); illegal != "" {
				t.Error(s.Name, illegal)
				break
			}
		}
	}
}

func TestContractAcceptsRunsOfDrawnScenarios(t *testing.T) {
	testkit.Rapid(t, 200)
	rapid.Check(t, func(t *rapid.T) {
		vm := rapid.SampledFrom(spec.VMs()).Draw(t, "vm")
		s := draw.Scenario(func(n int) int { return rapid.IntRange(0, n-1).Draw(t, "pick") }, vm, draw.Options{NoClaims: true, Statements: 8})
		m, err := vms.Compile(s, vm)
		if err != nil {
			t.Fatal(err)
		}
		if illegal := firstIllegal(m, 15); illegal != "" {
			t.Fatal(illegal)
		}
	})
}

// Drawn scenarios seldom put several queries into one window. These do little else.
func TestContractAcceptsAThreadWatchedClosely(t *testing.T) {
	testkit.Rapid(t, 100)
	queries := strings.Fields("t.isAlive() t.getState() t.getThreadGroup() t.isInterrupted() t.isDaemon() t.getPriority() " +
		"group.activeCount() group.enumerate(t) Thread.getAllStackTraces(t) t.countStackFrames()")
	changes := append(strings.Fields("t.start() t.interrupt() t.setDaemon(true) t.setPriority(3) t.stop() t.suspend() t.resume() t.join(1) "+
		"LockSupport.unpark(t) t.run()"), "synchronized (t) { t.getState(); t.isAlive() }", "synchronized (group) { t.getState() }")
	own := []string{"Thread.interrupted()", "Thread.sleep(1)", "LockSupport.park()", "synchronized (t) { t.wait() }", "throw"}
	rapid.Check(t, func(t *rapid.T) {
		some := func(calls []string, least, most int) string {
			return strings.Join(rapid.SliceOfN(rapid.SampledFrom(calls), least, most).Draw(t, "calls"), "; ")
		}
		vm := rapid.SampledFrom(spec.VMs()).Draw(t, "vm")
		kinds := []string{"thread t", "attached t via jvmti", "daemon attached t", "fault create t; thread t", "fault attach t; attached t via jvmti"}
		if vm.Release() >= 21 {
			kinds = append(kinds, "fault create t; virtual thread t")
		}
		s, err := spec.ParseScenario("watched", strings.NewReader(fmt.Sprintf("%s { %s }\nactor a { %s; t.start(); %s }\nactor b { %s }\nactor c { %s }",
			some(kinds, 1, 1), some(own, 0, 2), some(changes, 0, 1), some(changes, 0, 2), some(queries, 4, 8), some(slices.Concat(queries, changes), 0, 4))))
		if err != nil {
			t.Fatal(err)
		}
		m, err := vms.Compile(s, vm)
		if err != nil {
			t.Fatal(err)
		}
		if illegal := firstIllegal(m, 40); illegal != "" {
			t.Fatal(illegal)
		}
	})
}

func TestContractRefusesRunsOfMutants(t *testing.T) {
	for _, test := range []struct {
		scenario string
		mutation spec.Mutation
		finding  string
	}{
		{"dead-means-terminated", "drop:exit.set-terminated", "getState"},
		{"under-the-monitor", "unlock:t.monitor@exit", "thread t"},
		{"restart-after-exit", "drop:start.status-guard", "NullPointerException"},
		{"restart-after-exit", "drop:exit.notify", "lost wake-up"},
		{"restart-after-exit", "drop:join.wait", "join"},
		{"interrupt-ends-sleep", "drop:interrupt.set-flag", "sleep"},
		{"stop-before-start", "drop:stop.stillborn", "stopped before its start"},
	} {
		illegal := firstIllegal(testkit.Must(vms.Compile(scenarios.Must(test.scenario), spec.HotSpot8, test.mutation)), 3000)
		if _, findings, _ := strings.Cut(illegal, "fail ["); !strings.Contains(findings, test.finding) {
			t.Errorf("%s with %s: want a finding about %q, got %q", test.scenario, test.mutation, test.finding, illegal)
		}
	}
}
