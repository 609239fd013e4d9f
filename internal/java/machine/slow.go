package machine

import (
	"maps"
	"slices"

	"example.com/threadlife/internal/java/code"
)

// A slow machine has the steps of the machine that was searched, but ends a move before each of them and before each
// line. So a walk on the searched machine notes every such pause that it passes, and those are the run's slow moves.

// pause is a place at which a slow move would have begun.
type pause struct {
	thread  int
	choices []uint8
	// event is the index of the first that follows.
	event int
}

func (r *run) passPause() {
	if w := r.walk; w != nil && !r.Slow {
		w.pauses = append(w.pauses, pause{thread: w.thing(r.self).Number, event: len(w.Events)})
	}
}

func (r *run) forgetPause() {
	if w := r.walk; w != nil && !r.Slow {
		w.pauses = w.pauses[:len(w.pauses)-1]
	}
}

// staysOnLine ends a call that has run none of the user's lines, so there is nothing to come back from.
func (f *frame) staysOnLine() {
	if f.method.Code[f.pc+1].Resumes() {
		f.pc++
	}
}

func (r *run) noteChoice(choice uint8) {
	if w := r.walk; w != nil && !r.Slow {
		last := &w.pauses[len(w.pauses)-1]
		last.choices = append(last.choices, choice)
	}
}

// SlowMove names a move of the slow machine.
type SlowMove struct {
	Thread  int
	Choices []uint8
	// Picked is the number of a thread that the move picks, or 0. It outranks Choices, since two machines
	// may list their threads in different orders.
	Picked int
	// Idle says that the move only comes up to the next step, and does nothing that another thread could notice.
	Idle bool
}

// SlowMoves spells the walk so far for the slow machine, and lets the next call go on from here.
func (w *Walk) SlowMoves() (moves []SlowMove) {
	end := len(w.Events)
	for _, p := range slices.Backward(w.pauses) {
		events := w.Events[p.event:end]
		moves = append(moves, SlowMove{p.thread, p.choices, Picked(events), !slices.ContainsFunc(events, func(e Event) bool {
			return !slices.Contains([]EventKind{Call, Ask, Enter, Leave, Bind, Lock, Unlock}, e.Kind)
		})})
		end = p.event
	}
	w.pauses = nil
	slices.Reverse(moves)
	return moves
}

// Picked is the number of the thread that a step among some events picks, or 0.
func Picked(events []Event) int {
	if i := slices.IndexFunc(events, func(e Event) bool { return e.Kind == Step && e.Owner != nil }); i >= 0 {
		return events[i].Owner.Number
	}
	return 0
}

// Way is one way in which a thread can move.
type Way struct {
	Choices []uint8
	Causes  Causes
}

// Ways lists the moves that the thread with some number can make now.
func (w *Walk) Ways(thread int, allowed Causes) (ways []Way) {
	if thread < len(w.refs) && w.things[w.refs[thread]] == w.Threads[thread] {
		w.Review(w.state, 1<<w.slots[w.refs[thread]].thread, allowed, func(m *Move) {
			ways = append(ways, Way{slices.Clone(m.Choices), m.Causes})
		})
	}
	return ways
}

// Fork is a walk that goes on from the same place by itself.
func (w *Walk) Fork() *Walk {
	fork := *w
	fork.Events, fork.Threads, fork.refs, fork.things = slices.Clip(w.Events), slices.Clip(w.Threads), slices.Clip(w.refs), maps.Clone(w.things)
	return &fork
}

// Site is a place in the user's code.
type Site struct {
	method *code.Method
	pc     int32
}

func (t *thread) site() Site {
	if f := t.userFrame(); f != nil {
		return Site{f.method, f.pc}
	}
	return Site{}
}

func (t *thread) beginsLine() bool { return len(t.frames) > 0 && t.top().instruction().Op == code.Line }
