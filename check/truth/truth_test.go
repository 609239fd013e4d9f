package truth_test

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/threadlife/check/run"
	"example.com/threadlife/check/search"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/vms"
)

// cell is what one JDK did with one operation on one kind of thread.
type cell struct {
	operation, subject string
	vm                 spec.VM
	answer, after      string
}

func (c cell) String() string {
	return fmt.Sprintf("%q on a %s thread on %s", c.operation, c.subject, c.vm)
}

func (c cell) virtual() bool { return strings.HasPrefix(c.subject, "virtual") }

// leftOut says why no scenario can check a cell, if none can.
func (c cell) leftOut() string {
	switch {
	case c.operation == "join(Duration 10ms)":
		return "scenarios have no join(Duration)"
	case c.operation == "group nUnstartedThreads":
		return "a private field, not a call"
	case c.operation == "start" && c.subject == "start_failed":
		return "a fault happens once, and this start fails twice"
	}
	return ""
}

func cells(t *testing.T) (all []cell) {
	t.Helper()
	f, err := os.Open("testdata/truth.tsv")
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	r := csv.NewReader(f)
	r.Comma, r.Comment, r.FieldsPerRecord = '\t', '#', 5
	rows, err := r.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows {
		for subject := range strings.SplitSeq(row[1], ",") {
			for jdk := range strings.SplitSeq(row[2], ",") {
				all = append(all, cell{row[0], subject, spec.VM("hotspot" + jdk), row[3], row[4]})
			}
		}
	}
	return all
}

// docs/tables/calls.md gives these figures.
func TestNoCellIsSkippedSilently(t *testing.T) {
	got := map[string]int{}
	for _, c := range cells(t) {
		got[cmp.Or(c.leftOut(), map[bool]string{true: "model only", false: "model and impl"}[c.virtual()])]++
	}
	want := map[string]int{
		"model and impl":                                   905,
		"model only":                                       148,
		"scenarios have no join(Duration)":                 41,
		"a private field, not a call":                      35,
		"a fault happens once, and this start fails twice": 5,
	}
	if !maps.Equal(got, want) {
		t.Errorf("the cells are %v, want %v", got, want)
	}
}

// A runtime gives the outcomes of a scenario.
type runtime func(t *testing.T, s *spec.Scenario, vm spec.VM) []spec.Outcome

func TestTheModelAgrees(t *testing.T) { agree(t, cells(t), model()) }

func TestTheImplementationAgrees(t *testing.T) {
	agree(t, slices.DeleteFunc(cells(t), cell.virtual), implementation)
}

func TestAWrongModelIsCaught(t *testing.T) {
	all := cells(t)
	// A join that does not wait still gives ok: only the state afterwards shows it.
	for mutation, operation := range map[spec.Mutation]string{"drop:setDaemon.check": "setDaemon(true), isDaemon", "drop:join.wait": "join()"} {
		c := all[slices.IndexFunc(all, func(c cell) bool { return c.operation == operation && c.subject == "running" })]
		if c.check(t, model(mutation)) == nil {
			t.Errorf("%s passes with %s", c, mutation)
		}
	}
}

func model(mutations ...spec.Mutation) runtime {
	return func(t *testing.T, s *spec.Scenario, vm spec.VM) []spec.Outcome {
		t.Helper()
		m, err := vms.Compile(s, vm, mutations...)
		if err != nil {
			t.Fatal(err)
		}
		r := search.Explore(t.Context(), m, search.Options{Workers: 1})
		for _, v := range r.Violations {
			// setDaemon on a thread that has just died is set-daemon-after-join, and has an outcome too.
			if v.Name != spec.DaemonCount {
				t.Errorf("%s breaks %s:\n%s", s.Name, v.Name, s.Source)
			}
		}
		return r.Outcomes
	}
}

// implementation runs trials until the subject has been ready, which may take a fault that only some have.
func implementation(t *testing.T, s *spec.Scenario, vm spec.VM) (outcomes []spec.Outcome) {
	t.Helper()
	factory, err := run.Impl(vm)
	if err != nil {
		t.Fatal(err)
	}
	wanted := testkit.Size(1, 20)
	for trial, err := range run.Trials(t.Context(), s, vm, factory) {
		if err != nil || trial.Hang != "" {
			t.Fatalf("%s: %v %s", s.Name, err, trial.Hang)
		}
		if outcomes = append(outcomes, trial.Outcome); read(s, trial.Outcome, "ready") == "true" {
			wanted--
		}
		if wanted == 0 || len(outcomes) == 10_000 {
			break
		}
	}
	return outcomes
}

func agree(t *testing.T, all []cell, on runtime) {
	t.Helper()
	for _, c := range all {
		if c.leftOut() != "" || testing.Short() && c.vm != spec.HotSpot17 {
			continue
		}
		if err := c.check(t, on); err != nil {
			t.Error(err)
		}
	}
}

// check holds every outcome in which the subject came to be ready to the cell. There must be one.
func (c cell) check(t *testing.T, on runtime) error {
	t.Helper()
	source, err := c.source()
	if err != nil {
		t.Fatal(err)
	}
	s, err := spec.ParseScenario("cell", strings.NewReader(source))
	if err != nil {
		t.Fatalf("%s: %v\n%s", c, err, source)
	}
	s.Name = c.String()
	outcomes := slices.DeleteFunc(on(t, s, c.vm), func(o spec.Outcome) bool { return read(s, o, "ready") != "true" })
	if len(outcomes) == 0 {
		return fmt.Errorf("%s: the subject is never ready", c)
	}
	for _, o := range outcomes {
		answer, after := read(s, o, answerRegisters...), read(s, o, afterRegisters...)
		if want := cmp.Or(phrases[c.answer], c.answer); answer != want || after != c.after {
			return fmt.Errorf("%s gives %s and leaves %s; the JDK gave %s and left %s", c, answer, after, want, c.after)
		}
	}
	return nil
}

// read joins the values of those of the registers that the run assigned.
func read(s *spec.Scenario, o spec.Outcome, registers ...string) string {
	var values []string
	for _, name := range registers {
		if i := slices.Index(s.Registers, name); i >= 0 && o[i] != spec.None {
			values = append(values, string(o[i]))
		}
	}
	return strings.Join(values, ",")
}
