package statemachine

import "example.com/threadlife/statemachine/internal/export"

// Promela writes the machine for SPIN, with one d_step for each way of each step. Generated with
// "spin -o2 -a", it has exactly the states of an unreduced search. An assertion fails where an
// invariant or a claim breaks, or a run deadlocks, and a comment on its line says which.
// Livelocks are not exported.
func (m *Machine) Promela() (string, error) { return export.Promela(m.flat) }

// TLA writes the machine as a TLA+ module of that name, with its configuration for TLC. It has
// exactly the states of an unreduced search.
func (m *Machine) TLA() (name, module, config string, err error) {
	written, err := export.TLA(m.flat, m.MayLoop())
	return written.Name, written.Text, written.Config, err
}

// Dot writes the threads' diagrams for Graphviz.
func (m *Machine) Dot() (string, error) { return export.Dot(m.flat) }

// Mermaid writes the threads' diagrams for Mermaid.
func (m *Machine) Mermaid() (string, error) { return export.Mermaid(m.flat) }
