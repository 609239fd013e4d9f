package trial

import (
	"cmp"
	"context"
	"fmt"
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
	// MaxMemory is the budget of the model's search, as in [search.Options].
	MaxMemory uint64
	// Excuses is for a real JVM. It lets an [Excuse] explain what the model forbids.
	Excuses bool
	// FailFast ends the run at the first trial that fails.
	FailFast bool
	// MaxHangs, if set, ends the run in good order after so many trials have hung.
	MaxHangs int
}

// Table is the trials of one scenario, beside what the model says of them.
type Table struct {
	Scenario *spec.Scenario
	VM       spec.VM
	// Verdict is Fail if an outcome or a hang is forbidden, or a history is illegal.
	Verdict spec.Verdict
	Trials  int
	Elapsed time.Duration
	// Rows has every outcome that was seen or that the model allows, sorted, and then the hangs.
	Rows []Row
	// Judged counts the trials whose history was judged. The others had none, or one too hard to decide.
	Judged int
	// Illegal counts the histories that break the contract, and Finding explains the first.
	Illegal int
	Finding string
	// Known is an invariant that the scenario claims to break in mid-run. The contract promises
	// nothing after that, so an illegal history is then counted, but is no failure.
	Known spec.InvariantName
	// Evidence is the history of the first trial that failed.
	Evidence *spec.History
	// Warnings says what the verdict does not, such as that the scenario's own claim failed.
	Warnings []spec.Warning
}

// Row is one way for a trial to end.
type Row struct {
	// Outcome is nil in a row of hangs, and Hang describes the first of them.
	Outcome spec.Outcome
	Hang    string
	Count   int
	// Model is Pass if the model allows it, and Fail if the model forbids it. It is Incomplete
	// if the search did not find it but left paths unfinished.
	Model spec.Verdict
	// Needs is set if the model allows it only with a fault that the scenario does not declare.
	Needs Excuse
}

// Judge takes trials and holds them to the unmutated model of a VM, and to its contract.
// It stops at a forbidden hang, since each one is slow to detect.
func Judge(ctx context.Context, s *spec.Scenario, vm spec.VM, trials iter.Seq2[Trial, error], options Options) (*Table, error) {
	p, err := vms.Protocol(vm)
	if err != nil {
		return nil, err
	}
	m, err := Expect(ctx, p, s, search.Options{MaxMemory: options.MaxMemory})
	if m == nil && ctx.Err() != nil {
		return &Table{Scenario: s, VM: vm, Verdict: spec.Incomplete}, nil //nolint:nilerr // a budget that runs out is a verdict
	} else if err != nil {
		return nil, err
	}
	return m.Judge(ctx, trials, options)
}

// Judge is the function [Judge], for a model that has been searched already.
func (m *Model) Judge(ctx context.Context, trials iter.Seq2[Trial, error], options Options) (*Table, error) {
	j, hangs := newJudge(m, options), 0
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
		row := j.take(ctx, trial)
		if j.Elapsed = time.Since(began); row.Hang != "" {
			hangs++
		}
		if j.Trials == cmp.Or(options.Trials, 1000) || row.Hang != "" && row.Model == spec.Fail ||
			options.FailFast && j.Verdict == spec.Fail || options.MaxHangs > 0 && hangs == options.MaxHangs || options.Patience > 0 && j.Elapsed > options.Patience {
			return j.table(), nil
		}
	}
	j.Verdict = j.Verdict.And(spec.Incomplete)
	return j.table(), nil
}

type judge struct {
	Table
	// rows has the outcomes and the hangs, by their keys.
	rows  map[string]*Row
	model *Model
	// faulty has the model with each excuse, once it has been needed. It is nil if none is accepted.
	faulty map[Excuse]*Model
	// unfound is the model's verdict on whatever its search did not find.
	unfound     spec.Verdict
	observables []string
	fired       map[fault]bool
}

func newJudge(model *Model, options Options) *judge {
	j := &judge{rows: map[string]*Row{}, model: model, unfound: spec.Fail, fired: map[fault]bool{}}
	if options.Excuses {
		j.faulty = map[Excuse]*Model{}
	}
	j.Scenario, j.VM, j.Verdict = model.Machine.Scenario(), model.Machine.Protocol().Name(), spec.Pass
	if model.Partial {
		j.unfound = spec.Incomplete
	}
	for _, v := range model.Violations {
		if cutsPaths := !v.AtRest && v.Name != spec.Progress; cutsPaths && v.Expected {
			j.Known = v.Name
		}
	}
	for _, outcome := range model.Outcomes {
		j.rows[outcome.Key()] = &Row{Outcome: outcome, Model: spec.Pass}
	}
	for _, e := range j.Scenario.Observables() {
		j.observables = append(j.observables, e.String())
	}
	return j
}

func (j *judge) take(ctx context.Context, trial Trial) *Row {
	j.Trials++
	j.noteFaults(trial)
	row := j.rowOf(ctx, trial)
	row.Count++
	verdict := row.Model
	if trial.History != nil {
		judged := linear.Check(ctx, trial.History, linear.Options{})
		if judged.Verdict != spec.Incomplete {
			j.Judged++
		}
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
	return row
}

func (j *judge) rowOf(ctx context.Context, trial Trial) *Row {
	key, fresh := trial.Outcome.Key(), Row{Outcome: trial.Outcome, Model: j.unfound}
	if trial.Hang != "" {
		key, fresh = fmt.Sprint(trial.Stuck), Row{Hang: trial.Hang, Model: j.unfound}
	}
	if j.rows[key] != nil {
		return j.rows[key]
	}
	switch {
	case trial.Hang == "" || !j.model.MayHang():
	case trial.Stuck == nil:
		fresh.Model = spec.Incomplete
	case j.model.Hangs(trial.Stuck):
		fresh.Model = spec.Pass
	}
	if fresh.Model != spec.Pass && j.faulty != nil && j.model.Stopped == "" {
		if excuse, verdict := j.excuse(ctx, trial); verdict != spec.Fail {
			fresh.Needs, fresh.Model = excuse, verdict
		}
	}
	j.rows[key] = new(fresh)
	return j.rows[key]
}

func (j *judge) table() *Table {
	for _, row := range j.rows {
		j.Rows = append(j.Rows, *row)
	}
	slices.SortFunc(j.Rows, func(a, b Row) int { return cmp.Or(cmp.Compare(a.Hang, b.Hang), slices.Compare(a.Outcome, b.Outcome)) })
	if j.model.MayHang() && !slices.ContainsFunc(j.Rows, func(r Row) bool { return r.Hang != "" && r.Model == spec.Pass && r.Needs == "" }) {
		j.Rows = append(j.Rows, Row{Hang: "not seen", Model: spec.Pass})
	}
	j.Warnings = j.warnings()
	return &j.Table
}

// Excused counts the trials that the model allows only with an [Excuse].
func (t *Table) Excused() int { return t.count(func(row Row) bool { return row.Needs != "" }) }
