package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize"

	"example.com/threadlife/check/trial"
	"example.com/threadlife/spec"
)

// Trials writes each outcome of a runtime's trials with its count, beside the model's verdict on it.
func Trials(w io.Writer, runtime string, t *trial.Table) {
	Paragraph(w, "", fmt.Sprintf("%s on %s, held to %s: %s", t.Scenario.Name, runtime, t.VM, headline(t.Verdict, t.Warnings)))
	fmt.Fprintln(w, map[spec.Verdict]string{
		spec.Pass:       "The runtime agrees with the model.",
		spec.Fail:       "The runtime disagrees with the model or its contract.",
		spec.Incomplete: "No disagreement with the model was found, but not all was decided.",
	}[t.Verdict])
	Warnings(w, t.Scenario.File, t.Warnings)
	rows, unseen := [][]string{{"  Outcome", "Count", "Model"}}, 0
	for _, row := range t.Rows {
		label, verdict := "hangs: "+row.Hang, "allowed and seen"
		if row.Hang == "" {
			label = t.Scenario.Describe(row.Outcome)
		}
		switch {
		case row.Model == spec.Fail:
			verdict = "FORBIDDEN but seen"
		case row.Model == spec.Incomplete:
			verdict = "undecided: the model's side is not known"
		case row.Needs != "":
			verdict = "needs " + string(row.Needs)
		case row.Count == 0:
			verdict, unseen = "allowed but not seen", unseen+1
		}
		if row.Count > 0 || unseen <= maxOutcomes {
			rows = append(rows, []string{"  " + label, humanize.Comma(int64(row.Count)), verdict})
		}
	}
	Table(w, rows)
	if unseen > maxOutcomes {
		fmt.Fprintf(w, "  and %d more that are allowed but not seen\n", unseen-maxOutcomes)
	}
	comma := func(n int) string { return humanize.Comma(int64(n)) }
	fmt.Fprintf(w, "%s trials. Histories: %s judged", comma(t.Trials), comma(t.Judged))
	if t.Judged > 0 {
		fmt.Fprintf(w, ", of which %s illegal", comma(t.Illegal))
	}
	fmt.Fprintf(w, "; %s not judged.\n", comma(t.Trials-t.Judged))
	if n := t.Excused(); n > 0 {
		fmt.Fprintf(w, "%s of the trials needed a fault that the scenario does not declare, and that a JVM may always have.\n", comma(n))
	}
	if t.Illegal > 0 && t.Known != "" {
		fmt.Fprintf(w, "That is no failure, as the scenario says that it violates %s.\n", t.Known)
	}
	for line := range strings.Lines(t.Finding) {
		fmt.Fprintln(w, "  "+strings.TrimRight(line, "\n"))
	}
}
