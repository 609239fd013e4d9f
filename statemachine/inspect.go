package statemachine

import (
	"fmt"
	"strings"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/internal/flat"
	"example.com/threadlife/statemachine/internal/resolve"
)

// Position is where a thread stands in a state.
type Position struct {
	// Step is the step that it takes next. It is empty once the thread has ended.
	Step          spec.StepName
	Function, Doc string
	Operation     string
	// Statement is the scenario's statement that it is in, or nil. Call is that statement's call, once begun.
	Statement *spec.Statement
	Call      spec.Call
	// Holds lists its locks.
	Holds []Lock
	// WaitsFor says what keeps it from moving, if anything does.
	WaitsFor string
	// Awaited has the cells that WaitsFor names: a lock, or the fields that could let the thread go on.
	Awaited []Cell
	// Idle says that the thread has not begun.
	Idle bool
}

// String completes a sentence that begins with the thread's name.
func (p Position) String() string {
	switch {
	case p.Step == "":
		return "has ended"
	case p.Idle:
		return "has not begun"
	case p.WaitsFor != "":
		return fmt.Sprintf("waits at %s for %s", p.Step, p.WaitsFor)
	}
	return "is at " + string(p.Step)
}

// Position says where a thread or actor of the scenario stands.
func (m *Machine) Position(s State, actor string) Position {
	n := m.flat.Process(actor).At(s)
	p := Position{Operation: n.Procedure, Statement: n.Source, Call: n.Call}
	for _, lock := range n.Held {
		p.Holds = append(p.Holds, Lock(lock.Name))
	}
	if n.Line == nil {
		return p
	}
	p.Step, p.Function, p.Doc = n.Line.Name, n.Line.Function, n.Line.Doc
	switch {
	case n.MustMove(s):
	case n.Line.Idle:
		p.Idle = true
	case n.Wants != nil && flat.Read(n.Wants).Holds(s):
		p.Awaited = []Cell{{n.Wants.Name, m.flat.Show(n.Wants, s)}}
		p.WaitsFor = fmt.Sprintf("%s, which %s holds", n.Wants.Name, p.Awaited[0].Value)
	default:
		for _, v := range flat.Simplify(n.Awaits).Cells(nil) {
			p.Awaited = append(p.Awaited, Cell{v.Name, m.flat.Show(v, s)})
		}
		p.WaitsFor = describeWait(p.Awaited)
	}
	return p
}

func describeWait(awaited []Cell) string {
	var cells []string
	for _, c := range awaited {
		cells = append(cells, fmt.Sprintf("%s (now %s)", c.Name, c.Value))
	}
	if len(cells) == 0 {
		return "something that no thread ever does"
	}
	return "a change to " + strings.Join(cells, " or ")
}

// Cell is a field, lock, register or variable with its value. A lock's is its holder, or "free".
type Cell struct {
	Name  string
	Value spec.Value
}

// Cells lists all that can change in the machine, but for the locals of operations.
// The order is the same in every state.
func (m *Machine) Cells(s State) (cells []Cell) {
	for _, v := range m.flat.Cells {
		if len(v.Domain) > 1 && v.Role != flat.Local {
			cells = append(cells, Cell{v.Name, m.flat.Show(v, s)})
		}
	}
	return cells
}

// Ask prepares a formula of the protocol, with t standing for the named thread, to be asked of states.
func (m *Machine) Ask(thread string, f spec.Formula) (func(State) spec.Value, error) {
	formula := ir.Parse(f)
	if err := resolve.Question(m.protocol.form, formula); err != nil {
		return nil, err
	}
	t, err := m.compiled.Ask(thread, formula)
	if err != nil {
		return nil, err
	}
	return func(s State) spec.Value { return t.Eval(s) }, nil
}

// OpenWindow is a [Window] that is open for a thread.
type OpenWindow struct{ Thread, Name string }

// OpenWindows returns a function that lists the windows open in a state.
func (m *Machine) OpenWindows() func(State) []OpenWindow {
	var windows []OpenWindow
	var tests []func(State) spec.Value
	declared := m.protocol.Windows()
	for _, t := range m.flat.Processes {
		if t.Actor {
			continue
		}
		for _, w := range declared {
			// A window that makes no sense for this thread is never open for it.
			if test, err := m.Ask(t.Name, w.Open); err == nil {
				windows, tests = append(windows, OpenWindow{t.Name, w.Name}), append(tests, test)
			}
		}
	}
	return func(s State) (open []OpenWindow) {
		for i, test := range tests {
			if test(s) == spec.True {
				open = append(open, windows[i])
			}
		}
		return open
	}
}

// Steps lists the steps that a thread or actor can ever take, in the order of first reach.
func (m *Machine) Steps(actor string) []spec.StepName { return m.flat.Process(actor).Steps() }
