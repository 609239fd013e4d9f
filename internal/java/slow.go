package java

import (
	"slices"

	"example.com/threadlife/internal/java/machine"
	"example.com/threadlife/internal/java/search"
	sm "example.com/threadlife/statemachine"
)

// Slow prepares the program to be watched: each line and each step of the VM is a move of its own.
func (p *Program) Slow(protocol *sm.Protocol, options machine.Options) (*machine.Machine, error) {
	options.Slow, options.Bounds = true, unbounded
	return p.machine(protocol, options)
}

// SlowMoves spells the run, and one round of its cycle, for the machine that [Program.Slow] makes with the run's options.
func (s *Schedule) SlowMoves() (steps, cycle []machine.SlowMove, _ error) {
	m, err := s.machine(s.Protocol, s.Options)
	if err != nil {
		return nil, nil, err
	}
	w := m.Walk()
	var parts [2][]machine.SlowMove
	for i, turns := range [][]search.Turn{s.Steps, s.Cycle} {
		for _, turn := range turns {
			if _, err := w.Take(turn.Thread, turn.Choices); err != nil {
				return nil, nil, err
			}
		}
		parts[i] = putOffIdle(w.SlowMoves(), s.Cycle != nil)
	}
	return parts[0], parts[1], nil
}

// putOffIdle keeps a thread from beginning a line just before another thread runs, since to a reader that looks
// like a step in which nothing happens. Only a livelock needs those that are left over at the end.
func putOffIdle(moves []machine.SlowMove, all bool) (ordered []machine.SlowMove) {
	var waiting []machine.SlowMove
	for i, move := range moves {
		if own := slices.IndexFunc(waiting, func(m machine.SlowMove) bool { return m.Thread == move.Thread }); own >= 0 {
			ordered = append(ordered, waiting[own])
			waiting = slices.Delete(waiting, own, own+1)
		}
		if move.Idle && (i+1 == len(moves) || moves[i+1].Thread != move.Thread) {
			waiting = append(waiting, move)
		} else {
			ordered = append(ordered, move)
		}
	}
	if all {
		return append(ordered, waiting...)
	}
	return ordered
}

// WithoutRepeats leaves out the rounds after the first of each loop that one thread goes round with no change.
// One move of the search may have thousands. It returns the moves as they are if the machine cannot make them.
func WithoutRepeats(m *machine.Machine, steps, cycle []machine.SlowMove) (_, _ []machine.SlowMove) {
	w := m.Walk()
	var parts [2][]machine.SlowMove
	for i, moves := range [][]machine.SlowMove{steps, cycle} {
		// seen has the states since the thread began to run alone, each with the number of moves that are kept up to it.
		var seen map[machine.State]int
		looped := false
		for n, move := range moves {
			if n == 0 || move.Thread != moves[n-1].Thread {
				seen, looped = map[machine.State]int{w.State(): len(parts[i])}, false
			}
			if _, err := w.Take(move.Thread, move.Choices); err != nil {
				return steps, cycle
			}
			parts[i] = append(parts[i], move)
			if kept, again := seen[w.State()]; again {
				if looped {
					parts[i] = parts[i][:kept]
				}
				clear(seen)
				looped = true
			}
			seen[w.State()] = len(parts[i])
		}
	}
	return parts[0], parts[1]
}
