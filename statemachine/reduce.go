package statemachine

import (
	"slices"

	"example.com/threadlife/statemachine/graph"
)

// Reduced returns the same machine with fewer states to search. Its states clear dead locals.
// Unless it [Machine.MayLoop], [Pack] also takes only enough moves of each state, and merges states
// that differ only by exchanging identical threads. Every verdict and outcome is kept.
func (m *Machine) Reduced() *Machine {
	r := *m
	r.dead = m.deadLocals()
	if !m.MayLoop() {
		r.symmetry = m.findSymmetry()
		if len(m.nodes) <= maxAmpleNodes {
			r.ample = newAmple(m)
		}
	}
	return &r
}

// deadLocals lists, for each node, the locals that are written before they are next read.
func (m *Machine) deadLocals() [][]*variable {
	live := make([][]*variable, len(m.nodes))
	reads := make([][]*variable, len(m.transitions))
	for i, t := range m.transitions {
		reads[i] = slices.DeleteFunc(slices.Clone(t.reads), func(v *variable) bool { return v.role != localRole })
	}
	for changed := true; changed; {
		changed = false
		for i, t := range slices.Backward(m.transitions) {
			here := include(live[t.from.id], reads[i]...)
			for _, v := range live[t.to.id] {
				if t.written(v) == nil {
					here = include(here, v)
				}
			}
			changed = changed || len(here) > len(live[t.from.id])
			live[t.from.id] = here
		}
	}
	dead := make([][]*variable, len(m.nodes))
	for _, p := range m.processes {
		for _, v := range m.cellsOf(p.entity) {
			for _, n := range p.nodes {
				if v.role == localRole && !slices.Contains(live[n.id], v) {
					dead[n.id] = append(dead[n.id], v)
				}
			}
		}
	}
	return dead
}

// MayLoop reports whether a run could return to a state. If not, no search need look for cycles.
func (m *Machine) MayLoop() bool { return m.mayLoop() }

// findLoop rests on this: a step can repeat for ever only if it lies on a cycle of its thread, and if
// whatever it uses up (a notification, a fault) is put back by a step that can also repeat for ever.
func (m *Machine) findLoop() bool {
	repeating := slices.Clone(m.transitions)
	for {
		repeating = onCycles(repeating, len(m.nodes))
		kept := slices.DeleteFunc(slices.Clone(repeating), func(t *transition) bool { return t.usesUp(repeating) })
		if len(kept) == len(repeating) {
			return len(kept) > 0
		}
		repeating = kept
	}
}

// Starves reports whether some thread has to move in all of the states, and cannot stay among them
// if it does. A run that goes round them for ever is then unfair.
func (m *Machine) Starves(states []State) bool {
	return slices.ContainsFunc(m.processes, func(p *process) bool {
		n := p.at(states[0])
		return all(n.out, func(t *transition) bool { return t.to != n }) &&
			all(states, func(s State) bool { return p.at(s) == n && n.mustMove(s) })
	})
}

// onCycles keeps the transitions whose target leads back to their source.
func onCycles(transitions []*transition, nodes int) []*transition {
	next := make([][]int, nodes)
	for _, t := range transitions {
		next[t.from.id] = append(next[t.from.id], t.to.id)
	}
	component := make([]int, nodes)
	for i, members := range graph.Components(nodes, func(n int) []int { return next[n] }) {
		for _, n := range members {
			component[n] = i + 1
		}
	}
	return slices.DeleteFunc(transitions, func(t *transition) bool {
		return component[t.from.id] == 0 || component[t.from.id] != component[t.to.id]
	})
}

// usesUp reports whether t disables itself by a store that none of the others can undo.
func (t *transition) usesUp(others []*transition) bool {
	return slices.ContainsFunc(t.assigns, func(a assignment) bool {
		return !t.mayEnable(a) && !slices.ContainsFunc(others, func(other *transition) bool {
			value := other.written(a.v)
			return value != nil && t.mayEnable(assignment{a.v, value})
		})
	})
}

// mayEnable reports whether t's guard can hold just after a store.
func (t *transition) mayEnable(a assignment) bool {
	return !a.value.isConstant() || !before(t.guard, &transition{assigns: []assignment{a}}).isFalse()
}
