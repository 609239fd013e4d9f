package lockstep

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"example.com/threadlife/spec"
)

var parsed sync.Map // from spec.Formula to *spec.Expr

// parse is for the formulas of a machine's invariants, which its compiler has parsed before.
func parse(f spec.Formula) *spec.Expr {
	known, _ := parsed.Load(f)
	e, _ := known.(*spec.Expr)
	if e == nil {
		e, _ = f.Parse()
		parsed.Store(f, e)
	}
	return e
}

// holds judges an invariant's formula for one thread, on impl's state before and after a step.
func holds(f spec.Formula, s *spec.Scenario, t *spec.Thread, before, after view) bool {
	return reading{s, t.Name, before, after}.of(parse(f)) == spec.True
}

type reading struct {
	scenario    *spec.Scenario
	thread      string
	before, now view
}

func (r reading) of(e *spec.Expr) spec.Value {
	return e.Eval(func(name string) spec.Value {
		leaf := parse(spec.Formula(name))
		if f, isField := fieldOf(leaf, r.thread); isField {
			return r.now[f]
		}
		if leaf.Op == spec.Function {
			return r.function(leaf.Name, leaf.Args[0])
		}
		return spec.Value(name)
	})
}

func (r reading) function(name string, arg *spec.Expr) spec.Value {
	switch name {
	case "old":
		r.now = r.before
		return r.of(arg)
	case "touched": // impl notes only the uses that come too late
		return r.now[field{r.thread, "usedAfterFree"}]
	}
	sum := spec.Int(0)
	for _, t := range r.scenario.Threads {
		if r.thread = t.Name; t.Kind != spec.Actor {
			sum = spec.Plus.Apply(sum, r.of(arg))
		}
	}
	return sum
}

// fieldOf is the field that a name such as t.eetop or t.isAlive() stands for.
func fieldOf(e *spec.Expr, thread string) (field, bool) {
	if !strings.Contains(e.Name, ".") {
		return field{}, false
	}
	owner, name, _ := strings.Cut(e.String(), ".")
	if owner == "t" {
		owner = thread
	}
	return field{owner, name}, true
}

// describe gives the value of each field that a formula names.
func (v view) describe(formula spec.Formula, thread string) string {
	var words []string
	parse(formula).Walk(func(e *spec.Expr) {
		f, isField := fieldOf(e, thread)
		if word := fmt.Sprintf("%s=%s", f, v[f]); isField && !slices.Contains(words, word) {
			words = append(words, word)
		}
	})
	return strings.Join(words, " ")
}
