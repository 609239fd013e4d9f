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
	Order    *Order
	Symmetry Symmetry
}

// Of returns a copy of a machine whose steps clear dead locals, and the reduction for that.
func Of(m *flat.Machine, loops *Loops) (*flat.Machine, Reduction) {
	return reduced(m, loops, maxStrideSteps)
}

// StepByStep is [Of] for a search that takes single steps, and looks for livelocks among the states that it stores.
func StepByStep(m *flat.Machine, loops *Loops) (*flat.Machine, Reduction) {
	if loops.Any() {
		return clearing(m), Reduction{}
	}
	return reduced(m, loops, 1)
}

func reduced(m *flat.Machine, loops *Loops, longest int) (*flat.Machine, Reduction) {
	m, y := clearing(m), findSymmetry(m)
	return m, Reduction{newOrder(m, loops, y, longest), y}
}

func clearing(m *flat.Machine) *flat.Machine {
	cleared := *m
	cleared.Dead = deadLocals(m)
	return &cleared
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
