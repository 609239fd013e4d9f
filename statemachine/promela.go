package statemachine

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/bits"
	"regexp"
	"slices"
	"strings"

	"example.com/threadlife/spec"
)

// Promela writes the machine for SPIN, with one d_step for each way of each step. Generated with
// "spin -o2 -a", it has exactly the states of an unreduced search. An assertion fails where an
// invariant breaks or a run deadlocks, and a comment on its line names the invariant.
// Claims and livelocks are not exported.
func (m *Machine) Promela() (text string, err error) {
	defer recoverError(&err, func() string { return m.scenario.Name })
	p := &promela{Machine: m, names: map[string]string{}, meets: map[spec.Value][]spec.Value{}, codes: map[spec.Value]int{}}
	// The values are numbered once the cells and the code have shown which are used.
	var code strings.Builder
	for _, process := range m.processes {
		code.WriteString(p.proctype(process))
	}
	code.WriteString(p.judge())
	cells := p.cells()

	var head strings.Builder
	fmt.Fprintf(&head, "/* %s on %s, exported by threadlife. Memory is sequentially consistent.\n", comment(m.scenario.Name), comment(string(m.protocol.name)))
	for _, mutation := range m.protocol.mutations {
		fmt.Fprintf(&head, "   Mutated by %s.\n", comment(string(mutation)))
	}
	fmt.Fprintf(&head, "   spin -o2 -a FILE && cc -O2 -DSAFETY -o pan pan.c && ./pan -b -m1000000\n")
	fmt.Fprintf(&head, "   With -b, a run that is deeper than -m allows is an error, where pan would report none. */\n\n")
	fmt.Fprintf(&head, "/* Symbols that never meet share a number, which keeps the state small. */\n")
	fmt.Fprintf(&head, "#define FIRST_SYMBOL %d\n", p.firstSymbol)
	for _, v := range slices.Sorted(maps.Keys(p.codes)) {
		fmt.Fprintf(&head, "#define %s %d\n", p.identifier("is", string(v)), p.codes[v])
	}
	return head.String() + "\n" + cells + code.String(), nil
}

type promela struct {
	*Machine
	names map[string]string
	// A symbol's code differs from that of each symbol that it meets, and is above each number.
	meets       map[spec.Value][]spec.Value
	codes       map[spec.Value]int
	firstSymbol int
	scratch     int
}

var notInName = regexp.MustCompile(`[^A-Za-z0-9]+`)

func comment(text string) string { return strings.NewReplacer("*/", "* /", "\n", " ").Replace(text) }

// identifier is unique for each text. The prefix keeps it clear of the words of Promela and C.
func (p *promela) identifier(prefix, text string) string {
	key := prefix + " " + text
	if p.names[key] == "" {
		name := notInName.ReplaceAllString(prefix+" "+text, "_")
		name = name[:min(len(name), 100)] // SPIN's lexer has a limit
		for n, base := 2, name; p.names[name] != ""; n++ {
			name = fmt.Sprint(base, "_", n)
		}
		p.names[key], p.names[name] = name, name
	}
	return p.names[key]
}

// cells makes every cell a global bit-field. SPIN would reset a dead local, and so store fewer
// states than the machine has.
func (p *promela) cells() string {
	variables := slices.DeleteFunc(slices.Clone(p.variables), func(v *variable) bool { return len(v.domain) == 1 })
	for _, v := range variables {
		if !all(v.domain, isBoolean) {
			p.meet(v.domain)
		}
	}
	p.numberSymbols()
	var text strings.Builder
	for _, v := range variables {
		lowest, highest := v.span.low, v.span.high
		for _, value := range v.domain {
			highest = max(highest, p.codes[value])
		}
		switch name, initial := p.identifier("v", v.name), constant(v.domain[0]); {
		case all(v.domain, isBoolean):
			fmt.Fprintf(&text, "bool %s = %s;\n", name, initial.value)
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

func label(n *node) string {
	if n.line == nil {
		return fmt.Sprintf("at%d_ended", n.index)
	}
	return fmt.Sprintf("at%d_%s", n.index, notInName.ReplaceAllString(string(n.line.name), "_"))
}

func (p *promela) proctype(process *process) string {
	var text strings.Builder
	fmt.Fprintf(&text, "\nactive proctype %s() {\n", p.identifier("thread", process.name))
	for _, n := range process.nodes {
		if len(n.out) == 0 {
			fmt.Fprintf(&text, "%s: false;\n", label(n))
			continue
		}
		about := n.line.function
		if n.line.source != nil {
			about = n.line.source.Text
		}
		fmt.Fprintf(&text, "%s: /* %s */\n  if\n", label(n), comment(about))
		for _, t := range n.out {
			fmt.Fprintf(&text, "  :: d_step {%s }; goto %s\n", p.statements(t), label(t.to))
		}
		text.WriteString("  fi;\n")
	}
	return text.String() + "}\n"
}

func (p *promela) statements(t *transition) string {
	guard, checks, stores := p.test(and(not(read(p.halted)), t.guard)).text, p.assertions(t.checks, never), p.stores(t)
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

func (p *promela) assertions(checks []check, unless *term) (text string) {
	for _, c := range checks {
		if holds := p.test(or(unless, c.holds)).text; holds != "true" {
			text += fmt.Sprintf("\n       assert(%s); /* %s */", holds, comment(string(p.invariants[c.invariant].Name)))
		}
	}
	return text
}

// stores spells a transition's assignments. They are simultaneous, so one that reads what an
// earlier one writes is computed first.
func (p *promela) stores(t *transition) string {
	var first, stores []string
	var written []*variable
	for _, a := range t.assigns {
		if len(a.v.domain) == 1 {
			continue
		}
		value := p.coded(a.value).text
		if all(a.v.domain, isBoolean) {
			value = p.test(a.value).text
		}
		if overlap(a.value.variables(nil), written) {
			saved := fmt.Sprintf("scratch[%d]", len(first))
			first, value = append(first, saved+" = "+value), saved
		}
		stores, written = append(stores, p.identifier("v", a.v.name)+" = "+value), append(written, a.v)
	}
	p.scratch = max(p.scratch, len(first))
	return strings.Join(append(first, stores...), "; ")
}

// judge looks at final states. It has one place and changes nothing, so it adds no state.
func (p *promela) judge() string {
	var resting, stuck []string
	for _, process := range p.processes {
		var rests, sticks []string
		for _, n := range process.nodes {
			at, must := p.identifier("thread", process.name)+"@"+label(n), never
			for _, t := range n.out {
				if !t.optional() {
					must = or(must, t.guard)
				}
			}
			if n.resting() {
				rests = append(rests, at)
			}
			if blocked := p.test(not(must)); blocked.text == "true" {
				sticks = append(sticks, at)
			} else if blocked.text != "false" {
				sticks = append(sticks, at+" && "+blocked.within(conjunction))
			}
		}
		resting, stuck = append(resting, anyOf(rests, " ")), append(stuck, anyOf(sticks, "\n        "))
	}
	// SPIN's timeout is cheaper, but it waits for faults too, which need never happen.
	final, atRest := "timeout", strings.Join(resting, " && ")
	if slices.ContainsFunc(p.transitions, (*transition).optional) {
		final += " ||\n       " + strings.Join(stuck, " &&\n       ")
	}
	exited := simplify(read(p.halted))
	if !exited.isConstant() {
		atRest = p.test(exited).text + " || " + atRest
	}
	return fmt.Sprintf("\nactive proctype judge() {\n  do\n  :: atomic { %s ->\n       assert(%s); /* %s */%s\n     }\n  od\n}\n",
		final, atRest, spec.Progress, p.assertions(p.atRest, exited))
}

func anyOf(tests []string, space string) string {
	if len(tests) == 0 {
		return "false"
	}
	return "(" + strings.Join(tests, " ||"+space) + ")"
}
