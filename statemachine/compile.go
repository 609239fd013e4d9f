package statemachine

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"example.com/threadlife/spec"
)

// Compile joins a protocol and a scenario. It fails if the scenario needs what the protocol lacks.
func Compile(p *Protocol, s *spec.Scenario) (_ *Machine, err error) {
	m := &Machine{
		protocol: p, scenario: s, claims: s.ClaimsOn(p.name),
		entities: map[string]*entity{}, named: map[string]*variable{}, blocks: map[*spec.Block]*operation{},
	}
	defer recoverError(&err, func() string {
		place := fmt.Sprintf("%s: on %s", m.place(m.statement), p.name)
		if line := m.compiling; line != nil && line.name != "" && line.source == nil {
			place += ", step " + string(line.name)
		}
		return place
	})
	m.declare()
	for _, p := range m.processes {
		m.expand(p)
	}
	m.compiling, m.statement = nil, nil
	m.narrow()
	m.addChecks()
	m.addQuestions()
	m.layOut()
	m.mayLoop = sync.OnceValue(m.findLoop)
	return m, nil
}

// place says where a statement stands, or only in which file if it is nil.
func (m *Machine) place(st *spec.Statement) string {
	file := cmp.Or(m.scenario.File, m.scenario.Name)
	if st == nil {
		return file
	}
	return fmt.Sprintf("%s:%d:%d", file, st.Line, st.Column)
}

func (m *Machine) newVariable(name string, r role, owner *entity, initial spec.Value) *variable {
	if owner != nil && owner.thread == nil {
		owner = nil
	}
	v := &variable{name: name, role: r, owner: owner, domain: []spec.Value{initial}}
	v.asTerm = term{op: spec.Name, v: v}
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

// calls(groupWait) asks whether a statement waits on the group.
const groupWait spec.Op = "groupWait"

func (m *Machine) declare() {
	add := func(name string, t *spec.Thread) *entity {
		m.entities[name] = &entity{name: name, thread: t, cells: map[string]*term{}}
		return m.entities[name]
	}
	m.scenario.Walk(func(st *spec.Statement) {
		if st.Kind == spec.Invoke {
			m.called = include(m.called, st.Call.Op)
		}
		if st.Call.Op == spec.OpWait && spec.Value(st.Call.Target) == spec.Group {
			m.called = include(m.called, groupWait)
		}
	})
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
		if n, number := v.domain[0].Int(); !number || n < v.min || n > v.max {
			refuse("the counter %s begins at %s, outside %d to %d", v.name, v.domain[0], v.min, v.max)
		}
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

// addQuestions resolves what reports ask of a state: the claims, the outcome and the windows.
func (m *Machine) addQuestions() {
	s := scope{Machine: m, block: true}
	m.claimed = make([]*term, len(m.claims))
	for i, c := range m.claims {
		if c.Kind != spec.Violates {
			m.claimed[i] = simplify(truth(s.term(c.Expr)))
		} else {
			m.checkViolates(c)
			m.claimed[i] = simplify(truth(s.term(c.Where)))
		}
		if c.Kind == spec.Reachable || c.Kind == spec.Invariably {
			m.watched = append(m.watched, i)
		}
	}
	for _, e := range m.scenario.Observables() {
		m.observables = append(m.observables, s.term(e))
	}
}

func (m *Machine) checkViolates(c spec.Claim) {
	known := append(m.Invariants(), spec.Invariants()...)
	switch i := slices.Index(invariantNames(known), c.Invariant); {
	case i < 0:
		refuse("%q names no invariant%s", c.Text, spec.Suggest(c.Invariant, invariantNames(known)))
	case known[i].AtRest && c.At != nil:
		refuse("%q: %s is judged once every thread has ended, so describe that state with where", c.Text, c.Invariant)
	case !known[i].AtRest && c.Invariant != spec.Progress && c.Where != nil:
		refuse("%q: %s breaks at a step, so name the thread and its step with at", c.Text, c.Invariant)
	}
}
