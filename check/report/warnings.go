package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"example.com/threadlife/check/search"
	"example.com/threadlife/check/warn"
	"example.com/threadlife/spec"
)

// maxWarnings bounds the warnings that a person is to read.
const maxWarnings = 20

// Warnings writes each warning with its place in a file.
func Warnings(w io.Writer, file string, warnings []spec.Warning) {
	for _, warning := range warnings[:min(len(warnings), maxWarnings)] {
		place := file
		if warning.Line > 0 {
			place = fmt.Sprintf("%s:%d", file, warning.Line)
		}
		fmt.Fprintf(w, "%s: warning: %s\n", place, warning.Kind)
		Paragraph(w, "  ", warning.Text)
	}
	if more := len(warnings) - maxWarnings; more > 0 {
		fmt.Fprintf(w, "and %s, which --json lists\n", english.Plural(more, "more warning", ""))
	}
}

// warningsOf merges the warnings of some searches. One that only some VMs give says which.
func warningsOf(results []*search.Result) (all []spec.Warning) {
	vms := map[spec.Warning][]string{}
	for _, r := range results {
		for _, warning := range warn.Search(r, results) {
			if vms[warning] == nil {
				all = append(all, warning)
			}
			vms[warning] = append(vms[warning], vm(r))
		}
	}
	for i, warning := range all {
		if len(vms[warning]) < len(results) {
			all[i].Text = "On " + strings.Join(vms[warning], ", ") + ": " + warning.Text
		}
	}
	slices.SortStableFunc(all, func(a, b spec.Warning) int { return a.Line - b.Line })
	return all
}

// headline spells a verdict, and counts the warnings that stand beside it.
func headline(verdict spec.Verdict, warnings []spec.Warning) string {
	word := strings.ToUpper(string(verdict))
	if len(warnings) > 0 {
		word += ", with " + english.Plural(len(warnings), "warning", "")
	}
	return word
}
