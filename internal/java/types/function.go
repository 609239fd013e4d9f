package types

import (
	"slices"

	"example.com/threadlife/internal/java/syntax"
)

// function checks a lambda or a method reference, and gives the code that makes its object.
// In an argument, it tells the call's inference what it gives.
func (c *checker) function(x syntax.Expr, target *Type, in *inference) *Node {
	at := x.Place()
	if in == nil {
		in = &inference{Program: c.Program, found: bindings{}}
	}
	if _, isConditional := x.(*syntax.Conditional); isConditional {
		return c.value(x, in.settled().apply(target))
	}
	if target != nil && target.Kind == Variable {
		target = in.settled().apply(target)
	}
	if target == nil || target.Kind != Bad && target.function() == nil {
		c.Complain(at, "incompatible types: a lambda or a method reference needs a functional interface to go to")
		target = bad
	}
	params, result, abstract := c.shape(x, target, in)
	inner := c.lambda(at, abstract, params, in.settled().apply(result))
	if in.isOpen(result) || result.Kind == Object && result.Args != nil && len(in.open) > 0 {
		inner.result = nil
	}
	first := inner.functionBody(c, x)
	for _, returned := range inner.returns {
		in.learn(result, returned.Type, false)
	}
	class := inner.method.Class
	if target.Kind == Object {
		class.supers = append(class.supers, in.settled().apply(target))
	}
	keep, object := c.keep(&Node{Op: Allocate, At: at, Type: class.Type})
	code := append([]*Node{first, keep}, c.supplyCaptures(at, object, class)...)
	if target.Kind == Bad {
		return broken(append(code, &Node{Op: Call, Type: void, Method: inner.method})...)
	}
	return seq(append(code, retyped(object, class.supers[1]))...)
}

// shape finds the types that a function takes and gives.
func (c *checker) shape(x syntax.Expr, target *Type, in *inference) (params []*Type, result *Type, abstract *Method) {
	abstract, result = &Method{Name: "apply", throws: []*Type{c.object.Type}}, bad
	if target.Kind != Bad {
		abstract = target.function()
		view := target.view(abstract.Class)
		params, result = view.applyAll(abstract.Params), view.apply(abstract.Result)
	}
	if lambda, isLambda := x.(*syntax.Lambda); isLambda {
		if len(params) != len(lambda.Params) {
			if target.Kind != Bad {
				c.Complain(lambda.Pos, "incompatible types: the lambda has %d parameters, and %s takes %d", len(lambda.Params), target, len(params))
			}
			params = slices.Repeat([]*Type{bad}, len(lambda.Params))
		}
		for i, param := range lambda.Params {
			if param.Type != nil && param.Type.Name != "var" {
				in.learn(params[i], c.typeOf(param.Type), true)
				params[i] = c.typeOf(param.Type)
			}
		}
	}
	return in.settled().applyAll(params), result, abstract
}

// lambda makes the class of a function, and a checker for its one method.
func (c *checker) lambda(at syntax.Pos, abstract *Method, params []*Type, result *Type) *checker {
	class := c.Program.declare(&syntax.Class{Pos: at, Kind: syntax.Ordinary}, c.scope, c.class)
	m := &Method{Modifiers: syntax.Public, At: at, Class: class, Name: abstract.Name, Params: params, Result: result, throws: abstract.throws}
	class.Lambda, class.local, class.resolved, class.entered = true, true, true, true
	class.supers, class.methods = []*Type{c.object.Type}, []*Method{m}
	inner := c.checker(m, c.scope)
	inner.class, inner.this = c.class, c.this
	return inner
}

// functionBody checks the function's code. It returns what the checker around it has to run first.
func (c *checker) functionBody(around *checker, x syntax.Expr) (first *Node) {
	m := c.method
	lambda, isLambda := x.(*syntax.Lambda)
	var code, params []*Node
	for i, t := range m.Params {
		v := &syntax.Variable{}
		if isLambda {
			v = lambda.Params[i]
		}
		l := c.declare(v, t, true)
		if params = append(params, load(l)); t.IsReference() {
			code = append(code, c.narrow(l))
		}
	}
	if first = seq(); !isLambda {
		m.Synthetic = true
		var value *Node
		first, value = c.reference(around, x.(*syntax.Reference), params)
		m.body = seq(append(code, c.giving(m.At, value))...)
		return first
	}
	// javac makes the lambda a method of its class, which another thread can call only once that is initialized.
	code = append(code, &Node{Op: Initialize, At: m.At, Type: void, Of: c.class.Type})
	switch {
	case lambda.Body != nil && m.Result.Kind == Bad:
		code = append(code, c.block(lambda.Body), statement(Return, m.At))
	case lambda.Body != nil:
		code = append(code, c.ended(c.block(lambda.Body), lambda.Body.End))
	case c.result == void && !syntax.IsStatement(lambda.Value):
		code = append(code, c.giving(m.At, c.fail(m.At, "incompatible types: the lambda gives a value, where none is expected")))
	default:
		code = append(code, c.giving(lambda.Value.Place(), c.value(lambda.Value, c.result)))
	}
	m.body = seq(code...)
	return first
}

// giving returns a value, or drops it if the function gives none.
func (c *checker) giving(at syntax.Pos, value *Node) *Node {
	switch c.result {
	case void:
		return seq(value, statement(Return, at))
	case nil:
		c.returns = append(c.returns, value)
	}
	return statement(Return, at, c.convert(at, value, c.method.Result))
}

// reference is the call that a method reference stands for. Its receiver is evaluated once, by the code around it.
func (c *checker) reference(around *checker, x *syntax.Reference, params []*Node) (first, value *Node) {
	receiver, t := around.qualifier(x.X)
	call := &invocation{at: x.Pos, name: x.Name, owner: t, args: given(params), target: c.result, exact: isSuper(x.X)}
	switch first = seq(); {
	case c.method.Result.Kind == Bad:
		return brokenWith(receiver), broken()
	case receiver != nil && x.Name == syntax.Constructor:
		return first, c.fail(x.Pos, "::new needs a class before it, not a value")
	case receiver != nil:
		keep, again := around.keep(around.convert(x.Pos, receiver, receiver.Type))
		first, call.receiver = seq(keep, around.callStatic(x.Pos, "Objects", "requireNonNull", again)), c.read(x.Pos, again.Local)
	case x.Name == syntax.Constructor && t.Kind == Array && len(params) == 1:
		return first, c.grid(x.Pos, t, []*Node{c.convert(x.Pos, params[0], integer)})
	case x.Name == syntax.Constructor:
		return first, c.construct(x.Pos, t, nil, call.args, c.result)
	case len(params) > 0 && c.fits(params[0].Type, t, true) && !c.hasStatic(call):
		if call.receiver, call.args = c.convert(x.Pos, params[0], t), call.args[1:]; call.receiver.Type.as(t.Class) != nil {
			call.receiver = retyped(call.receiver, call.receiver.Type.as(t.Class))
		}
	}
	return first, c.invoke(call)
}

func (c *checker) hasStatic(call *invocation) (found bool) {
	trial := *call
	trial.candidates = slices.DeleteFunc(c.methodsOf(call.owner, call.name), func(m *Method) bool { return !m.Has(syntax.Static) })
	if len(trial.candidates) > 0 {
		c.tentatively(func() {
			m, _ := c.overload(&trial)
			found = m != nil
		})
	}
	return found
}

// gives reports whether a function can give a value. That tells a Callable from a Runnable.
func (c *checker) gives(x syntax.Expr, target *Type) bool {
	switch x := x.(type) {
	case *syntax.Conditional:
		return true
	case *syntax.Lambda:
		if x.Body != nil {
			return returnsValue(x.Body) || !completes(x.Body) && !hasJump(x.Body, syntax.Return, "")
		}
	}
	if _, known := c.yields[x]; !known {
		c.tentatively(func() {
			params, _, abstract := c.shape(x, target, &inference{Program: c.Program, found: bindings{}})
			inner := c.lambda(x.Place(), abstract, params, c.object.Type)
			inner.result = nil
			inner.functionBody(c, x)
			c.yields[x] = inner.returns[0].Type != void
		})
	}
	return c.yields[x]
}
