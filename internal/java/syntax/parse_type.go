package syntax

import "slices"

var primitives = []string{"boolean", "byte", "char", "short", "int", "long", "float", "double", "void"}

func (t token) isPrimitive() bool { return t.kind == keyword && slices.Contains(primitives, t.text) }

// pastType is the index of the token after the type that begins at i, or -1 if none does.
// It only looks ahead, so the parser never has to go back.
func (p *parser) pastType(i int) int {
	if i = p.pastAnnotations(i); !p.token(i).isPrimitive() && p.token(i).kind != identifier {
		return -1
	}
	for i++; ; {
		switch next := p.pastAnnotations(i); {
		case p.token(i).text == "<":
			if i = p.pastTypeArgs(i); i < 0 {
				return -1
			}
		case p.token(i).text == "." && p.token(p.pastAnnotations(i+1)).kind == identifier:
			i = p.pastAnnotations(i+1) + 1
		case p.token(next).text == "[" && p.token(next+1).text == "]":
			i = next + 2
		default:
			return i
		}
	}
}

func (p *parser) pastTypeArgs(i int) int {
	for depth := 0; depth <= MaxDepth; i++ {
		i = p.pastAnnotations(i)
		switch t := p.token(i); {
		case t.text == "<":
			depth++
		case t.text == ">" && depth == 1:
			return i + 1
		case t.text == ">":
			depth--
		case t.kind != identifier && !t.isPrimitive() && !slices.Contains([]string{",", ".", "?", "[", "]", "extends", "super"}, t.text):
			return -1
		}
	}
	return -1
}

// seesVariable reports whether a type and a name come next.
func (p *parser) seesVariable() bool {
	after := p.pastType(p.next)
	return after >= 0 && p.token(after).kind == identifier
}

func (p *parser) fullType() *Type { return p.dimensions(p.elementType()) }

func (p *parser) elementType() *Type {
	defer p.nest()()
	p.skipAnnotations()
	t := &Type{Pos: p.here()}
	if p.peek(0).isPrimitive() {
		t.Name = p.take().text
		return t
	}
	for t.Name = p.name(); ; t.Name += "." + p.name() {
		if t.Diamond = p.sees("<") && p.peek(1).text == ">"; t.Diamond {
			p.next += 2
		} else {
			t.Args = p.typeArgs()
		}
		if !p.sees(".") || p.token(p.pastAnnotations(p.next+1)).kind != identifier {
			return t
		}
		if p.next = p.pastAnnotations(p.next + 1); t.Args != nil {
			p.deepen()
			t = &Type{Pos: t.Pos, Name: t.Name, Outer: t}
		}
	}
}

func (p *parser) dimensions(t *Type) *Type {
	defer p.nest()()
	for i := p.pastAnnotations(p.next); p.token(i).text == "[" && p.token(i+1).text == "]"; i = p.pastAnnotations(p.next) {
		p.deepen()
		p.next, t = i+2, &Type{Pos: t.Pos, Elem: t}
	}
	return t
}

func (p *parser) typeArgs() []*Type {
	if !p.accept("<") {
		return nil
	}
	args := separated(p, ",", func() *Type {
		if p.skipAnnotations(); !p.sees("?") {
			return p.fullType()
		}
		wildcard := &Type{Pos: p.take().at, Name: "?"}
		if p.accept("extends") || p.accept("super") {
			wildcard.Args = []*Type{p.fullType()}
		}
		return wildcard
	})
	p.expect(">")
	return args
}

func (p *parser) typeParams() []TypeParam {
	if !p.accept("<") {
		return nil
	}
	params := separated(p, ",", func() TypeParam {
		p.skipAnnotations()
		param := TypeParam{Name: p.name()}
		if p.accept("extends") {
			param.Bounds = separated(p, "&", p.fullType)
		}
		return param
	})
	p.expect(">")
	return params
}

// typesAfter reads a list of types, if the word that begins it is there.
func (p *parser) typesAfter(word string) []*Type {
	if !p.accept(word) {
		return nil
	}
	return separated(p, ",", p.fullType)
}

func (p *parser) pattern() *Pattern {
	defer p.nest()()
	pattern := &Pattern{Variable: Variable{Pos: p.here(), Modifiers: p.modifiers()}}
	if p.accept("_") {
		return pattern
	}
	pattern.Type = p.fullType()
	if pattern.Record = p.sees("("); pattern.Record {
		pattern.Parts = parenthesized(p, p.pattern)
	} else if p.peek(0).kind == identifier {
		pattern.Name = p.name()
	}
	return pattern
}
