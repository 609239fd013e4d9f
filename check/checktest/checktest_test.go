package checktest_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/threadlife/check/checktest"
	"example.com/threadlife/check/run"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/spec"
)

func TestImpl(t *testing.T) {
	trials := testkit.Size(4, 200)
	for _, vm := range spec.VMs() {
		t.Run(string(vm), func(t *testing.T) {
			if testing.Short() && vm != spec.HotSpot8 && vm != spec.HotSpot25 {
				t.Skip("-short")
			}
			factory, err := run.Impl(vm)
			if err != nil {
				t.Fatal(err)
			}
			checktest.Runtime(t, vm, factory, trials)
		})
	}
}

// spy keeps a test's errors to itself.
type spy struct {
	testing.TB
	errors, logs string
}

func (s *spy) Error(args ...any) { s.errors += fmt.Sprint(args...) }

func (s *spy) Log(args ...any) { s.logs += fmt.Sprint(args...) }

func TestScenarioLogsItsWarnings(t *testing.T) {
	s := &spy{TB: t}
	if checktest.Scenario(s, "../warn/testdata/wrong-exception.threads"); s.errors != "" || !strings.Contains(s.logs, "warning: vacuous-claim") {
		t.Errorf("it failed with %q, and logged %q", s.errors, s.logs)
	}
}

func TestScenario(t *testing.T) {
	const program = "thread t { }\nactor a { t.start(); alive = t.isAlive() }\n"
	for name, c := range map[string]struct{ text, want string }{
		"true claim":      {program + "possible alive == false", ""},
		"false claim":     {program + "always alive == true", "(ends)"},
		"bad syntax":      {program + "always alive ==", "own.threads:3:"},
		"not for this VM": {"vms hotspot8\nvirtual thread t { }", "on hotspot8"},
	} {
		file := filepath.Join(t.TempDir(), "own.threads")
		if err := os.WriteFile(file, []byte(c.text), 0o600); err != nil {
			t.Fatal(err)
		}
		s := &spy{TB: t}
		if checktest.Scenario(s, file); (s.errors == "") != (c.want == "") || !strings.Contains(s.errors, c.want) {
			t.Errorf("%s: got %q, want %q", name, s.errors, c.want)
		}
	}
}

func TestScenarioTakesJava(t *testing.T) {
	const folder = "../../examples/java/guava-lock-order"
	for path, want := range map[string]string{
		folder + "/Fixed.java": "", folder + "/Buggy.java": "which timer holds", folder: "Buggy.java on hotspot25: FAIL",
		"../../examples/java/SetDaemonRace.java": "outside the subset", "../../examples/latch": "has no .java file",
	} {
		s := &spy{TB: t}
		if checktest.Scenario(s, path); (s.errors == "") != (want == "") || !strings.Contains(s.errors, want) {
			t.Errorf("%s: got %q, want %q", path, s.errors, want)
		}
	}
}

// TestFromAnotherModule copies the example out of the checkout and runs its tests there, as it is
// and then with a defect.
func TestFromAnotherModule(t *testing.T) {
	if testing.Short() {
		t.Skip("-short")
	}
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err = os.CopyFS(dir, os.DirFS(filepath.Join(root, "examples/runtime"))); err != nil {
		t.Fatal(err)
	}
	goTool := func(args ...string) (string, error) {
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	if out, err := goTool("mod", "edit", "-replace", "example.com/threadlife="+root); err != nil {
		t.Fatal(out, err)
	}
	out, err := goTool("test", "-v", "-vet=off")
	if err != nil || !strings.Contains(out, "--- PASS: TestRuntime/double-start") || !strings.Contains(out, "--- PASS: TestHandOff") {
		t.Fatalf("%v\n%s", err, out)
	}

	source := filepath.Join(dir, "green.go")
	code, err := os.ReadFile(source)
	if err == nil {
		err = os.WriteFile(source, []byte(strings.Replace(string(code), "t.state == spec.New", "t.state != spec.Runnable", 1)), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	if out, err = goTool("test", "-vet=off", "-run", "TestRuntime/restart-after-exit"); err == nil || !strings.Contains(out, "r=ok t.runs=2") {
		t.Errorf("a runtime that restarts dead threads: %v\n%s", err, out)
	}
}
