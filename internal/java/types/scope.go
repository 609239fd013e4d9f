package types

import (
	"fmt"
	"slices"
	"strings"

	"example.com/threadlife/internal/java/syntax"
	"example.com/threadlife/spec"
)

// scope is one link in the chain of what a name can mean. A link never changes, so a class can keep its own.
type scope struct {
	parent *scope
	file   *syntax.File
	// trusted says that the code may see the inside of the library.
	trusted bool

	// class is the one whose body begins here, and declared is a local one.
	class, declared *Class
	variables       []*Type
	local           *Local
}

func (s *scope) with(link scope) *scope {
	link.parent, link.file, link.trusted = s, s.file, s.trusted
	return &link
}

func (p *Program) typeVariables(params []syntax.TypeParam) (variables []*Type) {
	for _, param := range params {
		variables = append(variables, &Type{Kind: Variable, name: param.Name, bounds: []*Type{bad}})
	}
	return variables
}

// bind gives type variables their bounds. A bound that is itself still unbound counts as Object, so none leads in a circle.
func (p *Program) bind(variables []*Type, params []syntax.TypeParam, s *scope) {
	for i, v := range variables {
		var bounds []*Type
		for _, spelled := range params[i].Bounds {
			if bound := p.resolve(spelled, s); bound.Erased().Kind == Object {
				bounds = append(bounds, bound)
			}
		}
		v.bounds = slices.Concat(bounds, []*Type{p.object.Type})
	}
}

func faulty(at syntax.Pos, format string, args ...any) *Type {
	return &Type{Kind: Bad, name: "?", problem: &syntax.Problem{At: at, Text: fmt.Sprintf(format, args...)}}
}

// resolve finds a type. It reports nothing: see [Program.used].
func (p *Program) resolve(spelled *syntax.Type, s *scope) *Type {
	switch {
	case spelled.Elem != nil:
		return arrayOf(p.resolve(spelled.Elem, s))
	case primitives[spelled.Name] != nil:
		return primitives[spelled.Name]
	case spelled.Name == "?" && spelled.Args == nil:
		return p.object.Type
	case spelled.Name == "?":
		return p.resolve(spelled.Args[0], s)
	}
	t := p.named(spelled.Name, s)
	if t == nil {
		t = p.unknown(spelled.Pos, spelled.Name, "class", s)
		t.name = spelled.Name
	}
	if t.Kind != Object {
		return t
	}
	t = &Type{Kind: Object, Class: t.Class}
	if spelled.Outer != nil {
		if outer := p.resolve(spelled.Outer, s); outer.Kind == Object {
			t.outer = outer
		}
	} else if c := t.Class; c.instance != nil && c.Outer.variables != nil {
		t.outer = c.Outer.Type
	}
	for _, arg := range spelled.Args {
		if t.Args = append(t.Args, p.resolve(arg, s)); boxes[t.Args[len(t.Args)-1]] != "" {
			return faulty(arg.Pos, "a type argument cannot be %s; write %s", arg.Name, boxes[primitives[arg.Name]])
		}
	}
	return t
}

// named finds the type that a name stands for, with or without dots, or returns nil.
func (p *Program) named(name string, s *scope) *Type {
	words := strings.Split(name, ".")
	t, rest := p.simple(words[0], s), words[1:]
	for i := 1; t == nil && i < len(words); i++ {
		t, rest = p.inPackage(strings.Join(words[:i], "."), words[i], s), words[i+1:]
	}
	for _, word := range rest {
		if t == nil || t.Kind != Object {
			return nil
		}
		t = typeOf(t.Class.memberClass(word, s.trusted))
	}
	return t
}

func typeOf(c *Class) *Type {
	if c == nil {
		return nil
	}
	return c.Type
}

func (p *Program) inPackage(pkg, name string, s *scope) *Type {
	for _, c := range p.classes {
		if c.Name == name && c.Package() == pkg && !s.trusted {
			return c.Type
		}
	}
	if c := p.library[name]; c != nil && c.Package() == pkg && (s.trusted || c.Has(syntax.Public)) {
		return c.Type
	}
	return nil
}

func (p *Program) simple(name string, s *scope) *Type {
	for link := s; link != nil; link = link.parent {
		if i := slices.IndexFunc(link.variables, func(v *Type) bool { return v.name == name }); i >= 0 {
			return link.variables[i]
		}
		if link.declared != nil && link.declared.Name == name {
			return link.declared.Type
		}
		if link.class != nil && link.class.memberClass(name, s.trusted) != nil {
			return link.class.memberClass(name, s.trusted).Type
		}
	}
	if s.trusted {
		return typeOf(p.library[name])
	}
	return p.imported(name, s)
}

// imported finds a class by the file's imports. An import is spelled in full, so it is itself read with none.
func (p *Program) imported(name string, s *scope) *Type {
	bare := &scope{file: &syntax.File{}}
	for _, imp := range s.file.Imports {
		if strings.HasSuffix(imp.Name, "."+name) {
			return p.named(imp.Name, bare)
		}
	}
	places := []string{s.file.Package, "java.lang"}
	for _, imp := range s.file.Imports {
		if owner, onDemand := strings.CutSuffix(imp.Name, ".*"); onDemand {
			places = append(places, owner)
		}
	}
	if c := p.library[name]; c != nil && (s.file.Compact || slices.ContainsFunc(s.file.Imports, func(imp syntax.Import) bool { return imp.Module })) {
		places = append(places, c.Package())
	}
	for _, place := range places {
		if t := p.inPackage(place, name, s); t != nil {
			return t
		}
		if len(s.file.Imports) > 0 && place != "" {
			if t := p.named(place+"."+name, bare); t != nil {
				return t
			}
		}
	}
	return nil
}

// staticImports lists the classes from which the file may take a static member of that name.
func (p *Program) staticImports(name string, s *scope) (classes []*Class) {
	for _, imp := range s.file.Imports {
		if i := strings.LastIndexByte(imp.Name, '.'); imp.Static && i > 0 && (imp.Name[i+1:] == name || imp.Name[i+1:] == "*") {
			if t := p.named(imp.Name[:i], &scope{file: &syntax.File{}}); t != nil {
				classes = append(classes, t.Class)
			}
		}
	}
	return classes
}

// unknown says why a name means nothing: it is outside the subset, it lacks its import, or it is a mistake.
func (p *Program) unknown(at syntax.Pos, name, noun string, s *scope) *Type {
	words := strings.Split(name, ".")
	first := words[max(0, slices.IndexFunc(words, func(word string) bool { return word[0] >= 'A' && word[0] <= 'Z' }))]
	for _, imp := range s.file.Imports {
		if strings.HasSuffix(imp.Name, "."+words[0]) && p.simple(words[0], s) == nil {
			return faulty(at, "%s", outside(imp.Name, words[0]))
		}
	}
	switch c := p.library[first]; {
	case insteadOf(first) != "" || len(words) > 1 && (words[0] == "java" || p.simple(words[0], s) != nil && c != nil):
		return faulty(at, "%s", outside(name, first))
	case c != nil && c.Has(syntax.Public):
		return faulty(at, "cannot find symbol: class %s; add import %s", first, c.BinaryName())
	}
	hint := spec.Suggest(name, p.namesIn(s))
	if hint == "" && noun == "class" {
		hint = "; if it is the JDK's, it is outside the subset, and if it is yours, put it in this file"
	}
	return faulty(at, "cannot find symbol: %s %s%s", noun, name, hint)
}

// namesIn lists what a misspelt name may have been meant to be.
func (p *Program) namesIn(s *scope) (names []string) {
	for name, c := range p.library {
		if c.Has(syntax.Public) {
			names = append(names, name)
		}
	}
	for _, c := range p.classes {
		names = append(names, c.Name)
	}
	for ; s != nil; s = s.parent {
		if s.local != nil {
			names = append(names, s.local.Name)
		}
		if s.class != nil {
			names = append(names, s.class.memberNames()...)
		}
	}
	return names
}

func (c *Class) memberNames() (names []string) {
	for _, each := range c.lineage() {
		for _, f := range each.Class.Fields {
			if !hidden(each, f.Modifiers) {
				names = append(names, f.Name)
			}
		}
		for _, m := range each.Methods {
			if !hidden(each, m.Modifiers) || each.Kind == syntax.Interface {
				names = append(names, m.Name)
			}
		}
		for _, nested := range each.nested {
			if !hidden(each, nested.Modifiers) {
				names = append(names, nested.Name)
			}
		}
	}
	return names
}
