package statemachine

import (
	"slices"

	"example.com/threadlife/spec"
)

const (
	maxByte   = 255
	maxDomain = 1024
)

var (
	booleans = []spec.Value{spec.False, spec.True}
	allBytes = span{high: maxByte}.list()
)

// span is the least and the greatest of some values, in which what is no number counts as 0.
type span struct {
	low, high int
	// numeric says that all are numbers.
	numeric bool
}

func (a span) and(b span) span {
	return span{min(a.low, b.low), max(a.high, b.high), a.numeric && b.numeric}
}

func (a span) list() (all []spec.Value) {
	if a.high-a.low > 16*maxDomain {
		refuse("a sum can take more than %d values", 16*maxDomain)
	}
	for n := a.low; n <= a.high; n++ {
		all = append(all, spec.Int(n))
	}
	return all
}

func (t *term) isSum() bool { return t.op == spec.Plus || t.op == spec.Minus }

func (t *term) span() span {
	switch t.op {
	case spec.Name:
		return t.v.span
	case spec.Byte:
		return span{0, maxByte, true}
	case spec.Plus:
		a, b := t.args[0].span(), t.args[1].span()
		return span{a.low + b.low, a.high + b.high, true}
	case spec.Minus:
		a, b := t.args[0].span(), t.args[1].span()
		return span{a.low - b.high, a.high - b.low, true}
	case spec.Choose:
		return t.args[1].span().and(t.args[2].span())
	}
	n, number := t.value.Int()
	return span{n, n, number}
}

// values lists every value that t can have, and perhaps more.
func (t *term) values() []spec.Value {
	switch t.op {
	case spec.Literal:
		return []spec.Value{t.value}
	case spec.Name:
		return t.v.domain
	case spec.Byte:
		return allBytes
	case spec.Plus, spec.Minus:
		return t.span().list()
	case spec.Choose:
		var all []spec.Value
		mayHold, mayFail := t.args[0].truths()
		if mayHold {
			all = include(all, t.args[1].values()...)
		}
		if mayFail {
			all = include(all, t.args[2].values()...)
		}
		return all
	}
	switch mayHold, mayFail := t.truths(); {
	case !mayHold:
		return booleans[:1:1]
	case !mayFail:
		return booleans[1:]
	}
	return booleans
}

// truths reports whether t may be true, and whether it may be anything else.
func (t *term) truths() (mayHold, mayFail bool) {
	switch t.op {
	case spec.Not:
		mayFail, mayHold = t.args[0].truths()
	case spec.And, spec.Or:
		aHolds, aFails := t.args[0].truths()
		bHolds, bFails := t.args[1].truths()
		if t.op == spec.And {
			return aHolds && bHolds, aFails || bFails
		}
		return aHolds || bHolds, aFails && bFails
	case spec.Equal:
		mayHold, mayFail = equality(t.args[0], t.args[1])
	case spec.NotEqual:
		mayFail, mayHold = equality(t.args[0], t.args[1])
	case spec.Less, spec.LessEqual, spec.Greater, spec.GreaterEqual:
		a, b := t.args[0].span(), t.args[1].span()
		apart, across := t.op.Apply(spec.Int(a.low), spec.Int(b.high)), t.op.Apply(spec.Int(a.high), spec.Int(b.low))
		return apart == spec.True || across == spec.True, apart == spec.False || across == spec.False || !a.numeric || !b.numeric
	default:
		values := t.values()
		return slices.Contains(values, spec.True), len(values) > 1 || values[0] != spec.True
	}
	return mayHold, mayFail
}

func (t *term) mayHold() bool { may, _ := t.truths(); return may }

func equality(a, b *term) (mayHold, mayFail bool) {
	if a.isSum() || b.isSum() {
		x, y := a.span(), b.span()
		return x.low <= y.high && y.low <= x.high, x != y || x.low != x.high
	}
	x, y := a.values(), b.values()
	return overlap(x, y), len(x) > 1 || len(y) > 1 || x[0] != y[0]
}
