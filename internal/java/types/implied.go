package types

import (
	"fmt"
	"slices"
	"strings"

	"example.com/threadlife/internal/java/syntax"
	"example.com/threadlife/internal/set"
)

// addImplied adds the methods that Java gives a class unless it has its own.
func (c *Class) addImplied() {
	add := func(decl *syntax.Method) {
		m := c.newMethod(decl)
		m.Synthetic = true
		c.add(m)
	}
	constructor := &syntax.Method{Pos: c.Pos, Name: syntax.Constructor, Body: &syntax.Block{Pos: c.Pos}, Compact: c.Kind == syntax.Record}
	if c.Has(syntax.Public) {
		constructor.Modifiers = syntax.Public
	}
	hasOne := slices.ContainsFunc(c.methods, func(m *Method) bool { return m.Name == syntax.Constructor })
	if c.Kind == syntax.Record || !hasOne && c.Kind != syntax.Interface && c.Name != "" {
		add(constructor)
	}
	for _, component := range c.Components {
		read := &syntax.Jump{Kind: syntax.Return, X: &syntax.Name{Name: component.Name}}
		add(&syntax.Method{Modifiers: syntax.Public, Result: component.Type, Name: component.Name, Body: &syntax.Block{List: []syntax.Stmt{read}}})
	}
	if source := c.impliedSource(); source != "" {
		file, _ := syntax.Parse("", source) // it is made of names that have been parsed before
		for _, decl := range file.Classes[0].Methods {
			add(decl)
		}
	}
}

func (c *Class) impliedSource() string {
	spell := func(variables []*syntax.Variable, format, separator string) string {
		return strings.Join(set.Names(variables, func(v *syntax.Variable) string { return fmt.Sprintf(format, v.Name) }), separator)
	}
	if c.Kind == syntax.Enum {
		return fmt.Sprintf(`public static %[1]s[] values() { return new %[1]s[] {%[2]s}; }
			public static %[1]s valueOf(java.lang.String name) { return java.lang.Enum.find(values(), name); }`, c.Name, spell(c.Constants, "%s", ", "))
	}
	if c.Kind != syntax.Record {
		return ""
	}
	return fmt.Sprintf(`public java.lang.String toString() { return "%[1]s[%[2]s]"; }
		public boolean equals(java.lang.Object $) { return $ instanceof %[1]s%[3]s; }
		public int hashCode() { int $ = 0; %[4]s return $; }`,
		c.Name, spell(c.Components, `%[1]s=" + this.%[1]s + "`, ", "),
		spell(c.Components, " && java.util.Objects.equals(this.%[1]s, (("+c.Name+") $).%[1]s)", ""),
		spell(c.Components, "$ = 31 * $ + java.util.Objects.hashCode(this.%s);", " "))
}

// initializer is the method that runs a class's static or instance initializers, or nil if it has none.
func (c *Class) initializer(static bool) *Method {
	m, index := &Method{At: c.Pos, Class: c, Name: syntax.Constructor, Modifiers: syntax.Private, Result: void}, 0
	if static {
		m.Name, m.Modifiers, index = "<clinit>", syntax.Static, 1
	}
	if c.initializers[index] != nil {
		return c.initializers[index]
	}
	parts := slices.DeleteFunc(slices.Clone(c.Initializers), func(part syntax.Initializer) bool {
		return part.Static != static || part.Field != nil && c.isIdle(part.Field)
	})
	if len(parts) == 0 && (!static || c.Constants == nil && c.initializedFirst() == nil) {
		return nil
	}
	m.check = func() *Node { return c.program.checker(m, c.inside).initializers(parts) }
	c.initializers[index] = m
	return m
}

// Initializer is the method that initializes the class, or nil if there is nothing to do.
func (c *Class) Initializer() *Method { return c.initializer(true) }

// isIdle reports whether a field's first value needs no code: it is a constant, or a literal that only a refused use could see.
func (c *Class) isIdle(decl *syntax.Variable) bool {
	f := c.field(decl.Name, true)
	_, literal := decl.Init.(*syntax.Literal)
	return f.Has(syntax.Static) && f.constant() != nil || literal && f.Type.Kind == Bad
}

// initializedFirst lists the supertypes that have to be initialized before the class.
func (c *Class) initializedFirst() (first []*Class) {
	for _, super := range c.lineage()[1:] {
		hasDefault := slices.ContainsFunc(super.Methods, func(m *syntax.Method) bool { return m.Body != nil && !m.Has(syntax.Static) })
		if c.Kind != syntax.Interface && !super.Library && (super == c.Super() || super.Kind == syntax.Interface && hasDefault) && super.Initializer() != nil {
			first = append(first, super)
		}
	}
	return first
}

// constant is the field's value, if Java folds it into the code that reads it.
func (f *Field) constant() *Node {
	p := f.Class.program
	if f.folded || !f.Has(syntax.Final) || f.decl == nil || f.decl.Init == nil || f.Type.IsReference() && !f.Type.is(p.library["String"]) {
		return f.value
	}
	f.folded = true
	p.tentatively(func() {
		c := p.checker(&Method{Class: f.Class, Modifiers: f.Modifiers}, f.Class.inside)
		if value := c.assignable(f.decl.Init, f.Type); value.IsConstant() {
			f.value = value
		}
	})
	return f.value
}

// tentatively does some checking and forgets its problems. Checking changes nothing else that lasts.
func (p *Program) tentatively(check func()) {
	problems, captures := len(p.problems), len(p.captures)
	check()
	p.problems, p.captures = p.problems[:problems], p.captures[:captures]
}
