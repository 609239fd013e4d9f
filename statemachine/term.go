package statemachine

import (
	"slices"

	"example.com/threadlife/spec"
)

// variable is one cell of a machine's state.
type variable struct {
	name string
	role role
	// owner is the thread or actor that the cell belongs to, or nil.
	owner *entity
	// domain has every value that the cell can take, the initial one first. A state stores the index.
	domain []spec.Value
	// span and bytes, which marks its numbers from 0 to 255, spare searching the domain.
	span     span
	bytes    [4]uint64
	bounded  bool
	min, max int
	asTerm   term
	place
}

type role int

const (
	fieldRole role = iota
	lockRole
	scenarioRole // a register or a variable
	localRole
)

// place is a run of bits in a packed state.
type place struct {
	word, shift uint8
	mask        uint64
}

func (b place) get(s State) int { return int(s[b.word] >> (b.shift & 63) & b.mask) }

func (b place) set(s State, n int) {
	s[b.word] = s[b.word]&^(b.mask<<b.shift) | uint64(n)<<b.shift
}

// term is a formula with its names resolved. Its constructors fold what is constant.
type term struct {
	op    spec.Operator
	value spec.Value
	v     *variable
	// In an invariant, old reads v before the step, and touched asks whether the step uses that thread.
	old     bool
	touched *entity
	args    []*term
}

var (
	always = &term{value: spec.True}
	never  = &term{value: spec.False}
)

func constant(v spec.Value) *term {
	switch v {
	case spec.True:
		return always
	case spec.False:
		return never
	}
	return &term{value: v}
}

func read(v *variable) *term { return &v.asTerm }

func (t *term) isConstant() bool { return t.op == spec.Literal }

func (t *term) isTrue() bool { return t.isConstant() && t.value == spec.True }

func (t *term) isFalse() bool { return t.isConstant() && t.value != spec.True }

func not(t *term) *term { return apply(spec.Not, t) }

func and(a, b *term) *term { return apply(spec.And, a, b) }

func or(a, b *term) *term { return apply(spec.Or, a, b) }

// truth is the boolean that t counts as.
func truth(t *term) *term {
	switch t.op {
	case spec.Literal:
		return constant(spec.Bool(t.isTrue()))
	case spec.Name, spec.Choose, spec.Plus, spec.Minus, spec.Byte:
		return &term{op: spec.Equal, args: []*term{t, always}}
	}
	return t
}

func apply(op spec.Operator, args ...*term) *term {
	a, b := args[0], args[min(1, len(args)-1)]
	switch {
	case op == spec.Choose && a.isTrue():
		return b
	case op == spec.Choose && a.isFalse():
		return args[2]
	case op == spec.Choose:
		if b.isConstant() && args[2].isConstant() && b.value == args[2].value {
			return b
		}
	case a.isConstant() && b.isConstant():
		return constant(op.Apply(a.value, b.value))
	case op == spec.And && (a.isFalse() || b.isFalse()):
		return never
	case op == spec.Or && (a.isTrue() || b.isTrue()):
		return always
	case (op == spec.And || op == spec.Or) && a.isConstant():
		return truth(b)
	case (op == spec.And || op == spec.Or) && b.isConstant():
		return truth(a)
	case (op == spec.Equal || op == spec.NotEqual) && a.v != nil && a.v == b.v && a.old == b.old:
		return constant(spec.Bool(op == spec.Equal))
	}
	return &term{op: op, args: append(make([]*term, 0, len(args)), args...)} // a copy, so that folding allocates nothing
}

// rewrite maps every part of t, from the leaves up.
func (t *term) rewrite(f func(*term) *term) *term {
	if len(t.args) == 0 {
		return f(t)
	}
	var args [3]*term
	for i, arg := range t.args {
		args[i] = arg.rewrite(f)
	}
	if slices.Equal(t.args, args[:len(t.args)]) {
		return f(t)
	}
	return f(apply(t.op, args[:len(t.args)]...))
}

func (t *term) eval(s State) spec.Value {
	switch t.op {
	case spec.Literal:
		return t.value
	case spec.Name:
		return t.v.domain[t.v.get(s)]
	case spec.Not, spec.Byte:
		return t.op.Apply(t.args[0].eval(s), spec.None)
	case spec.Choose:
		if t.args[0].holds(s) {
			return t.args[1].eval(s)
		}
		return t.args[2].eval(s)
	default:
		return t.op.Apply(t.args[0].eval(s), t.args[1].eval(s))
	}
}

func (t *term) holds(s State) bool { return t.eval(s) == spec.True }

// variables adds those that t reads to a set.
func (t *term) variables(set []*variable) []*variable {
	if t.v != nil {
		return include(set, t.v)
	}
	for _, arg := range t.args {
		set = arg.variables(set)
	}
	return set
}

// include adds to a small set that keeps its order.
func include[T comparable](set []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(set, item) {
			set = append(set, item)
		}
	}
	return set
}

func overlap[T comparable](a, b []T) bool {
	return slices.ContainsFunc(a, func(item T) bool { return slices.Contains(b, item) })
}

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}
