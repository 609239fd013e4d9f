// Package hunt looks for races that nobody suspected, by searching every small program.
//
// Each program that shows something is shrunk, and what is left names the cause. docs/review.md
// has the method, and docs/findings.md what it has found.
package hunt

import (
	"cmp"
	"context"
	"slices"

	"example.com/threadlife/check/internal/program"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// Options bounds and splits a hunt.
type Options struct {
	// Bounds is [DefaultBounds] if its Size is 0.
	Bounds Bounds
	// Known has scenarios whose violates claims are the findings that are already known.
	Known []*spec.Scenario
	// Unmutated is the protocol before its mutations, if it has any. A known scenario then keeps
	// the cause that it has there, and does not pass for a defect of the mutant.
	Unmutated *sm.Protocol
	// Shard, from 1 to Shards, picks one of that many disjoint parts of the programs.
	// By default there is one.
	Shard, Shards int
	// MaxStates bounds each search. It is a million by default.
	MaxStates int64
	// Progress, if set, is called after each program. The total is 0 until it has been counted.
	Progress func(done, total, findings int)
}

// Finding is one cause of a broken invariant, or of a difference between two protocols.
type Finding struct {
	// Invariant is empty for a difference.
	Invariant spec.InvariantName
	// Cause lists the calls and faults that the finding cannot do without.
	Cause []string
	// Scenario is the smallest program found. Its Source is a whole .threads file.
	Scenario *spec.Scenario
	// Details says in sentences where the invariant breaks, or how the protocols differ.
	Details []string
	// Known is the name of a known scenario with the same cause. It is empty for a new finding.
	Known string
	// Programs counts those that shrank to this cause.
	Programs int

	// shownBy lists the calls that expose a fault's damage.
	shownBy []string
}

// Report is what a hunt found.
type Report struct {
	VMs       []spec.VM
	Mutations []spec.Mutation
	// Bounds says in words which programs were tried.
	Bounds string
	// Findings has the smallest first.
	Findings []Finding
	// Programs counts those searched. Of them, Cut ran out of states, and SetAside hang by their
	// own logic, which is no finding.
	Programs, Cut, SetAside int
	// Stopped says that ctx ended before the last program.
	Stopped bool
	// Verdict is Fail if there is a new finding.
	Verdict spec.Verdict
}

// Invariants hunts for programs that break an invariant of the protocol.
func Invariants(ctx context.Context, p *sm.Protocol, options Options) (*Report, error) {
	h, err := newHunter(ctx, options, p)
	if err != nil {
		return nil, err
	}
	// A call that only reads cannot break anything, nor help another to.
	h.space.Calls = slices.DeleteFunc(h.space.Calls, func(c spec.Call) bool {
		return c.Op != program.Throw && program.OnlyReads(p, c.Op)
	})
	h.lens = violations(ctx, p, h.MaxStates)
	known := knownCauses(p, h.Known, violations(ctx, cmp.Or(h.Unmutated, p), h.MaxStates), h.lens)
	r, err := h.run()
	if err != nil {
		return nil, err
	}
	for i := range r.Findings {
		f := &r.Findings[i]
		f.Known = known[f.headline()]
		f.describeViolation(p, h.MaxStates)
	}
	return r.judged(), nil
}

// Diff hunts for programs whose outcomes or broken invariants differ between two protocols.
func Diff(ctx context.Context, p, q *sm.Protocol, options Options) (*Report, error) {
	h, err := newHunter(ctx, options, p, q)
	if err != nil {
		return nil, err
	}
	h.lens = differences(ctx, p, q, h.MaxStates)
	r, err := h.run()
	if err != nil {
		return nil, err
	}
	for i := range r.Findings {
		r.Findings[i].describeDifference(p, q, h.MaxStates)
	}
	return r.judged(), nil
}

func (r *Report) judged() *Report {
	if r.Verdict = spec.Pass; r.Stopped || r.Cut > 0 {
		r.Verdict = spec.Incomplete
	}
	if slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Known == "" }) {
		r.Verdict = spec.Fail
	}
	return r
}
