package why

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"example.com/threadlife/check/internal/program"
	"example.com/threadlife/check/report"
	"example.com/threadlife/spec"
)

// Write writes each line of the protocol with what its mutants do, and then the totals and bounds.
func (r *Report) Write(w io.Writer) {
	var last spec.StepName
	counts := map[Effect]int{}
	for _, m := range r.Mutants {
		if l := m.Line; l.Name() != last {
			if last != "" {
				fmt.Fprintln(w)
			}
			heading := fmt.Sprintf("%s (%s): %s", l.Name(), l.Function(), l.Doc())
			if last = l.Name(); l.Callee() != "" {
				heading = fmt.Sprintf("%s: Run the operation %s.", l.Name(), l.Callee())
			}
			report.Paragraph(w, "", heading)
		}
		counts[m.Effect]++
		report.Table(w, [][]string{{"  " + string(m.Mutation) + " " + m.verdict()}})
		for _, access := range m.Unprotected {
			fmt.Fprintln(w, "    unprotected: "+access)
		}
		if m.Scenario != nil {
			for _, line := range program.Lines(m.Scenario) {
				fmt.Fprintln(w, "      "+line)
			}
		}
	}
	words := map[Effect]string{
		Malformed: "malformed", Breaks: "break an invariant", Refutes: "refute a claim",
		ChangesOutcome: "change only outcomes", Unprotects: "only leave an access unprotected",
		Undecided: "undecided", Survives: "no difference within these bounds",
	}
	rows := [][]string{}
	for _, e := range worstFirst {
		if counts[e] > 0 {
			rows = append(rows, []string{fmt.Sprintf("%5d", counts[e]), words[e]})
		}
	}
	fmt.Fprintf(w, "\nMutants on %s:\n", r.VM)
	report.Table(w, rows)
	report.Paragraph(w, "", "Bounds: "+r.Bounds+". Memory is sequentially consistent.")
	if r.Verdict == spec.Incomplete {
		fmt.Fprintln(w, "INCOMPLETE: some searches were cut short.")
	}
}

func (m Mutant) verdict() string {
	switch m.Effect {
	case Malformed:
		return "is malformed: " + m.Difference
	case Refutes, ChangesOutcome, Unprotects:
		return "breaks no invariant, but " + m.Difference
	case Undecided:
		return "is undecided: a search was cut short"
	case Survives:
		if m.Tried == 0 {
			return "was not tried, since no scenario gets to it: give one with --scenario"
		}
		return fmt.Sprintf("makes no difference within these bounds (%d tried)", m.Tried)
	case Breaks:
	}
	return m.Difference
}

// WriteJSON writes one object for each mutant, one on a line.
func (r *Report) WriteJSON(w io.Writer) error {
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	for _, m := range r.Mutants {
		line := struct {
			VM          spec.VM            `json:"vm"`
			Step        spec.StepName      `json:"step"`
			Mutation    spec.Mutation      `json:"mutation"`
			Effect      Effect             `json:"effect"`
			Invariant   spec.InvariantName `json:"invariant,omitempty"`
			Difference  string             `json:"difference,omitempty"`
			Unprotected []string           `json:"unprotected,omitempty"`
			Scenario    string             `json:"scenario,omitempty"`
			Tried       int                `json:"tried"`
			Bounds      string             `json:"bounds"`
		}{r.VM, m.Line.Name(), m.Mutation, m.Effect, m.Invariant, m.Difference, m.Unprotected, "", m.Tried, r.Bounds}
		if m.Scenario != nil {
			line.Scenario = strings.Join(program.Lines(m.Scenario), "\n") + "\n"
		}
		if err := out.Encode(line); err != nil {
			return err
		}
	}
	return nil
}
