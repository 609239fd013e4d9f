package statemachine

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/threadlife/spec"
)

// Protocol is a runtime's steps, the fields that they use and the promises that they make.
// It never changes once built.
type Protocol struct {
	name       spec.VM
	fields     []field
	macros     map[string]spec.Formula
	symbols    []spec.Value
	operations map[string][]slot
	invariants []spec.Invariant
	windows    []Window
	changes    []string
	mutations  []spec.Mutation

	parsed map[string]*operation
}

// slot is a place in an operation. A goto aims at the place, so the label stays when its line
// is swapped or dropped.
type slot struct {
	label   spec.StepName
	line    Line
	dropped bool
}

type field struct {
	scope, name       string
	initial, min, max spec.Formula
}

// Window names a span of steps in which two views of a thread disagree.
type Window struct {
	Name string
	// Open holds for a thread t while the window is open.
	Open spec.Formula
}

// New builds a protocol from nothing.
func New(name spec.VM, edits ...Edit) (*Protocol, error) {
	empty := &Protocol{macros: map[string]spec.Formula{}, operations: map[string][]slot{}}
	return empty.With(name, edits...)
}

// With derives a protocol from p. An error names the step or field that is malformed.
func (p *Protocol) With(name spec.VM, edits ...Edit) (*Protocol, error) {
	return p.derive(name, edits, (*Protocol).parse)
}

func (p *Protocol) derive(name spec.VM, edits []Edit, parse func(*Protocol) error) (*Protocol, error) {
	q := &Protocol{
		name:       name,
		fields:     slices.Clone(p.fields),
		macros:     maps.Clone(p.macros),
		symbols:    slices.Clone(p.symbols),
		operations: maps.Clone(p.operations),
		invariants: slices.Clone(p.invariants),
		windows:    slices.Clone(p.windows),
		mutations:  slices.Clone(p.mutations),
	}
	err := q.apply(edits)
	if err == nil {
		err = parse(q)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return q, nil
}

func (p *Protocol) apply(edits []Edit) error {
	for _, edit := range edits {
		if err := edit.apply(p); err != nil {
			return err
		}
	}
	return nil
}

// Mutate applies mutations in order. The result keeps p's name.
func (p *Protocol) Mutate(mutations ...spec.Mutation) (*Protocol, error) {
	if len(mutations) == 0 {
		return p, nil
	}
	edits := make([]Edit, len(mutations))
	for i, m := range mutations {
		verb, first, second, err := m.Parts()
		switch {
		case err != nil:
			return nil, err
		case verb == "drop":
			edits[i] = Drop(spec.StepName(first))
		case verb == "swap":
			edits[i] = Swap(spec.StepName(first), spec.StepName(second))
		default:
			edits[i] = Unlock(Lock(first), second)
		}
	}
	return p.derive(p.name, edits, func(q *Protocol) error {
		q.mutations = append(q.mutations, mutations...)
		return q.parseEditsOf(p)
	})
}

// Name is the name that claims and reports know the protocol by.
func (p *Protocol) Name() spec.VM { return p.name }

// Mutations lists what [Protocol.Mutate] has applied.
func (p *Protocol) Mutations() []spec.Mutation { return slices.Clone(p.mutations) }

// Changes lists the descriptions of the [Change] edits that derived p from the protocol before it.
func (p *Protocol) Changes() []string { return slices.Clone(p.changes) }

// Invariants lists the protocol's promises. Progress is promised whether listed or not.
func (p *Protocol) Invariants() []spec.Invariant { return slices.Clone(p.invariants) }

// Windows lists the windows that the protocol watches for.
func (p *Protocol) Windows() []Window { return slices.Clone(p.windows) }

// Operations lists the names of the operations, sorted.
func (p *Protocol) Operations() []string { return slices.Sorted(maps.Keys(p.operations)) }

// Lines lists the steps and calls of an operation, in order.
func (p *Protocol) Lines(operation string) (lines []Line) {
	for _, s := range p.operations[operation] {
		if !s.dropped && s.line.kind != jumpLine {
			lines = append(lines, s.line)
		}
	}
	return lines
}

// Mutants lists the small mutations of an operation: each line dropped, each lock removed, and
// each line swapped with the next.
func (p *Protocol) Mutants(operation string) (mutants []spec.Mutation) {
	var last spec.StepName
	for _, s := range p.operations[operation] {
		l := s.line
		if s.dropped {
			continue
		}
		if last != "" && l.name != "" {
			mutants = append(mutants, spec.Mutation("swap:"+last+","+l.name))
		}
		last = l.name
		unlock := spec.Mutation("unlock:" + string(l.locks) + "@" + operation)
		if l.locks != "" && !slices.Contains(mutants, unlock) {
			mutants = append(mutants, unlock)
		}
		if l.name != "" && l.locks == "" && l.unlocks == "" {
			mutants = append(mutants, spec.Mutation("drop:"+l.name))
		}
	}
	return mutants
}

func (p *Protocol) field(scope, name string) *field {
	i := slices.IndexFunc(p.fields, func(f field) bool {
		return f.name == name && (f.scope == scope || isThreadScope(f.scope) && isThreadScope(scope))
	})
	if i < 0 {
		return nil
	}
	return &p.fields[i]
}

func (p *Protocol) unknownField(name string) error {
	scope, _, _ := strings.Cut(name, ".")
	var known []string
	for _, f := range p.fields {
		if p.field(scope, f.name) != nil {
			known = append(known, scope+"."+f.name)
		}
	}
	return fmt.Errorf("unknown field %s%s", name, spec.Suggest(name, known))
}

func invariantNames(invariants []spec.Invariant) (names []spec.InvariantName) {
	for _, inv := range invariants {
		names = append(names, inv.Name)
	}
	return names
}

// isThreadScope reports whether a formula's prefix stands for a thread.
func isThreadScope(scope string) bool { return scope == "t" || scope == "self" || scope == "w" }
