package lex

import (
	"slices"
	"strconv"
	"text/scanner"
)

// maxOperators is there because a long chain is not nested, and yet makes a deep tree.
const maxOperators = 200

// PartKind says what a [Part] of an expression is.
type PartKind int

// The kinds of part.
const (
	Number   PartKind = iota // Text is in decimal
	Name                     // Text may have dots
	Function                 // Text is the name before the arguments
	Operator                 // Text is its spelling, and "?" for a choice
)

// Part is one node of an expression, without its operands.
type Part struct {
	Kind PartKind
	Text string
	At   Position
}

// Grammar reads expressions, and has Build make a tree of any type from their parts.
type Grammar[Tree any] struct {
	*Cursor
	Build func(part Part, operands ...Tree) Tree
}

// levels lists the binary operators, loosest first, as Java ranks them.
var levels = [][]string{{"||"}, {"&&"}, {"==", "!="}, {"<", "<=", ">", ">="}, {"+", "-"}}

// Expr reads a whole expression. It may go on in the next line after an operator.
func (g Grammar[Tree]) Expr() Tree {
	defer g.Nest()()
	condition := g.binary(0)
	at := g.Peek().At
	if !g.Accept("?") {
		return condition
	}
	g.SkipLines()
	then := g.Expr()
	g.Expect(":")
	g.SkipLines()
	return g.Build(Part{Operator, "?", at}, condition, then, g.Expr())
}

func (g Grammar[Tree]) binary(level int) Tree {
	if level == len(levels) {
		return g.Operand()
	}
	e := g.binary(level + 1)
	for slices.Contains(levels[level], g.Peek().Text) {
		op := g.Take()
		if g.Operators++; g.Operators > maxOperators {
			Fail(op.At, "a statement or claim may have at most %d operators", maxOperators)
		}
		g.SkipLines()
		e = g.Build(Part{Operator, op.Text, op.At}, e, g.binary(level+1))
	}
	return e
}

// Operand reads an expression that has no binary operator outside parentheses.
func (g Grammar[Tree]) Operand() Tree {
	switch t := g.Peek(); {
	case g.Accept("!"):
		defer g.Nest()()
		return g.Build(Part{Operator, "!", t.At}, g.Operand())
	case g.Accept("("):
		e := g.Expr()
		g.Expect(")")
		return e
	case g.Accept("-"):
		return g.Build(Part{Number, strconv.Itoa(-g.number()), t.At})
	case t.kind == scanner.Int:
		return g.Build(Part{Number, strconv.Itoa(g.number()), t.At})
	}
	name := g.Word("a value")
	for g.Accept(".") {
		name.Text += "." + g.Word("a name").Text
	}
	if !g.Accept("(") {
		return g.Build(Part{Name, name.Text, name.At})
	}
	var args []Tree
	for !g.Accept(")") {
		if len(args) > 0 && !g.Accept(",") {
			g.Expect(")")
		}
		args = append(args, g.Expr())
	}
	return g.Build(Part{Function, name.Text, name.At}, args...)
}

func (c *Cursor) number() int {
	t := c.Take()
	n, err := strconv.ParseInt(t.Text, 0, 32)
	if err != nil {
		Fail(t.At, "expected a number that fits a Java int, found %s", t)
	}
	return int(n)
}
