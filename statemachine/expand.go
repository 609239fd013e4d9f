package statemachine

import (
	"slices"
	"strings"

	"example.com/threadlife/spec"
)

// process is one thread or actor, with every operation that it runs inlined into one graph.
type process struct {
	*entity
	index int
	nodes []*node
	// firstNode is the id of nodes[0].
	firstNode int
	pc        place
	// opening has the statements that it passes before its first step.
	opening []pass
}

// node is a place at which a process stands between two steps.
type node struct {
	process *process
	// index counts within the process, and id within the machine.
	index, id int
	// line is nil once the process has ended.
	line      *instruction
	operation string
	source    *spec.Statement
	call      spec.Call
	held      []*variable
	wants     *variable
	awaits    *term
	out       []*transition
}

// transition is one way to take a step. Its terms all read the state before the step.
type transition struct {
	from, to *node
	choice   spec.Choice
	guard    *term
	assigns  []assignment
	checks   []check
	inRange  *term       // until it becomes a check
	reads    []*variable // by the guard, the assignments and the checks
	acquires *variable
	touches  []*entity
	returns  []returned
	passes   []pass
	halts    bool
}

type assignment struct {
	v     *variable
	value *term
}

// check is what must hold before a transition for an invariant to hold after it.
type check struct {
	invariant int
	holds     *term
}

type returned struct {
	source *spec.Statement
	call   spec.Call
	result *term
}

func (t *transition) optional() bool { return t.choice == spec.Fault }

func (t *transition) findReads() {
	set := t.guard.variables(nil)
	for _, a := range t.assigns {
		set = a.value.variables(set)
	}
	for _, c := range t.checks {
		set = c.holds.variables(set)
	}
	t.reads = set
}

func (t *transition) writesAny(cells []*variable) bool {
	return slices.ContainsFunc(t.assigns, func(a assignment) bool { return slices.Contains(cells, a.v) })
}

// written is what the transition stores in v, or nil.
func (t *transition) written(v *variable) *term {
	for _, a := range t.assigns {
		if a.v == v {
			return a.value
		}
	}
	return nil
}

// maxPositions bounds the nodes of all processes together.
const maxPositions = 50_000

// The operation in which each kind of thread spends its life.
var lives = map[spec.Kind]string{spec.Platform: "child", spec.Virtual: "virtual", spec.Attached: "attach", spec.Actor: "actor"}

// operation finds what a call runs. "virtual-start" takes the place of "start" for a virtual thread.
func (m *Machine) operation(name string, subject *entity) *operation {
	var block *spec.Block
	switch t := subject.thread; {
	case name == groupHandlerOp:
		block = m.scenario.GroupHandler
	case name == defaultHandlerOp:
		block = m.scenario.DefaultHandler
	case t == nil:
	case name == bodyOp:
		name, block = name+"-"+t.Name, &t.Body
	case name == ownHandlerOp:
		name, block = name+"-"+t.Name, t.Handler
	case m.protocol.parsed[string(t.Kind)+"-"+name] != nil:
		name = string(t.Kind) + "-" + name
	}
	if block != nil {
		return m.lower(name, block)
	}
	if m.protocol.parsed[name] == nil {
		refuse("the protocol has no operation %q, which %s needs", name, subject.name)
	}
	return m.protocol.parsed[name]
}

// expand builds a process's graph, breadth first.
func (m *Machine) expand(p *process) {
	var cursors []cursor
	seen := map[string]*node{}
	arrive := func(w *walk) *node {
		w.settle()
		key := w.key()
		if seen[key] == nil {
			if m.positions++; m.positions > maxPositions {
				refuse("with every call written out, the threads have more than %d positions", maxPositions)
			}
			seen[key] = newNode(w)
			cursors = append(cursors, w.cursor)
		}
		return seen[key]
	}

	life := lives[p.thread.Kind]
	if p.thread.Service {
		life = "service"
	} else if p.thread.Kind == spec.Actor && m.protocol.parsed[life] == nil {
		life = bodyOp
	}
	m.compiling, m.statement = nil, nil
	first := m.walkFrom(p, cursor{})
	first.enter(m.operation(life, p.entity), p.entity, spec.None)
	arrive(first)
	p.opening = first.passes
	for _, a := range first.assigns {
		a.v.domain[0] = a.value.rewrite(initially).value
	}

	for i := 0; i < len(cursors); i++ { //nolint:intrange // the list grows
		if p.nodes[i].line == nil {
			continue
		}
		m.compiling, m.statement = p.nodes[i].line, p.nodes[i].source
		for _, w := range m.ways(p.nodes[i], cursors[i]) {
			w.from, w.to = p.nodes[i], arrive(w)
			w.from.out = append(w.from.out, w.transition)
		}
	}
}

// initially rewrites a cell to its initial value.
func initially(t *term) *term {
	switch {
	case t.v != nil:
		return constant(t.v.domain[0])
	case t.touched != nil:
		return never
	}
	return t
}

func newNode(w *walk) *node {
	n := &node{process: w.process}
	w.process.nodes = append(w.process.nodes, n)
	for _, h := range w.held {
		if !h.parted {
			n.held = append(n.held, h.lock)
		}
	}
	if len(w.frames) == 0 {
		return n
	}
	n.line, n.operation = w.line(), w.top().op.name
	if n.line.locks != "" {
		n.wants = w.scope().lock(n.line.locks)
	}
	for _, f := range w.frames {
		if f.op.block {
			n.source = f.op.lines[f.at].source
			n.call, _ = f.scenarioCall()
		}
	}
	return n
}

// nothing is a transition with no effect.
var nothing = &transition{guard: always}

// ways takes the step under a cursor in each way that it can be taken.
func (m *Machine) ways(n *node, c cursor) (walks []*walk) {
	p, line := n.process, n.line
	before := (&walk{c, nothing, p, m}).scope()
	begin := func(guard *term, choice spec.Choice) *walk {
		w := m.walkFrom(p, c)
		w.guard, w.choice, w.inRange = guard, choice, before.term(line.inRange)
		walks = append(walks, w)
		return w
	}
	take := func(guard *term, choice spec.Choice, picked *entity, code []action) {
		if guard.isFalse() {
			return
		}
		w := begin(guard, choice)
		s := w.scope()
		s.w = picked
		if line.locks != "" {
			w.acquire(s.lock(line.locks))
		} else if line.unlocks != "" {
			w.release(s.lock(line.unlocks), line.unlocksAll)
		}
		w.run(s, code)
	}

	n.awaits = truth(before.term(line.await))
	rest := n.awaits
	if line.locks != "" {
		busy := truth(read(before.lock(line.locks)))
		owner, name, _ := strings.Cut(string(line.locks), ".")
		// Nobody can see an actor's state, so it just waits.
		if contend := m.protocol.parsed["contend"]; contend != nil && name == "monitor" && c.top().op != contend && p.thread.Kind != spec.Actor {
			begin(and(rest, busy), "").enter(contend, before.entity(owner), spec.None)
		}
		rest = and(rest, not(busy))
	}
	var otherwise []action
	for _, way := range line.ways {
		switch way.kind {
		case whenBranch:
			guard := before.term(way.guard)
			take(and(rest, guard), "", nil, way.code)
			rest = and(rest, not(guard))
		case doBranch:
			otherwise = way.code
		case orBranch:
			take(truth(before.term(way.guard)), way.choice, nil, way.code)
		case pickBranch:
			open, s := rest, before
			for _, other := range m.processes {
				s.w = other.entity
				guard := s.term(way.guard)
				take(and(open, guard), spec.Choice(other.name), s.w, way.code)
				rest = and(rest, not(guard))
			}
		}
	}
	take(rest, "", nil, otherwise)
	return walks
}
