// Package linear judges histories against a contract, with porcupine.
package linear

import (
	"context"

	"example.com/threadlife/spec"
)

// Options tunes a check.
type Options struct{}

// Finding is one way in which a history is illegal.
type Finding struct{}

func (f Finding) String() string { return "" }

// Result is the judgement of a history.
type Result struct {
	Verdict  spec.Verdict
	Findings []Finding
}

// Check judges a history. The contract has no rules yet, so every history passes.
func Check(context.Context, *spec.History, Options) *Result { return &Result{Verdict: spec.Pass} }
