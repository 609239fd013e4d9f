package summary

import (
	"fmt"
	"slices"
	"strings"

	"example.com/threadlife/internal/java"
	"example.com/threadlife/internal/java/show"
	"example.com/threadlife/internal/web/board"
	"example.com/threadlife/spec"
)

// Java sums up some searches of Java programs. A result with no verdict is only to be played.
func Java(results []*java.Result) (reports []*Report, _ error) {
	for _, r := range results {
		s, err := ofJava(r)
		if err != nil {
			return nil, fmt.Errorf("%s on %s: %w", r.File, r.Protocol.Name(), err)
		}
		reports = file(reports, &Report{Name: r.File, Language: JavaLanguage, Source: r.Source}, s)
	}
	return reports, nil
}

func ofJava(r *java.Result) (*Search, error) {
	s := newSearch(r.Protocol)
	s.Verdict, s.States, s.Stopped, s.Warnings = r.Verdict, r.States, r.Stopped, append(s.Warnings, r.Warnings...)
	if s.Partial = r.Verdict != spec.Pass; r.Verdict != "" {
		s.Scope = show.Scope(r, false)
	}
	// A search that goes on past a data race changes its machine. The board has that of the first failure.
	options := r.Options
	if r.Failures != nil {
		options.Machine = r.Failures[0].Options
	}
	b, err := board.NewJava(r.Program, r.Protocol, options)
	if err != nil {
		return nil, err
	}
	for _, f := range r.Failures {
		row, err := failureRow(f)
		if err != nil {
			return nil, err
		}
		if slices.Equal(f.Options.Ordered, options.Machine.Ordered) {
			// A run that cannot be played gets no route. Its verdict stands, and the page says so and tells it as text.
			row.Route, row.Cycle, _ = b.Follow(f)
		}
		s.addFinding(row)
	}
	if !slices.ContainsFunc(s.Findings, func(row *Row) bool { return row.Route != nil }) {
		s.Sample = b.Sample()
	}
	for _, o := range r.Outcomes[:min(len(r.Outcomes), maxOutcomes)] {
		s.Outcomes = append(s.Outcomes, &Row{Text: fmt.Sprintf("prints %q, exit code %d", o.Output, o.Exit), Status: seen})
	}
	s.Unlisted = len(r.Outcomes) - len(s.Outcomes)
	s.Partial = s.Partial || s.Unlisted > 0
	s.Board, s.Open = &b.Tables, b.Open
	return s, nil
}

func failureRow(f *java.Schedule) (*Row, error) {
	story, err := f.Story(false)
	if err != nil {
		return nil, err
	}
	var told strings.Builder
	show.Story(&told, "", story, false)
	row := brokenRow(f.Invariant)
	row.Finding, row.Needs, row.Told = story.Summary(), show.Needs(story), told.String()
	return row, nil
}
