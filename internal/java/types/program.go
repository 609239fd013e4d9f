// Package types gives a Java file its meaning. It resolves names, chooses overloads, infers type
// arguments, and turns each method into a tree of a few kinds of [Node].
//
// It does all of that on demand, so code that a program never reaches may lie outside the subset.
// Types are compared by their erasures. Generic types serve only to find members and overloads.
package types

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/threadlife/internal/java/syntax"
)

// Program is one file, with the library that it runs on.
type Program struct {
	// library has the library's top-level classes by their simple names, which are unique.
	library map[string]*Class
	classes []*Class
	object  *Class

	problems []syntax.Problem
	// captures has each use of a local from a lambda or a class, which Java allows only if it never changes.
	captures []capture
	// yields remembers whether a lambda or a method reference gives a value.
	yields map[syntax.Expr]bool
	// targeted has the arguments that cannot be checked without their parameter's type, with their own erased types.
	targeted map[syntax.Expr]*Type
}

type capture struct {
	local *Local
	at    syntax.Pos
}

// New declares the classes of a file and of the library.
func New(file *syntax.File, library []*syntax.File) *Program {
	p := &Program{library: map[string]*Class{}, yields: map[syntax.Expr]bool{}, targeted: map[syntax.Expr]*Type{}}
	for _, f := range library {
		for _, decl := range f.Classes {
			p.library[decl.Name] = p.declare(decl, &scope{file: f, trusted: true}, nil)
		}
	}
	p.object = p.library["Object"]
	for _, decl := range file.Classes {
		if slices.ContainsFunc(p.classes, func(c *Class) bool { return c.Name == decl.Name }) {
			p.Complain(decl.Pos, "duplicate class: %s", decl.Name)
		}
		p.classes = append(p.classes, p.declare(decl, &scope{file: file}, nil))
	}
	return p
}

// Library finds a class of the library.
func (p *Program) Library(name string) *Class { return p.library[name] }

// Complain records a problem.
func (p *Program) Complain(at syntax.Pos, format string, args ...any) {
	p.problems = append(p.problems, syntax.Problem{At: at, Text: fmt.Sprintf(format, args...)})
}

// Problems lists those of all that has been asked for so far, in the order of the file.
func (p *Program) Problems() []syntax.Problem {
	for _, c := range p.captures {
		if c.local.changes {
			p.Complain(c.at, "local variables referenced from a lambda or an inner class must be final or effectively final: %s", c.local.Name)
		}
	}
	p.captures = nil
	slices.SortStableFunc(p.problems, func(a, b syntax.Problem) int {
		return cmp.Or(cmp.Compare(a.At.Line, b.At.Line), cmp.Compare(a.At.Column, b.At.Column))
	})
	return slices.CompactFunc(slices.Clone(p.problems), func(a, b syntax.Problem) bool { return a.At.Line == b.At.Line && a.Text == b.Text })
}

// Main finds the method at which a run begins: that of the class which is named like the file, or else the first.
func (p *Program) Main(file string) (main *Method) {
	all := slices.Clone(p.classes)
	for i := 0; i < len(all); i++ {
		all = append(all, all[i].nested...)
		var found *Method
		for _, m := range all[i].methodsNamed("main") {
			takesText := len(m.Params) == 1 && m.Params[0].Kind == Array && m.Params[0].Elem.is(p.library["String"])
			if m.Result.Kind == Void && !m.Has(syntax.Private) && (takesText || len(m.Params) == 0 && found == nil) {
				found = m
			}
		}
		if found != nil && (main == nil || all[i].Name == file) {
			main = found
		}
	}
	if main == nil {
		p.Complain(syntax.Pos{Line: 1, Column: 1}, "there is no method main; add public static void main(String[] args)")
	}
	return main
}

// Entry is a static method without parameters that calls main as the launcher does.
func (p *Program) Entry(main *Method) *Method {
	entry := &Method{Class: p.library["Model"], Name: "main", Modifiers: syntax.Static, Result: void, Synthetic: true}
	entry.check = func() *Node {
		c := p.checker(entry, main.Class.inside)
		c.catching = append(c.catching, p.object.Type)
		var args []*Node
		if !main.Has(syntax.Static) {
			args = append(args, c.construct(main.At, main.Class.Type, nil, nil, nil))
		}
		if len(main.Params) > 0 {
			args = append(args, &Node{Op: NewArray, Type: main.Params[0], Args: []*Node{constant(integer, 0)}})
		}
		return seq(&Node{Op: Call, Type: void, Method: main, Args: args}, statement(Return, main.At))
	}
	return entry
}
