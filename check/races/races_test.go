package races

import (
	"context"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"example.com/threadlife/spec"
)

func check(ctx context.Context, t *testing.T, r Race) *Finding {
	t.Helper()
	f, err := r.Check(ctx)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func reportOf(f *Finding) string {
	var text strings.Builder
	f.Report(&text)
	return text.String()
}

func TestEachRaceIsFoundAsItsSourceDescribes(t *testing.T) {
	faults := []string{
		"one-native-thread", "never ran == true", "group-destroyed", "no-use-after-free", "running-is-alive",
		"invariant listed != NullPointerException", "no-null-dereference", "status-has-storage", "no-use-after-free",
		"dead-has-no-group", "always done == true", "progress", "progress", "progress", "no-use-after-free", "start-once",
		"invariant r1 != IllegalThreadStateException && r2 != IllegalThreadStateException",
	}
	all := All()
	if len(all) != len(faults) {
		t.Fatalf("the gallery has %d entries, want %d", len(all), len(faults))
	}
	for i, r := range all {
		t.Run(r.ID, func(t *testing.T) {
			f := check(t.Context(), t, r)
			if f.Verdict != spec.Pass || f.Faulty.Fault != faults[i] || f.Fixed.Fault != "" || f.Fixed.result.Stopped != "" {
				t.Fatalf("want %q in the faulty version only:\n%s", faults[i], reportOf(f))
			}
			if _, err := f.Faulty.result.Machine.Follow(f.Faulty.Schedule); err != nil {
				t.Error(err)
			}
			var key []int
			for _, e := range f.Ordering {
				key = append(key, e.Steps...)
			}
			if len(key) < 2 || !slices.IsSorted(key) {
				t.Errorf("the key steps are at %v", key)
			}
			if r.Caveat == "" || r.Runtime == "" || len(r.Sources) == 0 || len(r.Reports) == 0 {
				t.Error("an entry needs its caveat, runtime, sources and reports")
			}
			for line := range strings.Lines(reportOf(f)) {
				if utf8.RuneCountInString(strings.TrimSuffix(line, "\n")) > 100 {
					t.Errorf("too wide: %s", line)
				}
			}
		})
	}
}

func TestAWrongEntryFails(t *testing.T) {
	for name, spoil := range map[string]func(*Race){
		"the fix does not help":    func(r *Race) { r.fixed.protocol = r.faulty.protocol },
		"there is no fault":        func(r *Race) { r.faulty.protocol = r.fixed.protocol },
		"the fault is another":     func(r *Race) { r.faulty.breaks = spec.OneNativeThread },
		"the order is another":     func(r *Race) { r.ordering[1], r.ordering[2] = r.ordering[2], r.ordering[1] },
		"another actor takes part": func(r *Race) { r.ordering[0].steps = []string{"i interrupted.read"} },
		"a control is unsafe":      func(r *Race) { r.controls = []version{{"", r.faulty.scenario, r.faulty.protocol, ""}} },
	} {
		r := erasedInterrupt()
		spoil(&r)
		if f := check(t.Context(), t, r); f.Verdict != spec.Fail || !strings.Contains(reportOf(f), "NOT AS DESCRIBED") {
			t.Errorf("%s, and yet:\n%s", name, reportOf(f))
		}
	}
}

func TestACancelledCheckIsIncomplete(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if f := check(ctx, t, stopInCleanUp()); f.Verdict != spec.Incomplete || !strings.Contains(reportOf(f), "unknown") {
		t.Error(reportOf(f))
	}
}

func TestFind(t *testing.T) {
	for id, want := range map[string]int{"4": 4, "eetop-before-list": 4, "jdk-8305670": 4, "JDK-6566340": 1, "18": 0, "": 0} {
		if r, err := Find(id); r.Number != want || (err != nil) != (want == 0) {
			t.Errorf("Find(%q) is entry %d, %v; want entry %d", id, r.Number, err, want)
		}
	}
}
