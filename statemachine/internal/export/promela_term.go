package export

import (
	"fmt"
	"maps"
	"slices"

	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/internal/flat"
)

// A term is spelled in one of three ways. As a test it is C's truth. As a number, all else counts
// as 0. Coded, a number is itself and any other value is a symbol, booleans included: a register
// may hold true or 1, which C could not tell apart.

// phrase is a Promela expression, and how tightly its outermost operator binds.
type phrase struct {
	text string
	rank rank
}

type rank int

const (
	disjunction rank = iota
	conjunction
	comparison
	addition
	operand
)

func (e phrase) within(r rank) string {
	if e.rank < r {
		return "(" + e.text + ")"
	}
	return e.text
}

var units = map[spec.Operator]string{spec.Or: "false", spec.And: "true", spec.Plus: "0"}

func binaryPhrase(a phrase, op spec.Operator, b phrase) phrase {
	switch unit := units[op]; {
	case a.text == unit:
		return b
	case b.text == unit:
		return a
	}
	own, left, right := comparison, addition, addition
	switch op {
	case spec.Or:
		own, left, right = disjunction, disjunction, disjunction
	case spec.And:
		own, left, right = conjunction, conjunction, conjunction
	case spec.Plus, spec.Minus:
		own, right = addition, operand
	default:
	}
	return phrase{a.within(left) + " " + op.String() + " " + b.within(right), own}
}

func choice(condition, then, otherwise phrase) phrase {
	return phrase{fmt.Sprintf("(%s -> %s : %s)", condition.text, then.text, otherwise.text), operand}
}

// meet notes values that must be told apart, since one cell or one comparison can have them all.
func (p *promela) meet(values []spec.Value) {
	symbols := slices.DeleteFunc(slices.Clone(values), isNumber)
	for _, v := range values {
		if n, number := v.Int(); number && len(symbols) > 0 {
			p.firstSymbol = max(p.firstSymbol, n+1)
		}
	}
	for _, v := range symbols {
		p.meets[v] = set.Add(p.meets[v], symbols...)
	}
}

func (p *promela) numberSymbols() {
	for _, v := range slices.Sorted(maps.Keys(p.meets)) {
		code := p.firstSymbol
		for slices.ContainsFunc(p.meets[v], func(other spec.Value) bool {
			taken, numbered := p.codes[other]
			return numbered && taken == code
		}) {
			code++
		}
		p.codes[v] = code
	}
}

func (p *promela) coded(t *flat.Term) phrase {
	switch n, number := t.Value.Int(); {
	case number && n < 0:
		return phrase{string(t.Value), addition}
	case number:
		return phrase{string(t.Value), operand}
	case t.IsConstant():
		p.meet(t.Values())
		return phrase{p.identifier("is", string(t.Value)), operand}
	case set.All(t.Values(), isBoolean):
		return choice(p.test(t), p.coded(flat.Always), p.coded(flat.Never))
	}
	switch t.Op {
	case spec.Name:
		return phrase{p.identifier("v", t.Cell.Name), operand}
	case spec.Byte:
		return p.number(t.Args[0])
	case spec.Choose:
		return choice(p.test(t.Args[0]), p.coded(t.Args[1]), p.coded(t.Args[2]))
	default:
		return binaryPhrase(p.number(t.Args[0]), t.Op, p.number(t.Args[1]))
	}
}

func (p *promela) isNumber(t *flat.Term) phrase {
	p.meet(append(slices.Clip(t.Values()), spec.Int(0)))
	return binaryPhrase(p.coded(t), spec.Less, phrase{"FIRST_SYMBOL", operand})
}

func (p *promela) number(t *flat.Term) phrase {
	if set.All(t.Values(), isNumber) {
		return p.coded(t)
	}
	return choice(p.isNumber(t), p.coded(t), phrase{"0", operand})
}

func (p *promela) test(t *flat.Term) phrase {
	t = flat.Simplify(t)
	if listed, ok := p.byCases(t); ok {
		return listed
	}
	switch t.Op {
	case spec.Literal:
		return phrase{string(spec.Bool(t.IsTrue())), operand}
	case spec.Not:
		return phrase{"!(" + p.test(t.Args[0]).text + ")", operand}
	case spec.And, spec.Or:
		return binaryPhrase(p.test(t.Args[0]), t.Op, p.test(t.Args[1]))
	case spec.Choose:
		return choice(p.test(t.Args[0]), p.test(t.Args[1]), p.test(t.Args[2]))
	case spec.Name, spec.Byte, spec.Plus, spec.Minus:
		return p.compare(t, spec.Equal, flat.Always)
	default:
		return p.compare(t.Args[0], t.Op, t.Args[1])
	}
}

func (p *promela) compare(a *flat.Term, op spec.Operator, b *flat.Term) phrase {
	values := slices.Concat(a.Values(), b.Values())
	if set.All(values, isBoolean) {
		return binaryPhrase(p.test(a), op, p.test(b))
	}
	p.meet(values)
	e := binaryPhrase(p.coded(a), op, p.coded(b))
	for _, side := range []*flat.Term{a, b} {
		if op != spec.Equal && op != spec.NotEqual && !set.All(side.Values(), isNumber) {
			e = binaryPhrase(e, spec.And, p.isNumber(side))
		}
	}
	return e
}

// byCases spells a test of one cell by the values that pass it, or those that fail it, unless they are numbers.
func (p *promela) byCases(t *flat.Term) (e phrase, ok bool) {
	v, pass, fail := cases(p.Machine, t)
	if v == nil {
		return e, false
	}
	name := phrase{p.identifier("v", v.Name), operand}
	switch {
	case len(pass) == 0 || len(fail) == 0:
		return phrase{string(spec.Bool(len(fail) == 0)), operand}, true
	case set.All(v.Domain, isBoolean) && pass[0] == spec.False:
		return phrase{"!" + name.text, operand}, true
	case set.All(v.Domain, isBoolean):
		return name, true
	case slices.ContainsFunc(v.Domain, isNumber):
		return e, false
	}
	listed, compare, join := pass, spec.Equal, spec.Or
	if len(fail) < len(pass) {
		listed, compare, join = fail, spec.NotEqual, spec.And
	}
	e = binaryPhrase(name, compare, p.coded(flat.Constant(listed[0])))
	for _, value := range listed[1:] {
		e = binaryPhrase(e, join, binaryPhrase(name, compare, p.coded(flat.Constant(value))))
	}
	return e, true
}
