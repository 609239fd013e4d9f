package statemachine

import (
	"maps"
	"slices"

	"example.com/threadlife/spec"
)

// Event is something that a thread does in at least one run.
type Event struct {
	Actor string
	// Statement is one that the thread reaches. If it is nil, the event says only that the thread moves.
	Statement *spec.Statement
	// Result is an exception that the statement's call throws, or none if the call is skipped for
	// want of its thread. Otherwise it is empty.
	Result spec.Value
}

// pass is a thread's arrival at a statement of the scenario.
type pass struct {
	source  *spec.Statement
	skipped bool
}

// Events lists what happens in the states that have been expanded, and in their twins.
func (p *Packed[S]) Events() map[Event]bool {
	events := map[Event]bool{}
	note := func(by *process, passes []pass) {
		for _, pass := range passes {
			e := Event{Actor: by.name, Statement: pass.source}
			if pass.skipped {
				e.Result = spec.None
			}
			events[e] = true
		}
	}
	for _, process := range p.m.processes {
		note(process, process.opening)
	}
	for _, t := range p.m.withTwins(p.enabled) {
		by := t.from.process
		events[Event{Actor: by.name}] = true
		note(by, t.passes)
		for _, r := range t.returns {
			// Only a query's result depends on the state, and it counts as throwing if any value could.
			for _, result := range r.result.values() {
				if result.Thrown() {
					events[Event{by.name, r.source, result}] = true
				}
			}
		}
	}
	return events
}

// withTwins adds the transitions that identical threads take in the states that symmetry leaves out.
// Twins may differ in what takes no step, such as a throw.
func (m *Machine) withTwins(taken map[*transition]bool) []*transition {
	all, known := slices.Collect(maps.Keys(taken)), maps.Clone(taken)
	var exchanges []func(*transition)
	for _, c := range m.symmetry {
		for _, other := range c[1:] {
			r, image := m.renamingOf(c[0], other)
			exchanges = append(exchanges, func(t *transition) {
				for _, twin := range image[t.from.process.index].nodes[t.from.index].out {
					if !known[twin] && r.transition(t, twin) {
						known[twin], all = true, append(all, twin)
					}
				}
			})
		}
	}
	for i := 0; i < len(all); i++ { //nolint:intrange // the list grows
		for _, exchange := range exchanges {
			exchange(all[i])
		}
	}
	return all
}
