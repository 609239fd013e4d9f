package statemachine

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/internal/resolve"
	"example.com/threadlife/statemachine/internal/syntax"
	"example.com/threadlife/statemachine/internal/threads"
)

// Protocol is a runtime's steps, the fields that they use and the promises that they make.
// It never changes once built.
type Protocol struct {
	handle
	form      *ir.Protocol
	unmutated *Protocol
}

// handle lends the form to the checker of Java programs, which interprets it.
type handle = ir.Handle

func wrap(form *ir.Protocol, unmutated *Protocol) *Protocol {
	return &Protocol{form.Handle(), form, unmutated}
}

// Window names a span of steps in which two views of a thread disagree.
type Window struct {
	Name string
	// Open holds for a thread t while the window is open.
	Open spec.Formula
}

// Parse reads a protocol's text. base finds the protocol that it extends, or that it is like.
// The error has a line for each mistake, with its file, line and column.
func Parse(file string, r io.Reader, base func(spec.VM) (*Protocol, error)) (*Protocol, error) {
	form, err := syntax.Parse(file, r, threads.Host, func(name spec.VM) (*ir.Protocol, error) {
		p, err := base(name)
		if err != nil {
			return nil, err
		}
		return p.form, nil
	})
	if err != nil {
		return nil, err
	}
	return wrap(form, nil), nil
}

// New builds a protocol from nothing.
func New(name spec.VM, edits ...Edit) (*Protocol, error) {
	return wrap(ir.Empty(threads.Host), nil).With(name, edits...)
}

// With derives a protocol from p. An error names each step or field that is malformed. A likely
// mistake that leaves the protocol able to run is no error: see [Machine.Warnings].
func (p *Protocol) With(name spec.VM, edits ...Edit) (*Protocol, error) {
	form := p.form.Derive(name)
	form.Strict, form.Like = false, ""
	if err := Together(edits...).apply(form); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	imply(form)
	var all []error
	for _, err := range resolve.Check(form) {
		all = append(all, fmt.Errorf("%s: %w", name, err))
	}
	if all != nil {
		return nil, errors.Join(all...)
	}
	return wrap(form, nil), nil
}

// Mutate applies mutations in order. The result keeps p's name.
func (p *Protocol) Mutate(mutations ...spec.Mutation) (*Protocol, error) {
	if len(mutations) == 0 {
		return p, nil
	}
	for _, m := range mutations {
		if _, _, _, err := m.Parts(); err != nil {
			return nil, err
		}
	}
	form, err := p.form.Mutant(mutations...)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.Name(), err)
	}
	return wrap(form, p.Unmutated()), nil
}

// Name is the name that claims and reports know the protocol by.
func (p *Protocol) Name() spec.VM { return p.form.Name }

// Like is the built-in VM that a file's protocol derives from, if it derives from one.
func (p *Protocol) Like() spec.VM { return p.form.Like }

// Unmutated is the protocol before [Protocol.Mutate].
func (p *Protocol) Unmutated() *Protocol { return cmp.Or(p.unmutated, p) }

// Mutations lists what [Protocol.Mutate] has applied.
func (p *Protocol) Mutations() []spec.Mutation { return slices.Clone(p.form.Mutations) }

// Changes lists the descriptions of the changes that derived p from the protocol before it.
func (p *Protocol) Changes() []string { return slices.Clone(p.form.Changes) }

// Invariants lists the protocol's promises. Progress is promised whether listed or not.
func (p *Protocol) Invariants() (invariants []spec.Invariant) {
	for _, inv := range p.form.Invariants {
		invariants = append(invariants, inv.Invariant)
	}
	return invariants
}

// Windows lists the windows that the protocol watches for.
func (p *Protocol) Windows() (windows []Window) {
	for _, w := range p.form.Windows {
		windows = append(windows, Window{w.Name, w.Open.Text})
	}
	return windows
}

// Operations lists the names of the operations, sorted.
func (p *Protocol) Operations() []string { return p.form.ProcedureNames() }

// Lines lists the steps and calls of an operation, in order.
func (p *Protocol) Lines(operation string) (lines []Line) {
	if proc := p.form.Procedures[operation]; proc != nil {
		for _, l := range proc.Lines {
			if l.Named() {
				lines = append(lines, Line{form: l, of: proc, in: p.form})
			}
		}
	}
	return lines
}

// Mutants lists the small mutations of an operation: each line dropped, each lock removed, and
// each line swapped with the next.
func (p *Protocol) Mutants(operation string) []spec.Mutation {
	if proc := p.form.Procedures[operation]; proc != nil {
		return proc.Mutants()
	}
	return nil
}

// OnlyReads reports whether an operation is sure to leave the state as it was: it writes no field,
// takes no lock, touches no native record, never waits, and calls nothing.
func (p *Protocol) OnlyReads(operation string) bool {
	proc := p.form.Procedures[operation]
	return proc == nil || p.form.OnlyReads(proc)
}

// Text spells the protocol as one file that [Parse] reads.
// Given an operation, it spells only that, as a patch that puts it in its own place.
func (p *Protocol) Text(operation string) (string, error) {
	if operation == "" {
		return syntax.Print(p.form), nil
	}
	proc, err := p.form.Procedure(operation)
	if err != nil {
		return "", fmt.Errorf("%s: %w", p.Name(), err)
	}
	return syntax.PrintProcedure(p.form, proc), nil
}

// Vocabulary is what the protocols' names, calls, records and symbols add to the language of scenarios.
func Vocabulary(protocols ...*Protocol) spec.Vocabulary {
	forms := make([]*ir.Protocol, len(protocols))
	for i, p := range protocols {
		forms[i] = p.form
	}
	return threads.Vocabulary(forms...)
}
