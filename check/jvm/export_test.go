package jvm

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
)

func exported(s *spec.Scenario, vm spec.VM) string {
	var b strings.Builder
	return testkit.Must(&b, Export(&b, s, vm)).String()
}

func TestExportReadsAsTheScenario(t *testing.T) {
	own, _, _ := strings.Cut(exported(everything(), spec.HotSpot17), "\n// The rest is the same")
	testkit.Golden(t, "everything.java.txt", own)
}

// reproduce does what the header of an exported file says, for one trial.
func reproduce(t *testing.T, j *JDK, s *spec.Scenario, vm spec.VM) (string, error) {
	t.Helper()
	dir, source := t.TempDir(), exported(s, vm)
	if err := os.WriteFile(filepath.Join(dir, "Repro.java"), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	recipe := regexp.MustCompile(`(?m)^// Save this file.*\n//\n((?://     .*\n)+)`).FindStringSubmatch(source)[1]
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", strings.TrimSpace(strings.ReplaceAll(recipe, "//     ", ""))+" 0")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "JAVA_HOME="+j.kit.Home, "JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1")
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// The claims are made for HotSpot 17, and later releases refute one of them.
func TestTheReproducerRunsAlone(t *testing.T) {
	onEachJDK(t, func(t *testing.T, j *JDK) {
		s := everything()
		s.Name = "*/ \\u000a \n$(touch x)"
		out, err := reproduce(t, j, s, spec.HotSpot17)
		outcome := strings.Split(s.Describe(explore(t, s, j.VM()).Outcomes[0]), " gr")[0] // the console may not be UTF-8
		refuted := strings.Contains(out, "refuted by 1 trials")
		if !strings.Contains(out, "1  "+outcome) || refuted != !j.keepsBooks() || refuted != (err != nil) {
			t.Errorf("%v\n%s\nwant %s", err, out, outcome)
		}
	})
}

func TestEveryBuiltInExports(t *testing.T) {
	if !testkit.Full() {
		t.Skip("THREADLIFE_FULL=1 builds and runs them all")
	}
	all := jdks(t)
	for i, s := range scenarios.All() {
		j := all[i%len(all)]
		if !slices.Contains(s.VMs, j.VM()) {
			continue
		}
		if model := explore(t, s, j.VM()); model.Violation(spec.Progress) == nil && model.Violation(spec.NoUseAfterFree) == nil {
			if out, err := reproduce(t, j, s, j.VM()); err != nil {
				t.Errorf("%s on %s: %v\n%s", s.Name, j, err, out)
			}
		}
	}
}

func TestExportRefusesWhatAVMLacks(t *testing.T) {
	if err := Export(io.Discard, scenarios.Must("virtual-loser"), spec.HotSpot17); !errors.Is(err, ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}
