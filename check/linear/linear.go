// Package linear judges histories against a contract, with porcupine.
package linear

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/anishathalye/porcupine"

	"example.com/threadlife/spec"
	"example.com/threadlife/spec/contract"
)

// Porcupine bounds neither its time nor its memory, so these do, for each thread or monitor.
const (
	// maxPoints is there because its memory grows with the square of the points.
	maxPoints = 100_000
	// spareSteps, and stepsPerPoint for each point, is how long it may try orders.
	spareSteps, stepsPerPoint = 2_000_000, 20
)

// Options tunes a check. The zero value is the default.
type Options struct {
	// Contract is by default [contract.Phases].
	Contract contract.Name
}

// Result is the judgement of a history.
type Result struct {
	Verdict spec.Verdict
	// Parts counts the threads and monitors, each of which is judged alone.
	Parts int
	// Findings has one for each illegal part, and Undecided names those that were too hard or that
	// ctx cut short.
	Findings  []Finding
	Undecided []string

	parts []contract.Part // the illegal ones, or else the first few
}

// Check judges a history.
func Check(ctx context.Context, h *spec.History, options Options) *Result {
	parts := contract.Parts(h, cmp.Or(options.Contract, contract.Phases))
	verdicts, findings := make([]spec.Verdict, len(parts)), make([]Finding, len(parts))
	var next atomic.Int64
	work := func() {
		for i := next.Add(1) - 1; i < int64(len(parts)); i = next.Add(1) - 1 {
			if verdicts[i] = judge(ctx, parts[i]); verdicts[i] == spec.Fail {
				findings[i] = explain(ctx, parts[i])
			}
		}
	}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0)-1, len(parts)/partsPerWorker) {
		workers.Go(work)
	}
	work()
	workers.Wait()

	r := &Result{Verdict: spec.Pass, Parts: len(parts)}
	for i, verdict := range verdicts {
		switch r.Verdict = r.Verdict.And(verdict); verdict {
		case spec.Fail:
			r.Findings, r.parts = append(r.Findings, findings[i]), append(r.parts, parts[i])
		case spec.Incomplete:
			r.Undecided = append(r.Undecided, parts[i].Name)
		}
	}
	if r.parts == nil {
		r.parts = parts
	}
	r.parts = slices.Clone(r.parts[:min(len(r.parts), maxDrawn)])
	return r
}

// partsPerWorker keeps the check of one small trial on its caller's core.
const partsPerWorker = 64

func judge(ctx context.Context, part contract.Part) spec.Verdict {
	if len(part.Points) > maxPoints || ctx.Err() != nil {
		return spec.Incomplete
	}
	model, exhausted := newModel(ctx, part)
	switch {
	case porcupine.CheckOperations(model, operations(part)):
		return spec.Pass
	case exhausted():
		return spec.Incomplete
	}
	return spec.Fail
}

func operations(part contract.Part) []porcupine.Operation {
	ops := make([]porcupine.Operation, len(part.Points))
	for i, p := range part.Points {
		ops[i] = porcupine.Operation{Input: p, Call: p.Call, Return: p.Return}
	}
	return ops
}

// newModel makes porcupine's model of a part. Once its steps are used up it refuses every point,
// which ends the search; exhausted tells that from a real refusal.
func newModel(ctx context.Context, part contract.Part) (model porcupine.Model, exhausted func() bool) {
	steps := spareSteps + stepsPerPoint*len(part.Points)
	return porcupine.Model{
		Init: func() any { return part.Initial },
		Step: func(state, input, _ any) (bool, any) {
			if steps--; steps < 0 || steps%1024 == 0 && ctx.Err() != nil {
				steps = -1
				return false, nil
			}
			next, ok := state.(contract.State).Apply(input.(*contract.Point))
			return ok, next
		},
		Equal: func(a, b any) bool { return a.(contract.State).Equal(b.(contract.State)) },
	}, func() bool { return steps < 0 }
}
