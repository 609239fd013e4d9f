package statemachine

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"example.com/threadlife/spec"
)

// diagram is the life of one thread: the states that it passes through, and the steps between them.
type diagram struct {
	Thread string
	// States has a few lines of text for each state. The first is the initial one.
	States []string
	Edges  []edge

	cells   []*variable
	numbers map[string]int
}

// edge is the steps that lead from one of a diagram's states to another.
type edge struct {
	From, To int
	Steps    []spec.StepName
}

// maxDiagramStates bounds the states that are visited to draw a machine.
const maxDiagramStates = 500_000

// drawn lists the cells whose values make a state of a thread's diagram: threadStatus, eetop and
// the native states, or in a protocol that has none of those, all the thread's fields.
func (m *Machine) drawn(t *entity) []*variable {
	fields := slices.DeleteFunc(m.cellsOf(t), func(v *variable) bool { return v.role != fieldRole })
	chief := slices.DeleteFunc(slices.Clone(fields), func(v *variable) bool {
		return !slices.Contains([]string{"threadStatus", "eetop", "osState", "vmState", "vstate"}, strings.TrimPrefix(v.name, t.name+"."))
	})
	if len(chief) == 0 {
		return fields
	}
	return chief
}

// number finds the diagram's state for one of the machine's, and adds it if it is new.
func (d *diagram) number(m *Machine, s State) int {
	key := make([]byte, 0, 32)
	for _, v := range d.cells {
		key = binary.AppendUvarint(key, uint64(v.get(s)))
	}
	if n, seen := d.numbers[string(key)]; seen {
		return n
	}
	lines := []string{}
	for _, v := range d.cells {
		lines = append(lines, strings.TrimPrefix(v.name, d.Thread+".")+" "+string(m.value(s, v)))
	}
	d.numbers[string(key)], d.States = len(d.States), append(d.States, cmp.Or(strings.Join(lines, "\n"), "never changes"))
	return len(d.States) - 1
}

// diagrams draws each declared thread, from every state that the machine can reach.
func (m *Machine) diagrams() (diagrams []*diagram, err error) {
	for _, t := range m.threads() {
		diagrams = append(diagrams, &diagram{Thread: t.name, cells: m.drawn(t), numbers: map[string]int{}})
	}
	if len(diagrams) == 0 {
		return nil, fmt.Errorf("%s has only actors, and so no thread to draw", m.scenario.Name)
	}
	seen := map[string]bool{m.Initial().Key(): true}
	for queue := []State{m.Initial()}; len(queue) > 0; queue = queue[1:] {
		if len(seen) > maxDiagramStates {
			return nil, fmt.Errorf("%s has more than %d states, too many to draw", m.scenario.Name, maxDiagramStates)
		}
		moves := m.Moves(queue[0])
		for _, d := range diagrams {
			from := d.number(m, queue[0])
			for _, move := range moves {
				d.connect(from, d.number(m, move.Next), move.Step)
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
	if err != nil {
		return "", err
	}
	var b strings.Builder
	b.WriteString("digraph threads {\n  node [shape=box, style=rounded];\n")
	for i, d := range diagrams {
		fmt.Fprintf(&b, "  subgraph cluster_%d {\n    label=%q;\n", i, d.Thread)
		for n, lines := range d.States {
			fmt.Fprintf(&b, "    t%d_%d [label=%q];\n", i, n, lines)
		}
		for _, e := range d.Edges {
			fmt.Fprintf(&b, "    t%d_%d -> t%[1]d_%[3]d [label=%q];\n", i, e.From, e.To, e.label())
		}
		b.WriteString("  }\n")
	}
	return b.String() + "}\n", nil
}

// Mermaid writes the threads' diagrams for Mermaid.
func (m *Machine) Mermaid() (string, error) {
	diagrams, err := m.diagrams()
	if err != nil {
		return "", err
	}
	text := strings.NewReplacer(`"`, "#quot;", "<", "#lt;", "#", "#35;", "\n", "<br>").Replace
	var b strings.Builder
	b.WriteString("flowchart TD\n")
	for i, d := range diagrams {
		fmt.Fprintf(&b, "  subgraph t%d [\"%s\"]\n", i, text(d.Thread))
		for n, lines := range d.States {
			fmt.Fprintf(&b, "    t%d_%d(\"%s\")\n", i, n, text(lines))
		}
		for _, e := range d.Edges {
			fmt.Fprintf(&b, "    t%d_%d -->|\"%s\"| t%[1]d_%[4]d\n", i, e.From, text(e.label()), e.To)
		}
		b.WriteString("  end\n")
	}
	return b.String(), nil
}
