package tlc_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/threadlife/check/internal/draw"
	"example.com/threadlife/check/search"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

// model is an exported machine, which TLC can be asked about with other configurations.
type model struct {
	*testing.T
	dir, name string
	// constants is the configuration up to what it checks, and checks is the rest.
	constants, checks string
}

func export(t *testing.T, m *sm.Machine) model {
	if os.Getenv("THREADLIFE_TLC") == "" {
		t.Skip("THREADLIFE_TLC names no command")
	}
	name, module, config, err := m.TLA()
	if err != nil {
		t.Fatal(err)
	}
	constants, checks, _ := strings.Cut(config, "INVARIANTS")
	exported := model{t, t.TempDir(), name, constants, "INVARIANTS" + checks}
	exported.write(".tla", module)
	return exported
}

func (m model) write(extension, text string) {
	if err := os.WriteFile(filepath.Join(m.dir, m.name+extension), []byte(text), 0o600); err != nil {
		m.Fatal(err)
	}
}

var (
	distinct = regexp.MustCompile(`(\d+) distinct states found, 0 states left`)
	refuted  = regexp.MustCompile(`Invariant \w+ is violated|invariant of \w+ is equal to FALSE|Temporal propert\w+ .*violated|No state is a witness`)
)

// check reports whether all holds. If it does, it also returns the number of states.
func (m model) check(checks string) (holds bool, states int64) {
	m.write(".cfg", m.constants+checks)
	words := append(strings.Fields(os.Getenv("THREADLIFE_TLC")), m.name+".tla")
	c := exec.CommandContext(m.Context(), words[0], words[1:]...)
	c.Dir = m.dir
	out, _ := c.CombinedOutput() // what it printed says more
	if refuted.Match(out) {
		return false, 0
	}
	count := distinct.FindAllSubmatch(out, -1)
	if count == nil || !bytes.Contains(out, []byte("No error has been found")) || bytes.Contains(out, []byte("Error:")) {
		m.Fatalf("TLC failed:\n%s", out)
	}
	states, _ = strconv.ParseInt(string(count[len(count)-1][1]), 10, 64)
	return true, states
}

// disagreement says where TLC and the search part: in the verdict, the number of states, a livelock,
// an invariant or a claim.
func disagreement(exported model, m *sm.Machine) string {
	livelock := false
	ours := search.Explore(exported.Context(), m, search.Options{NoReduce: true, OnHang: func(states []sm.State) {
		livelock = livelock || m.Fate(states[0]) == sm.Running
	}})
	holds, states := exported.check(exported.checks)
	// The configuration says that it leaves the verdict on an expected hang open, if a run may loop.
	open := strings.Contains(exported.checks, `\* PROPERTY`)
	if holds != (ours.Verdict == spec.Pass) && !open {
		return fmt.Sprintf("the search says %s, and TLC that all holds: %t", ours.Verdict, holds)
	}
	if !holds || open {
		var ends bool
		if ends, states = exported.check("PROPERTY Termination"); ends == livelock {
			return fmt.Sprintf("the search finds a livelock: %t, and TLC does not agree", livelock)
		} else if !ends {
			_, states = exported.check("")
		}
	}
	if states != ours.States {
		return fmt.Sprintf("the search has %d states, and TLC %d", ours.States, states)
	}
	if holds {
		return ""
	}
	return disagreementInDetail(exported, ours)
}

func disagreementInDetail(exported model, ours *search.Result) string {
	var broken []string
	for _, v := range ours.Violations {
		if !v.Expected && v.Trace.Cycle == nil {
			broken = append(broken, strings.ReplaceAll(string(v.Name), "-", "_"))
		}
	}
	for i, c := range ours.Claims {
		if c.Verdict == spec.Fail && c.Trace != nil {
			broken = append(broken, fmt.Sprint("Claim", i+1))
		}
	}
	kept := "INVARIANTS"
	for _, line := range regexp.MustCompile(`(?m)^    \w+$`).FindAllString(exported.checks, -1) {
		// Of a deadlock and a livelock, the search reports only the nearer.
		if name := strings.TrimSpace(line); !slices.Contains(broken, name) && (name != "progress" || ours.Violation(spec.Progress) == nil) {
			kept += line
		}
	}
	if holds, _ := exported.check(kept); !holds {
		return fmt.Sprintf("TLC finds more broken than %v", broken)
	}
	for _, name := range broken {
		if holds, _ := exported.check("INVARIANT " + name); holds {
			return "TLC finds that " + name + " holds"
		}
	}
	return ""
}

func agree(t *testing.T, p *sm.Protocol, s *spec.Scenario) {
	m, err := sm.Compile(p, s)
	if err != nil {
		t.Fatal(err)
	}
	exported := export(t, m)
	t.Parallel()
	if r := search.Explore(t.Context(), m, search.Options{NoReduce: true, MaxStates: 20_000}); r.Stopped != "" {
		t.Skip("the search stops, for", r.Stopped)
	}
	if differs := disagreement(exported, m); differs != "" {
		t.Errorf("%s\n%s", differs, s.Source)
	}
}

func TestBuiltInScenarios(t *testing.T) {
	for i, s := range scenarios.All() {
		for j, vm := range s.VMs {
			if testkit.Full() || i%8 == 0 && j == 0 {
				t.Run(s.Name+"/"+string(vm), func(t *testing.T) { agree(t, testkit.Must(vms.Protocol(vm)), s) })
			}
		}
	}
}

func TestMutants(t *testing.T) {
	for _, name := range []string{"double-start", "attach-restart", "restart-after-exit"} {
		for _, mutation := range []spec.Mutation{"drop:start.status-guard", "drop:start.eetop-guard", "drop:start.notify-child"} {
			t.Run(name+"/"+string(mutation), func(t *testing.T) {
				agree(t, testkit.Must(vms.Protocol(spec.HotSpot8, mutation)), scenarios.Must(name))
			})
		}
	}
}

func TestFairnessAndValues(t *testing.T) {
	for name, text := range map[string]string{
		"a spin that ends":            "var x = true; actor a { while (x) { } }; actor b { x = false }",
		"a spin that does not":        "var x = true; actor a { while (x) { } }; actor b { r = x }",
		"a loop that does not":        "var x = 0; actor a { while (x < 2) { x = 1; x = 0 } }",
		"a lock that is often free":   "var x = true; lock m; actor a { while (x) { synchronized (m) { } } }; actor b { synchronized (m) { x = false } }",
		"a late stop":                 "thread t { while (true) { } }; actor a { t.start(); t.stop(); t.join() }",
		"a fault that ends no hang":   "fault spurious a; actor a { LockSupport.park() }",
		"an expected livelock":        "actor a { while (true) { Thread.yield() } }; violates progress",
		"a deadlock in another place": "actor a { LockSupport.park() }; violates progress at a sleep.park",
		"booleans beside numbers":     "var x = true; var n = 0; actor a { r = x; if (r == 1) { n = 9 }; r = 1; q = r + 1; r = r == 1; n = q }; actor b { x = false }; always n == 2",
		"a claim with no witness":     "var x = 0; actor a { x = 1 }; possible x == 2",
		"names that TLA+ has taken":   "var pc = 0; var Init = true; thread IF { pc = 1 }; actor WF_x { IF.start(); vars = pc; Init = false }; possible vars == 1",
	} {
		t.Run(name, func(t *testing.T) { agree(t, testkit.Must(vms.Protocol(spec.HotSpot8)), testkit.Scenario(text)) })
	}
}

func TestOwnProtocols(t *testing.T) {
	for protocol, scenario := range map[string]string{
		"cpython/cpython": "cpython/double-start", "latch/latch": "latch/workers", "stack/stack": "stack/two-pushes",
	} {
		t.Run(protocol, func(t *testing.T) {
			p := testkit.Must(vms.Load("../../examples/" + protocol + ".protocol"))
			text := testkit.Must(os.ReadFile("../../examples/" + scenario + ".threads"))
			agree(t, p, testkit.Must(sm.Vocabulary(p).ParseScenario("test", bytes.NewReader(text))))
		})
	}
}

func TestDrawnPrograms(t *testing.T) {
	n := testkit.Size(10, 150)
	for seed := range n {
		vm := spec.VMs()[seed%len(spec.VMs())]
		s := draw.Scenario(rand.New(rand.NewPCG(uint64(seed), 11)).IntN, vm, draw.Options{Statements: 5})
		t.Run(fmt.Sprint(seed), func(t *testing.T) { agree(t, testkit.Must(vms.Protocol(vm)), s) })
	}
}

func TestAWrongExportIsNoticed(t *testing.T) {
	m := testkit.Must(vms.Compile(testkit.Scenario("var x = true; actor a { while (x) { Thread.yield() } }; actor b { x = false }"), spec.HotSpot8))
	_, module, _, _ := m.TLA()
	for defect, edit := range map[string][2]string{"no fairness": {`/\ Fairness`, ""}, "a lost store": {"x' = FALSE", "x' = x"}} {
		exported := export(t, m)
		if exported.write(".tla", strings.Replace(module, edit[0], edit[1], 1)); disagreement(exported, m) == "" {
			t.Errorf("%s goes unnoticed", defect)
		}
	}
}
