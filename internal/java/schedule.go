package java

import (
	"fmt"
	"slices"

	"example.com/threadlife/internal/java/machine"
	"example.com/threadlife/internal/java/search"
	"example.com/threadlife/internal/java/story"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// Schedule is a run that fails, with all that it takes to make it again.
type Schedule struct {
	*Program
	Protocol *sm.Protocol
	Options  machine.Options
	search.Failure
}

// Follow makes the run, with so many rounds of its cycle, and checks that it fails as it says.
func (s *Schedule) Follow(rounds int) (*story.Run, error) {
	m, err := s.machine(s.Protocol, s.Options)
	if err != nil {
		return nil, err
	}
	w := m.Walk()
	run := &story.Run{File: s.Base(), Lines: s.Lines(), Invariant: s.Invariant}
	var last machine.Move
	loops := false
	for i, turn := range slices.Concat(s.Steps, slices.Repeat(s.Cycle, rounds)) {
		if i == len(s.Steps) {
			run.Cycle, run.Entry = len(w.Events), w.State()
		}
		// A later round cannot name the threads that it makes itself.
		if last, err = w.Take(turn.Thread, turn.Choices); err != nil && loops {
			break
		} else if err != nil || last.Cut != nil {
			return nil, fmt.Errorf("at step %d: %w", i+1, machine.ErrImpossible)
		}
		loops = loops || i == len(s.Steps)+len(s.Cycle)-1 && w.State() == run.Entry
	}
	run.Events, run.Threads = w.Events, w.Threads
	if last.Race == "" {
		run.Standings = w.Standings()
	}
	_, exited := m.Outcome(w.State())
	stuck := !exited && !slices.ContainsFunc(run.Standings, func(s machine.Standing) bool { return s.Free })
	if last.Breaks != s.Invariant && (s.Invariant != spec.Progress || !loops && !stuck) {
		return nil, fmt.Errorf("%s does not break at its end: %w", s.Invariant, machine.ErrImpossible)
	}
	return run, nil
}

// Story tells the run. With steps, it unfolds the library and the VM.
func (s *Schedule) Story(steps bool) (*story.Story, error) {
	run, err := s.Follow(1)
	if err != nil {
		return nil, err
	}
	return story.Tell(run, steps), nil
}
