package types

import (
	"slices"

	"example.com/threadlife/internal/java/syntax"
)

// Field is a field. A synthetic one holds a captured local or an enclosing instance.
type Field struct {
	syntax.Modifiers
	Class     *Class
	Name      string
	Type      *Type
	Synthetic bool

	decl  *syntax.Variable
	local *Local
	// value is its value if it is a constant, once folded is set.
	value  *Node
	folded bool
}

// Method is a method, a constructor, an initializer or the body of a lambda.
type Method struct {
	syntax.Modifiers
	At     syntax.Pos
	Class  *Class
	Name   string
	Params []*Type
	Result *Type
	// Synthetic says that nobody has written it, so its places mean nothing.
	Synthetic bool
	// Locals begins with this and the parameters. It is complete once Body has returned.
	Locals []*Local

	decl      *syntax.Method
	scope     *scope
	variables []*Type
	throws    []*Type
	check     func() *Node
	body      *Node
}

// Local is a parameter or a local variable. One that the checker has made for itself has no name.
type Local struct {
	Name  string
	Type  *Type
	Index int
	// MayBeUnset excuses a read before any assignment: a class captures each local that it seems to mention.
	MayBeUnset bool

	method *Method
	value  *Node
	// set says that it begins with a value, and changes that it is not effectively final.
	set, changes, final, caught, pattern bool
	// from is the line of its declaration, and to that of the last statement in its block, or 0 for a parameter.
	from, to int32
}

// OnLine reports whether the local is in scope on a line, and whether it is sure to have a value there.
func (l *Local) OnLine(line int32) (inScope, set bool) {
	inScope = l.to == 0 || l.from <= line && line <= l.to
	return inScope, inScope && l.set && (l.to == 0 || line > l.from)
}

// Body is the method's code.
func (m *Method) Body() *Node {
	if m.body == nil {
		m.body = m.check()
	}
	return m.body
}

func (m *Method) String() string { return m.Class.String() + "." + m.Name }

func (m *Method) signature() string { return m.Name + "(" + typeList(m.Params) + ")" }

func (m *Method) isVarargs() bool {
	return m.decl != nil && m.decl.Varargs && m.Params[len(m.Params)-1].Kind == Array
}

// hidden reports whether a member belongs to the inside of a model, which the JDK's class does not have.
func hidden(c *Class, m syntax.Modifiers) bool {
	return c.Library && !m.Has(syntax.Public|syntax.Protected)
}

// Fields lists those that the class declares, and those that it is given.
func (c *Class) Fields() []*Field {
	all := slices.Concat(c.enter().fields, c.captured)
	if c.instance != nil {
		all = append(all, c.instance)
	}
	return all
}

// Method finds a method of the library that has no overloads.
func (c *Class) Method(name string) *Method { return c.methodsNamed(name)[0] }

// enter makes the class's members.
func (c *Class) enter() *Class {
	if c.entered {
		return c
	}
	c.entered = true
	c.supertypes()
	for _, decl := range c.Constants {
		c.fields = append(c.fields, &Field{Modifiers: decl.Modifiers, Class: c, Name: decl.Name, Type: c.Type, decl: decl, folded: true})
	}
	for _, decl := range slices.Concat(c.Components, c.Class.Fields) {
		f := &Field{Modifiers: decl.Modifiers, Class: c, Name: decl.Name, Type: c.program.resolve(decl.Type, c.inside), decl: decl}
		if slices.Contains(c.Components, decl) {
			f.Modifiers = syntax.Private | syntax.Final
		}
		c.fields = append(c.fields, f)
	}
	for _, decl := range c.Methods {
		c.add(c.newMethod(decl))
	}
	c.addImplied()
	return c
}

func (c *Class) add(m *Method) {
	switch {
	case !slices.ContainsFunc(c.methods, func(other *Method) bool {
		return other.Name == m.Name && slices.EqualFunc(other.Params, m.Params, func(a, b *Type) bool { return Same(a, b) && a.Kind != Bad })
	}):
		c.methods = append(c.methods, m)
	case !m.Synthetic:
		c.program.Complain(m.At, "method %s is already defined in %s", m.signature(), c)
	}
}

func (c *Class) newMethod(decl *syntax.Method) *Method {
	p := c.program
	m := &Method{Modifiers: decl.Modifiers, At: decl.Pos, Class: c, Name: decl.Name, Result: void, decl: decl}
	if c.Kind == syntax.Interface && !m.Has(syntax.Private) {
		if m.Modifiers |= syntax.Public; decl.Body == nil {
			m.Modifiers |= syntax.Abstract
		}
	}
	m.variables = p.typeVariables(decl.TypeParams)
	m.scope = c.inside.with(scope{variables: m.variables})
	p.bind(m.variables, decl.TypeParams, m.scope)
	for _, param := range m.declaredParams() {
		m.Params = append(m.Params, p.resolve(param.Type, m.scope))
	}
	if decl.Result != nil {
		m.Result = p.resolve(decl.Result, m.scope)
	}
	for _, thrown := range decl.Throws {
		m.throws = append(m.throws, p.resolve(thrown, m.scope))
	}
	m.check = func() *Node { return p.checker(m, m.scope).methodBody() }
	return m
}

func (m *Method) declaredParams() []*syntax.Variable {
	if m.decl.Compact {
		return m.Class.Components
	}
	return m.decl.Params
}

// field finds a field, inherited or not.
func (c *Class) field(name string, trusted bool) *Field {
	for _, each := range c.lineage() {
		for _, f := range each.enter().fields {
			if f.Name == name && (each == c || !f.Has(syntax.Private)) && (trusted || !hidden(each, f.Modifiers)) {
				return f
			}
		}
	}
	return nil
}

// methodsNamed lists the class's methods of one name, with those that it inherits.
func (c *Class) methodsNamed(name string) (found []*Method) {
	for _, each := range c.lineage() {
		for _, m := range each.enter().methods {
			inherited := !m.Has(syntax.Private) && name != syntax.Constructor && (each.Kind != syntax.Interface || !m.Has(syntax.Static))
			if m.Name != name || each != c && !inherited {
				continue
			}
			switch i := slices.IndexFunc(found, func(other *Method) bool { return c.overrides(other, m) }); {
			case i < 0:
				found = append(found, m)
			case each.inherits(found[i].Class) && found[i].Class != c.program.object:
				found[i] = m
			}
		}
	}
	return found
}

// overrides reports whether a method takes the place of another, in a class that has both.
func (c *Class) overrides(m, base *Method) bool {
	if m == base || m.Name != base.Name || len(m.Params) != len(base.Params) {
		return m == base
	}
	if base.Has(syntax.Private) || hidden(base.Class, base.Modifiers) && !m.Class.Library {
		return false
	}
	return slices.EqualFunc(m.Params, base.Params, Same) ||
		m.Class != base.Class && slices.EqualFunc(c.Type.view(m.Class).applyAll(m.Params), c.Type.view(base.Class).applyAll(base.Params), Same)
}

// Implementation is what a call of a method runs on an instance of the class, or nil if that is abstract.
func (c *Class) Implementation(base *Method) *Method {
	if c.Lambda && base.Has(syntax.Abstract) && base.Name == c.methods[0].Name && len(base.Params) == len(c.methods[0].Params) {
		return c.methods[0]
	}
	for _, m := range c.methodsNamed(base.Name) {
		if !m.Has(syntax.Abstract) && c.overrides(m, base) {
			return m
		}
	}
	return nil
}

// function is the one abstract method of a functional interface, or nil.
func (t *Type) function() (function *Method) {
	if t.Kind != Object || t.Class.Kind != syntax.Interface {
		return nil
	}
	for _, each := range t.Class.lineage() {
		for _, m := range each.enter().methods {
			if !m.Has(syntax.Abstract) || t.Class.Implementation(m) != nil {
				continue
			}
			if function == nil {
				function = m
			} else if !t.Class.overrides(function, m) {
				return nil
			}
		}
	}
	return function
}
