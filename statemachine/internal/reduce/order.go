package reduce

import (
	"slices"

	"example.com/threadlife/internal/set"
	"example.com/threadlife/statemachine/internal/flat"
)

// Order holds what is known, before the search, about which orders of steps matter. Nothing
// changes it, so it is safe for concurrent use.
type Order struct {
	*pairs
	loops *Loops
	// longest bounds the steps of a stride.
	longest int

	// out and into have, by node, the transitions that are searched from it and to it.
	out, into [][]*flat.Transition
	// By node, stalls says that a process may stay there for ever, heads that it heads a loop, and
	// free that its steps commute with all that others can do meanwhile.
	stalls, heads, free []bool
	// By transition: what it uses, and whether it can be put off until its process's next step.
	uses     []use
	deferred []bool
	// By cell: who uses it, and for a lock, who holds it.
	users []users
	locks []holding
}

// newOrder returns nil for a machine that is too large.
func newOrder(m *flat.Machine, loops *Loops, y Symmetry, longest int) *Order {
	o := &Order{pairs: findPairs(m), loops: loops, longest: longest, heads: loops.heads(), out: make([][]*flat.Transition, len(m.Nodes))}
	if o.pairs == nil {
		return nil
	}
	for _, n := range m.Nodes {
		o.out[n.ID] = slices.DeleteFunc(slices.Clone(n.Out), func(t *flat.Transition) bool { return o.during[t.ID] == nil })
	}
	o.findStalls()
	o.findUses(y)
	if o.index(); longest > 1 && o.dropDetours() {
		o.index()
	}
	o.findMovers()
	return o
}

// index lists the transitions that are searched, by their target and by the cells that they use.
func (o *Order) index() {
	o.into, o.users = make([][]*flat.Transition, len(o.m.Nodes)), make([]users, len(o.m.Cells))
	for _, p := range o.m.Processes {
		for todo := []*flat.Node{p.Nodes[0]}; len(todo) > 0; todo = todo[1:] {
			for _, t := range o.out[todo[0].ID] {
				if o.into[t.To.ID] == nil && t.To.Index != 0 {
					todo = append(todo, t.To)
				}
				o.into[t.To.ID] = append(o.into[t.To.ID], t)
				o.enrol(t)
			}
		}
	}
}

// findMovers finds what Lipton calls right movers and left movers.
func (o *Order) findMovers() {
	o.deferred, o.free = make([]bool, len(o.m.Transitions)), make([]bool, len(o.m.Nodes))
	for _, n := range o.m.Nodes {
		o.free[n.ID] = set.All(o.out[n.ID], func(t *flat.Transition) bool { return o.commutesAt(t, n) })
		for _, t := range o.out[n.ID] {
			o.deferred[t.ID] = !o.stalls[t.To.ID] && o.commutesAt(t, t.To)
		}
	}
}
