package races

import (
	"context"
	"slices"

	"example.com/threadlife/check/search"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// Finding is what the searches made of a [Race].
type Finding struct {
	Race
	// Verdict is Pass if every version behaves as it should, and the fault has the race's ordering.
	Verdict  spec.Verdict `json:"verdict"`
	Ordering []Event      `json:"ordering"`
	Faulty   Search       `json:"faulty"`
	Fixed    Search       `json:"fixed"`
	// Controls show what the fault needs, or what the fix cannot do without.
	Controls []Search `json:"controls,omitempty"`
}

// Event is one sentence of the ordering that a race's source describes.
type Event struct {
	Text string `json:"text"`
	// Steps says where the faulty version's schedule has it, counting from 1.
	Steps []int `json:"steps,omitempty"`
	// Missing says that the schedule lacks it, or has it out of order.
	Missing bool `json:"missing,omitempty"`
}

// Search is the search of one version of a race.
type Search struct {
	Version string `json:"version"`
	// VM names the protocol that the version edits, if it edits any.
	VM       spec.VM `json:"vm"`
	Scenario string  `json:"scenario"`
	States   int64   `json:"states"`
	// Fault is the invariant or claim that broke, and Schedule a shortest way to it. Both are empty if none did.
	Fault    string    `json:"fault,omitempty"`
	Schedule []sm.Turn `json:"schedule,omitempty"`
	// Verdict is Pass if the search found the fault that it should, or none where it should find none.
	Verdict spec.Verdict `json:"verdict"`

	result  *search.Result
	promise string
}

// Check searches every version of the race. If ctx ends first, the finding is incomplete.
func (r Race) Check(ctx context.Context) (*Finding, error) {
	f := &Finding{Race: r, Verdict: spec.Pass}
	var all []Search
	for _, v := range append([]version{r.faulty, r.fixed}, r.controls...) {
		s, err := v.search(ctx)
		if err != nil {
			return nil, err
		}
		all, f.Verdict = append(all, s), f.Verdict.And(s.Verdict)
	}
	f.Faulty, f.Fixed, f.Controls = all[0], all[1], all[2:]
	f.Ordering = locate(r.ordering, f.Faulty.Schedule)
	if f.Faulty.Fault != "" && slices.ContainsFunc(f.Ordering, func(e Event) bool { return e.Missing }) {
		f.Verdict = spec.Fail
	}
	return f, nil
}

func (v version) search(ctx context.Context) (Search, error) {
	scenario, err := v.scenario()
	if err != nil {
		return Search{}, err
	}
	p, err := v.protocol()
	if err != nil {
		return Search{}, err
	}
	m, err := sm.Compile(p, scenario)
	if err != nil {
		return Search{}, err
	}
	// Without reduction the schedule is a shortest one, and so depends on no heuristic.
	r := search.Explore(ctx, m, search.Options{NoReduce: true})
	s := Search{Version: v.doc, VM: p.Name(), Scenario: scenario.Source, States: r.States, result: r}
	switch broken := s.noteFault(v.breaks); {
	case broken == "" && r.Stopped != "":
		s.Verdict = spec.Incomplete
	case broken != v.breaks:
		s.Verdict = spec.Fail
	case broken == "":
		s.Verdict = r.Verdict // a claim that lacks its witness is no fault, but no pass either
	default:
		s.Verdict = spec.Pass
	}
	return s, nil
}

// noteFault records the wanted fault if the search found it, or else any other. It returns which.
func (s *Search) noteFault(wanted spec.InvariantName) spec.InvariantName {
	r := s.result
	violation := r.Violation(wanted)
	claim := slices.IndexFunc(r.Claims, func(c search.Claim) bool { return c.Verdict == spec.Fail && c.Trace != nil })
	other := slices.IndexFunc(r.Violations, func(v search.Violation) bool { return !v.Expected })
	switch {
	case violation != nil:
	case claim >= 0:
		s.Fault, s.Schedule = r.Claims[claim].Text, r.Claims[claim].Trace.Steps
		return aClaim
	case other >= 0:
		violation = &r.Violations[other]
	default:
		return ""
	}
	s.Fault, s.Schedule, s.promise = string(violation.Name), violation.Trace.Steps, violation.Doc
	return violation.Name
}

// locate finds each event's steps in a schedule, each after the one before.
func locate(ordering []event, schedule []sm.Turn) []Event {
	events, passed := make([]Event, len(ordering)), 0
	for i, e := range ordering {
		events[i].Text = e.text
		for _, step := range e.steps {
			ahead := slices.IndexFunc(schedule[passed:], func(t sm.Turn) bool { return step == t.String() || step == string(t.Step) })
			if ahead < 0 {
				events[i].Missing = true
				break
			}
			passed += ahead + 1
			events[i].Steps = append(events[i].Steps, passed)
		}
	}
	return events
}
