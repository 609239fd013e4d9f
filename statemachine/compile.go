package statemachine

import (
	"fmt"
	"slices"
	"sync"

	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/internal/compile"
	"example.com/threadlife/statemachine/internal/reduce"
	"example.com/threadlife/statemachine/internal/threads"
)

// ValueRange is broken by a scenario's statement whose arithmetic leaves 0 to 255. That is an
// error in the scenario, not a finding: see [Move.Err].
const ValueRange spec.InvariantName = compile.ValueRange

// Compile joins a protocol and a scenario. It fails if the scenario needs what the protocol lacks.
func Compile(p *Protocol, s *spec.Scenario) (*Machine, error) {
	compiled, err := compile.Compile(threads.Lower(s, p.form))
	if err != nil {
		return nil, err
	}
	m := &Machine{protocol: p, scenario: s, compiled: compiled, flat: compiled.Machine}
	m.loops = sync.OnceValue(func() *reduce.Loops { return reduce.FindLoops(compiled.Machine) })
	for _, c := range m.flat.Program.Claims {
		if err := m.checkViolates(c.Claim); err != nil {
			return nil, fmt.Errorf("%s: on %s: %w", m.flat.Program.Place(nil), p.Name(), err)
		}
	}
	return m, nil
}

func (m *Machine) checkViolates(c spec.Claim) error {
	if c.Kind != spec.Violates {
		return nil
	}
	known := append(m.Invariants(), spec.Invariants()...)
	names := make([]spec.InvariantName, len(known))
	for i, inv := range known {
		names[i] = inv.Name
	}
	switch i := slices.Index(names, c.Invariant); {
	case i < 0 && c.Invariant == compile.NullReference:
	case i < 0:
		return fmt.Errorf("%q names no invariant%s", c.Text, spec.Suggest(c.Invariant, names))
	case known[i].AtRest && c.At != nil:
		return fmt.Errorf("%q: %s is judged once every thread has ended, so describe that state with where", c.Text, c.Invariant)
	case !known[i].AtRest && c.Invariant != spec.Progress && c.Where != nil:
		return fmt.Errorf("%q: %s breaks at a step, so name the thread and its step with at", c.Text, c.Invariant)
	}
	return nil
}
