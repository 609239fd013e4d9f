package syntax

import (
	"slices"
	"strings"
)

var precedences = map[Operator]int{
	"||": 1, "&&": 2, "|": 3, "^": 4, "&": 5, "==": 6, "!=": 6, "<": 7, ">": 7, "<=": 7, ">=": 7, "instanceof": 7,
	"<<": 8, ">>": 8, ">>>": 8, "+": 9, "-": 9, "*": 10, "/": 10, "%": 10,
}

// operator is the one that comes next, with the number of its tokens. The scanner leaves each > alone.
func (p *parser) operator() (op Operator, tokens int) {
	text := p.peek(0).text
	for tokens = 1; strings.HasSuffix(text, ">") && text != "->" && p.peek(tokens).from == p.peek(tokens-1).to; tokens++ {
		next := p.peek(tokens).text
		if next != "=" && (next != ">" || tokens == 3) {
			break
		}
		text += next
	}
	return Operator(text), tokens
}

func (p *parser) expression() Expr {
	defer p.nest()()
	x := p.conditional()
	op, tokens := p.operator()
	if base, assigns := strings.CutSuffix(string(op), "="); assigns {
		p.next += tokens
		return &Assign{x.Place(), Operator(base), x, p.expression()}
	}
	return x
}

func (p *parser) conditional() Expr {
	defer p.nest()()
	x := p.binary(1)
	if !p.accept("?") {
		return x
	}
	c := &Conditional{Pos: x.Place(), If: x, Then: p.expression()}
	p.expect(":")
	c.Else = p.conditional()
	return c
}

func (p *parser) binary(least int) Expr {
	defer p.nest()()
	for x := p.unary(); ; p.deepen() {
		at := p.here()
		op, tokens := p.operator()
		if precedences[op] < least {
			return x
		}
		if p.next += tokens; op == "instanceof" {
			x = &InstanceOf{at, x, p.pattern()}
		} else {
			x = &Binary{at, op, x, p.binary(precedences[op] + 1)}
		}
	}
}

func (p *parser) unary() Expr {
	defer p.nest()()
	switch at := p.here(); {
	case p.sees("-") && p.peek(1).kind == number:
		return &Unary{Pos: at, Op: Operator(p.take().text), X: numberOf(p.take(), true)}
	case p.sees("-", "+", "!", "~", "++", "--"):
		return &Unary{Pos: at, Op: Operator(p.take().text), X: p.unary()}
	case p.seesLambda():
		return p.lambda()
	case p.seesCast():
		p.next++
		t := separated(p, "&", p.fullType)[0]
		p.expect(")")
		return &Cast{at, t, p.unary()}
	}
	return p.postfix()
}

func (p *parser) seesLambda() bool {
	closing, opens := p.closes[p.next]
	return !p.inLabel && (opens && p.token(closing+1).text == "->" || p.peek(0).kind == identifier && p.peek(1).text == "->")
}

func (p *parser) seesCast() bool {
	closing, opens := p.closes[p.next]
	if !opens {
		return false
	}
	after := p.pastType(p.next + 1)
	for after >= 0 && p.token(after).text == "&" {
		after = p.pastType(after + 1)
	}
	next := p.token(closing + 1)
	return after == closing &&
		(p.peek(1).isPrimitive() || next.kind != mark && next.text != "instanceof" || slices.Contains([]string{"(", "!", "~"}, next.text))
}

func (p *parser) lambda() Expr {
	l := &Lambda{Pos: p.here()}
	untyped := func() *Variable { return &Variable{Pos: p.here(), Name: p.name()} }
	switch {
	case !p.sees("("):
		l.Params = []*Variable{untyped()}
	case p.peek(2).text == "," || p.peek(2).text == ")":
		l.Params = parenthesized(p, untyped)
	default:
		l.Params, _ = p.parameters()
	}
	if p.expect("->"); p.sees("{") {
		l.Body = p.block()
	} else {
		l.Value = p.expression()
	}
	return l
}

func (p *parser) arguments() []Expr {
	defer func(outer bool) { p.inLabel = outer }(p.inLabel)
	p.inLabel = false
	return parenthesized(p, p.expression)
}

func (p *parser) postfix() Expr {
	defer p.nest()()
	from := p.peek(0).from
	for x := p.primary(); ; p.deepen() {
		switch at := p.here(); {
		case p.sees(".") && p.peek(1).text == "new":
			p.next++
			x = p.creation(x)
		case p.accept("."):
			x = p.selection(x, from)
		case p.accept("["):
			x = &Index{at, x, p.expression()}
			p.expect("]")
		case p.accept("::"):
			if p.typeArgs(); p.accept("new") {
				x = &Reference{x.Place(), x, Constructor}
			} else {
				x = &Reference{x.Place(), x, p.name()}
			}
		case p.sees("++", "--"):
			x = &Unary{at, Operator(p.take().text), x, true}
		default:
			return x
		}
	}
}

// selection reads a name or a call, after x and a dot if x is not nil. The whole began at the byte from.
func (p *parser) selection(x Expr, from int) Expr {
	typeArgs := p.typeArgs()
	if p.peek(0).kind != identifier && !p.sees("this", "super", "class") {
		p.expected("<identifier>")
	}
	word := p.take()
	switch {
	case p.sees("("):
		c := &Call{Pos: word.at, X: x, Name: word.text, TypeArgs: typeArgs, Args: p.arguments()}
		c.Source = p.source[from:p.peek(-1).to]
		return c
	case x == nil:
		return &Name{word.at, word.text}
	}
	return &Select{word.at, x, word.text}
}

func (p *parser) primary() Expr {
	t := p.peek(0)
	// A type that is more than a dotted name stands here only before :: or .class.
	if after := p.pastType(p.next); after >= 0 && (t.isPrimitive() || p.token(after-1).kind == mark) &&
		(p.token(after).text == "::" || p.token(after).text == "." && p.token(after+1).text == "class") {
		return p.fullType()
	}
	switch {
	case t.kind == number:
		return numberOf(p.take(), false)
	case t.kind == quoted:
		return p.take().literal
	case p.accept("true"):
		return &Literal{Pos: t.at, Kind: BoolLiteral, Number: 1}
	case p.accept("false"):
		return &Literal{Pos: t.at, Kind: BoolLiteral}
	case p.accept("null"):
		return &Literal{Pos: t.at, Kind: NullLiteral}
	case p.sees("("):
		return p.condition()
	case p.sees("new"):
		return p.creation(nil)
	case p.sees("switch"):
		return p.cases()
	case t.kind == identifier || p.sees("this", "super", "<"):
		return p.selection(nil, t.from)
	}
	p.take()
	fail(t.at, "illegal start of expression: '%s'", t.text)
	return nil
}

func (p *parser) creation(outer Expr) Expr {
	at := p.take().at
	p.typeArgs()
	t := p.elementType()
	if p.skipAnnotations(); !p.sees("[") {
		return &New{at, outer, t, p.arguments(), p.anonymous()}
	}
	array := &NewArray{Pos: at}
	for p.peek(1).text != "]" && p.accept("[") {
		array.Sizes, t = append(array.Sizes, p.expression()), &Type{Pos: t.Pos, Elem: t}
		p.expect("]")
		p.deepen()
	}
	if array.Type = p.dimensions(t); array.Sizes == nil {
		return p.elements(array)
	}
	return array
}
