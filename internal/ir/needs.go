package ir

import (
	"slices"
	"strings"

	"example.com/threadlife/spec"
)

// Needs says which of a protocol's optional parts a program could notice. Leaving the others out
// keeps the search small, and changes no verdict and no outcome.
type Needs struct {
	p *Protocol
	// called has each procedure that may run. One that may run on the group is there as group.NAME too.
	called map[string]bool
	// A field is known here by its own name, whoever has it. It is read if anything reads it, and
	// watched if that can happen before every thread has ended.
	read, watched map[string]bool
	// patched has the fields that a user's own lines store to.
	patched map[string]bool
	// kinds has the kinds of thread that the program declares.
	kinds []string
	// pending has what depends on an optional part. Each reports whether that has come to count.
	pending []func() bool
}

// Needs works that out for a program which has some kinds of thread, makes some calls, and asks some
// formulas of its states. The traits that it declares count as calls.
func (p *Protocol) Needs(kinds, calls []string, asked []*Formula) *Needs {
	n := &Needs{p: p, kinds: kinds, called: map[string]bool{}, read: map[string]bool{}, watched: map[string]bool{}, patched: map[string]bool{}}
	for _, f := range asked {
		n.reads(f, "")
	}
	for _, w := range p.Windows {
		n.reads(w.Open, "")
	}
	for _, inv := range p.Invariants {
		p.WalkFields(inv.Formula, func(field string) { n.read[field], n.watched[field] = true, n.watched[field] || !inv.AtRest })
	}
	for _, name := range calls {
		on, procedure := SplitPath(name)
		n.once(func() bool { return n.Procedure(procedure) }, func() { n.call(procedure, on == Group) })
	}
	for i := 0; i < len(n.pending); i++ {
		if try := n.pending[i]; try != nil && try() {
			n.pending[i], i = nil, -1
		}
	}
	return n
}

// once does something as soon as a condition holds.
func (n *Needs) once(holds func() bool, do func()) {
	try := func() bool {
		if !holds() {
			return false
		}
		do()
		return true
	}
	if !try() {
		n.pending = append(n.pending, try)
	}
}

func (n *Needs) call(name string, onGroup bool) {
	key := name
	if onGroup {
		key = Group + "." + name
	}
	if n.called[key] {
		return
	}
	n.called[key], n.called[name] = true, true
	for _, proc := range n.p.Callees(name) {
		if kind, _ := n.p.Overridden(proc.Name); slices.Contains(n.p.Host.Kinds, kind) && !slices.Contains(n.kinds, kind) {
			continue
		}
		for i := range proc.Lines {
			l := &proc.Lines[i]
			n.once(func() bool { return n.Line(l) }, func() { n.line(l, onGroup) })
		}
	}
}

func (n *Needs) line(l *Line, onGroup bool) {
	for _, f := range append([]*Formula{l.Only, l.Await, l.Each}, l.Args...) {
		n.reads(f, "")
	}
	for _, w := range l.Ways {
		n.reads(w.Guard, "")
		n.p.WalkAll(w.Code, func(a *Action) {
			owner, stored := a.Stores()
			if n.reads(a.Value, stored); stored != "" && !l.BuiltIn && l.At.Line != 0 {
				n.patched[stored] = true
			}
			for _, f := range a.Args {
				n.reads(f, "")
			}
			for _, pointer := range strings.Split(owner, ".")[1:] {
				n.read[pointer], n.watched[pointer] = true, true
			}
		})
	}
	if l.Kind == Call {
		n.call(l.Callee, l.On == Group || l.On == "" && onGroup)
	}
}

// reads notes the fields of a formula. If its value only goes into a field, they count if that is stored.
func (n *Needs) reads(f *Formula, into string) {
	if f == nil {
		return
	}
	optional := into != "" && slices.ContainsFunc(n.p.Fields, func(f Field) bool { return f.Optional && f.Name == into })
	n.once(func() bool { return !optional || n.read[into] }, func() {
		n.p.WalkFields(f, func(field string) {
			if field != into {
				n.read[field], n.watched[field] = true, true
			}
		})
	})
}

// Field reports whether a field has to be stored.
func (n *Needs) Field(f *Field) bool { return !f.Optional || n.read[f.Name] }

// Procedure reports whether the program has to make its calls of a procedure.
func (n *Needs) Procedure(name string) bool {
	proc := n.p.Procedures[name]
	return proc == nil || proc.Optional == nil || n.any(proc.Optional.For) || slices.ContainsFunc(proc.Lines, func(l Line) bool { return n.disturbed(&l) })
}

// disturbed reports whether a patch stores to a field that a built-in line tests. The reasons for
// which that line is optional were written without the patch in mind.
func (n *Needs) disturbed(l *Line) (found bool) {
	if !l.BuiltIn || len(n.patched) == 0 {
		return false
	}
	for _, w := range l.Ways {
		n.p.WalkFields(w.Guard, func(field string) { found = found || n.patched[field] })
	}
	return found
}

// Line reports whether a line has to run.
func (n *Needs) Line(l *Line) (needed bool) {
	if l.Optional == nil {
		return true
	}
	for _, w := range l.Ways {
		n.p.WalkAll(w.Code, func(a *Action) {
			_, stored := a.Stores()
			needed = needed || len(l.Optional.For) == 0 && n.read[stored]
		})
	}
	return needed || n.any(l.Optional.For) || n.disturbed(l)
}

func (n *Needs) any(reasons []string) bool {
	return slices.ContainsFunc(reasons, func(reason string) bool {
		if f := n.p.Field(reason); f != nil {
			return n.watched[f.Name]
		}
		return n.called[reason]
	})
}

// Omits reports whether a step is optional, and is left out.
func (n *Needs) Omits(step spec.StepName) bool {
	for _, proc := range n.p.Procedures {
		if i := proc.Place(step); i >= 0 {
			return !n.Line(&proc.Lines[i])
		}
	}
	return false
}

// MakeOptional lets the compiler leave out a step, or a program's calls of a procedure.
func (p *Protocol) MakeOptional(name string, o *Optional) error {
	for _, proc := range p.Procedures {
		edited := *proc
		if i := proc.Place(spec.StepName(name)); i >= 0 {
			edited.Lines = slices.Clone(proc.Lines)
			edited.Lines[i].Optional = o
		} else if proc.Name == name && slices.Contains(p.Host.Skippable, name) {
			edited.Optional = o
		} else {
			continue
		}
		p.Declare(&edited)
		return nil
	}
	_, _, err := p.Find(spec.StepName(name))
	return err
}
