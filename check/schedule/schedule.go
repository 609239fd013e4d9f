// Package schedule keeps one run of a scenario in a file, so that it can be forced on a runtime.
package schedule

import (
	"slices"

	"example.com/threadlife/check/search"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

// Schedule is a run of a scenario on a built-in VM, and what it shows.
type Schedule struct {
	Scenario  *spec.Scenario
	VM        spec.VM
	Mutations []spec.Mutation
	// One of these three is set: the invariant that the run breaks, the text of the claim that
	// it refutes, or words for what it is a witness of.
	Breaks  spec.InvariantName
	Refutes string
	Witness string
	Steps   []sm.Turn
	// Cycle follows Steps for ever. Only a livelock has one.
	Cycle []sm.Turn
}

// Of picks the most telling run of some searches: the first of an unexpected violation, a failed
// claim, a known violation and a witness. It returns nil if they found none.
func Of(results ...*search.Result) *Schedule {
	const unexpected, refuted, known, claimed, outcome = 0, 1, 2, 3, 4
	var best [outcome + 1]*Schedule
	for _, r := range results {
		offer := func(rank int, s Schedule, trace search.Trace) {
			p := r.Machine.Protocol()
			s.Scenario, s.VM, s.Mutations, s.Steps, s.Cycle = r.Machine.Scenario(), p.Name(), p.Mutations(), trace.Steps, trace.Cycle
			if best[rank] == nil {
				best[rank] = &s
			}
		}
		for _, v := range r.Violations {
			if v.Expected {
				offer(known, Schedule{Breaks: v.Name}, v.Trace)
			} else {
				offer(unexpected, Schedule{Breaks: v.Name}, v.Trace)
			}
		}
		for _, c := range r.Claims {
			if c.Trace != nil && c.Verdict == spec.Fail {
				offer(refuted, Schedule{Refutes: c.Text}, *c.Trace)
			} else if c.Trace != nil {
				offer(claimed, Schedule{Witness: c.Text}, *c.Trace)
			}
		}
		if len(r.Witnesses) > 0 {
			offer(outcome, Schedule{Witness: r.Machine.Scenario().Describe(r.Outcomes[0])}, r.Witnesses[0])
		}
	}
	if i := slices.IndexFunc(best[:], func(s *Schedule) bool { return s != nil }); i >= 0 {
		return best[i]
	}
	return nil
}

// Follow compiles the scenario, and makes the moves of Steps and then of Cycle in the model.
// If one cannot happen, it returns the machine, the moves before it, and an error that says why.
func (s *Schedule) Follow() (*sm.Machine, []sm.Move, error) {
	m, err := vms.Compile(s.Scenario, s.VM, s.Mutations...)
	if err != nil {
		return nil, nil, err
	}
	moves, err := m.Follow(slices.Concat(s.Steps, s.Cycle))
	return m, moves, err
}

// Replay is what happened when a schedule was forced on a runtime.
type Replay struct {
	// Followed counts the steps that the runtime went through.
	Followed int
	// Parted says where the runtime left the schedule, if it did.
	Parted string
	// Uncontrolled lists the steps that could not be held, and ran when the runtime chose.
	Uncontrolled []sm.Turn
	// Broken lists the invariants that the runtime itself was seen to break.
	Broken []spec.InvariantName
	// Outcome is nil unless the run came to its end.
	Outcome spec.Outcome
	// Notes tells a reader what else was seen.
	Notes []string
}
