package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"example.com/threadlife/check/search"
	"example.com/threadlife/check/warn"
	"example.com/threadlife/internal/web/board"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// The states that a page embeds for one search, and for all of them. Each search gets an equal
// share of what those before it have left.
const (
	maxBoardStates = 50_000
	maxPageStates  = 300_000
)

// maxOutcomes bounds the outcomes that a page lists for one search.
const maxOutcomes = 1000

// report is what the searches of one scenario found.
type report struct {
	Name        string    `json:"name"`
	Description string    `json:"description"`
	Source      string    `json:"source"`
	Observables []string  `json:"observables"`
	Searches    []*result `json:"searches"`
}

type result struct {
	Verdict spec.Verdict `json:"verdict"`
	States  int64        `json:"states"`
	Stopped string       `json:"stopped,omitempty"`
	Board   *board.Board `json:"board"`
	// Findings has the broken invariants and the claims, the most urgent first.
	Findings []*finding `json:"findings"`
	Outcomes []*outcome `json:"outcomes"`
	// Unlisted counts the outcomes that were left out.
	Unlisted int `json:"unlisted"`
	// Partial says that an outcome which is not listed may still be possible.
	Partial  bool           `json:"partial"`
	Warnings []spec.Warning `json:"warnings"`
	// Protocol is the text of one that is not built in.
	Protocol string `json:"protocol,omitempty"`
}

type finding struct {
	Text    string       `json:"text"`
	Verdict spec.Verdict `json:"verdict"`
	// Word is the verdict as the table spells it, and Caption what its run shows.
	Word    string `json:"word"`
	Caption string `json:"caption"`
	run
	Urgency int `json:"urgency"`
}

type outcome struct {
	Values []string `json:"values"`
	run
}

// run is a trace as the page follows it. Route is nil if there is none, or no room for it.
type run struct {
	Route []int `json:"route"`
	// Cycle is the number of last steps that repeat for ever.
	Cycle int `json:"cycle,omitempty"`
	trace *search.Trace
}

// Explore writes the report of some searches, which should have been asked for witnesses.
func Explore(w io.Writer, results []*search.Result) error {
	if len(results) == 0 {
		return errors.New("there is no search to show")
	}
	var reports []*report
	room := maxPageStates
	for n, r := range results {
		s := r.Machine.Scenario()
		built, err := buildResult(r, min(maxBoardStates, max(1, room/(len(results)-n))))
		if err != nil {
			return fmt.Errorf("%s on %s: %w", s.Name, r.Machine.Protocol().Name(), err)
		}
		built.Warnings = append([]spec.Warning{}, warn.Search(r, slices.DeleteFunc(slices.Clone(results), func(other *search.Result) bool {
			return other.Machine.Scenario() != s
		}))...)
		room -= len(built.Board.Edges)
		i := slices.IndexFunc(reports, func(old *report) bool { return old.Name == s.Name && old.Source == s.Source })
		if i < 0 {
			i, reports = len(reports), append(reports, newReport(s))
		}
		reports[i].Searches = append(reports[i].Searches, built)
	}
	return writePage(w, "threadlife: "+reports[0].Name, withPlayer("report.css", "explore.js"), reports)
}

func newReport(s *spec.Scenario) *report {
	r := &report{Name: s.Name, Description: s.Description, Source: s.Source, Observables: []string{}}
	for _, e := range s.Observables() {
		r.Observables = append(r.Observables, e.String())
	}
	return r
}

func buildResult(r *search.Result, limit int) (_ *result, err error) {
	built := &result{Verdict: r.Verdict, States: r.States, Stopped: r.Stopped, Findings: findings(r), Outcomes: outcomes(r)}
	built.Unlisted = r.Unlisted + len(r.Outcomes) - len(built.Outcomes)
	built.Partial = built.Unlisted > 0 || r.Partial
	if p := r.Machine.Protocol(); !p.Name().BuiltIn() {
		built.Protocol, _ = p.Unmutated().Text("") // only an operation's name can be wrong
	}
	var runs []*run
	for _, f := range built.Findings {
		runs = append(runs, &f.run)
	}
	for _, o := range built.Outcomes {
		runs = append(runs, &o.run)
	}
	runs = slices.DeleteFunc(runs, func(r *run) bool { return r.trace == nil })
	turns := make([][]sm.Turn, len(runs))
	for i, run := range runs {
		turns[i] = slices.Concat(run.trace.Steps, run.trace.Cycle)
	}
	// A search counts states much faster than a board exports them.
	if search.Explore(context.Background(), r.Machine, search.Options{NoReduce: true, MaxStates: int64(limit)}).Stopped == "" {
		built.Board = board.Whole(r.Machine, limit)
	}
	if built.Board == nil {
		if built.Board, err = board.Along(r.Machine, turns, limit); err != nil {
			return nil, err
		}
	}
	for i, run := range runs {
		run.Route, run.Cycle = built.Board.Route(turns[i]), len(run.trace.Cycle)
	}
	return built, nil
}

// The kinds of finding, in the order in which a schedule file prefers them.
const (
	unexpectedViolation = iota
	failedClaim
	knownViolation
	otherClaim
)

func findings(r *search.Result) []*finding {
	all := []*finding{}
	for _, v := range r.Violations {
		if !v.Expected {
			all = append(all, &finding{"invariant " + string(v.Name), spec.Fail, "broken", "Counterexample", run{trace: &v.Trace}, unexpectedViolation})
		}
	}
	for _, c := range r.Claims {
		f := &finding{c.Text, c.Verdict, "holds", "Witness", run{trace: c.Trace}, otherClaim}
		switch {
		case c.Verdict == spec.Fail:
			f.Word, f.Caption, f.Urgency = "fails", "Counterexample", failedClaim
		case c.Verdict == spec.Incomplete:
			f.Word = "undecided"
		case c.Kind == spec.Violates:
			f.Word, f.Caption, f.Urgency = "as known", "Known violation", knownViolation
		}
		all = append(all, f)
	}
	slices.SortStableFunc(all, func(a, b *finding) int { return cmp.Compare(a.Urgency, b.Urgency) })
	return all
}

func outcomes(r *search.Result) []*outcome {
	all := make([]*outcome, min(len(r.Outcomes), maxOutcomes))
	for i := range all {
		all[i] = &outcome{Values: []string{}}
		for _, v := range r.Outcomes[i] {
			all[i].Values = append(all[i].Values, string(v))
		}
		if i < len(r.Witnesses) {
			all[i].trace = &r.Witnesses[i]
		}
	}
	return all
}
