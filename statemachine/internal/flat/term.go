package flat

import (
	"slices"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
)

// Term is a formula with its names resolved. Its constructors fold what is constant.
type Term struct {
	Op spec.Operator
	// In an invariant, Old reads the cell before the step, and Touched asks whether the step uses that object.
	Old bool
	// size counts its operators, a shared one as often as it is used.
	size    int32
	Touched *ir.Object
	Value   spec.Value
	Cell    *Cell
	Args    []*Term
}

const maxTermSize = 100_000

// The two booleans.
var (
	Always = &Term{Value: spec.True}
	Never  = &Term{Value: spec.False}
)

// Constant is the term for a value.
func Constant(v spec.Value) *Term {
	switch v {
	case spec.True:
		return Always
	case spec.False:
		return Never
	}
	return &Term{Value: v}
}

// Read is the term for what a cell holds.
func Read(v *Cell) *Term { return &v.asTerm }

// IsConstant reports whether the term is a value.
func (t *Term) IsConstant() bool { return t.Op == spec.Literal }

// IsTrue reports whether the term is the value true.
func (t *Term) IsTrue() bool { return t.IsConstant() && t.Value == spec.True }

// IsFalse reports whether the term is any other value.
func (t *Term) IsFalse() bool { return t.IsConstant() && t.Value != spec.True }

// Not negates a term.
func Not(t *Term) *Term { return Apply(spec.Not, t) }

// And holds if both terms do.
func And(a, b *Term) *Term { return Apply(spec.And, a, b) }

// Or holds if either term does.
func Or(a, b *Term) *Term { return Apply(spec.Or, a, b) }

// Truth is the boolean that t counts as.
func Truth(t *Term) *Term {
	switch t.Op {
	case spec.Literal:
		return Constant(spec.Bool(t.IsTrue()))
	case spec.Name, spec.Choose, spec.Plus, spec.Minus, spec.Byte:
		return &Term{Op: spec.Equal, Args: []*Term{t, Always}, size: t.size}
	default:
		return t
	}
}

// Apply makes the term for an operator, or a simpler one that means the same.
func Apply(op spec.Operator, args ...*Term) *Term {
	a, b := args[0], args[min(1, len(args)-1)]
	switch {
	case op == spec.Choose && a.IsTrue():
		return b
	case op == spec.Choose && a.IsFalse():
		return args[2]
	case op == spec.Choose:
		if b.IsConstant() && args[2].IsConstant() && b.Value == args[2].Value {
			return b
		}
	case a.IsConstant() && b.IsConstant():
		return Constant(op.Apply(a.Value, b.Value))
	case op == spec.And && (a.IsFalse() || b.IsFalse()):
		return Never
	case op == spec.Or && (a.IsTrue() || b.IsTrue()):
		return Always
	case (op == spec.And || op == spec.Or) && a.IsConstant():
		return Truth(b)
	case (op == spec.And || op == spec.Or) && b.IsConstant():
		return Truth(a)
	case (op == spec.Equal || op == spec.NotEqual) && a.Cell != nil && a.Cell == b.Cell && a.Old == b.Old:
		return Constant(spec.Bool(op == spec.Equal))
	}
	t := &Term{Op: op, Args: append(make([]*Term, 0, len(args)), args...), size: 1} // a copy, so that folding allocates nothing
	for _, arg := range args {
		t.size += arg.size
	}
	if t.size > maxTermSize {
		Refuse("written out in full, a formula has more than %d operators", maxTermSize)
	}
	return t
}

// Rewrite maps every part of t, from the leaves up.
func (t *Term) Rewrite(f func(*Term) *Term) *Term {
	if len(t.Args) == 0 {
		return f(t)
	}
	var args [3]*Term
	for i, arg := range t.Args {
		args[i] = arg.Rewrite(f)
	}
	if slices.Equal(t.Args, args[:len(t.Args)]) {
		return f(t)
	}
	return f(Apply(t.Op, args[:len(t.Args)]...))
}

// Eval computes the term in a state.
func (t *Term) Eval(s State) spec.Value {
	switch t.Op {
	case spec.Literal:
		return t.Value
	case spec.Name:
		return t.Cell.Domain[t.Cell.Get(s)]
	default:
		return t.Op.Eval(func(i int) spec.Value { return t.Args[i].Eval(s) })
	}
}

// Holds reports whether the term is true in a state.
func (t *Term) Holds(s State) bool { return t.Eval(s) == spec.True }

// Cells adds those that t reads to a set.
func (t *Term) Cells(cells []*Cell) []*Cell {
	if t.Cell != nil {
		return set.Add(cells, t.Cell)
	}
	for _, arg := range t.Args {
		cells = arg.Cells(cells)
	}
	return cells
}

// Equal reports whether two terms are written alike.
func (t *Term) Equal(u *Term) bool {
	return t == u || t.Op == u.Op && t.Value == u.Value && t.Cell == u.Cell && slices.EqualFunc(t.Args, u.Args, (*Term).Equal)
}

// Operands flattens a chain of one operator, and appends it to a list.
func (t *Term) Operands(op spec.Operator, list []*Term) []*Term {
	if t.Op != op {
		return append(list, t)
	}
	return t.Args[1].Operands(op, t.Args[0].Operands(op, list))
}

// AtStart is the term's value in the initial state.
func (t *Term) AtStart() spec.Value {
	return t.Rewrite(func(leaf *Term) *Term {
		switch {
		case leaf.Cell != nil:
			return Constant(leaf.Cell.Domain[0])
		case leaf.Touched != nil:
			return Never
		}
		return leaf
	}).Value
}

// Simplify folds the parts of t that have only one value.
func Simplify(t *Term) *Term {
	return t.Rewrite(func(part *Term) *Term {
		if part.IsConstant() || part.IsSum() {
			return part
		}
		if values := part.Values(); len(values) == 1 {
			return Constant(values[0])
		}
		return part
	})
}
