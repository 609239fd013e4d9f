package reduce

import (
	"slices"

	"example.com/threadlife/internal/set"
	"example.com/threadlife/statemachine/internal/flat"
)

// maxDetour bounds the steps of a detour.
const maxDetour = 6

// dropDetours makes a thread simply wait for a busy monitor, where nobody could see that it shows
// BLOCKED meanwhile and where it is sure to get the monitor. It reports whether there was such a place.
func (o *Order) dropDetours() (dropped bool) {
	for _, n := range o.m.Nodes {
		out := o.out[n.ID]
		if len(out) != 2 {
			continue
		}
		direct, away := out[0], out[1]
		if direct.Acquires == nil {
			direct, away = away, direct
		}
		if detour := o.detour(direct, away); detour != nil && o.unseen(detour) && o.endsAlike(direct, detour) {
			o.out[n.ID], dropped = []*flat.Transition{direct}, true
		}
	}
	return dropped
}

// detour lists the steps by which away, which does nothing, leads to where direct does. One of them
// takes the same lock. It is nil if there is no such single path.
func (o *Order) detour(direct, away *flat.Transition) (steps []*flat.Transition) {
	if direct.Acquires == nil || len(away.Assigns)+len(away.Checks)+len(away.Passes) > 0 {
		return nil
	}
	var taken []*flat.Cell
	for n := away.To; n != direct.To; n = steps[len(steps)-1].To {
		if len(o.out[n.ID]) != 1 || o.stalls[n.ID] || len(steps) == maxDetour {
			return nil
		}
		t := o.out[n.ID][0]
		if steps = append(steps, t); t.Acquires != nil {
			taken = append(taken, t.Acquires)
		}
	}
	if !slices.Equal(taken, []*flat.Cell{direct.Acquires}) || o.stalls[direct.From.ID] || direct.Optional() {
		return nil
	}
	return steps
}

// unseen reports whether neither another thread nor a report can tell that a detour was taken.
// Reports name those of a user's own steps that no run takes.
func (o *Order) unseen(detour []*flat.Transition) bool {
	return set.All(detour, func(t *flat.Transition) bool {
		if !t.From.Line.BuiltIn || t.Unprotected != nil || o.uses[t.ID].visible {
			return false
		}
		if t.Acquires != nil {
			return len(t.Assigns) == 1 && len(o.uses[t.ID].reads) == 0
		}
		return set.All(detour, func(other *flat.Transition) bool { return o.commutesAt(t, other.From) })
	})
}

// endsAlike reports whether, once the lock is free, both ways lead to the same state and break nothing.
func (o *Order) endsAlike(direct *flat.Transition, detour []*flat.Transition) bool {
	var cells []*flat.Cell
	for _, t := range append([]*flat.Transition{direct}, detour...) {
		cells = set.Add(cells, t.Reads...)
		for _, a := range t.Assigns {
			cells = set.Add(cells, a.Cell)
		}
	}
	cells = slices.DeleteFunc(cells, func(v *flat.Cell) bool { return slices.Contains(o.m.Dead[direct.From.ID], v) })
	follow := func(s flat.State, steps ...*flat.Transition) flat.State {
		for _, t := range steps {
			if !t.Guard.Holds(s) || t.Breaks(s) != 0 {
				return nil
			}
			s = o.m.Next(t, s)
		}
		return s
	}
	return o.always(direct.From, cells, func(s flat.State) bool {
		end := follow(s, direct)
		return direct.Acquires.Get(s) != 0 || end != nil && slices.Equal(end, follow(s, detour...))
	})
}
