package statemachine

import (
	"slices"

	"example.com/threadlife/spec"
)

var (
	booleans = []spec.Value{spec.False, spec.True}
	allBytes = func() (all []spec.Value) {
		for n := range 256 {
			all = append(all, spec.Int(n))
		}
		return all
	}()
)

const maxDomain = 1024

// narrow finds the values that each cell can take and the steps that can happen, ignoring their
// order, and removes the rest. A scenario so pays only for what it uses: without an interrupt,
// the flag takes no bits and no step tests it.
func (m *Machine) narrow() {
	reached := map[*node]bool{}
	live := map[*transition]bool{}
	for _, p := range m.processes {
		reached[p.nodes[0]] = true
	}
	for changed := true; changed; {
		changed = false
		for _, p := range m.processes {
			for _, n := range p.nodes {
				if !reached[n] {
					continue
				}
				for _, t := range n.out {
					if !live[t] && slices.Contains(t.guard.values(), spec.True) {
						live[t], reached[t.to], changed = true, true, true
					}
					changed = live[t] && t.widen() || changed
				}
			}
		}
	}

	for _, v := range m.variables {
		slices.Sort(v.domain[1:])
	}
	for _, p := range m.processes {
		p.nodes = slices.DeleteFunc(p.nodes, func(n *node) bool { return !reached[n] })
		for i, n := range p.nodes {
			n.index, n.id = i, len(m.nodes)
			n.out = slices.DeleteFunc(n.out, func(t *transition) bool { return !live[t] })
			for _, t := range n.out {
				t.guard = simplify(t.guard)
				t.assigns = slices.DeleteFunc(t.assigns, func(a assignment) bool { return len(a.v.domain) == 1 && !a.v.bounded })
				for j, a := range t.assigns {
					t.assigns[j].value = simplify(a.value)
				}
			}
			m.nodes, m.transitions = append(m.nodes, n), append(m.transitions, n.out...)
		}
	}
}

// widen adds what the transition can store to the cells' domains, and reports whether any grew.
func (t *transition) widen() (grew bool) {
	for _, a := range t.assigns {
		for _, value := range a.value.values() {
			n, number := value.Int()
			if a.v.bounded && (!number || n < a.v.min || n > a.v.max) || slices.Contains(a.v.domain, value) {
				continue
			}
			if a.v.domain, grew = append(a.v.domain, value), true; len(a.v.domain) > maxDomain {
				refuse("step %s: %s takes more than %d values; declare it as a Counter", t.from.line.name, a.v.name, maxDomain)
			}
		}
	}
	return grew
}

// values lists every value that t can have, and perhaps more.
func (t *term) values() []spec.Value {
	switch t.op {
	case spec.Literal:
		return []spec.Value{t.value}
	case spec.Name:
		return t.v.domain
	case spec.Byte:
		return allBytes
	}
	var all []spec.Value
	first := t.args[0].values()
	if t.op == spec.Choose {
		if slices.Contains(first, spec.True) {
			all = include(all, t.args[1].values()...)
		}
		if len(first) > 1 || first[0] != spec.True {
			all = include(all, t.args[2].values()...)
		}
		return all
	}
	second := first[:1]
	if t.op != spec.Not {
		second = t.args[1].values()
	}
	sum := t.op == spec.Plus || t.op == spec.Minus
	for _, a := range first {
		for _, b := range second {
			if all = include(all, t.op.Apply(a, b)); !sum && len(all) == 2 {
				return booleans
			}
		}
	}
	return all
}

// simplify folds the parts of t that have only one value.
func simplify(t *term) *term {
	return t.rewrite(func(part *term) *term {
		if part.isConstant() || part.op == spec.Plus || part.op == spec.Minus {
			return part
		}
		if values := part.values(); len(values) == 1 {
			return constant(values[0])
		}
		return part
	})
}
