package warn

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"example.com/threadlife/check/search"
	"example.com/threadlife/internal/ir"
	"example.com/threadlife/spec"
)

// maxEvaluations bounds the operators that are tried for all the claims of a scenario together, and
// a sixteenth of it those for one condition. A condition that needs more gets no warning.
const maxEvaluations = 1 << 21

// tester tries a condition on every combination of the values that its terms can take.
type tester struct {
	ranges
	budget int
}

// checkClaims warns of each comparison that has only one answer, or else of a whole claim that has.
func (w *warner) checkClaims() {
	if len(w.Claims) == 0 {
		return
	}
	t := &tester{rangesOf(w.Scenario, w.words), maxEvaluations}
	for _, c := range w.Claims {
		if c.Expr == nil {
			continue
		}
		before, parts := len(w.warnings), comparisons(c.Expr)
		for _, part := range parts {
			if answer, fixed := t.onlyAnswer(part); fixed {
				w.warn(vacuousClaim, c.Line, "%s is %s%s. Correct the claim, or the code that sets its terms.", part, never(answer), t.explain(part))
			}
		}
		if len(parts) == 1 || len(w.warnings) > before {
			continue
		}
		if answer, fixed := t.onlyAnswer(c.Expr); fixed {
			w.warn(vacuousClaim, c.Line, "%s is %s, whatever values its terms take. Check its && and ||.", c.Expr, never(answer))
		}
	}
}

func never(answer bool) string {
	if answer {
		return "never false"
	}
	return "never true"
}

// comparisons lists the operands of a condition's &&, || and !.
func comparisons(e *spec.Expr) (all []*spec.Expr) {
	if e.Op != spec.And && e.Op != spec.Or && e.Op != spec.Not {
		return []*spec.Expr{e}
	}
	for _, arg := range e.Args {
		all = append(all, comparisons(arg)...)
	}
	return all
}

// onlyAnswer reports whether a condition is sure to have one answer, and which. A bare true or false
// is meant as it stands: "possible true" asks whether any run ends.
func (t *tester) onlyAnswer(e *spec.Expr) (answer, fixed bool) {
	terms, size := names(e), 0
	if slices.Contains(booleans, e.Value) || slices.ContainsFunc(terms, func(term *spec.Expr) bool { return t.of(term, spec.Call{}) == nil }) {
		return false, false
	}
	e.Walk(func(*spec.Expr) { size++ })
	floor := max(0, t.budget-maxEvaluations/16)
	values, answers := map[string]spec.Value{}, map[bool]bool{}
	var try func(terms []*spec.Expr) bool
	try = func(terms []*spec.Expr) bool {
		if len(terms) == 0 {
			answer = e.Eval(func(name string) spec.Value { return values[name] }) == spec.True
			answers[answer], t.budget = true, t.budget-size
			return len(answers) == 1 && t.budget > floor
		}
		name := terms[0].String()
		for _, v := range t.of(terms[0], spec.Call{}) {
			if values[name] = v; !try(terms[1:]) {
				return false
			}
		}
		return true
	}
	fixed = try(terms)
	return answer, fixed
}

// explain says what the terms of a comparison can be.
func (t *tester) explain(e *spec.Expr) (text string) {
	var clauses []string
	for _, term := range names(e) {
		clauses = append(clauses, fmt.Sprintf("%s can only be %s", term, spell(t.of(term, spec.Call{}))))
	}
	switch {
	case e.Op >= spec.Less && e.Op <= spec.GreaterEqual:
		clauses = append(clauses, "only numbers have an order")
	case len(e.Args) == 0:
		clauses = append(clauses, "only true counts as true")
	}
	if len(clauses) > 0 {
		text = ": " + strings.Join(clauses, "; ")
	}
	return text
}

// spell lists values, with a long run of numbers as a range.
func spell(values []spec.Value) string {
	var words []string
	var ints []int
	for _, v := range values {
		if n, number := v.Int(); number {
			ints = append(ints, n)
		} else {
			words = append(words, string(v))
		}
	}
	const few = 4
	if slices.Sort(ints); len(ints) > few && ints[len(ints)-1]-ints[0] == len(ints)-1 {
		words, ints = append(words, fmt.Sprintf("a number from %d to %d", ints[0], ints[len(ints)-1])), nil
	}
	for _, n := range ints {
		words = append(words, string(spec.Int(n)))
	}
	return english.WordSeries(words, "or")
}

// checkClaimsApply warns of a claim whose "on" names none of the VMs searched.
func (w *warner) checkClaimsApply(all []*search.Result) {
	searched, tailored := w.vmsOf(all), w.tailoredTo(all)
	for _, c := range w.Claims {
		names := func(vms []spec.VM) bool {
			return slices.ContainsFunc(c.VMs, func(vm spec.VM) bool { return slices.Contains(vms, vm) })
		}
		// A violates claim that is left out excuses nothing, and so hides nothing.
		leftOut := names(w.VMs) && (tailored || c.Kind == spec.Violates)
		if len(c.VMs) > 0 && !names(searched) && !leftOut {
			w.warn(unjudgedClaim, c.Line, "%q applies to no VM that was searched, so it was not judged. Name its VM in vms or in --vm.", c.Text)
		}
	}
}

// vmsOf lists the names whose claims were judged.
func (w *warner) vmsOf(all []*search.Result) (vms []spec.VM) {
	for _, r := range all {
		vms = append(vms, ir.FormOf(r.Machine.Protocol()).JudgedAs(w.Scenario))
	}
	return vms
}

// tailoredTo reports whether the searches are of some of the scenario's VMs only, each of which has
// claims made for it by name. What is there for the other VMs is then no mistake.
func (w *warner) tailoredTo(all []*search.Result) bool {
	return len(all) < len(w.VMs) && !slices.ContainsFunc(w.vmsOf(all), func(vm spec.VM) bool {
		return !slices.Contains(w.VMs, vm) || !slices.ContainsFunc(w.Claims, func(c spec.Claim) bool { return slices.Contains(c.VMs, vm) })
	})
}
