package types

import (
	"slices"

	"example.com/threadlife/internal/java/syntax"
)

// invocation is a call whose method is still to be chosen.
type invocation struct {
	at   syntax.Pos
	name string
	// owner is the type that has the candidates, and receiver is nil if the call names none.
	owner      *Type
	receiver   *Node
	candidates []*Method
	args       []argument
	typeArgs   []*Type
	target     *Type
	// exact says that the call does not dispatch, and diamond that the class's type arguments are inferred.
	exact, diamond bool
}

// argument is a checked value, or else a lambda or the like, which can be checked only against a parameter.
type argument struct {
	value    *Node
	function syntax.Expr
	// again is an argument to check once more against its parameter. Until then, value has only its erased type.
	again syntax.Expr
}

func isFunction(x syntax.Expr) bool {
	switch x := x.(type) {
	case *syntax.Lambda, *syntax.Reference:
		return true
	case *syntax.Conditional:
		return isFunction(x.Then) || isFunction(x.Else)
	}
	return false
}

func (c *checker) arguments(list []syntax.Expr) (args []argument) {
	for _, x := range list {
		if isFunction(x) {
			args = append(args, argument{function: x})
		} else {
			args = append(args, c.argument(x))
		}
	}
	return args
}

// argument checks one that is no lambda. In new Box<>(lambda), the lambda may make no sense until the
// parameter has given the type arguments, so such an argument is put off.
func (c *checker) argument(x syntax.Expr) argument {
	if c.targeted[x] == nil {
		problems := len(c.problems)
		value := c.value(x, nil)
		made, isNew := x.(*syntax.New)
		if !isNew || !made.Type.Diamond || len(c.problems) == problems || value.Type.Kind != Object {
			return argument{value: value}
		}
		c.problems, c.targeted[x] = c.problems[:problems], &Type{Kind: Object, Class: value.Type.Class}
	}
	return argument{value: constant(c.targeted[x], 0), again: x}
}

func given(values []*Node) (args []argument) {
	for _, n := range values {
		args = append(args, argument{value: n})
	}
	return args
}

// abandon checks the arguments of a call that has a problem.
func (c *checker) abandon(receiver *Node, args []argument) *Node {
	var parts []*Node
	for _, arg := range args {
		if arg.value == nil {
			arg.value = c.value(arg.function, bad)
		} else if arg.again != nil {
			arg.value = c.value(arg.again, nil)
		}
		parts = append(parts, arg.value)
	}
	return brokenWith(receiver, parts...)
}

func (c *checker) call(x *syntax.Call, target *Type) *Node {
	call := &invocation{at: x.Pos, name: x.Name, target: target}
	for _, spelled := range x.TypeArgs {
		call.typeArgs = append(call.typeArgs, c.typeOf(spelled))
	}
	switch {
	case x.Name == "this" || x.Name == "super":
		return c.fail(x.Pos, "a call of %s may stand only in the outermost block of a constructor", x.Name)
	case x.X == nil:
		c.findOwner(call)
	default:
		call.receiver, call.owner = c.qualifier(x.X)
		call.exact = isSuper(x.X)
	}
	call.args = c.arguments(x.Args)
	n := c.invoke(call)
	if n.Method != nil {
		n.Source = x.Source
	}
	return n
}

func isSuper(x syntax.Expr) bool {
	if selected, isSelect := x.(*syntax.Select); isSelect {
		return selected.Name == "super"
	}
	return dotted(x) == "super"
}

// findOwner looks for the class of a call that names none.
func (c *checker) findOwner(call *invocation) {
	for class := c.class; class != nil; class = class.Outer {
		if call.owner, call.candidates = class.Type, c.methodsOf(class.Type, call.name); call.candidates == nil {
			continue
		}
		if slices.ContainsFunc(call.candidates, func(m *Method) bool { return !m.Has(syntax.Static) }) {
			call.receiver, _ = c.enclosing(call.at, func(each *Class) bool { return each == class })
		}
		return
	}
	for _, class := range c.staticImports(call.name, c.scope) {
		call.candidates = append(call.candidates, c.methodsOf(class.Type, call.name)...)
	}
	call.owner = c.class.Type
}

func (c *checker) methodsOf(t *Type, name string) (found []*Method) {
	if t.Kind == Array {
		t = c.object.Type
	}
	if t.Kind == Object {
		for _, m := range t.Class.methodsNamed(name) {
			if !hidden(m.Class, m.Modifiers) || c.trusted() {
				found = append(found, m)
			}
		}
	}
	for _, bound := range t.bounds {
		if found == nil {
			found = c.methodsOf(bound, name)
		}
	}
	return found
}

// callOn makes a call that the program implies.
func (c *checker) callOn(at syntax.Pos, receiver *Node, name string, args ...*Node) *Node {
	return c.invoke(&invocation{at: at, name: name, receiver: receiver, args: given(args)})
}

// callStatic calls a method of the library, which may be hidden from the program.
func (c *checker) callStatic(at syntax.Pos, class, name string, args ...*Node) *Node {
	owner := c.library[class]
	return c.invoke(&invocation{at: at, name: name, owner: owner.Type, candidates: owner.methodsNamed(name), args: given(args)})
}

func (c *checker) invoke(call *invocation) *Node {
	if call.receiver != nil {
		call.owner = call.receiver.Type
	}
	if call.candidates == nil {
		call.candidates = c.methodsOf(call.owner, call.name)
	}
	switch t := call.owner; {
	case t.Kind == Bad:
	case t.Kind == Array && call.name == "clone" && call.args == nil && call.receiver != nil:
		return retyped(c.callStatic(call.at, "Model", "copy", c.convert(call.at, call.receiver, t)), t)
	case call.candidates == nil && t.Erased().Kind == Object:
		c.noMember(call.at, t.Erased().Class, "method", call.name)
	case call.candidates == nil:
		c.Complain(call.at, "%s has no method %s", t, call.name)
	default:
		if m, spread := c.overload(call); m != nil {
			return c.invokeChosen(call, m, spread)
		}
	}
	return c.abandon(call.receiver, call.args)
}

func (c *checker) invokeChosen(call *invocation, m *Method, spread bool) *Node {
	args, inferred := c.pass(call, m, spread)
	n := &Node{Op: Call, At: call.at, Type: c.used(m.Result), Method: m, Args: args}
	for _, thrown := range m.throws {
		c.throws(call.at, thrown)
	}
	switch static := m.Has(syntax.Static); {
	case call.name == syntax.Constructor:
		return n.seenAs(inferred.apply(call.owner))
	case static && call.receiver != nil:
		return seq(call.receiver, n.seenAs(inferred.apply(m.Result)))
	case static:
	case call.receiver == nil:
		c.Complain(call.at, "non-static method %s cannot be referenced from a static context", m.signature())
		return broken(args...)
	case call.exact && m.Has(syntax.Abstract):
		return c.fail(call.at, "abstract method %s cannot be accessed directly", m.signature())
	default:
		n.Args, n.Of = slices.Insert(args, 0, c.convert(call.at, call.receiver, m.Class.Type)), call.owner.Erased()
		if !call.exact && !m.Has(syntax.Private|syntax.Final) {
			n.Op = Dispatch
		}
		if call.receiver.erased != nil || !n.Of.Extends(m.Class.Type) {
			n.Of = m.Class.Type
		}
	}
	return n.seenAs(inferred.apply(m.Result))
}
