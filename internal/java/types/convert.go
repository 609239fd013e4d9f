package types

import (
	"math"
	"slices"
	"strconv"

	"example.com/threadlife/internal/java/syntax"
	"example.com/threadlife/internal/set"
)

// fits reports whether a type converts to another, by widening or else, if that is allowed, by boxing or unboxing.
func (p *Program) fits(from, to *Type, boxing bool) bool {
	switch {
	case from.Kind == Bad:
		return true
	case to.Kind == Bad: // javac might choose such an overload, so the call must be refused
		return from.IsReference() != slices.Contains([]string{"float", "double", "byte", "short"}, to.name)
	case from.Extends(to):
		return from != void
	}
	return boxing && from.IsReference() != to.IsReference() && (p.boxed(from).Extends(to) || from.unboxed().Extends(to))
}

func (n *Node) isChar() bool {
	return n.Op == Number && n.Type == integer && 0 <= n.Number && n.Number <= math.MaxUint16
}

// convert converts a value as an assignment does.
func (c *checker) convert(at syntax.Pos, n *Node, to *Type) *Node {
	if n.isChar() && to.unboxed() == char {
		n = constant(char, n.Number)
	}
	switch from := n.Type; {
	case from.Kind == Bad || to.Kind == Bad:
		return broken(n)
	case from.isNumeric() && to.isNumeric() && from.Kind > to.Kind:
		return c.fail(at, "incompatible types: possible lossy conversion from %s to %s", from, to)
	case !c.fits(from, to, true):
		return c.fail(at, "incompatible types: %s cannot be converted to %s", from, to)
	case from.IsReference() && !to.IsReference():
		return retyped(c.callOn(at, n, from.unboxed().name+"Value"), to)
	case to.IsReference() && !from.IsReference():
		return c.callStatic(at, boxes[from], "valueOf", n)
	case n.erased != nil && !n.erased.Extends(to):
		return &Node{Op: Cast, At: at, Type: to, Args: []*Node{n}}
	case to.IsReference():
		return n
	}
	return retyped(n, to)
}

// retyped gives a value a static type that needs no conversion at run time.
func retyped(n *Node, t *Type) *Node {
	if n.Op == Number {
		return constant(t, n.Number)
	} else if n.Type == t {
		return n
	}
	return &Node{Op: Seq, Type: t, Args: []*Node{n}}
}

// mayBe reports whether an object of one type could be of another.
func mayBe(a, b *Type) bool {
	isOpen := func(t, other *Type) bool {
		return t.Kind == Variable || t.Kind == Object && t.Class.Kind == syntax.Interface && other.Kind == Object
	}
	return a.Extends(b) || b.Extends(a) || isOpen(a, b) || isOpen(b, a) || a.Kind == Array && b.Kind == Array && a.Elem.IsReference() && mayBe(a.Elem, b.Elem)
}

func (c *checker) cast(at syntax.Pos, n *Node, to *Type) *Node {
	switch from := n.Type; {
	case from.isNumeric() && to.isNumeric():
		return compute(at, Add, to, n, constant(to, 0))
	case from.Kind == Bad || to.Kind == Bad || n.Op == String && c.isString(to):
		return c.convert(at, n, to)
	case c.fits(from, to, true):
		return retyped(c.convert(at, n, to), to)
	case !from.IsReference() || !mayBe(from, c.boxed(to)):
		return c.fail(at, "incompatible types: %s cannot be converted to %s", from, to)
	}
	return c.convert(at, &Node{Op: Cast, At: at, Type: c.boxed(to), Args: []*Node{n}}, to)
}

// meet is the type of a conditional or a switch that gives one of some values, and has no target.
func (c *checker) meet(values []*Node) *Type {
	all := func(holds func(*Node) bool) bool { return set.All(values, holds) }
	switch first := values[0].Type; {
	case all(func(n *Node) bool { return n.Type == first || n.Type.Kind == Object && n.Type.Class == first.Class }):
		return first
	case all(func(n *Node) bool { return n.Type.unboxed() == boolean }):
		return boolean
	case all(func(n *Node) bool { return n.Type.unboxed() == char || n.isChar() }):
		return char
	case all(func(n *Node) bool { return n.Type.unboxed().isNumeric() && n.Type.unboxed() != long }):
		return integer
	case all(func(n *Node) bool { return n.Type.unboxed().isNumeric() }):
		return long
	}
	t := null
	for _, n := range values {
		t = c.common(t, c.boxed(n.Type))
	}
	return t
}

func (p *Program) isString(t *Type) bool { return t.is(p.library["String"]) }

func (c *checker) text(text syntax.Text) *Node {
	return &Node{Op: String, Type: c.library["String"].Type, Text: text}
}

func (c *checker) concatenate(at syntax.Pos, x, y *Node) *Node {
	if x, y = c.spell(at, x), c.spell(at, y); x.Op == String && y.Op == String && len(x.Text)+len(y.Text) <= 2*math.MaxUint16 {
		return c.text(x.Text + y.Text)
	}
	return c.callStatic(at, "Model", "join", x, y)
}

// spell converts a value to a string, or to null. It calls toString by the static type, so that
// no other class's toString comes to count as used.
func (c *checker) spell(at syntax.Pos, n *Node) *Node {
	switch {
	case n.Type == null || c.isString(n.Type) && n.erased == nil:
		return n
	case n.Type.IsReference():
		keep, object := c.keep(n)
		return seq(keep, choose(not(isNull(object)), c.callOn(at, object, "toString"), constant(null, 0)))
	case !n.IsConstant():
		return c.callStatic(at, "String", "valueOf", n)
	case n.Type == char:
		return c.text(syntax.Char(uint16(n.Number)))
	case n.Type == boolean:
		return c.text(syntax.TextOf(strconv.FormatBool(n.Number != 0)))
	}
	return c.text(syntax.TextOf(strconv.FormatInt(n.Number, 10)))
}
