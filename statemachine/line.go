package statemachine

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/internal/syntax"
)

// Code is what a step does: statements separated by semicolons. A statement is "name = formula",
// "goto step", "return formula", "touch t" (it uses t's native record) or "halt" (the VM exits).
type Code string

// Lock names a lock: "t.monitor", "group.monitor", or a global mutex such as "Threads_lock".
type Lock string

// Line is one line of an operation. [Step], [Call] and [Jump] begin one, and its methods go on.
type Line struct {
	form ir.Line
	// A line that [Protocol.Lines] gives knows where it comes from.
	of *ir.Procedure
	in *ir.Protocol
}

// Step begins one atomic step. It stands for a function of the VM, and doc explains it in a sentence.
func Step(name spec.StepName, function, doc string) Line {
	return Line{form: ir.Line{Name: name, Function: function, Doc: doc}}
}

// Call runs another operation, on the same t and with the same arg. It takes no step of its own.
func Call(name spec.StepName, operation string) Line {
	return Line{form: ir.Line{Kind: ir.Call, Name: name, Callee: operation}}
}

// Jump runs code without taking a step, if the condition holds. The condition may read no
// field, and the code may only set locals, go to a step or return.
func Jump(condition spec.Formula, code Code) Line {
	return Line{form: ir.Line{Kind: ir.Silent, Only: ir.Parse(condition)}}.Do(code)
}

// If leaves the line out unless the condition holds. It may read no field.
func (l Line) If(condition spec.Formula) Line {
	l = l.again("If", l.form.Only != nil)
	l.form.Only = ir.Parse(condition)
	return l
}

// Await blocks the step until the guard holds.
func (l Line) Await(guard spec.Formula) Line {
	l = l.again("Await", l.form.Await != nil)
	l.form.Await = ir.Parse(guard)
	return l
}

// Idle says that a thread blocked here has not begun, so that it is no deadlock.
func (l Line) Idle() Line { l.form.Idle = true; return l }

// When runs the code if the guard holds and that of no earlier When does.
func (l Line) When(guard spec.Formula, code Code) Line {
	return l.with(ir.Way{Kind: ir.When, Guard: ir.Parse(guard)}, code)
}

// Do runs the code if no When or Pick applies.
func (l Line) Do(code Code) Line {
	had := slices.ContainsFunc(l.form.Ways, func(w ir.Way) bool { return w.Kind == ir.Otherwise })
	return l.again("Do", had).with(ir.Way{Kind: ir.Otherwise}, code)
}

// Or offers another way to take the step, whenever its own guard holds.
// A way named [spec.Fault] never has to be taken, so it cannot end a deadlock.
func (l Line) Or(choice spec.Choice, guard spec.Formula, code Code) Line {
	return l.with(ir.Way{Kind: ir.Or, Choice: choice, Guard: ir.Parse(guard)}, code)
}

// Pick runs the code for any one thread or actor w for which the guard holds.
func (l Line) Pick(guard spec.Formula, code Code) Line {
	return l.with(ir.Way{Kind: ir.Pick, Guard: ir.Parse(guard)}, code)
}

func (l Line) with(w ir.Way, code Code) Line {
	w.Code = code.actions()
	l.form.Ways, l.form.BuiltIn = append(slices.Clip(l.form.Ways), w), false
	return l
}

// again notes a method that undoes an earlier call of itself.
func (l Line) again(method string, had bool) Line {
	if had {
		l.form.Slips = append(slices.Clip(l.form.Slips), fmt.Sprintf("a second %s replaces the first; join the two, or make two steps", method))
	}
	l.form.BuiltIn = false
	return l
}

// Locks makes the step take a lock, and nothing else. Locks are reentrant. A thread that finds a
// monitor busy runs the operation "contend" on its object, if the protocol has one.
func (l Line) Locks(lock Lock) Line {
	l = l.again("Locks", l.form.Acquires != "")
	l.form.Acquires = ir.Lock(lock)
	return l
}

// Unlocks makes the step release a lock once.
func (l Line) Unlocks(lock Lock) Line {
	l = l.again("Unlocks", l.form.Releases != "")
	l.form.Releases = ir.Lock(lock)
	return l
}

// UnlocksAll releases a lock however often it is held. Taking it again restores the depth.
func (l Line) UnlocksAll(lock Lock) Line { l.form.ReleasesAll = true; return l.Unlocks(lock) }

// On makes a call's t the caller ("self") or the group ("group").
func (l Line) On(subject string) Line { l.form.On = subject; return l }

// Arg sets a call's arg.
func (l Line) Arg(arg spec.Formula) Line {
	if l.form.Args = nil; arg != "" {
		l.form.Args = []*ir.Formula{ir.Parse(arg)}
	}
	return l
}

// Into keeps a call's result in a local.
func (l Line) Into(local string) Line { l.form.Into = local; return l }

// ForEach repeats a call on each declared thread t for which the condition holds.
func (l Line) ForEach(condition spec.Formula) Line { l.form.Each = ir.Parse(condition); return l }

// Name is the line's name. A Jump has none.
func (l Line) Name() spec.StepName { return l.form.Name }

// Function is the function of the VM that a step stands for.
func (l Line) Function() string { return l.form.Function }

// Doc is the sentence that explains a step.
func (l Line) Doc() string { return l.form.Doc }

// Lock is the lock that a step takes or releases, if there is one.
func (l Line) Lock() Lock { return Lock(l.form.Lock()) }

// Callee is the operation that a [Call] runs. Other lines have none.
func (l Line) Callee() string { return l.form.Callee }

// Effect spells the line's guard and what it does, as a protocol's text would.
func (l Line) Effect() string { return syntax.Effect(cmp.Or(l.in, &ir.Protocol{}), &l.form) }
