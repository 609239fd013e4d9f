package statemachine

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"example.com/threadlife/spec"
)

// operation is an operation with its formulas and code parsed. A scenario's block becomes one too.
type operation struct {
	name  string
	lines []instruction
	// block says that names are the scenario's, not the protocol's.
	block bool
}

type instruction struct {
	Line
	dropped                bool
	only, await, arg, each *spec.Expr
	ways                   []way
	// A scenario's statement has its source, and what must hold for its arithmetic to stay in range.
	source  *spec.Statement
	inRange *spec.Expr
	// main marks the one line at which a thread counts as having reached the statement.
	main bool
}

type way struct {
	kind   branchKind
	choice spec.Choice
	guard  *spec.Expr
	code   []action
}

type verb int

const (
	assignVerb verb = iota
	gotoVerb
	returnVerb
	touchVerb
	haltVerb
)

type action struct {
	verb   verb
	name   string
	value  *spec.Expr
	target int
}

// acts reports whether another thread could see the action.
func (a action) acts() bool {
	return a.verb == touchVerb || a.verb == haltVerb || a.verb == assignVerb && strings.Contains(a.name, ".")
}

// The operations that stand for a scenario's blocks.
const (
	bodyOp           = "body"
	ownHandlerOp     = "own-handler"
	groupHandlerOp   = "group-handler"
	defaultHandlerOp = "default-handler"
)

// formulas caches parsed formulas: a protocol and its mutants share nearly all of theirs.
var formulas sync.Map

func parseFormula(f spec.Formula) (*spec.Expr, error) {
	if e, ok := formulas.Load(f); ok {
		return e.(*spec.Expr), nil
	}
	e, err := f.Parse()
	if err != nil {
		return nil, fmt.Errorf("in %q: %w", f, err)
	}
	formulas.Store(f, e)
	return e, nil
}

// checker parses a protocol's formulas and code, and keeps the first thing that is wrong.
type checker struct {
	*Protocol
	place  string
	locals []string
	err    error
}

func (c *checker) fail(format string, args ...any) {
	if c.err == nil {
		c.err = fmt.Errorf("%s: %w", c.place, fmt.Errorf(format, args...))
	}
}

func (p *Protocol) parse() error {
	c := &checker{Protocol: p}
	for _, f := range p.fields {
		c.place = "field " + f.scope + "." + f.name
		if f.initial == "" || (f.min == "") != (f.max == "") {
			c.fail("it needs an initial value, and both ends of a range or neither")
		}
		c.formula(f.initial)
		c.formula(f.min)
		c.formula(f.max)
	}
	for _, name := range slices.Sorted(maps.Keys(p.macros)) {
		c.place = "definition " + name
		c.required(p.macros[name])
	}
	for _, w := range p.windows {
		c.place = "window " + w.Name
		c.required(w.Open)
	}
	for _, inv := range p.invariants {
		if c.place = "invariant " + string(inv.Name); inv.Name != spec.Progress {
			c.required(inv.Holds)
		}
	}
	p.parsed = map[string]*operation{}
	named := map[spec.StepName]bool{}
	for _, name := range p.Operations() {
		p.parsed[name] = c.operation(name, named)
	}
	return c.err
}

// parseEditsOf parses only the operations that differ from the parent's, which is enough for a mutant.
func (p *Protocol) parseEditsOf(parent *Protocol) error {
	c := &checker{Protocol: p}
	p.parsed = maps.Clone(parent.parsed)
	for _, name := range p.Operations() {
		// An edit copies the operation that it changes.
		if op := p.operations[name]; len(op) > 0 && &op[0] != &parent.operations[name][0] {
			p.parsed[name] = c.operation(name, map[spec.StepName]bool{})
		}
	}
	return c.err
}

func (c *checker) operation(name string, named map[spec.StepName]bool) *operation {
	slots := c.operations[name]
	c.locals = []string{"result"}
	for _, s := range slots {
		c.locals = append(c.locals, s.line.into)
		for _, b := range s.line.branches {
			for statement := range strings.SplitSeq(string(b.code), ";") {
				if local, _, assigns := strings.Cut(statement, "="); assigns {
					c.locals = append(c.locals, strings.TrimSpace(local))
				}
			}
		}
	}
	op := &operation{name: name}
	for _, s := range slots {
		l := s.line
		if c.place = "step " + string(l.name); l.name == "" {
			c.place = "operation " + name
		}
		if s.dropped {
			op.lines = append(op.lines, instruction{dropped: true})
			continue
		}
		if l.kind != jumpLine && (l.name == "" || strings.ContainsAny(string(l.name), " \t\r\n,;")) {
			c.fail("a step needs a name without spaces, commas or semicolons")
		}
		if l.name != "" && named[l.name] {
			c.fail("two steps have this name")
		}
		named[l.name] = true
		op.lines = append(op.lines, c.line(l, slots))
	}
	return op
}

func (c *checker) line(l Line, slots []slot) instruction {
	in := instruction{Line: l, only: c.formula(l.only), await: c.formula(l.await), arg: c.formula(l.arg), each: c.formula(l.each)}
	for _, b := range l.branches {
		w := way{kind: b.kind, choice: b.choice, guard: c.formula(b.guard)}
		for statement := range strings.SplitSeq(string(b.code), ";") {
			if statement = strings.TrimSpace(statement); statement != "" {
				w.code = append(w.code, c.action(statement, slots))
			}
		}
		if b.kind == orBranch && b.choice == "" {
			c.fail("Or needs a name for its choice")
		}
		in.ways = append(in.ways, w)
	}
	for _, lock := range []Lock{l.locks, l.unlocks} {
		if scope, _, dotted := strings.Cut(string(lock), "."); dotted && !slices.Contains([]string{"t", "self", "group", "vm"}, scope) {
			c.fail("the lock %s belongs to nobody: use t., self. or group., or no prefix", lock)
		}
	}
	_, known := c.operations[l.callee]
	switch {
	case l.kind == jumpLine && slices.ContainsFunc(in.ways[0].code, action.acts):
		c.fail("a Jump may only set locals, go to a step or return")
	case l.locks != "" && (len(l.branches) > 0 || l.unlocks != ""):
		c.fail("a step that takes a lock does nothing else")
	case l.kind == callLine && !known && !slices.Contains([]string{bodyOp, ownHandlerOp, groupHandlerOp, defaultHandlerOp}, l.callee):
		c.fail("it calls the unknown operation %q%s", l.callee, spec.Suggest(l.callee, c.Operations()))
	case l.on != "" && l.on != "self" && l.on != "group":
		c.fail("On takes self or group, not %q", l.on)
	}
	return in
}

func (c *checker) action(statement string, slots []slot) action {
	switch word, rest, _ := strings.Cut(statement, " "); word {
	case "goto":
		target := slices.IndexFunc(slots, func(s slot) bool { return rest != "" && string(s.label) == rest })
		if target < 0 {
			c.fail("it jumps to %q, which is no step of this operation", rest)
		}
		return action{verb: gotoVerb, target: target}
	case "return":
		return action{verb: returnVerb, value: c.required(spec.Formula(rest))}
	case "touch":
		if !isThreadScope(rest) {
			c.fail("touch takes t, self or w, not %q", rest)
		}
		return action{verb: touchVerb, name: rest}
	case "halt":
		return action{verb: haltVerb}
	}
	name, value, assigns := strings.Cut(statement, "=")
	name = strings.TrimSpace(name)
	if scope, short, dotted := strings.Cut(name, "."); !assigns {
		c.fail("%q is not an assignment, goto, return, touch or halt", statement)
	} else if dotted && c.field(scope, short) == nil {
		c.fail("%w", c.unknownField(name))
	} else if !dotted && (c.isConstant(name) || isScope(name) || isGiven(name)) {
		c.fail("%s cannot be assigned", name)
	}
	return action{name: name, value: c.required(spec.Formula(value))}
}

func (c *checker) required(f spec.Formula) *spec.Expr {
	if strings.TrimSpace(string(f)) == "" {
		c.fail("a formula is missing")
	}
	return c.formula(f)
}

func (c *checker) formula(f spec.Formula) *spec.Expr {
	if f == "" {
		return nil
	}
	e, err := parseFormula(f)
	if err == nil {
		err = c.checkNames(e, c.locals)
	}
	if err != nil {
		c.fail("%w", err)
	}
	return e
}
