package types

import (
	"slices"
	"strings"

	"example.com/threadlife/internal/java/syntax"
	"example.com/threadlife/spec"
)

// read gives a local's value, wherever the code stands.
func (c *checker) read(at syntax.Pos, l *Local) *Node {
	if l.method == c.method {
		n := load(l)
		n.At = at
		return n
	}
	if own := c.method.Class; own.Lambda {
		return get(at, load(c.method.Locals[0]), own.capture(l))
	}
	holder, class := c.enclosing(at, func(class *Class) bool { return class.captive(l) != nil })
	if holder == nil {
		return c.fail(at, "non-static variable %s cannot be referenced from a static context", l.Name)
	}
	return get(at, holder, class.captive(l))
}

func (c *Class) captive(l *Local) *Field {
	if i := slices.IndexFunc(c.captured, func(f *Field) bool { return f.local == l }); i >= 0 {
		return c.captured[i]
	}
	return nil
}

func (c *Class) capture(l *Local) *Field {
	if c.captive(l) == nil {
		c.captured = append(c.captured, &Field{Modifiers: syntax.Final, Class: c, Name: l.Name, Type: l.Type, Synthetic: true, local: l})
	}
	return c.captive(l)
}

// enclosing finds the innermost instance whose class fits, or nil.
func (c *checker) enclosing(at syntax.Pos, fits func(*Class) bool) (*Node, *Class) {
	if c.this == nil {
		return nil, nil
	}
	instance, class := c.read(at, c.this), c.class
	for ; !fits(class); class = class.Outer {
		if class.instance == nil {
			return nil, nil
		}
		instance = get(at, instance, class.instance)
	}
	return instance, class
}

// thisOf is the instance of a class in whose body the code stands.
func (c *checker) thisOf(at syntax.Pos, class *Class, what string) *Node {
	instance, _ := c.enclosing(at, func(each *Class) bool { return each == class })
	if instance == nil {
		return c.fail(at, "non-static %s cannot be referenced from a static context", what)
	}
	return instance
}

// variable finds what a bare name reads, or returns nil.
func (c *checker) variable(at syntax.Pos, name string) *Node {
	if name == "this" || name == "super" {
		return c.qualifiedThis(at, c.class, name)
	}
	for s := c.scope; s != nil; s = s.parent {
		if l := s.local; l != nil && l.Name == name {
			if l.value != nil {
				return l.value
			}
			if l.method != c.method {
				c.captures = append(c.captures, capture{l, at})
			}
			return c.read(at, l)
		}
		if s.class == nil {
			continue
		}
		if f := s.class.field(name, c.trusted()); f != nil && (f.Has(syntax.Static) || f.constant() != nil) {
			return c.access(at, nil, f)
		} else if f != nil {
			return c.access(at, c.thisOf(at, s.class, "variable "+name), f)
		}
	}
	for _, class := range c.staticImports(name, c.scope) {
		if f := class.field(name, false); f != nil && f.Has(syntax.Static) {
			return c.access(at, nil, f)
		}
	}
	return nil
}

// qualifiedThis is X.this or X.super.
func (c *checker) qualifiedThis(at syntax.Pos, class *Class, word string) *Node {
	if word == "super" && class.Kind == syntax.Interface && class != c.class {
		return retyped(c.thisOf(at, c.class, "variable super"), c.class.Type.as(class))
	}
	instance := c.thisOf(at, class, "variable "+word)
	if word == "this" || instance.Type.Kind == Bad || class.isPartial() {
		return instance
	}
	return retyped(instance, class.supertypes()[0])
}

// access reads a field. The object is nil if the code names none.
func (c *checker) access(at syntax.Pos, object *Node, f *Field) *Node {
	switch {
	case c.used(f.Type).Kind == Bad || object != nil && object.Type.Kind == Bad:
		return broken()
	case object == nil && f.constant() != nil:
		return f.constant()
	case object == nil:
		return get(at, nil, f)
	case f.Has(syntax.Static):
		return seq(object, c.access(at, nil, f))
	}
	n := get(at, c.convert(at, object, f.Class.Type), f)
	return n.seenAs(object.Type.view(f.Class).apply(f.Type))
}

// seenAs gives a field's or a method's value the type that it has at this use.
func (n *Node) seenAs(t *Type) *Node {
	if !Same(n.Type, t) {
		n.erased = n.Type.Erased()
	}
	n.Type = t
	return n
}

// dotted spells an expression that is only names and dots, and is empty for any other.
func dotted(x syntax.Expr) string {
	switch x := x.(type) {
	case *syntax.Name:
		return x.Name
	case *syntax.Select:
		if owner := dotted(x.X); owner != "" {
			return owner + "." + x.Name
		}
	}
	return ""
}

// qualifier reads what stands before a dot. It returns a value, or else a type.
func (c *checker) qualifier(x syntax.Expr) (*Node, *Type) {
	switch x := x.(type) {
	case *syntax.Type:
		return nil, c.typeOf(x)
	case *syntax.Name:
		if n := c.variable(x.Pos, x.Name); n != nil {
			return n, nil
		}
	case *syntax.Select:
		if !c.isPackage(x.X) {
			return c.selection(x)
		}
	default:
		return c.value(x, nil), nil
	}
	name := dotted(x)
	if t := c.named(name, c.scope); t != nil {
		return nil, t
	}
	if !c.class.isPartial() {
		c.used(c.unknown(x.Place(), name, map[bool]string{true: "class", false: "variable"}[name[0] <= 'Z'], c.scope))
	}
	return broken(), nil
}

// isPackage reports whether the beginning of a dotted name is that of a package.
func (c *checker) isPackage(x syntax.Expr) bool {
	switch x := x.(type) {
	case *syntax.Name:
		return (x.Name == "java" || x.Name == "javax" || strings.HasPrefix(c.scope.file.Package+".", x.Name+".")) &&
			c.variable(x.Pos, x.Name) == nil
	case *syntax.Select:
		return x.Name[0] > 'Z' && c.isPackage(x.X)
	}
	return false
}

func (c *checker) selection(x *syntax.Select) (*Node, *Type) {
	object, t := c.qualifier(x.X)
	if object != nil {
		t = object.Type
	}
	switch {
	case t.Kind == Bad:
		return brokenWith(object), nil
	case object == nil && x.Name == "class":
		return c.classOf(t), nil
	case object == nil && t.Kind == Object && (x.Name == "this" || x.Name == "super") && (t.Class.Kind != syntax.Interface || c.class.inherits(t.Class)):
		return c.qualifiedThis(x.Pos, t.Class, x.Name), nil
	case object != nil && t.Kind == Array && x.Name == "length":
		return &Node{Op: Length, At: x.Pos, Type: integer, Args: []*Node{c.convert(x.Pos, object, t)}}, nil
	case t.Erased().Kind != Object:
		return c.fail(x.Pos, "%s has no field %s", t, x.Name), nil
	}
	class := t.Erased().Class
	switch f := class.field(x.Name, c.trusted()); {
	case f != nil && object == nil && !f.Has(syntax.Static):
		return c.fail(x.Pos, "non-static variable %s cannot be referenced from a static context", x.Name), nil
	case f != nil:
		return c.access(x.Pos, object, f), nil
	case object == nil && class.memberClass(x.Name, c.trusted()) != nil:
		return nil, class.memberClass(x.Name, c.trusted()).Type
	}
	c.noMember(x.Pos, class, "variable", x.Name)
	return brokenWith(object), nil
}

// brokenWith is [broken] for a receiver that may be absent.
func brokenWith(object *Node, parts ...*Node) *Node {
	if object != nil {
		parts = append(parts, object)
	}
	return broken(parts...)
}

// noMember cannot know whether the JDK's own class has a member that the model lacks.
func (c *checker) noMember(at syntax.Pos, class *Class, noun, name string) {
	hint := spec.Suggest(name, slices.DeleteFunc(class.memberNames(), func(other string) bool { return noun == "method" && other[0] <= 'Z' }))
	for _, each := range class.lineage() {
		if key := each.Name + "." + name; insteadOf(key) != "" {
			c.Complain(at, "%s", outside(key, key))
			return
		}
	}
	switch {
	case class.isPartial():
	case class.Library && hint != "":
		c.Complain(at, "%s.%s does not exist, or is outside the subset%s", class, name, hint)
	case class.Library:
		c.Complain(at, "%s", outside(class.String()+"."+name+", if it exists,", ""))
	default:
		c.Complain(at, "cannot find symbol: %s %s in %s%s", noun, name, class, hint)
	}
}
