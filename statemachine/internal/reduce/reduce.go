// Package reduce finds the states of a flat machine that a search can leave out, and still get every
// verdict and outcome. docs/search.md has the argument for each reduction.
package reduce

import (
	"slices"

	"example.com/threadlife/internal/set"
	"example.com/threadlife/statemachine/internal/flat"
)

// Reduction says what a search may leave out. The zero value leaves out nothing.
type Reduction struct {
	Ample    *Ample
	Symmetry Symmetry
}

// Of returns a copy of a machine whose steps clear dead locals, and the reduction for that. Partial
// order and symmetry are sound only if no run can return to a state.
func Of(m *flat.Machine, mayLoop bool) (*flat.Machine, Reduction) {
	cleared, r := *m, Reduction{}
	cleared.Dead = deadLocals(m)
	if !mayLoop {
		r.Symmetry = findSymmetry(m)
		if len(m.Nodes) <= maxAmpleNodes {
			r.Ample = newAmple(m)
		}
	}
	return &cleared, r
}

// deadLocals lists, for each node, the locals that are written before they are next read.
func deadLocals(m *flat.Machine) [][]*flat.Cell {
	live := make([][]*flat.Cell, len(m.Nodes))
	reads := make([][]*flat.Cell, len(m.Transitions))
	for i, t := range m.Transitions {
		reads[i] = slices.DeleteFunc(slices.Clone(t.Reads), func(v *flat.Cell) bool { return v.Role != flat.Local })
	}
	for changed := true; changed; {
		changed = false
		for i, t := range slices.Backward(m.Transitions) {
			here := set.Add(live[t.From.ID], reads[i]...)
			for _, v := range live[t.To.ID] {
				if t.Written(v) == nil {
					here = set.Add(here, v)
				}
			}
			changed = changed || len(here) > len(live[t.From.ID])
			live[t.From.ID] = here
		}
	}
	dead := make([][]*flat.Cell, len(m.Nodes))
	for _, p := range m.Processes {
		for _, v := range p.Cells {
			for _, n := range p.Nodes {
				if v.Role == flat.Local && !slices.Contains(live[n.ID], v) {
					dead[n.ID] = append(dead[n.ID], v)
				}
			}
		}
	}
	return dead
}
