package reduce

import (
	"slices"

	"example.com/threadlife/statemachine/internal/flat"
)

// Defect makes a reduction unsound.
type Defect func(*flat.Machine, *Reduction)

// early seeds a defect in what the movers are worked out from.
func early(seed func(*Order)) Defect {
	return func(_ *flat.Machine, r *Reduction) {
		seed(r.Order)
		r.Order.index()
		r.Order.findMovers()
	}
}

func inEachUse(seed func(*flat.Transition, *use)) Defect {
	return early(func(o *Order) {
		for _, t := range o.m.Transitions {
			seed(t, &o.uses[t.ID])
		}
	})
}

func fill(flags []bool) { copy(flags, slices.Repeat([]bool{true}, len(flags))) }

// The defects.
var (
	EveryLocalIsDead Defect = func(m *flat.Machine, _ *Reduction) {
		locals := slices.DeleteFunc(slices.Clone(m.Cells), func(v *flat.Cell) bool { return v.Role != flat.Local })
		m.Dead = slices.Repeat([][]*flat.Cell{locals}, len(m.Nodes))
	}
	ActorsOfOneSizeAreTwins Defect = func(m *flat.Machine, r *Reduction) {
		a, b := m.Process("a"), m.Process("b")
		r.Symmetry = Symmetry{{{[]*flat.Process{a}, a.Chunks}, {[]*flat.Process{b}, b.Chunks}}}
	}
	HeldLocksStayHeld  Defect = func(_ *flat.Machine, r *Reduction) { clear(r.Order.locks) }
	NobodyWritesAField Defect = func(m *flat.Machine, r *Reduction) {
		for _, v := range m.Cells {
			if v.Role == flat.Field {
				r.Order.users[v.ID] = users{}
			}
		}
	}
	EveryStepCanBePutOff   Defect = func(_ *flat.Machine, r *Reduction) { fill(r.Order.deferred) }
	EveryStepCanComeAtOnce Defect = func(_ *flat.Machine, r *Reduction) { fill(r.Order.free) }
	LoopsHaveNoHeads       Defect = func(_ *flat.Machine, r *Reduction) { clear(r.Order.heads) }
	NoStepRepeats          Defect = func(_ *flat.Machine, r *Reduction) { clear(r.Order.loops.repeats) }
	LoopsChangeNoGuard     Defect = func(_ *flat.Machine, r *Reduction) { clear(r.Order.loops.rewritten) }
	WritesCommuteWithReads        = inEachUse(func(_ *flat.Transition, u *use) { u.reads = nil })
	ClaimsSeeNoStep               = inEachUse(func(t *flat.Transition, u *use) { u.visible = t.Halts })
	EveryStoreIsAnAddition        = inEachUse(func(_ *flat.Transition, u *use) { u.adds, u.writes = u.writes, nil })
	NobodyWaitsForEver            = early(func(o *Order) { clear(o.stalls) })
	TheExitObservesNothing        = inEachUse(func(t *flat.Transition, u *use) {
		if t.Halts {
			u.reads = nil
		}
	})
	EveryWaitIsAnswered = early(func(o *Order) {
		for _, n := range o.m.Nodes {
			o.stalls[n.ID] = o.stalls[n.ID] && (o.wanted(n) != nil || n.Out == nil)
		}
	})
	LoopsLetGoOfTheirLocks = early(func(o *Order) {
		for i := range o.locks {
			o.locks[i].circling = nil
		}
	})
	OnlyFirstStepsAreConcurrent = early(func(o *Order) {
		for _, t := range slices.Concat(o.out...) {
			for _, n := range o.m.Nodes {
				if n.Index > 0 && n != t.From {
					o.during[t.ID][n.ID/64] &^= 1 << (n.ID % 64)
				}
			}
		}
	})
	NobodySeesADetour = early(func(o *Order) {
		clear(o.users)
		o.dropDetours()
	})
)
