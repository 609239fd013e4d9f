package run

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"example.com/threadlife/check/internal/hang"
	"example.com/threadlife/spec"
)

// A trial hangs when every thread is blocked for good or goes round a loop for good. Neither is
// judged by the clock, so a slow machine makes no hang.
const (
	// idleLaps is how often each loop must turn with no value changing, and busyLaps how often
	// otherwise. The latter is more than two nested counters can count.
	idleLaps = 300
	busyLaps = 200_000
	// A call can loop too, as a join does that others keep notifying. But a thread is also woken
	// in vain when it loses the race for a lock, so a wake-up counts for much less than a lap.
	wakeupsPerLap = 16

	// giveUp ends a trial whose runtime neither moves on nor says that it is blocked.
	giveUp = time.Minute
	// eagerLooks is how often the watcher looks without sleeping after a thread's code has ended.
	eagerLooks = 20
)

// watch waits until the VM exits, every thread has ended, or the trial hangs. It returns the threads
// that are left in a hang.
func (p *play) watch(ctx context.Context) (stuck []Live, err error) {
	w := watcher{play: p}
	tick := time.NewTicker(time.Millisecond)
	defer tick.Stop()
	began := time.Now()
	for eager := 0; !p.exited.Load(); eager-- {
		if eager > 0 {
			runtime.Gosched()
		} else {
			select {
			case <-ctx.Done():
			case <-p.nudge:
				eager = eagerLooks
			case <-tick.C:
			}
		}
		switch live := p.live(); {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case len(live) == 0:
			return nil, nil
		case w.hangs(live) && !p.exited.Load():
			return live, nil
		case time.Since(began) > giveUp:
			return nil, fmt.Errorf("%s: a trial neither ended nor came to rest in %v: %s", p.scenario.Name, giveUp, p.describe(live))
		}
	}
	return nil, nil
}

// live adds to the runtime's list the threads that are on their way in or out.
func (p *play) live() []Live {
	// An actor is in Enter before it starts a thread, so these are read first.
	var entered []string
	for _, t := range p.scenario.Threads {
		if p.roles[t.Name].entered.Load() {
			entered = append(entered, t.Name)
		}
	}
	live := p.runtime.Live()
	for i, l := range live {
		live[i].Blocked = l.Blocked || p.roles[l.Name].held.Load()
	}
	for _, name := range entered {
		if !slices.ContainsFunc(live, func(l Live) bool { return l.Name == name }) {
			live = append(live, Live{Name: name})
		}
	}
	return live
}

// look is the running threads at one time, with how many turns each has made.
type look struct {
	live  []Live
	turns []uint64
}

type watcher struct {
	*play
	changes uint64
	// last is the look before this one, idle one since which no value has changed, and busy any.
	last       look
	idle, busy span
}

func (w *watcher) hangs(live []Live) bool {
	now := look{live, make([]uint64, len(live))}
	for i, l := range live {
		now.turns[i] = w.roles[l.Name].laps.Load() + l.Wakeups/wakeupsPerLap
	}
	if changes := w.play.changes.Load(); changes != w.changes {
		w.changes, w.idle.look = changes, now
	}
	allBlocked := slices.Equal(live, w.last.live) && !slices.ContainsFunc(live, func(l Live) bool { return !l.Blocked })
	w.last = now
	return allBlocked || w.idle.stuck(now, idleLaps) || w.busy.stuck(now, busyLaps)
}

// span is the time since a look.
type span struct {
	look
	restarts int
}

// stuck reports whether each thread has been blocked all through the span, or has made enough turns.
// A thread may have blocked since it began, so it begins again now and then. Each time it lasts twice
// as long, since one loop may be far slower than another.
func (s *span) stuck(now look, enough uint64) bool {
	if !slices.EqualFunc(s.live, now.live, func(a, b Live) bool { return a.Name == b.Name }) {
		s.look = now
	}
	stuck, most := true, uint64(0)
	for i, l := range now.live {
		turns := now.turns[i] - min(s.turns[i], now.turns[i])
		stuck, most = stuck && (turns >= enough || l.Blocked && l == s.live[i]), max(most, turns)
	}
	if most > enough<<s.restarts {
		s.look, s.restarts = now, s.restarts+1
	}
	return stuck && most >= enough
}

func (p *play) describe(live []Live) string {
	clauses := make([]string, len(live))
	for i, l := range live {
		switch call, _ := p.roles[l.Name].calling.Load().(spec.Call); {
		case !l.Blocked:
			clauses[i] = l.Name + " keeps running"
		case p.roles[l.Name].place() == hang.Entering:
			clauses[i] = l.Name + " is blocked before its code has begun"
		case call.Op == "":
			clauses[i] = l.Name + " is blocked"
		default:
			clauses[i] = fmt.Sprintf("%s is blocked in %s", l.Name, call)
		}
	}
	slices.Sort(clauses)
	return strings.Join(clauses, "; ")
}
