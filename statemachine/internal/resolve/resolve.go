// Package resolve checks that every name in a protocol has a meaning, and looks for likely mistakes.
//
// A slip is a mistake that still leaves a protocol that can run, although not the one that was meant.
// In a strict protocol, which is all text, it is an error. The Go builder's protocols have to keep
// working, so there it becomes a warning.
package resolve

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/internal/lex"
	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
)

// Check returns every error that it finds, and notes the slips in the protocol.
func Check(p *ir.Protocol) []*lex.Error {
	c := &checker{Protocol: p}
	p.Slips = nil
	p.Seal()
	for _, l := range p.Locks {
		c.about("lock "+string(l.Name), l.At)
		if l.Contended != "" {
			c.callee(l.Contended)
		}
	}
	for i := range p.Fields {
		c.field(&p.Fields[i])
	}
	for _, name := range slices.Sorted(maps.Keys(p.Definitions)) {
		c.about("definition "+name, p.Definitions[name].At)
		c.definition(name)
	}
	for _, w := range p.Windows {
		c.about("window "+w.Name, w.At)
		c.required(w.Open)
	}
	for _, inv := range p.Invariants {
		c.invariant(inv)
	}
	for _, name := range slices.Sorted(maps.Keys(p.Fragments)) {
		c.fragment(p.Fragments[name])
	}
	named := map[spec.StepName]*ir.Line{}
	for _, name := range p.Order {
		c.procedure(p.Procedures[name], named)
	}
	return c.errors
}

// Question checks a formula that is to be asked of states.
func Question(p *ir.Protocol, f *ir.Formula) error {
	c := &checker{Protocol: p, subject: string(f.Source()), inStep: true, inInvariant: true}
	if c.required(f); c.errors != nil {
		return errors.Unwrap(c.errors[0].Err)
	}
	return nil
}

type checker struct {
	*ir.Protocol
	errors []*lex.Error

	// A message names its place in a file, or else its subject.
	subject string
	at      lex.Position
	// constants are the parameters in hand, and locals the names that may be assigned.
	constants, locals []string
	// inStep says that a formula is part of a line, and inInvariant that it may speak of the state before.
	inStep, inInvariant bool
	// proc is nil in a fragment.
	proc *ir.Procedure
}

func (c *checker) about(subject string, at lex.Position) {
	*c = checker{Protocol: c.Protocol, errors: c.errors, subject: subject, at: at}
}

func (c *checker) problem(format string, args ...any) *lex.Error {
	if c.at.Line == 0 {
		return &lex.Error{Err: fmt.Errorf("%s: %w", c.subject, fmt.Errorf(format, args...))}
	}
	return &lex.Error{At: c.at, Err: fmt.Errorf(format, args...)}
}

func (c *checker) fail(format string, args ...any) {
	c.errors = append(c.errors, c.problem(format, args...))
}

func (c *checker) slip(format string, args ...any) {
	if c.Strict {
		c.fail(format, args...)
	} else {
		c.Slips = set.Add(c.Slips, c.problem(format, args...).Error())
	}
}

// within makes messages name a place, if there is one, until the returned function is called.
func (c *checker) within(at lex.Position) (restore func()) {
	outer := c.at
	if at.Line != 0 {
		c.at = at
	}
	return func() { c.at = outer }
}

func (c *checker) field(f *ir.Field) {
	c.about("field "+f.Path(), f.At)
	if r := c.Record(f.Scope); r != nil {
		c.declare(r.Params, nil)
	}
	if f.Initial == nil && f.New == nil || (f.Min == nil) != (f.Max == nil) {
		c.fail("it needs an initial value, and both ends of a range or neither")
	}
	if f.Name == ir.KindField {
		c.slip("every object has a kind already; give the field another name")
	}
	c.formulas(f.Initial, f.Min, f.Max)
	if f.New != nil {
		c.construct(f.New)
	}
	if owner, _ := f.Guard.Split(); owner != "" && !ir.IsObjectWord(owner) || owner == ir.Picked {
		c.fail("a guard is a global lock, or one of t, group or vm")
	} else if f.Guard != "" {
		c.lock(f.Guard)
	}
	if f.Guard != "" && f.Class == ir.Ghost {
		c.fail("a ghost has no guard, since the real runtime does not keep it")
	}
}

func (c *checker) definition(name string) {
	scope, short := ir.SplitPath(name)
	switch {
	case !c.Strict:
	case scope == "":
		c.declare([]string{strings.TrimSuffix(short, "()")}, nil)
		c.constants = nil
	case c.Field(name) != nil:
		c.fail("%s is a field already; give the definition another name", name)
	case scope != ir.Subject && scope != ir.Group && scope != ir.Global && c.Record(scope) == nil:
		c.fail("a definition belongs to t, group, vm or a record, and %s is none of those", scope)
	}
	c.inStep, c.inInvariant = true, true // that depends on where it is used
	c.required(c.Definitions[name].Formula)
}

func (c *checker) invariant(inv ir.Invariant) {
	c.about("invariant "+string(inv.Name), inv.At)
	if inv.Name == spec.Progress {
		return
	}
	c.inInvariant = true
	c.required(inv.Formula)
	if inv.Of != "" {
		c.record(inv.Of)
		return
	}
	if c.SpeaksOf(inv.Formula, ir.Self) {
		return
	}
	var missed []string
	c.WalkNames(inv.Formula, func(e *spec.Expr) {
		if f := c.Field(e.Name); f != nil && f.Scope == ir.Self {
			missed = set.Add(missed, f.Name)
		}
	})
	for _, name := range missed {
		c.slip("actors have the field %s too, but an invariant about t is never judged for an actor; write self in place of t", name)
	}
}

func (c *checker) record(name string) *ir.Record {
	var names []string
	for _, r := range c.Records {
		names = append(names, r.Name)
	}
	if c.Record(name) == nil {
		c.fail("unknown record %s%s", name, spec.Suggest(name, names))
	}
	return c.Record(name)
}

// declare brings parameters and locals into scope.
func (c *checker) declare(params, locals []string) {
	c.constants, c.locals = params, locals
	all := slices.Concat(params, locals)
	for i, name := range all {
		_, defined := c.Definitions[name]
		switch {
		case !c.Strict:
		case c.isReserved(name) && (name != ir.Arg || i > 0 || params == nil) || defined && c.subject != "definition "+name:
			c.fail("%s already has a meaning; choose another name", name)
		case slices.Contains(all[:i], name):
			c.fail("%s is declared twice", name)
		}
	}
}

func (c *checker) isReserved(name string) bool {
	return c.IsConstant(name) || ir.IsObjectWord(name) || name == ir.Arg || slices.Contains(c.Host.Numbers, name)
}
