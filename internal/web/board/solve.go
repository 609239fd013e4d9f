package board

import (
	"slices"

	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// Solve takes the machine's first claim as a goal, and sets ToGo. It returns a shortest run that
// is a witness of the claim, if there is one: of those, one that changes threads least often.
func (b *Board) Solve() (run []sm.Turn) {
	nearestFirst := b.measure()
	// plans[s] has, for each move that leads nearer from s, the fewest changes of thread after it.
	type plan struct{ move, to, switches int }
	plans := make([][]plan, len(b.states.Nodes))
	best := func(at int, last string) (chosen plan) {
		for i, p := range plans[at] {
			if b.Moves[p.move].Actor != last {
				p.switches++
			}
			if i == 0 || p.switches < chosen.switches {
				chosen = p
			}
		}
		return chosen
	}
	for _, from := range nearestFirst {
		for move, to := range b.From(from) {
			if b.ToGo[from] > 0 && b.ToGo[to] == b.ToGo[from]-1 {
				plans[from] = append(plans[from], plan{move, to, best(to, b.Moves[move].Actor).switches})
			}
		}
	}
	for at, last := 0, ""; b.ToGo[at] > 0; {
		p := best(at, last)
		run, at, last = append(run, b.Moves[p.move].Turn), p.to, b.Moves[p.move].Actor
	}
	return run
}

// measure sets ToGo by a search backwards from the goal, and lists the states that it met.
func (b *Board) measure() (queue []int) {
	parents := make([][]int, len(b.states.Nodes))
	b.ToGo = slices.Repeat([]int{-1}, len(b.states.Nodes))
	goal := b.machine.Claims()[0]
	for from, n := range b.states.Nodes {
		for _, to := range b.From(from) {
			parents[to] = append(parents[to], from)
		}
		if b.meets(goal, n) {
			b.ToGo[from], queue = 0, append(queue, from)
		}
	}
	for i := 0; i < len(queue); i++ {
		for _, parent := range parents[queue[i]] {
			if b.ToGo[parent] < 0 {
				b.ToGo[parent], queue = b.ToGo[queue[i]]+1, append(queue, parent)
			}
		}
	}
	return queue
}

func (b *Board) meets(goal spec.Claim, n node) bool {
	if goal.Kind == spec.Violates {
		return slices.Contains(b.broken(n), goal.Invariant)
	}
	fate := b.machine.Fate(n.state)
	ended := fate == sm.AtRest || fate == sm.Exited
	return len(n.breaks) == 0 && (ended || !goal.OnFinalStates()) && b.machine.Decides(0, n.state)
}
