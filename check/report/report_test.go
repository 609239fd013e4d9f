package report_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"example.com/threadlife/check/report"
	"example.com/threadlife/check/search"
	"example.com/threadlife/check/trial"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/vms"
)

func explore(t *testing.T, s *spec.Scenario, options search.Options, mutations ...spec.Mutation) (results []*search.Result) {
	t.Helper()
	for _, vm := range s.VMs {
		m, err := vms.Compile(s, vm, mutations...)
		if err != nil {
			t.Fatal(err)
		}
		results = append(results, search.Explore(t.Context(), m, options))
	}
	return results
}

func inline(t *testing.T, name, source string) *spec.Scenario {
	t.Helper()
	s, err := spec.ParseScenario(name, strings.NewReader("vms hotspot8\n"+source))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func fitsThePage(t *testing.T, text string) {
	t.Helper()
	for line := range strings.Lines(text) {
		if n := utf8.RuneCountInString(strings.TrimSuffix(line, "\n")); n > 100 || strings.HasSuffix(line, " \n") {
			t.Errorf("%d columns: %q", n, line)
		}
	}
}

func TestLayout(t *testing.T) {
	full := search.Options{NoReduce: true}
	for name, results := range map[string][]*search.Result{
		"attach-race":   explore(t, scenarios.Must("attach-restart"), full, "drop:start.eetop-guard")[:1],
		"three-threads": explore(t, scenarios.Must("double-start"), full, "unlock:t.monitor@start")[3:4],
		"by-vm":         explore(t, scenarios.Must("interrupt-before-start"), full),
		"all-vms":       explore(t, scenarios.Must("dead-means-terminated"), full),
		"incomplete":    explore(t, scenarios.Must("double-start"), search.Options{NoReduce: true, MaxStates: 20})[:1],
		"deadlock": explore(t, inline(t, "deadlock", `lock m; lock n
			actor a { synchronized (m) { synchronized (n) { } } }
			actor b { synchronized (n) { synchronized (m) { } } }`), full),
		"bare-violates": explore(t, inline(t, "bare", "actor a { LockSupport.park() }; violates progress"), full),
		"livelock":      explore(t, inline(t, "livelock", "var done = false; actor a { while (!done) { Thread.yield() } }"), full),
		"claim": explore(t, inline(t, "lost-update", `var x = 0
			actor a { x = x + 1 }; actor b { x = x + 1 }; always x == 2; possible x == 3`), full),
	} {
		var text strings.Builder
		report.Result(&text, results...)
		testkit.Golden(t, name+".txt", text.String())
		fitsThePage(t, text.String())
	}
}

func TestOnlyAFailureThatLiesInTheVMShowsItsSteps(t *testing.T) {
	const pair = "thread a { %s }; thread b { %s }; actor main { a.start(); b.start(); a.join(); b.join() }\n"
	for source, inVM := range map[string]bool{
		"lock m; lock n\n" + fmt.Sprintf(pair, "synchronized (m) { synchronized (n) { } }", "synchronized (n) { synchronized (m) { } }"):        false,
		"var x = 0\n" + fmt.Sprintf(pair, "x = x + 1", "x = x + 1") + "always x == 2":                                                           false,
		"thread t { }; actor a { t.start() }; actor b { r = t.isAlive(); s = t.getState() }; never r == true && s == NEW":                       true,
		"thread t { }; actor a { t.start() }; actor b { n = group.activeCount(); r = t.isAlive(); s = t.getState() }; never n == 1 && s == NEW": true,
	} {
		results := explore(t, inline(t, "folded", source), search.Options{})
		var folded, unfolded strings.Builder
		report.Result(&folded, results...)
		report.Steps(&unfolded, false, results...)
		if strings.Contains(folded.String(), "start.create") != inVM || !strings.Contains(unfolded.String(), "start.create") {
			t.Errorf("%s\n%s", source, &folded)
		}
		if lines := strings.Count(folded.String(), "\n"); !inVM && lines > 22 {
			t.Errorf("%d lines:\n%s", lines, &folded)
		}
	}
}

func TestEveryBuiltInFitsThePage(t *testing.T) {
	for _, s := range scenarios.All() {
		var text strings.Builder
		results := explore(t, s, search.Options{})
		report.Result(&text, results...)
		report.Witnesses(&text, results...)
		fitsThePage(t, text.String())
	}
}

func TestOutcomesAreNamedWhenTheyTookTheMemory(t *testing.T) {
	r := explore(t, inline(t, "many", "actor a { r = 1 }"), search.Options{})[0]
	r.Verdict, r.Stopped, r.Partial, r.Unlisted = spec.Incomplete, "memory", true, 19_999
	var text strings.Builder
	report.Result(&text, r)
	if words := strings.Join(strings.Fields(text.String()), " "); !strings.Contains(words, "Its 20,000 outcomes took memory too.") {
		t.Error(&text)
	}
}

func TestTrialsLayout(t *testing.T) {
	var text strings.Builder
	report.Trials(&text, "a runtime", &trial.Table{
		Scenario: scenarios.Must("restart-after-exit"), VM: spec.HotSpot8, Verdict: spec.Fail, Trials: 1501, Judged: 1400, Illegal: 1, Finding: "thread t: ...\n  It needs ...",
		Warnings: []spec.Warning{{Kind: "program-hung", Text: "The program hung in 1 of 1,501 trials."}},
		Rows: []trial.Row{
			{Outcome: spec.Outcome{spec.IllegalThreadState, "1"}, Count: 1499, Model: spec.Pass},
			{Outcome: spec.Outcome{spec.OutOfMemory, "1"}, Model: spec.Pass},
			{Outcome: spec.Outcome{spec.OK, "2"}, Count: 1, Model: spec.Fail},
			{Hang: "a is in t.join()", Count: 1, Model: spec.Incomplete},
		},
	})
	testkit.Golden(t, "trials.txt", text.String())
}

func ExampleTable() {
	report.Table(os.Stdout, [][]string{{"Step", "Function"}, {"start.status-guard", "Thread.start"}})
	// Output:
	// Step                Function
	// start.status-guard  Thread.start
}
