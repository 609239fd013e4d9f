package web

import (
	"errors"
	"io"

	"example.com/threadlife/check/search"
	"example.com/threadlife/internal/java"
	"example.com/threadlife/internal/web/summary"
)

var pageRoom = summary.Room{Each: 50_000, All: 300_000, Whole: true}

// Explore writes the report of some searches of scenarios, which should have been asked for witnesses.
func Explore(w io.Writer, results []*search.Result) error {
	reports, err := summary.Scenarios(results, pageRoom)
	if err != nil {
		return err
	}
	return writeReports(w, reports, nil)
}

// Java writes the report of some searches of Java programs. It also names the files that were refused.
func Java(w io.Writer, results []*java.Result, refused []string) error {
	reports, err := summary.Java(results)
	if err != nil {
		return err
	}
	return writeReports(w, reports, refused)
}

func writeReports(w io.Writer, reports []*summary.Report, refused []string) error {
	if len(reports) == 0 {
		return errors.New("there is no search to show")
	}
	title := "threadlife: " + reports[0].Name
	for _, m := range reports[0].Searches[0].Board.Mutations {
		title += " with " + string(m)
	}
	return writePage(w, title, withPlayer("report.css", "results.js", "report.js", "explore.js"), struct {
		Reports []*summary.Report `json:"reports"`
		Refused []string          `json:"refused"`
	}{reports, refused})
}
