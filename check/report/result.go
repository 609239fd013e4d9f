package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"example.com/threadlife/check/search"
	"example.com/threadlife/spec"
)

// maxOutcomes bounds the rows of a table that a person is to read.
const maxOutcomes = 60

// Result writes the searches of one scenario, each on another VM, as one table. Then come the
// counterexamples, each from the first VM that has it, or else the known violations.
func Result(w io.Writer, results ...*search.Result) {
	first := results[0].Machine
	title := first.Scenario().Name
	for _, m := range first.Protocol().Mutations() {
		title += " with " + string(m)
	}
	verdict := spec.Pass
	for _, r := range results {
		verdict = verdict.And(r.Verdict)
	}
	Paragraph(w, "", title+": "+strings.ToUpper(string(verdict)))
	Paragraph(w, "", first.Scenario().Description)
	fmt.Fprintln(w)
	compare(w, results)
	if !violations(w, results, false) && !claims(w, results, spec.Fail) {
		violations(w, results, true)
	}
}

// Witnesses writes a run for each possible and reachable claim that holds.
func Witnesses(w io.Writer, results ...*search.Result) { claims(w, results, spec.Pass) }

func vm(r *search.Result) string { return string(r.Machine.Protocol().Name()) }

// grid collects a section of the table: a row for each label, and a cell for each VM.
type grid struct {
	heading, blank string
	labels         []string
	cells          map[string][]string
}

func (g *grid) set(label string, column, of int, cell string) {
	if g.cells == nil {
		g.cells = map[string][]string{}
	}
	if g.cells[label] == nil {
		g.labels, g.cells[label] = append(g.labels, label), slices.Repeat([]string{g.blank}, of)
	}
	g.cells[label][column] = cell
}

func compare(w io.Writer, results []*search.Result) {
	claims, broken := &grid{heading: "Claims", blank: "-"}, &grid{heading: "Broken invariants", blank: "no"}
	outcomes := &grid{heading: "Outcomes", blank: "no"}
	names, verdicts, states := []string{""}, []string{"Verdict"}, []string{"States"}
	n := len(results)
	for i, r := range results {
		names, verdicts, states = append(names, vm(r)), append(verdicts, string(r.Verdict)), append(states, humanize.Comma(r.States))
		for _, c := range r.Claims {
			claims.set(c.Text, i, n, map[spec.Verdict]string{spec.Pass: "holds", spec.Fail: "FAILS", spec.Incomplete: "unknown"}[c.Verdict])
		}
		for _, v := range r.Violations {
			broken.set(string(v.Name), i, n, map[bool]string{true: "known", false: "BROKEN"}[v.Expected])
		}
	}
	all := allOutcomes(results)
	for _, o := range all[:min(len(all), maxOutcomes)] {
		for i, r := range results {
			outcomes.set(r.Machine.Scenario().Describe(o), i, n, has(r, o))
		}
	}
	rows, differ := [][]string{names}, false
	for _, g := range []*grid{claims, broken, outcomes} {
		if len(g.labels) > 0 {
			rows = append(rows, []string{g.heading})
		}
		for _, label := range g.labels {
			row := append([]string{"  " + label}, g.cells[label]...)
			if g != claims && slices.ContainsFunc(row[2:], func(cell string) bool { return cell != row[1] }) {
				row, differ = append(row, "*"), true
			}
			rows = append(rows, row)
		}
	}
	if more := len(all) - maxOutcomes; more > 0 {
		rows = append(rows, []string{fmt.Sprintf("  and %d more, which --json lists", more)})
	}
	tableByVM(w, append(rows, states, verdicts))
	fmt.Fprintln(w)
	footnotes(w, results, differ)
}

func allOutcomes(results []*search.Result) (all []spec.Outcome) {
	for _, r := range results {
		all = append(all, r.Outcomes...)
	}
	slices.SortFunc(all, slices.Compare)
	return slices.CompactFunc(all, slices.Equal)
}

func has(r *search.Result, o spec.Outcome) string {
	switch {
	case slices.ContainsFunc(r.Outcomes, func(other spec.Outcome) bool { return slices.Equal(o, other) }):
		return "yes"
	case r.Stopped != "":
		return "unknown"
	}
	return "no"
}

func footnotes(w io.Writer, results []*search.Result, differ bool) {
	if differ {
		fmt.Fprintln(w, "* The VMs differ here.")
	}
	for _, r := range results {
		if r.Stopped != "" {
			Paragraph(w, "", fmt.Sprintf("The search on %s is incomplete: it ran out of %s after %s states, %s transitions and %d levels, with %s stored.",
				vm(r), r.Stopped, humanize.Comma(r.States), humanize.Comma(r.Transitions), r.Depth, humanize.IBytes(r.Memory)))
		}
	}
	method := "without reduction"
	if results[0].Reduced {
		method = "with reductions"
	}
	fmt.Fprintf(w, "Searched %s, for this program only. Memory is sequentially consistent.\n", method)
}

// violations writes the known or the unexpected violations, and reports whether there were any.
func violations(w io.Writer, results []*search.Result, known bool) bool {
	shown := map[spec.InvariantName]bool{}
	for _, r := range results {
		for _, v := range r.Violations {
			if v.Expected == known && !shown[v.Name] {
				shown[v.Name] = true
				note := map[bool]string{true: ", as the scenario says"}[known]
				section(w, r, fmt.Sprintf("%s is broken on %s%s. It promises: %s", v.Name, vm(r), note, v.Doc), v.Trace)
			}
		}
	}
	return len(shown) > 0
}

// claims writes the runs behind the claims that have a verdict, and reports whether there were any.
func claims(w io.Writer, results []*search.Result, verdict spec.Verdict) bool {
	shown := map[string]bool{}
	for _, r := range results {
		for _, c := range r.Claims {
			if c.Verdict == verdict && c.Trace != nil && c.Kind != spec.Violates && !shown[c.Text] {
				shown[c.Text] = true
				how := map[spec.Verdict]string{spec.Pass: "holds", spec.Fail: "fails"}[verdict]
				section(w, r, fmt.Sprintf("%q %s on %s, as this run shows.", c.Text, how, vm(r)), *c.Trace)
			}
		}
	}
	return len(shown) > 0
}

func section(w io.Writer, r *search.Result, heading string, trace search.Trace) {
	fmt.Fprintln(w)
	Paragraph(w, "", heading)
	fmt.Fprintln(w)
	Trace(w, r.Machine, trace)
}
