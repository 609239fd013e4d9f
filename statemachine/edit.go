package statemachine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/internal/lex"
	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
)

// Edit is one change to a protocol, for [New] and [Protocol.With].
type Edit struct{ apply func(*ir.Protocol) error }

// Together makes one edit of several.
func Together(edits ...Edit) Edit {
	return Edit{func(p *ir.Protocol) error {
		for _, edit := range edits {
			if err := edit.apply(p); err != nil {
				return err
			}
		}
		return nil
	}}
}

// Change groups edits under a sentence that says what they change.
func Change(doc string, edits ...Edit) Edit {
	return Edit{func(p *ir.Protocol) error {
		p.Changes = append(p.Changes, doc)
		return Together(edits...).apply(p)
	}}
}

// Field adds a field. Its prefix says who has one: "t." each declared thread, "self." actors too,
// and "group." or "vm." nobody else. An actor reads a "t." field's initial value, and cannot write it.
func Field(name string, initial spec.Formula) Edit { return Counter(name, initial, "", "") }

// Counter adds a field that holds a number. A step that takes it out of its range breaks the
// invariant counter-range.
func Counter(name string, initial, lowest, highest spec.Formula) Edit {
	return Edit{func(p *ir.Protocol) error {
		scope, short, _ := strings.Cut(name, ".")
		if short == "" || !slices.Contains([]string{"t", "self", "group", "vm"}, scope) {
			return fmt.Errorf("field %s: the name begins with t., self., group. or vm", name)
		}
		if p.Field(name) != nil {
			return fmt.Errorf("field %s is declared twice", name)
		}
		p.Fields = append(p.Fields, ir.Field{
			Scope: scope, Name: short, Class: ir.Plain, Initial: ir.Parse(initial), Min: ir.Parse(lowest), Max: ir.Parse(highest),
		})
		return nil
	}}
}

// Initially gives a field another initial value.
func Initially(name string, initial spec.Formula) Edit {
	return Edit{func(p *ir.Protocol) error {
		f := p.Field(name)
		if f == nil {
			return p.UnknownField(name)
		}
		f.Initial, f.New, f.At = ir.Parse(initial), nil, lex.Position{}
		return nil
	}}
}

// Define names a formula, or redefines the name. A claim's t.isAlive() is the formula of that name.
func Define(name string, formula spec.Formula) Edit {
	return Edit{func(p *ir.Protocol) error {
		p.Definitions[name] = ir.Definition{Formula: ir.Parse(formula)}
		return nil
	}}
}

// Symbols adds words that formulas may use as values, besides those of [spec.Value.Known].
func Symbols(symbols ...spec.Value) Edit {
	return Edit{func(p *ir.Protocol) error {
		p.Symbols = set.Add(p.Symbols, symbols...)
		return nil
	}}
}

// Require adds invariants.
func Require(invariants ...spec.Invariant) Edit {
	return Edit{func(p *ir.Protocol) error {
		for _, inv := range invariants {
			if p.Invariant(inv.Name) != nil {
				return fmt.Errorf("invariant %s is stated twice", inv.Name)
			}
			p.Invariants = append(p.Invariants, ir.Invariant{Invariant: inv, Formula: ir.Parse(inv.Holds)})
		}
		return nil
	}}
}

// Waive removes an invariant.
func Waive(name spec.InvariantName) Edit {
	return Edit{func(p *ir.Protocol) error { return p.Waive(name) }}
}

// Watch adds a window for reports to mark, or redefines it in its place.
func Watch(name string, open spec.Formula) Edit {
	return Edit{func(p *ir.Protocol) error {
		w := ir.Window{Name: name, Open: ir.Parse(open)}
		if old := p.Window(name); old != nil {
			*old = w
		} else {
			p.Windows = append(p.Windows, w)
		}
		return nil
	}}
}

// Operation defines an operation, or redefines it. A scenario's call runs the operation of its name.
func Operation(name string, lines ...Line) Edit {
	return Edit{func(p *ir.Protocol) error {
		proc := ir.Procedure{Name: name, Public: true, OnObject: true}
		if old := p.Procedures[name]; old != nil {
			proc.Public, proc.OnObject, proc.Params, proc.Optional = old.Public, old.OnObject, old.Params, old.Optional
		}
		insert(p, &proc, 0, 0, lines)
		p.Declare(proc.With(proc.Lines))
		return nil
	}}
}

func splice(step spec.StepName, offset, removed int, lines []Line) Edit {
	return Edit{func(p *ir.Protocol) error {
		return p.Edit(step, func(proc *ir.Procedure, i int) error {
			insert(p, proc, i+offset, removed, lines)
			return nil
		})
	}}
}

// InsertBefore adds lines before a step. A goto to that step skips them.
func InsertBefore(step spec.StepName, lines ...Line) Edit { return splice(step, 0, 0, lines) }

// InsertAfter adds lines after a step.
func InsertAfter(step spec.StepName, lines ...Line) Edit { return splice(step, 1, 0, lines) }

// Replace puts a line in the place of the one with its name.
func Replace(line Line) Edit { return splice(line.Name(), 0, 1, []Line{line}) }

// Drop removes steps. A goto to one goes to whatever follows it.
func Drop(steps ...spec.StepName) Edit {
	edits := make([]Edit, len(steps))
	for i, step := range steps {
		edits[i] = Edit{func(p *ir.Protocol) error { return p.Drop(step) }}
	}
	return Together(edits...)
}

// reorder edits the operation that has two steps, and is given the index of each.
func reorder(a, b spec.StepName, change func(proc *ir.Procedure, i, j int)) Edit {
	return Edit{func(p *ir.Protocol) error {
		return p.Edit(a, func(proc *ir.Procedure, i int) error {
			j, err := proc.Sibling(i, b)
			if err == nil {
				change(proc, i, j)
			}
			return err
		})
	}}
}

// Swap exchanges two steps of one operation. A goto keeps its place, not its step. To see what
// reordering two statements does, give [Protocol.Mutate] a swap.
func Swap(a, b spec.StepName) Edit {
	other := map[spec.StepName]spec.StepName{a: b, b: a}
	return reorder(a, b, func(proc *ir.Procedure, i, j int) {
		proc.Lines[i], proc.Lines[j] = proc.Lines[j], proc.Lines[i]
		for k := range proc.Lines {
			proc.Lines[k].Retarget(func(label spec.StepName) []ir.Action { return []ir.Action{ir.Jump(cmp.Or(other[label], label))} })
		}
	})
}

// MoveAfter moves a step to just after another of its operation. A goto follows its step.
func MoveAfter(step, anchor spec.StepName) Edit {
	return reorder(step, anchor, func(proc *ir.Procedure, i, j int) {
		moved := proc.Lines[i]
		if j < i {
			j++
		}
		proc.Lines = slices.Insert(slices.Delete(proc.Lines, i, i+1), j, moved)
	})
}

// Unlock makes an operation go without a lock.
func Unlock(lock Lock, operation string) Edit {
	return Edit{func(p *ir.Protocol) error { return p.Unlock(ir.Lock(lock), operation) }}
}
