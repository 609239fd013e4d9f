package races

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"example.com/threadlife/check/report"
	"example.com/threadlife/check/search"
	"example.com/threadlife/spec"
)

// Summarize writes a line for each finding.
func Summarize(w io.Writer, findings []*Finding) {
	rows := [][]string{{"#", "ID", "Race", "Search"}}
	for _, f := range findings {
		rows = append(rows, []string{strconv.Itoa(f.Number), f.ID, f.Title, f.status()})
	}
	report.Table(w, rows)
	fmt.Fprintln(w)
	report.Paragraph(w, "", `"Found" means that the search finds the fault in the faulty version, in the order that its source `+
		`describes, and none in the fixed one. These are models: no ordering was reproduced on the runtime that had it. `+
		`"threadlife races ID" shows the schedule, the sources and how well the entry is evidenced.`)
}

func (f *Finding) status() string {
	return map[spec.Verdict]string{spec.Pass: "found", spec.Fail: "NOT AS DESCRIBED", spec.Incomplete: "incomplete"}[f.Verdict]
}

// Report writes the entry in full, with the schedule to its fault.
func (f *Finding) Report(w io.Writer) {
	report.Paragraph(w, "", fmt.Sprintf("%d. %s (%s): %s", f.Number, f.Title, strings.Join(f.Reports, ", "), f.status()))
	fmt.Fprintln(w)
	report.Table(w, [][]string{{"Runtime", f.Runtime}, {"Evidence", f.Caveat}})
	for i, source := range f.Sources {
		fmt.Fprintf(w, "%-8s  %s\n", map[bool]string{true: "Sources"}[i == 0], source)
	}
	fmt.Fprintln(w)
	writeScenario(w, f.Faulty)
	f.writeSearches(w)
	if f.Fixed.Scenario != f.Faulty.Scenario {
		writeScenario(w, f.Fixed)
	}
	f.writeOrdering(w)
	if f.Faulty.Fault != "" {
		fmt.Fprintln(w)
		report.Paragraph(w, "", fmt.Sprintf("A shortest run that breaks %q. %s", f.Faulty.Fault, f.Faulty.promise))
		fmt.Fprintln(w)
		report.Trace(w, f.Faulty.result.Machine, search.Trace{Steps: f.Faulty.Schedule})
	}
}

func writeScenario(w io.Writer, s Search) {
	for line := range strings.Lines(s.Scenario) {
		fmt.Fprintln(w, strings.TrimRight("  "+line, " \n"))
	}
	fmt.Fprintln(w)
}

func (f *Finding) writeSearches(w io.Writer) {
	rows := [][]string{{"", "Version", "Based on", "States", "Fault"}, f.Faulty.row("Faulty"), f.Fixed.row("Fixed")}
	for _, control := range f.Controls {
		rows = append(rows, control.row("Control"))
	}
	report.Table(w, rows)
	fmt.Fprintln(w, "Searched without reduction, for these programs only. Memory is sequentially consistent.")
	fmt.Fprintln(w)
}

func (s Search) row(role string) []string {
	fault := s.Fault
	switch {
	case s.Verdict == spec.Incomplete:
		fault = "unknown"
	case fault == "":
		fault = "none"
	case s.promise == "":
		fault = "a claim fails"
	}
	if s.Verdict == spec.Fail {
		fault += " (UNEXPECTED)"
	}
	return []string{role, s.Version, string(s.VM), humanize.Comma(s.States), fault}
}

func (f *Finding) writeOrdering(w io.Writer) {
	rows := [][]string{{"", "The ordering that the source describes", "Steps below"}}
	for i, e := range f.Ordering {
		var steps []string
		for _, n := range e.Steps {
			steps = append(steps, strconv.Itoa(n))
		}
		if e.Missing {
			steps = []string{"missing"}
		}
		rows = append(rows, []string{strconv.Itoa(i+1) + ".", e.Text, strings.Join(steps, ", ")})
	}
	report.Table(w, rows)
}
