// Package flat is a program with every call written out: what the compiler makes, and what the
// search, the reductions and the exporters read.
//
// A [Machine] has cells and processes. A [Cell] holds one of a known list of values, and a state
// packs the index of each into a few bits. A [Process] is one thread, as a graph. Its nodes are the
// places at which it can stand between two steps, and its transitions are the ways to take a step.
// A [Transition] has a guard, stores that all happen at once, and checks that stand for the
// invariants. Each of those is a [Term] over the cells as they were before the step.
package flat

import (
	"encoding/binary"
	"iter"
	"slices"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/graph"
)

// The limits that the packed search sets.
const (
	MaxWords     = 32
	MaxProcesses = 32
)

// Machine is a compiled program. Nothing changes it, so it is safe for concurrent use.
type Machine struct {
	Program *ir.Program
	Cells   []*Cell
	// Halted is true once a step has ended the run.
	Halted      *Cell
	Processes   []*Process
	Nodes       []*Node
	Transitions []*Transition
	// Words is the length of a state.
	Words int

	Invariants []spec.Invariant
	AtRest     []Check
	// Claimed has the condition of each of the program's claims, and Watched the indexes of those
	// that are about all states.
	Claimed     []*Term
	Watched     []int
	Observables []*Term

	// Dead, if it is set, lists by node the locals that a step clears on its way there.
	Dead [][]*Cell
	// Slips lists the likely mistakes in the protocol that this program has brought to light.
	Slips []string
}

// State is bit-packed. The initial one is all zeros.
type State = []uint64

// Key is equal for equal states of one machine.
func Key(s State) string {
	key := make([]byte, 0, 8*MaxWords)
	for _, word := range s {
		key = binary.LittleEndian.AppendUint64(key, word)
	}
	return string(key)
}

// Initial is the state before any step.
func (m *Machine) Initial() State { return make(State, m.Words) }

// Process finds a thread by its name.
func (m *Machine) Process(name string) *Process {
	if i := slices.IndexFunc(m.Processes, func(p *Process) bool { return p.Name == name }); i >= 0 {
		return m.Processes[i]
	}
	return nil
}

// Exited reports whether a step has ended the run.
func (m *Machine) Exited(s State) bool { return m.Halted.Get(s) != 0 }

// Enabled yields the transitions that some processes can take.
func (m *Machine) Enabled(s State, processes ...*Process) iter.Seq[*Transition] {
	return func(yield func(*Transition) bool) {
		for _, p := range processes {
			for _, t := range p.At(s).Out {
				if m.Exited(s) || t.Guard.Holds(s) && !yield(t) {
					return
				}
			}
		}
	}
}

// Stores lists the places to which a transition may store.
func (m *Machine) Stores(t *Transition, visit func(Place)) {
	visit(t.From.Process.PC)
	for _, a := range t.Assigns {
		visit(a.Cell.Place)
	}
	for _, v := range m.deadAt(t.To) {
		visit(v.Place)
	}
}

func (m *Machine) deadAt(n *Node) []*Cell {
	if m.Dead == nil {
		return nil
	}
	return m.Dead[n.ID]
}

// ClearDead clears, in place, the locals that are dead in a state.
func (m *Machine) ClearDead(s State) {
	for _, p := range m.Processes {
		for _, v := range m.deadAt(p.At(s)) {
			v.Set(s, 0)
		}
	}
}

// Next is the state after a transition.
func (m *Machine) Next(t *Transition, s State) State {
	next := slices.Clone(s)
	t.From.Process.PC.Set(next, t.To.Index)
	for _, a := range t.Assigns {
		// A counter out of range keeps its value; the check on it ends the path.
		if i := slices.Index(a.Cell.Domain, a.Value.Eval(s)); i >= 0 {
			a.Cell.Set(next, i)
		}
	}
	for _, v := range m.deadAt(t.To) {
		v.Set(next, 0)
	}
	return next
}

// Broken lists the invariants whose checks fail in a state.
func (m *Machine) Broken(checks []Check, s State) (broken []spec.InvariantName) {
	for _, c := range checks {
		if !c.Holds.Holds(s) {
			broken = set.Add(broken, m.Invariants[c.Invariant].Name)
		}
	}
	return broken
}

// Decides reports whether a state is a witness or a counterexample for a claim.
func (m *Machine) Decides(claim int, s State) bool {
	c := &m.Program.Claims[claim]
	return c.Condition != nil && m.Claimed[claim].Holds(s) != (c.Kind == spec.Always || c.Kind == spec.Invariably)
}

// Show is a cell's value for a reader. That of a lock is its holder, or "free".
func (m *Machine) Show(v *Cell, s State) spec.Value {
	if v.Role != Lock {
		return ir.Unmarked(Read(v).Eval(s))
	}
	for _, p := range m.Processes {
		if slices.Contains(p.At(s).Held, v) {
			return spec.Value(p.Name)
		}
	}
	return "free"
}

// OnCycles keeps, of some transitions, those whose target leads back to their source by way of the others.
func (m *Machine) OnCycles(transitions []*Transition) []*Transition {
	next := make([][]int, len(m.Nodes))
	for _, t := range transitions {
		next[t.From.ID] = append(next[t.From.ID], t.To.ID)
	}
	component := make([]int, len(m.Nodes))
	for i, members := range graph.Components(len(m.Nodes), func(n int) []int { return next[n] }) {
		for _, n := range members {
			component[n] = i + 1
		}
	}
	return slices.DeleteFunc(transitions, func(t *Transition) bool {
		return component[t.From.ID] == 0 || component[t.From.ID] != component[t.To.ID]
	})
}
