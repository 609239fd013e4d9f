package program

import (
	"context"
	"slices"
	"strings"
	"sync"

	"example.com/threadlife/check/search"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// Behaviour is what a search found, without the machine and the traces, so that many can be kept.
type Behaviour struct {
	Scenario *spec.Scenario
	// Err says why the scenario does not compile.
	Err error
	// Cut says that the search ran out of a budget.
	Cut    bool
	Broken []spec.InvariantName
	Claims []Claim
	// Unprotected describes each access that a step makes without the field's guard.
	Unprotected []string
	Outcomes    []spec.Outcome
	// StoppedAttach lists the invariants whose counterexample has a stop() make an attach fail.
	StoppedAttach []spec.InvariantName
}

// Claim is the text of a claim, with its verdict.
type Claim struct {
	Text    string
	Verdict spec.Verdict
}

// Explore searches a scenario on one core.
func Explore(ctx context.Context, p *sm.Protocol, s *spec.Scenario, maxStates int64) *Behaviour {
	m, err := sm.Compile(p, s)
	if err != nil {
		return &Behaviour{Scenario: s, Err: err}
	}
	r := search.Explore(ctx, m, search.Options{Workers: 1, MaxStates: maxStates})
	b := &Behaviour{Scenario: s, Cut: r.Stopped != "", Outcomes: r.Outcomes}
	for _, v := range r.Violations {
		b.Broken = append(b.Broken, v.Name)
		if slices.ContainsFunc(v.Trace.Steps, stopsAttach) {
			b.StoppedAttach = append(b.StoppedAttach, v.Name)
		}
	}
	for _, c := range r.Claims {
		b.Claims = append(b.Claims, Claim{c.Text, c.Verdict})
	}
	for e := range r.Events {
		if e.Unprotected != "" {
			b.Unprotected = append(b.Unprotected, string(e.Step)+" "+e.Unprotected)
		}
	}
	slices.Sort(b.Unprotected)
	return b
}

func stopsAttach(t sm.Turn) bool {
	return t.Choice == spec.Stopped && strings.HasPrefix(string(t.Step), "attach.")
}

// BreaksMoreThan lists the invariants that b breaks and the other is known to keep.
func (b *Behaviour) BreaksMoreThan(other *Behaviour) []spec.InvariantName {
	return slices.DeleteFunc(slices.Clone(b.Broken), func(name spec.InvariantName) bool {
		return other.Cut || slices.Contains(other.Broken, name)
	})
}

// AllowsMoreThan describes the outcomes that b has and the other, of the same scenario, is known to lack.
func (b *Behaviour) AllowsMoreThan(other *Behaviour) (outcomes []string) {
	if other.Cut {
		return nil
	}
	has := make(map[string]bool, len(other.Outcomes))
	for _, o := range other.Outcomes {
		has[o.Key()] = true
	}
	for _, o := range b.Outcomes {
		if !has[o.Key()] {
			outcomes = append(outcomes, b.Scenario.Describe(o))
		}
	}
	return outcomes
}

// Memo computes a value once for each text. It is safe for concurrent use.
type Memo[T any] struct{ values sync.Map }

// Get returns the text's value, which it computes if nobody has.
func (m *Memo[T]) Get(text string, compute func() T) T {
	once, _ := m.values.LoadOrStore(text, sync.OnceValue(compute))
	return once.(func() T)()
}
