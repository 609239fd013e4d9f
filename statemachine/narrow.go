package statemachine

import (
	"math"
	"slices"

	"example.com/threadlife/spec"
)

var (
	booleans = []spec.Value{spec.False, spec.True}
	// numbers runs from -maxDomain to maxDomain.
	numbers = func() (all []spec.Value) {
		for n := range 2*maxDomain + 1 {
			all = append(all, spec.Int(n-maxDomain))
		}
		return all
	}()
)

const (
	maxByte   = 255
	maxDomain = 1024
)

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

// widen adds what the transition can store to the cells' domains, and reports whether any grew.
func (t *transition) widen() (grew bool) {
	for _, a := range t.assigns {
		for _, value := range a.value.values() {
			if a.v.has(value) {
				continue
			}
			if n, number := value.Int(); a.v.bounded && (!number || n < a.v.min || n > a.v.max) {
				continue
			}
			if n, number := value.Int(); number && 0 <= n && n <= maxByte {
				a.v.bytes[n/64] |= 1 << (n % 64)
			}
			if a.v.domain, grew = append(a.v.domain, value), true; len(a.v.domain) > maxDomain {
				refuse("step %s: %s takes more than %d values; declare it as a Counter", t.from.line.name, a.v.name, maxDomain)
			}
		}
	}
	return grew
}

func (v *variable) has(value spec.Value) bool {
	if n, number := value.Int(); number && 0 <= n && n <= maxByte {
		return v.bytes[n/64]>>(n%64)&1 != 0 || v.domain[0] == value
	}
	return slices.Contains(v.domain, value)
}

// values lists every value that t can have, and perhaps more.
func (t *term) values() []spec.Value {
	switch t.op {
	case spec.Literal:
		return []spec.Value{t.value}
	case spec.Name:
		return t.v.domain
	case spec.Byte:
		return numbers[maxDomain:][:maxByte+1]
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
	if t.op == spec.Plus || t.op == spec.Minus {
		return sums(t.op, first, second)
	}
	one := t.op.Apply(first[0], second[0])
	for _, a := range first {
		for _, b := range second {
			if t.op.Apply(a, b) != one {
				return booleans
			}
		}
	}
	return booleans[slices.Index(booleans, one):][:1]
}

// sums lists the numbers from the least that a sum or difference can be to the greatest.
func sums(op spec.Operator, first, second []spec.Value) (all []spec.Value) {
	low, high := span(first)
	if least, greatest := span(second); op == spec.Plus {
		low, high = low+least, high+greatest
	} else {
		low, high = low-greatest, high-least
	}
	if -maxDomain <= low && high <= maxDomain {
		return numbers[maxDomain+low : maxDomain+high+1]
	}
	if high-low > 16*maxDomain {
		refuse("a sum can take more than %d values", 16*maxDomain)
	}
	for n := low; n <= high; n++ {
		all = append(all, spec.Int(n))
	}
	return all
}

func span(values []spec.Value) (low, high int) {
	low, high = math.MaxInt, math.MinInt
	for _, v := range values {
		n, _ := v.Int()
		low, high = min(low, n), max(high, n)
	}
	return low, high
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
