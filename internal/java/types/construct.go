package types

import (
	"slices"

	"example.com/threadlife/internal/java/syntax"
)

func (c *checker) creation(x *syntax.New, target *Type) *Node {
	var outer *Node
	var t *Type
	if x.Outer == nil {
		t = c.typeOf(x.Type)
	} else if outer = c.value(x.Outer, nil); outer.Type.Kind == Object {
		t = c.used(c.resolve(x.Type, c.scope.with(scope{class: outer.Type.Class})))
	} else {
		return c.fail(x.Pos, "%s has no inner class %s", outer.Type, x.Type.Name)
	}
	if t.Kind == Object && x.Type.Diamond {
		t = t.Class.Type
	}
	if x.Body == nil || t.Kind != Object {
		return c.construct(x.Pos, t, outer, c.arguments(x.Args), target)
	}
	return c.anonymous(x, t, outer, target, nil)
}

// construct makes an object. If t is the class's own type, its type arguments are inferred.
func (c *checker) construct(at syntax.Pos, t *Type, outer *Node, args []argument, target *Type) *Node {
	switch {
	case t.Kind == Bad:
	case t.Kind != Object || t.Class.Kind == syntax.Interface || t.Class.Kind == syntax.Enum || t.Class.Has(syntax.Abstract):
		c.Complain(at, "%s is abstract; cannot be instantiated", t)
	default:
		return c.instantiate(at, t.Class, outer, c.chooseConstructor(at, t, args, target), nil)
	}
	return c.abandon(outer, args)
}

// chooseConstructor gives a call that still lacks its object.
func (c *checker) chooseConstructor(at syntax.Pos, t *Type, args []argument, target *Type) *Node {
	if t.Class.isPartial() {
		return c.abandon(nil, args)
	}
	return c.invoke(&invocation{at: at, name: syntax.Constructor, owner: t, args: args, target: target, diamond: t == t.Class.Type})
}

// instantiate allocates an object, gives it what it captures, and then runs a constructor on it.
func (c *checker) instantiate(at syntax.Pos, class *Class, outer, constructor *Node, prepare func(object *Node) *Node) *Node {
	if constructor.Method == nil {
		return broken(constructor, &Node{Op: Allocate, At: at, Type: class.Type})
	}
	keep, object := c.keep(&Node{Op: Allocate, At: at, Type: class.Type})
	code := append([]*Node{keep, c.supplyInstance(at, object, class, outer)}, c.supplyCaptures(at, object, class)...)
	if prepare != nil {
		code = append(code, prepare(object))
	}
	return seq(append(code, on(object, constructor), retyped(object, constructor.Type))...)
}

// on completes the call of a constructor.
func on(object, constructor *Node) *Node {
	if constructor.Method == nil {
		return constructor
	}
	return &Node{Op: Call, At: constructor.At, Type: void, Method: constructor.Method, Args: slices.Insert(constructor.Args, 0, object)}
}

func (c *checker) supplyInstance(at syntax.Pos, object *Node, class *Class, outer *Node) *Node {
	if class.instance == nil {
		return seq()
	}
	if outer != nil {
		outer = c.callStatic(at, "Objects", "requireNonNull", outer)
	} else if outer, _ = c.enclosing(at, func(each *Class) bool {
		// A constructor's own object cannot enclose itself.
		return (each == class.Outer || !class.local && each.inherits(class.Outer)) && (object.Local != c.this || each != c.class)
	}); outer == nil {
		return c.fail(at, "non-static variable this cannot be referenced from a static context; make the class %s static", class)
	}
	return store(at, get(at, object, class.instance), outer)
}

func (c *checker) supplyCaptures(at syntax.Pos, object *Node, class *Class) (code []*Node) {
	for _, f := range class.captured {
		code = append(code, store(at, get(at, object, f), c.read(at, f.local)))
	}
	return code
}

// localClass declares a class inside a method. Its methods are checked later, if at all, so it
// captures each local that its text mentions.
func (c *checker) localClass(decl *syntax.Class, around *scope) *Class {
	class := c.Program.declare(decl, around, c.class)
	if class.local = true; decl.Kind != syntax.Ordinary {
		return class
	}
	if c.this != nil {
		class.encloseIn(c.class)
	}
	for s := c.scope; s.class == nil; s = s.parent {
		if l := s.local; l != nil && l.value == nil && decl.Mentions(l.Name) {
			class.capture(l)
			l.MayBeUnset = true
		}
		if other := s.declared; other != nil && (decl.Mentions(other.Name) || decl.Extends != nil && decl.Extends.Name == other.Name) {
			for _, f := range other.captured {
				class.capture(f.local)
			}
		}
	}
	return class
}

func (c *checker) anonymous(x *syntax.New, t *Type, outer *Node, target *Type, prepare func(*Node) *Node) *Node {
	class, super := c.localClass(x.Body, c.scope), t
	isInterface := t.Class.Kind == syntax.Interface
	if isInterface {
		super = c.object.Type
	}
	constructor := c.chooseConstructor(x.Pos, super, c.arguments(x.Args), target)
	if in := (&inference{Program: c.Program, open: t.Class.variables, found: bindings{}, firm: map[*Type]bool{}}); t == t.Class.Type {
		if !isInterface {
			in.learn(t, constructor.Type, true)
		} else if target != nil {
			in.aim(t, target)
		}
		t = in.settled().apply(t)
	}
	class.resolved, class.supers = true, []*Type{c.object.Type}
	class.extend(x.Pos, t, isInterface)
	made := c.instantiate(x.Pos, class, nil, constructor, func(object *Node) *Node {
		code := append(c.supplyCaptures(x.Pos, object, super.Class), c.supplyInstance(x.Pos, object, super.Class, outer))
		if prepare != nil {
			code = append(code, prepare(object))
		}
		return seq(code...)
	})
	if made.Type.Kind == Bad || class.isPartial() {
		return broken()
	}
	keep, object := c.keep(retyped(made, class.Type))
	return seq(keep, initializeFields(x.Pos, object, class), object)
}

func initializeFields(at syntax.Pos, object *Node, class *Class) *Node {
	if m := class.initializer(false); m != nil {
		return &Node{Op: Call, At: at, Type: void, Method: m, Args: []*Node{object}}
	}
	return seq()
}

func (c *checker) enumConstant(decl *syntax.Variable, ordinal int) *Node {
	x, enum := decl.Init.(*syntax.New), c.library["Enum"]
	prepare := func(object *Node) *Node {
		return seq(store(x.Pos, get(x.Pos, object, enum.field("name", true)), c.text(syntax.TextOf(decl.Name))),
			store(x.Pos, get(x.Pos, object, enum.field("ordinal", true)), constant(integer, int64(ordinal))))
	}
	if x.Body != nil {
		return c.anonymous(x, c.class.Type, nil, nil, prepare)
	}
	return c.instantiate(x.Pos, c.class, nil, c.chooseConstructor(x.Pos, c.class.Type, c.arguments(x.Args), nil), prepare)
}

func (c *checker) constructorBody() *Node {
	decl := c.method.decl
	chains := func(s syntax.Stmt) *syntax.Call {
		if e, evaluates := s.(*syntax.Evaluate); evaluates {
			if call, calls := e.X.(*syntax.Call); calls && (call.Name == "this" || call.Name == "super") {
				return call
			}
		}
		return nil
	}
	var code []*Node
	if !slices.ContainsFunc(decl.Body.List, func(s syntax.Stmt) bool { return chains(s) != nil }) {
		code = append(code, c.chain(&syntax.Call{Pos: decl.Pos, Name: "super"}))
	}
	for _, s := range decl.Body.List {
		if call := chains(s); call != nil {
			code = append(code, c.chain(call))
		} else {
			code = append(code, c.statement(s))
		}
	}
	for i, component := range c.class.Components {
		if decl.Compact {
			code = append(code, store(decl.Body.End, get(decl.Body.End, load(c.this), c.class.field(component.Name, true)), load(c.method.Locals[i+1])))
		}
	}
	return seq(code...)
}

// chain is this(...) or super(...), and what follows from it.
func (c *checker) chain(x *syntax.Call) *Node {
	object := load(c.this)
	if x.Name == "this" {
		return on(object, c.chooseConstructor(x.Pos, bindings{}.apply(c.class.Type), c.arguments(x.Args), nil))
	}
	var code []*Node
	if super := c.class.Super(); super != nil && super != c.object {
		var outer *Node
		if x.X != nil {
			outer = c.value(x.X, nil)
		}
		code = append(c.supplyCaptures(x.Pos, object, super), c.supplyInstance(x.Pos, object, super, outer),
			on(object, c.chooseConstructor(x.Pos, c.class.supertypes()[0], c.arguments(x.Args), nil)))
	}
	return seq(append(code, initializeFields(x.Pos, object, c.class))...)
}
