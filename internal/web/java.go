package web

import (
	"html/template"
	"io"

	"example.com/threadlife/internal/java"
	"example.com/threadlife/internal/java/show"
	"example.com/threadlife/internal/java/story"
	"example.com/threadlife/internal/lanes"
)

// javaSearch is one search, as its page shows it.
type javaSearch struct {
	*java.Result
	Runtime, Headline, Scope string
	Runs                     []javaRun
}

// javaRun is a failing run, by the lines of the source and by the steps.
type javaRun struct {
	*story.Story
	Needs         string
	Folded, Steps javaTable
}

type javaTable struct {
	Threads []string
	Rows    []lanes.Row
}

func newJavaTable(s *story.Story) javaTable {
	return javaTable{lanes.Columns(s.Threads, s.Rows), s.Rows}
}

// Java writes the page of some searches of Java programs. It has no script.
func Java(w io.Writer, results []*java.Result) error {
	var searches []javaSearch
	for _, r := range results {
		s := javaSearch{Result: r, Runtime: show.Runtime(r), Headline: show.Verdict(r), Scope: show.Scope(r, false)}
		for _, f := range r.Failures {
			run, err := f.Follow(1)
			if err != nil {
				return err
			}
			told := story.Tell(run, false)
			s.Runs = append(s.Runs, javaRun{told, show.Needs(told), newJavaTable(told), newJavaTable(story.Tell(run, true))})
		}
		searches = append(searches, s)
	}
	page, err := template.ParseFS(assets, "assets/java.html")
	if err != nil {
		return err
	}
	return page.Execute(w, struct {
		Style    template.CSS
		Searches []javaSearch
	}{template.CSS(concat(".css", []asset{"page.css", "java.css"})), searches})
}
