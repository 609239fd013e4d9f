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

// unseen stands for what a search did not find, although it might have on a path that was cut.
const unseen = "?"

// maxOutcomes bounds the rows of a table that a person is to read.
const maxOutcomes = 60

// Result writes the searches of one scenario, each on another VM, as its warnings and one table. Then
// come the counterexamples, each from the first VM that has it, or else the known violations.
// A run is folded to its statements, unless what it shows depends on the steps of the VM.
func Result(w io.Writer, results ...*search.Result) { findings{w, true}.result(results) }

// Steps is [Result] with no run folded. With witnesses, it goes on as [Witnesses] does.
func Steps(w io.Writer, witnesses bool, results ...*search.Result) {
	f := findings{w: w}
	if f.result(results); witnesses {
		f.claims(results, spec.Pass)
	}
}

func (f findings) result(results []*search.Result) {
	w := f.w
	first := results[0].Machine
	title := first.Scenario().Name
	for _, m := range first.Protocol().Mutations() {
		title += " with " + string(m)
	}
	verdict := spec.Pass
	for _, r := range results {
		verdict = verdict.And(r.Verdict)
	}
	warnings := warningsOf(results)
	Paragraph(w, "", title+": "+headline(verdict, warnings))
	Paragraph(w, "", first.Scenario().Description)
	if fmt.Fprintln(w); len(warnings) > 0 {
		Warnings(w, first.Scenario().File, warnings)
		fmt.Fprintln(w)
	}
	compare(w, results)
	if !f.violations(results, false) && !f.claims(results, spec.Fail) {
		f.violations(results, true)
	}
}

// Witnesses writes a run for each possible and reachable claim that holds.
func Witnesses(w io.Writer, results ...*search.Result) { findings{w, true}.claims(results, spec.Pass) }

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
	for i, r := range results {
		for _, label := range broken.labels {
			if r.Partial && broken.cells[label][i] == broken.blank {
				broken.cells[label][i] = unseen
			}
		}
	}
	all, more := firstOutcomes(results)
	for _, o := range all {
		for i, r := range results {
			outcomes.set(r.Machine.Scenario().Describe(o), i, n, has(r, o))
		}
	}
	rows, differ, doubt := [][]string{names}, false, false
	for _, g := range []*grid{claims, broken, outcomes} {
		if len(g.labels) > 0 {
			rows = append(rows, []string{g.heading})
		}
		for _, label := range g.labels {
			row := append([]string{"  " + label}, g.cells[label]...)
			sure := slices.DeleteFunc(slices.Clone(row[1:]), func(cell string) bool { return cell == unseen })
			if doubt = doubt || len(sure) < n; g != claims && len(slices.Compact(sure)) > 1 {
				row, differ = append(row, "*"), true
			}
			rows = append(rows, row)
		}
	}
	if more != "" {
		rows = append(rows, []string{"  " + more})
	}
	tableByVM(w, append(rows, states, verdicts))
	fmt.Fprintln(w)
	if differ {
		fmt.Fprintln(w, "* The VMs differ here.")
	}
	if doubt {
		fmt.Fprintln(w, unseen+" Not seen, but a budget or a broken invariant cut paths short, so it may be possible.")
	}
	footnotes(w, results)
}

// firstOutcomes lists as many outcomes as a table has room for, and words for how many it leaves out.
func firstOutcomes(results []*search.Result) (all []spec.Outcome, more string) {
	most := 0
	for _, r := range results {
		all = append(all, r.Outcomes...)
		if r.Unlisted > 0 {
			most = max(most, len(r.Outcomes)+r.Unlisted)
		}
	}
	slices.SortFunc(all, slices.Compare)
	all = slices.CompactFunc(all, slices.Equal)
	shown := min(len(all), maxOutcomes)
	if most > 0 {
		more = fmt.Sprintf("and at least %d more", max(most, len(all))-shown)
	} else if len(all) > shown {
		more = fmt.Sprintf("and %d more, which --json lists", len(all)-shown)
	}
	return all[:shown], more
}

func has(r *search.Result, o spec.Outcome) string {
	switch {
	case slices.ContainsFunc(r.Outcomes, func(other spec.Outcome) bool { return slices.Equal(o, other) }):
		return "yes"
	case r.Partial:
		return unseen
	}
	return "no"
}

func footnotes(w io.Writer, results []*search.Result) {
	for _, r := range results {
		if r.Stopped != "" {
			Paragraph(w, "", fmt.Sprintf("The search on %s is incomplete: it ran out of %s after %s states, %s transitions and %d levels, with %s stored.",
				vm(r), r.Stopped, humanize.Comma(r.States), humanize.Comma(r.Transitions), r.Depth, humanize.IBytes(r.Memory))+outcomesNote(r))
		}
	}
	method := "without reduction"
	if results[0].Reduced {
		method = "with reductions"
	}
	fmt.Fprintf(w, "Searched %s, for this program only. Memory is sequentially consistent.\n", method)
	Paragraph(w, "", spuriousNote(results[0].Machine.Scenario()))
}

// outcomesNote explains a search that ran out of memory with few states stored.
func outcomesNote(r *search.Result) string {
	if r.Stopped != "memory" || r.Unlisted == 0 {
		return ""
	}
	return fmt.Sprintf(" Its %s outcomes took memory too.", humanize.Comma(int64(len(r.Outcomes)+r.Unlisted)))
}

// spuriousNote says for whom the search left out what Java allows any wait or park to do.
func spuriousNote(s *spec.Scenario) string {
	if !slices.ContainsFunc(s.Threads, func(t *spec.Thread) bool { return t.SpuriousFault }) {
		return `Spurious wake-ups were off; "fault spurious THREAD" allows one.`
	}
	var off []string
	for _, t := range s.Threads {
		t.Body.Walk(func(st *spec.Statement) {
			if op := st.Call.Op; !t.SpuriousFault && (op == spec.OpWait || op == spec.OpPark) {
				off = append(off, t.Name)
			}
		})
	}
	if off == nil {
		return ""
	}
	return "Spurious wake-ups were off for " + strings.Join(slices.Compact(off), ", ") + "."
}
