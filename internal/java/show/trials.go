package show

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"example.com/threadlife/check/report"
	"example.com/threadlife/internal/java"
	"example.com/threadlife/internal/java/harness"
	"example.com/threadlife/internal/java/machine"
	"example.com/threadlife/spec"
)

// Trials writes what a real JVM has done, beside what the model allows.
func Trials(w io.Writer, runtime string, model *java.Result, t *harness.Table) {
	fmt.Fprintf(w, "%s on %s, %s: %s\n\n", model.File, runtime, english.Plural(t.Trials, "trial", ""), strings.ToUpper(string(t.Verdict)))
	if t.Warnings != nil {
		report.Warnings(w, model.File, t.Warnings)
		fmt.Fprintln(w)
	}
	rows := [][]string{{"Trials", "Model", "What happened"}}
	for _, row := range t.Rows[:min(len(t.Rows), maxOutputs)] {
		allowed := map[spec.Verdict]string{spec.Pass: "allows", spec.Fail: "FORBIDS", spec.Incomplete: "unknown"}[row.Allowed]
		rows = append(rows, []string{humanize.Comma(int64(row.Count)), allowed, Happened(model.Program, row.Trial)})
	}
	if report.Table(w, rows); len(t.Rows) > maxOutputs {
		fmt.Fprintf(w, "and %d more, which --json lists\n", len(t.Rows)-maxOutputs)
	}
	fmt.Fprintln(w)
	if model.Stopped != "" {
		report.Paragraph(w, "", fmt.Sprintf("The model's list of outputs on %s is incomplete: %s.", Runtime(model), Incomplete(model)))
	} else if model.Machine.Outputs {
		fmt.Fprintf(w, "On %s, the model allows %s to end.\n", Runtime(model), english.Plural(len(model.Outcomes), "way", ""))
	}
}

// Happened describes a trial.
func Happened(p *java.Program, t harness.Trial) string {
	const shown = 200
	var parts []string
	if failed := map[spec.InvariantName]string{
		machine.Assertion: fmt.Sprintf("the assert at %s:%s failed", p.Base(), t.Detail), machine.UncaughtException: t.Detail + " was not caught",
	}[t.Breaks]; failed != "" {
		parts = append(parts, failed)
	}
	if !t.Ended && (t.Breaks == "" || t.Breaks == spec.Progress) {
		return "it did not end: " + t.Detail
	} else if !t.Ended {
		return parts[0] + ", and it did not end"
	}
	output := strconv.Quote(fmt.Sprintf("%.*s", shown, t.Output))
	if len([]rune(t.Output)) > shown {
		output += "…"
	}
	return strings.Join(append(parts, fmt.Sprintf("exit %d, printed %s", t.Exit, output)), "; ")
}
