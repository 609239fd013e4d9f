package main

import (
	"example.com/threadlife/check/trial"
	"example.com/threadlife/spec"
)

type trialsJSON struct {
	Scenario string       `json:"scenario"`
	VM       spec.VM      `json:"vm"`
	Runtime  string       `json:"runtime"`
	Verdict  spec.Verdict `json:"verdict"`
	Trials   int          `json:"trials"`
	Outcomes []rowJSON    `json:"outcomes"`
	Illegal  int          `json:"illegal"`
	Finding  string       `json:"finding,omitempty"`
	History  string       `json:"history,omitempty"`
}

type rowJSON struct {
	// Outcome is null in the row of hangs.
	Outcome outcomeJSON `json:"outcome"`
	Hang    string      `json:"hang,omitempty"`
	Count   int         `json:"count"`
	// Allowed is null if the model's search left it undecided.
	Allowed *bool `json:"allowed"`
}

func newTrialsJSON(runtime string, t *trial.Table, evidence string) trialsJSON {
	j := trialsJSON{t.Scenario.Name, t.VM, runtime, t.Verdict, t.Trials, []rowJSON{}, t.Illegal, t.Finding, evidence}
	observables := t.Scenario.Observables()
	for _, row := range t.Rows {
		r := rowJSON{Hang: row.Hang, Count: row.Count, Allowed: decided(row.Model)}
		if row.Hang == "" {
			r.Outcome = newOutcomeJSON(observables, row.Outcome)
		}
		j.Outcomes = append(j.Outcomes, r)
	}
	return j
}
