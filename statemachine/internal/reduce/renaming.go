package reduce

import (
	"cmp"
	"slices"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/internal/flat"
)

// renaming maps cells and the values that name threads onto their counterparts.
// Each of its methods reports whether the first argument, renamed, is the second.
type renaming struct {
	cells  map[*flat.Cell]*flat.Cell
	values map[spec.Value]spec.Value
}

// renamingOf exchanges two members of the same size. image has the counterpart of each process.
func renamingOf(m *flat.Machine, a, b member) (r renaming, image []*flat.Process) {
	r, image = renaming{map[*flat.Cell]*flat.Cell{}, map[spec.Value]spec.Value{}}, slices.Clone(m.Processes)
	for i, p := range a.processes {
		q := b.processes[i]
		ours, theirs := p.Cells, q.Cells
		image[p.Index], image[q.Index] = q, p
		r.values[p.Value], r.values[q.Value] = q.Value, p.Value
		for j, v := range ours {
			r.cells[v], r.cells[theirs[j]] = theirs[j], v
		}
	}
	return r, image
}

// exchangeable reports whether exchanging two members maps the compiled machine onto itself.
func exchangeable(m *flat.Machine, a, b member) bool {
	if !slices.EqualFunc(a.processes, b.processes, func(p, q *flat.Process) bool {
		return len(p.Nodes) == len(q.Nodes) && len(p.Cells) == len(q.Cells)
	}) {
		return false
	}
	r, image := renamingOf(m, a, b)
	// Exchanging moves bits and translates none, so an index must mean the same on both sides.
	return set.All(m.Cells, func(v *flat.Cell) bool { return slices.EqualFunc(v.Domain, cmp.Or(r.cells[v], v).Domain, r.value) }) &&
		set.All(m.Watched, func(claim int) bool { return r.term(m.Claimed[claim], m.Claimed[claim]) }) &&
		set.All(m.Processes, func(p *flat.Process) bool { return slices.EqualFunc(p.Nodes, image[p.Index].Nodes, r.node) })
}

func (r renaming) cell(a, b *flat.Cell) bool { return cmp.Or(r.cells[a], a) == b }

func (r renaming) value(a, b spec.Value) bool { return cmp.Or(r.values[a], a) == b }

// node asks for the same step names too, so that a renamed schedule can be followed.
func (r renaming) node(a, b *flat.Node) bool {
	if a.Line == nil || b.Line == nil {
		return a.Line == b.Line
	}
	return a.Line.Name == b.Line.Name && a.Resting() == b.Resting() && inAnyOrder(a.Out, b.Out, r.transition)
}

func (r renaming) transition(a, b *flat.Transition) bool {
	picks := r.value(ir.Reference(string(a.Choice)), ir.Reference(string(b.Choice)))
	return picks && a.To.Index == b.To.Index && r.term(a.Guard, b.Guard) &&
		inAnyOrder(a.Assigns, b.Assigns, func(x, y flat.Assignment) bool { return r.cell(x.Cell, y.Cell) && r.term(x.Value, y.Value) }) &&
		inAnyOrder(a.Checks, b.Checks, func(x, y flat.Check) bool { return x.Invariant == y.Invariant && r.term(x.Holds, y.Holds) })
}

func (r renaming) term(a, b *flat.Term) bool {
	switch {
	case a.Op != b.Op:
		return false
	case a.Op == spec.Literal:
		return r.value(a.Value, b.Value)
	case a.Op == spec.Name:
		return r.cell(a.Cell, b.Cell)
	case a.Op == spec.Plus || a.Op == spec.And || a.Op == spec.Or:
		return inAnyOrder(a.Operands(a.Op, nil), b.Operands(a.Op, nil), r.term)
	}
	return slices.EqualFunc(a.Args, b.Args, r.term)
}

// inAnyOrder reports whether two lists can be paired off.
func inAnyOrder[T any](a, b []T, same func(T, T) bool) bool {
	paired := make([]bool, len(b))
	return len(a) == len(b) && set.All(a, func(x T) bool {
		for i, y := range b {
			if !paired[i] && same(x, y) {
				paired[i] = true
				return true
			}
		}
		return false
	})
}
