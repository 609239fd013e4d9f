package report

import (
	"maps"
	"slices"

	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// coarse looks for a run like a given one in which no thread is preempted inside a call. If there
// is one, the failure does not lie in the VM, and its steps can be folded without hiding the cause.
type coarse struct {
	m    *sm.Machine
	goal func(sm.State) bool
	// due has, for each thread, when the given run ends each of its statements. No thread may go further.
	due  map[string][]int
	seen map[string]bool
}

const (
	// maxCoarseStates keeps the search quick. Past it, the trace is left unfolded.
	maxCoarseStates = 2000
	maxCallSteps    = 200
)

// leg is a run, with the number of statements that each thread has ended in it.
type leg struct {
	moves []sm.Move
	state sm.State
	ended map[string]int
}

func coarsen(m *sm.Machine, given []sm.Move, goal func(sm.State) bool) ([]sm.Move, bool) {
	c := &coarse{m: m, goal: goal, due: map[string][]int{}, seen: map[string]bool{}}
	state := m.Initial()
	for i, move := range given {
		if c.ends(state, move) {
			c.due[move.Actor] = append(c.due[move.Actor], i)
		}
		state = move.Next
	}
	return c.search(leg{state: m.Initial(), ended: map[string]int{}})
}

// ends reports whether a move ends a statement, a call or a thread.
func (c *coarse) ends(from sm.State, move sm.Move) bool {
	after := c.m.Position(move.Next, move.Actor)
	return move.Returns != nil || move.Step == spec.StepAssign || move.Step == spec.StepTest || after.Step == "" ||
		after.Statement != c.m.Position(from, move.Actor).Statement
}

// search goes depth first, and tries the threads in the order of the given run.
func (c *coarse) search(l leg) ([]sm.Move, bool) {
	if c.goal(l.state) {
		return l.moves, true
	}
	if c.seen[l.state.Key()] || len(c.seen) == maxCoarseStates {
		return nil, false
	}
	c.seen[l.state.Key()] = true
	next := func(t *spec.Thread) int {
		if due := c.due[t.Name]; l.ended[t.Name] < len(due) {
			return due[l.ended[t.Name]]
		}
		return -1 // all that is left for it is to block
	}
	for _, t := range slices.SortedStableFunc(slices.Values(c.m.Scenario().Threads), func(a, b *spec.Thread) int { return next(a) - next(b) }) {
		for _, longer := range c.extend(l, t.Name, 0) {
			if moves, found := c.search(longer); found {
				return moves, true
			}
		}
	}
	return nil, false
}

// extend lists the ways in which a thread can go on to the end of its statement, or until it blocks.
func (c *coarse) extend(l leg, actor string, steps int) (legs []leg) {
	moves := c.m.Moves(l.state)
	own := slices.DeleteFunc(slices.Clone(moves), func(move sm.Move) bool { return move.Actor != actor })
	if steps > 0 && (c.m.Position(l.state, actor).WaitsFor != "" || slices.ContainsFunc(own, isTimeout)) {
		// A start waits for the first steps of its child, which are part of it.
		helps := func(move sm.Move) bool {
			return move.Choice == "" && c.m.Position(l.state, move.Actor).Operation == "child"
		}
		if i := slices.IndexFunc(moves, helps); i >= 0 && c.m.Position(l.state, actor).Operation == "start" {
			own = moves[i : i+1]
		} else {
			return []leg{l}
		}
	}
	for _, move := range own {
		longer, ends := leg{append(slices.Clip(l.moves), move), move.Next, l.ended}, c.ends(l.state, move)
		if ends {
			longer.ended = maps.Clone(l.ended)
			longer.ended[move.Actor]++
		}
		switch {
		case move.Breaks != nil || steps == maxCallSteps || longer.ended[move.Actor] > len(c.due[move.Actor]):
		case ends && move.Actor == actor:
			legs = append(legs, longer)
		default:
			legs = append(legs, c.extend(longer, actor, steps+1)...)
		}
	}
	return legs
}

func isTimeout(move sm.Move) bool { return move.Choice == "timeout" }
