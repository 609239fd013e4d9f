package types

import "example.com/threadlife/internal/java/syntax"

func (c *checker) try(s *syntax.Try) *Node {
	outside := len(c.catching)
	if s.Finally != nil && !completes(s.Finally) {
		c.catching = append(c.catching, c.object.Type)
	}
	inCatches := len(c.catching)
	caught := make([][]*Type, len(s.Catches))
	for i, clause := range s.Catches {
		for _, spelled := range clause.Types {
			caught[i] = append(caught[i], c.catchable(spelled))
		}
		c.catching = append(c.catching, caught[i]...)
	}
	code := c.nested(func() *Node { return c.withResources(s.Resources, s.Body) })
	if c.catching = c.catching[:inCatches]; s.Catches != nil {
		code = c.catches(s, code, caught)
	}
	if c.catching = c.catching[:outside]; s.Finally != nil {
		code = statement(Finally, s.Pos, code, c.block(s.Finally))
	}
	return code
}

// catchable takes a type with a problem to catch everything, so that it causes no further one.
func (c *checker) catchable(spelled *syntax.Type) *Type {
	t, throwable := c.typeOf(spelled), c.library["Throwable"].Type
	if t.Extends(throwable) {
		return t
	} else if t.Kind != Bad {
		c.Complain(spelled.Pos, "incompatible types: %s cannot be converted to Throwable", t)
	}
	return throwable
}

func (c *checker) catches(s *syntax.Try, body *Node, caught [][]*Type) *Node {
	end, thrown := block(), c.temporary(c.library["Throwable"].Type)
	var tests []*Node
	for i, clause := range s.Catches {
		matches, t := constant(boolean, 0), null
		for _, each := range caught[i] {
			matches = c.shortCircuit(false, matches, &Node{Op: InstanceOf, Type: boolean, Of: each, Args: []*Node{load(thrown)}})
			t = c.common(t, each)
		}
		tests = append(tests, when(matches, c.nested(func() *Node {
			l := c.declare(clause.Variable, t, true)
			l.caught = true
			return seq(store(clause.Variable.Pos, load(l), load(thrown)), c.block(clause.Body), jump(end))
		})))
	}
	return end.holding(attempt(s.Pos, body, thrown, append(tests, rethrow(thrown))...))
}

func attempt(at syntax.Pos, body *Node, thrown *Local, handler ...*Node) *Node {
	n := statement(Try, at, body, seq(handler...))
	n.Local = thrown
	return n
}

// rethrow has no place, by which a trace knows that the program has not written it.
func rethrow(thrown *Local) *Node { return statement(Throw, syntax.Pos{}, load(thrown)) }

// withResources closes each resource after the body. If both throw, the body's exception wins.
func (c *checker) withResources(resources []*syntax.Variable, body *syntax.Block) *Node {
	if len(resources) == 0 {
		return c.block(body)
	}
	var open, resource *Node
	if v := resources[0]; v.Type == nil {
		open, resource = c.keep(c.value(v.Init, nil))
	} else {
		open = c.locals(resources[:1])
		resource = load(c.scope.local)
	}
	at, throwable := body.End, c.library["Throwable"].Type
	if t := resource.Type; t.Kind != Bad && !t.Extends(c.library["AutoCloseable"].Type) {
		resource = c.fail(resources[0].Pos, "incompatible types: %s is not AutoCloseable", t)
	}
	begin, primary := c.keep(constant(throwable, 0))
	first, second := c.temporary(throwable), c.temporary(throwable)
	guarded := attempt(at, c.withResources(resources[1:], body), first, store(at, primary, load(first)), rethrow(first))
	closes := c.callOn(at, resource, "close")
	closes.Source = resources[0].Name + ".close()"
	closing := attempt(at, closes, second, when(isNull(primary), rethrow(second)), c.callOn(at, primary, "addSuppressed", load(second)))
	return seq(open, begin, statement(Finally, at, guarded, when(not(isNull(resource)), closing)))
}
