package java

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/internal/java/machine"
	"example.com/threadlife/internal/java/search"
	"example.com/threadlife/internal/java/syntax"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// DefaultVM is the newest HotSpot.
const DefaultVM = spec.HotSpot25

// DefaultBounds has those that apply where the options name none.
var DefaultBounds = machine.Bounds{Objects: 2048, Values: 4096, Length: 1024}

// unbounded is for following one run, which needs no bounds to be finite.
var unbounded = machine.Bounds{Objects: 1 << 30, Values: 1 << 30, Length: 1 << 30}

// Options tunes a search. The zero value is the default.
type Options struct {
	Search  search.Options
	Machine machine.Options
	// AllowRaces goes on past data races, under sequential consistency.
	AllowRaces bool
}

// Result is the verdict on one program, on one VM.
type Result struct {
	*Program
	Options
	Protocol            *sm.Protocol
	Verdict             spec.Verdict
	States, Transitions int64
	// Stopped names the budget that ran out, or is "bound" if Cut says which one a run has outgrown.
	Stopped  string
	Cut      *machine.Cut
	Failures []*Schedule
	// Outcomes is all that the program can print, if the options ask and nothing has stopped the search.
	Outcomes []machine.Outcome
	Warnings []spec.Warning
}

func (p *Program) machine(protocol *sm.Protocol, options machine.Options) (*machine.Machine, error) {
	form := ir.FormOf(protocol)
	if p.Code.Reached["Model.createVirtual"] && form.Procedures["virtual"] == nil {
		return nil, fmt.Errorf("%s: it has virtual threads, which %s lacks; use --vm %s or later", p.File, protocol.Name(), spec.HotSpot21)
	}
	b := &options.Bounds
	b.Objects, b.Values, b.Length = cmp.Or(b.Objects, DefaultBounds.Objects), cmp.Or(b.Values, DefaultBounds.Values), cmp.Or(b.Length, DefaultBounds.Length)
	return machine.New(p.Code, form, options)
}

// Explore searches a program. It is an error if a run leaves the subset.
//
// To go on past a data race, it searches again with each access to that variable as a step.
func (p *Program) Explore(ctx context.Context, protocol *sm.Protocol, options Options) (*Result, error) {
	r := &Result{Program: p, Options: options, Protocol: protocol}
	r.Search.Exhaustive = options.Search.Exhaustive || options.Machine.Outputs
	for {
		m, err := p.machine(protocol, r.Machine)
		if err != nil {
			return nil, err
		}
		found := search.Explore(ctx, m, r.Search)
		r.States, r.Transitions, r.Stopped, r.Cut, r.Outcomes = found.States, found.Transitions, found.Stopped, found.Cut, found.Outcomes
		for _, f := range found.Failures {
			if r.Failure(f.Invariant) == nil && (f.Invariant != machine.DataRace || !r.AllowRaces) {
				r.Failures = append(r.Failures, &Schedule{p, protocol, r.Machine, f})
			}
		}
		if found.Race == "" || r.Failures != nil && !r.Search.Exhaustive {
			return r, r.conclude()
		}
		r.Machine.Ordered = append(slices.Clip(r.Machine.Ordered), found.Race)
	}
}

// Failure is the run that breaks an invariant, or nil.
func (r *Result) Failure(invariant spec.InvariantName) *Schedule {
	if i := slices.IndexFunc(r.Failures, func(s *Schedule) bool { return s.Invariant == invariant }); i >= 0 {
		return r.Failures[i]
	}
	return nil
}

func (r *Result) conclude() error {
	if r.Cut != nil && r.Cut.Refused {
		return r.explain(syntax.Problem{At: syntax.Pos{Line: r.Cut.Line}, Text: r.Cut.Text})
	} else if r.Cut != nil {
		r.Stopped = "bound"
	}
	if r.Verdict = spec.Pass; r.Failures != nil {
		r.Verdict = spec.Fail
	} else if r.Stopped != "" {
		r.Verdict = spec.Incomplete
	}
	if !r.Machine.Outputs {
		r.Outcomes = nil
	}
	if r.AllowRaces && r.Machine.Ordered != nil {
		r.Warnings = append(r.Warnings, spec.Warning{Kind: "races-allowed", Text: "The program has a data race on " + strings.Join(r.Machine.Ordered, " and on ") +
			". The search went on under sequential consistency, and a real JVM may do more. Leave out --allow-races to see the race."})
	}
	if !ir.FormOf(r.Protocol).IsRealVM() {
		r.Warnings = append(r.Warnings, spec.Warning{Kind: "vm-not-judged",
			Text: "The invariants of the protocol itself are not judged for a Java program. Check them with a .threads scenario."})
	}
	return nil
}
