package types

import (
	"slices"

	"example.com/threadlife/internal/java/syntax"
)

// checker checks the body of one method or lambda.
type checker struct {
	// lastLine is the latest on which a statement has begun.
	lastLine int32
	*Program
	method *Method
	scope  *scope
	// class is the one in whose body the code stands. this is its instance, unless the code is static.
	class *Class
	this  *Local

	// result is what a return converts to. If it is nil, returns collects the values instead.
	result  *Type
	returns []*Node
	targets []target
	// catching has the checked exceptions that the code may throw here.
	catching []*Type
}

func (p *Program) checker(m *Method, s *scope) *checker {
	c := &checker{Program: p, method: m, scope: s, class: m.Class, result: m.Result, catching: slices.Clone(m.throws)}
	if !m.Has(syntax.Static) {
		c.this = c.temporary(m.Class.Type)
	}
	return c
}

// trusted reports whether the code may use the members that only the library's models have.
func (c *checker) trusted() bool {
	return c.scope.trusted || c.method.Synthetic && !c.method.Class.Lambda
}

func (c *checker) fail(at syntax.Pos, format string, args ...any) *Node {
	c.Complain(at, format, args...)
	return broken()
}

func (c *checker) typeOf(spelled *syntax.Type) *Type { return c.used(c.resolve(spelled, c.scope)) }

func (c *checker) temporary(t *Type) *Local {
	l := &Local{Type: t, Index: len(c.method.Locals), method: c.method}
	c.method.Locals = append(c.method.Locals, l)
	return l
}

// keep evaluates a value once. It returns the code that does so, and the code that gives the value again.
func (c *checker) keep(n *Node) (evaluate, again *Node) {
	again = load(c.temporary(n.Type))
	again.erased = n.erased
	return store(n.At, again, n), again
}

func (c *checker) declare(v *syntax.Variable, t *Type, set bool) *Local {
	for s := c.scope; s.class == nil && v.Name != "_" && v.Name != ""; s = s.parent {
		if s.local != nil && s.local.Name == v.Name && !s.local.pattern {
			c.Complain(v.Pos, "variable %s is already defined", v.Name)
		}
	}
	l := c.temporary(t)
	l.Name, l.from, l.set, l.final = v.Name, v.Line, set, v.Has(syntax.Final)
	c.scope = c.scope.with(scope{local: l})
	return l
}

// nested checks some code whose locals end with it.
func (c *checker) nested(check func() *Node) *Node {
	defer c.endScope(c.scope)
	return check()
}

// endScope goes back to an outer one.
func (c *checker) endScope(outer *scope) {
	for s := c.scope; s != nil && s != outer; s = s.parent {
		if s.local != nil {
			s.local.to = c.lastLine
		}
	}
	c.scope = outer
}

// throws notes that the code may throw something.
func (c *checker) throws(at syntax.Pos, t *Type) {
	allowed := append([]*Type{c.library["RuntimeException"].Type, c.library["Error"].Type}, c.catching...)
	if t.Kind == Object && !slices.ContainsFunc(allowed, t.Extends) {
		c.Complain(at, "unreported exception %s; must be caught or declared to be thrown", t)
	}
}

func (c *checker) methodBody() *Node {
	m := c.method
	var code []*Node
	for i, param := range m.declaredParams() {
		l := c.declare(param, m.Params[i], true)
		if m.isBridged(i) {
			code = append(code, c.narrow(l))
		}
	}
	if m.decl.Body == nil {
		return c.fail(m.At, "%s", outside("a method without a body, such as a native one,", ""))
	}
	if c.used(m.Result); m.Name == syntax.Constructor {
		return seq(c.constructorBody(), statement(Return, m.decl.Body.End))
	}
	body := c.ended(c.block(m.decl.Body), m.decl.Body.End)
	switch {
	case !m.Has(syntax.Synchronized):
	case c.this == nil:
		body = c.locked(m.At, m.decl.Body.End, c.classOf(m.Class.Type), body)
	default:
		body = c.locked(m.At, m.decl.Body.End, load(c.this), body)
	}
	return seq(append(code, body)...)
}

// ended adds the return that a body without a result implies. Any other must not run to its end,
// which the compiler knows by the place of the last node.
func (c *checker) ended(body *Node, end syntax.Pos) *Node {
	if c.result == void {
		return seq(body, statement(Return, end))
	}
	return seq(body, statement(Seq, end))
}

// isBridged reports whether a parameter may be reached by a call that knows it only as a type variable.
func (m *Method) isBridged(param int) bool {
	return m.Params[param].IsReference() && slices.ContainsFunc(m.Class.lineage()[1:], func(c *Class) bool {
		return slices.ContainsFunc(c.enter().methods, func(base *Method) bool {
			return base.Name == m.Name && len(base.Params) == len(m.Params) && base.Params[param].Kind == Variable
		})
	})
}

// narrow checks at run time that a parameter has its type.
func (c *checker) narrow(l *Local) *Node {
	return &Node{Op: Cast, At: c.method.At, Type: l.Type, Args: []*Node{load(l)}}
}

func (c *checker) classOf(t *Type) *Node {
	return &Node{Op: ClassOf, Type: &Type{Kind: Object, Class: c.library["Class"]}, Of: t}
}

// initializers is the body of a class's static or instance initializer.
func (c *checker) initializers(parts []syntax.Initializer) *Node {
	at, static := c.class.Pos, c.this == nil
	var code []*Node
	var object *Node
	if static {
		for _, first := range c.class.initializedFirst() {
			code = append(code, &Node{Op: Initialize, At: at, Type: void, Of: first.Type})
		}
		for i, decl := range c.class.Constants {
			code = append(code, store(decl.Pos, get(decl.Pos, nil, c.class.field(decl.Name, true)), c.enumConstant(decl, i)))
		}
	} else {
		c.catching, object = []*Type{c.object.Type}, load(c.this) // the constructors may declare anything
	}
	for _, part := range parts {
		if part.Body != nil {
			code = append(code, c.block(part.Body))
			continue
		}
		f := c.class.field(part.Field.Name, true)
		code = append(code, store(part.Field.Pos, get(part.Field.Pos, object, f), c.assignable(part.Field.Init, c.used(f.Type))))
	}
	if !static {
		return seq(append(code, statement(Return, at))...)
	}
	class, thrown := c.classOf(c.class.Type), c.temporary(c.library["Throwable"].Type)
	guarded := attempt(at, seq(code...), thrown, statement(Throw, at, c.callStatic(at, "Model", "failInitializing", class, load(thrown))))
	end := c.callStatic(at, "Model", "endInitializing", class, constant(boolean, 1))
	return seq(when(c.callStatic(at, "Model", "beginInitializing", class), seq(guarded, end)), statement(Return, at))
}
