// Package search tries every interleaving of a machine's steps.
//
// The search is breadth first, on all cores, and stores every state whole: no verdict rests on a
// hash. Its result does not depend on the number of workers. docs/search.md explains the method.
package search

import (
	"context"
	"runtime"

	"example.com/threadlife/internal/budget"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// Options bounds and tunes a search. The zero value is the default.
type Options struct {
	// NoReduce stores every state, and makes each counterexample a shortest one.
	NoReduce bool
	// MaxStates and MaxMemory, in bytes, are budgets. By default there is no limit on states, and
	// memory is limited to half of what the machine or its container has.
	MaxStates int64
	MaxMemory uint64
	// Workers is the number of cores to use; by default, all.
	Workers int
	// Witnesses asks for a trace to every outcome.
	Witnesses bool
	// Progress, if set, is called often with the figures so far.
	Progress func(Totals)
	// OnHang, if set, is given every way in which a run can fail to end: the one state of a deadlock,
	// or the states that a livelock goes round. They are the caller's only until it returns.
	OnHang func([]sm.State)
}

// Totals measures a search.
type Totals struct {
	States, Transitions int64
	Depth               int
	// Memory is the bytes that the stored states take.
	Memory uint64
}

// Result is what a search found.
type Result struct {
	Totals
	Machine *sm.Machine
	Verdict spec.Verdict
	Reduced bool
	// Stopped names the budget that ran out, if one did: "states", "memory" or "time".
	Stopped string
	// Partial says that a budget or a broken invariant cut paths short, so that what was not found
	// may still be possible.
	Partial bool
	// Err is an error in the scenario that only a run shows: its arithmetic leaves 0 to 255.
	// The search ends there, and Stopped is "error".
	Err        error
	Claims     []Claim
	Violations []Violation
	// Outcomes is sorted. Unlisted counts those that were found, but left out for want of time or memory.
	Outcomes []spec.Outcome
	Unlisted int
	// Events has what the threads do in the runs that were searched.
	Events map[sm.Event]bool
	// Witnesses has a trace for each outcome, if the options asked. It is nil if time ran out for them.
	Witnesses []Trace
}

// Trace is a run from the initial state.
type Trace struct {
	Steps []sm.Turn
	// Cycle follows Steps for ever. Only a livelock has one.
	Cycle []sm.Turn
}

// Claim is the judgement of one claim.
type Claim struct {
	spec.Claim
	// Verdict is Incomplete if paths that were cut could overturn it.
	Verdict spec.Verdict
	// Trace is its witness or counterexample, if it has one.
	Trace *Trace
}

// Violation is a broken invariant.
type Violation struct {
	spec.Invariant
	// Expected says that the scenario claims every way in which it breaks. If not, Trace is another way.
	Expected bool
	Trace    Trace
}

// Explore searches a machine until every state is seen, a budget runs out or ctx is done.
func Explore(ctx context.Context, m *sm.Machine, options Options) *Result {
	if options.Workers <= 0 {
		options.Workers = runtime.GOMAXPROCS(0)
	}
	if options.MaxMemory == 0 {
		options.MaxMemory = budget.DefaultMemory()
	}
	switch words := len(m.Initial()); {
	case words == 1:
		return explore[[1]uint64](ctx, m, options)
	case words == 2:
		return explore[[2]uint64](ctx, m, options)
	case words == 3:
		return explore[[3]uint64](ctx, m, options)
	case words == 4:
		return explore[[4]uint64](ctx, m, options)
	case words <= 6:
		return explore[[6]uint64](ctx, m, options)
	case words <= 8:
		return explore[[8]uint64](ctx, m, options)
	case words <= 16:
		return explore[[16]uint64](ctx, m, options)
	default:
		return explore[[32]uint64](ctx, m, options)
	}
}

// Violation returns how an invariant was broken, or nil.
func (r *Result) Violation(name spec.InvariantName) *Violation {
	for i := range r.Violations {
		if r.Violations[i].Name == name {
			return &r.Violations[i]
		}
	}
	return nil
}
