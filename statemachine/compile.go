package statemachine

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"

	"example.com/threadlife/spec"
)

// counterRange is broken by a step that takes a [Counter] out of its range.
const counterRange spec.InvariantName = "counter-range"

const (
	maxMarks = 64 // a search keeps a bit for each invariant
	maxWords = 32
)

// Compile joins a protocol and a scenario. It fails if the scenario needs what the protocol lacks.
func Compile(p *Protocol, s *spec.Scenario) (_ *Machine, err error) {
	m := &Machine{
		protocol: p, scenario: s, claims: s.ClaimsOn(p.name),
		entities: map[string]*entity{}, named: map[string]*variable{}, blocks: map[*spec.Block]*operation{},
	}
	defer recoverError(&err, func() string {
		place := fmt.Sprintf("%s on %s", s.Name, p.name)
		switch line := m.compiling; {
		case line != nil && line.source != nil:
			place += fmt.Sprintf(", line %d", line.source.Line)
		case line != nil && line.name != "":
			place += ", step " + string(line.name)
		}
		return place
	})
	m.declare()
	for _, p := range m.processes {
		m.expand(p)
	}
	m.compiling = nil
	m.narrow()
	m.addChecks()
	m.addQuestions()
	m.layOut()
	return m, nil
}

func (m *Machine) newVariable(name string, r role, owner *entity, initial spec.Value) *variable {
	if owner != nil && owner.thread == nil {
		owner = nil
	}
	v := &variable{name: name, role: r, owner: owner, domain: []spec.Value{initial}}
	m.variables = append(m.variables, v)
	return v
}

// threads lists the declared threads, without the actors.
func (m *Machine) threads() (threads []*entity) {
	for _, p := range m.processes {
		if p.thread.Kind != spec.Actor {
			threads = append(threads, p.entity)
		}
	}
	return threads
}

func (m *Machine) declare() {
	add := func(name string, t *spec.Thread) *entity {
		m.entities[name] = &entity{name: name, thread: t, cells: map[string]*term{}}
		return m.entities[name]
	}
	for i, t := range m.scenario.Threads {
		m.processes = append(m.processes, &process{entity: add(t.Name, t), index: i})
	}
	for _, name := range append([]string{"vm", string(spec.Group)}, m.scenario.Locks...) {
		add(name, nil)
	}
	// Threads come first, so that a global field's initial value can sum over theirs.
	for _, p := range m.processes {
		for _, f := range m.protocol.fields {
			if isThreadScope(f.scope) {
				m.declareField(p.entity, f)
			}
		}
		scope{Machine: m, t: p.entity}.lock("t.monitor")
		m.declareRegisters(&p.thread.Body, p.entity)
		m.declareRegisters(p.thread.Handler, p.entity)
	}
	for _, f := range m.protocol.fields {
		if !isThreadScope(f.scope) {
			m.declareField(m.entities[f.scope], f)
		}
	}
	m.declareRegisters(m.scenario.GroupHandler, nil)
	m.declareRegisters(m.scenario.DefaultHandler, nil)
	for _, v := range m.scenario.Variables {
		m.named[v.Name] = m.newVariable(v.Name, scenarioRole, nil, v.Initial)
	}
	m.halted = m.newVariable("vm.exited", fieldRole, nil, spec.False)
}

func (m *Machine) declareField(e *entity, f field) {
	initial := func(f spec.Formula) spec.Value {
		return scope{Machine: m, t: e, self: e}.formula(f).rewrite(initially).value
	}
	if f.scope == "t" && e.thread.Kind == spec.Actor {
		e.cells[f.name] = constant(initial(f.initial))
		return
	}
	v := m.newVariable(e.name+"."+f.name, fieldRole, e, initial(f.initial))
	if v.bounded = f.min != ""; v.bounded {
		v.min, _ = initial(f.min).Int()
		v.max, _ = initial(f.max).Int()
	}
	e.cells[f.name] = read(v)
}

func (m *Machine) declareRegisters(b *spec.Block, owner *entity) {
	if b == nil {
		return
	}
	b.Walk(func(st *spec.Statement) {
		if m.named[st.Dest] == nil && slices.Contains(m.scenario.Registers, st.Dest) {
			m.named[st.Dest] = m.newVariable(st.Dest, scenarioRole, owner, spec.None)
		}
	})
}

// forEachThread resolves a formula for each declared thread, or once if it speaks of none.
func (m *Machine) forEachThread(f spec.Formula) (terms []*term) {
	for _, t := range m.threads() {
		terms = append(terms, scope{Machine: m, t: t}.formula(f))
	}
	if len(terms) == 0 {
		var needsThread error
		defer recoverError(&needsThread, func() string { return "" })
		terms = append(terms, scope{Machine: m}.formula(f))
	}
	return terms
}

// addChecks turns each invariant into checks on the transitions that could break it.
// A search then needs no invariants of its own, and reduction sees them as plain reads.
func (m *Machine) addChecks() {
	m.invariants = append(m.protocol.Invariants(), spec.Invariant{Name: counterRange, Doc: "Every counter stays in its declared range."})
	if !slices.ContainsFunc(m.invariants, func(inv spec.Invariant) bool { return inv.Name == spec.Progress }) {
		all := spec.Invariants()
		m.invariants = append(m.invariants, all[slices.IndexFunc(all, func(inv spec.Invariant) bool { return inv.Name == spec.Progress })])
	}
	if len(m.invariants) > maxMarks {
		refuse("a protocol may have at most %d invariants", maxMarks-2)
	}
	for i, inv := range m.invariants {
		if inv.Name == counterRange {
			m.addRangeChecks(i)
		}
		if inv.Holds == "" {
			continue
		}
		for _, holds := range m.forEachThread(inv.Holds) {
			if inv.AtRest {
				m.atRest = append(m.atRest, check{i, before(holds, &transition{})})
				continue
			}
			if holds.rewrite(initially).isFalse() {
				refuse("the invariant %s does not hold at the start", inv.Name)
			}
			cells := holds.variables(nil)
			for _, t := range m.transitions {
				if len(t.touches) > 0 || overlap(t.writes(), cells) {
					t.require(i, before(holds, t))
				}
			}
		}
	}
}

func (m *Machine) addRangeChecks(invariant int) {
	for _, t := range m.transitions {
		for _, a := range t.assigns {
			if a.v.bounded {
				t.require(invariant, simplify(and(
					apply(spec.GreaterEqual, a.value, constant(spec.Int(a.v.min))),
					apply(spec.LessEqual, a.value, constant(spec.Int(a.v.max))))))
			}
		}
	}
}

func (t *transition) require(invariant int, holds *term) {
	if !holds.isTrue() {
		t.checks = append(t.checks, check{invariant, holds})
	}
}

// before restates what must hold after a transition in terms of the state before it.
func before(after *term, t *transition) *term {
	return simplify(after.rewrite(func(leaf *term) *term {
		switch {
		case leaf.touched != nil:
			return constant(spec.Bool(slices.Contains(t.touches, leaf.touched)))
		case leaf.v == nil:
			return leaf
		case !leaf.old && t.written(leaf.v) != nil:
			return t.written(leaf.v)
		}
		return read(leaf.v)
	}))
}

// addQuestions resolves what reports ask of a state: the claims, the outcome and the windows.
func (m *Machine) addQuestions() {
	s := scope{Machine: m, block: true}
	m.claimed = make([]*term, len(m.claims))
	for i, c := range m.claims {
		if c.Kind != spec.Violates {
			m.claimed[i] = simplify(truth(s.term(c.Expr)))
		} else if !slices.ContainsFunc(append(spec.Invariants(), m.invariants...), func(inv spec.Invariant) bool { return inv.Name == c.Invariant }) {
			refuse("%q names no invariant", c.Text)
		}
		if c.Kind == spec.Reachable || c.Kind == spec.Invariably {
			m.watched = append(m.watched, i)
		}
	}
	for _, e := range m.scenario.Observables() {
		m.observables = append(m.observables, s.term(e))
	}
}

// layOut gives each cell its bits. A process's cells lie side by side, in chunks of at most a
// word, so that symmetry can exchange two processes with a few shifts.
func (m *Machine) layOut() {
	type chunk struct {
		owner *entity
		width int
		cells []*place
	}
	var chunks []*chunk
	add := func(owner *entity, b *place, values int) {
		width := bits.Len(uint(values - 1))
		if width == 0 {
			return
		}
		if last := len(chunks) - 1; owner == nil || last < 0 || chunks[last].owner != owner || chunks[last].width+width > 64 {
			chunks = append(chunks, &chunk{owner: owner})
		}
		c := chunks[len(chunks)-1]
		*b = place{shift: uint8(c.width), mask: 1<<width - 1}
		c.width, c.cells = c.width+width, append(c.cells, b)
	}
	for _, p := range m.processes {
		add(p.entity, &p.pc, len(p.nodes))
		for _, v := range m.cellsOf(p.entity) {
			add(p.entity, &v.place, len(v.domain))
		}
	}
	for _, v := range m.cellsOf(nil) {
		add(nil, &v.place, len(v.domain))
	}

	used := []int{0}
	widestFirst := slices.SortedStableFunc(slices.Values(chunks), func(a, b *chunk) int { return cmp.Compare(b.width, a.width) })
	for _, c := range widestFirst {
		word := slices.IndexFunc(used, func(n int) bool { return n+c.width <= 64 })
		if word < 0 {
			word, used = len(used), append(used, 0)
		}
		for _, b := range c.cells {
			b.word, b.shift = uint8(word), b.shift+uint8(used[word])
		}
		used[word] += c.width
	}
	if m.words = len(used); m.words > maxWords {
		refuse("a state needs more than %d bits", 64*maxWords)
	}
	m.chunks = map[*entity][]place{}
	for _, c := range chunks {
		m.chunks[c.owner] = append(m.chunks[c.owner], place{c.cells[0].word, c.cells[0].shift, 1<<c.width - 1})
	}
}

// cellsOf lists the cells of one owner that can change.
func (m *Machine) cellsOf(owner *entity) []*variable {
	return slices.DeleteFunc(slices.Clone(m.variables), func(v *variable) bool { return v.owner != owner || len(v.domain) == 1 })
}
