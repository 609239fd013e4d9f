package hunt

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.com/threadlife/check/internal/program"
	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// sight is what examining one program shows. A difference is an invariant without a name.
type sight struct {
	shows []spec.InvariantName
	// stoppedAttach is the part of shows that comes of an attach which a stop() made fail.
	stoppedAttach []spec.InvariantName
	cut, setAside bool
	err           error
}

// lens is what a hunt looks for in each program.
type lens struct {
	examine func(*spec.Scenario) sight
	// shrinking keeps the sights of smaller programs, which many larger ones shrink through.
	shrinking program.Memo[sight]
}

func violations(ctx context.Context, p *sm.Protocol, maxStates int64) *lens {
	return &lens{examine: func(s *spec.Scenario) sight {
		b := program.Explore(ctx, p, s, maxStates)
		seen := sight{shows: b.Broken, stoppedAttach: b.StoppedAttach, cut: b.Cut, err: b.Err}
		if i := slices.Index(b.Broken, spec.Progress); i >= 0 && program.MayHangItself(s) {
			seen.shows, seen.setAside = slices.Delete(b.Broken, i, i+1), true
		}
		return seen
	}}
}

func differences(ctx context.Context, p, q *sm.Protocol, maxStates int64) *lens {
	return &lens{examine: func(s *spec.Scenario) sight {
		c := compare(ctx, p, q, program.Observed(s), maxStates)
		if len(c.differences) > 0 {
			c.shows = []spec.InvariantName{""}
		}
		return c.sight
	}}
}

type comparison struct {
	sight
	differences []string
}

// compare searches a scenario on two protocols, and gives an example of each way that they differ.
func compare(ctx context.Context, p, q *sm.Protocol, s *spec.Scenario, maxStates int64) (c comparison) {
	a, b := program.Explore(ctx, p, s, maxStates), program.Explore(ctx, q, s, maxStates)
	if c.cut, c.err = a.Cut || b.Cut, cmp.Or(a.Err, b.Err); c.err != nil {
		return c
	}
	only := func(vm spec.VM, one, other *program.Behaviour) {
		if outcomes := one.AllowsMoreThan(other); len(outcomes) > 0 {
			c.differences = append(c.differences, fmt.Sprintf("Only %s allows %s.", vm, outcomes[0]))
		}
		if broken := one.BreaksMoreThan(other); len(broken) > 0 {
			c.differences = append(c.differences, fmt.Sprintf("Only %s breaks %s.", vm, set.Join(broken, ", ")))
		}
	}
	only(p.Name(), a, b)
	only(q.Name(), b, a)
	return c
}

func (l *lens) shrink(s *spec.Scenario, invariant spec.InvariantName) Finding {
	look := func(s *spec.Scenario) sight { return l.shrinking.Get(s.Source, func() sight { return l.examine(s) }) }
	shrunk := program.Shrink(s, func(smaller *spec.Scenario) bool { return slices.Contains(look(smaller).shows, invariant) })
	parts, shownBy := cause(shrunk, slices.Contains(look(shrunk).stoppedAttach, invariant))
	return Finding{
		Invariant: invariant, Cause: parts, Scenario: shrunk, Programs: 1,
		shownBy: []string{cmp.Or(shownBy, "no call")},
	}
}

// knownCauses shrinks each known violation as a finding is shrunk, under the first lens that shows
// it. It gives the scenario's name for each headline.
func knownCauses(p *sm.Protocol, scenarios []*spec.Scenario, lenses ...*lens) map[string]string {
	known := map[string]string{}
	// Of two scenarios with one cause, the smaller is the one that is about it.
	for _, s := range slices.SortedStableFunc(slices.Values(scenarios), program.BySize) {
		vm := p.Name()
		if s.Vocabulary.VMs == nil {
			vm = cmp.Or(p.Like(), vm) // the scenario was not written for the patch, but for its VM
		}
		if vm.BuiltIn() && !slices.Contains(s.VMs, vm) {
			continue
		}
		for _, c := range s.ClaimsOn(vm) {
			shows := func(l *lens) bool { return c.Kind == spec.Violates && slices.Contains(l.examine(s).shows, c.Invariant) }
			if i := slices.IndexFunc(lenses, shows); i >= 0 {
				key := lenses[i].shrink(s, c.Invariant).headline()
				known[key] = cmp.Or(known[key], s.Name)
			}
		}
	}
	return known
}
