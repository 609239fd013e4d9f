package harness

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/threadlife/internal/java"
	"example.com/threadlife/spec"
)

// Row counts the trials that did the same.
type Row struct {
	Trial
	Count int
	// Allowed says whether the model has that too. It is Incomplete if its search was.
	Allowed spec.Verdict
}

// Table is some trials, held to the model.
type Table struct {
	Verdict  spec.Verdict
	Trials   int
	Rows     []Row
	Warnings []spec.Warning
}

// maxHangs ends the trials early, since each hang takes a second or more.
const maxHangs = 2

// Judge makes a number of trials and holds them to the model, which is a search that has gone on
// past failures. If that search kept no outputs, only the failures are compared. A patience other
// than 0 ends the trials once that time has passed.
func (r *Runner) Judge(ctx context.Context, model *java.Result, trials int, patience time.Duration) (*Table, error) {
	table, hangs, began := &Table{Verdict: spec.Pass}, 0, time.Now()
	for t, err := range r.Trials(ctx, model.Program) {
		if err != nil {
			return nil, err
		}
		if !t.Ended {
			t.Output = "" // it was cut off at no particular place
			hangs++
		}
		table.add(t)
		if table.Trials == trials || hangs == maxHangs || patience > 0 && time.Since(began) > patience {
			break
		}
	}
	if ctx.Err() != nil {
		table.Verdict = spec.Incomplete
	}
	slices.SortStableFunc(table.Rows, func(a, b Row) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Output, b.Output)) })
	for i := range table.Rows {
		table.Verdict = table.Verdict.And(table.Rows[i].judge(model))
	}
	if table.Verdict != spec.Fail && model.Failures != nil {
		table.Warnings = append(table.Warnings, spec.Warning{Kind: "model-fails", Text: fmt.Sprintf(
			"No trial failed, but the program can break %s. \"threadlife explore\" shows how.", model.Failures[0].Invariant)})
	}
	if !model.Machine.Outputs {
		table.Warnings = append(table.Warnings, spec.Warning{Kind: "outputs-not-compared",
			Text: "The program prints a text that only a real JVM knows, so what it printed was not held to the model. \"threadlife explore --outputs\" shows where."})
	}
	return table, nil
}

func (table *Table) add(t Trial) {
	i := slices.IndexFunc(table.Rows, func(r Row) bool { return r.Trial == t })
	if i < 0 {
		i, table.Rows = len(table.Rows), append(table.Rows, Row{Trial: t})
	}
	table.Rows[i].Count++
	table.Trials++
}

// judge holds a row to the model, and returns what it means for the whole run.
func (r *Row) judge(model *java.Result) spec.Verdict {
	if !r.Ended && r.Breaks == "" {
		// Only a program that can run for ever is taken to be doing so. Any other is just slow.
		if r.Allowed = spec.Incomplete; model.Failure(spec.Progress) == nil {
			return spec.Incomplete
		}
		r.Breaks = spec.Progress
	}
	switch {
	case (!r.Ended || !model.Machine.Outputs || slices.Contains(model.Outcomes, r.Outcome)) && (r.Breaks == "" || model.Failure(r.Breaks) != nil):
		r.Allowed = spec.Pass
	case model.Stopped != "":
		r.Allowed = spec.Incomplete
	default:
		r.Allowed = spec.Fail
	}
	if r.Breaks != "" {
		return spec.Fail
	}
	return r.Allowed
}
