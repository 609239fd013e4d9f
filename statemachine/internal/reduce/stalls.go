package reduce

import (
	"slices"

	"example.com/threadlife/internal/set"
	"example.com/threadlife/statemachine/internal/flat"
)

// holding is where one lock is held.
type holding struct {
	holders []*flat.Node
	// circling has those from which a process can go round a loop without letting go.
	circling []*flat.Node
}

// keeps reports whether a process that holds a lock at n may do so for ever.
func (o *Order) keeps(n *flat.Node, lock *flat.Cell) bool {
	return o.stalls[n.ID] || slices.Contains(o.locks[lock.ID].circling, n)
}

// findStalls finds the nodes at which a process may stay for ever in a fair run. It leaves any other,
// because it can always move there, is sure of an answer, or waits only for a lock that nobody keeps. The
// proof for a lock rests on those for its holders, so threads that could wait for each other get none.
func (o *Order) findStalls() {
	o.findHolders()
	o.stalls = make([]bool, len(o.m.Nodes))
	var waiting []*flat.Node
	for _, n := range o.m.Nodes {
		lock := o.wanted(n)
		if moves := o.movesBut(n, lock); moves && lock != nil {
			waiting = append(waiting, n)
		} else if moves || o.answered(n) {
			continue
		}
		o.stalls[n.ID] = true
	}
	for before := 0; before != len(waiting); {
		before = len(waiting)
		waiting = slices.DeleteFunc(waiting, func(n *flat.Node) bool {
			lock := o.wanted(n)
			o.stalls[n.ID] = slices.ContainsFunc(o.locks[lock.ID].holders, func(holder *flat.Node) bool {
				return o.with[n.ID].has(holder.ID) && o.keeps(holder, lock)
			})
			return !o.stalls[n.ID]
		})
	}
}

func (o *Order) findHolders() {
	o.locks = make([]holding, len(o.m.Cells))
	for _, n := range o.m.Nodes {
		for _, lock := range n.Held {
			o.locks[lock.ID].holders = append(o.locks[lock.ID].holders, n)
		}
	}
	inside := map[*flat.Cell][]*flat.Transition{}
	for _, t := range o.loops.repeating {
		for _, lock := range t.From.Held {
			inside[lock] = append(inside[lock], t)
		}
	}
	for lock, steps := range inside {
		for _, t := range o.m.OnCycles(steps) {
			o.locks[lock.ID].circling = set.Add(o.locks[lock.ID].circling, t.From)
		}
	}
}

// wanted is the lock that every step from n takes, if there is one.
func (o *Order) wanted(n *flat.Node) *flat.Cell {
	out := o.out[n.ID]
	if len(out) > 0 && set.All(out, func(t *flat.Transition) bool { return t.Acquires == out[0].Acquires }) {
		return out[0].Acquires
	}
	return nil
}

// movesBut reports whether a process at n always has to move, except while a lock is held. The lock may be nil.
func (o *Order) movesBut(n *flat.Node, lock *flat.Cell) bool {
	must := n.Must()
	return o.always(n, must.Cells(nil), func(s flat.State) bool { return lock != nil && lock.Get(s) != 0 || must.Holds(s) })
}

// answered reports whether a process at n waits for one cell, which another's very next step sets as
// it should be. That is how a starter waits for its child, with Threads_lock held.
func (o *Order) answered(n *flat.Node) bool {
	must := n.Must()
	cells := must.Cells(nil)
	if len(cells) != 1 || !o.tracks(cells[0]) {
		return false
	}
	v, s := cells[0], o.m.Initial()
	answers := func(t *flat.Transition) bool { return t.Written(v) != nil && t.Before(must).IsTrue() }
	for value := range v.Domain {
		if v.Set(s, value); o.with[n.ID].has(o.fact(v, value)) && !must.Holds(s) && !o.next(n, v, value, answers) {
			return false
		}
	}
	// No other step may take the answer back.
	return set.All(o.m.Transitions, func(t *flat.Transition) bool {
		return o.during[t.ID] == nil || t.From == n || !o.during[t.ID].has(n.ID) || t.Written(v) == nil || answers(t)
	})
}

// next reports whether, while a process stands at n and a cell has a value, another has to take a step of some kind.
func (o *Order) next(n *flat.Node, v *flat.Cell, value int, kind func(*flat.Transition) bool) bool {
	return slices.ContainsFunc(o.m.Processes, func(p *flat.Process) bool {
		return p != n.Process && set.All(p.Nodes, func(at *flat.Node) bool {
			if !o.with[at.ID].has(n.ID) || !o.with[at.ID].has(o.fact(v, value)) {
				return true
			}
			must := at.Must()
			return set.All(o.out[at.ID], kind) &&
				o.always(at, must.Cells([]*flat.Cell{v}), func(s flat.State) bool { return v.Get(s) != value || must.Holds(s) })
		})
	})
}
