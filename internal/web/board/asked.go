package board

import (
	"cmp"
	"slices"
	"strings"

	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// addAsked adds what the scenario itself looks at, if no cell that is shown has it: its queries,
// the bookkeeping that a claim names, and whatever never changes and so is no cell.
func addAsked(all []*Field, m *sm.Machine, shown []string) []*Field {
	for _, q := range questions(m) {
		if !slices.Contains(shown, q.name) {
			all = q.addTo(all, m)
		}
	}
	for i, e := range m.Scenario().Observables() {
		if name := e.String(); !slices.Contains(shown, name) && !hasField(all, name) {
			all = append(all, &Field{Name: name, Box: variableBox, Label: name, ask: func(s sm.State) spec.Value { return m.Outcome(s)[i] }})
		}
	}
	return all
}

// question is a query or a field of some object. Its name is the scenario's spelling, and its member the protocol's.
type question struct{ name, owner, member string }

func query(c spec.Call) question { return question{c.String(), c.Target, string(c.Op) + "()"} }

// questions lists what the claims ask, and each call that may be a query.
func questions(m *sm.Machine) (all []question) {
	for _, claim := range m.Claims() {
		if e := cmp.Or(claim.Expr, claim.Where); e != nil {
			e.Walk(func(e *spec.Expr) {
				if owner, field, owned := strings.Cut(e.Name, "."); e.Op == spec.Name && owned {
					all = append(all, question{e.Name, owner, field})
				} else if e.Op == spec.Query {
					all = append(all, query(e.Call))
				}
			})
		}
	}
	for _, t := range m.Scenario().Threads {
		t.Body.Walk(func(st *spec.Statement) {
			switch call := st.Call; {
			case call.Op == spec.OpInterrupted:
				all = append(all, query(spec.Call{Op: spec.OpIsInterrupted, Target: t.Name}))
			case call.Op == spec.OpIsAlive: // a thread always shows it, and an actor's column says when it has ended
			case call.Target != "":
				all = append(all, query(call))
			}
		})
	}
	return all
}

// addTo adds a field for the question, if it is new and the protocol can answer it.
func (q question) addTo(all []*Field, m *sm.Machine) []*Field {
	f := &Field{Name: q.name, Box: variableBox, Label: q.name}
	subject, formula := q.owner, "t."+q.member
	switch t := m.Scenario().Thread(q.owner); {
	case q.owner == "group" || q.owner == "vm":
		subject, formula = m.Scenario().Threads[0].Name, q.owner+"."+q.member
	case t != nil && t.Kind != spec.Actor:
		f.Box, f.Thread, f.Label = answerBox, q.owner, strings.TrimPrefix(q.name, q.owner+".")
	}
	var err error
	if f.ask, err = m.Ask(subject, spec.Formula(formula)); err != nil || hasField(all, f.Name) {
		return all
	}
	return append(all, f)
}

func hasField(all []*Field, name string) bool {
	return slices.ContainsFunc(all, func(f *Field) bool { return f.Name == name })
}
