// Package linear judges histories against a contract: with porcupine, and with a sweep where they are long or wide.
package linear

import (
	"cmp"
	"context"
	"runtime"

	"example.com/threadlife/internal/pool"
	"example.com/threadlife/spec"
	"example.com/threadlife/spec/contract"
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

	// These let [Picture] make the parts again, which would be costly to keep.
	history  spec.History
	contract contract.Name
}

// Check judges a history.
func Check(ctx context.Context, h *spec.History, options Options) *Result {
	name := cmp.Or(options.Contract, contract.Phases)
	parts := contract.Parts(h, name)
	verdicts, findings := make([]spec.Verdict, len(parts)), make([]*Finding, len(parts))
	pool.Run(min(runtime.GOMAXPROCS(0), 1+len(parts)/partsPerWorker), len(parts), func(_, i int) {
		verdict, finding := judge(ctx, parts[i])
		if verdicts[i] = verdict; verdict == spec.Fail {
			findings[i] = new(finding)
		}
	})

	r := &Result{Verdict: spec.Pass, Parts: len(parts), history: *h, contract: name}
	for i, verdict := range verdicts {
		switch r.Verdict = r.Verdict.And(verdict); verdict {
		case spec.Fail:
			r.Findings = append(r.Findings, *findings[i])
		case spec.Incomplete:
			r.Undecided = append(r.Undecided, parts[i].Name)
		case spec.Pass:
		}
	}
	return r
}

// partsPerWorker keeps the check of one small trial on its caller's core.
const partsPerWorker = 64

// judge leaves a short part to porcupine. A sweep takes the others, and names the wrong call in any.
func judge(ctx context.Context, part contract.Part) (spec.Verdict, Finding) {
	if len(part.Points) <= quickPoints && judgeByPorcupine(ctx, part, quickSteps) == spec.Pass {
		return spec.Pass, Finding{}
	}
	if ctx.Err() != nil {
		return spec.Incomplete, Finding{}
	}
	verdict, finding := judgeBySweep(ctx, part)
	// Porcupine goes depth first, and so may still find an order where too many changes overlap for a sweep.
	if verdict == spec.Incomplete && len(part.Points) <= maxPoints {
		verdict = judgeByPorcupine(ctx, part, maxSteps(part))
	}
	return verdict, finding
}
