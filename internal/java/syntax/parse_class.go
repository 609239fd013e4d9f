package syntax

func (p *parser) file(name string) *File {
	f := &File{}
	if i := p.pastAnnotations(p.next); p.token(i).text == "package" {
		p.next = i + 1
		f.Package = p.dottedName()
		p.expect(";")
	}
	for p.sees("import", ";") {
		if p.accept("import") {
			static := p.accept("static")
			module := p.peek(1).kind == identifier && p.accept("module")
			f.Imports = append(f.Imports, Import{p.dottedName(), static, module})
		}
		p.expect(";")
	}
	if p.skipAnnotations(); p.sees("module", "open") && p.peek(1).kind == identifier && p.peek(2).text != "(" {
		fail(p.here(), "a module declaration is outside the subset; give the file that has main")
	}
	implied := &Class{Pos: Pos{1, 1}, Modifiers: Final, Kind: Ordinary, Name: name}
	for p.peek(0).kind != endOfFile {
		if p.sees("}", "import", "package") {
			fail(p.here(), "class, interface, enum, or record expected, not '%s'", p.peek(0).text)
		}
		p.member(implied)
	}
	f.Classes = implied.Classes
	if f.Compact = len(implied.Methods)+len(implied.Fields)+len(implied.Initializers) > 0; f.Compact {
		f.Classes = []*Class{implied}
	}
	return f
}

func (p *parser) seesClass() bool {
	return p.sees("class", "interface", "enum") || p.sees("@") && p.peek(1).text == "interface" ||
		p.sees("record") && p.peek(1).kind == identifier && (p.peek(2).text == "(" || p.peek(2).text == "<")
}

func (p *parser) class(modifiers Modifiers) *Class {
	p.accept("@")
	c := &Class{Modifiers: modifiers, Kind: ClassKind(p.take().text)}
	c.Pos = p.here()
	c.Name, c.TypeParams = p.name(), p.typeParams()
	if c.Kind == Record {
		c.Components, _ = p.parameters()
	}
	if c.Kind == Ordinary && p.accept("extends") {
		c.Extends = p.fullType()
	}
	if c.Kind == Interface {
		c.Implements = p.typesAfter("extends")
	} else {
		c.Implements = p.typesAfter("implements")
	}
	p.typesAfter("permits")
	return p.classBody(c)
}

func (p *parser) classBody(c *Class) *Class {
	defer p.nest()()
	first := p.next
	if p.expect("{"); c.Kind == Enum {
		p.constants(c)
	}
	for !p.accept("}") {
		p.member(c)
	}
	c.body = p.tokens[first:p.next]
	return c
}

// anonymous reads the body of an anonymous class, if one comes next.
func (p *parser) anonymous() *Class {
	if !p.sees("{") {
		return nil
	}
	return p.classBody(&Class{Pos: p.here(), Kind: Ordinary})
}

func (p *parser) constants(c *Class) {
	for p.accept(","); !p.sees(";", "}"); {
		p.skipAnnotations()
		made := &New{Pos: p.here()}
		c.Constants = append(c.Constants, &Variable{Pos: made.Pos, Modifiers: Public | Static | Final, Name: p.name(), Init: made})
		if p.sees("(") {
			made.Args = p.arguments()
		}
		if made.Body = p.anonymous(); !p.accept(",") && !p.sees(";", "}") {
			p.expected("',', '}', or ';'")
		}
	}
}

func (p *parser) member(c *Class) {
	if p.accept(";") {
		return
	}
	modifiers := p.modifiers()
	switch {
	case p.seesClass():
		c.Classes = append(c.Classes, p.class(modifiers))
		return
	case p.sees("{"):
		c.Initializers = append(c.Initializers, Initializer{Static: modifiers.Has(Static), Body: p.block()})
		return
	}
	m := &Method{Modifiers: modifiers, TypeParams: p.typeParams(), Pos: p.here()}
	if m.Compact = c.Kind == Record && p.peek(1).text == "{"; p.peek(0).kind == identifier && (m.Compact || p.peek(1).text == "(") {
		if m.Name = Constructor; p.name() != c.Name {
			fail(m.Pos, "invalid method declaration; return type required")
		}
	} else if m.Result = p.fullType(); p.peek(1).text == "(" {
		m.Pos = p.here()
		m.Name = p.name()
	} else {
		p.fields(c, modifiers, m.Result)
		return
	}
	c.Methods = append(c.Methods, p.method(m))
}

func (p *parser) fields(c *Class, modifiers Modifiers, t *Type) {
	if c.Kind == Interface {
		modifiers |= Public | Static | Final
	}
	for _, field := range p.variables(modifiers, t) {
		if c.Fields = append(c.Fields, field); field.Init != nil {
			c.Initializers = append(c.Initializers, Initializer{Static: modifiers.Has(Static), Field: field})
		}
	}
	p.expect(";")
}

func (p *parser) method(m *Method) *Method {
	if !m.Compact {
		m.Params, m.Varargs = p.parameters()
	}
	if m.Result != nil {
		m.Result = p.dimensions(m.Result)
	}
	m.Throws = p.typesAfter("throws")
	switch {
	case p.sees("{"):
		m.Body = p.block()
	case p.accept("default"): // the value of an annotation's element
		for p.take().text != ";" {
			continue
		}
	case !p.accept(";"):
		p.expected("'{' or ';'")
	}
	return m
}

func (p *parser) parameters() (params []*Variable, varargs bool) {
	params = parenthesized(p, func() *Variable {
		v := &Variable{Modifiers: p.modifiers(), Type: p.fullType()}
		if p.skipAnnotations(); p.accept("...") {
			v.Type, varargs = &Type{Pos: v.Type.Pos, Elem: v.Type}, true
		}
		if p.peek(1).text == "." {
			p.next += 2
		}
		if v.Pos = p.here(); !p.accept("this") {
			v.Name = p.name()
		}
		v.Type = p.dimensions(v.Type)
		return v
	})
	if len(params) > 0 && params[0].Name == "" { // it only gives this a place for annotations
		params = params[1:]
	}
	return params, varargs
}

func (p *parser) variables(modifiers Modifiers, t *Type) []*Variable {
	return separated(p, ",", func() *Variable {
		v := &Variable{Pos: p.here(), Modifiers: modifiers, Name: p.name(), Type: p.dimensions(t)}
		if p.accept("=") {
			v.Init = p.initializer()
		}
		return v
	})
}

func (p *parser) initializer() Expr {
	if !p.sees("{") {
		return p.expression()
	}
	return p.elements(&NewArray{Pos: p.here()})
}

func (p *parser) elements(array *NewArray) *NewArray {
	defer p.nest()()
	p.expect("{")
	for p.accept(","); !p.sees("}"); {
		if array.Elements = append(array.Elements, p.initializer()); !p.accept(",") {
			break
		}
	}
	p.expect("}")
	return array
}
