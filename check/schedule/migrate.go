package schedule

import (
	"slices"
	"strings"

	"example.com/threadlife/check/internal/final"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// A schedule names steps, and the built-in VMs have gained and lost some since release 3d6e718. This
// file fits such a schedule to today's model. It keeps the order of all other steps, and accepts only
// a run that still shows what the schedule says it shows.

// maxFittings bounds the search for such a run.
const maxFittings = 300_000

// addedSteps has the names, or the beginnings of the names, of the steps that no released schedule has.
var addedSteps = strings.Fields(`pause. giveBack. hooks. start.stop- monitor.defer-stop join.defer-stop join.check-time wait.flash
	interrupt.end-wait interrupt.signal`)

func hasPrefix(step spec.StepName, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(string(step), prefix) })
}

func (s *Schedule) isVirtual(name string) bool {
	t := s.Scenario.Thread(name)
	return t != nil && t.Kind == spec.Virtual
}

// mayLack reports whether a released schedule may lack the step that a thread takes from a position.
func (s *Schedule) mayLack(actor string, at sm.Position) bool {
	time, _ := at.Call.Arg.Int()
	switch {
	case at.Step == spec.StepAssign: // where the VM may exit, a call's result is stored in a step of its own
		return at.Statement.Kind == spec.Invoke && s.Scenario.MayExit()
	case at.Step == spec.StepTest:
		return false
	case s.VM.Release() == 0 && hasPrefix(at.Step, "wait.", "sleep.", "park.", "monitor.", "attach.lock-un", "attach.unlock-un", "interrupt.", "isInterrupted.", "unpark."):
		return true
	}
	return hasPrefix(at.Step, addedSteps...) || s.isVirtual(actor) || s.isVirtual(at.Call.Target) || at.Call.Op == spec.OpJoin && time < 0
}

// mayBeGone reports whether today's model may do without one of a released schedule's turns.
func (s *Schedule) mayBeGone(turn sm.Turn) bool {
	switch {
	case hasPrefix(turn.Step, "code."):
		return false
	case s.VM.Release() == 0:
		return hasPrefix(turn.Step, "wait.", "sleep.", "park.", "monitor.")
	}
	return s.isVirtual(turn.Actor) || hasPrefix(turn.Step, "virtual") || s.VM.Release() >= 25 && hasPrefix(turn.Step, "wait.set-status", "wait.restore-status")
}

// fitting is a run that has got some way through the schedule's turns.
type fitting struct {
	state sm.State
	// used counts the turns behind it, and cycling says that the cycle has begun.
	used    int
	cycling bool
	// move is nil where a turn was left out.
	move   *sm.Move
	before *fitting
}

// migrate fits the schedule to the model with as few changes as it can. If the schedule fits as it is,
// or cannot be made to, it is left alone, and [Schedule.Judge] says so.
func (s *Schedule) migrate() {
	m, moves, err := s.Follow()
	if m == nil || s.Protocol != nil || err == nil && s.isShownBy(newRun(m, moves), len(s.Steps)) {
		return
	}
	gone := func(turn sm.Turn) bool {
		return s.mayBeGone(turn) && s.Scenario.Thread(turn.Actor) != nil && !slices.Contains(m.Steps(turn.Actor), turn.Step)
	}
	turns := slices.DeleteFunc(slices.Clone(s.Steps), gone)
	lead, turns := len(turns), append(turns, slices.DeleteFunc(slices.Clone(s.Cycle), gone)...)
	// To leave out steps that the model still has multiplies the runs to try, so that comes second.
	for _, mayDrop := range []func(sm.Turn) bool{func(sm.Turn) bool { return false }, s.mayBeGone} {
		if (&fitter{s, m, turns, lead, mayDrop}).fit() {
			return
		}
	}
}

// fitter looks for a run that has some turns, of which those from lead on are the cycle.
type fitter struct {
	*Schedule
	m       *sm.Machine
	turns   []sm.Turn
	lead    int
	mayDrop func(sm.Turn) bool
}

func (s *fitter) fit() bool {
	type key struct {
		used    int
		cycling bool
		state   string
	}
	seen := map[key]bool{}
	// Each level has the runs with one more change than the last.
	for level := []*fitting{{state: s.m.Initial()}}; len(level) > 0; {
		var changed []*fitting
		for ; len(level) > 0; level = level[1:] {
			f := level[0]
			k := key{f.used, f.cycling, f.state.Key()}
			if seen[k] {
				continue
			}
			if seen[k] = true; f.used == len(s.turns) && s.adopt(f) {
				return true
			}
			if s.tooHard = len(seen) > maxFittings; s.tooHard {
				return false
			}
			same, other := s.continuations(f)
			level, changed = append(level, same...), append(changed, other...)
		}
		level = changed
	}
	return false
}

// continuations lists the ways to go on that follow the schedule, and those that change it.
func (s *fitter) continuations(f *fitting) (same, changed []*fitting) {
	if f.move != nil && len(f.move.Breaks) > 0 {
		return nil, nil
	}
	rest := s.turns[f.used:]
	atCycle := f.used == s.lead && len(s.Cycle) > 0 && !f.cycling
	if atCycle {
		same = append(same, &fitting{state: f.state, used: f.used, cycling: true, before: f})
	}
	for _, move := range s.m.Moves(f.state) {
		if len(rest) > 0 && rest[0] == move.Turn && !atCycle {
			same = append(same, &fitting{move.Next, f.used + 1, f.cycling, &move, f})
		}
		if s.mayLack(move.Actor, s.m.Position(f.state, move.Actor)) {
			changed = append(changed, &fitting{move.Next, f.used, f.cycling, &move, f})
		}
	}
	if len(rest) > 0 && !atCycle && s.mayDrop(rest[0]) {
		changed = append(changed, &fitting{f.state, f.used + 1, f.cycling, nil, f})
	}
	return same, changed
}

// adopt takes a fitting's run for the schedule's own, if that shows what it must.
func (s *fitter) adopt(last *fitting) bool {
	var moves []sm.Move
	lead := 0
	for f := last; f != nil; f = f.before {
		if f.move != nil {
			if moves = append(moves, *f.move); !f.cycling {
				lead++
			}
		}
	}
	if slices.Reverse(moves); !s.isShownBy(newRun(s.m, moves), lead) {
		return false
	}
	turns := turnsOf(moves)
	s.Steps, s.Cycle, s.Migrated = turns[:lead], slices.Clip(turns[lead:]), true
	return true
}

// isShownBy reports whether a run in the model, whose cycle follows so many moves, is what the schedule says.
func (s *Schedule) isShownBy(r run, lead int) bool {
	switch last := len(r.moves) - 1; {
	case len(s.Cycle) > 0:
		// The first lap may leave values behind that nothing reads, so it is the second that must change nothing.
		again, err := r.Follow(slices.Concat(turnsOf(r.moves), turnsOf(r.moves[lead:])))
		return lead <= last && err == nil && slices.Equal(final.State(r.Machine, again), r.end())
	case s.Breaks != "":
		return last >= 0 && slices.Contains(r.moves[last].Breaks, s.Breaks) || slices.Contains(r.Broken(r.end()), s.Breaks)
	case s.Refutes != "":
		return r.decides(s.Refutes, spec.Never, spec.Always, spec.Invariably)
	}
	shown, understood := r.shows(s.Witness)
	return shown || !understood
}
