package types

import (
	"example.com/threadlife/internal/java/syntax"
)

// assignable checks an expression, and converts it to a type.
func (c *checker) assignable(x syntax.Expr, to *Type) *Node {
	return c.convert(x.Place(), c.value(x, to), to)
}

func (c *checker) condition(x syntax.Expr) *Node { return c.assignable(x, boolean) }

// value checks an expression. The target is the type that it will be converted to, if that is known.
func (c *checker) value(x syntax.Expr, target *Type) *Node {
	switch x := x.(type) {
	case *syntax.Literal:
		return c.literal(x)
	case *syntax.Name, *syntax.Select, *syntax.Type:
		if n, _ := c.qualifier(x); n != nil {
			return n
		}
		return c.fail(x.Place(), "cannot find symbol: variable %s; that is a type", dotted(x))
	case *syntax.Call:
		return c.call(x, target)
	case *syntax.New:
		return c.creation(x, target)
	case *syntax.NewArray:
		return c.newArray(x, target)
	case *syntax.Index:
		return c.element(x.Pos, c.value(x.X, nil), c.assignable(x.Index, integer))
	case *syntax.Unary:
		return c.unary(x)
	case *syntax.Binary:
		return c.binary(x.Pos, x.Op, c.value(x.X, nil), c.value(x.Y, nil))
	case *syntax.Assign:
		if x.Op != "" {
			return c.update(x.Pos, x.X, x.Op, func() *Node { return c.value(x.Y, nil) }, false)
		}
		first, place := c.place(x.X, false)
		return seq(first, assign(x.Pos, place, c.assignable(x.Y, place.Type)))
	case *syntax.Conditional:
		return c.conditional(x, target)
	case *syntax.Cast:
		to := c.typeOf(x.Type)
		return c.cast(x.Pos, c.value(x.X, to), to)
	case *syntax.InstanceOf:
		keep, subject := c.keep(c.value(x.X, nil))
		return seq(keep, c.match(subject, x.Pattern, false))
	case *syntax.Switch:
		return c.switchValue(x, target)
	}
	return c.function(x, target, nil)
}

func (c *checker) literal(x *syntax.Literal) *Node {
	if x.Kind == syntax.TextLiteral {
		return c.text(x.Text)
	}
	if x.Kind == syntax.FloatLiteral {
		return c.fail(x.Pos, "%s", outside("a floating-point number", "double"))
	}
	return constant(map[syntax.LiteralKind]*Type{
		syntax.IntLiteral: integer, syntax.LongLiteral: long, syntax.CharLiteral: char, syntax.BoolLiteral: boolean, syntax.NullLiteral: null,
	}[x.Kind], x.Number)
}

func (c *checker) element(at syntax.Pos, array, index *Node) *Node {
	switch {
	case array.Type.Kind == Bad:
		return broken(array, index)
	case array.Type.Kind != Array:
		return c.fail(at, "array required, but %s found", array.Type)
	}
	return &Node{Op: Element, At: at, Type: array.Type.Elem, Args: []*Node{c.convert(at, array, array.Type), index}}
}

// place checks the left side of an assignment. A static field may come after code that has to run first.
func (c *checker) place(x syntax.Expr, reads bool) (first, place *Node) {
	first, place = seq(), c.value(x, nil)
	if place.Op == Seq && len(place.Args) == 2 && place.Args[1].Op == Get {
		first, place = place.Args[0], place.Args[1]
	}
	switch l, f := place.Local, place.Field; {
	case place.Type.Kind == Bad:
	case place.Op == Load && l.Name != "" && (!l.final || !l.set):
		l.changes = l.changes || l.set || reads
	case place.Op == Get && f.local != nil:
		f.local.changes = true
	case place.Op == Element || place.Op == Get && !f.Has(syntax.Final):
	case place.Op == Get && !f.Synthetic && f.decl.Init == nil && f.Class == c.method.Class && c.method.Name[0] == '<':
	case dotted(x) != "":
		place = c.fail(x.Place(), "cannot assign a value to final variable %s", dotted(x))
	default:
		place = c.fail(x.Place(), "only a variable can be assigned to")
	}
	return first, place
}

func assign(at syntax.Pos, place, value *Node) *Node {
	if place.Type.Kind == Bad {
		return broken(place, value)
	}
	return store(at, place, value)
}

// update is a compound assignment, an increment or a decrement.
func (c *checker) update(at syntax.Pos, x syntax.Expr, op syntax.Operator, operand func() *Node, givesOld bool) *Node {
	first, place := c.place(x, true)
	if place.Type.Kind == Bad {
		return broken(place, operand())
	}
	code := []*Node{first}
	for i, part := range place.Args {
		var keep *Node
		keep, place.Args[i] = c.keep(part)
		code = append(code, keep)
	}
	keep, old := c.keep(place)
	result := c.binary(at, op, old, operand())
	if t := place.Type.unboxed(); t.isNumeric() && result.Type.isNumeric() {
		result = c.cast(at, result, t)
	}
	if code = append(code, keep, store(at, place, c.convert(at, result, place.Type))); givesOld {
		code = append(code, old)
	}
	return seq(code...)
}

func (c *checker) conditional(x *syntax.Conditional, target *Type) *Node {
	cond, values := c.condition(x.If), []*Node{c.value(x.Then, target), c.value(x.Else, target)}
	t := c.meet(values)
	if target != nil && t.IsReference() && t.unboxed() == t {
		t = target
	}
	then, otherwise := c.convert(x.Pos, values[0], t), c.convert(x.Pos, values[1], t)
	if cond.IsConstant() && then.IsConstant() && otherwise.IsConstant() {
		return []*Node{otherwise, then}[cond.Number]
	}
	n := choose(cond, then, otherwise)
	n.Type = t
	return n
}

func (c *checker) newArray(x *syntax.NewArray, t *Type) *Node {
	if x.Type != nil {
		t = c.typeOf(x.Type)
	}
	if t == nil || t.Kind != Array && t.Kind != Bad || t.Elem == void {
		return c.fail(x.Pos, "illegal initializer: only an array takes a list in braces")
	} else if t.Kind == Bad {
		return broken()
	}
	var code, parts []*Node
	for _, size := range x.Sizes {
		keep, again := c.keep(c.assignable(size, integer))
		code, parts = append(code, keep), append(parts, again)
	}
	if parts != nil {
		return seq(append(code, c.grid(x.Pos, t, parts))...)
	}
	for _, element := range x.Elements {
		parts = append(parts, c.assignable(element, t.Elem))
	}
	return c.arrayWith(x.Pos, t, parts)
}

func (c *checker) arrayWith(at syntax.Pos, t *Type, elements []*Node) *Node {
	if t.Kind == Bad {
		return broken(elements...)
	}
	keep, array := c.keep(&Node{Op: NewArray, At: at, Type: t, Args: []*Node{constant(integer, int64(len(elements)))}})
	code := []*Node{keep}
	for i, element := range elements {
		code = append(code, store(at, c.element(at, array, constant(integer, int64(i))), element))
	}
	return seq(append(code, array)...)
}

// grid makes an array, and fills it with arrays for as long as there are sizes.
func (c *checker) grid(at syntax.Pos, t *Type, sizes []*Node) *Node {
	made := &Node{Op: NewArray, At: at, Type: t, Args: sizes[:1]}
	if len(sizes) == 1 {
		return made
	}
	keep, array := c.keep(made)
	return seq(keep, c.count(at, sizes[0], func(i *Node) *Node { return store(at, c.element(at, array, i), c.grid(at, t.Elem, sizes[1:])) }), array)
}

// count runs some code for each index below a limit.
func (c *checker) count(at syntax.Pos, limit *Node, body func(index *Node) *Node) *Node {
	begin, i := c.keep(constant(integer, 0))
	end := block()
	return end.holding(begin, statement(Loop, at, seq(
		when(compute(at, GreaterOrEqual, boolean, i, limit), jump(end)), body(i), store(at, i, compute(at, Add, integer, i, constant(integer, 1))))))
}

// match tests a value against a pattern, and binds its names. They stay in scope to the end of the
// block, and the compiler refuses a use on any path that has not bound them. Inside a record's
// pattern, a type that covers the component matches null too.
func (c *checker) match(subject *Node, p *syntax.Pattern, inRecord bool) *Node {
	t := subject.Type
	if p.Type != nil && p.Type.Name != "var" {
		t = c.typeOf(p.Type)
	}
	test, value := &Node{Op: InstanceOf, At: p.Pos, Type: boolean, Of: t, Args: []*Node{subject}}, retyped(subject, t)
	switch {
	case t.Kind == Bad || subject.Type.Kind == Bad:
		test = broken()
	case inRecord && !p.Record && subject.Type.Extends(t):
		test, value = constant(boolean, 1), c.convert(p.Pos, subject, t)
	case !t.IsReference() || !subject.Type.IsReference() || !mayBe(subject.Type, t):
		test = c.fail(p.Pos, "incompatible types: %s cannot be converted to %s", subject.Type, t)
	}
	if p.Name != "" {
		l := c.declare(&p.Variable, t, true)
		l.pattern = true
		return and(test, seq(store(p.Pos, load(l), value), constant(boolean, 1)))
	}
	if p.Record && (t.Kind != Object || len(t.Class.Components) != len(p.Parts)) {
		return c.fail(p.Pos, "the pattern does not have the components of a record %s", t)
	}
	for i, part := range p.Parts {
		keep, component := c.keep(c.callOn(p.Pos, value, t.Class.Components[i].Name))
		test = and(test, seq(keep, c.match(component, part, true)))
	}
	return retyped(test, boolean)
}
