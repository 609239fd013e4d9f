package compile

import (
	"slices"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/internal/flat"
)

// The invariants that the compiler adds.
const (
	ValueRange    spec.InvariantName = "value-range"
	counterRange  spec.InvariantName = "counter-range"
	NullReference spec.InvariantName = "null-reference"
)

// A search keeps a bit for each invariant in a word. A protocol's own leave room for most of those
// that the compiler adds.
const (
	maxInvariants    = 64
	maxOwnInvariants = 61
)

// addChecks turns each invariant into checks on the transitions that could break it.
// A search then needs no invariants of its own, and reduction sees them as plain reads.
func (c *compiler) addChecks() {
	for _, inv := range c.Invariants {
		c.addInvariant(inv)
	}
	c.addBuiltIn(counterRange, "Every counter stays in its declared range.", true, countersInRange)
	c.addBuiltIn(ValueRange, "The scenario's arithmetic stays within 0 to 255.", false,
		func(t *flat.Transition) []*flat.Term { return []*flat.Term{c.inRange[t]} })
	c.addBuiltIn(NullReference, "No step follows a reference that stands for no object of the right kind.", false,
		func(t *flat.Transition) []*flat.Term { return []*flat.Term{c.noNull[t]} })
	if c.Invariant(spec.Progress) == nil {
		all := spec.Invariants()
		c.m.Invariants = append(c.m.Invariants, all[slices.IndexFunc(all, func(inv spec.Invariant) bool { return inv.Name == spec.Progress })])
	}
	if len(c.Invariants) > maxOwnInvariants || len(c.m.Invariants) > maxInvariants {
		flat.Refuse("a protocol may have at most %d invariants, or one fewer if it follows references", maxOwnInvariants)
	}
	for _, t := range c.m.Transitions {
		t.FindReads()
	}
}

func (c *compiler) addInvariant(inv ir.Invariant) {
	i := len(c.m.Invariants)
	if c.m.Invariants = append(c.m.Invariants, inv.Invariant); inv.Formula == nil {
		return
	}
	for _, holds := range c.instances(inv) {
		if inv.AtRest {
			c.m.AtRest = append(c.m.AtRest, flat.Check{Invariant: i, Holds: flat.Nothing.Before(holds)})
			continue
		}
		if holds.AtStart() != spec.True {
			flat.Refuse("the invariant %s does not hold at the start", inv.Name)
		}
		var touched []*ir.Object
		cells := holds.Rewrite(func(part *flat.Term) *flat.Term {
			touched = set.Add(touched, part.Touched)
			return part
		}).Cells(nil)
		for _, t := range c.m.Transitions {
			if set.Overlap(t.Touches, touched) || t.WritesAny(cells) {
				require(t, i, t.Before(holds))
			}
		}
	}
}

// instances resolves an invariant for each object that it is judged for, or once if it speaks of none.
func (c *compiler) instances(inv ir.Invariant) (terms []*flat.Term) {
	objects := c.threads(c.SpeaksOf(inv.Formula, ir.Self))
	if inv.Of != "" {
		objects = slices.DeleteFunc(slices.Clone(c.objects), func(o *object) bool { return o.Kind != inv.Of })
	}
	for _, o := range objects {
		holds := scope{compiler: c, t: o, self: o}.formula(inv.Formula)
		if o.made != nil {
			holds = flat.Or(flat.Not(flat.Read(o.made)), holds)
		}
		terms = append(terms, holds)
	}
	if len(terms) == 0 && inv.Of == "" {
		var needsThread error
		defer flat.Recover(&needsThread, func() string { return "" })
		terms = append(terms, scope{compiler: c}.formula(inv.Formula))
	}
	return terms
}

// addBuiltIn adds an invariant that has conditions for each transition. Unless it is always
// listed, it is left out of a machine that cannot break it.
func (c *compiler) addBuiltIn(name spec.InvariantName, doc string, listed bool, conditions func(*flat.Transition) []*flat.Term) {
	for _, t := range c.m.Transitions {
		for _, holds := range conditions(t) {
			listed = holds != nil && require(t, len(c.m.Invariants), flat.Simplify(holds)) || listed
		}
	}
	if listed {
		c.m.Invariants = append(c.m.Invariants, spec.Invariant{Name: name, Doc: doc})
	}
}

func countersInRange(t *flat.Transition) (conditions []*flat.Term) {
	for _, a := range t.Assigns {
		if a.Cell.Bounded {
			conditions = append(conditions, flat.And(
				flat.Apply(spec.GreaterEqual, a.Value, flat.Constant(spec.Int(a.Cell.Min))),
				flat.Apply(spec.LessEqual, a.Value, flat.Constant(spec.Int(a.Cell.Max)))))
		}
	}
	return conditions
}

// require adds a check, and reports whether it could fail.
func require(t *flat.Transition, invariant int, holds *flat.Term) bool {
	if !holds.IsTrue() {
		t.Checks = append(t.Checks, flat.Check{Invariant: invariant, Holds: holds})
	}
	return !holds.IsTrue()
}
