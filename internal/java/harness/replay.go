package harness

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/threadlife/internal/java"
	"example.com/threadlife/internal/java/machine"
	"example.com/threadlife/internal/java/story"
	"example.com/threadlife/internal/java/vm"
	"example.com/threadlife/internal/jdk"
	"example.com/threadlife/spec"
)

// Replay is what has come of forcing a schedule.
type Replay struct {
	// Verdict is Fail if the JVM has failed as the schedule does, and else Incomplete.
	Verdict spec.Verdict
	Finding string
	// Gates counts the gates of the plan, and Followed those that were passed in their turn.
	Followed, Gates int
	Notes           []string
}

// rounds is how often a livelock is taken round its cycle.
const rounds = 10

// Replay forces a schedule. A call of the JDK's has no gate inside it, so if the failure does not
// come when each is let through at its first step, it tries again with each at its last.
func (b *Build) Replay(ctx context.Context, s *java.Schedule) (*Replay, error) {
	run, err := s.Follow(rounds)
	if err != nil {
		return nil, err
	}
	told := story.Tell(run, false)
	if slices.Contains(told.Needs, vm.Fault) {
		return &Replay{Verdict: spec.Incomplete, Finding: "Not forced: a real JVM cannot be made to fail to create this thread."}, nil
	}
	var best *Replay
	tried := ""
	for _, late := range []bool{false, true} {
		p := newPlan(s, run, late)
		if p.String() == tried {
			break
		}
		tried = p.String()
		t, err := b.force(ctx, s, p)
		if err != nil {
			return nil, err
		}
		if r := judge(run, told, p, t); best == nil || r.Verdict == spec.Fail {
			best = r
		}
		if best.Verdict == spec.Fail || s.Invariant == machine.DataRace {
			break
		}
	}
	best.Notes = b.notes(s, told, best.Verdict)
	return best, nil
}

func (b *Build) force(ctx context.Context, s *java.Schedule, p *plan) (Trial, error) {
	if err := jdk.WriteAll(b.dir, map[string]string{"plan": p.String()}); err != nil {
		return Trial{}, err
	}
	process, err := b.start(ctx, "plan")
	if err != nil {
		return Trial{}, err
	}
	defer process.close()
	// A schedule that hangs may have other failures on its way, if the search went on past them.
	t, err := process.run(s.Program, true, func(t *Trial) bool {
		if t.Breaks != s.Invariant && t.followed < len(p.marks) {
			t.Breaks, t.Detail = "", ""
		}
		return t.Breaks == s.Invariant || s.Invariant == machine.DataRace && t.followed == len(p.marks)
	})
	if ctx.Err() != nil {
		return t, ctx.Err()
	}
	return t, err
}

func judge(run *story.Run, told *story.Story, p *plan, t Trial) *Replay {
	r := &Replay{Verdict: spec.Fail, Followed: t.followed, Gates: len(p.marks)}
	switch whole := t.followed == len(p.marks); {
	case t.Breaks == run.Invariant && run.Invariant == machine.Assertion:
		r.Finding = fmt.Sprintf("Reproduced: the assert at %s:%s failed.", run.File, t.Detail)
	case t.Breaks == run.Invariant && run.Invariant == machine.UncaughtException:
		r.Finding = fmt.Sprintf("Reproduced: %s was not caught.", t.Detail)
	case t.Breaks == run.Invariant && whole:
		r.Finding = fmt.Sprintf("Reproduced: the JVM hangs. %s.", t.Detail)
	case run.Entry != "" && whole:
		r.Finding = fmt.Sprintf("Reproduced: the JVM went round the cycle %d times, and would for as long as it is scheduled so.", rounds)
	default:
		r.Verdict, r.Finding = spec.Incomplete, unforced(run, told, t)
	}
	return r
}

func unforced(run *story.Run, told *story.Story, t Trial) string {
	number, gate, parted := strings.Cut(t.parted, " ")
	switch thread, _ := strconv.Atoi(number); {
	case parted:
		return fmt.Sprintf("Not forced: %s did not come to its next gate, %s.", told.Names[thread], strings.Replace(gate, ":", " ", 1))
	case run.Invariant == machine.DataRace:
		return "Not shown: the JVM was led up to the data race, but a race itself is nothing that it reports. " +
			"Explore with --allow-races to find a failure that follows from it."
	case t.Ended:
		return fmt.Sprintf("Not forced: the program ended with exit code %d, and %s did not break.", t.Exit, run.Invariant)
	}
	return fmt.Sprintf("Not confirmed: the program had not ended when it was stopped. %s.", t.Detail)
}

func (b *Build) notes(s *java.Schedule, told *story.Story, verdict spec.Verdict) (notes []string) {
	if slices.Contains(told.Needs, vm.Spurious) {
		notes = append(notes, "The spurious wake-up was the harness's doing, and not the JVM's.")
	}
	if slices.Contains(told.Needs, vm.Timeout) {
		notes = append(notes, "The time of a wait was shortened, so that it expired.")
	}
	if verdict == spec.Fail || s.Invariant == machine.DataRace {
		return notes
	}
	if s.Protocol.Name() != b.VM() {
		notes = append(notes, fmt.Sprintf("The schedule was found on %s, and this JDK is %s.", s.Protocol.Name(), b.VM()))
	}
	return append(notes, "Gates stand only in the program's own classes, so a switch inside the JDK or the VM cannot be forced.")
}
