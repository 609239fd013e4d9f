package jvm

import (
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/threadlife/check/internal/final"
	"example.com/threadlife/check/internal/hang"
	"example.com/threadlife/check/schedule"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

// raceTime is how long a replay goes on trying to catch a thread inside the VM.
var raceTime = 10 * time.Second

const (
	minAttempts = 3
	// How many milliseconds an attempt waits for one step. One that is likely to lose a race gives up soon, to try again.
	heldPatience = 2000
	racePatience = 200
	// laps is how often the cycle of a livelock is forced before the threads run free.
	laps = 3
)

// Replay forces a schedule on the JVM. Each thread takes its own steps in order, held before those
// that Java or an agent can reach. Steps that commute may change places, so that threads wait where
// they can be held. If one must be caught inside the VM, the replay tries for up to ten seconds.
//
// A real JVM has no mutations. A schedule that needs one is forced as far as the real protocol goes
// along with it, and the result says what the JVM did there instead.
func (j *JDK) Replay(ctx context.Context, s *schedule.Schedule, options Options) (*schedule.Replay, error) {
	f, err := j.force(ctx, s, options)
	if err != nil {
		return nil, err
	}
	var best *schedule.Replay
	var began time.Time
	attempts := 0
	for r, err := range f.runs(ctx) {
		if err != nil {
			return nil, err
		}
		if attempts++; attempts == 1 {
			began = time.Now()
		}
		result, reproduced := f.judge(r)
		if reproduced || best == nil || result.Followed > best.Followed {
			best = result
		}
		if reproduced || attempts >= minAttempts && (!f.races || time.Since(began) > raceTime) {
			if attempts > 1 {
				best.Notes = append(best.Notes, fmt.Sprintf("this is the best of %d attempts", attempts))
			}
			return best, nil
		}
	}
	return nil, ctx.Err()
}

// forcing is a schedule made ready for a JVM.
type forcing struct {
	*planner
	schedule *schedule.Schedule
	holds    []hold
	// races says that the order of some steps is left to chance.
	races bool
	// shared counts the schedule's steps that the unmutated protocol takes too, and diverges says what it does then.
	shared   int
	diverges string
	notes    []string
}

func (j *JDK) force(ctx context.Context, s *schedule.Schedule, options Options) (*forcing, error) {
	if err := j.supports(s.Scenario); err != nil {
		return nil, err
	}
	f := &forcing{schedule: s}
	m, moves, err := f.unmutated()
	if err != nil {
		return nil, err
	}
	for _, move := range moves {
		t := s.Scenario.Thread(move.Actor)
		dangles := move.Step == "attach.construct" && move.Choice == spec.Fault && followsEetop(s.Scenario, t)
		if !options.Unsafe && (dangles || slices.ContainsFunc(move.Breaks, crashes)) {
			return nil, fmt.Errorf("the schedule may touch a thread that is freed or not yet there: %w", ErrUnsafe)
		}
	}
	l := j.newLaunch(s.Scenario, options, className)
	if l.classes, err = j.compile(ctx, l.source); err != nil {
		return nil, err
	}
	f.planner = newPlanner(l, m, moves)
	f.reorder()
	f.holds = f.planner.holds()
	f.races = slices.ContainsFunc(f.holds, func(h hold) bool { return h.race && h.step != nil })
	wait := heldPatience
	if f.races && !l.code.exits {
		wait = racePatience
	}
	if l.gates = j.libraryGates(s.Scenario); s.Breaks == spec.Progress {
		l.patience = patience / 4
	}
	f.explain()
	l.plan, err = f.write(f.holds, wait)
	return f, err
}

// unmutated follows the schedule on the real protocol. Where that goes another way, it lets the
// thread in question finish its call, so that the JVM can show what happens instead.
func (f *forcing) unmutated() (*sm.Machine, []sm.Move, error) {
	s := f.schedule
	mutated, theirs, err := s.Follow()
	if err != nil {
		return nil, nil, err
	}
	m := mutated
	if len(s.Mutations) > 0 {
		if m, err = vms.Compile(s.Scenario, s.VM); err != nil {
			return nil, nil, err
		}
	}
	moves, _ := m.Follow(slices.Concat(s.Steps, slices.Repeat(s.Cycle, laps))) // as far as it goes
	f.shared = min(len(moves), len(theirs))
	for i := range f.shared {
		if !slices.Equal(moves[i].Returns, theirs[i].Returns) || !slices.Equal(moves[i].Breaks, theirs[i].Breaks) {
			f.shared, moves = i, moves[:i]
			break
		}
	}
	if f.shared == len(theirs) {
		return m, moves, nil
	}
	state, turn := final.State(m, moves), theirs[f.shared].Turn
	f.diverges = fmt.Sprintf("step %d (%s) needs the mutation %v, and a real JVM has none: there %s %s",
		f.shared+1, turn, s.Mutations, turn.Actor, m.Position(state, turn.Actor))
	for returned := false; !returned && len(moves) < f.shared+100; {
		options := m.Moves(state)
		i := slices.IndexFunc(options, func(move sm.Move) bool {
			return move.Actor == turn.Actor && move.Choice != spec.Fault && len(move.Breaks) == 0
		})
		if i < 0 {
			break
		}
		moves, state, returned = append(moves, options[i]), options[i].Next, len(options[i].Returns) > 0
	}
	return m, moves, nil
}

// explain notes what a reader must know of any attempt.
func (f *forcing) explain() {
	note := func(when bool, format string, args ...any) {
		if when {
			f.notes = append(f.notes, fmt.Sprintf(format, args...))
		}
	}
	note(f.schedule.VM != f.VM(), "the schedule is for %s, and this JDK's model is %s", f.schedule.VM, f.VM())
	note(!slices.IsSortedFunc(f.order, func(a, b *step) int { return a.number - b.number }),
		"steps that commute changed places, so that threads wait where they can be held")
	note(slices.ContainsFunc(slices.Concat(f.steps...), func(s *step) bool { return s.gate == lateAttachGate }),
		"the attaching thread was held at its constructor's return, the last Java that it runs while NEW")
	note(f.kit.JamVM, "JamVM takes no agent, so threads were held only in the scenario's own code")
	note(f.races, "a thread had to be caught inside the VM, where nothing can hold it")
	note(f.holds[len(f.holds)-1].race && f.diverges == "",
		"the schedule ends inside the VM, so its last state was passed through and not seen")
	note(len(f.schedule.Cycle) > 0, "the cycle was forced %d times, and then the threads ran free", laps)
}

// meantToHang tells the schedule's own hang from another. After a livelock's laps the threads run
// free, and may then be seen anywhere.
func (f *forcing) meantToHang(stuck map[string]spec.Call) bool {
	if f.diverges != "" || f.m.Fate(f.end) != sm.Deadlocked {
		return f.diverges == "" && len(f.schedule.Cycle) > 0
	}
	deadlock := hang.NewSet(f.m)
	deadlock.Add([]sm.State{f.end})
	return deadlock.Allows(stuck)
}

// judge says what an attempt showed, and whether that is all that the schedule could show.
func (f *forcing) judge(r *run) (_ *schedule.Replay, reproduced bool) {
	result := &schedule.Replay{Followed: f.shared, Outcome: r.Outcome, Broken: r.broken, Notes: slices.Concat(r.throws, f.notes)}
	if r.Hang != "" {
		if f.meantToHang(r.Stuck) {
			result.Broken = append(result.Broken, spec.Progress)
		}
		result.Notes = append(result.Notes, "the run hung: "+r.Hang)
	}
	slices.Sort(result.Broken)
	result.Broken = slices.Compact(result.Broken)

	if f.code.exits && r.parted == "" && r.passed < len(f.holds)-1 {
		r.partedAt, r.parted = r.passed, "the VM exited first"
	}
	if last := len(f.holds) - 1; r.parted != "" && r.partedAt < last {
		h := f.holds[r.partedAt]
		for _, s := range f.order[slices.Index(f.order, h.step):] {
			result.Followed = min(result.Followed, s.number)
		}
		result.Parted = fmt.Sprintf("at step %d (%s), %s", h.number+1, h.Turn, r.parted)
	} else if r.parted != "" && (f.m.Fate(f.end) == sm.Exited || !f.code.exits) {
		result.Parted = "after the last step, " + r.parted
	}
	for _, s := range f.order {
		skipped := slices.ContainsFunc(r.skipped, func(i int) bool { return f.holds[i].step == s })
		if s.number < f.shared && (s.gate == "" || skipped) {
			result.Uncontrolled = append(result.Uncontrolled, s.Turn)
		}
	}

	reproduced = result.Parted == "" && (!final.HasOutcome(f.m, f.end) || slices.Equal(r.Outcome, f.m.Outcome(f.end)))
	for _, name := range f.m.Broken(f.end) {
		reproduced = reproduced && slices.Contains(result.Broken, name)
	}
	if f.diverges != "" && result.Parted == "" {
		result.Parted = f.diverges
	}
	return result, reproduced
}
