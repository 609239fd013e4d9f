package syntax

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/internal/lex"
	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
)

var (
	// replaceable lists what replace can stand before, besides a step.
	replaceable = []string{"field", "volatile", "ghost", "define", "fragment", "call", "procedure", "invariant", "window"}
	keywords    = append([]string{
		"symbols", "lock", "record", "diagram", "optional", "change", "replace", "before", "after", "drop", "move", "waive",
	}, replaceable...)
)

// declarations reads the rest of the file. It reports whether no declaration was lost to a syntax
// error, since whatever uses a lost one would be reported too.
func (p *parser) declarations() (whole bool) {
	whole = true
	for p.SkipLines(); p.Peek().Text != lex.EndOfFile && len(p.errors) <= maxErrors; p.SkipLines() {
		if began := p.Next; !p.try(func() { p.declaration(); p.endOfLine() }) {
			whole = false
			p.skip(began, func() bool { return slices.Contains(keywords, p.Peek().Text) })
		}
	}
	return whole
}

// heading is what a declaration begins with.
type heading struct {
	doc      string
	replaces bool
}

func (p *parser) declaration() {
	first := p.Word("a declaration")
	keyword, h := first.Text, heading{doc: p.doc(first)}
	if h.replaces = keyword == "replace" && slices.Contains(replaceable, p.Peek().Text) && p.Ahead(1).Text != "."; h.replaces {
		keyword = p.Take().Text
	}
	switch keyword {
	case "symbols":
		p.list(p.symbol)
	case "lock":
		p.lock(h)
	case "record":
		p.record(h)
	case "field", "volatile", "ghost":
		p.field(h, ir.Class(keyword))
	case "define":
		p.define(h)
	case "fragment":
		p.fragment(h)
	case "call", "procedure":
		p.procedure(h, keyword == "call")
	case "invariant":
		p.invariant(h)
	case "window":
		p.window(h)
	case "diagram":
		p.list(p.drawn)
	default:
		p.edit(first)
	}
}

// check holds a declaration to saying whether it takes the place of another.
func (p *parser) check(h heading, name lex.Token, exists bool, others []string) {
	if exists && !h.replaces {
		p.report(name.At, fmt.Errorf("%s is declared twice; to change it, write replace before this", name.Text))
	} else if !exists && h.replaces {
		p.report(name.At, fmt.Errorf("there is no %s to replace%s", name.Text, spec.Suggest(name.Text, others)))
	}
}

// put replaces an item of a list, or appends it if the old one is nil.
func put[T any](list *[]T, old *T, item T) {
	if old == nil {
		*list = append(*list, item)
	} else {
		*old = item
	}
}

func (p *parser) newWord(what string) lex.Token {
	t := p.Word(what)
	if ir.IsObjectWord(t.Text) || p.IsKind(t.Text) || slices.Contains(p.Host.Numbers, t.Text) || t.Text == ir.Result || t.Text == ir.Arg {
		p.report(t.At, fmt.Errorf("%s already has a meaning; choose another name", t.Text))
	}
	return t
}

func (p *parser) symbol() { p.Symbols = set.Add(p.Symbols, spec.Value(p.newWord("a symbol").Text)) }

func (p *parser) lock(h heading) {
	t := p.path("a lock")
	d := ir.LockDeclaration{Name: ir.Lock(t.Text), Doc: h.doc, At: t.At}
	if d.Name != d.Name.Declared() {
		lex.Fail(t.At, "a lock is global, or is one that every object has; did you mean %q?", d.Name.Declared())
	}
	if p.Accept("contended") {
		p.Expect("by")
		d.Contended = p.Hyphenated("a procedure").Text
	}
	if p.Lock(d.Name) != nil {
		p.report(t.At, fmt.Errorf("the lock %s is declared twice", d.Name))
	}
	p.Locks = append(p.Locks, d)
}

func (p *parser) record(h heading) {
	r := ir.Record{Name: p.newWord("a record's name").Text, Doc: h.doc}
	if p.Peek().Text == "(" {
		r.Params = p.parameters()
	}
	p.Records = append(p.Records, r)
}

func (p *parser) field(h heading, class ir.Class) {
	t := p.path("a field such as t.started")
	f := ir.Field{Doc: h.doc, At: t.At, Class: class}
	if f.Scope, f.Name = ir.SplitPath(t.Text); (!ir.IsObjectWord(f.Scope) || f.Scope == ir.Picked) && p.Record(f.Scope) == nil {
		lex.Fail(t.At, "a field's name begins with t., self., group., vm. or a record that is declared above%s",
			spec.Suggest(f.Scope, set.Names(p.Records, func(r ir.Record) string { return r.Name })))
	}
	p.Expect("=")
	if p.SkipLines(); p.startsNew() {
		f.New = new(p.construct(""))
	} else {
		f.Initial = p.formula()
	}
	if p.Accept("in") {
		f.Min = p.formula()
		p.Expect("..")
		f.Max = p.formula()
	}
	if p.Accept("guarded") {
		p.Expect("by")
		f.Guard = ir.Lock(p.path("a lock").Text)
	}
	old := p.Field(t.Text)
	p.check(h, t, old != nil, set.Names(p.Fields, func(f ir.Field) string { return f.Path() }))
	if old != nil {
		f.Optional, f.Doc = old.Optional, cmp.Or(f.Doc, old.Doc)
	}
	put(&p.Fields, old, f)
}

// stated reads the colon and the formula that end a declaration.
func (p *parser) stated() *ir.Formula {
	p.Expect(":")
	p.SkipLines()
	return p.formula()
}

func (p *parser) define(h heading) {
	t := p.path("the name of a definition")
	if p.Accept("(") {
		p.Expect(")")
		t.Text += "()"
	}
	_, exists := p.Definitions[t.Text]
	p.check(h, t, exists, slices.Collect(maps.Keys(p.Definitions)))
	p.Definitions[t.Text] = ir.Definition{Formula: p.stated(), Doc: h.doc, At: t.At}
}

func (p *parser) invariant(h heading) {
	t := p.Hyphenated("the invariant's name")
	inv := ir.Invariant{Invariant: spec.Invariant{Name: spec.InvariantName(t.Text), Doc: h.doc}, At: t.At}
	if inv.Name != spec.Progress {
		if p.Accept("of") {
			inv.Of = p.Word("a record").Text
		}
		if inv.AtRest = p.Accept("at"); inv.AtRest {
			p.Expect("rest")
		}
		inv.Formula = p.stated()
		inv.Holds, inv.Doc = inv.Formula.Text, cmp.Or(inv.Doc, string(inv.Formula.Text))
	}
	old := p.Invariant(inv.Name)
	p.check(h, t, old != nil, set.Names(p.Invariants, func(inv ir.Invariant) string { return string(inv.Name) }))
	put(&p.Invariants, old, inv)
}

func (p *parser) window(h heading) {
	t := p.Peek()
	t.Text = p.phrase(":")
	old := p.Window(t.Text)
	p.check(h, t, old != nil, set.Names(p.Windows, func(w ir.Window) string { return w.Name }))
	put(&p.Windows, old, ir.Window{Name: t.Text, Doc: h.doc, At: t.At, Open: p.stated()})
}

func (p *parser) drawn() {
	t := p.path("a field such as t.started")
	if f := p.Field(t.Text); f == nil || !ir.IsThreadWord(f.Scope) {
		p.report(t.At, p.UnknownField(t.Text))
	} else {
		p.Drawn = set.Add(slices.Clip(p.Drawn), f.Name)
	}
}

func (p *parser) fragment(h heading) {
	t := p.Word("the fragment's name")
	p.check(h, t, p.Fragments[t.Text] != nil, slices.Collect(maps.Keys(p.Fragments)))
	f := &ir.Fragment{Name: t.Text, Doc: h.doc, At: t.At, Params: p.parameters()}
	p.Expect("{")
	p.separators()
	for p.atKeyword("local") {
		f.Locals = append(f.Locals, p.locals()...)
		p.separators()
	}
	f.Code, p.Fragments[f.Name] = p.restOfBlock(), f
}

func (p *parser) procedure(h heading, public bool) {
	t := p.dotted("the procedure's name")
	on, name := ir.SplitPath(t.Text)
	if p.IsKind(on) || on == ir.Group {
		name = ir.Override(on, name)
	} else if on != "" && on != ir.Subject {
		lex.Fail(t.At, "a procedure belongs to t, group, a kind of thread or a record that is declared above, and %s is none of those%s",
			on, spec.Suggest(on, slices.Concat(p.Host.Kinds, set.Names(p.Records, func(r ir.Record) string { return r.Name }))))
	}
	if slices.Contains(p.Host.Blocks, name) {
		p.report(t.At, fmt.Errorf("the scenario supplies %s; choose another name", name))
	}
	t.Text = name
	p.check(h, t, p.Procedures[name] != nil, p.Order)
	proc := ir.Procedure{Name: name, Doc: h.doc, At: t.At, Public: public, OnObject: on != "", Params: p.parameters()}
	if old := p.Procedures[name]; old != nil {
		proc.Optional = old.Optional
	}
	proc.Lines, proc.Locals = p.lines(name)
	p.Declare(proc.With(proc.Lines))
}
