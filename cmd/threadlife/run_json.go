package main

import (
	"iter"

	"example.com/threadlife/check/trial"
	"example.com/threadlife/spec"
)

// trialsJSON is followed by its rows, as "outcomes".
type trialsJSON struct {
	Scenario string         `json:"scenario"`
	VM       spec.VM        `json:"vm"`
	Runtime  string         `json:"runtime"`
	Verdict  spec.Verdict   `json:"verdict"`
	Stopped  string         `json:"stopped,omitempty"`
	Trials   int            `json:"trials"`
	Judged   int            `json:"judged"`
	Unjudged int            `json:"unjudged"`
	Excused  int            `json:"excused"`
	Illegal  int            `json:"illegal"`
	Finding  string         `json:"finding,omitempty"`
	History  string         `json:"history,omitempty"`
	Warnings []spec.Warning `json:"warnings"`
}

type rowJSON struct {
	// Outcome is null in a row of hangs.
	Outcome outcomeJSON `json:"outcome"`
	Hang    string      `json:"hang,omitempty"`
	Count   int         `json:"count"`
	// Allowed is null if the model's search left it undecided.
	Allowed *bool        `json:"allowed"`
	Needs   trial.Excuse `json:"needs,omitempty"`
}

func rowsOf(t *trial.Table) iter.Seq[rowJSON] {
	observables := t.Scenario.Observables()
	return func(yield func(rowJSON) bool) {
		for _, row := range t.Rows {
			r := rowJSON{Hang: row.Hang, Count: row.Count, Allowed: decided(row.Model), Needs: row.Needs}
			if row.Hang == "" {
				r.Outcome = newOutcomeJSON(observables, row.Outcome)
			}
			if !yield(r) {
				return
			}
		}
	}
}
