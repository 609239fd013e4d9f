package ir

import (
	"slices"

	"example.com/threadlife/internal/lex"
	"example.com/threadlife/spec"
)

// Procedure is a named list of lines. It never changes: an edit makes another.
type Procedure struct {
	Name, Doc string
	At        lex.Position
	// Public says that a scenario may call it, and OnObject that it is called on some t.
	Public, OnObject bool
	Params, Locals   []string
	// Undeclared has those of Locals that the Go builder made by assigning them.
	Undeclared []string
	// Stored lists locals that live in the state even where their value is known. Otherwise a long
	// procedure would be compiled once for each combination of their values.
	Stored []string
	// Optional, if set, lets the compiler skip the calls that a program makes of it.
	Optional *Optional
	Lines    []Line

	places map[spec.StepName]int
}

// With is the same procedure with other lines.
func (p Procedure) With(lines []Line) *Procedure {
	p.Lines, p.places = lines, make(map[spec.StepName]int, len(lines))
	for i, l := range slices.Backward(lines) {
		if l.Name != "" {
			p.places[l.Name] = i
		}
	}
	return &p
}

// Place is the index of the line that a goto aims at, or -1.
func (p *Procedure) Place(label spec.StepName) int {
	if i, known := p.places[label]; known {
		return i
	}
	return -1
}

// LineKind says which fields of a [Line] count.
type LineKind int

// The kinds of line.
const (
	Step   LineKind = iota
	Call            // it takes no step of its own
	Silent          // its one way takes no step, and so may touch only locals
	Label           // it only marks a place. A dropped line leaves one.
)

// Line is one line of a procedure.
type Line struct {
	Kind LineKind
	Name spec.StepName
	// Function is what the step stands for in the real runtime, and Doc explains it in a sentence.
	Function, Doc string
	// At is its place in a protocol's file. A line from the Go builder has none.
	At lex.Position
	// BuiltIn marks a line of a built-in protocol, which no warning is about.
	BuiltIn bool
	// Only leaves the line out unless it holds. It may not depend on what other threads can change.
	Only     *Formula
	Optional *Optional

	Await *Formula
	// Idle says that a thread which waits here has not begun, so that it is no deadlock.
	Idle bool
	// Queues says that a thread for which Await holds again and again gets its turn, as at a lock.
	Queues             bool
	Acquires, Releases Lock
	// ReleasesAll gives the lock up however often it is held. Taking it again restores the depth.
	ReleasesAll bool
	Ways        []Way

	Callee string
	// On names the callee's t, which is the caller's own if it is empty. Into names the local for its result.
	On, Into string
	Args     []*Formula
	// Each repeats the call on every declared thread for which it holds.
	Each *Formula
	// Catch is the exception edge: where to go on if the callee throws. If it is empty, the caller throws too.
	Catch spec.StepName

	// Source is the program's statement that the line comes from, if it comes from one.
	Source *spec.Statement
	// Makes is the call as the program spells it. An exception that it throws becomes its result.
	Makes spec.Call
	// Main marks the one line of a statement at which a thread counts as having reached that statement.
	Main bool
	// InRange must hold for the statement's arithmetic to stay in range.
	InRange *Formula
	// Slips lists what the Go builder noticed while the line was made.
	Slips []string
}

// Lock is the lock that the line takes or releases, if there is one.
func (l *Line) Lock() Lock {
	if l.Acquires != "" {
		return l.Acquires
	}
	return l.Releases
}

// Place says where the line stands, for a message.
func (l *Line) Place() string {
	if l.At.Line == 0 {
		return "step " + string(l.Name)
	}
	return l.At.String()
}

// Named reports whether the line is a step or a call, and so can be edited by its name.
func (l *Line) Named() bool { return l.Kind == Step || l.Kind == Call }

// Optional lets the compiler leave something out of a program that could not notice it.
type Optional struct {
	// For lists the procedures whose call, the fields whose reading and the traits whose declaration
	// make it count. If it is empty, it counts where anything reads what it stores.
	For []string
	At  lex.Position
}

// WayKind says when a [Way] is taken.
type WayKind int

// The kinds of way.
const (
	When      WayKind = iota // if its guard holds, and that of no earlier When or Pick does
	Pick                     // the same, for any one thread w for which its guard holds
	Otherwise                // if no When or Pick applies
	Or                       // as a named choice, whenever its own guard holds
)

// Way is one way to take a step.
type Way struct {
	Kind   WayKind
	Choice spec.Choice
	Guard  *Formula
	Code   []Action
}

// Verb says which fields of an [Action] count.
type Verb int

// The verbs.
const (
	Assign Verb = iota // Name = Value
	New                // Name = new Callee(Args), where each place that a thread passes has an object of its own
	If                 // if Value { Then } else { Else }
	Use                // the fragment Callee(Args)
	Goto               // to the label Name
	Return             // Value, or the result so far if it is nil
	Throw              // Value
	Touch              // use the object Name, as the function touched sees
	Halt               // end the run, with every thread where it stands
)

// Action is one statement inside a step.
type Action struct {
	Verb         Verb
	At           lex.Position
	Name, Callee string
	Value        *Formula
	Args         []*Formula
	Then, Else   []Action
}

// Leaves reports whether nothing after the action can run.
func (a Action) Leaves() bool { return a.Verb == Goto || a.Verb == Return || a.Verb == Throw }

// WalkCode visits each action, and those nested in it.
func WalkCode(code []Action, visit func(*Action)) {
	for i := range code {
		visit(&code[i])
		WalkCode(code[i].Then, visit)
		WalkCode(code[i].Else, visit)
	}
}

// WalkCode visits each action of each of the line's ways.
func (l *Line) WalkCode(visit func(*Action)) {
	for _, w := range l.Ways {
		WalkCode(w.Code, visit)
	}
}

// Fragment is code that several steps share. It uses the t, self and w of the step.
type Fragment struct {
	Name, Doc      string
	At             lex.Position
	Params, Locals []string
	Code           []Action
}
