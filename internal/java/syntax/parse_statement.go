package syntax

import "slices"

func (p *parser) block() *Block {
	b := &Block{Pos: p.here()}
	for p.expect("{"); !p.sees("}"); {
		b.List = append(b.List, p.statement())
	}
	b.End = p.take().at
	return b
}

func (p *parser) statement() Stmt {
	defer p.nest()()
	at := p.here()
	switch {
	case p.sees("{"):
		return p.block()
	case p.accept(";"):
		return &Block{Pos: at, End: at}
	case p.accept("if"):
		s := &If{Pos: at, Cond: p.condition(), Then: p.branch()}
		if p.accept("else") {
			s.Else = p.branch()
		}
		return s
	case p.accept("while"):
		return &For{Pos: at, Cond: p.condition(), Body: p.branch()}
	case p.accept("do"):
		s := &For{Pos: at, Body: p.branch(), TestsLast: true}
		p.expect("while")
		s.Cond = p.condition()
		return p.ended(s)
	case p.accept("for"):
		return p.loop(at)
	case p.sees("switch"):
		return p.cases()
	case p.accept("try"):
		return p.try(at)
	case p.accept("synchronized"):
		return &Lock{at, p.condition(), p.block()}
	case p.accept("assert"):
		s := &Assert{Pos: at, Cond: p.expression()}
		if p.accept(":") {
			s.Message = p.expression()
		}
		return p.ended(s)
	case p.sees("break", "continue", "return", "throw") || p.seesYield():
		return p.ended(p.jump())
	case p.sees("else", "catch", "finally", "case"):
		fail(at, "'%s' without the statement that it belongs to", p.peek(0).text)
	case p.peek(0).kind == identifier && p.peek(1).text == ":":
		p.next += 2
		return &Labeled{at, p.peek(-2).text, p.branch()}
	}
	first := p.next
	modifiers := p.modifiers()
	if p.seesClass() {
		return p.class(modifiers)
	}
	if modifiers&^Final != 0 {
		fail(at, "illegal start of expression; a } may be missing above")
	}
	if p.next > first || p.seesVariable() {
		return p.ended(&Declare{at, p.variables(modifiers, p.fullType())})
	}
	return p.ended(p.evaluation())
}

// branch reads a statement that stands without braces around it.
func (p *parser) branch() Stmt {
	s := p.statement()
	if _, declares := s.(*Declare); declares {
		fail(s.Place(), "variable declaration not allowed here")
	}
	return s
}

func (p *parser) ended(s Stmt) Stmt {
	p.expect(";")
	return s
}

func (p *parser) evaluation() Stmt {
	s := &Evaluate{p.here(), p.expression()}
	if !IsStatement(s.X) {
		fail(s.Pos, "not a statement")
	}
	return s
}

func (p *parser) condition() Expr {
	p.expect("(")
	x := p.expression()
	p.expect(")")
	return x
}

// seesYield tells the statement from a variable of that name, and from a call in a subclass of Thread.
func (p *parser) seesYield() bool {
	next := p.peek(1)
	return p.sees("yield") && (next.kind != mark || slices.Contains([]string{"-", "+", "!", "~"}, next.text) ||
		next.text == "(" && p.closes[p.next+1] != p.next+2 || (next.text == "++" || next.text == "--") && p.peek(2).text != ";")
}

func (p *parser) jump() Stmt {
	s := &Jump{Pos: p.here(), Kind: JumpKind(p.take().text)}
	switch {
	case s.Kind == Break || s.Kind == Continue:
		if p.peek(0).kind == identifier {
			s.Label = p.name()
		}
	case s.Kind != Return || !p.sees(";", "}"):
		s.X = p.expression()
	}
	return s
}

func (p *parser) loop(at Pos) Stmt {
	s := &For{Pos: at}
	p.expect("(")
	if modifiers := p.modifiers(); p.seesVariable() {
		variables := p.variables(modifiers, p.fullType())
		if len(variables) == 1 && p.accept(":") {
			each := &ForEach{Pos: at, Variable: variables[0], X: p.expression()}
			p.expect(")")
			each.Body = p.branch()
			return each
		}
		s.Init = []Stmt{&Declare{at, variables}}
	} else if !p.sees(";") {
		s.Init = separated(p, ",", p.evaluation)
	}
	if p.expect(";"); !p.sees(";") {
		s.Cond = p.expression()
	}
	if p.expect(";"); !p.sees(")") {
		s.Update = separated(p, ",", p.evaluation)
	}
	p.expect(")")
	s.Body = p.branch()
	return s
}

func (p *parser) try(at Pos) Stmt {
	s := &Try{Pos: at}
	if p.accept("(") {
		for more := true; more; more = p.accept(";") && !p.sees(")") {
			if modifiers := p.modifiers(); p.seesVariable() {
				s.Resources = append(s.Resources, p.variables(modifiers|Final, p.fullType())...)
			} else {
				s.Resources = append(s.Resources, &Variable{Pos: p.here(), Init: p.expression()})
			}
		}
		p.expect(")")
	}
	for s.Body = p.block(); p.accept("catch"); {
		p.expect("(")
		c := Catch{Variable: &Variable{Modifiers: p.modifiers()}, Types: separated(p, "|", p.fullType)}
		c.Variable.Pos = p.here()
		c.Variable.Name = p.name()
		p.expect(")")
		c.Body = p.block()
		s.Catches = append(s.Catches, c)
	}
	if p.accept("finally") {
		s.Finally = p.block()
	} else if s.Catches == nil && s.Resources == nil {
		fail(at, "'try' without 'catch', 'finally' or resource declarations")
	}
	return s
}

func (p *parser) cases() *Switch {
	s := &Switch{Pos: p.take().at, X: p.condition()}
	for p.expect("{"); !p.accept("}"); {
		c := p.label()
		switch c.Arrow = p.accept("->"); {
		case c.Arrow && p.sees("{", "throw"):
			c.Body = []Stmt{p.statement()}
		case c.Arrow:
			c.Body = []Stmt{p.ended(&Evaluate{p.here(), p.expression()})}
		default:
			for p.expect(":"); !p.sees("case", "default", "}"); {
				c.Body = append(c.Body, p.statement())
			}
		}
		s.Cases = append(s.Cases, c)
	}
	return s
}

func (p *parser) label() *Case {
	defer func(outer bool) { p.inLabel = outer }(p.inLabel)
	p.inLabel = true
	c := &Case{Pos: p.here()}
	if !p.sees("default") && !p.accept("case") {
		p.expected("case, default, or '}'")
	}
	for more := true; more; more = p.accept(",") {
		switch after := p.pastType(p.next); {
		case p.accept("default"):
			c.Default = true
		case p.sees("final") || after >= 0 && (p.token(after).kind == identifier || p.token(after).text == "("):
			c.Patterns = append(c.Patterns, p.pattern())
		default:
			c.Values = append(c.Values, p.conditional())
		}
	}
	if p.accept("when") {
		c.Guard = p.expression()
	}
	return c
}
