package examples_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/threadlife/check/search"
	"example.com/threadlife/internal/java"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/internal/web/examples"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

// maxStates keeps each search quick in a browser.
const maxStates = 5_000

func builtIn(vm spec.VM) (*sm.Protocol, error) { return vms.Protocol(vm) }

// verdicts has, for each VM, its verdict and the invariants that break on it.
func verdicts(t *testing.T, e examples.Example) string {
	t.Helper()
	var own, protocols []*sm.Protocol
	for _, vm := range e.VMs {
		protocols = append(protocols, testkit.Must(builtIn(vm)))
	}
	if e.Protocol != "" {
		own = append(own, testkit.Must(sm.Parse("own.protocol", strings.NewReader(e.Protocol), builtIn)))
	}
	var all []string
	for _, p := range append(protocols, own...) {
		var verdict spec.Verdict
		var broken []spec.InvariantName
		if java.IsFile(e.File) {
			var options java.Options
			options.Search.MaxStates = maxStates
			r := testkit.Must(testkit.Must(java.Read(e.File, strings.NewReader(e.Program))).Explore(t.Context(), p, options))
			verdict = r.Verdict
			for _, f := range r.Failures {
				broken = append(broken, f.Invariant)
			}
		} else {
			s := testkit.Must(sm.Vocabulary(own...).ParseScenario(e.File, strings.NewReader(e.Program)))
			r := search.Explore(t.Context(), testkit.Must(sm.Compile(p, s)), search.Options{MaxStates: maxStates})
			verdict = r.Verdict
			for _, v := range r.Violations {
				broken = append(broken, v.Name)
			}
		}
		all = append(all, fmt.Sprint(p.Name(), " ", verdict, " ", broken))
	}
	return strings.Join(all, ", ")
}

// A scenario's claims say what its title does, so it passes, even where it claims that an invariant breaks.
func TestEachExampleDoesWhatItsTitleSays(t *testing.T) {
	want := map[string]string{
		"Two transfers deadlock":                             "hotspot25 fail [progress]",
		"Two visits make a data race":                        "hotspot25 fail [data-race]",
		"A correct producer and consumer":                    "hotspot25 pass []",
		"A pool waits for itself":                            "hotspot25 fail [progress]",
		"A thread is alive and still NEW":                    "hotspot25 fail [assertion]",
		"Java 8 loses an early interrupt, and 25 keeps it":   "hotspot8 fail [progress], hotspot25 pass []",
		"Of two calls of start(), exactly one wins":          "hotspot25 pass []",
		"A thread is TERMINATED and still alive":             "hotspot25 pass []",
		"setDaemon races start(), and the VM never exits":    "hotspot25 pass [progress]",
		"A pinned virtual thread hangs on 21, and not on 25": "hotspot21 pass [progress], hotspot25 pass []",
		"A patch to HotSpot wakes the thread too early":      "hotspot25 pass [], profiler fail [has-buffer]",
		"CPython starts one thread twice":                    "cpython fail [start-once]",
	}
	all := examples.All()
	if len(all) != len(want) {
		t.Errorf("there are %d examples, and %d verdicts", len(all), len(want))
	}
	for _, e := range all {
		if got := verdicts(t, e); got != want[e.Title] {
			t.Errorf("%s: got %s, want %s", e.Title, got, want[e.Title])
		}
	}
}

func TestTheEditsThatExamplesSuggestChangeTheirVerdicts(t *testing.T) {
	byFile := map[string]examples.Example{}
	for _, e := range examples.All() {
		byFile[e.File] = e
	}
	for _, test := range []struct{ file, before, after, want string }{
		{"Visits.java", "static int", "static volatile int", "fail [assertion]"},
		{"Conveyor.java", "while (slot", "if (slot", "fail [uncaught-exception]"},
		{"Conveyor.java", "slot = item;\n        notifyAll();", "slot = item;", "fail [progress]"},
		{"Pool.java", "Pool(1)", "Pool(2)", "pass []"},
	} {
		e := byFile[test.file]
		e.Program = strings.ReplaceAll(e.Program, test.before, test.after)
		if got := verdicts(t, e); got != "hotspot25 "+test.want {
			t.Errorf("%s with %q: got %s, want %s", test.file, test.after, got, test.want)
		}
	}
}
