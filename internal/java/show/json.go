package show

import (
	"example.com/threadlife/internal/java"
	"example.com/threadlife/internal/java/machine"
	"example.com/threadlife/spec"
)

// SearchJSON is one search. Where a scenario's has the same field, it has the same name.
type SearchJSON struct {
	Scenario    string          `json:"scenario"`
	File        string          `json:"file"`
	VM          spec.VM         `json:"vm"`
	Mutations   []spec.Mutation `json:"mutations,omitempty"`
	Verdict     spec.Verdict    `json:"verdict"`
	Stopped     string          `json:"stopped,omitempty"`
	Reason      string          `json:"reason,omitempty"`
	States      int64           `json:"states"`
	Transitions int64           `json:"transitions"`
	// Claims is always empty, and is there for those who read a scenario's searches too.
	Claims     [0]string       `json:"claims"`
	Violations []violationJSON `json:"violations"`
	Warnings   []spec.Warning  `json:"warnings"`
	// Outcomes is left out unless it was asked for.
	Outcomes []machine.Outcome `json:"outcomes,omitzero"`
}

type violationJSON struct {
	Invariant spec.InvariantName `json:"invariant"`
	Expected  bool               `json:"expected"`
	Finding   string             `json:"finding"`
	Stack     []string           `json:"stack,omitempty"`
	Needs     []string           `json:"needs,omitempty"`
	Schedule  []rowJSON          `json:"schedule"`
	Cycle     []rowJSON          `json:"cycle,omitempty"`
}

type rowJSON struct {
	Actor string   `json:"actor"`
	Line  int      `json:"line,omitempty"`
	Step  string   `json:"step"`
	Notes []string `json:"notes,omitempty"`
}

// JSON is a result as --json prints it.
func JSON(r *java.Result, steps bool) (SearchJSON, error) {
	j := SearchJSON{
		Scenario: r.Name(), File: r.File, VM: r.Protocol.Name(), Mutations: r.Protocol.Mutations(), Verdict: r.Verdict, Stopped: r.Stopped,
		Reason: Incomplete(r), States: r.States, Transitions: r.Transitions, Violations: []violationJSON{}, Warnings: append([]spec.Warning{}, r.Warnings...),
	}
	if r.Machine.Outputs {
		j.Outcomes = append([]machine.Outcome{}, r.Outcomes...)
	}
	for _, f := range r.Failures {
		s, err := f.Story(steps)
		if err != nil {
			return j, err
		}
		v := violationJSON{Invariant: f.Invariant, Finding: s.Finding, Stack: s.Stack, Schedule: []rowJSON{}}
		for _, cause := range s.Needs {
			v.Needs = append(v.Needs, string(cause.Excuse()))
		}
		rows := &v.Schedule
		for _, row := range s.Rows {
			if row.Thread == "" {
				rows = &v.Cycle
			} else {
				*rows = append(*rows, rowJSON{row.Thread, row.Line, row.Text, row.Notes})
			}
		}
		j.Violations = append(j.Violations, v)
	}
	return j, nil
}
