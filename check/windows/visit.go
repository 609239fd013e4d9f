package windows

import (
	"fmt"
	"slices"

	"example.com/threadlife/check/internal/final"
	"example.com/threadlife/check/internal/program"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// visit is one call of the scenario, held against one span.
type visit struct {
	*reader
	window *Window
	result *Call
	span   *span
	caller site
}

// entrances picks the nodes at which the call can begin, and notes what keeps it out at the others.
func (v visit) entrances(ready []*node) []*node {
	open := slices.DeleteFunc(slices.Clone(ready), func(n *node) bool { return !v.canMove(n) })
	if v.result.Enters = v.result.Enters || len(open) > 0; v.result.Enters {
		v.result.KeptOutBy = ""
	} else {
		v.result.KeptOutBy = v.locks[ready[0].at(v.caller.actor).step]
	}
	return open
}

func (v visit) canMove(n *node) bool {
	return slices.ContainsFunc(n.out, func(e *edge) bool { return e.site == v.caller && !e.queues() })
}

// follow walks with the call from its entrances, for as long as the window stays open.
// It returns the call's steps on the way.
func (v visit) follow(entrances []*node) (steps []*edge) {
	tried := map[[2]spec.StepName]bool{}
	spread(entrances, func(e *edge, way func() []*edge) bool {
		if e.site == v.caller {
			steps = append(steps, e)
		}
		if e.to == nil || e.site != v.caller && v.first[e.from.at(v.caller.actor).place] {
			return false
		}
		if turn := [2]spec.StepName{e.step, e.to.at(e.actor).step}; e.site == v.caller && !tried[turn] {
			tried[turn] = true
			v.tryWithout(e)
		}
		if i := slices.IndexFunc(e.returns, func(r sm.Return) bool { return r.Call == v.caller.call }); e.site == v.caller && i >= 0 {
			v.see(e.returns[i].Result, way())
			return false
		}
		stays := slices.Contains(e.to.open, v.span)
		if stays && !v.canMove(e.to) && len(v.result.Sees) == 0 {
			v.result.WaitsAt = e.to.at(v.caller.actor).step
		}
		return stays
	})
	return steps
}

func (v visit) see(result spec.Value, way []*edge) {
	if c := v.result; !slices.ContainsFunc(c.Sees, func(s Sight) bool { return s.Result == result }) {
		shows := fmt.Sprintf("%s gives %s in %s", c.Call, result, v.window.title())
		witness := v.witness(append(way[0].from.run(), turnsOf(way)...), way[len(way)-1].to, shows)
		c.Sees, c.WaitsAt = append(c.Sees, Sight{result, witness}), ""
	}
}

// tryWithout asks whether a step of the call is a guard: whether the call would go elsewhere
// without it, and an invariant then break.
func (v visit) tryWithout(e *edge) {
	known := slices.ContainsFunc(v.result.Guards, func(g Guard) bool { return g.Step == e.step })
	if known || v.locks[e.step] != "" || e.choice != "" {
		return
	}
	m := v.without(e.step)
	if m == nil {
		return
	}
	moves, err := m.Follow(slices.DeleteFunc(e.from.run(), func(t sm.Turn) bool { return t.Step == e.step }))
	state := final.State(m, moves)
	if err != nil || m.Position(state, e.actor).Step == e.to.at(e.actor).step {
		return
	}
	rest := newGraph(v.ctx, m, state, v.maxStates)
	v.cut = v.cut || rest.cut
	for _, name := range rest.broken(nil) {
		if v.violated[name] == nil && v.counts(name) {
			v.result.Guards = append(v.result.Guards, Guard{e.step, name})
			return
		}
	}
}

// without compiles the scenario without a step. It returns nil if that cannot be done.
func (r *reader) without(step spec.StepName) *sm.Machine {
	m, tried := r.mutants[step]
	if !tried {
		if p, err := r.m.Protocol().Mutate(spec.Mutation("drop:" + step)); err == nil {
			m, _ = sm.Compile(p, r.m.Scenario())
		}
		r.mutants[step] = m
	}
	return m
}

// counts reports whether the protocol answers for a violation. That takes the whole graph.
func (r *reader) counts(name spec.InvariantName) bool {
	return !r.cut && (name != spec.Progress || !program.MayHangItself(r.m.Scenario()))
}

// blame finds the invariants that break only after a step of the call inside, or for certain after
// one. It tries first the steps of a call that began inside.
func (v visit) blame(begunInside []*edge) {
	if len(v.violated) == 0 {
		return
	}
	inside := func(e *edge) bool { return e.site == v.caller && slices.Contains(e.from.open, v.span) }
	suspects := slices.Clone(begunInside)
	for _, n := range v.Nodes {
		suspects = append(suspects, slices.DeleteFunc(slices.Clone(n.out), func(e *edge) bool { return !inside(e) })...)
	}
	anyway := v.broken(inside)
	for _, inv := range v.m.Invariants() {
		doomed := v.violated[inv.Name]
		if doomed == nil || !v.counts(inv.Name) || slices.ContainsFunc(v.result.Harms, func(h Harm) bool { return h.Breaks == inv.Name }) {
			continue
		}
		for i, e := range suspects {
			if slices.Contains(anyway, inv.Name) && (doomed[e.from] || !doomed[e.to]) {
				continue
			}
			if witness, found := v.counterexample(e, inv.Name); found {
				v.result.Harms = append(v.result.Harms, Harm{inv.Name, i >= len(begunInside), witness})
				break
			}
		}
	}
}
