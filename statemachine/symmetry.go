package statemachine

import (
	"slices"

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
