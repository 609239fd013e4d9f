package reduce

import (
	"slices"

	"example.com/threadlife/internal/set"
	"example.com/threadlife/statemachine/internal/flat"
)

// use is what a transition does to the cells that others can see.
type use struct {
	// adds has the counters that it changes, in a way that commutes with other such changes.
	reads, writes, adds []*flat.Cell
	// visible says that it ends the run, or that a claim about all states can see it.
	visible bool
}

// users is the transitions that use one cell.
type users struct{ readers, writers, adders crowd }

// crowd is some transitions, and the nodes at which another process may stand as one of them is taken.
type crowd struct {
	steps  []*flat.Transition
	during facts
}

func (o *Order) enrol(t *flat.Transition) {
	join := func(c *crowd) {
		if c.steps = append(c.steps, t); c.during == nil {
			c.during = make(facts, len(o.m.Nodes)/64+1)
		}
		for w := range min(len(c.during), len(o.during[t.ID])) {
			others := o.during[t.ID][w]
			if w == t.From.ID/64 {
				others &^= 1 << (t.From.ID % 64)
			}
			c.during[w] |= others
		}
	}
	u := &o.uses[t.ID]
	for _, v := range u.reads {
		join(&o.users[v.ID].readers)
	}
	for _, v := range u.writes {
		join(&o.users[v.ID].writers)
	}
	for _, v := range u.adds {
		join(&o.users[v.ID].adders)
	}
}

// rivals lists the crowds that do not commute with a use, and can act while a process stands at n.
func (o *Order) rivals(u *use, n *flat.Node) (rivals []*crowd) {
	consider := func(crowds ...*crowd) {
		for _, c := range crowds {
			if c.during != nil && c.during.has(n.ID) {
				rivals = append(rivals, c)
			}
		}
	}
	for _, v := range u.reads {
		consider(&o.users[v.ID].writers, &o.users[v.ID].adders)
	}
	for _, v := range u.writes {
		consider(&o.users[v.ID].readers, &o.users[v.ID].writers, &o.users[v.ID].adders)
	}
	for _, v := range u.adds {
		consider(&o.users[v.ID].readers, &o.users[v.ID].writers)
	}
	return rivals
}

// commutesAt reports whether t can trade places with any step that others take while its process stands at n.
func (o *Order) commutesAt(t *flat.Transition, n *flat.Node) bool {
	return !o.uses[t.ID].visible && o.rivals(&o.uses[t.ID], n) == nil
}

func (o *Order) findUses(y Symmetry) {
	o.uses = make([]use, len(o.m.Transitions))
	counters, observed := o.findCounters(), observedCells(o.m, y)
	var claimed [][]*flat.Cell
	for _, claim := range o.m.Watched {
		claimed = append(claimed, o.m.Claimed[claim].Cells(nil))
	}
	for _, t := range o.m.Transitions {
		u := ownUse(t, counters)
		if u.visible = t.Halts; t.Halts {
			u.reads = set.Add(u.reads, observed...)
		}
		// A claim about all states sees the order of the writes to its cells, so those must not commute.
		for _, cells := range claimed {
			if t.WritesAny(cells) {
				u.reads, u.visible = set.Add(u.reads, cells...), true
			}
		}
		o.uses[t.ID] = u
	}
}

// ownUse counts what a step's checks read as read, so that no order of steps that commute changes a check.
func ownUse(t *flat.Transition, counters map[*flat.Cell]counter) (u use) {
	u.reads = t.Guard.Cells(nil)
	for _, a := range t.Assigns {
		if _, counts := counters[a.Cell]; counts {
			u.adds = append(u.adds, a.Cell)
		} else {
			u.writes, u.reads = append(u.writes, a.Cell), a.Value.Cells(u.reads)
		}
	}
	for _, c := range t.Checks {
		if cells := c.Holds.Cells(nil); len(cells) != 1 || !slices.Contains(u.adds, cells[0]) || !counters[cells[0]].keeps(t, c.Holds) {
			u.reads = set.Add(u.reads, cells...)
		}
	}
	private := func(v *flat.Cell) bool { return v.Role == flat.Local }
	u.writes = slices.DeleteFunc(u.writes, private)
	// The lock that a step takes is free whenever the step is taken, and it counts as written anyway.
	u.reads = slices.DeleteFunc(u.reads, func(v *flat.Cell) bool { return private(v) || v == t.Acquires })
	return u
}

// observedCells lists those that matter once the VM has exited, in a state or in any of its twins.
func observedCells(m *flat.Machine, y Symmetry) (cells []*flat.Cell) {
	for _, t := range slices.Concat(m.Observables, m.Claimed) {
		cells = t.Cells(cells)
	}
	return y.withTwinCells(m, cells)
}
