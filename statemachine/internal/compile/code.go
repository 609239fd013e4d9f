package compile

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/internal/flat"
)

// runLine performs a line's code, and leaves the cursor on the line that comes next.
func (w *walker) runLine(s scope, code []ir.Action) {
	if left := w.run(s, code); !left {
		w.top().at++
	}
}

// run performs some code, and reports whether that has moved the cursor.
func (w *walker) run(s scope, code []ir.Action) (left bool) {
	for i := 0; i < len(code) && !left; i++ {
		left = w.act(s, &code[i])
	}
	return left
}

func (w *walker) act(s scope, a *ir.Action) (left bool) {
	w.spend()
	value := s.formula
	if w.line.Kind == ir.Silent && w.line.At.Line != 0 {
		value = s.own
	}
	switch a.Verb {
	case ir.Assign:
		s.assign(a.Name, value(a.Value))
	case ir.New:
		s.assign(a.Name, flat.Constant(w.construct(a.Callee, s.formulas(a.Args)).Value))
	case ir.If:
		if w.decide(value(a.Value)) {
			return w.run(s, a.Then)
		}
		return w.run(s, a.Else)
	case ir.Use:
		fragment := w.Fragments[a.Callee]
		s.params, s.args = fragment.Params, s.formulas(a.Args)
		return w.run(s, fragment.Code)
	case ir.Touch:
		w.Touches = set.Add(w.Touches, s.choose(s.path(a.Name), func(*object) bool { return true }).Object)
	case ir.Halt:
		w.Halts = true
		for i := range w.held { // nothing runs after this, so a loop around it must not seem to take a lock for ever
			w.held[i].depth = 1
		}
		w.store(w.m.Halted, flat.Always)
	case ir.Goto:
		w.top().at = w.top().Place(spec.StepName(a.Name))
	case ir.Return:
		if a.Value == nil {
			w.leave(w.result())
		} else {
			w.leave(value(a.Value))
		}
	case ir.Throw:
		w.throw(value(a.Value))
	}
	return a.Leaves()
}

func (w *walker) current(v *flat.Cell) *flat.Term { return cmp.Or(w.Written(v), flat.Read(v)) }

func (w *walker) store(v *flat.Cell, value *flat.Term) {
	w.Assigns = slices.DeleteFunc(w.Assigns, func(a flat.Assignment) bool { return a.Cell == v })
	if value.Cell != v {
		w.Assigns = append(w.Assigns, flat.Assignment{Cell: v, Value: value})
	}
}

func (w *walker) local(name string) *flat.Term {
	if value := w.top().known(name); value != "" {
		return flat.Constant(value)
	}
	return w.current(w.localCell(name))
}

func (w *walker) localCell(local string) *flat.Cell {
	if w.top().isArg(local) {
		local = ir.Arg
	}
	name := w.top().Name + "." + local
	// A procedure that calls itself needs a cell for each call.
	for _, outer := range w.frames[:len(w.frames)-1] {
		if outer.Procedure == w.top().Procedure {
			name += "'"
		}
	}
	if w.thread.cells[name] == nil {
		w.thread.cells[name] = w.newCell(w.thread.Name+"."+name, flat.Local, w.thread, spec.None)
	}
	return w.thread.cells[name]
}

func (w *walker) setLocal(name string, value *flat.Term) {
	stored := slices.Contains(w.top().Stored, name)
	if stored || !value.IsConstant() {
		w.store(w.localCell(name), value)
	}
	if !stored {
		w.top().bind(name, value.Value)
	}
}

func (s scope) assign(path string, value *flat.Term) {
	switch owner, name := ir.SplitPath(path); {
	case s.variables[path] != nil:
		s.walker.store(s.variables[path], value)
	case owner == "":
		s.walker.setLocal(name, value)
	default:
		o := s.named(owner)
		if o == nil {
			o = s.choose(s.path(owner), func(o *object) bool { return o.fields[name].Term != nil })
		}
		s.walker.setField(o, s.field(o, name), value)
	}
}

func (w *walker) setField(o *object, f field, value *flat.Term) {
	if f.Cell != nil {
		w.access(o, f, true)
		w.store(f.Cell, value)
		return
	}
	if !o.Actor || w.line.BuiltIn || f.declared.Scope != ir.Subject || value.Equal(f.Term) {
		return
	}
	for _, inv := range w.Invariants {
		w.WalkFields(inv.Formula, func(name string) {
			if name != f.declared.Name {
				return
			}
			slip := fmt.Sprintf("the actor %s has no field %s, so this store is lost and the invariant %s is never judged for it; "+
				"declare the field as self.%[2]s, and write that in the invariant", o.Name, name, inv.Name)
			if w.Strict {
				flat.Refuse("%s", slip)
			}
			w.m.Slips = set.Add(w.m.Slips, w.line.Place()+": "+slip)
		})
	}
}

// choose decides which object a reference stands for on this walk, of those that will do.
func (s scope) choose(reference *flat.Term, fits func(*object) bool) *object {
	if o := s.byValue[reference.Value]; o != nil && fits(o) {
		return o
	}
	candidates := slices.DeleteFunc(slices.Clone(s.objects), func(o *object) bool { return !fits(o) })
	if len(candidates) == 0 {
		flat.Refuse("the scenario has no object that this could be done to")
	}
	for _, o := range candidates {
		if s.walker.decide(is(reference, o)) {
			return o
		}
	}
	// The transition breaks null-reference, so nothing else that it does can matter.
	s.walker.noNull = flat.Never
	return candidates[0]
}

// fix is choose for a word that later steps use too, such as the owner of a lock. The cursor keeps
// the choice, so the word may be a local but no field.
func (s scope) fix(word string, fits func(*object) bool) *object {
	if o := s.named(word); o != nil {
		return o
	}
	reference := s.own(ir.Of(&spec.Expr{Op: spec.Name, Name: word}))
	o := s.choose(reference, fits)
	s.walker.top().bind(word, o.Value)
	return o
}
