package statemachine

import (
	"slices"

	"example.com/threadlife/spec"
)

// narrow finds the values that each cell can take and the steps that can happen, ignoring their
// order, and removes the rest. A scenario so pays only for what it uses: without an interrupt,
// the flag takes no bits and no step tests it.
func (m *Machine) narrow() {
	for _, v := range m.variables {
		v.note(v.domain[0])
	}
	// todo has the transitions of the nodes reached so far, each with the sizes of the domains that
	// it read when it was last tried.
	type attempt struct {
		*transition
		size int
	}
	var todo []attempt
	reached, live := map[*node]bool{}, map[*transition]bool{}
	reach := func(n *node) {
		for i := 0; !reached[n] && i < len(n.out); i++ {
			n.out[i].findReads()
			todo = append(todo, attempt{n.out[i], -1})
		}
		reached[n] = true
	}
	for _, p := range m.processes {
		reach(p.nodes[0])
	}
	for changed := true; changed; {
		changed = false
		for i := 0; i < len(todo); i++ { //nolint:intrange // the list grows
			t, size := todo[i].transition, 0
			for _, v := range t.reads {
				size += len(v.domain)
			}
			if size != todo[i].size && (live[t] || t.guard.mayHold()) {
				live[t], changed = true, true
				reach(t.to)
				t.widen()
			}
			todo[i].size = size
		}
	}
	m.prune(reached, live)
}

func (m *Machine) prune(reached map[*node]bool, live map[*transition]bool) {
	for _, v := range m.variables {
		slices.Sort(v.domain[1:])
	}
	for _, p := range m.processes {
		p.nodes = slices.DeleteFunc(p.nodes, func(n *node) bool { return !reached[n] })
		p.firstNode = len(m.nodes)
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

// widen adds what the transition can store to the cells' domains.
func (t *transition) widen() {
	for _, a := range t.assigns {
		for _, value := range a.value.values() {
			if n, number := value.Int(); a.v.has(value) || a.v.bounded && (!number || n < a.v.min || n > a.v.max) {
				continue
			}
			if a.v.domain = append(a.v.domain, value); len(a.v.domain) > maxDomain {
				refuse("step %s: %s takes more than %d values; declare it as a Counter", t.from.line.name, a.v.name, maxDomain)
			}
			a.v.note(value)
		}
	}
}

// note keeps the summaries of a domain up to date with a value that it has gained.
func (v *variable) note(value spec.Value) {
	n, number := value.Int()
	if number && 0 <= n && n <= maxByte {
		v.bytes[n/64] |= 1 << (n % 64)
	}
	if len(v.domain) == 1 {
		v.span = span{n, n, number}
	}
	v.span = v.span.and(span{n, n, number})
}

func (v *variable) has(value spec.Value) bool {
	if n, number := value.Int(); number && 0 <= n && n <= maxByte {
		return v.bytes[n/64]>>(n%64)&1 != 0
	}
	return slices.Contains(v.domain, value)
}

// simplify folds the parts of t that have only one value.
func simplify(t *term) *term {
	return t.rewrite(func(part *term) *term {
		if part.isConstant() || part.isSum() {
			return part
		}
		if values := part.values(); len(values) == 1 {
			return constant(values[0])
		}
		return part
	})
}
