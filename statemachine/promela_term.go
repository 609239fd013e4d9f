package statemachine

import (
	"fmt"
	"maps"
	"slices"

	"example.com/threadlife/spec"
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
	}
	return phrase{a.within(left) + " " + op.String() + " " + b.within(right), own}
}

func choice(condition, then, otherwise phrase) phrase {
	return phrase{fmt.Sprintf("(%s -> %s : %s)", condition.text, then.text, otherwise.text), operand}
}

func isNumber(v spec.Value) bool { _, number := v.Int(); return number }

func isBoolean(v spec.Value) bool { return v == spec.True || v == spec.False }

// meet notes values that must be told apart, since one cell or one comparison can have them all.
func (p *promela) meet(values []spec.Value) {
	symbols := slices.DeleteFunc(slices.Clone(values), isNumber)
	for _, v := range values {
		if n, number := v.Int(); number && len(symbols) > 0 {
			p.firstSymbol = max(p.firstSymbol, n+1)
		}
	}
	for _, v := range symbols {
		p.meets[v] = include(p.meets[v], symbols...)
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

func (p *promela) coded(t *term) phrase {
	switch n, number := t.value.Int(); {
	case number && n < 0:
		return phrase{string(t.value), addition}
	case number:
		return phrase{string(t.value), operand}
	case t.isConstant():
		p.meet(t.values())
		return phrase{p.identifier("is", string(t.value)), operand}
	case all(t.values(), isBoolean):
		return choice(p.test(t), p.coded(always), p.coded(never))
	}
	switch t.op {
	case spec.Name:
		return phrase{p.identifier("v", t.v.name), operand}
	case spec.Byte:
		return p.number(t.args[0])
	case spec.Choose:
		return choice(p.test(t.args[0]), p.coded(t.args[1]), p.coded(t.args[2]))
	}
	return binaryPhrase(p.number(t.args[0]), t.op, p.number(t.args[1]))
}

func (p *promela) isNumber(t *term) phrase {
	p.meet(append(slices.Clip(t.values()), spec.Int(0)))
	return binaryPhrase(p.coded(t), spec.Less, phrase{"FIRST_SYMBOL", operand})
}

func (p *promela) number(t *term) phrase {
	if all(t.values(), isNumber) {
		return p.coded(t)
	}
	return choice(p.isNumber(t), p.coded(t), phrase{"0", operand})
}

func (p *promela) test(t *term) phrase {
	t = simplify(t)
	if listed, ok := p.byCases(t); ok {
		return listed
	}
	switch t.op {
	case spec.Literal:
		return phrase{string(spec.Bool(t.isTrue())), operand}
	case spec.Not:
		return phrase{"!(" + p.test(t.args[0]).text + ")", operand}
	case spec.And, spec.Or:
		return binaryPhrase(p.test(t.args[0]), t.op, p.test(t.args[1]))
	case spec.Choose:
		return choice(p.test(t.args[0]), p.test(t.args[1]), p.test(t.args[2]))
	case spec.Name, spec.Byte, spec.Plus, spec.Minus:
		return p.compare(t, spec.Equal, always)
	}
	return p.compare(t.args[0], t.op, t.args[1])
}

func (p *promela) compare(a *term, op spec.Operator, b *term) phrase {
	values := slices.Concat(a.values(), b.values())
	if all(values, isBoolean) {
		return binaryPhrase(p.test(a), op, p.test(b))
	}
	p.meet(values)
	e := binaryPhrase(p.coded(a), op, p.coded(b))
	for _, side := range []*term{a, b} {
		if op != spec.Equal && op != spec.NotEqual && !all(side.values(), isNumber) {
			e = binaryPhrase(e, spec.And, p.isNumber(side))
		}
	}
	return e
}

// byCases spells a test of one cell by the values that pass it, or those that fail it, unless
// they are numbers. That undoes the nested choices of a formula such as getState.
func (p *promela) byCases(t *term) (e phrase, ok bool) {
	cells := t.variables(nil)
	if len(cells) != 1 {
		return e, false
	}
	v, s := cells[0], p.Initial()
	var pass, fail []spec.Value
	for i, value := range v.domain {
		if v.set(s, i); t.holds(s) {
			pass = append(pass, value)
		} else {
			fail = append(fail, value)
		}
	}
	name := phrase{p.identifier("v", v.name), operand}
	switch {
	case len(pass) == 0 || len(fail) == 0:
		return phrase{string(spec.Bool(len(fail) == 0)), operand}, true
	case all(v.domain, isBoolean) && pass[0] == spec.False:
		return phrase{"!" + name.text, operand}, true
	case all(v.domain, isBoolean):
		return name, true
	case slices.ContainsFunc(v.domain, isNumber):
		return e, false
	}
	listed, compare, join := pass, spec.Equal, spec.Or
	if len(fail) < len(pass) {
		listed, compare, join = fail, spec.NotEqual, spec.And
	}
	e = binaryPhrase(name, compare, p.coded(constant(listed[0])))
	for _, value := range listed[1:] {
		e = binaryPhrase(e, join, binaryPhrase(name, compare, p.coded(constant(value))))
	}
	return e, true
}
