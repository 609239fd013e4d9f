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
	Paragraph(w, "", fmt.Sprintf("%s on %s, held to %s: %s", t.Scenario.Name, runtime, t.VM, strings.ToUpper(string(t.Verdict))))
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
			verdict = "undecided: the search left paths unfinished"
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
	fmt.Fprintf(w, "%s trials; %d with an illegal history.\n", humanize.Comma(int64(t.Trials)), t.Illegal)
	if t.Illegal > 0 && t.Known != "" {
		fmt.Fprintf(w, "That is no failure, as the scenario says that it violates %s.\n", t.Known)
	}
	for line := range strings.Lines(t.Finding) {
		fmt.Fprintln(w, "  "+strings.TrimRight(line, "\n"))
	}
}
