package threads

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/spec"
)

// name spells one of the scenario's names so that no word of the protocol can hide it.
func (l *lowering) name(name string) string {
	head, _, dotted := strings.Cut(name, ".")
	switch {
	case name == "" || spec.IsTemporary(name) || head == ir.Group || head == ir.Global:
		return name
	case dotted || l.isObject(name):
		return ir.ObjectMark + name
	}
	return ir.VariableMark + name
}

func (l *lowering) isObject(name string) bool {
	return l.Thread(name) != nil || slices.Contains(l.Locks, name) ||
		slices.ContainsFunc(l.Objects, func(o spec.Object) bool { return o.Name == name })
}

// value is a constant as the protocol spells it.
func (l *lowering) value(v spec.Value) spec.Value {
	if l.isObject(string(v)) {
		return ir.Reference(string(v))
	}
	return v
}

func (l *lowering) formula(e *spec.Expr) *ir.Formula {
	if e == nil {
		return nil
	}
	return ir.Of(l.expr(e))
}

func (l *lowering) expr(e *spec.Expr) *spec.Expr {
	switch e.Op {
	case spec.Name:
		return named(l.name(e.Name))
	case spec.Query:
		return &spec.Expr{Op: spec.Function, Name: strings.TrimPrefix(l.name(e.Call.Target)+"."+string(e.Call.Op), ".")}
	default:
		lowered := &spec.Expr{Op: e.Op, Value: e.Value}
		for _, arg := range e.Args {
			lowered.Args = append(lowered.Args, l.expr(arg))
		}
		return lowered
	}
}

// arguments has a 0 for a call that gives none, which is how join() and wait() say "for ever".
func (l *lowering) arguments(c spec.Call) (args []*ir.Formula) {
	for arg := range strings.SplitSeq(string(cmp.Or(c.Arg, spec.Int(0))), ", ") {
		e := literal(l.value(spec.Value(arg)))
		if slices.Contains(l.Registers, arg) {
			e = named(l.name(arg))
		}
		args = append(args, ir.Of(e))
	}
	return args
}

func literal(v spec.Value) *spec.Expr { return &spec.Expr{Value: v} }

func named(name string) *spec.Expr { return &spec.Expr{Op: spec.Name, Name: name} }

func combine(op spec.Operator, args ...*spec.Expr) *spec.Expr { return &spec.Expr{Op: op, Args: args} }

func compare(local string, op spec.Operator, v spec.Value) *ir.Formula {
	return ir.Of(combine(op, named(local), literal(v)))
}

// inRange is what must hold for each sum that e computes to lie in 0 to 255, or nil if it has none.
func inRange(e *spec.Expr) (all *spec.Expr) {
	require := func(holds *spec.Expr) {
		if all != nil {
			holds = combine(spec.And, all, holds)
		}
		all = holds
	}
	for i, arg := range e.Args {
		switch holds := inRange(arg); {
		case holds == nil:
		case i > 0 && e.Op == spec.And:
			require(combine(spec.Or, combine(spec.Not, e.Args[0]), holds))
		case i > 0 && e.Op == spec.Or:
			require(combine(spec.Or, e.Args[0], holds))
		default:
			require(holds)
		}
	}
	switch e.Op {
	case spec.Plus:
		require(combine(spec.LessEqual, e, literal(spec.Int(math.MaxUint8))))
	case spec.Minus:
		require(combine(spec.GreaterEqual, e, literal(spec.Int(0))))
	}
	return all
}
