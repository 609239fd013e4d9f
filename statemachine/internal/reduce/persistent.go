package reduce

import (
	"math/bits"
	"slices"

	"example.com/threadlife/internal/set"
	"example.com/threadlife/statemachine/internal/flat"
)

// Persistent picks the fewest enabled processes that no other threatens. Whatever the others do
// first commutes with the strides of these, so only those need be searched.
//
// The set begins from a process that must move, since a fault cannot be counted on to happen. It has
// none that circles, or the others could be put off for ever.
func (o *Order) Persistent(s flat.State, options []*Options, enabled, must uint32) uint32 {
	var threatened [flat.MaxProcesses]uint32
	var known, circling uint32
	for i, x := range options {
		if x.Circles {
			circling |= 1 << i
		}
	}
	best := enabled
	for seeds := must & enabled &^ circling; seeds != 0 && best&(best-1) != 0; seeds &= seeds - 1 {
		set := seeds & -seeds
		better := func() bool { return set&circling == 0 && bits.OnesCount32(set&enabled) < bits.OnesCount32(best) }
		for todo := set; todo != 0 && better(); {
			i := bits.TrailingZeros32(todo)
			if known&(1<<i) == 0 {
				known |= 1 << i
				threatened[i] = o.threatening(s, options, options[i])
			}
			todo = todo&(todo-1) | threatened[i]&^set
			set |= threatened[i]
		}
		if better() {
			best = set & enabled
		}
	}
	return best
}

// threatening is the set of processes that threaten one's options.
func (o *Order) threatening(s flat.State, all []*Options, x *Options) (processes uint32) {
	if x.threats == nil {
		x.threats = o.threats(s, x)
	}
	for i, other := range all {
		if x.threats.has(other.passed[0].ID) {
			processes |= 1 << i
		}
	}
	return processes
}

// threats is the nodes from which another process could change what one can do, or be changed by it.
func (o *Order) threats(s flat.State, x *Options) facts {
	n := x.passed[0]
	var steps []*flat.Transition
	var holders []*flat.Node
	for _, at := range x.passed {
		for _, t := range o.out[at.ID] {
			switch lock := t.Acquires; {
			case slices.Contains(x.Enabled, t):
				steps = append(steps, o.conflicts(s, x, t)...)
			case lock != nil && lock.Get(s) != 0 && !slices.Contains(n.Held, lock):
				holders = append(holders, o.locks[lock.ID].holders...) // only the holder can be the first to release it
			default:
				steps = append(steps, o.enablers(n, t)...)
			}
		}
	}
	nodes := o.leadingTo(n, steps)
	for _, holder := range holders {
		nodes.add(holder.ID)
	}
	return nodes
}

// conflicts lists the steps that do not commute with t, as a part of x.
func (o *Order) conflicts(s flat.State, x *Options, t *flat.Transition) (steps []*flat.Transition) {
	if t.Halts {
		return o.m.Transitions
	}
	u := o.uses[t.ID]
	// A lock that the strides take and give back is no conflict, unless another could keep it for ever.
	u.writes = slices.DeleteFunc(slices.Clone(u.writes), func(v *flat.Cell) bool {
		if v.Role != flat.Lock || v.Get(s) != 0 || !set.All(x.Strides, func(stride Stride) bool { return v.Get(stride.End) == 0 }) {
			return false
		}
		for _, holder := range o.locks[v.ID].holders {
			if o.keeps(holder, v) {
				steps = append(steps, o.into[holder.ID]...)
			}
		}
		steps = append(steps, o.users[v.ID].readers.steps...)
		return true
	})
	for _, c := range o.rivals(&u, x.passed[0]) {
		steps = append(steps, c.steps...)
	}
	return steps
}

// enablers lists the steps after which t's guard may hold.
func (o *Order) enablers(n *flat.Node, t *flat.Transition) (steps []*flat.Transition) {
	for _, v := range t.Guard.Cells(nil) {
		for _, c := range o.rivals(&use{reads: []*flat.Cell{v}}, n) {
			for _, writer := range c.steps {
				if o.during[writer.ID].has(n.ID) && mayEnable(t, v, writer.Written(v)) {
					steps = append(steps, writer)
				}
			}
		}
	}
	return steps
}

// leadingTo is the nodes from which another process can take one of the steps while n's process stands still.
func (o *Order) leadingTo(n *flat.Node, steps []*flat.Transition) facts {
	nodes := make(facts, len(o.m.Nodes)/64+1)
	var todo []*flat.Node
	for {
		for _, t := range steps {
			if during := o.during[t.ID]; during != nil && during.has(n.ID) && t.From != n && !nodes.has(t.From.ID) {
				nodes.add(t.From.ID)
				todo = append(todo, t.From)
			}
		}
		if len(todo) == 0 {
			return nodes
		}
		steps, todo = o.into[todo[len(todo)-1].ID], todo[:len(todo)-1]
	}
}
