package coverage_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/threadlife/check/search"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/vms"
)

// A change to the compiler or the search must leave this file alone. Only a change to a protocol or
// a scenario may move it, and its commit says why.
func TestEveryBuiltInIsPinnedOnEveryVM(t *testing.T) {
	var text strings.Builder
	for _, s := range scenarios.All() {
		last := ""
		for _, vm := range spec.VMs() {
			m, err := vms.Compile(s, vm)
			if err != nil {
				fmt.Fprintf(&text, "%s on %s: refused\n", s.Name, vm)
				continue
			}
			full := search.Explore(t.Context(), m, search.Options{NoReduce: true, Workers: 1})
			fmt.Fprintf(&text, "%s on %s: %s, %d states", s.Name, vm, full.Verdict, full.States)
			found := findings(full)
			if reduced := findings(search.Explore(t.Context(), m, search.Options{Workers: 1})); reduced != found {
				t.Errorf("%s on %s finds\n%swith reductions, and without them\n%s", s.Name, vm, reduced, found)
			}
			if found == last {
				text.WriteString(", as above\n")
			} else {
				text.WriteString("\n" + found)
			}
			last = found
		}
	}
	testkit.Golden(t, "pinned.txt", text.String())
}

func findings(r *search.Result) (text string) {
	for _, v := range r.Violations {
		text += fmt.Sprintf("  breaks %s, expected: %t\n", v.Name, v.Expected)
	}
	for _, c := range r.Claims {
		if c.Kind != spec.Violates {
			text += fmt.Sprintf("  %s: %s %s\n", c.Verdict, c.Kind, c.Expr)
		}
	}
	for _, o := range r.Outcomes {
		text += "  " + r.Machine.Scenario().Describe(o) + "\n"
	}
	return text
}
