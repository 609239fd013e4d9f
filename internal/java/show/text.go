// Package show writes what was found in a Java program: as text and as JSON.
package show

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"example.com/threadlife/check/report"
	"example.com/threadlife/internal/java"
	"example.com/threadlife/internal/java/search"
	"example.com/threadlife/internal/java/story"
	"example.com/threadlife/internal/java/vm"
	"example.com/threadlife/internal/lanes"
	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
)

const (
	// maxRows bounds a table that is not unfolded, and maxOutputs the outputs that a person is to read.
	maxRows, maxOutputs = 80, 60
)

// Runtime names the VM of a result, with its mutations.
func Runtime(r *java.Result) string {
	name := string(r.Protocol.Name())
	for _, m := range r.Protocol.Mutations() {
		name += " with " + string(m)
	}
	return name
}

// Verdict is a result in a few words.
func Verdict(r *java.Result) string {
	text := strings.ToUpper(string(r.Verdict))
	if r.Verdict == spec.Fail {
		text += " (" + strings.Join(set.Names(r.Failures, func(s *java.Schedule) string { return string(s.Invariant) }), ", ") + ")"
	}
	if len(r.Warnings) > 0 {
		text += ", with a warning"
	}
	return text
}

// Line writes the searches of one program on one line.
func Line(w io.Writer, results ...*java.Result) {
	fmt.Fprintf(w, "%s: %s\n", results[0].File, strings.Join(set.Names(results, func(r *java.Result) string {
		text := Verdict(r)
		if r.Verdict == spec.Incomplete {
			text += " (" + Incomplete(r) + ")"
		}
		if len(results) > 1 {
			text += " on " + Runtime(r)
		}
		return text
	}), "; "))
}

// Text writes the searches of one program, each on another VM. A failure is told for the first VM that has it.
func Text(w io.Writer, steps bool, results ...*java.Result) error {
	for _, r := range results {
		fmt.Fprintf(w, "%s on %s: %s\n", r.File, Runtime(r), Verdict(r))
	}
	if slices.ContainsFunc(results, func(r *java.Result) bool { return Verdict(r) != Verdict(results[0]) }) {
		fmt.Fprintln(w, "The VMs differ.")
	}
	var told []spec.InvariantName
	for _, r := range results {
		lead := ""
		if len(results) > 1 {
			lead = "On " + Runtime(r) + ": "
		}
		if len(r.Warnings) > 0 {
			fmt.Fprintln(w)
			report.Warnings(w, r.File, r.Warnings)
		}
		for _, f := range r.Failures {
			if slices.Contains(told, f.Invariant) {
				continue
			}
			s, err := f.Story(steps)
			if err != nil {
				return err
			}
			told = append(told, f.Invariant)
			fmt.Fprintln(w)
			Story(w, lead, s, steps)
		}
		outputs(w, lead, r)
	}
	fmt.Fprintln(w)
	for _, r := range results {
		report.Paragraph(w, "", Scope(r, len(results) > 1))
	}
	return nil
}

// Story writes a failing run.
func Story(w io.Writer, lead string, s *story.Story, whole bool) {
	report.Paragraph(w, "", lead+s.Finding)
	for _, line := range s.Stack {
		fmt.Fprintln(w, line)
	}
	report.Paragraph(w, "", Needs(s))
	rows := s.Rows
	if extra := len(rows) - maxRows; extra > 0 && !whole {
		remark := lanes.Row{Text: fmt.Sprintf("%s rows are left out here; --steps shows all", humanize.Comma(int64(extra)))}
		rows = slices.Concat(rows[:maxRows/2], []lanes.Row{remark}, rows[maxRows/2+extra:])
	}
	if len(rows) > 0 {
		fmt.Fprintln(w)
		lanes.Write(w, s.Threads, rows)
	}
}

// Needs says which excuses a run uses, or is empty.
func Needs(s *story.Story) string {
	return strings.Join(set.Names(s.Needs, func(c vm.Cause) string {
		return map[vm.Cause]string{
			vm.Timeout:  "This run needs a timeout. With --timeouts idle, a wait expires only when nothing else can move.",
			vm.Spurious: "This run needs a spurious wake-up, which Java allows. --no-spurious leaves those out.",
			vm.Fault:    "This run needs a thread that cannot be created, as --fault create allows.",
		}[c]
	}), " ")
}

func outputs(w io.Writer, lead string, r *java.Result) {
	if !r.Machine.Outputs {
		return
	}
	heading := map[bool]string{true: "These are all the ways in which it can end", false: "These are the ways to end that were found so far"}[r.Stopped == ""]
	fmt.Fprintf(w, "\n%s%s (%d):\n", lead, heading, len(r.Outcomes))
	for _, o := range r.Outcomes[:min(len(r.Outcomes), maxOutputs)] {
		fmt.Fprintf(w, "  exit %d  %s\n", o.Exit, strconv.Quote(o.Output))
	}
	if more := len(r.Outcomes) - maxOutputs; more > 0 {
		fmt.Fprintf(w, "  and %d more, which --json lists\n", more)
	}
}

// Incomplete says why a search has not seen every state, or is empty.
func Incomplete(r *java.Result) string {
	switch c := r.Cut; {
	case c != nil:
		text := c.Text
		if c.Line != 0 {
			text += fmt.Sprintf(", at %s:%d", r.Base(), c.Line)
		}
		if c.Flag != "" {
			text += "; " + c.Flag + " raises that bound"
		}
		return text
	case r.Stopped != "":
		return "it ran out of " + r.Stopped + map[string]string{"states": "; see --max-states", "memory": "; see --max-memory"}[r.Stopped]
	}
	return ""
}

// Scope says how much was searched, and so what a pass means.
func Scope(r *java.Result, namesVM bool) string {
	text := fmt.Sprintf("Searched %s states", humanize.Comma(r.States))
	if namesVM {
		text += " on " + Runtime(r)
	}
	switch {
	case r.Stopped != "":
		return text + ". The search is incomplete: " + Incomplete(r) + "."
	case r.Verdict == spec.Fail:
		return text + "."
	}
	left := map[search.Timeouts][]string{search.WhenIdle: {"early timeouts"}, search.Never: {"timeouts"}}[r.Search.Timeouts]
	if r.Search.NoSpurious {
		left = append(left, "spurious wake-ups")
	}
	if text += ", which is every interleaving"; left != nil {
		text += " without " + strings.Join(left, " or ")
	}
	if r.Machine.Ordered != nil {
		return text + ". Under sequential consistency no assert fails, no exception escapes, and every fair run ends."
	}
	return text + ". No assert fails, no exception escapes, there is no data race, and every fair run ends."
}
