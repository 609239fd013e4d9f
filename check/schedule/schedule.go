// Package schedule keeps one run of a scenario in a file, so that it can be forced on a runtime.
package schedule

import (
	"slices"

	"example.com/threadlife/check/search"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

// Schedule is a run of a scenario on a protocol, and what it shows.
type Schedule struct {
	Scenario *spec.Scenario
	VM       spec.VM
	// Protocol is the one that VM names, before the mutations. It is nil for a built-in VM.
	Protocol  *sm.Protocol
	Mutations []spec.Mutation
	// One of these three is set: the invariant that the run breaks, the text of the claim that
	// it refutes, or words for what it is a witness of.
	Breaks  spec.InvariantName
	Refutes string
	Witness string
	Steps   []sm.Turn
	// Cycle follows Steps for ever. Only a livelock has one.
	Cycle []sm.Turn
	// Migrated says that [Read] has filled in or left out steps, since the model has changed.
	Migrated bool
	// tooHard says that Read gave up fitting the steps, since there were too many ways to try.
	tooHard bool
}

// Of picks the most telling run of some searches: the first of an unexpected violation, a failed
// claim, a known violation and a witness. It returns nil if they found none.
func Of(results ...*search.Result) *Schedule {
	const unexpected, refuted, known, claimed, outcome = 0, 1, 2, 3, 4
	var best [outcome + 1]*Schedule
	for _, r := range results {
		offer := func(rank int, s Schedule, trace search.Trace) {
			if s.Steps, s.Cycle = trace.Steps, trace.Cycle; best[rank] == nil {
				best[rank] = s.On(r.Machine)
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

// On is the same run, of a machine's scenario on its protocol.
func (s Schedule) On(m *sm.Machine) *Schedule {
	p := m.Protocol()
	if s.Scenario, s.VM, s.Mutations = m.Scenario(), p.Name(), p.Mutations(); !s.VM.BuiltIn() {
		s.Protocol = p.Unmutated()
	}
	return &s
}

func (s *Schedule) compile() (*sm.Machine, error) {
	if s.Protocol == nil {
		return vms.Compile(s.Scenario, s.VM, s.Mutations...)
	}
	p, err := s.Protocol.Mutate(s.Mutations...)
	if err != nil {
		return nil, err
	}
	return sm.Compile(p, s.Scenario)
}

// Follow compiles the scenario, and makes the moves of Steps and then of Cycle in the model.
// If one cannot happen, it returns the machine, the moves before it, and an error that says why.
func (s *Schedule) Follow() (*sm.Machine, []sm.Move, error) {
	m, err := s.compile()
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
