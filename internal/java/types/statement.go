package types

import (
	"slices"

	"example.com/threadlife/internal/java/syntax"
)

// target is a statement that a jump can leave. A loop also has a round, which continue leaves.
type target struct {
	labels     []string
	end, round *Node
	// plain says that a break without a label leaves it.
	plain bool
	// yields collects the stores of a switch expression's values, and wants is their target.
	yields *[]*Node
	wants  *Type
}

func (c *checker) within(t target, check func() *Node) *Node {
	c.targets = append(c.targets, t)
	defer func() { c.targets = c.targets[:len(c.targets)-1] }()
	return check()
}

func (c *checker) statements(list []syntax.Stmt) *Node {
	code := seq()
	for _, s := range list {
		code.Args = append(code.Args, c.statement(s))
	}
	return code
}

func (c *checker) block(b *syntax.Block) *Node {
	return c.nested(func() *Node { return c.statements(b.List) })
}

func (c *checker) statement(s syntax.Stmt, labels ...string) *Node {
	if s != nil {
		c.lastLine = max(c.lastLine, s.Place().Line)
	}
	switch s := s.(type) {
	case *syntax.Block:
		return c.block(s)
	case *syntax.Declare:
		return c.locals(s.Variables)
	case *syntax.Class:
		around := c.scope.with(scope{})
		around.declared = c.localClass(s, around)
		c.scope = around
	case *syntax.Evaluate:
		return c.value(s.X, nil)
	case *syntax.If:
		return statement(If, s.Pos, c.condition(s.Cond), c.statement(s.Then), c.statement(s.Else))
	case *syntax.For:
		return c.loop(s, labels)
	case *syntax.ForEach:
		return c.nested(func() *Node { return c.forEach(s, labels) })
	case *syntax.Labeled:
		end, all := block(), append(slices.Clip(labels), s.Label)
		return end.holding(c.within(target{labels: all, end: end}, func() *Node { return c.statement(s.Body, all...) }))
	case *syntax.Jump:
		return c.jump(s)
	case *syntax.Lock:
		return c.locked(s.Pos, s.Body.End, c.value(s.X, nil), c.block(s.Body))
	case *syntax.Try:
		return c.try(s)
	case *syntax.Assert:
		return c.assertion(s)
	case *syntax.Switch:
		end := block()
		return c.within(target{end: end, plain: true}, func() *Node { return c.cases(s, end, false) })
	}
	return seq()
}

func (c *checker) locals(variables []*syntax.Variable) *Node {
	code := seq()
	for _, v := range variables {
		var value *Node
		var l *Local
		if v.Type.Name == "var" && v.Init != nil {
			value = c.value(v.Init, nil)
			l = c.declare(v, value.Type, true)
			value = c.convert(v.Pos, value, l.Type)
		} else if l = c.declare(v, c.typeOf(v.Type), v.Init != nil); l.set {
			value = c.assignable(v.Init, l.Type)
		} else {
			continue
		}
		if l.final && value.IsConstant() && Same(value.Type, l.Type) {
			l.value = value
		}
		code.Args = append(code.Args, store(v.Pos, load(l), value))
	}
	return code
}

func (c *checker) loopBody(body syntax.Stmt, end *Node, labels []string) *Node {
	round := block()
	return round.holding(c.within(target{labels: labels, end: end, round: round, plain: true}, func() *Node { return c.statement(body) }))
}

func (c *checker) loop(s *syntax.For, labels []string) *Node {
	if s.Init != nil {
		defer c.endScope(c.scope)
	}
	end, first, test := block(), c.statements(s.Init), seq()
	if s.Cond != nil {
		test = when(not(c.condition(s.Cond)), jump(end))
	}
	round := []*Node{test, c.loopBody(s.Body, end, labels), c.statements(s.Update)}
	if s.TestsLast {
		slices.Reverse(round)
	}
	return end.holding(first, statement(Loop, s.Pos, seq(round...)))
}

func (c *checker) forEach(s *syntax.ForEach, labels []string) *Node {
	at, end := s.Pos, block()
	body := func(item *Node) *Node {
		t := item.Type
		if s.Variable.Type.Name != "var" {
			t = c.typeOf(s.Variable.Type)
		}
		return seq(store(at, load(c.declare(s.Variable, t, true)), c.convert(at, item, t)), c.loopBody(s.Body, end, labels))
	}
	items := c.value(s.X, nil)
	switch t := items.Type; {
	case t.Kind == Array:
		keep, array := c.keep(c.convert(at, items, t))
		length := &Node{Op: Length, At: at, Type: integer, Args: []*Node{array}}
		return end.holding(keep, c.count(at, length, func(i *Node) *Node { return body(c.element(at, array, i)) }))
	case t.Kind != Bad && !t.Extends(c.library["Iterable"].Type):
		items = c.fail(s.X.Place(), "for-each not applicable to %s; it needs an array or an Iterable", t)
	}
	keep, iterator := c.keep(c.callOn(at, items, "iterator"))
	return end.holding(keep, statement(Loop, at, seq(when(not(c.callOn(at, iterator, "hasNext")), jump(end)), body(c.callOn(at, iterator, "next")))))
}

func (c *checker) jump(s *syntax.Jump) *Node {
	if s.Kind == syntax.Return {
		return c.leave(s)
	}
	if s.Kind == syntax.Throw {
		thrown := c.value(s.X, nil)
		if thrown.Op != Load || !thrown.Local.caught { // a rethrow throws only what its try can
			c.throws(s.Pos, thrown.Type)
		}
		return statement(Throw, s.Pos, c.convert(s.Pos, thrown, c.library["Throwable"].Type))
	}
	for _, t := range slices.Backward(c.targets) {
		switch named := slices.Contains(t.labels, s.Label); {
		case s.Kind == syntax.Yield && t.yields != nil:
			return c.yield(s.X, t)
		case s.Kind == syntax.Break && (named || s.Label == "" && t.plain):
			return jump(t.end)
		case s.Kind == syntax.Continue && t.round != nil && (named || s.Label == ""):
			return jump(t.round)
		}
	}
	if s.Label != "" {
		return c.fail(s.Pos, "undefined label: %s", s.Label)
	}
	return c.fail(s.Pos, "%s outside of the loop or switch that it needs", s.Kind)
}

func (c *checker) leave(s *syntax.Jump) *Node {
	switch {
	case s.X == nil && c.result != void && c.method.Result.Kind != Bad:
		return statement(Return, s.Pos, c.fail(s.Pos, "incompatible types: missing return value"))
	case s.X == nil:
		return statement(Return, s.Pos)
	case c.result == void:
		return statement(Return, s.Pos, c.fail(s.Pos, "incompatible types: unexpected return value"))
	}
	return c.giving(s.Pos, c.value(s.X, c.result))
}

func (c *checker) locked(at, end syntax.Pos, object, body *Node) *Node {
	if t := object.Type; t.Kind != Bad && !t.IsReference() {
		object = c.fail(at, "unexpected type: synchronized needs an object, not %s", t)
	}
	keep, monitor := c.keep(object)
	return seq(keep, statement(Enter, at, monitor), statement(Finally, at, body, statement(Exit, end, monitor)))
}

func (c *checker) assertion(s *syntax.Assert) *Node {
	holds, message := c.condition(s.Cond), constant(null, 0)
	if s.Message != nil {
		message = c.concatenate(s.Pos, c.text(""), c.value(s.Message, nil))
	}
	// The call throws. It is no Throw, since Java counts the code after assert false as reachable.
	return when(not(holds), c.callStatic(s.Pos, "Model", "failAssertion", message))
}
