package board

import (
	"cmp"
	"math"
	"slices"

	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// Section is a statement of the scenario, or a part of a thread's life, with its steps.
type Section struct {
	Title string `json:"title"`
	// Depth is a statement's nesting, from 1. It is 0 for what the VM does by itself.
	Depth int   `json:"depth"`
	Rows  []Row `json:"rows"`
}

// Row is a step in a thread's listing.
type Row struct {
	ID   int           `json:"id"`
	Step spec.StepName `json:"step"`
	Doc  string        `json:"doc"`
	// Removed marks a step that a mutation took out. It has no ID.
	Removed bool `json:"removed,omitempty"`
}

var phases = map[string]string{
	"child": "the new OS thread begins", "virtual": "a carrier mounts the thread", "attach": "AttachCurrentThread",
	"exit": "the thread exits", "afterDone": "the thread exits", "uncaught": "an uncaught exception", "actor": "the VM keeps count",
}

// list sorts the rows that were seen into sections.
func (t *Thread) list(m, unmutated *sm.Machine) {
	headings := headings(m.Scenario())
	var last sm.Position
	var entries []entry
	for _, id := range t.order(m) {
		p := t.firsts[id]
		entries = append(entries, entry{Row{ID: id, Step: p.Step, Doc: p.Doc}, p})
	}
	for _, e := range withRemoved(m, unmutated, t.Name, entries) {
		p := e.at
		section := headings[p.Statement]
		switch {
		case p.Statement == nil && last.Statement == nil && len(t.Sections) > 0:
			section.Title = cmp.Or(phases[p.Operation], t.Sections[len(t.Sections)-1].Title)
		case p.Statement == nil:
			section.Title = cmp.Or(phases[p.Operation], p.Operation)
		case p.Call.Op == spec.OpMonitorExit:
			section.Title = "}"
		}
		// The parts of a split statement hand values on in temporaries, and share a section.
		goesOn := p.Statement == last.Statement || last.Statement != nil && spec.IsTemporary(last.Statement.Dest)
		if n := len(t.Sections); n == 0 || !goesOn || t.Sections[n-1].Title != section.Title {
			t.Sections = append(t.Sections, section)
		}
		rows := &t.Sections[len(t.Sections)-1].Rows
		*rows, last = append(*rows, e.Row), p
	}
}

// order puts each row before those that follow it, loops apart, and branches as they are written.
func (t *Thread) order(m *sm.Machine) (order []int) {
	written := map[*spec.Statement]int{nil: math.MaxInt32} // after a block, the VM takes over
	m.Scenario().Walk(func(st *spec.Statement) { written[st] = len(written) })
	statement := func(id int) int { return written[t.firsts[id].Statement] }
	step := func(id int) int {
		return slices.IndexFunc(m.Protocol().Lines(t.firsts[id].Operation), func(l sm.Line) bool { return l.Name() == t.firsts[id].Step })
	}
	seen := make([]bool, len(t.firsts))
	var visit func(id int)
	visit = func(id int) {
		seen[id] = true
		slices.SortStableFunc(t.next[id], func(a, b int) int { return cmp.Or(statement(b)-statement(a), step(b)-step(a)) })
		for _, next := range t.next[id] {
			if !seen[next] {
				visit(next)
			}
		}
		order = append(order, id)
	}
	if len(seen) > 0 {
		visit(0)
	}
	slices.Reverse(order)
	return order
}

// headings gives each statement its section, without the rows.
func headings(s *spec.Scenario) map[*spec.Statement]Section {
	all := map[*spec.Statement]Section{}
	// Walk visits a statement before those nested in it, but after its Before.
	s.Walk(func(st *spec.Statement) {
		heading := all[st]
		heading.Title, heading.Depth = heading.Title+st.Text, max(heading.Depth, 1)
		for i := range st.Before {
			all[&st.Before[i]] = heading
		}
		if st.Kind == spec.Synchronized {
			heading.Title += " {"
		}
		all[st] = heading
		for i := range st.Body {
			all[&st.Body[i]] = Section{Depth: heading.Depth + 1}
		}
		for i := range st.Else {
			all[&st.Else[i]] = Section{Title: "else: ", Depth: heading.Depth + 1}
		}
	})
	return all
}
