package statemachine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/threadlife/spec"
)

// Edit is one change to a protocol, for [New] and [Protocol.With].
type Edit struct{ apply func(*Protocol) error }

// Together makes one edit of several.
func Together(edits ...Edit) Edit { return Edit{func(p *Protocol) error { return p.apply(edits) }} }

// Change groups edits under a sentence that says what they change.
func Change(doc string, edits ...Edit) Edit {
	return Edit{func(p *Protocol) error {
		p.changes = append(p.changes, doc)
		return p.apply(edits)
	}}
}

// Field adds a field. Its prefix says who has one: "t." each declared thread, "self." actors too,
// and "group." or "vm." nobody else. An actor reads a "t." field's initial value, and cannot write it.
func Field(name string, initial spec.Formula) Edit { return Counter(name, initial, "", "") }

// Counter adds a field that holds a number. A step that takes it out of its range breaks the
// invariant counter-range.
func Counter(name string, initial, lowest, highest spec.Formula) Edit {
	return Edit{func(p *Protocol) error {
		scope, short, _ := strings.Cut(name, ".")
		if short == "" || !slices.Contains([]string{"t", "self", "group", "vm"}, scope) {
			return fmt.Errorf("field %s: the name begins with t., self., group. or vm", name)
		}
		if p.field(scope, short) != nil {
			return fmt.Errorf("field %s is declared twice", name)
		}
		p.fields = append(p.fields, field{scope, short, initial, lowest, highest})
		return nil
	}}
}

// Initially gives a field another initial value.
func Initially(name string, initial spec.Formula) Edit {
	return Edit{func(p *Protocol) error {
		scope, short, _ := strings.Cut(name, ".")
		f := p.field(scope, short)
		if f == nil {
			return p.unknownField(name)
		}
		f.initial = initial
		return nil
	}}
}

// Define names a formula, or redefines the name. A claim's t.isAlive() is the formula of that name.
func Define(name string, formula spec.Formula) Edit {
	return Edit{func(p *Protocol) error {
		p.macros[name] = formula
		return nil
	}}
}

// Symbols adds words that formulas may use as values, besides those of [spec.Value.Known].
func Symbols(symbols ...spec.Value) Edit {
	return Edit{func(p *Protocol) error {
		p.symbols = append(p.symbols, symbols...)
		return nil
	}}
}

// Require adds invariants.
func Require(invariants ...spec.Invariant) Edit {
	return Edit{func(p *Protocol) error {
		for _, inv := range invariants {
			if slices.ContainsFunc(p.invariants, func(old spec.Invariant) bool { return old.Name == inv.Name }) {
				return fmt.Errorf("invariant %s is stated twice", inv.Name)
			}
			p.invariants = append(p.invariants, inv)
		}
		return nil
	}}
}

// Waive removes an invariant.
func Waive(name spec.InvariantName) Edit {
	return Edit{func(p *Protocol) error {
		i := slices.IndexFunc(p.invariants, func(inv spec.Invariant) bool { return inv.Name == name })
		if i < 0 {
			return fmt.Errorf("unknown invariant %s%s", name, spec.Suggest(name, invariantNames(p.invariants)))
		}
		p.invariants = slices.Delete(p.invariants, i, i+1)
		return nil
	}}
}

// Watch adds a window for reports to mark, or redefines it in its place.
func Watch(name string, open spec.Formula) Edit {
	return Edit{func(p *Protocol) error {
		if i := slices.IndexFunc(p.windows, func(w Window) bool { return w.Name == name }); i >= 0 {
			p.windows[i].Open = open
		} else {
			p.windows = append(p.windows, Window{name, open})
		}
		return nil
	}}
}

// Operation defines an operation, or redefines it. A scenario's call runs the operation of its name.
func Operation(name string, lines ...Line) Edit {
	return Edit{func(p *Protocol) error {
		p.operations[name] = slots(lines)
		return nil
	}}
}

func slots(lines []Line) []slot {
	all := make([]slot, len(lines))
	for i, l := range lines {
		all[i] = slot{label: l.name, line: l}
	}
	return all
}

// at edits a copy of the operation that holds a step.
func at(name spec.StepName, edit func(op []slot, i int) ([]slot, error)) Edit {
	return Edit{func(p *Protocol) (err error) {
		for opName, op := range p.operations {
			if i := find(op, name); i >= 0 {
				p.operations[opName], err = edit(slices.Clone(op), i)
				return err
			}
		}
		return fmt.Errorf("no step is named %q%s", name, p.stepsLike(name))
	}}
}

func find(op []slot, name spec.StepName) int {
	return slices.IndexFunc(op, func(s slot) bool { return name != "" && s.line.name == name && !s.dropped })
}

// stepsLike suggests the nearest step, or else lists those that the name could have meant.
func (p *Protocol) stepsLike(name spec.StepName) string {
	prefix, _, _ := strings.Cut(string(name), ".")
	var all, siblings []string
	for _, op := range p.Operations() {
		for _, l := range p.Lines(op) {
			if all = append(all, string(l.name)); op == prefix {
				siblings = append(siblings, string(l.name))
			}
		}
	}
	if len(siblings) == 0 {
		return cmp.Or(spec.Suggest(string(name), all), "; the operations are "+strings.Join(p.Operations(), ", "))
	}
	return cmp.Or(spec.Suggest(string(name), all), "; "+prefix+" has "+strings.Join(siblings, ", "))
}

// InsertBefore adds lines before a step. A goto to that step skips them.
func InsertBefore(step spec.StepName, lines ...Line) Edit {
	return at(step, func(op []slot, i int) ([]slot, error) { return slices.Insert(op, i, slots(lines)...), nil })
}

// InsertAfter adds lines after a step.
func InsertAfter(step spec.StepName, lines ...Line) Edit {
	return at(step, func(op []slot, i int) ([]slot, error) { return slices.Insert(op, i+1, slots(lines)...), nil })
}

// Replace puts a line in the place of the one with its name.
func Replace(line Line) Edit {
	return at(line.name, func(op []slot, i int) ([]slot, error) {
		op[i].line = line
		return op, nil
	})
}

// Drop removes steps. A goto to one goes to whatever follows it.
func Drop(steps ...spec.StepName) Edit {
	edits := make([]Edit, len(steps))
	for i, step := range steps {
		edits[i] = at(step, func(op []slot, i int) ([]slot, error) {
			op[i].dropped = true
			return op, nil
		})
	}
	return Together(edits...)
}

func noSibling(op []slot, missing, of spec.StepName) error {
	var siblings []spec.StepName
	for _, s := range op {
		if !s.dropped && s.line.name != of {
			siblings = append(siblings, s.line.name)
		}
	}
	return fmt.Errorf("%q is not another step of the operation that has %s%s", missing, of, spec.Suggest(missing, siblings))
}

// Swap exchanges two steps of one operation. A goto keeps its place, not its step.
func Swap(a, b spec.StepName) Edit {
	return at(a, func(op []slot, i int) ([]slot, error) {
		j := find(op, b)
		if j < 0 || i == j {
			return op, noSibling(op, b, a)
		}
		op[i].line, op[j].line = op[j].line, op[i].line
		return op, nil
	})
}

// MoveAfter moves a step to just after another of its operation.
func MoveAfter(step, anchor spec.StepName) Edit {
	return at(step, func(op []slot, i int) ([]slot, error) {
		moved := op[i]
		op = slices.Delete(op, i, i+1)
		j := find(op, anchor)
		if j < 0 {
			return op, noSibling(op, anchor, step)
		}
		return slices.Insert(op, j+1, moved), nil
	})
}

// Unlock makes an operation go without a lock.
func Unlock(lock Lock, operation string) Edit {
	return Edit{func(p *Protocol) error {
		op, known := p.operations[operation]
		if !known {
			return fmt.Errorf("no operation is named %q%s", operation,
				cmp.Or(spec.Suggest(operation, p.Operations()), "; the operations are "+strings.Join(p.Operations(), ", ")))
		}
		op = slices.Clone(op)
		var taken []Lock
		for i, s := range op {
			if s.line.locks != "" && !s.dropped && !slices.Contains(taken, s.line.locks) {
				taken = append(taken, s.line.locks)
			}
			if s.line.unlocks == lock && len(s.line.branches) > 0 {
				op[i].line.unlocks = ""
			} else if s.line.locks == lock || s.line.unlocks == lock {
				op[i].dropped = true
			}
		}
		if !slices.Contains(taken, lock) {
			return fmt.Errorf("%s does not take %q; it takes %q%s", operation, lock, taken, spec.Suggest(lock, taken))
		}
		p.operations[operation] = op
		return nil
	}}
}
