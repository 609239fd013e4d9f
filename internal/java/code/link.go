package code

import (
	"slices"
	"strings"

	"example.com/threadlife/internal/java/syntax"
	"example.com/threadlife/internal/java/types"
)

// linker follows calls from the roots. A dispatch reaches the methods of those classes that the
// program makes objects of, and that fit the receiver's static type.
type linker struct {
	*Program
	source    *types.Program
	entry     *types.Method
	methods   map[*types.Method]*Method
	classes   map[*types.Class]*Class
	fields    map[*types.Field]*Field
	selectors []selector
}

type selector struct {
	method   *types.Method
	receiver *types.Type
}

var roots = []string{
	"Model.launch", "Thread.main", "Model.nullPointer", "Model.outOfBounds", "Model.divisionByZero", "Model.badCast", "Model.badSize", "Model.badStore",
}

// Compile compiles a program whose file has some name, or else lists all of its problems.
func Compile(source *types.Program, name string) (*Program, []syntax.Problem) {
	l := &linker{
		Program: &Program{Roots: map[string]*Method{}, Reached: map[string]bool{}, Main: source.Main(name)},
		source:  source, methods: map[*types.Method]*Method{}, classes: map[*types.Class]*Class{}, fields: map[*types.Field]*Field{},
	}
	if l.Main == nil {
		return nil, source.Problems()
	}
	l.entry = source.Entry(l.Main)
	made := func(name string) *Class { return l.instantiate(l.class(source.Library(name).Type)) }
	l.Object, l.String, l.Class, l.Thread = made("Object"), made("String"), made("Class"), made("Thread")
	for _, root := range roots {
		class, method, _ := strings.Cut(root, ".")
		l.Roots[root] = l.method(source.Library(class).Method(method))
	}
	for i := 0; i < len(l.Methods); i++ { //nolint:intrange // the list grows
		if m := l.Methods[i]; !m.Has(syntax.Native) || m.Written {
			l.emit(m)
		}
	}
	l.refuseRecursion()
	if problems := source.Problems(); len(problems) > 0 {
		return nil, problems
	}
	for _, m := range l.Methods {
		l.answerQuestions(m)
		l.checkFlow(m)
	}
	return l.Program, source.Problems()
}

func (l *linker) method(m *types.Method) *Method {
	if m.Class.Library && m.String() == "Model.main" {
		m = l.entry
	}
	if l.methods[m] == nil {
		compiled := &Method{Method: m, ID: len(l.Methods), Arity: len(m.Params), Written: !m.Class.Library && !m.Synthetic}
		if !m.Has(syntax.Static) {
			compiled.Arity++
		}
		l.methods[m], l.Methods = compiled, append(l.Methods, compiled)
		l.Reached[m.String()] = l.Reached[m.String()] || m.Class.Library
	}
	return l.methods[m]
}

func (l *linker) class(t *types.Type) *Class {
	if t = t.Erased(); t.Kind != types.Object {
		return l.array(t)
	}
	if c := l.classes[t.Class]; c != nil {
		return c
	}
	c := &Class{Type: t.Class.Type, Thread: t.Extends(l.source.Library("Thread").Type)}
	if super := t.Class.Super(); super != nil {
		c.Fields = slices.Clone(l.class(super.Type).Fields)
	}
	c.ID, l.classes[t.Class], l.Classes = len(l.Classes), c, append(l.Classes, c)
	for _, f := range t.Class.Fields() {
		list := &c.Fields
		if f.Has(syntax.Static) {
			list = &c.Statics
		}
		l.fields[f] = newField(f, c, len(*list))
		*list = append(*list, l.fields[f])
	}
	return c
}

func (l *linker) array(t *types.Type) *Class {
	if i := slices.IndexFunc(l.Classes, func(c *Class) bool { return types.Same(c.Type, t) }); i >= 0 {
		return l.Classes[i]
	}
	c := &Class{Type: t}
	if t.Kind == types.Array && t.Elem.IsReference() {
		c.Elem = l.class(t.Elem)
	}
	c.ID, l.Classes = len(l.Classes), append(l.Classes, c)
	return c
}

// initialized notes that a class may come to be initialized.
func (l *linker) initialized(t *types.Class) *Class {
	c := l.class(t.Type)
	if m := t.Initializer(); m != nil {
		c.Initializer = l.method(m)
	}
	return c
}

func (l *linker) instantiate(c *Class) *Class {
	if !c.instantiated {
		c.instantiated = true
		c.Class.Verify()
		for _, s := range l.selectors {
			l.implement(c, s)
		}
	}
	return c
}

func (l *linker) selector(m *types.Method, receiver *types.Type) int {
	if i := slices.IndexFunc(l.selectors, func(s selector) bool { return s.method == m && types.Same(s.receiver, receiver) }); i >= 0 {
		return i
	}
	l.selectors = append(l.selectors, selector{m, receiver})
	for _, c := range l.Classes {
		if c.instantiated {
			l.implement(c, selector{m, receiver})
		}
	}
	return len(l.selectors) - 1
}

func (l *linker) implement(c *Class, s selector) {
	var compiled *Method
	if c.Extends(s.receiver) || c == l.Object && s.method.Class == c.Class { // arrays use Object's methods
		if m := c.Class.Implementation(s.method); m != nil {
			compiled = l.method(m)
		}
	}
	c.Methods = append(c.Methods, compiled)
}

// answerQuestions replaces each Model.calls("Class.method") with its answer.
func (l *linker) answerQuestions(m *Method) {
	for i := range m.Code {
		if in := &m.Code[i]; in.Op == Call && in.Method.Class.Library && in.Method.String() == "Model.calls" {
			in.Op, in.B, in.Number = Set, None, types.Truth(l.Reached[in.Node.Args[0].Text.String()])
		}
	}
}

// refuseRecursion finds the methods that call themselves by name. The machine stops any other recursion.
func (l *linker) refuseRecursion() {
	const inProgress, done = 1, 2
	marks := map[*Method]int{}
	var visit func(*Method)
	visit = func(m *Method) {
		marks[m] = inProgress
		for _, in := range m.Code {
			if in.Op != Call && in.Op != Dispatch {
				continue
			}
			switch callee := l.methods[in.Node.Method]; {
			case callee == nil || !callee.Written:
			case marks[callee] == inProgress:
				l.source.Complain(in.Node.At, "recursion is outside the subset, and this call leads back to %s; write a loop", callee)
			case marks[callee] != done:
				visit(callee)
			}
		}
		marks[m] = done
	}
	for _, m := range l.Methods {
		if m.Written && marks[m] != done {
			visit(m)
		}
	}
}
