// Package story tells a failing run of a Java program in the user's own terms: by the names of
// the program's threads and variables, and by the lines of its source.
package story

import (
	"slices"
	"strings"

	"example.com/threadlife/internal/java/machine"
	"example.com/threadlife/internal/java/vm"
	"example.com/threadlife/internal/lanes"
	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
)

// Run is all that has happened in a failing run.
type Run struct {
	File      string
	Lines     []string
	Invariant spec.InvariantName
	Events    []machine.Event
	Threads   []*machine.Thing
	Standings []machine.Standing
	// Given has the names of objects that the reader knows already.
	Given map[*machine.Thing]string
	// Entry is the state to which a livelock returns, and Cycle the first event after it. Any other run has no Entry.
	Entry machine.State
	Cycle int
}

// Story is a run, told.
type Story struct {
	// Finding says what goes wrong, and Stack has the lines of a Java stack trace if there is an exception.
	Finding string
	Stack   []string
	// Origin is the place in the user's code at which that exception was made.
	Origin string
	// Needs has the excuses that the run uses.
	Needs   []vm.Cause
	Threads []string
	Rows    []lanes.Row
	// Names has the threads' names by their numbers.
	Names []string
}

// Summary is the finding, with the class and the message of its exception if it has one, and the line that made that.
func (s *Story) Summary() string {
	if s.Stack == nil {
		return s.Finding
	}
	text := s.Finding + " " + s.Stack[0]
	if s.Origin != "" && !strings.Contains(s.Finding, s.Origin) {
		text += ", at " + s.Origin
	}
	return text
}

type teller struct {
	*Run
	Story
	names map[*machine.Thing]string
}

// Failure is the index of the event at which the run fails. For a hang it is the number of events.
func (r *Run) Failure() int {
	for i, e := range r.Events {
		if e.Kind == machine.Failure && e.Text == string(r.Invariant) {
			return i
		}
	}
	return len(r.Events)
}

// Tell tells a run, up to where it has failed. With steps, it unfolds every call.
func Tell(run *Run, steps bool) *Story {
	t := &teller{Run: run}
	t.findNames()
	end := run.Failure()
	for _, e := range run.Events[:end] {
		if e.Kind == machine.Excuse {
			t.Needs = set.Add(t.Needs, e.Cause)
		}
	}
	slices.Sort(t.Needs)
	t.Names = set.Names(run.Threads, t.name)
	t.Story.Threads = append(slices.Clone(t.Names[1:]), t.Names[0])
	t.Rows = t.rows(end, steps)
	switch {
	case end == len(run.Events):
		t.hang()
	case run.Invariant == machine.DataRace:
		t.race(end)
	default:
		t.exception(run.Events[end])
	}
	return &t.Story
}
