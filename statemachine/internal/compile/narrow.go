package compile

import (
	"slices"

	"example.com/threadlife/statemachine/internal/flat"
)

// narrow finds the values that each cell can take and the steps that can happen, ignoring their
// order, and removes the rest. A scenario so pays only for what it uses: without an interrupt,
// the flag takes no bits and no step tests it.
func narrow(m *flat.Machine) {
	// todo has the transitions of the nodes reached so far, each with the sizes of the domains that
	// it read when it was last tried.
	type attempt struct {
		*flat.Transition
		size int
	}
	var todo []attempt
	reached, live := map[*flat.Node]bool{}, map[*flat.Transition]bool{}
	reach := func(n *flat.Node) {
		for i := 0; !reached[n] && i < len(n.Out); i++ {
			n.Out[i].FindReads()
			todo = append(todo, attempt{n.Out[i], -1})
		}
		reached[n] = true
	}
	for _, p := range m.Processes {
		reach(p.Nodes[0])
	}
	for changed := true; changed; {
		changed = false
		for i := 0; i < len(todo); i++ { //nolint:intrange // the list grows
			t, size := todo[i].Transition, 0
			for _, v := range t.Reads {
				size += len(v.Domain)
			}
			if size != todo[i].size && (live[t] || t.Guard.MayHold()) {
				live[t], changed = true, true
				reach(t.To)
				widen(t)
			}
			todo[i].size = size
		}
	}
	prune(m, reached, live)
}

func prune(m *flat.Machine, reached map[*flat.Node]bool, live map[*flat.Transition]bool) {
	for i, v := range m.Cells {
		v.ID = i
		slices.Sort(v.Domain[1:])
	}
	for _, p := range m.Processes {
		p.Nodes = slices.DeleteFunc(p.Nodes, func(n *flat.Node) bool { return !reached[n] })
		p.FirstNode = len(m.Nodes)
		for i, n := range p.Nodes {
			n.Index, n.ID = i, len(m.Nodes)
			n.Out = slices.DeleteFunc(n.Out, func(t *flat.Transition) bool { return !live[t] })
			for k, t := range n.Out {
				t.ID, t.Guard = len(m.Transitions)+k, flat.Simplify(t.Guard)
				t.Assigns = slices.DeleteFunc(t.Assigns, func(a flat.Assignment) bool { return len(a.Cell.Domain) == 1 && !a.Cell.Bounded })
				for j, a := range t.Assigns {
					t.Assigns[j].Value = flat.Simplify(a.Value)
				}
			}
			m.Nodes, m.Transitions = append(m.Nodes, n), append(m.Transitions, n.Out...)
		}
	}
}

// widen adds what a transition can store to the cells' domains.
func widen(t *flat.Transition) {
	for _, a := range t.Assigns {
		for _, value := range a.Value.Values() {
			if a.Cell.Widen(value); len(a.Cell.Domain) > flat.MaxDomain {
				flat.Refuse("step %s: %s takes more than %d values; declare its range", t.From.Line.Name, a.Cell.Name, flat.MaxDomain)
			}
		}
	}
}
