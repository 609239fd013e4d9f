package spec

import (
	"slices"
	"strconv"
	"text/scanner"
)

// levels lists the binary operators, loosest first, as Java ranks them.
var levels = [][]Operator{
	{Or}, {And}, {Equal, NotEqual}, {Less, LessEqual, Greater, GreaterEqual}, {Plus, Minus},
}

func (p *parser) expr() *Expr {
	defer p.nest()()
	e := p.binary(0)
	if !p.accept("?") {
		return e
	}
	then := p.expr()
	p.expect(":")
	return &Expr{Op: Choose, Args: []*Expr{e, then, p.expr()}}
}

func (p *parser) binary(level int) *Expr {
	if level == len(levels) {
		return p.operand()
	}
	e := p.binary(level + 1)
	for {
		i := slices.IndexFunc(levels[level], func(op Operator) bool { return op.String() == p.peek().text })
		if i < 0 {
			return e
		}
		if p.operators++; p.operators > maxOperators {
			fail(p.peek().at, "a statement or claim may have at most %d operators", maxOperators)
		}
		p.take()
		p.skipLines()
		e = &Expr{Op: levels[level][i], Args: []*Expr{e, p.binary(level + 1)}}
	}
}

func (p *parser) operand() *Expr {
	switch t := p.peek(); {
	case p.accept("!"):
		defer p.nest()()
		return &Expr{Op: Not, Args: []*Expr{p.operand()}}
	case p.accept("("):
		e := p.expr()
		p.expect(")")
		return e
	case p.accept("-"):
		return &Expr{Value: Int(-p.number()), at: t.at}
	case t.kind == scanner.Int:
		return &Expr{Value: Int(p.number()), at: t.at}
	}
	first := p.word("a value")
	e := &Expr{Op: Name, Name: first.text, at: first.at}
	for p.accept(".") {
		e.Name += "." + p.word("a name").text
	}
	if !p.accept("(") {
		return e
	}
	e.Op = Function
	for !p.accept(")") {
		if len(e.Args) > 0 && !p.accept(",") {
			p.expect(")")
		}
		e.Args = append(e.Args, p.expr())
	}
	return e
}

func (p *parser) number() int {
	t := p.take()
	n, err := strconv.ParseInt(t.text, 0, 32)
	if err != nil {
		fail(t.at, "expected a number that fits a Java int, found %s", t)
	}
	return int(n)
}
