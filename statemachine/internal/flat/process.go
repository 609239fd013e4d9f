package flat

import (
	"slices"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
)

// Process is one thread or actor, with every procedure that it runs inlined into one graph.
type Process struct {
	*ir.Object
	Index int
	Nodes []*Node
	// FirstNode is the ID of Nodes[0].
	FirstNode int
	PC        Place
	// Cells has those of its own that can change, and Chunks has all their bits with those of PC.
	Cells  []*Cell
	Chunks []Place
	// Opening has the statements that it passes before its first step.
	Opening []Pass
}

// At is where the process stands in a state.
func (p *Process) At(s State) *Node { return p.Nodes[p.PC.Get(s)] }

// Steps lists the steps that the process can ever take, in the order of first reach.
func (p *Process) Steps() (steps []spec.StepName) {
	for _, n := range p.Nodes {
		if n.Line != nil {
			steps = set.Add(steps, n.Line.Name)
		}
	}
	return steps
}

// Node is a place at which a process stands between two steps.
type Node struct {
	Process *Process
	// Index counts within the process, and ID within the machine.
	Index, ID int
	// Line is the next step. It is nil once the process has ended.
	Line      *ir.Line
	Procedure string
	// Source is the program's statement that the step is part of, and Call is that statement's call, once begun.
	Source *spec.Statement
	Call   spec.Call
	Held   []*Cell
	Wants  *Cell
	Awaits *Term
	Out    []*Transition
}

// MustMove reports whether a transition is enabled that cannot be put off for ever.
func (n *Node) MustMove(s State) bool {
	return slices.ContainsFunc(n.Out, func(t *Transition) bool { return !t.Optional() && t.Guard.Holds(s) })
}

// Must is [Node.MustMove] as a term.
func (n *Node) Must() *Term {
	must := Never
	for _, t := range n.Out {
		if !t.Optional() {
			must = Or(must, t.Guard)
		}
	}
	return must
}

// Resting reports whether a process may stay here for ever: it has ended, or has not begun.
func (n *Node) Resting() bool { return n.Line == nil || n.Line.Idle }

// Transition is one way to take a step. Its terms all read the state before the step.
type Transition struct {
	// ID is its place among the machine's transitions.
	ID       int
	From, To *Node
	Choice   spec.Choice
	Guard    *Term
	Assigns  []Assignment
	Checks   []Check
	// Reads has the cells of the guard, the assignments and the checks.
	Reads    []*Cell
	Acquires *Cell
	Touches  []*ir.Object
	Halts    bool

	// The rest is for reports.
	Returns []Return
	Passes  []Pass
	// Reenters has the steps that it passes because the thread holds their lock more than once.
	Reenters []spec.StepName
	// Unprotected describes each access to a guarded field that it makes without the guard.
	Unprotected []string
}

// Assignment is a store to a cell.
type Assignment struct {
	Cell  *Cell
	Value *Term
}

// Check is what must hold before a transition for an invariant to hold after it.
type Check struct {
	Invariant int
	Holds     *Term
}

// Return is the end of one of the program's calls.
type Return struct {
	Source *spec.Statement
	Call   spec.Call
	Result *Term
}

// Pass is a thread's arrival at one of the program's statements.
type Pass struct {
	Source  *spec.Statement
	Skipped bool
}

// Optional reports whether the transition is a fault, which never has to happen.
func (t *Transition) Optional() bool { return t.Choice == spec.Fault }

// InTurn reports whether a fair run takes the transition if it is enabled again and again.
func (t *Transition) InTurn() bool { return t.Acquires != nil || t.From.Line.Queues }

// Breaks has a bit for each of the machine's invariants that the transition breaks in a state.
func (t *Transition) Breaks(s State) (invariants uint64) {
	for _, c := range t.Checks {
		if !c.Holds.Holds(s) {
			invariants |= 1 << c.Invariant
		}
	}
	return invariants
}

// FindReads fills in Reads.
func (t *Transition) FindReads() {
	t.Reads = t.Guard.Cells(nil)
	for _, a := range t.Assigns {
		t.Reads = a.Value.Cells(t.Reads)
	}
	for _, c := range t.Checks {
		t.Reads = c.Holds.Cells(t.Reads)
	}
}

// WritesAny reports whether the transition stores to one of the cells.
func (t *Transition) WritesAny(cells []*Cell) bool {
	return slices.ContainsFunc(t.Assigns, func(a Assignment) bool { return slices.Contains(cells, a.Cell) })
}

// Written is what the transition stores in v, or nil.
func (t *Transition) Written(v *Cell) *Term {
	for _, a := range t.Assigns {
		if a.Cell == v {
			return a.Value
		}
	}
	return nil
}

// Before restates what must hold after the transition in terms of the state before it.
func (t *Transition) Before(after *Term) *Term {
	return Simplify(after.Rewrite(func(leaf *Term) *Term {
		switch {
		case leaf.Touched != nil:
			return Constant(spec.Bool(slices.Contains(t.Touches, leaf.Touched)))
		case leaf.Cell == nil:
			return leaf
		case !leaf.Old && t.Written(leaf.Cell) != nil:
			return t.Written(leaf.Cell)
		}
		return Read(leaf.Cell)
	}))
}

// Nothing is a transition with no effect.
var Nothing = &Transition{Guard: Always}
