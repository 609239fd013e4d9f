package spin_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/threadlife/check/internal/draw"
	"example.com/threadlife/check/search"
	"example.com/threadlife/check/spin"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

func ExampleRead() {
	fmt.Println(spin.Read("State-vector 28 byte, depth reached 44, errors: 0\n      269 states, stored\n"))
	// Output: 269 true <nil>
}

func TestASearchCutShortIsNoPass(t *testing.T) {
	for _, report := range []string{"", "error: max search depth too small\nerrors: 0\n 9 states, stored"} {
		if _, safe, err := spin.Read(report); safe || err == nil {
			t.Errorf("%q reads as finished", report)
		}
	}
}

func needSPIN(t *testing.T) {
	t.Helper()
	for _, program := range []string{"spin", "gcc"} {
		if _, err := exec.LookPath(program); err != nil {
			testkit.Missing(t, program)
		}
	}
}

func compile(t *testing.T, name, text string) *sm.Machine {
	t.Helper()
	s, err := spec.ParseScenario(name, strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	m, err := vms.Compile(s, spec.HotSpot8)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// The hang lies deeper than pan goes by default.
func TestTheRecipeInAnExportCannotPassByStoppingShort(t *testing.T) {
	needSPIN(t)
	t.Parallel()
	m := compile(t, "deep", `var x = 0; var y = 0
		actor a { while (y < 20) { x = 0; while (x < 250) { x = x + 1 }; y = y + 1 }; LockSupport.park() }`)
	text, err := m.Promela()
	dir := t.TempDir()
	if err != nil || os.WriteFile(filepath.Join(dir, "FILE"), []byte(text), 0o600) != nil {
		t.Fatal("cannot export", err)
	}
	recipe := regexp.MustCompile(`spin -o2 .*(\./pan.* -m)\d+`).FindStringSubmatch(text)
	for _, c := range [][2]string{{recipe[0], "assertion violated"}, {recipe[1] + "100", "depth limit reached"}} {
		sh := exec.CommandContext(t.Context(), "sh", "-c", strings.Replace(c[0], "-O2", "-O0", 1))
		sh.Dir = dir
		if out, _ := sh.CombinedOutput(); !strings.Contains(string(out), c[1]) || !strings.Contains(string(out), "errors: 1") {
			t.Errorf("%s printed\n%s", c[0], out)
		}
	}
}

// agree holds SPIN to our verdict and, where nothing breaks, to our number of states.
func agree(t *testing.T, m *sm.Machine) {
	needSPIN(t)
	t.Parallel()
	ours := search.Explore(t.Context(), m, search.Options{NoReduce: true})
	theirs, err := spin.Verify(t.Context(), m)
	if err != nil {
		t.Fatal(err, m.Scenario().Source)
	}
	var broken []spec.InvariantName
	for _, v := range ours.Violations {
		if v.Trace.Cycle == nil {
			broken = append(broken, v.Name)
		}
	}
	if ours.Err != nil {
		broken = append(broken, sm.ValueRange)
	}
	if broken == nil && theirs != (spin.Result{States: ours.States}) || broken != nil && !slices.Contains(broken, theirs.Broken) {
		t.Errorf("we find %d states and %v broken; SPIN finds %+v\n%s", ours.States, broken, theirs, m.Scenario().Source)
	}
}

func TestBuiltInScenariosAndGuardMutants(t *testing.T) {
	quick := []string{"double-start/hotspot8/", "attach-restart/hotspot21/drop:start.eetop-guard"}
	seen := map[string]bool{}
	for _, s := range scenarios.All() {
		for _, vm := range s.VMs {
			for _, mutation := range []spec.Mutation{"", "drop:start.status-guard", "drop:start.eetop-guard"} {
				name, mutations := fmt.Sprintf("%s/%s/%s", s.Name, vm, mutation), slices.DeleteFunc([]spec.Mutation{mutation}, func(m spec.Mutation) bool { return m == "" })
				if !testkit.Full() && !slices.Contains(quick, name) || vm.Release() == 0 && mutation == "drop:start.eetop-guard" { // JamVM has none
					continue
				}
				m, err := vms.Compile(s, vm, mutations...)
				if err != nil {
					t.Fatal(err)
				}
				// Many are the same model under another heading.
				text, err := m.Promela()
				if _, model, _ := strings.Cut(text, "*/"); err != nil || !seen[model] {
					seen[model] = true
					t.Run(name, func(t *testing.T) { agree(t, m) })
				}
			}
		}
	}
	if len(seen) < len(quick) {
		t.Errorf("only %d models were checked", len(seen))
	}
}

func TestCornersOfTheLanguage(t *testing.T) {
	for i, text := range []string{
		// A register holds true, 1 or a word; a fault is possible in a final state; the VM exits.
		`var n = 0; var flag = false; fault spurious b; fault create t; thread t { }
		 daemon actor b { if (flag) { r = 1 } else { r = true }; if (n > 0) { r = NEW }
			if (r == 1) { n = r + 1 }; if (r < 2 || r == true) { n = r + 3 }; LockSupport.park(); while (true) { } }
		 actor a { flag = true; n = 1; t.start(); destroyJavaVM() }`,
		"fault spurious a; actor a { LockSupport.park() }",
		"actor a { LockSupport.park() }",
		"actor a { }",
		"var x = 255; actor a { x = x + 1 }",
		"var größe = 0; var gr_e = 1; var timeout_ = true; actor init { größe = gr_e; run_ = größe /* */ + 1 }",
	} {
		if i > 0 && !testkit.Full() {
			break
		}
		m := compile(t, "corner", text)
		t.Run(fmt.Sprint(i), func(t *testing.T) { agree(t, m) })
	}
}

func TestDrawnScenarios(t *testing.T) {
	if !testkit.Full() {
		t.Skip("needs THREADLIFE_FULL=1")
	}
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 56 {
		vm := spec.VMs()[i%len(spec.VMs())]
		m, err := vms.Compile(draw.Scenario(random.IntN, vm, draw.Options{}), vm)
		if err != nil {
			t.Fatal(err)
		}
		if search.Explore(t.Context(), m, search.Options{NoReduce: true, MaxStates: 200_000}).Stopped == "" {
			t.Run(fmt.Sprint(i), func(t *testing.T) { agree(t, m) })
		}
	}
}

func TestClaimsAreExported(t *testing.T) {
	needSPIN(t)
	t.Parallel()
	const program = "var x = 0; actor a { x = x + 1 }; actor b { x = x + 1 }\n"
	for _, c := range []struct {
		claims, flag string
		fails        bool
	}{
		{"always x >= 1; never x == 3; invariant x < 3; possible x == 1", "", false},
		{"always x == 2", "", true},
		{"invariant x < 2", "", true},
		{"never x == 3; reachable x == 1", "-DWITNESS=2", true},
		{"possible x == 0", "-DWITNESS=1", false},
	} {
		m := compile(t, "claims", program+c.claims)
		text, err := m.Promela()
		sh := exec.CommandContext(t.Context(), "sh", "-c", "spin "+c.flag+" -o2 -a FILE && cc -w -DSAFETY -o pan pan.c && ./pan -w12")
		if sh.Dir = t.TempDir(); err != nil || os.WriteFile(filepath.Join(sh.Dir, "FILE"), []byte(text), 0o600) != nil {
			t.Fatal("cannot export", err)
		}
		out, _ := sh.CombinedOutput()
		if _, safe, err := spin.Read(string(out)); err != nil || safe == c.fails {
			t.Errorf("%s %s: SPIN printed\n%s", c.claims, c.flag, out)
		}
	}
}
