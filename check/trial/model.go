package trial

import (
	"context"
	"slices"

	"example.com/threadlife/check/internal/hang"
	"example.com/threadlife/check/search"
	"example.com/threadlife/internal/budget"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// Model is all that a protocol allows of one scenario.
type Model struct {
	*search.Result
	hangs   *hang.Set
	options search.Options
}

// Expect searches a scenario, so that trials can be held to the result.
func Expect(ctx context.Context, p *sm.Protocol, s *spec.Scenario, options search.Options) (*Model, error) {
	machine, err := budget.Await(ctx, func() (*sm.Machine, error) { return sm.Compile(p, s) })
	if err != nil {
		return nil, err
	}
	m := &Model{hangs: hang.NewSet(machine), options: options}
	options.OnHang = m.hangs.Add
	m.Result = search.Explore(ctx, machine, options)
	return m, m.Err
}

// MayHang reports whether the model has any hang.
func (m *Model) MayHang() bool { return !m.hangs.Empty() }

// Hangs reports whether the model has a hang with just these threads left, as in [Trial.Stuck].
func (m *Model) Hangs(stuck map[string]spec.Call) bool { return m.hangs.Allows(stuck) }

func (m *Model) allows(t Trial) bool {
	if t.Hang != "" {
		return t.Stuck != nil && m.Hangs(t.Stuck)
	}
	return slices.ContainsFunc(m.Outcomes, func(o spec.Outcome) bool { return slices.Equal(o, t.Outcome) })
}

// Excuse is a fault that a real JVM may always have, whether the scenario declares it or not.
type Excuse string

// excuses has the likeliest first. Each thread may have each fault once.
var excuses = []struct {
	Excuse
	spurious, contend bool
}{
	{"a spurious wake-up", true, false},
	{"a contended lock inside the VM", false, true},
	{"a spurious wake-up and a contended lock", true, true},
}

// excuse looks for the faults that would explain a trial which the model forbids. The verdict is
// Incomplete if a search ran out of its budget first.
func (j *judge) excuse(ctx context.Context, t Trial) (Excuse, spec.Verdict) {
	verdict := spec.Fail
	for _, e := range excuses {
		m, searched := j.faulty[e.Excuse]
		if !searched {
			m = j.model.withFaults(ctx, e.spurious, e.contend)
			j.faulty[e.Excuse] = m
		}
		switch {
		case m != nil && m.allows(t):
			return e.Excuse, spec.Pass
		case m == nil || m.Stopped != "":
			verdict = spec.Incomplete
		}
	}
	return "", verdict
}

// withFaults is nil if that model cannot be searched.
func (m *Model) withFaults(ctx context.Context, spurious, contend bool) *Model {
	p, s := m.Machine.Protocol(), *m.Machine.Scenario()
	s.Threads = slices.Clone(s.Threads)
	for i, t := range s.Threads {
		faulty := *t
		faulty.SpuriousFault = t.SpuriousFault || spurious
		faulty.ContendFault = t.ContendFault || contend && t.Kind != spec.Actor
		s.Threads[i] = &faulty
	}
	// On JamVM a contended lock can revive a dead thread, and the run goes on from there.
	if lenient, err := p.With(p.Name(), sm.Waive(spec.TerminatedIsFinal)); contend && err == nil {
		p = lenient
	}
	options := m.options
	options.MaxStates *= 10 // the faults multiply the states
	faulty, err := Expect(ctx, p, &s, options)
	if err != nil {
		return nil
	}
	return faulty
}
