package reduce

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"example.com/threadlife/internal/set"
	"example.com/threadlife/internal/walk"
	"example.com/threadlife/statemachine/internal/flat"
)

// Symmetry lists the classes of identical threads.
type Symmetry []class

// class is a set of members that can be exchanged. A member is one process, or a thread together
// with the processes that call only it.
type class []member

type member struct {
	processes []*flat.Process
	chunks    []flat.Place
}

// findSymmetry guesses which members are identical from their shape, and keeps a guess only if
// exchanging the two maps the compiled machine onto itself. Single processes come first.
func findSymmetry(m *flat.Machine) (classes Symmetry) {
	var singles, clusters [][]*flat.Process
	for _, p := range m.Processes {
		singles = append(singles, []*flat.Process{p})
		if cluster := cluster(m, p); len(cluster) > 1 {
			clusters = append(clusters, cluster)
		}
	}
	for _, candidates := range [][][]*flat.Process{singles, clusters} {
		var found []class
		for _, processes := range candidates {
			next := member{processes: processes}
			for _, p := range processes {
				next.chunks = append(next.chunks, p.Chunks...)
			}
			if i := slices.IndexFunc(found, func(c class) bool { return exchangeable(m, c[0], next) }); i >= 0 {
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
func cluster(m *flat.Machine, t *flat.Process) []*flat.Process {
	if t.Actor {
		return nil
	}
	var callers []*flat.Process
	for _, p := range m.Processes {
		if p.Actor && slices.Equal(p.Targets, []string{t.Name}) {
			callers = append(callers, p)
		}
	}
	slices.SortStableFunc(callers, func(a, b *flat.Process) int { return slices.Compare(a.Steps(), b.Steps()) })
	return append([]*flat.Process{t}, callers...)
}

func (a member) exchange(b member, s flat.State) {
	for i, ours := range a.chunks {
		theirs := b.chunks[i]
		differ := (s[ours.Word]>>ours.Shift ^ s[theirs.Word]>>theirs.Shift) & ours.Mask
		s[ours.Word] ^= differ << ours.Shift
		s[theirs.Word] ^= differ << theirs.Shift
	}
}

func (a member) less(b member, s flat.State) bool {
	for i, ours := range a.chunks {
		theirs := b.chunks[i]
		if x, y := s[ours.Word]>>ours.Shift&ours.Mask, s[theirs.Word]>>theirs.Shift&ours.Mask; x != y {
			return x < y
		}
	}
	return false
}

// Exchange gives the counterpart of each thread that is renamed.
type Exchange map[string]string

func (a member) names(b member) Exchange {
	names := Exchange{}
	for i, p := range a.processes {
		names[p.Name], names[b.processes[i].Name] = b.processes[i].Name, p.Name
	}
	return names
}

// Normalize turns a state, in place, into the one that a search stores for it and all its twins.
// It tells renamed, which may be nil, of each exchange that it makes.
func (y Symmetry) Normalize(s flat.State, renamed func(Exchange)) {
	for _, c := range y {
		for i := 1; i < len(c); i++ {
			for j := i; j > 0 && c[j].less(c[j-1], s); j-- {
				if c[j].exchange(c[j-1], s); renamed != nil {
					renamed(c[j].names(c[j-1]))
				}
			}
		}
	}
}

// Twin is a state that differs from another by exchanging identical threads.
type Twin struct {
	State flat.State
	// parent is the twin that this one is one exchange away from.
	parent *Twin
	a, b   *member
}

// Exchanges lists, in order, those that lead to the twin.
func (t *Twin) Exchanges() []Exchange {
	if t.parent == nil {
		return nil
	}
	return append(t.parent.Exchanges(), t.a.names(*t.b))
}

// Twins yields a state, and then each of its twins.
func (y Symmetry) Twins(s flat.State) iter.Seq[*Twin] {
	return func(yield func(*Twin) bool) {
		var twins walk.Graph[string, *Twin]
		twins.Reach(flat.Key(s), func() *Twin { return &Twin{State: s} })
		for _, here := range twins.All() {
			if !yield(here) {
				return
			}
			for _, c := range y {
				for i := 1; i < len(c); i++ {
					next := slices.Clone(here.State)
					c[i].exchange(c[i-1], next)
					twins.Reach(flat.Key(next), func() *Twin { return &Twin{next, here, &c[i], &c[i-1]} })
				}
			}
		}
	}
}

// withTwinCells adds the counterparts of some cells.
func (y Symmetry) withTwinCells(m *flat.Machine, cells []*flat.Cell) []*flat.Cell {
	var renamings []renaming
	for _, c := range y {
		for _, other := range c[1:] {
			r, _ := renamingOf(m, c[0], other)
			renamings = append(renamings, r)
		}
	}
	for i := 0; i < len(cells); i++ { // the list grows
		for _, r := range renamings {
			cells = set.Add(cells, cmp.Or(r.cells[cells[i]], cells[i]))
		}
	}
	return cells
}

// WithTwins adds the transitions that identical threads take in the states that symmetry leaves out.
// Twins may differ in what takes no step, such as a throw.
func (y Symmetry) WithTwins(m *flat.Machine, taken map[*flat.Transition]bool) []*flat.Transition {
	all, known := slices.Collect(maps.Keys(taken)), maps.Clone(taken)
	var exchanges []func(*flat.Transition)
	for _, c := range y {
		for _, other := range c[1:] {
			r, image := renamingOf(m, c[0], other)
			exchanges = append(exchanges, func(t *flat.Transition) {
				for _, twin := range image[t.From.Process.Index].Nodes[t.From.Index].Out {
					if !known[twin] && r.transition(t, twin) {
						known[twin], all = true, append(all, twin)
					}
				}
			})
		}
	}
	for i := 0; i < len(all); i++ { //nolint:intrange // the list grows
		for _, exchange := range exchanges {
			exchange(all[i])
		}
	}
	return all
}
