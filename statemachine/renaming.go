package statemachine

import (
	"cmp"
	"slices"

	"example.com/threadlife/spec"
)

// renaming maps cells and the values that name threads onto their counterparts.
// Each of its methods reports whether the first argument, renamed, is the second.
type renaming struct {
	cells  map[*variable]*variable
	values map[spec.Value]spec.Value
}

// renamingOf exchanges two members of the same size. image has the counterpart of each process.
func (m *Machine) renamingOf(a, b member) (r renaming, image []*process) {
	r, image = renaming{map[*variable]*variable{}, map[spec.Value]spec.Value{}}, slices.Clone(m.processes)
	for i, p := range a.processes {
		q := b.processes[i]
		ours, theirs := m.cellsOf(p.entity), m.cellsOf(q.entity)
		image[p.index], image[q.index] = q, p
		r.values[p.value()], r.values[q.value()] = q.value(), p.value()
		for j, v := range ours {
			r.cells[v], r.cells[theirs[j]] = theirs[j], v
		}
	}
	return r, image
}

// exchangeable reports whether exchanging two members maps the compiled machine onto itself.
func (m *Machine) exchangeable(a, b member) bool {
	if !slices.EqualFunc(a.processes, b.processes, func(p, q *process) bool {
		return len(p.nodes) == len(q.nodes) && len(m.cellsOf(p.entity)) == len(m.cellsOf(q.entity))
	}) {
		return false
	}
	r, image := m.renamingOf(a, b)
	// Exchanging moves bits and translates none, so an index must mean the same on both sides.
	return all(m.variables, func(v *variable) bool { return slices.EqualFunc(v.domain, cmp.Or(r.cells[v], v).domain, r.value) }) &&
		all(m.watched, func(claim int) bool { return r.term(m.claimed[claim], m.claimed[claim]) }) &&
		all(m.processes, func(p *process) bool { return slices.EqualFunc(p.nodes, image[p.index].nodes, r.node) })
}

func (r renaming) cell(a, b *variable) bool { return cmp.Or(r.cells[a], a) == b }

func (r renaming) value(a, b spec.Value) bool { return cmp.Or(r.values[a], a) == b }

// node asks for the same step names too, so that a renamed schedule can be followed.
func (r renaming) node(a, b *node) bool {
	if a.line == nil || b.line == nil {
		return a.line == b.line
	}
	return a.line.name == b.line.name && a.resting() == b.resting() && inAnyOrder(a.out, b.out, r.transition)
}

func (r renaming) transition(a, b *transition) bool {
	picks := r.value(spec.Value("@"+a.choice), spec.Value("@"+b.choice))
	return picks && a.to.index == b.to.index && r.term(a.guard, b.guard) &&
		inAnyOrder(a.assigns, b.assigns, func(x, y assignment) bool { return r.cell(x.v, y.v) && r.term(x.value, y.value) }) &&
		inAnyOrder(a.checks, b.checks, func(x, y check) bool { return x.invariant == y.invariant && r.term(x.holds, y.holds) })
}

func (r renaming) term(a, b *term) bool {
	switch {
	case a.op != b.op:
		return false
	case a.op == spec.Literal:
		return r.value(a.value, b.value)
	case a.op == spec.Name:
		return r.cell(a.v, b.v)
	case a.op == spec.Plus || a.op == spec.And || a.op == spec.Or:
		return inAnyOrder(a.operands(a.op, nil), b.operands(a.op, nil), r.term)
	}
	return slices.EqualFunc(a.args, b.args, r.term)
}

// operands flattens a chain of one operator.
func (t *term) operands(op spec.Operator, list []*term) []*term {
	if t.op != op {
		return append(list, t)
	}
	return t.args[1].operands(op, t.args[0].operands(op, list))
}

// inAnyOrder reports whether two lists can be paired off.
func inAnyOrder[T any](a, b []T, same func(T, T) bool) bool {
	paired := make([]bool, len(b))
	return len(a) == len(b) && all(a, func(x T) bool {
		for i, y := range b {
			if !paired[i] && same(x, y) {
				paired[i] = true
				return true
			}
		}
		return false
	})
}
