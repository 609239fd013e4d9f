package types

import (
	"slices"
	"strings"

	"example.com/threadlife/internal/java/syntax"
)

// Kind is the kind of a [Type]. Each of Char, Int and Long widens to the next.
type Kind uint8

// The kinds. Bad is the type of whatever has a problem, and causes no further one.
const (
	Bad Kind = iota
	Void
	Boolean
	Char
	Int
	Long
	Null
	Object
	Array
	Variable
)

// Type is a Java type. A wildcard stands as its bound, and a raw type has no Args.
type Type struct {
	Kind  Kind
	Class *Class
	Args  []*Type
	Elem  *Type

	// outer is the type of an inner class's enclosing instance, if that has type arguments.
	outer  *Type
	name   string
	bounds []*Type
	// problem says why a type in a declaration is Bad. It counts only once the declaration is used.
	problem *syntax.Problem
}

var (
	bad     = &Type{Kind: Bad}
	void    = &Type{Kind: Void, name: "void"}
	boolean = &Type{Kind: Boolean, name: "boolean"}
	char    = &Type{Kind: Char, name: "char"}
	integer = &Type{Kind: Int, name: "int"}
	long    = &Type{Kind: Long, name: "long"}
	null    = &Type{Kind: Null, name: "null"}

	primitives = map[string]*Type{"void": void, "boolean": boolean, "char": char, "int": integer, "long": long}
	boxes      = map[*Type]string{boolean: "Boolean", char: "Character", integer: "Integer", long: "Long"}
)

func arrayOf(elem *Type) *Type {
	if elem.Kind == Bad {
		return elem
	}
	return &Type{Kind: Array, Elem: elem}
}

// IsReference reports whether a value of the type is an object or null.
func (t *Type) IsReference() bool { return t.Kind >= Null }

func (t *Type) isNumeric() bool { return Char <= t.Kind && t.Kind <= Long }

func (t *Type) is(c *Class) bool { return t.Erased().Class == c }

// Erased is the type that a run knows. Its Args do not count.
func (t *Type) Erased() *Type {
	switch {
	case t.Kind == Variable:
		return t.bounds[0].Erased()
	case t.Kind == Array && t.Elem.Erased() != t.Elem:
		return arrayOf(t.Elem.Erased())
	}
	return t
}

func (t *Type) String() string {
	switch {
	case t.Kind == Object && t.Class.Name == "":
		return t.Class.String()
	case t.Kind == Object && t.Args != nil:
		return t.Class.Name + "<" + typeList(t.Args) + ">"
	case t.Kind == Object:
		return t.Class.Name
	case t.Kind == Array:
		return t.Elem.String() + "[]"
	}
	return t.name
}

func typeList(types []*Type) string {
	names := make([]string, len(types))
	for i, t := range types {
		names[i] = t.String()
	}
	return strings.Join(names, ", ")
}

// Same reports whether two types have the same erasure.
func Same(a, b *Type) bool {
	a, b = a.Erased(), b.Erased()
	return a.Kind == b.Kind && a.Class == b.Class && (a.Kind != Array || Same(a.Elem, b.Elem))
}

// Extends reports whether a value of the type is one of another, as it is or by widening.
func (t *Type) Extends(other *Type) bool {
	switch other = other.Erased(); {
	case t.Kind == Variable:
		return slices.ContainsFunc(t.bounds, func(bound *Type) bool { return bound.Extends(other) })
	case !t.IsReference() || !other.IsReference():
		return t.Kind == other.Kind || t.isNumeric() && other.isNumeric() && t.Kind < other.Kind
	case t.Kind == Null || other.Kind == Object && other.Class == other.Class.program.object:
		return true
	case t.Kind == Array:
		return other.Kind == Array && (Same(t.Elem, other.Elem) || t.Elem.IsReference() && t.Elem.Extends(other.Elem))
	}
	return other.Kind == Object && t.Class.inherits(other.Class)
}

// unboxed is the primitive type in a box. Any other type stays as it is.
func (t *Type) unboxed() *Type {
	if c := t.Erased().Class; c != nil && c.Library {
		for primitive, box := range boxes {
			if c.Name == box {
				return primitive
			}
		}
	}
	return t
}

func (p *Program) boxed(t *Type) *Type {
	if box, primitive := boxes[t]; primitive {
		return p.library[box].Type
	}
	return t
}

// bindings gives type variables their values.
type bindings map[*Type]*Type

func (b bindings) apply(t *Type) *Type {
	switch {
	case b[t] != nil:
		return b[t]
	case t.Kind == Array:
		return arrayOf(b.apply(t.Elem))
	case t.outer != nil:
		return &Type{Kind: Object, Class: t.Class, Args: b.applyAll(t.Args), outer: b.apply(t.outer)}
	case t.Args == nil:
		return t
	}
	return &Type{Kind: Object, Class: t.Class, Args: b.applyAll(t.Args)}
}

func (b bindings) applyAll(types []*Type) (applied []*Type) {
	for _, t := range types {
		applied = append(applied, b.apply(t))
	}
	return applied
}

// own binds the variables of a class to the type's arguments. A raw type, or a bare ?, gives their bounds.
func (t *Type) own() bindings {
	b := bindings{}
	if t.outer != nil {
		b = t.outer.own()
	}
	for i, v := range t.Class.variables {
		if b[v] = v.Erased(); i < len(t.Args) && (t.Args[i].Kind == Bad || t.Args[i].Extends(v)) {
			b[v] = t.Args[i]
		}
	}
	return b
}

// as is the type seen as one of a class that it inherits from, or nil.
func (t *Type) as(c *Class) *Type {
	supers := t.bounds
	switch {
	case t.Class == c:
		return t
	case t.Kind == Object && t.Class.inherits(c):
		supers = t.own().applyAll(t.Class.supertypes())
	}
	for _, super := range supers {
		if seen := super.as(c); seen != nil {
			return seen
		}
	}
	return nil
}

// view binds the variables of a class that the type inherits from.
func (t *Type) view(c *Class) bindings {
	if seen := t.as(c); seen != nil {
		return seen.own()
	}
	return bindings{}
}

// common is a near supertype of two reference types.
func (p *Program) common(a, b *Type) *Type {
	switch {
	case a.Kind == Bad || b.Kind == Bad:
		return bad
	case b.Extends(a):
		return a
	case a.Extends(b):
		return b
	case a.Erased().Kind == Object:
		for _, c := range a.Erased().Class.lineage() {
			if c != p.object && b.Extends(c.Type) {
				return a.as(c)
			}
		}
	}
	return p.object.Type
}

// used reports the problems of a type that the program needs.
func (p *Program) used(t *Type) *Type {
	if t.problem != nil {
		p.problems = append(p.problems, *t.problem)
	}
	if t.Elem != nil {
		p.used(t.Elem)
	}
	for _, arg := range t.Args {
		p.used(arg)
	}
	return t
}
