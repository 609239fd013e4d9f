package export

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"example.com/threadlife/internal/set"
	"example.com/threadlife/internal/walk"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/internal/flat"
)

// diagram is the life of one thread: the states that it passes through, and the steps between them.
type diagram struct {
	thread string
	cells  []*flat.Cell
	// states has a few lines of text for each state. The first is the initial one.
	states walk.Graph[string, string]
	edges  []edge
}

// edge is the steps that lead from one of a diagram's states to another.
type edge struct {
	from, to int
	steps    []string
}

// maxDiagramStates bounds the states that are visited to draw a machine.
const maxDiagramStates = 500_000

// drawn lists the cells whose values make a state of a thread's diagram: those that the protocol
// names, or else all the thread's fields.
func drawn(m *flat.Machine, p *flat.Process) []*flat.Cell {
	fields := slices.DeleteFunc(slices.Clone(p.Cells), func(v *flat.Cell) bool { return v.Role != flat.Field })
	chief := slices.DeleteFunc(slices.Clone(fields), func(v *flat.Cell) bool {
		return !slices.Contains(m.Program.Drawn, strings.TrimPrefix(v.Name, p.Name+"."))
	})
	if len(chief) == 0 {
		return fields
	}
	return chief
}

// number finds the diagram's state for one of the machine's, and adds it if it is new.
func (d *diagram) number(m *flat.Machine, s flat.State) int {
	key := make([]byte, 0, 32)
	for _, v := range d.cells {
		key = binary.AppendUvarint(key, uint64(v.Get(s)))
	}
	return d.states.Reach(string(key), func() string {
		lines := set.Names(d.cells, func(v *flat.Cell) string {
			return strings.TrimPrefix(v.Name, d.thread+".") + " " + string(m.Show(v, s))
		})
		return cmp.Or(strings.Join(lines, "\n"), "never changes")
	})
}

// diagrams draws each declared thread, from every state that the machine can reach.
func diagrams(m *flat.Machine) (all []*diagram, err error) {
	for _, p := range m.Processes {
		if !p.Actor {
			all = append(all, &diagram{thread: p.Name, cells: drawn(m, p)})
		}
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("%s has only actors, and so no thread to draw", m.Program.Title)
	}
	var states walk.Graph[string, flat.State]
	states.Reach(flat.Key(m.Initial()), m.Initial)
	for _, s := range states.All() {
		if len(states.Nodes) > maxDiagramStates {
			return nil, fmt.Errorf("%s has more than %d states, too many to draw", m.Program.Title, maxDiagramStates)
		}
		for _, d := range all {
			d.number(m, s)
		}
		for t := range m.Enabled(s, m.Processes...) {
			next := m.Next(t, s)
			for _, d := range all {
				d.connect(d.number(m, s), d.number(m, next), t.From.Line.Name)
			}
			if m.Broken(t.Checks, s) == nil {
				states.Reach(flat.Key(next), func() flat.State { return next })
			}
		}
	}
	return all, nil
}

func (d *diagram) connect(from, to int, step spec.StepName) {
	if from == to {
		return
	}
	i := slices.IndexFunc(d.edges, func(e edge) bool { return e.from == from && e.to == to })
	if i < 0 {
		i, d.edges = len(d.edges), append(d.edges, edge{from: from, to: to})
	}
	d.edges[i].steps = set.Add(d.edges[i].steps, string(step))
}

func (e edge) label() string { return strings.Join(e.steps, ", ") }

// Dot writes the threads' diagrams for Graphviz.
func Dot(m *flat.Machine) (string, error) {
	all, err := diagrams(m)
	if err != nil {
		return "", err
	}
	var b strings.Builder
	b.WriteString("digraph threads {\n  node [shape=box, style=rounded];\n")
	for i, d := range all {
		fmt.Fprintf(&b, "  subgraph cluster_%d {\n    label=%q;\n", i, d.thread)
		for n, lines := range d.states.Nodes {
			fmt.Fprintf(&b, "    t%d_%d [label=%q];\n", i, n, lines)
		}
		for _, e := range d.edges {
			fmt.Fprintf(&b, "    t%d_%d -> t%[1]d_%[3]d [label=%q];\n", i, e.from, e.to, e.label())
		}
		b.WriteString("  }\n")
	}
	return b.String() + "}\n", nil
}

// Mermaid writes the threads' diagrams for Mermaid.
func Mermaid(m *flat.Machine) (string, error) {
	all, err := diagrams(m)
	if err != nil {
		return "", err
	}
	text := strings.NewReplacer(`"`, "#quot;", "<", "#lt;", "#", "#35;", "\n", "<br>").Replace
	var b strings.Builder
	b.WriteString("flowchart TD\n")
	for i, d := range all {
		fmt.Fprintf(&b, "  subgraph t%d [\"%s\"]\n", i, text(d.thread))
		for n, lines := range d.states.Nodes {
			fmt.Fprintf(&b, "    t%d_%d(\"%s\")\n", i, n, text(lines))
		}
		for _, e := range d.edges {
			fmt.Fprintf(&b, "    t%d_%d -->|\"%s\"| t%[1]d_%[4]d\n", i, e.from, text(e.label()), e.to)
		}
		b.WriteString("  end\n")
	}
	return b.String(), nil
}
