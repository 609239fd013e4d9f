package types

import (
	"slices"

	"example.com/threadlife/internal/java/syntax"
	"example.com/threadlife/internal/set"
)

// Class is a class of any kind. Each lambda has one of its own, which like an anonymous class has no name.
type Class struct {
	*syntax.Class
	// Type is the class as its own code sees it.
	Type *Type
	// Outer is the class in whose body it stands.
	Outer           *Class
	Library, Lambda bool

	program *Program
	// around is the scope of its declaration, and inside that of its body.
	around, inside *scope
	local          bool
	variables      []*Type
	nested         []*Class

	supers    []*Type
	ancestors []*Class
	fields    []*Field
	methods   []*Method
	// resolved and entered say that work on the supertypes, and on the members, has begun.
	resolved, entered bool

	// instance is the field for the enclosing instance, if it has one. captured has those for locals.
	instance *Field
	captured []*Field
	// initializers has the method that gives the instance fields their first values, and then that for the static ones.
	initializers [2]*Method
}

func (p *Program) declare(decl *syntax.Class, around *scope, outer *Class) *Class {
	c := &Class{Class: decl, Outer: outer, Library: around.trusted, program: p, around: around}
	c.variables = p.typeVariables(decl.TypeParams)
	c.Type = &Type{Kind: Object, Class: c, Args: c.variables}
	c.inside = around.with(scope{class: c, variables: c.variables})
	for _, member := range decl.Classes {
		nested := p.declare(member, c.inside, c)
		if c.nested = append(c.nested, nested); member.Kind == syntax.Ordinary && c.Kind != syntax.Interface && !member.Has(syntax.Static) {
			nested.encloseIn(c)
		}
	}
	return c
}

// OuterField is the field in which an inner object keeps the object that encloses it.
const OuterField = "this$0"

func (c *Class) encloseIn(outer *Class) {
	c.instance = &Field{Class: c, Name: OuterField, Modifiers: syntax.Final, Type: outer.Type, Synthetic: true}
}

// String names the class for a reader.
func (c *Class) String() string {
	switch {
	case c.Name != "":
		return c.Name
	case c.Lambda:
		return "lambda"
	}
	supers := c.supertypes()
	return "anonymous " + supers[len(supers)-1].Class.Name
}

// Package is the name of the class's package.
func (c *Class) Package() string { return c.around.file.Package }

// BinaryName is what Class.getName gives. It is empty where javac or the VM would put a number in it.
func (c *Class) BinaryName() string {
	switch {
	case c.local || c.Outer != nil && c.Outer.BinaryName() == "":
		return ""
	case c.Outer != nil:
		return c.Outer.BinaryName() + "$" + c.Name
	case c.Package() != "":
		return c.Package() + "." + c.Name
	}
	return c.Name
}

// Super is the superclass. Only Object has none.
func (c *Class) Super() *Class {
	if supers := c.supertypes(); supers != nil {
		return supers[0].Class
	}
	return nil
}

// supertypes has the superclass first, and Object for an interface.
func (c *Class) supertypes() []*Type {
	p := c.program
	if c.resolved || c == p.object {
		return c.supers
	}
	c.resolved, c.supers = true, []*Type{p.object.Type}
	if implied := map[syntax.ClassKind]string{syntax.Enum: "Enum", syntax.Record: "Record"}[c.Kind]; implied != "" {
		c.supers[0] = &Type{Kind: Object, Class: p.library[implied], Args: []*Type{c.Type}[:len(p.library[implied].variables)]}
	}
	header := c.around.with(scope{variables: c.variables})
	p.bind(c.variables, c.TypeParams, header)
	if c.Extends != nil {
		c.extend(c.Extends.Pos, p.resolve(c.Extends, header), false)
	}
	for _, spelled := range c.Implements {
		if !slices.Contains(markers, spelled.Name) {
			c.extend(spelled.Pos, p.resolve(spelled, header), true)
		}
	}
	c.ancestors = nil
	return c.supers
}

// markers are interfaces that mean nothing to the subset.
var markers = []string{"Serializable", "java.io.Serializable", "Cloneable"}

// extend adds a supertype. A problem with it is kept in supers, and counts once the class is used.
func (c *Class) extend(at syntax.Pos, super *Type, wantsInterface bool) {
	switch {
	case super.Kind == Bad:
	case wantsInterface && (super.Kind != Object || super.Class.Kind != syntax.Interface):
		super = faulty(at, "interface expected here, not %s", super)
	case !wantsInterface && (super.Kind != Object || super.Class.Kind == syntax.Interface):
		super = faulty(at, "a class is expected here, not %s", super)
	case super.Class.inherits(c):
		super = faulty(at, "cyclic inheritance involving %s", c.Name)
	case super.Class.Has(syntax.Final) && super.Class.Library:
		super = faulty(at, "a subclass of %s is outside the subset; keep one in a field instead", super.Class.Name)
	case super.Class.Has(syntax.Final):
		super = faulty(at, "cannot inherit from final %s", super.Class.Name)
	case wantsInterface:
		c.supers = append(c.supers, super)
		return
	default:
		c.supers[0] = super
		return
	}
	c.supers = append(c.supers, &Type{Kind: Object, Class: c.program.object, problem: super.problem})
}

// isPartial reports whether a supertype has a problem, so that some members may be unknown.
func (c *Class) isPartial() (partial bool) {
	for _, each := range c.lineage() {
		for _, super := range each.supertypes() {
			partial = partial || c.program.used(super).problem != nil
		}
	}
	return partial
}

// lineage lists the class, its superclasses, and then its interfaces.
func (c *Class) lineage() []*Class {
	if supers := c.supertypes(); c.ancestors == nil {
		c.ancestors = []*Class{c}
		for _, super := range supers {
			c.ancestors = set.Add(c.ancestors, super.Class.lineage()...)
		}
	}
	return c.ancestors
}

func (c *Class) inherits(other *Class) bool { return slices.Contains(c.lineage(), other) }

// IsThrowable reports whether the class's objects can be thrown.
func (c *Class) IsThrowable() bool { return c.inherits(c.program.library["Throwable"]) }

// memberClass finds a nested class, inherited or not.
func (c *Class) memberClass(name string, trusted bool) *Class {
	for _, each := range c.lineage() {
		for _, nested := range each.nested {
			if nested.Name == name && (trusted || !nested.Library || nested.Has(syntax.Public) || each.Kind == syntax.Interface) {
				return nested
			}
		}
	}
	return nil
}

// Verify reports what keeps the class from having instances.
func (c *Class) Verify() {
	if c.isPartial() {
		return
	}
	for _, each := range c.lineage() {
		for _, m := range each.enter().methods {
			if m.Has(syntax.Abstract) && c.Implementation(m) == nil {
				c.program.Complain(c.Pos, "%s is not abstract and does not override abstract method %s in %s", c, m.signature(), each)
			}
			// The library's own helpers are final too, and a program cannot see those.
			if sealed := m.Has(syntax.Final) && !m.Has(syntax.Private) && (!each.Library || m.Has(syntax.Public)); sealed && each != c {
				if own := c.Implementation(m); own != nil && own != m && !own.Class.Library {
					c.program.Complain(own.At, "%s in %s cannot override %[1]s in %[3]s, which is final", m.signature(), own.Class, each)
				}
			}
		}
	}
}
