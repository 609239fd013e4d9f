package coverage_test

import (
	"path/filepath"
	"slices"
	"testing"

	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
)

// Each of these scenarios claims what a real JVM was seen to do, and its comment says how often.
func TestTheModelDoesWhatWasMeasured(t *testing.T) {
	files, _ := filepath.Glob("../../testdata/measured/*/*.threads")
	if len(files) == 0 {
		t.Fatal("there are no measured scenarios")
	}
	for _, file := range files {
		s, err := scenarios.Load(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, vm := range s.VMs {
			if r := explore(t, s, vm); r.Verdict != spec.Pass {
				t.Errorf("%s on %s: %s", file, vm, r.Verdict)
			}
		}
	}
}

func TestCountStackFramesGoesIn22(t *testing.T) {
	s := testkit.Scenario("thread t { }; actor a { frames = t.countStackFrames(); held = t.suspend() }")
	for vm, want := range map[spec.VM]spec.Outcome{
		spec.HotSpot21: {spec.UnsupportedOperation, spec.UnsupportedOperation},
		"hotspot22":    {spec.NoSuchMethod, spec.UnsupportedOperation},
		"hotspot23":    {spec.NoSuchMethod, spec.NoSuchMethod},
	} {
		if got := explore(t, s, vm).Outcomes; len(got) != 1 || !slices.Equal(got[0], want) {
			t.Errorf("%s gives %v, want %v", vm, got, want)
		}
	}
	if slices.Contains(spec.VMs(), "hotspot22") {
		t.Error("hotspot22 is in the default list of VMs")
	}
}
