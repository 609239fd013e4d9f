package statemachine

import (
	"fmt"
	"slices"

	"example.com/threadlife/spec"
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

func (m *Machine) declare() {
	add := func(name string, t *spec.Thread) *entity {
		m.entities[name] = &entity{name: name, thread: t, cells: map[string]*term{}}
		return m.entities[name]
	}
	m.scenario.Walk(func(st *spec.Statement) {
		if st.Kind == spec.Invoke {
			m.called = include(m.called, st.Call.Op)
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
