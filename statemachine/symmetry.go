package statemachine

import (
	"fmt"
	"slices"
	"strings"

	"example.com/threadlife/spec"
)

// class is a set of members that can be exchanged. A member is one process, or a thread together
// with the processes that call only it.
type class []member

type member struct {
	processes []*process
	chunks    []place
}

// findSymmetry guesses which members are identical from their shape, and keeps a guess only if
// exchanging the two maps the compiled machine onto itself. Single processes come first.
func (m *Machine) findSymmetry() (classes []class) {
	var singles, clusters [][]*process
	for _, p := range m.processes {
		singles = append(singles, []*process{p})
		if cluster := m.cluster(p); len(cluster) > 1 {
			clusters = append(clusters, cluster)
		}
	}
	for _, candidates := range [][][]*process{singles, clusters} {
		var found []class
		for _, processes := range candidates {
			next := member{processes: processes}
			for _, p := range processes {
				next.chunks = append(next.chunks, m.chunks[p.entity]...)
			}
			if i := slices.IndexFunc(found, func(c class) bool { return m.exchangeable(c[0], next) }); i >= 0 {
				found[i] = append(found[i], next)
			} else {
				found = append(found, class{next})
			}
		}
		classes = append(classes, slices.DeleteFunc(found, func(c class) bool { return len(c) == 1 })...)
	}
	return classes
}

// cluster lists a thread and the actors that call no other thread, ordered so that two like
// clusters line up.
func (m *Machine) cluster(t *process) []*process {
	if t.thread.Kind == spec.Actor {
		return nil
	}
	var callers []*process
	for _, p := range m.processes {
		var called []string
		p.thread.Body.Walk(func(st *spec.Statement) {
			if m.scenario.Thread(st.Call.Target) != nil {
				called = include(called, st.Call.Target)
			}
		})
		if p.thread.Kind == spec.Actor && slices.Equal(called, []string{t.name}) {
			callers = append(callers, p)
		}
	}
	slices.SortStableFunc(callers, func(a, b *process) int { return slices.Compare(m.Steps(a.name), m.Steps(b.name)) })
	return append([]*process{t}, callers...)
}

// renaming maps cells and the values that name threads onto their counterparts.
type renaming struct {
	cells  map[*variable]*variable
	values map[spec.Value]spec.Value
}

func (r renaming) cell(v *variable) string {
	if other := r.cells[v]; other != nil {
		return other.name
	}
	return v.name
}

func (r renaming) value(v spec.Value) spec.Value {
	if other, renamed := r.values[v]; renamed {
		return other
	}
	return v
}

func (m *Machine) exchangeable(a, b member) bool {
	if len(a.processes) != len(b.processes) {
		return false
	}
	r := renaming{map[*variable]*variable{}, map[spec.Value]spec.Value{}}
	image := slices.Clone(m.processes)
	for i, p := range a.processes {
		q := b.processes[i]
		ours, theirs := m.cellsOf(p.entity), m.cellsOf(q.entity)
		if len(p.nodes) != len(q.nodes) || len(ours) != len(theirs) || !slices.Equal(m.Steps(p.name), m.Steps(q.name)) {
			return false
		}
		image[p.index], image[q.index] = q, p
		r.values[p.value()], r.values[q.value()] = q.value(), p.value()
		for j, v := range ours {
			r.cells[v], r.cells[theirs[j]] = theirs[j], v
		}
	}
	// Exchanging moves bits and translates none, so an index must mean the same on both sides.
	for _, v := range m.variables {
		other := v
		if r.cells[v] != nil {
			other = r.cells[v]
		}
		if !slices.EqualFunc(v.domain, other.domain, func(x, y spec.Value) bool { return r.value(x) == y }) {
			return false
		}
	}
	var same renaming
	for _, claim := range m.watched {
		if r.term(m.claimed[claim]) != same.term(m.claimed[claim]) {
			return false
		}
	}
	for _, p := range m.processes {
		if !slices.EqualFunc(p.nodes, image[p.index].nodes, func(x, y *node) bool {
			return x.resting() == y.resting() && slices.Equal(r.node(x), same.node(y))
		}) {
			return false
		}
	}
	return true
}

// node spells a node's transitions so that their order does not matter.
func (r renaming) node(n *node) []string {
	spelled := make([]string, len(n.out))
	for i, t := range n.out {
		parts := []string{fmt.Sprint("to ", t.to.index, t.optional(), r.term(t.guard))}
		for _, a := range t.assigns {
			parts = append(parts, r.cell(a.v)+"="+r.term(a.value))
		}
		for _, c := range t.checks {
			parts = append(parts, fmt.Sprint("check ", c.invariant, r.term(c.holds)))
		}
		slices.Sort(parts)
		spelled[i] = strings.Join(parts, ";")
	}
	slices.Sort(spelled)
	return spelled
}

// term spells a term so that the order within a sum, a conjunction or a disjunction does not matter.
func (r renaming) term(t *term) string {
	switch t.op {
	case spec.Literal:
		return "'" + string(r.value(t.value))
	case spec.Name:
		return r.cell(t.v)
	}
	commutes := t.op == spec.Plus || t.op == spec.And || t.op == spec.Or
	var parts []string
	for todo := slices.Clone(t.args); len(todo) > 0; todo = todo[1:] {
		if commutes && todo[0].op == t.op {
			todo = append(todo, todo[0].args...)
		} else {
			parts = append(parts, r.term(todo[0]))
		}
	}
	if commutes {
		slices.Sort(parts)
	}
	return t.op.String() + "(" + strings.Join(parts, " ") + ")"
}

func (a member) exchange(b member, s State) {
	for i, ours := range a.chunks {
		theirs := b.chunks[i]
		differ := (s[ours.word]>>ours.shift ^ s[theirs.word]>>theirs.shift) & ours.mask
		s[ours.word] ^= differ << ours.shift
		s[theirs.word] ^= differ << theirs.shift
	}
}

func (a member) less(b member, s State) bool {
	for i, ours := range a.chunks {
		theirs := b.chunks[i]
		if x, y := s[ours.word]>>ours.shift&ours.mask, s[theirs.word]>>theirs.shift&ours.mask; x != y {
			return x < y
		}
	}
	return false
}

// Normalize turns a state, in place, into the one that a search stores for it and all its twins.
// Given a schedule that leads to the state, it renames the threads in that to match.
func (m *Machine) Normalize(s State, schedule ...Turn) {
	for _, c := range m.symmetry {
		for i := 1; i < len(c); i++ {
			for j := i; j > 0 && c[j].less(c[j-1], s); j-- {
				if c[j].exchange(c[j-1], s); schedule != nil {
					c[j].rename(c[j-1], schedule)
				}
			}
		}
	}
}

// Twins visits a state and then each that differs from it by exchanging identical threads, until
// visit returns false. The rename function turns a schedule to s into one to the twin.
func (m *Machine) Twins(s State, visit func(twin State, rename func([]Turn) []Turn) bool) {
	type twin struct {
		state State
		// parent is the twin that this one is one exchange away from.
		parent *twin
		a, b   *member
	}
	seen := map[string]bool{s.Key(): true}
	for todo := []*twin{{state: s}}; len(todo) > 0; todo = todo[1:] {
		here := todo[0]
		if !visit(here.state, func(schedule []Turn) []Turn {
			var exchanges []*twin
			for t := here; t.parent != nil; t = t.parent {
				exchanges = append(exchanges, t)
			}
			schedule = slices.Clone(schedule)
			for _, t := range slices.Backward(exchanges) {
				t.a.rename(*t.b, schedule)
			}
			return schedule
		}) {
			return
		}
		for _, c := range m.symmetry {
			for i := 1; i < len(c); i++ {
				next := slices.Clone(here.state)
				c[i].exchange(c[i-1], next)
				if key := next.Key(); !seen[key] {
					seen[key], todo = true, append(todo, &twin{next, here, &c[i], &c[i-1]})
				}
			}
		}
	}
}

func (a member) rename(b member, schedule []Turn) {
	names := map[string]string{}
	for i, p := range a.processes {
		names[p.name], names[b.processes[i].name] = b.processes[i].name, p.name
	}
	for i, turn := range schedule {
		if other, renamed := names[turn.Actor]; renamed {
			schedule[i].Actor = other
		}
		if other, renamed := names[string(turn.Choice)]; renamed {
			schedule[i].Choice = spec.Choice(other)
		}
	}
}
