package export

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/bits"
	"slices"
	"strings"

	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/internal/flat"
)

// Promela writes the machine for SPIN, with one d_step for each way of each step.
func Promela(m *flat.Machine) (text string, err error) {
	defer flat.Recover(&err, func() string { return m.Program.Title })
	p := &promela{Machine: m, ids: newIdentifiers(""), meets: map[spec.Value][]spec.Value{}, codes: map[spec.Value]int{}}
	// The values are numbered once the cells and the code have shown which are used.
	var code strings.Builder
	for _, process := range m.Processes {
		code.WriteString(p.proctype(process))
	}
	code.WriteString(p.judge())
	cells := p.cells()

	var head strings.Builder
	fmt.Fprintf(&head, "/* %s on %s, exported by threadlife. Memory is sequentially consistent.\n", comment(m.Program.Title), comment(string(m.Program.Name)))
	for _, mutation := range m.Program.Mutations {
		fmt.Fprintf(&head, "   Mutated by %s.\n", comment(string(mutation)))
	}
	fmt.Fprintf(&head, "   spin -o2 -a FILE && cc -O2 -DSAFETY -o pan pan.c && ./pan -b -m1000000\n")
	fmt.Fprintf(&head, "   With -b, a run that is deeper than -m allows is an error, where pan would report none.\n")
	fmt.Fprintf(&head, "   Give spin -DNO_CLAIMS to check only the invariants. With -DWITNESS=N, the Nth claim, if it is\n")
	fmt.Fprintf(&head, "   possible or reachable, holds just if its assertion fails. */\n\n")
	fmt.Fprintf(&head, "/* Symbols that never meet share a number, which keeps the state small. */\n")
	fmt.Fprintf(&head, "#define FIRST_SYMBOL %d\n", p.firstSymbol)
	for _, v := range slices.Sorted(maps.Keys(p.codes)) {
		fmt.Fprintf(&head, "#define %s %d\n", p.identifier("is", string(v)), p.codes[v])
	}
	return head.String() + "\n" + cells + code.String(), nil
}

type promela struct {
	*flat.Machine
	ids *identifiers
	// A symbol's code differs from that of each symbol that it meets, and is above each number.
	meets       map[spec.Value][]spec.Value
	codes       map[spec.Value]int
	firstSymbol int
	scratch     int
}

// identifier is unique for each text. The prefix keeps it clear of the words of Promela and C.
func (p *promela) identifier(prefix, text string) string { return p.ids.of(prefix, prefix+" "+text) }

// cells makes every cell a global bit-field. SPIN would reset a dead local, and so store fewer
// states than the machine has.
func (p *promela) cells() string {
	variables := changing(p.Machine)
	for _, v := range variables {
		if !set.All(v.Domain, isBoolean) {
			p.meet(v.Domain)
		}
	}
	p.numberSymbols()
	var text strings.Builder
	for _, v := range variables {
		lowest, highest := v.Span()
		for _, value := range v.Domain {
			highest = max(highest, p.codes[value])
		}
		switch name, initial := p.identifier("v", v.Name), flat.Constant(v.Domain[0]); {
		case set.All(v.Domain, isBoolean):
			fmt.Fprintf(&text, "bool %s = %s;\n", name, initial.Value)
		case lowest < math.MinInt16 || highest > math.MaxInt16:
			fmt.Fprintf(&text, "int %s = %s;\n", name, p.coded(initial).text)
		case lowest < 0:
			fmt.Fprintf(&text, "short %s = %s;\n", name, p.coded(initial).text)
		default:
			fmt.Fprintf(&text, "unsigned %s : %d = %s;\n", name, max(1, bits.Len(uint(highest))), p.coded(initial).text)
		}
	}
	if p.scratch > 0 {
		fmt.Fprintf(&text, "hidden int scratch[%d];\n", p.scratch)
	}
	return text.String()
}

func label(n *flat.Node) string {
	if n.Line == nil {
		return fmt.Sprintf("at%d_ended", n.Index)
	}
	return fmt.Sprintf("at%d_%s", n.Index, notInName.ReplaceAllString(string(n.Line.Name), "_"))
}

func (p *promela) proctype(process *flat.Process) string {
	var text strings.Builder
	fmt.Fprintf(&text, "\nactive proctype %s() {\n", p.identifier("thread", process.Name))
	for _, n := range process.Nodes {
		if len(n.Out) == 0 {
			fmt.Fprintf(&text, "%s: false;\n", label(n))
			continue
		}
		fmt.Fprintf(&text, "%s: /* %s */\n  if\n", label(n), about(n))
		for _, t := range n.Out {
			fmt.Fprintf(&text, "  :: d_step {%s }; goto %s\n", p.statements(t), label(t.To))
		}
		text.WriteString("  fi;\n")
	}
	return text.String() + "}\n"
}

func (p *promela) statements(t *flat.Transition) string {
	guard, checks, stores := p.test(flat.And(flat.Not(flat.Read(p.Halted)), t.Guard)).text, p.assertions(t.Checks, flat.Never), p.stores(t)
	switch {
	case checks == "" && stores == "":
		return " " + guard
	case guard == "true":
		guard = ""
	default:
		guard = " " + guard + " ->"
	}
	if checks != "" {
		checks += "\n      "
	}
	return guard + checks + " " + cmp.Or(stores, "skip")
}

func (p *promela) assertions(checks []flat.Check, unless *flat.Term) (text string) {
	for _, c := range checks {
		if holds := p.test(flat.Or(unless, c.Holds)).text; holds != "true" {
			text += fmt.Sprintf("\n       assert(%s); /* %s */", holds, comment(string(p.Invariants[c.Invariant].Name)))
		}
	}
	return text
}

// stores spells a transition's assignments. They are simultaneous, so one that reads what an
// earlier one writes is computed first.
func (p *promela) stores(t *flat.Transition) string {
	var first, stores []string
	var written []*flat.Cell
	for _, a := range t.Assigns {
		if len(a.Cell.Domain) == 1 {
			continue
		}
		value := p.coded(a.Value).text
		if set.All(a.Cell.Domain, isBoolean) {
			value = p.test(a.Value).text
		}
		if set.Overlap(a.Value.Cells(nil), written) {
			saved := fmt.Sprintf("scratch[%d]", len(first))
			first, value = append(first, saved+" = "+value), saved
		}
		stores, written = append(stores, p.identifier("v", a.Cell.Name)+" = "+value), append(written, a.Cell)
	}
	p.scratch = max(p.scratch, len(first))
	return strings.Join(append(first, stores...), "; ")
}
