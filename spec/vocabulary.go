package spec

import (
	"cmp"
	"slices"

	"github.com/dustin/go-humanize/english"

	"example.com/threadlife/internal/lex"
)

// Vocabulary is what some protocols add to the language of scenarios. The built-in ones add nothing.
type Vocabulary struct {
	// VMs has the protocols' names, for vms and on.
	VMs     []VM
	Symbols []Value
	// Records has the number of arguments of each kind of object that a scenario can declare.
	Records map[string]int
	// A block can make Calls, and a claim can ask Queries.
	Calls, Queries []Signature
}

// Signature says how a protocol's own call is made.
type Signature struct {
	Op Op
	// On is what it is called on: "t" for a declared thread, "group", the name of a record, or nothing.
	On        string
	Arguments int
}

// Object is one of a protocol's records, as a scenario declares it: Latch done(2).
type Object struct {
	Name, Record string
	Args         []Value
}

// object reads the declaration of an object, if its first word names a record.
func (p *scenarioParser) object(record lex.Token) bool {
	want, known := p.Vocabulary.Records[record.Text]
	if !known {
		return false
	}
	o, first := Object{Record: record.Text, Name: p.newName()}, p.Next-1
	p.Next = first
	e := p.Operand()
	if e.Name != o.Name || len(e.Args) != want {
		lex.Fail(record.At, "a %s is declared by its name and %s", o.Record, english.Plural(want, "argument", ""))
	}
	for _, arg := range e.Args {
		o.Args = append(o.Args, Value(arg.String()))
	}
	p.Objects = append(p.Objects, o)
	p.afterDeclarations = append(p.afterDeclarations, func() { p.checkArguments(e.Args, nil) })
	return true
}

func (p *scenarioParser) objectNamed(name string) *Object {
	if i := slices.IndexFunc(p.Objects, func(o Object) bool { return o.Name == name }); i >= 0 {
		return &p.Objects[i]
	}
	return nil
}

// isValue reports whether a word is a constant. The scenario's own names hide a protocol's symbols.
func (p *scenarioParser) isValue(word string) bool {
	symbol := slices.Contains(p.Vocabulary.Symbols, Value(word)) || slices.Contains(virtualStates, word)
	return Value(word).Known() || symbol && !p.declared[word] && !slices.Contains(p.Registers, word)
}

// isReference reports whether a word names an object that a protocol's own call could take or yield.
func (p *scenarioParser) isReference(word string) bool {
	return p.Vocabulary.VMs != nil && (p.objectNamed(word) != nil || p.Thread(word) != nil)
}

func (p *scenarioParser) checkArguments(args []*Expr, registers []string) {
	for _, arg := range args {
		switch {
		case arg.Op == Literal:
		case arg.Op != Name || p.Variable(arg.Name) != nil:
			lex.Fail(arg.at, "an argument is a value, an object or a register; put %s in a register first", arg)
		case !p.isValue(arg.Name) && !p.isReference(arg.Name) && !slices.Contains(registers, arg.Name):
			p.failUnknown(arg)
		}
	}
}

func (p *scenarioParser) checkOwnCall(e *Expr, c Call, own []Signature) {
	on := c.Target
	if o := p.objectNamed(on); o != nil {
		on = o.Record
	} else if t := p.Thread(on); t != nil && t.Kind != Actor {
		on = "t"
	} else if on != "" && Value(on) != Group {
		on = "?"
	}
	ops := spokenOps()
	var meant *Signature
	for _, sig := range own {
		if ops = append(ops, sig.Op); sig.Op == c.Op && (meant == nil || sig.On == on) {
			meant = &sig
		}
	}
	switch {
	case meant == nil && slices.ContainsFunc(p.Vocabulary.Calls, func(sig Signature) bool { return sig.Op == c.Op }):
		lex.Fail(e.at, "a claim may only ask, and %s is no query; the protocol can define one", e)
	case meant == nil:
		lex.Fail(e.at, "unknown call %s() (docs/scenarios.md lists the calls)%s", e.Name, Suggest(c.Op, ops))
	case meant.On != on:
		subject := map[string]string{"": "nothing", "t": "a declared thread", "group": "group"}[meant.On]
		lex.Fail(e.at, "%s is called on %s%s", c.Op, cmp.Or(subject, "a "+meant.On), p.suggest(c.Target))
	case meant.Arguments != len(e.Args):
		lex.Fail(e.at, "%s takes %s", e.Name, english.Plural(meant.Arguments, "argument", ""))
	}
}
