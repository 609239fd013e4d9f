// Package checktest runs threadlife's checks from a Go test.
//
// [Runtime] holds a thread implementation to the built-in scenarios, and [Scenario] checks a
// scenario or a Java file. examples/runtime shows both from a module of its own.
package checktest

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/threadlife/check/report"
	"example.com/threadlife/check/run"
	"example.com/threadlife/check/search"
	"example.com/threadlife/check/trial"
	"example.com/threadlife/check/warn"
	"example.com/threadlife/internal/java"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/vms"
)

// Runtime runs each built-in scenario that many times on a thread implementation, in a subtest.
// The subtest fails on an outcome or a hang that the VM's model forbids, and on a history that
// breaks its contract.
//
// It is skipped if the VM or the factory does not support the scenario, or if a trial could not
// be judged. The test fails if every one is skipped.
func Runtime(t *testing.T, vm spec.VM, factory run.Factory, trials int) {
	t.Helper()
	if _, err := spec.ParseVM(string(vm)); err != nil || trials < 1 {
		t.Fatalf("checktest.Runtime needs one of the VMs %v and at least 1 trial, not %q and %d", spec.VMs(), vm, trials)
	}
	all, skipped := scenarios.All(), 0
	for _, s := range all {
		t.Run(s.Name, func(t *testing.T) {
			if reason := judge(t, s, vm, factory, trials); reason != "" {
				skipped++
				t.Skip(reason)
			}
		})
	}
	if skipped == len(all) {
		t.Error("every scenario was skipped")
	}
}

func judge(t *testing.T, s *spec.Scenario, vm spec.VM, factory run.Factory, trials int) (whySkipped string) {
	m, err := vms.Compile(s, vm)
	if err != nil {
		return err.Error()
	}
	// On a VM that it was not written for, a scenario may find a defect that is the VM's own.
	if !slices.Contains(s.VMs, vm) {
		for _, v := range search.Explore(t.Context(), m, search.Options{}).Violations {
			if !v.AtRest && v.Name != spec.Progress {
				return fmt.Sprintf("%s itself breaks %s here", vm, v.Name)
			}
		}
	}
	table, err := trial.Judge(t.Context(), s, vm, run.Trials(t.Context(), s, vm, factory), trial.Options{Trials: trials})
	if errors.Is(err, errors.ErrUnsupported) {
		return err.Error()
	}
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	report.Trials(&text, "the runtime", table)
	switch table.Verdict {
	case spec.Fail:
		if table.Evidence != nil {
			text.WriteString("\nThe history of the first trial that failed:\n")
			_ = table.Evidence.Write(&text) // a Builder takes everything
		}
		t.Errorf("\n%s", &text)
	case spec.Incomplete:
		return "\n" + text.String()
	case spec.Pass:
	}
	return ""
}

// Scenario explores a scenario file, or a built-in scenario, on each VM that it names. The test
// fails, with the counterexample, unless every claim and invariant is shown to hold. Warnings are logged.
//
// It also takes a Java file, or a folder of them, and explores each on the newest HotSpot.
func Scenario(t testing.TB, file string) {
	t.Helper()
	if java.IsFile(file) {
		javaFiles(t, file)
		return
	}
	s, err := scenarios.Load(file)
	if err != nil && java.IsFolder(file) {
		javaFiles(t, file)
		return
	} else if err != nil {
		t.Error(err)
		return
	}
	var results []*search.Result
	for _, vm := range s.VMs {
		m, err := vms.Compile(s, vm)
		if err != nil {
			t.Error(err)
			return
		}
		results = append(results, search.Explore(t.Context(), m, search.Options{}))
	}
	var text strings.Builder
	report.Result(&text, results...)
	switch {
	case slices.ContainsFunc(results, func(r *search.Result) bool { return r.Verdict != spec.Pass }):
		t.Error("\n" + text.String())
	case slices.ContainsFunc(results, func(r *search.Result) bool { return len(warn.Search(r, results)) > 0 }):
		t.Log("\n" + text.String())
	}
}
