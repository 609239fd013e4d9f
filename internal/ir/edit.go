package ir

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
)

// ProcedureNames lists the procedures, sorted.
func (p *Protocol) ProcedureNames() []string { return slices.Sorted(maps.Keys(p.Procedures)) }

// Declare adds a procedure, or puts it in the place of the one with its name.
func (p *Protocol) Declare(proc *Procedure) {
	if p.Procedures[proc.Name] == nil {
		p.Order = append(p.Order, proc.Name)
	}
	p.Procedures[proc.Name] = proc
}

// Find returns the procedure that has a step or a call, and that line's index.
func (p *Protocol) Find(step spec.StepName) (*Procedure, int, error) {
	for _, name := range p.Order {
		if i := index(p.Procedures[name].Lines, step); i >= 0 {
			return p.Procedures[name], i, nil
		}
	}
	return nil, 0, fmt.Errorf("no step is named %q%s", step, p.stepsLike(step))
}

func index(lines []Line, step spec.StepName) int {
	for i := range lines {
		if lines[i].Name == step && lines[i].Named() {
			return i
		}
	}
	return -1
}

func stepsOf(lines []Line) (steps []string) {
	for _, l := range lines {
		if l.Named() {
			steps = append(steps, string(l.Name))
		}
	}
	return steps
}

// stepsLike suggests the nearest step, or else lists those that the name could have meant.
func (p *Protocol) stepsLike(step spec.StepName) string {
	var all []string
	for _, proc := range p.Procedures {
		all = append(all, stepsOf(proc.Lines)...)
	}
	others := p.listProcedures()
	if prefix, _, _ := strings.Cut(string(step), "."); p.Procedures[prefix] != nil && stepsOf(p.Procedures[prefix].Lines) != nil {
		others = "; " + prefix + " has " + strings.Join(stepsOf(p.Procedures[prefix].Lines), ", ")
	}
	return cmp.Or(spec.Suggest(string(step), all), others)
}

func (p *Protocol) listProcedures() string {
	return "; the operations are " + strings.Join(p.ProcedureNames(), ", ")
}

// Procedure finds a procedure by its name.
func (p *Protocol) Procedure(name string) (*Procedure, error) {
	if p.Procedures[name] == nil {
		return nil, fmt.Errorf("no operation is named %q%s", name, cmp.Or(spec.Suggest(name, p.ProcedureNames()), p.listProcedures()))
	}
	return p.Procedures[name], nil
}

// Edit changes a copy of the procedure that has a step. The change is given the step's index.
func (p *Protocol) Edit(step spec.StepName, change func(proc *Procedure, i int) error) error {
	old, i, err := p.Find(step)
	if err != nil {
		return err
	}
	proc := *old
	proc.Lines, proc.Locals = slices.Clone(old.Lines), slices.Clip(old.Locals)
	if err := change(&proc, i); err != nil {
		return err
	}
	p.Declare(proc.With(proc.Lines))
	return nil
}

// Splice puts lines in the place of some others, which begin so far past a step.
func (p *Protocol) Splice(step spec.StepName, offset, removed int, lines []Line, locals ...string) error {
	return p.Edit(step, func(proc *Procedure, i int) error {
		proc.Lines = slices.Replace(proc.Lines, i+offset, i+offset+removed, lines...)
		// A step that was dropped may come back, here or elsewhere.
		proc.Lines = slices.DeleteFunc(proc.Lines, func(l Line) bool { return l.Kind == Label && l.At.Line == 0 && index(lines, l.Name) >= 0 })
		proc.Locals = set.Add(proc.Locals, locals...)
		return nil
	})
}

// Drop removes a line. A goto to it goes to whatever follows it.
func (p *Protocol) Drop(step spec.StepName) error {
	return p.Edit(step, func(proc *Procedure, i int) error {
		proc.Lines[i] = Line{Kind: Label, Name: step, Optional: proc.Lines[i].Optional}
		return nil
	})
}

// Sibling is the index of another step of the procedure that has the line at i.
func (p *Procedure) Sibling(i int, other spec.StepName) (int, error) {
	j := index(p.Lines, other)
	if j < 0 || i == j {
		others := stepsOf(slices.Delete(slices.Clone(p.Lines), i, i+1))
		return 0, fmt.Errorf("%q is not another step of the operation that has %s%s", other, p.Lines[i].Name, spec.Suggest(string(other), others))
	}
	return j, nil
}

// Unlock makes a procedure go without a lock.
func (p *Protocol) Unlock(lock Lock, procedure string) error {
	proc, err := p.Procedure(procedure)
	if err != nil {
		return err
	}
	lines := slices.Clone(proc.Lines)
	var taken []Lock
	for i, l := range lines {
		if l.Acquires != "" {
			taken = set.Add(taken, l.Acquires)
		}
		if l.Releases == lock && len(l.Ways) > 0 {
			lines[i].Releases = ""
		} else if l.Acquires == lock || l.Releases == lock {
			lines[i] = Line{Kind: Label, Name: l.Name}
		}
	}
	if !slices.Contains(taken, lock) {
		return fmt.Errorf("%s does not take %q; it takes %q%s", procedure, lock, taken, spec.Suggest(lock, taken))
	}
	p.Declare(proc.With(lines))
	return nil
}

// Waive removes an invariant.
func (p *Protocol) Waive(name spec.InvariantName) error {
	var names []spec.InvariantName
	for i, inv := range p.Invariants {
		if names = append(names, inv.Name); inv.Name == name {
			p.Invariants = slices.Delete(p.Invariants, i, i+1)
			return nil
		}
	}
	return fmt.Errorf("unknown invariant %s%s", name, spec.Suggest(name, names))
}

// UnknownField is the error for a path that names no field.
func (p *Protocol) UnknownField(path string) error {
	owner, _ := SplitPath(path)
	var reachable, all []string
	for _, f := range p.Fields {
		if all = append(all, f.Path()); !IsObjectWord(owner) || p.Field(owner+"."+f.Name) != nil {
			reachable = append(reachable, owner+"."+f.Name)
		}
	}
	return fmt.Errorf("unknown field %s%s", path, cmp.Or(spec.Suggest(path, reachable), spec.Suggest(path, all)))
}

// Mutant is a copy of the protocol with some mutations applied.
func (p *Protocol) Mutant(mutations ...spec.Mutation) (*Protocol, error) {
	q := p.Derive(p.Name)
	q.names = p.names
	for _, m := range mutations {
		if err := q.mutate(m); err != nil {
			return nil, err
		}
	}
	return q, nil
}

func (p *Protocol) mutate(m spec.Mutation) error {
	p.Mutations = append(p.Mutations, m)
	switch verb, first, second, err := m.Parts(); {
	case err != nil:
		return err
	case verb == "drop":
		return p.Drop(spec.StepName(first))
	case verb == "swap":
		return p.Swap(spec.StepName(first), spec.StepName(second))
	default:
		return p.Unlock(Lock(first), second)
	}
}

// Mutants lists the small mutations of a procedure: each line dropped, each lock removed, and each
// line swapped with the next.
func (p *Procedure) Mutants() (mutants []spec.Mutation) {
	var last spec.StepName
	for _, l := range p.Lines {
		if l.Kind == Label {
			continue
		}
		if last != "" && l.Name != "" {
			mutants = append(mutants, spec.Mutation("swap:"+last+","+l.Name))
		}
		last = l.Name
		unlock := spec.Mutation("unlock:" + string(l.Acquires) + "@" + p.Name)
		if l.Acquires != "" && !slices.Contains(mutants, unlock) {
			mutants = append(mutants, unlock)
		}
		if l.Name != "" && l.Lock() == "" {
			mutants = append(mutants, spec.Mutation("drop:"+l.Name))
		}
	}
	return mutants
}
