// Package why says what each line of a protocol is for, by trying the protocol without it.
//
// Each mutant (a line dropped, a lock removed, two neighbours swapped) is searched on a pool of
// scenarios, and compared with the protocol itself on the same scenario. docs/review.md has the method.
package why

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/threadlife/internal/pool"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// Options says which lines to explain, and with what. The zero value explains all of a JVM's protocol.
type Options struct {
	// Only is the name of a step or of an operation. By default every line is explained.
	Only string
	// Scenarios takes the place of the built-in probes, which are written for the JVMs.
	Scenarios []*spec.Scenario
	// Size adds every program up to that size, as docs/review.md measures it.
	// It is 2 by default, and 0 if there are Scenarios.
	Size int
	// MaxStates bounds each search. It is a million by default.
	MaxStates int64
	// Progress, if set, is called after each mutant.
	Progress func(done, of int)
}

// Effect is the worst that a mutant does.
type Effect string

// The effects, worst first.
const (
	Malformed      Effect = "malformed"  // a scenario no longer compiles
	Breaks         Effect = "breaks"     // an invariant that held is broken
	Refutes        Effect = "refutes"    // a claim that held fails
	ChangesOutcome Effect = "changes"    // an outcome or a violation appears or disappears
	Unprotects     Effect = "unprotects" // a guarded field is used without its lock
	Undecided      Effect = "undecided"  // nothing was found, but a search was cut short
	Survives       Effect = "survives"   // no difference within the bounds
)

var worstFirst = []Effect{Malformed, Breaks, Refutes, ChangesOutcome, Unprotects, Undecided, Survives}

func (e Effect) worseThan(other Effect) bool {
	return slices.Index(worstFirst, e) < slices.Index(worstFirst, other)
}

// Mutant is what one mutation does.
type Mutant struct {
	Mutation spec.Mutation
	// Line is the line that is dropped, the first that takes the lock, or the first of the two swapped.
	Line   sm.Line
	Effect Effect
	// Invariant is set if the effect is Breaks.
	Invariant spec.InvariantName
	// Difference says in a few words what Scenario shows.
	Difference string
	// Unprotected describes each access that has lost its guard in the scenarios tried, whatever the effect.
	Unprotected []string
	// Scenario is the smallest one found that shows the effect. It is nil if none does.
	Scenario *spec.Scenario
	// Tried counts the scenarios that reach the mutated lines and were searched.
	Tried int
}

// Report explains lines of a protocol.
type Report struct {
	VM spec.VM
	// Bounds says in words what the mutants were tried on.
	Bounds  string
	Mutants []Mutant
	// Verdict is Incomplete if ctx ended or a mutant is Undecided, and otherwise Pass.
	Verdict spec.Verdict
}

// Explain tries the mutants of a protocol. If ctx ends, it reports those that it got to.
func Explain(ctx context.Context, p *sm.Protocol, options Options) (*Report, error) {
	todo, err := mutants(p, options.Only)
	if err != nil {
		return nil, err
	}
	options.MaxStates = cmp.Or(options.MaxStates, 1_000_000)
	scenarios, err := newBench(ctx, p, options)
	if err != nil {
		return nil, err
	}
	r := &Report{VM: p.Name(), Bounds: scenarios.bounds, Verdict: spec.Pass}
	pool.Each(ctx, slices.Values(todo), scenarios.try, func(m Mutant) {
		if r.Mutants = append(r.Mutants, m); m.Effect == Undecided {
			r.Verdict = spec.Incomplete
		}
		if options.Progress != nil {
			options.Progress(len(r.Mutants), len(todo))
		}
	})
	if ctx.Err() != nil {
		r.Verdict = spec.Incomplete
	}
	return r, nil
}

// change is a mutation, with the lines that it drops, swaps or unlocks.
type change struct {
	mutation  spec.Mutation
	operation string
	lines     []sm.Line
}

// mutants lists the changes to a step or an operation, or all of them, in the order of their lines.
func mutants(p *sm.Protocol, only string) (all []change, err error) {
	for _, op := range p.Operations() {
		lines := p.Lines(op)
		var changes []change
		for _, m := range p.Mutants(op) {
			verb, first, second, _ := m.Parts()
			c := change{m, op, slices.DeleteFunc(slices.Clone(lines), func(l sm.Line) bool {
				if verb == "unlock" {
					return string(l.Lock()) != first
				}
				return string(l.Name()) != first && string(l.Name()) != second
			})}
			if only == "" || only == op || slices.ContainsFunc(c.lines, func(l sm.Line) bool { return string(l.Name()) == only }) {
				changes = append(changes, c)
			}
		}
		all = append(all, changes...)
	}
	if len(all) == 0 && only != "" {
		return nil, unknown(p, only)
	}
	return all, nil
}

func unknown(p *sm.Protocol, name string) error {
	op, _, _ := strings.Cut(name, ".")
	known := "the operations are " + strings.Join(p.Operations(), ", ")
	if lines := p.Lines(op); len(lines) > 0 {
		known = op + " has"
		for _, l := range lines {
			known += " " + string(l.Name())
		}
	}
	return fmt.Errorf("%s has no step or operation %q to mutate; %s", p.Name(), name, known)
}
