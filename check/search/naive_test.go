package search_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/threadlife/check/search"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/graph"
)

// naive is what the plainest possible search finds. It shares no code with the real one.
type naive struct {
	search.Totals
	// broken and decided have the fewest steps that break an invariant or decide a claim.
	broken   map[spec.InvariantName]int
	decided  map[int]int
	outcomes map[string]bool
	cyclic   bool
}

func nearest[K comparable](found map[K]int, key K, steps int) {
	if old, seen := found[key]; !seen || steps < old {
		found[key] = steps
	}
}

func searchNaively(m *sm.Machine, movesOf func(sm.State) []sm.Move) *naive {
	n := &naive{broken: map[spec.InvariantName]int{}, decided: map[int]int{}, outcomes: map[string]bool{}}
	states, depths, numbers := []sm.State{m.Initial()}, []int{0}, map[string]int{m.Initial().Key(): 0}
	var edges [][]int
	for i := 0; i < len(states); i++ {
		n.judge(m, states[i], depths[i])
		edges = append(edges, nil)
		for _, move := range movesOf(states[i]) {
			for _, name := range move.Breaks {
				nearest(n.broken, name, depths[i]+1)
			}
			if len(move.Breaks) > 0 {
				continue
			}
			key := move.Next.Key()
			if _, seen := numbers[key]; !seen {
				numbers[key], states, depths = len(states), append(states, move.Next), append(depths, depths[i]+1)
			}
			edges[i] = append(edges[i], numbers[key])
			n.Transitions++
		}
	}
	n.States, n.Depth = int64(len(states)), slices.Max(depths)
	n.cyclic = len(graph.Components(len(states), func(i int) []int { return edges[i] })) > 0
	return n
}

func (n *naive) judge(m *sm.Machine, s sm.State, depth int) {
	for _, name := range m.Broken(s) {
		nearest(n.broken, name, depth)
	}
	ends := m.Fate(s) == sm.AtRest || m.Fate(s) == sm.Exited
	if ends {
		n.outcomes[m.Outcome(s).Key()] = true
	}
	for i, c := range m.Claims() {
		if (ends || !c.OnFinalStates()) && m.Decides(i, s) {
			nearest(n.decided, i, depth)
		}
	}
}

// findings spells all that must be the same however a machine is searched, but for livelocks.
func (n *naive) findings() string {
	return fmt.Sprintln("broken", slices.Sorted(maps.Keys(n.broken)), "decided", slices.Sorted(maps.Keys(n.decided)),
		"outcomes", slices.Sorted(maps.Keys(n.outcomes)))
}

// asNaive restates a result.
func asNaive(r *search.Result) *naive {
	n := &naive{Totals: r.Totals, broken: map[spec.InvariantName]int{}, decided: map[int]int{}, outcomes: map[string]bool{}}
	n.Memory = 0
	for _, v := range r.Violations {
		if v.Trace.Cycle == nil {
			n.broken[v.Name] = len(v.Trace.Steps)
		}
	}
	for i, c := range r.Claims {
		if c.Trace != nil && c.Kind != spec.Violates {
			n.decided[i] = len(c.Trace.Steps)
		}
	}
	for _, o := range r.Outcomes {
		n.outcomes[o.Key()] = true
	}
	return n
}

// verdicts spells every verdict of a result, and its outcomes.
func verdicts(r *search.Result) string {
	var text strings.Builder
	fmt.Fprintln(&text, r.Verdict, r.Err, r.Outcomes)
	for _, v := range r.Violations {
		fmt.Fprintln(&text, v.Name, v.Expected, "livelock:", v.Trace.Cycle != nil)
	}
	for _, c := range r.Claims {
		fmt.Fprintln(&text, c.Text, c.Verdict)
	}
	return text.String()
}

// checkTraces follows every trace of a result on the unreduced machine.
func checkTraces(r *search.Result) error {
	m := r.Machine
	follow := func(what string, t search.Trace, shows func(end sm.State, last sm.Move) bool) error {
		moves, err := m.Follow(t.Steps)
		last := append([]sm.Move{{Next: m.Initial()}}, moves...)[len(moves)]
		if err != nil || !shows(last.Next, last) {
			return fmt.Errorf("%v does not show %s: %w", t, what, err)
		}
		return nil
	}
	var errs []error
	for _, v := range r.Violations {
		errs = append(errs, follow(string(v.Name), v.Trace, func(end sm.State, last sm.Move) bool {
			return slices.Contains(append(m.Broken(end), last.Breaks...), v.Name) || isFairCycle(r, v.Trace)
		}))
	}
	for i, c := range r.Claims {
		if c.Trace != nil && c.Kind != spec.Violates {
			errs = append(errs, follow(c.Text, *c.Trace, func(end sm.State, last sm.Move) bool {
				return last.Breaks == nil && m.Decides(i, end) && (!c.OnFinalStates() || m.Fate(end) == sm.AtRest || m.Fate(end) == sm.Exited)
			}))
		}
	}
	for i, witness := range r.Witnesses {
		errs = append(errs, follow(r.Outcomes[i].Key(), witness, func(end sm.State, _ sm.Move) bool {
			return m.Fate(end) != sm.Running && slices.Equal(m.Outcome(end), r.Outcomes[i])
		}))
	}
	return errors.Join(errs...)
}

// isFairCycle reports whether a cycle repeats, and a thread that has no part in it is blocked at
// some point and never finds its lock free. It goes round twice, so that dead locals settle.
func isFairCycle(r *search.Result, t search.Trace) bool {
	moves, err := r.Machine.Follow(slices.Concat(t.Steps, t.Cycle, t.Cycle))
	if len(t.Cycle) == 0 || err != nil {
		return false
	}
	round := moves[len(moves)-len(t.Cycle):]
	for _, thread := range r.Machine.Scenario().Threads {
		excused := false
		for _, at := range round {
			own := slices.DeleteFunc(r.Machine.Moves(at.Next), func(m sm.Move) bool { return m.Actor != thread.Name || m.Choice == spec.Fault })
			if excused = excused || len(own) == 0; slices.ContainsFunc(own, func(m sm.Move) bool { return m.Acquires }) {
				excused = false
				break
			}
		}
		if !excused && !slices.ContainsFunc(round, func(m sm.Move) bool { return m.Actor == thread.Name }) {
			return false
		}
	}
	return slices.Equal(round[len(round)-1].Next, moves[len(moves)-len(t.Cycle)-1].Next)
}
