package statemachine

import (
	"fmt"
	"math/bits"
	"regexp"
	"slices"
	"strings"

	"example.com/threadlife/spec"
)

// Promela writes the machine for SPIN, with one d_step for each way of each step. Generated with
// "spin -o2 -a", it has exactly the states of an unreduced search. An assertion fails where an
// invariant breaks or a run deadlocks. Claims and livelocks are not exported.
func (m *Machine) Promela() (text string, err error) {
	defer recoverError(&err, func() string { return m.scenario.Name })
	p := &promela{Machine: m, names: map[string]string{}, codes: map[spec.Value]int{spec.False: 0, spec.True: 1}}
	p.printf("/* %s on %s, exported by threadlife. Memory is sequentially consistent.\n", comment(m.scenario.Name), comment(string(m.protocol.name)))
	p.printf("   spin -o2 -a FILE && cc -O2 -DSAFETY -o pan pan.c && ./pan */\n\n")
	p.declareValues()
	p.declareCells()
	for _, process := range m.processes {
		p.proctype(process)
	}
	p.judge()
	return p.String(), nil
}

type promela struct {
	*Machine
	strings.Builder
	names map[string]string
	codes map[spec.Value]int
	// firstSymbol is above every number that a cell can hold.
	firstSymbol int
}

var notInName = regexp.MustCompile(`[^A-Za-z0-9]+`)

func comment(text string) string { return strings.NewReplacer("*/", "* /", "\n", " ").Replace(text) }

func (p *promela) printf(format string, args ...any) { fmt.Fprintf(p, format, args...) }

// identifier is unique for each text. The prefix keeps it clear of the words of Promela and C.
func (p *promela) identifier(prefix, text string) string {
	key := prefix + " " + text
	if p.names[key] == "" {
		name := prefix + "_" + notInName.ReplaceAllString(text, "_")
		for p.names[name] != "" {
			name += "_"
		}
		p.names[key], p.names[name] = name, name
	}
	return p.names[key]
}

func isNumber(v spec.Value) bool { _, number := v.Int(); return number }

func isBoolean(v spec.Value) bool { return v == spec.True || v == spec.False }

func isSymbol(v spec.Value) bool { return !isNumber(v) && !isBoolean(v) }

func (p *promela) declareValues() {
	p.firstSymbol = 2
	var symbols []spec.Value
	note := func(t *term) *term {
		for _, v := range t.values() {
			if n, number := v.Int(); number {
				p.firstSymbol = max(p.firstSymbol, n+1)
			} else if isSymbol(v) {
				symbols = include(symbols, v)
			}
		}
		return t
	}
	for _, v := range p.variables {
		if slices.ContainsFunc(v.domain, isNumber) && slices.ContainsFunc(v.domain, isBoolean) {
			refuse("%s holds both numbers and booleans, which Promela cannot tell apart", v.name)
		}
		note(read(v))
	}
	for _, t := range p.transitions {
		t.guard.rewrite(note)
		for _, a := range t.assigns {
			a.value.rewrite(note)
		}
		for _, c := range t.checks {
			c.holds.rewrite(note)
		}
	}
	for _, c := range p.atRest {
		c.holds.rewrite(note)
	}
	for i, v := range symbols {
		p.codes[v] = p.firstSymbol + i
		p.printf("#define %s %d\n", p.value(v), p.codes[v])
	}
	p.printf("\n")
}

func (p *promela) value(v spec.Value) string {
	if isSymbol(v) {
		return p.identifier("is", string(v))
	}
	return "(" + string(v) + ")"
}

// declareCells makes every cell a global bit-field. SPIN would reset a dead local, and so store
// fewer states than the machine has.
func (p *promela) declareCells() {
	for _, v := range p.variables {
		if len(v.domain) == 1 {
			continue
		}
		lowest, highest := 0, 1
		for _, value := range v.domain {
			code, number := value.Int()
			if !number {
				code = p.codes[value]
			}
			lowest, highest = min(lowest, code), max(highest, code)
		}
		if name, initial := p.identifier("v", v.name), p.value(v.domain[0]); lowest < 0 {
			p.printf("short %s = %s;\n", name, initial)
		} else {
			p.printf("unsigned %s : %d = %s;\n", name, bits.Len(uint(highest)), initial)
		}
	}
	p.printf("hidden int scratch[%d];\n", len(p.variables))
}

func (p *promela) term(t *term) string {
	switch t.op {
	case spec.Literal:
		return p.value(t.value)
	case spec.Name:
		return p.identifier("v", t.v.name)
	case spec.Not:
		return "(!" + p.test(t.args[0]) + ")"
	case spec.Byte:
		return "(" + p.number(t.args[0]) + " & 255)"
	case spec.Choose:
		return fmt.Sprintf("(%s -> %s : %s)", p.test(t.args[0]), p.term(t.args[1]), p.term(t.args[2]))
	}
	a, b := t.args[0], t.args[1]
	switch t.op {
	case spec.And, spec.Or:
		return fmt.Sprintf("(%s %s %s)", p.test(a), t.op, p.test(b))
	case spec.Plus, spec.Minus:
		return fmt.Sprintf("(%s %s %s)", p.number(a), t.op, p.number(b))
	}
	text := fmt.Sprintf("%s %s %s", p.term(a), t.op, p.term(b))
	for _, arg := range t.args {
		if t.op != spec.Equal && t.op != spec.NotEqual && slices.ContainsFunc(arg.values(), isSymbol) {
			text += fmt.Sprintf(" && %s < %d", p.term(arg), p.firstSymbol)
		}
	}
	return "(" + text + ")"
}

// test and number read a term as [spec.Operator.Apply] does, where C would differ.
func (p *promela) test(t *term) string {
	if slices.ContainsFunc(t.values(), isSymbol) {
		return "(" + p.term(t) + " == true)"
	}
	return p.term(t)
}

func (p *promela) number(t *term) string {
	if slices.ContainsFunc(t.values(), isSymbol) {
		return fmt.Sprintf("(%s < %d -> %[1]s : 0)", p.term(t), p.firstSymbol)
	}
	return p.term(t)
}

func (p *promela) label(n *node) string {
	if n.line == nil {
		return fmt.Sprintf("end_%d", n.index)
	}
	// Every place is a valid end, as the judge decides what is a deadlock.
	return fmt.Sprintf("end_%d_%s", n.index, notInName.ReplaceAllString(string(n.line.name), "_"))
}

func (p *promela) guard(t *transition) string {
	return p.test(simplify(and(not(read(p.halted)), t.guard)))
}

func (p *promela) proctype(process *process) {
	p.printf("\nactive proctype %s() {\n", p.identifier("thread", process.name))
	for _, n := range process.nodes {
		if len(n.out) == 0 {
			p.printf("%s: false;\n", p.label(n))
			continue
		}
		p.printf("%s: /* %s */\n  if\n", p.label(n), comment(n.line.function))
		for _, t := range n.out {
			p.printf("  :: d_step { %s }; goto %s\n", strings.Join(p.statements(t), "; "), p.label(t.to))
		}
		p.printf("  fi;\n")
	}
	p.printf("}\n")
}

func (p *promela) statements(t *transition) []string {
	statements := []string{p.guard(t)}
	for _, c := range t.checks {
		statements = append(statements, p.assertion(c))
	}
	// Assignments are simultaneous: one that reads what an earlier one writes is computed first.
	var stores []string
	for i, a := range t.assigns {
		value := p.term(a.value)
		if overlap(a.value.variables(nil), t.writes()[:i]) {
			statements = append(statements, fmt.Sprintf("scratch[%d] = %s", i, value))
			value = fmt.Sprintf("scratch[%d]", i)
		}
		if len(a.v.domain) > 1 {
			stores = append(stores, p.identifier("v", a.v.name)+" = "+value)
		}
	}
	return append(statements, stores...)
}

func (p *promela) assertion(c check) string {
	return fmt.Sprintf("assert%s /* %s */", "("+p.test(c.holds)+")", comment(string(p.invariants[c.invariant].Name)))
}

// judge looks at final states. It has one place and changes nothing, so it adds no state.
func (p *promela) judge() {
	var resting, stuck []string
	faulty := false
	for _, process := range p.processes {
		rests, sticks := []string{"false"}, []string{"false"}
		for _, n := range process.nodes {
			at, must := p.identifier("thread", process.name)+"@"+p.label(n), never
			for _, t := range n.out {
				if faulty = faulty || t.optional(); !t.optional() {
					must = or(must, t.guard)
				}
			}
			if n.resting() {
				rests = append(rests, at)
			}
			if !must.isTrue() {
				sticks = append(sticks, at+" && !"+p.test(must))
			}
		}
		resting, stuck = append(resting, strings.Join(rests, " || ")), append(stuck, strings.Join(sticks, " ||\n       "))
	}
	// SPIN's timeout is cheaper, but it waits for faults too, which need never happen.
	final := "timeout"
	if faulty {
		final = "(" + strings.Join(stuck, ") &&\n      (") + ")"
	}
	p.printf("\nactive proctype judge() {\nend:\n  do\n  :: d_step {\n      %s && !%s ->\n", final, p.test(simplify(read(p.halted))))
	p.printf("      assert((%s)) /* progress */", strings.Join(resting, ") && ("))
	for _, c := range p.atRest {
		p.printf(";\n      %s", p.assertion(c))
	}
	p.printf("\n    }\n  od\n}\n")
}
