package statemachine

import (
	"fmt"
	"slices"
	"strings"

	"example.com/threadlife/spec"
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
	n := m.process(actor).at(s)
	p := Position{Operation: n.operation, Statement: n.source, Call: n.call}
	for _, lock := range n.held {
		p.Holds = append(p.Holds, Lock(lock.name))
	}
	if n.line == nil {
		return p
	}
	p.Step, p.Function, p.Doc = n.line.name, n.line.function, n.line.doc
	switch {
	case n.mustMove(s):
	case n.line.idle:
		p.Idle = true
	case n.wants != nil && read(n.wants).holds(s):
		p.WaitsFor = fmt.Sprintf("%s, which %s holds", n.wants.name, m.holder(s, n.wants))
	default:
		p.WaitsFor = m.describeWait(s, simplify(n.awaits))
	}
	return p
}

func (m *Machine) describeWait(s State, awaited *term) string {
	var cells []string
	for _, v := range awaited.variables(nil) {
		cells = append(cells, fmt.Sprintf("%s (now %s)", v.name, m.value(s, v)))
	}
	if len(cells) == 0 {
		return "something that no thread ever does"
	}
	return "a change to " + strings.Join(cells, " or ")
}

func (m *Machine) holder(s State, lock *variable) string {
	for _, p := range m.processes {
		if slices.Contains(p.at(s).held, lock) {
			return p.name
		}
	}
	return "free"
}

func (m *Machine) value(s State, v *variable) spec.Value {
	if v.role == lockRole {
		return spec.Value(m.holder(s, v))
	}
	return spec.Value(strings.TrimPrefix(string(v.domain[v.get(s)]), "@"))
}

// Cell is a field, lock, register or variable with its value. A lock's is its holder, or "free".
type Cell struct {
	Name  string
	Value spec.Value
}

// Cells lists all that can change in the machine, but for the locals of operations.
// The order is the same in every state.
func (m *Machine) Cells(s State) (cells []Cell) {
	for _, v := range m.variables {
		if len(v.domain) > 1 && v.role != localRole {
			cells = append(cells, Cell{v.name, m.value(s, v)})
		}
	}
	return cells
}

// Ask prepares a formula of the protocol, with t standing for the named thread, to be asked of states.
func (m *Machine) Ask(thread string, f spec.Formula) (_ func(State) spec.Value, err error) {
	defer recoverError(&err, func() string { return string(f) })
	e, err := parseFormula(f)
	if err == nil {
		err = m.protocol.checkNames(e, nil)
	}
	if err != nil {
		return nil, err
	}
	return before(scope{Machine: m, t: m.entities[thread]}.formula(f), nothing).eval, nil
}

// OpenWindow is a [Window] that is open for a thread.
type OpenWindow struct{ Thread, Name string }

// OpenWindows returns a function that lists the windows open in a state.
func (m *Machine) OpenWindows() func(State) []OpenWindow {
	var windows []OpenWindow
	var tests []func(State) spec.Value
	for _, t := range m.threads() {
		for _, w := range m.protocol.windows {
			// A window that makes no sense for this thread is never open for it.
			if test, err := m.Ask(t.name, w.Open); err == nil {
				windows, tests = append(windows, OpenWindow{t.name, w.Name}), append(tests, test)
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
func (m *Machine) Steps(actor string) (steps []spec.StepName) {
	for _, n := range m.process(actor).nodes {
		if n.line != nil {
			steps = include(steps, n.line.name)
		}
	}
	return steps
}
