package statemachine

import (
	"fmt"
	"slices"
	"strings"

	"example.com/threadlife/spec"
)

// diagram is the life of one thread: the states that it passes through, and the steps between them.
type diagram struct {
	Thread string
	// States has a few lines of text for each state. The first is the initial one.
	States [][]string
	Edges  []edge
}

// edge is the steps that lead from one of a diagram's states to another.
type edge struct {
	From, To int
	Steps    []spec.StepName
}

// maxDiagramStates bounds the states that are visited to draw a machine.
const maxDiagramStates = 1_000_000

// diagrams draws each declared thread, from every state that the machine can reach. A diagram's
// state is a combination of threadStatus, eetop and the native states.
func (m *Machine) diagrams() ([]diagram, error) {
	threads := m.threads()
	diagrams := make([]diagram, len(threads))
	number := func(i int, s State) int {
		var lines []string
		for _, name := range []string{"threadStatus", "eetop", "osState", "vmState", "vstate"} {
			if cell := threads[i].cells[name]; cell != nil && len(cell.v.domain) > 1 {
				lines = append(lines, name+" "+string(m.value(s, cell.v)))
			}
		}
		d := &diagrams[i]
		d.Thread = threads[i].name
		if n := slices.IndexFunc(d.States, func(old []string) bool { return slices.Equal(old, lines) }); n >= 0 {
			return n
		}
		d.States = append(d.States, lines)
		return len(d.States) - 1
	}
	seen := map[string]bool{m.Initial().Key(): true}
	for queue := []State{m.Initial()}; len(queue) > 0; queue = queue[1:] {
		if len(seen) > maxDiagramStates {
			return nil, fmt.Errorf("%s has more than %d states, too many to draw", m.scenario.Name, maxDiagramStates)
		}
		moves := m.Moves(queue[0])
		for i := range threads {
			from := number(i, queue[0])
			for _, move := range moves {
				diagrams[i].connect(from, number(i, move.Next), move.Step)
			}
		}
		for _, move := range moves {
			if key := move.Next.Key(); len(move.Breaks) == 0 && !seen[key] {
				seen[key], queue = true, append(queue, move.Next)
			}
		}
	}
	return diagrams, nil
}

func (d *diagram) connect(from, to int, step spec.StepName) {
	if from == to {
		return
	}
	i := slices.IndexFunc(d.Edges, func(e edge) bool { return e.From == from && e.To == to })
	if i < 0 {
		i, d.Edges = len(d.Edges), append(d.Edges, edge{From: from, To: to})
	}
	d.Edges[i].Steps = include(d.Edges[i].Steps, step)
}

func (e edge) label() string {
	names := make([]string, len(e.Steps))
	for i, step := range e.Steps {
		names[i] = string(step)
	}
	return strings.Join(names, ", ")
}

// Dot writes the threads' diagrams for Graphviz.
func (m *Machine) Dot() (string, error) {
	diagrams, err := m.diagrams()
	var b strings.Builder
	b.WriteString("digraph threads {\n  node [shape=box, style=rounded];\n")
	for i, d := range diagrams {
		fmt.Fprintf(&b, "  subgraph cluster_%d {\n    label=%q;\n", i, d.Thread)
		for n, lines := range d.States {
			fmt.Fprintf(&b, "    t%d_%d [label=%q];\n", i, n, strings.Join(lines, "\n"))
		}
		for _, e := range d.Edges {
			fmt.Fprintf(&b, "    t%d_%d -> t%[1]d_%[3]d [label=%q];\n", i, e.From, e.To, e.label())
		}
		b.WriteString("  }\n")
	}
	return b.String() + "}\n", err
}

// Mermaid writes the threads' diagrams for Mermaid.
func (m *Machine) Mermaid() (string, error) {
	diagrams, err := m.diagrams()
	text := strings.NewReplacer(`"`, "#quot;", "<", "#lt;", "#", "#35;", "\n", "<br>").Replace
	var b strings.Builder
	b.WriteString("flowchart TD\n")
	for i, d := range diagrams {
		fmt.Fprintf(&b, "  subgraph t%d [\"%s\"]\n", i, text(d.Thread))
		for n, lines := range d.States {
			fmt.Fprintf(&b, "    t%d_%d(\"%s\")\n", i, n, text(strings.Join(lines, "\n")+" "))
		}
		for _, e := range d.Edges {
			fmt.Fprintf(&b, "    t%d_%d -->|\"%s\"| t%[1]d_%[4]d\n", i, e.From, text(e.label()), e.To)
		}
		b.WriteString("  end\n")
	}
	return b.String(), err
}
