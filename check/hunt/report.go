package hunt

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"example.com/threadlife/check/internal/program"
	"example.com/threadlife/check/report"
	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
)

func programs(n int) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(n, "program", "")
}

// Write writes the findings, each with its smallest program, and then the totals and bounds.
func (r *Report) Write(w io.Writer) {
	fresh := 0
	for i, f := range r.Findings {
		status := "known: " + f.Known
		if f.Known == "" {
			status, fresh = "new", fresh+1
		}
		if status += "; "; f.Invariant == "" {
			status = ""
		}
		report.Paragraph(w, "", fmt.Sprintf("%d. %s (%s%s)", i+1, f.headline(), status, programs(f.Programs)))
		for _, detail := range f.Details {
			report.Paragraph(w, "   ", detail)
		}
		for _, line := range program.Lines(f.Scenario) {
			if !strings.HasPrefix(line, "vms ") && !strings.HasPrefix(line, "violates ") {
				fmt.Fprintln(w, "       "+line)
			}
		}
		fmt.Fprintln(w)
	}
	subject, found := string(r.VMs[0]), fmt.Sprintf("%s, %d new,", english.Plural(len(r.Findings), "finding", ""), fresh)
	if len(r.VMs) > 1 {
		subject, found = subject+" and "+string(r.VMs[1]), english.Plural(len(r.Findings), "difference", "")
	}
	if len(r.Mutations) > 0 {
		subject += " with " + set.Join(r.Mutations, ", ")
	}
	report.Paragraph(w, "", fmt.Sprintf("%s: %s in %s.", subject, found, programs(r.Programs)))
	if r.SetAside > 0 {
		fmt.Fprintf(w, "Not counted: the hangs of %s whose own logic explains them.\n", programs(r.SetAside))
	}
	report.Paragraph(w, "", "Bounds: "+r.Bounds+". Memory is sequentially consistent.")
	switch {
	case r.Stopped:
		fmt.Fprintln(w, "INCOMPLETE: the hunt was stopped before the last program.")
	case r.Cut > 0:
		fmt.Fprintf(w, "INCOMPLETE: the search of %s ran out of states.\n", programs(r.Cut))
	}
}

// WriteJSON writes one object for each finding, one on a line.
func (r *Report) WriteJSON(w io.Writer) error {
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	for _, f := range r.Findings {
		err := out.Encode(struct {
			VMs       []spec.VM          `json:"vms"`
			Mutations []spec.Mutation    `json:"mutations,omitempty"`
			Name      string             `json:"name"`
			Invariant spec.InvariantName `json:"invariant"`
			Cause     []string           `json:"cause"`
			New       bool               `json:"new"`
			Known     string             `json:"known,omitempty"`
			Programs  int                `json:"programs"`
			Details   []string           `json:"details"`
			Scenario  string             `json:"scenario"`
			Bounds    string             `json:"bounds"`
		}{r.VMs, r.Mutations, f.Scenario.Name, f.Invariant, f.Cause, f.Known == "", f.Known, f.Programs, f.Details, f.Scenario.Source, r.Bounds})
		if err != nil {
			return err
		}
	}
	return nil
}
