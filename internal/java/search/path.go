package search

import (
	"math/rand/v2"
	"slices"

	"example.com/threadlife/internal/java/machine"
	"example.com/threadlife/spec"
)

// In the search, a turn names its thread by that thread's bit in [machine.Threads]. [searcher.fail]
// replaces that with the thread's number, which is what a schedule has.

func (s *searcher) hasFailed(invariant spec.InvariantName) bool {
	return slices.ContainsFunc(s.Failures, func(f Failure) bool { return f.Invariant == invariant })
}

func (s *searcher) fail(invariant spec.InvariantName, steps, cycle []Turn) {
	if s.hasFailed(invariant) || s.Failures != nil && !s.Exhaustive {
		return
	}
	w := s.machine.Walk()
	for _, turns := range [][]Turn{steps, cycle} {
		for i := range turns {
			turns[i].Thread = w.Number(turns[i].Thread)
			if _, err := w.Take(turns[i].Thread, turns[i].Choices); err != nil {
				panic(err) // the search has made this very move
			}
		}
	}
	s.Failures = append(s.Failures, Failure{invariant, steps, cycle})
}

func (s *searcher) pathTo(n int32) (turns []Turn) {
	for ; n != 0; n = s.nodes[n].parent {
		turns = append(turns, s.turnOf(edge{s.nodes[n].parent, n, s.nodes[n].thread}))
	}
	slices.Reverse(turns)
	return turns
}

// turnOf finds the choices of an edge again. Of several, it takes those that need the least excuse.
func (s *searcher) turnOf(e edge) Turn {
	turn, least := Turn{Thread: int(e.thread)}, machine.AnyCause+1
	s.machine.Review(s.nodes[e.from].state, 1<<e.thread, machine.AnyCause, func(m *machine.Move) {
		if m.Race == "" && m.Cut == nil && machine.State(m.Next) == s.nodes[e.to].state && m.Causes < least {
			turn.Choices, least = slices.Clone(m.Choices), m.Causes
		}
	})
	return turn
}

const (
	// probeAfter is more states than a small program has.
	probeAfter = 200_000
	probeMoves = 100_000
	// burst is about how many moves a probe lets one thread make in a row.
	burst = 8
)

// probe makes some random runs. A failure at the end of a long loop lies deeper than the search could ever go.
func (s *searcher) probe() {
	random := rand.New(rand.NewPCG(1, 1))
	state, threads := s.machine.Start(), everyThread
	var turns []Turn
	for i := 0; i < probeMoves && s.ctx.Err() == nil; i++ {
		var chosen machine.Move
		moves := 0
		s.machine.Review(state, threads, machine.Ordinary, func(m *machine.Move) {
			if moves++; random.IntN(moves) == 0 {
				chosen = *m
				chosen.Choices, chosen.Next = slices.Clone(m.Choices), slices.Clone(m.Next)
			}
		})
		switch {
		case moves == 0 && threads != everyThread:
			threads = everyThread
		case moves == 0 || chosen.Cut != nil || chosen.Race != "":
			state, turns = s.machine.Start(), nil
		case chosen.Breaks != "":
			s.fail(chosen.Breaks, append(turns, Turn{chosen.Thread, chosen.Choices}), nil)
			return
		default:
			state, turns = machine.State(chosen.Next), append(turns, Turn{chosen.Thread, chosen.Choices})
			if threads = 1 << chosen.Thread; random.IntN(burst) == 0 {
				threads = everyThread
			}
		}
	}
}
