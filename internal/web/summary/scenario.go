package summary

import (
	"context"
	"fmt"
	"slices"

	"example.com/threadlife/check/search"
	"example.com/threadlife/check/warn"
	"example.com/threadlife/internal/web/board"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// Room bounds the states of the boards.
type Room struct {
	// Each search gets an equal share of what those before it have left of All, and no more than Each.
	Each, All int
	// Whole asks for every state of a machine, if they fit. A board that can grow needs only the runs.
	Whole bool
}

// Scenarios sums up some searches, which should have been asked for witnesses. A result with no verdict is only to be played.
func Scenarios(results []*search.Result, room Room) (reports []*Report, _ error) {
	for n, r := range results {
		s := r.Machine.Scenario()
		built, err := ofScenario(r, min(room.Each, max(1, room.All/(len(results)-n))), room.Whole)
		if err != nil {
			return nil, fmt.Errorf("%s on %s: %w", s.Name, r.Machine.Protocol().Name(), err)
		}
		if r.Verdict != "" {
			alike := slices.DeleteFunc(slices.Clone(results), func(other *search.Result) bool { return other.Machine.Scenario() != s })
			built.Warnings = append(built.Warnings, warn.Search(r, alike)...)
		}
		room.All -= len(built.Board.Edges)
		reports = file(reports, reportOn(s), built)
	}
	return reports, nil
}

// traces has the rows that have a run, and those runs.
type traces struct {
	rows  []*Row
	turns [][]sm.Turn
}

func (t *traces) add(row *Row, trace *search.Trace) *Row {
	if trace != nil {
		row.Cycle, t.rows, t.turns = len(trace.Cycle), append(t.rows, row), append(t.turns, slices.Concat(trace.Steps, trace.Cycle))
	}
	return row
}

func ofScenario(r *search.Result, limit int, whole bool) (_ *Search, err error) {
	s, runs := newSearch(r.Machine.Protocol()), &traces{}
	s.Verdict, s.States, s.Stopped = r.Verdict, r.States, r.Stopped
	for _, v := range r.Violations {
		row := brokenRow(v.Name)
		if v.Expected {
			row.Status, row.Caption, row.Finale = known, knownCaption, knownFinale
		}
		if v.Trace.Cycle != nil {
			row.Finale = "So [" + string(v.Name) + "] is broken: this run is fair, and never ends. " + row.Finale
		}
		s.addFinding(runs.add(row, &v.Trace))
	}
	for _, c := range r.Claims {
		s.addFinding(runs.add(claimRow(c), c.Trace))
	}
	for i, o := range r.Outcomes[:min(len(r.Outcomes), maxOutcomes)] {
		row := &Row{Text: r.Machine.Scenario().Describe(o), Status: seen, Caption: "Outcome"}
		row.Finale = "The run ends with [" + row.Text + "]."
		if s.Outcomes = append(s.Outcomes, row); i < len(r.Witnesses) {
			runs.add(row, &r.Witnesses[i])
		}
	}
	s.Unlisted = r.Unlisted + len(r.Outcomes) - len(s.Outcomes)
	s.Partial = s.Unlisted > 0 || r.Partial

	var b *board.Board
	// A search counts states much faster than a board exports them.
	if whole && search.Explore(context.Background(), r.Machine, search.Options{NoReduce: true, MaxStates: int64(limit)}).Stopped == "" {
		b = board.Whole(r.Machine, limit)
	}
	if b == nil {
		if b, err = board.Along(r.Machine, runs.turns, limit); err != nil {
			return nil, err
		}
	}
	for i, row := range runs.rows {
		row.Route = b.Route(runs.turns[i])
	}
	s.Board, s.Open = &b.Tables, b.Open
	return s, nil
}

const (
	knownCaption = "Known violation"
	knownFinale  = "The scenario expects this, so it does not count against the verdict."
)

func claimRow(c search.Claim) *Row {
	row := &Row{Text: c.Text, Status: holds, Caption: "Witness", Finale: "This run shows that the claim [" + c.Text + "] holds."}
	switch {
	case c.Verdict == spec.Fail:
		row.Status, row.Caption, row.Finale = fails, "Counterexample", "The claim ["+c.Text+"] fails here."
	case c.Verdict == spec.Incomplete:
		row.Status = undecided
	case c.Kind == spec.Violates:
		row.Status, row.Caption, row.Finale = known, knownCaption, knownFinale
	}
	return row
}

func reportOn(s *spec.Scenario) *Report {
	return &Report{Name: s.Name, Description: s.Description, Language: ScenarioLanguage, Source: s.Source}
}
