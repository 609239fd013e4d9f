package trial

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"time"

	"example.com/threadlife/check/linear"
	"example.com/threadlife/check/search"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/vms"
)

// Options says how long to go on, and what to keep.
type Options struct {
	// Trials is the number of trials to take; by default, 1,000.
	Trials int
	// Patience, if set, ends the run in good order after that long, with fewer trials.
	Patience time.Duration
	// Record, if set, is given the history of every trial.
	Record func(*spec.History)
}

// Table is the trials of one scenario, beside what the model says of them.
type Table struct {
	Scenario *spec.Scenario
	VM       spec.VM
	// Verdict is Fail if an outcome or a hang is forbidden, or a history is illegal.
	Verdict spec.Verdict
	Trials  int
	Elapsed time.Duration
	// Rows has every outcome that was seen or that the model allows, sorted, and then any hang.
	Rows []Row
	// Illegal counts the histories that break the contract, and Finding explains the first.
	Illegal int
	Finding string
	// Known is an invariant that the scenario claims to break in mid-run. The contract promises
	// nothing after that, so an illegal history is then counted, but is no failure.
	Known spec.InvariantName
	// Evidence is the history of the first trial that failed.
	Evidence *spec.History
}

// Row is one way for a trial to end.
type Row struct {
	// Outcome is nil in the row of hangs, and Hang describes the first of them.
	Outcome spec.Outcome
	Hang    string
	Count   int
	// Model is Pass if the model allows it, and Fail if the model forbids it. It is Incomplete
	// if the search did not find it but left paths unfinished.
	Model spec.Verdict
}

// Judge takes trials and holds them to the unmutated model of a VM, and to its contract.
// It stops at a forbidden hang, since each one is slow to detect.
func Judge(ctx context.Context, s *spec.Scenario, vm spec.VM, trials iter.Seq2[Trial, error], options Options) (*Table, error) {
	m, err := vms.Compile(s, vm)
	if err != nil {
		return nil, err
	}
	model := search.Explore(ctx, m, search.Options{})
	if model.Err != nil {
		return nil, model.Err
	}
	j := newJudge(model)
	var began time.Time
	for trial, err := range trials {
		if j.Trials == 0 { // building and starting the runtime is no part of the trials
			began = time.Now()
		}
		if ctx.Err() != nil {
			break
		}
		if err != nil {
			return nil, err
		}
		if options.Record != nil && trial.History != nil {
			options.Record(trial.History)
		}
		j.take(ctx, trial)
		j.Elapsed = time.Since(began)
		if j.Trials == cmp.Or(options.Trials, 1000) || j.hangs.Count > 0 && j.hangs.Model == spec.Fail ||
			options.Patience > 0 && j.Elapsed > options.Patience {
			return j.table(), nil
		}
	}
	j.Verdict = j.Verdict.And(spec.Incomplete)
	return j.table(), nil
}

type judge struct {
	Table
	rows  map[string]*Row
	hangs Row
	// unfound is the model's verdict on whatever its search did not find.
	unfound spec.Verdict
}

func newJudge(model *search.Result) *judge {
	j := &judge{rows: map[string]*Row{}, unfound: spec.Fail}
	j.Scenario, j.VM, j.Verdict = model.Machine.Scenario(), model.Machine.Protocol().Name(), spec.Pass
	if model.Stopped != "" {
		j.unfound = spec.Incomplete
	}
	for _, v := range model.Violations {
		if cutsPaths := !v.AtRest && v.Name != spec.Progress; cutsPaths {
			if j.unfound = spec.Incomplete; v.Expected {
				j.Known = v.Name
			}
		}
	}
	if j.hangs.Model = j.unfound; model.Violation(spec.Progress) != nil {
		j.hangs.Model = spec.Pass
	}
	for _, outcome := range model.Outcomes {
		j.rows[outcome.Key()] = &Row{Outcome: outcome, Model: spec.Pass}
	}
	return j
}

func (j *judge) take(ctx context.Context, trial Trial) {
	j.Trials++
	row := &j.hangs
	if key := trial.Outcome.Key(); trial.Hang == "" {
		if row = j.rows[key]; row == nil {
			row = &Row{Outcome: trial.Outcome, Model: j.unfound}
			j.rows[key] = row
		}
	}
	row.Count, row.Hang = row.Count+1, cmp.Or(row.Hang, trial.Hang)
	verdict := row.Model
	if trial.History != nil {
		judged := linear.Check(ctx, trial.History, linear.Options{})
		if judged.Verdict == spec.Fail {
			j.Illegal, j.Finding = j.Illegal+1, cmp.Or(j.Finding, judged.Findings[0].String())
		}
		if j.Known == "" {
			verdict = verdict.And(judged.Verdict)
		}
	}
	if j.Verdict = j.Verdict.And(verdict); verdict == spec.Fail && j.Evidence == nil {
		j.Evidence = trial.History
	}
}

func (j *judge) table() *Table {
	for _, row := range j.rows {
		j.Rows = append(j.Rows, *row)
	}
	slices.SortFunc(j.Rows, func(a, b Row) int { return slices.Compare(a.Outcome, b.Outcome) })
	if j.hangs.Count > 0 || j.hangs.Model == spec.Pass {
		j.hangs.Hang = cmp.Or(j.hangs.Hang, "not seen")
		j.Rows = append(j.Rows, j.hangs)
	}
	return &j.Table
}
