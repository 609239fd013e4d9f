// Package lockstep forces a schedule of the model on package impl.
//
// Real OS threads are moved from hook to hook, one at a time. After each step, where every thread
// stands and what every field holds are compared with the model. Invariants are judged on what the
// implementation did, not on the model: see docs/runtimes.md.
package lockstep

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"example.com/threadlife/check/schedule"
	"example.com/threadlife/check/search"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

// Replay takes a schedule's steps on impl. It fails if impl lacks a mutation or a kind of thread
// that the schedule needs, or if ctx is done.
func Replay(ctx context.Context, s *schedule.Schedule) (*schedule.Replay, error) {
	m, err := vms.Compile(s.Scenario, s.VM, s.Mutations...)
	if err != nil {
		return nil, err
	}
	return replayOn(ctx, m, search.Trace{Steps: s.Steps, Cycle: s.Cycle}, s.VM, s.Mutations)
}

// replayOn lets tests give impl another VM, or other mutations, than the model has.
func replayOn(ctx context.Context, m *sm.Machine, trace search.Trace, vm spec.VM, mutations []spec.Mutation) (*schedule.Replay, error) {
	moves, invalid := m.Follow(slices.Concat(trace.Steps, trace.Cycle))
	r := &replay{model: m, state: m.Initial(), questions: map[question]func(sm.State) spec.Value{}}
	var err error
	if r.driver, err = drive(m, vm, mutations); err != nil {
		return nil, err
	}
	defer r.close()
	if err = r.follow(ctx, moves, len(trace.Steps)); err != nil {
		return nil, err
	}
	switch {
	case r.Parted != "" || len(r.Broken) > 0:
	case invalid != nil:
		r.Parted = invalid.Error()
	default:
		err = r.finish(ctx)
	}
	return &r.Replay, err
}

type replay struct {
	schedule.Replay
	*driver
	model     *sm.Machine
	state     sm.State
	questions map[question]func(sm.State) spec.Value
	seen      view
}

// follow takes the moves, of which those from cycleAt on are a cycle. It stops early if impl parts
// from the model or breaks an invariant.
func (r *replay) follow(ctx context.Context, moves []sm.Move, cycleAt int) (err error) {
	if r.seen, err = r.look(ctx); err != nil {
		return err
	}
	if difference := r.difference(); difference != "" {
		r.Parted = "at the start, " + difference
		return nil
	}
	cycleAt = min(cycleAt, len(moves))
	if more, err := r.takeAll(ctx, moves[:cycleAt]); !more || cycleAt == len(moves) {
		return err
	}
	// The first lap may set what the model leaves out, such as a permit that nobody uses.
	for lap, cycle := 1, moves[cycleAt:]; lap <= 2; lap++ {
		began := r.seen
		more, err := r.takeAll(ctx, cycle)
		if r.Followed = min(r.Followed, len(moves)); more && maps.Equal(began, r.seen) {
			r.breaks(spec.Progress, fmt.Sprintf("after a cycle of %d steps, every thread and field is as it was", len(cycle)))
		}
		if !more || len(r.Broken) > 0 || !r.canRepeat(cycle) {
			return err
		}
	}
	return nil
}

func (r *replay) canRepeat(cycle []sm.Move) bool {
	state := r.state
	for _, move := range cycle {
		again, ok := r.model.Take(state, move.Turn)
		if !ok {
			return false
		}
		state = again.Next
	}
	return true
}

// takeAll reports whether the replay can go on after the moves.
func (r *replay) takeAll(ctx context.Context, moves []sm.Move) (more bool, err error) {
	for _, move := range moves {
		if err = r.take(ctx, move); err != nil || r.Parted != "" || len(r.Broken) > 0 {
			return false, err
		}
	}
	return true, nil
}

func (r *replay) take(ctx context.Context, move sm.Move) (err error) {
	before := r.seen
	r.release(move.Actor, move.Choice)
	if r.seen, err = r.look(ctx); err != nil {
		return err
	}
	r.Followed, r.state = r.Followed+1, move.Next
	r.judge(false, before)
	// Past a broken invariant the model says nothing: it has no fields for a second OS thread.
	if len(move.Breaks) > 0 && len(r.Broken) > 0 {
		return nil
	}
	if difference := r.difference(); difference != "" {
		r.Parted = fmt.Sprintf("after step %d (%s), %s", r.Followed, move.Turn, difference)
	}
	return nil
}

// finish judges how the run ends, if the schedule goes that far.
func (r *replay) finish(ctx context.Context) error {
	fate := r.model.Fate(r.state)
	if fate == sm.Running {
		return nil
	}
	if fate != sm.Exited && len(r.trial.Live()) == 0 {
		r.judge(true, r.seen)
	}
	// Every thread is let go, so that one which could move does.
	r.releaseAll()
	end, err := r.trial.Finish(ctx)
	switch r.Outcome = end.Outcome; {
	case err != nil:
		return err
	case end.Hang != "":
		r.breaks(spec.Progress, "with every thread let go, "+end.Hang)
	case fate == sm.Deadlocked:
		r.Parted = "the model ends in a deadlock, and the implementation runs on to its end"
	}
	return nil
}

// judge holds what was seen of impl to the invariants of steps, or to those of the state at rest.
func (r *replay) judge(atRest bool, before view) {
	s := r.model.Scenario()
	for _, invariant := range r.model.Invariants() {
		if invariant.Holds == "" || invariant.AtRest != atRest {
			continue
		}
		for _, t := range s.Threads {
			if t.Kind != spec.Actor && !holds(invariant.Holds, s, t, before, r.seen) {
				r.breaks(invariant.Name, r.evidence(invariant, t.Name))
			}
		}
	}
}

func (r *replay) breaks(name spec.InvariantName, note string) {
	if !slices.Contains(r.Broken, name) {
		r.Broken, r.Notes = append(r.Broken, name), append(r.Notes, note)
	}
}

// evidence says in impl's own terms how an invariant was broken.
func (r *replay) evidence(invariant spec.Invariant, thread string) string {
	if invariant.Name == spec.OneNativeThread {
		ids := r.bound[thread]
		return fmt.Sprintf("the OS threads with kernel ids %d and %d were both bound to %s", ids[0], ids[1], thread)
	}
	return "the implementation has " + r.seen.describe(invariant.Holds, thread)
}
