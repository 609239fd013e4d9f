package run_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/threadlife/check/internal/draw"
	"example.com/threadlife/check/report"
	"example.com/threadlife/check/run"
	"example.com/threadlife/check/search"
	"example.com/threadlife/check/trial"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/vms"
)

// TestRandomScenariosRunFree holds impl, with the OS as its scheduler, to the model and the contract.
func TestRandomScenariosRunFree(t *testing.T) {
	testkit.Rapid(t, 40)
	rapid.Check(t, func(t *rapid.T) {
		vm := rapid.SampledFrom(spec.VMs()).Draw(t, "vm")
		pick := func(n int) int { return rapid.IntRange(0, n-1).Draw(t, "pick") }
		s := draw.Scenario(pick, vm, draw.Options{NoVirtual: true, NoService: true})
		m, err := vms.Compile(s, vm)
		if err != nil {
			t.Fatal(err)
		}
		model := search.Explore(t.Context(), m, search.Options{MaxStates: 50_000})
		corrupts := func(v search.Violation) bool { return !v.AtRest && v.Name != spec.Progress }
		if model.Stopped != "" || slices.ContainsFunc(model.Violations, corrupts) {
			t.Skip("the model does not say all that can happen")
		}
		factory, _ := run.Impl(vm)
		table, err := trial.Judge(t.Context(), s, vm, run.Trials(t.Context(), s, vm, factory), trial.Options{Trials: 8})
		if err != nil {
			t.Fatalf("%v\n%s", err, s.Source)
		}
		if table.Verdict != spec.Pass {
			var text strings.Builder
			if report.Trials(&text, "impl", table); table.Evidence != nil {
				_ = table.Evidence.Write(&text)
			}
			t.Fatalf("%s\n%s", s.Source, &text)
		}
	})
}
