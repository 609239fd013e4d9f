package flat

import (
	"slices"

	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
)

const (
	maxByte = 255
	// MaxDomain is the most values that a cell can take.
	MaxDomain = 1024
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
	if a.high-a.low > 16*MaxDomain {
		Refuse("a sum can take more than %d values", 16*MaxDomain)
	}
	for n := a.low; n <= a.high; n++ {
		all = append(all, spec.Int(n))
	}
	return all
}

// IsSum reports whether the term adds or subtracts.
func (t *Term) IsSum() bool { return t.Op == spec.Plus || t.Op == spec.Minus }

func (t *Term) span() span {
	switch t.Op {
	case spec.Name:
		return t.Cell.span
	case spec.Byte:
		return span{0, maxByte, true}
	case spec.Plus:
		a, b := t.Args[0].span(), t.Args[1].span()
		return span{a.low + b.low, a.high + b.high, true}
	case spec.Minus:
		a, b := t.Args[0].span(), t.Args[1].span()
		return span{a.low - b.high, a.high - b.low, true}
	case spec.Choose:
		return t.Args[1].span().and(t.Args[2].span())
	default:
		n, number := t.Value.Int()
		return span{n, n, number}
	}
}

// Values lists every value that t can have, and perhaps more.
func (t *Term) Values() []spec.Value {
	switch t.Op {
	case spec.Literal:
		return []spec.Value{t.Value}
	case spec.Name:
		return t.Cell.Domain
	case spec.Byte:
		return allBytes
	case spec.Plus, spec.Minus:
		return t.span().list()
	case spec.Choose:
		var all []spec.Value
		mayHold, mayFail := t.Args[0].truths()
		if mayHold {
			all = set.Add(all, t.Args[1].Values()...)
		}
		if mayFail {
			all = set.Add(all, t.Args[2].Values()...)
		}
		return all
	default:
		return t.booleans()
	}
}

func (t *Term) booleans() []spec.Value {
	switch mayHold, mayFail := t.truths(); {
	case !mayHold:
		return booleans[:1:1]
	case !mayFail:
		return booleans[1:]
	}
	return booleans
}

// truths reports whether t may be true, and whether it may be anything else.
func (t *Term) truths() (mayHold, mayFail bool) {
	switch t.Op {
	case spec.Not:
		mayFail, mayHold = t.Args[0].truths()
	case spec.And, spec.Or:
		aHolds, aFails := t.Args[0].truths()
		bHolds, bFails := t.Args[1].truths()
		if t.Op == spec.And {
			return aHolds && bHolds, aFails || bFails
		}
		return aHolds || bHolds, aFails && bFails
	case spec.Equal:
		mayHold, mayFail = equality(t.Args[0], t.Args[1])
	case spec.NotEqual:
		mayFail, mayHold = equality(t.Args[0], t.Args[1])
	case spec.Less, spec.LessEqual, spec.Greater, spec.GreaterEqual:
		a, b := t.Args[0].span(), t.Args[1].span()
		apart, across := t.Op.Apply(spec.Int(a.low), spec.Int(b.high)), t.Op.Apply(spec.Int(a.high), spec.Int(b.low))
		return apart == spec.True || across == spec.True, apart == spec.False || across == spec.False || !a.numeric || !b.numeric
	default:
		values := t.Values()
		return slices.Contains(values, spec.True), len(values) > 1 || values[0] != spec.True
	}
	return mayHold, mayFail
}

// MayHold reports whether the cells' domains allow the term to be true.
func (t *Term) MayHold() bool { may, _ := t.truths(); return may }

func equality(a, b *Term) (mayHold, mayFail bool) {
	if a.IsSum() || b.IsSum() {
		x, y := a.span(), b.span()
		return x.low <= y.high && y.low <= x.high, x != y || x.low != x.high
	}
	x, y := a.Values(), b.Values()
	return set.Overlap(x, y), len(x) > 1 || len(y) > 1 || x[0] != y[0]
}
