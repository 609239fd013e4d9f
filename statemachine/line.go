package statemachine

import (
	"slices"

	"example.com/threadlife/spec"
)

// Code is what a step does: statements separated by semicolons. A statement is "name = formula",
// "goto step", "return formula", "touch t" (it uses t's native record) or "halt" (the VM exits).
type Code string

// Lock names a lock: "t.monitor", "group.monitor", or a global mutex such as "Threads_lock".
type Lock string

// Line is one line of an operation. [Step], [Call] and [Jump] begin one, and its methods go on.
type Line struct {
	kind     lineKind
	name     spec.StepName
	function string
	doc      string
	only     spec.Formula
	await    spec.Formula
	branches []branch
	idle     bool

	locks, unlocks Lock
	unlocksAll     bool

	callee, on, into string
	arg, each        spec.Formula
}

type lineKind int

const (
	stepLine lineKind = iota
	callLine
	jumpLine
)

type branchKind int

const (
	whenBranch branchKind = iota
	doBranch
	orBranch
	pickBranch
)

type branch struct {
	kind   branchKind
	choice spec.Choice
	guard  spec.Formula
	code   Code
}

// Step begins one atomic step. It stands for a function of the VM, and doc explains it in a sentence.
func Step(name spec.StepName, function, doc string) Line {
	return Line{name: name, function: function, doc: doc}
}

// Call runs another operation, on the same t and with the same arg. It takes no step of its own.
func Call(name spec.StepName, operation string) Line {
	return Line{kind: callLine, name: name, callee: operation}
}

// Jump runs code without taking a step, if the condition holds. The condition must be known when
// the scenario is compiled, and the code may only set locals, go to a step or return.
func Jump(condition spec.Formula, code Code) Line {
	return Line{kind: jumpLine, only: condition}.Do(code)
}

// If leaves the line out unless the condition holds. It must be known when the scenario is compiled.
func (l Line) If(condition spec.Formula) Line { l.only = condition; return l }

// Await blocks the step until the guard holds.
func (l Line) Await(guard spec.Formula) Line { l.await = guard; return l }

// Idle says that a thread blocked here has not begun, so that it is no deadlock.
func (l Line) Idle() Line { l.idle = true; return l }

// When runs the code if the guard holds and that of no earlier When does.
func (l Line) When(guard spec.Formula, code Code) Line {
	return l.with(branch{kind: whenBranch, guard: guard, code: code})
}

// Do runs the code if no When or Pick applies.
func (l Line) Do(code Code) Line { return l.with(branch{kind: doBranch, code: code}) }

// Or offers another way to take the step, whenever its own guard holds.
// A way named [spec.Fault] never has to be taken, so it cannot end a deadlock.
func (l Line) Or(choice spec.Choice, guard spec.Formula, code Code) Line {
	return l.with(branch{kind: orBranch, choice: choice, guard: guard, code: code})
}

// Pick runs the code for any one thread or actor w for which the guard holds.
func (l Line) Pick(guard spec.Formula, code Code) Line {
	return l.with(branch{kind: pickBranch, guard: guard, code: code})
}

func (l Line) with(b branch) Line {
	l.branches = append(slices.Clip(l.branches), b)
	return l
}

// Locks makes the step take a lock, and nothing else. Locks are reentrant. A thread that finds a
// monitor busy runs the operation "contend" on its object, if the protocol has one.
func (l Line) Locks(lock Lock) Line { l.locks = lock; return l }

// Unlocks makes the step release a lock once.
func (l Line) Unlocks(lock Lock) Line { l.unlocks = lock; return l }

// UnlocksAll releases a lock however often it is held. Taking it again restores the depth.
func (l Line) UnlocksAll(lock Lock) Line { l.unlocks, l.unlocksAll = lock, true; return l }

// On makes a call's t the caller ("self") or the group ("group").
func (l Line) On(subject string) Line { l.on = subject; return l }

// Arg sets a call's arg.
func (l Line) Arg(arg spec.Formula) Line { l.arg = arg; return l }

// Into keeps a call's result in a local.
func (l Line) Into(local string) Line { l.into = local; return l }

// ForEach repeats a call on each declared thread t for which the condition holds.
func (l Line) ForEach(condition spec.Formula) Line { l.each = condition; return l }

// Name is the line's name. A Jump has none.
func (l Line) Name() spec.StepName { return l.name }

// Function is the function of the VM that a step stands for.
func (l Line) Function() string { return l.function }

// Doc is the sentence that explains a step.
func (l Line) Doc() string { return l.doc }
