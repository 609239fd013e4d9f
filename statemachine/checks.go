package statemachine

import (
	"slices"

	"example.com/threadlife/spec"
)

// ValueRange is broken by a scenario's statement whose arithmetic leaves 0 to 255. That is an
// error in the scenario, not a finding: see [Move.Err].
const ValueRange spec.InvariantName = "value-range"

// counterRange is broken by a step that takes a [Counter] out of its range.
const counterRange spec.InvariantName = "counter-range"

// maxInvariants leaves room for those above and for progress: a search keeps a bit for each in a word.
const maxInvariants = 61

// addChecks turns each invariant into checks on the transitions that could break it.
// A search then needs no invariants of its own, and reduction sees them as plain reads.
func (m *Machine) addChecks() {
	if len(m.protocol.invariants) > maxInvariants {
		refuse("a protocol may have at most %d invariants", maxInvariants)
	}
	for _, inv := range m.protocol.invariants {
		m.addInvariant(inv)
	}
	m.addRangeChecks()
	isProgress := func(inv spec.Invariant) bool { return inv.Name == spec.Progress }
	if all := spec.Invariants(); !slices.ContainsFunc(m.invariants, isProgress) {
		m.addInvariant(all[slices.IndexFunc(all, isProgress)])
	}
	for _, t := range m.transitions {
		t.findReads()
	}
}

func (m *Machine) addInvariant(inv spec.Invariant) {
	i := len(m.invariants)
	if m.invariants = append(m.invariants, inv); inv.Holds == "" {
		return
	}
	for _, holds := range m.forEachThread(inv.Holds) {
		if inv.AtRest {
			m.atRest = append(m.atRest, check{i, before(holds, nothing)})
			continue
		}
		if holds.rewrite(initially).isFalse() {
			refuse("the invariant %s does not hold at the start", inv.Name)
		}
		var touched []*entity
		cells := holds.rewrite(func(part *term) *term {
			touched = include(touched, part.touched)
			return part
		}).variables(nil)
		for _, t := range m.transitions {
			if overlap(t.touches, touched) || t.writesAny(cells) {
				t.require(i, before(holds, t))
			}
		}
	}
}

// forEachThread resolves a formula for each declared thread, or once if it speaks of none.
func (m *Machine) forEachThread(f spec.Formula) (terms []*term) {
	for _, t := range m.threads() {
		terms = append(terms, scope{Machine: m, t: t}.formula(f))
	}
	if len(terms) == 0 {
		var needsThread error
		defer recoverError(&needsThread, func() string { return "" })
		terms = append(terms, scope{Machine: m}.formula(f))
	}
	return terms
}

func (m *Machine) addRangeChecks() {
	counters, values, overflows := len(m.invariants), len(m.invariants)+1, false
	for _, t := range m.transitions {
		for _, a := range t.assigns {
			if a.v.bounded {
				t.require(counters, simplify(and(
					apply(spec.GreaterEqual, a.value, constant(spec.Int(a.v.min))),
					apply(spec.LessEqual, a.value, constant(spec.Int(a.v.max))))))
			}
		}
		overflows = t.require(values, simplify(t.inRange)) || overflows
	}
	m.addInvariant(spec.Invariant{Name: counterRange, Doc: "Every counter stays in its declared range."})
	if overflows {
		m.addInvariant(spec.Invariant{Name: ValueRange, Doc: "The scenario's arithmetic stays within 0 to 255."})
	}
}

// require adds a check, and reports whether it could fail.
func (t *transition) require(invariant int, holds *term) bool {
	if !holds.isTrue() {
		t.checks = append(t.checks, check{invariant, holds})
	}
	return !holds.isTrue()
}

// before restates what must hold after a transition in terms of the state before it.
func before(after *term, t *transition) *term {
	return simplify(after.rewrite(func(leaf *term) *term {
		switch {
		case leaf.touched != nil:
			return constant(spec.Bool(slices.Contains(t.touches, leaf.touched)))
		case leaf.v == nil:
			return leaf
		case !leaf.old && t.written(leaf.v) != nil:
			return t.written(leaf.v)
		}
		return read(leaf.v)
	}))
}
