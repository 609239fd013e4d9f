package board

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"example.com/threadlife/internal/java/machine"
	"example.com/threadlife/internal/java/vm"
	"example.com/threadlife/spec"
)

// trail walks a Java program on from one state of the board. It keeps what it sees as frames, which can be put
// into words only once it has ended: an object is named after a variable that may be given it some moves later.
type trail struct {
	*Java
	walk *machine.Walk
	from int
	// last is the frame that it stands at, and frames has those that it has made.
	last   frame
	frames []frame
}

// frame is a move, and the state that it leads to.
type frame struct {
	turn
	// before is where its thread stood. choice names it among the thread's ways, unless picked does.
	before machine.Standing
	choice spec.Choice
	picked *machine.Thing
	// The walk's events from first up to end are the move's.
	first, end int
	endsLine   bool

	lines     map[int]lineSoFar
	standings []machine.Standing
	view      machine.View
	result    machine.Move
	fate      Fate
	exit      int
}

// turn names a move by the number of its thread and by its choices.
type turn struct {
	thread  int
	choices string
}

// lineSoFar is what a thread has done since its last move that ended a line.
type lineSoFar struct {
	begun []machine.Site
	// acted is where it has taken a step that others can notice, if it has.
	acted *machine.Site
}

func (f *frame) indexOf(thread int) int {
	return slices.IndexFunc(f.standings, func(s machine.Standing) bool { return s.Thread.Number == thread })
}

func (f *frame) standing(thread int) (machine.Standing, bool) {
	if i := f.indexOf(thread); i >= 0 {
		return f.standings[i], true
	}
	return machine.Standing{}, false
}

// trailFrom walks to a state again, since a board keeps no walk.
func (j *Java) trailFrom(state int) *trail {
	var turns []turn
	for at := state; at != 0; at = j.nodes[at].parent {
		turns = append(turns, j.nodes[at].turn)
	}
	t := &trail{Java: j, walk: j.machine.Walk(), from: state}
	for _, turn := range slices.Backward(turns) {
		t.last.result = t.must(turn)
	}
	if state > 0 {
		t.last.lines = j.nodes[state].lines
	}
	t.look(&t.last)
	return t
}

func (t *trail) fork() *trail {
	return &trail{Java: t.Java, walk: t.walk.Fork(), from: t.from, last: t.last}
}

func (t *trail) must(turn turn) machine.Move {
	move, err := t.walk.Take(turn.thread, []uint8(turn.choices))
	if err != nil {
		panic(err) // the machine itself has listed this move
	}
	return move
}

// look fills in the state of a frame.
func (t *trail) look(f *frame) {
	f.standings, f.view, f.end = t.walk.Standings(), t.walk.View(), len(t.walk.Events)
	outcome, over := t.walk.Outcome(t.walk.State())
	switch {
	case f.result.Breaks != "" || f.result.Cut != nil:
		f.fate = cut
	case over:
		f.fate, f.exit = exited, outcome.Exit
	case slices.ContainsFunc(f.standings, func(s machine.Standing) bool {
		return s.Free || t.walk.Ways(s.Thread.Number, t.options.Search.Allowed(true)&machine.Only(vm.Timeout)|machine.Ordinary) != nil
	}):
		f.fate = running
	default:
		f.fate = deadlocked
	}
}

func (t *trail) ways(thread int) []machine.Way {
	if t.last.fate != running {
		return nil
	}
	idle := !slices.ContainsFunc(t.last.standings, func(s machine.Standing) bool { return s.Free })
	return t.walk.Ways(thread, t.options.Search.Allowed(idle))
}

func ordinary(ways []machine.Way) []machine.Way {
	return slices.DeleteFunc(slices.Clone(ways), func(w machine.Way) bool { return w.Causes&^machine.Ordinary != 0 })
}

// take makes one of a thread's moves.
func (t *trail) take(thread int, ways []machine.Way, way int) {
	f := frame{turn: turn{thread, string(ways[way].Choices)}, first: len(t.walk.Events)}
	f.before, _ = t.last.standing(thread)
	f.result = t.must(f.turn)
	t.look(&f)
	// An exception has left the line that threw it by now, and that line is what the reader wants to see.
	if i := f.indexOf(thread); f.fate == cut && i >= 0 {
		f.standings[i], f.view = f.before, t.last.view
		if stack := thrownAt(t.walk.Events[f.first:]); stack != nil {
			f.standings[i].Stack = stack
		}
	}
	t.endLine(&f)
	several := len(ordinary(ways)) > 1
	for _, e := range t.walk.Events[f.first:] {
		switch {
		case e.Kind == machine.Excuse:
			f.choice = e.Cause.Excuse()
		case e.Kind == machine.Step && several:
			f.choice, f.picked = cmp.Or(f.choice, e.Choice), e.Owner
		}
	}
	if several && f.picked == nil {
		f.choice = cmp.Or(f.choice, spec.Choice(fmt.Sprint("way ", way+1)))
	}
	t.last, t.frames = f, append(t.frames, f)
}

// thrownAt is the stack of the exception that some events fail with, or nil.
func thrownAt(events []machine.Event) []machine.Place {
	if i := slices.IndexFunc(events, func(e machine.Event) bool { return e.Kind == machine.Failure }); i >= 0 && events[i].Value.Thing != nil {
		return events[i].Value.Thing.Stack
	}
	return nil
}

// endLine decides whether a run that is stepped by lines stops after a move. It stops at a new line, at the next
// round of a loop, and between two steps of one line, such as the read and the write of a volatile count++.
func (t *trail) endLine(f *frame) {
	so := t.last.lines[f.thread]
	if f.before.BeginsLine {
		so.begun = append(slices.Clip(so.begun), f.before.Site)
	} else if f.before.Begun {
		so.acted = &f.before.Site
	}
	switch after, goesOn := f.standing(f.thread); {
	case !goesOn || f.fate != running && f.fate != deadlocked:
		f.endsLine = true
	case after.BeginsLine:
		f.endsLine = so.acted != nil || after.Line() != f.before.Line() || slices.Contains(so.begun, after.Site)
	default:
		f.endsLine = so.acted != nil && *so.acted != after.Site
	}
	f.lines = map[int]lineSoFar{}
	maps.Copy(f.lines, t.last.lines)
	if f.endsLine {
		delete(f.lines, f.thread)
	} else {
		f.lines[f.thread] = so
	}
}

// isAside reports whether a thread's next move is the VM's own business: to start the thread, or to wait for the last one.
func isAside(s machine.Standing) bool { return s.Thread.Number == 0 || !s.Begun && s.Step != "" }

// takeUsual makes a thread's move if it has just one that needs no excuse. With orFirst, it makes the first of several.
func (t *trail) takeUsual(thread int, orFirst bool) bool {
	ways := t.ways(thread)
	usual := ordinary(ways)
	if len(usual) == 0 || len(usual) > 1 && !orFirst {
		return false
	}
	t.take(thread, ways, slices.IndexFunc(ways, func(w machine.Way) bool { return slices.Equal(w.Choices, usual[0].Choices) }))
	return true
}

// finishLine runs a thread to the end of its line, with all the asides that come up. The page's Graph.line follows these moves.
func (t *trail) finishLine(thread int, ended bool) {
	for range maxStride {
		if slices.ContainsFunc(t.last.standings, func(s machine.Standing) bool { return isAside(s) && s.Free && t.takeUsual(s.Thread.Number, false) }) {
			continue
		}
		if ended || !t.takeUsual(thread, false) {
			return
		}
		ended = t.last.endsLine
	}
}

// follow makes a move of the search's run, and reports whether it could.
func (t *trail) follow(move machine.SlowMove) bool {
	ways := t.ways(move.Thread)
	way := slices.IndexFunc(ways, func(w machine.Way) bool {
		if move.Picked == 0 {
			return slices.Equal(w.Choices, move.Choices)
		}
		trial := t.fork()
		trial.must(turn{move.Thread, string(w.Choices)})
		return machine.Picked(trial.walk.Events[t.last.end:]) == move.Picked
	})
	if way >= 0 {
		t.take(move.Thread, ways, way)
	}
	return way >= 0
}
