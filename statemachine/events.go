package statemachine

import (
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/internal/flat"
)

// Event is something that a thread does in at least one run.
type Event struct {
	Actor string
	// Statement is one that the thread reaches. If it is nil, the event says only that the thread moves.
	Statement *spec.Statement
	// Result is an exception that the statement's call throws, or none if the call is skipped for
	// want of its thread. Otherwise it is empty.
	Result spec.Value
	// Step is one that some thread takes. An event that has it has no Actor.
	Step spec.StepName
	// Unprotected is an access that the step makes without its guard: "writes t.listed without Threads_lock".
	Unprotected string
}

// Events lists what happens in the states that have been expanded, and in their twins.
func (p *Packed[S]) Events() map[Event]bool {
	events := map[Event]bool{}
	note := func(by *flat.Process, passes []flat.Pass) {
		for _, pass := range passes {
			e := Event{Actor: by.Name, Statement: pass.Source}
			if pass.Skipped {
				e.Result = spec.None
			}
			events[e] = true
		}
	}
	for _, process := range p.m.Processes {
		note(process, process.Opening)
	}
	for _, t := range p.fast.Taken() {
		by, step := t.From.Process, t.From.Line.Name
		events[Event{Actor: by.Name}], events[Event{Step: step}] = true, true
		note(by, t.Passes)
		for _, passed := range t.Reenters {
			events[Event{Step: passed}] = true
		}
		for _, access := range t.Unprotected {
			events[Event{Step: step, Unprotected: access}] = true
		}
		for _, r := range t.Returns {
			// Only a query's result depends on the state, and it counts as throwing if any value could.
			for _, result := range r.Result.Values() {
				if result.Thrown() {
					events[Event{Actor: by.Name, Statement: r.Source, Result: result}] = true
				}
			}
		}
	}
	return events
}
