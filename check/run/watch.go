package run

import (
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"time"

	"example.com/threadlife/spec"
)

// A trial hangs when every thread is blocked for good or goes round a loop for good. Neither is
// judged by the clock, so a slow machine makes no hang.
const (
	// idleLaps is how often each loop must turn with no value changing, and busyLaps how often
	// otherwise. The latter is more than two nested counters can count.
	idleLaps = 300
	busyLaps = 200_000

	// giveUp ends a trial whose runtime neither moves on nor says that it is blocked.
	giveUp = time.Minute
	// eagerLooks is how often the watcher looks without sleeping after a thread's code has ended.
	eagerLooks = 20
)

// watch waits until the VM exits, every thread has ended, or the trial hangs, which it describes.
func (p *play) watch(ctx context.Context) (hang string, err error) {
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
			return "", ctx.Err()
		case len(live) == 0:
			return "", nil
		case w.hangs(live) && !p.exited.Load():
			return p.describe(live), nil
		case time.Since(began) > giveUp:
			return "", fmt.Errorf("%s: a trial neither ended nor came to rest in %v: %s", p.scenario.Name, giveUp, p.describe(live))
		}
	}
	return "", nil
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

type watcher struct {
	*play
	last []Live
	// still is the threads as they have been for a while: blocked all the time, or else just named.
	still []Live
	// The laps of each thread when that while began, and when a value last changed in it.
	sinceStill, sinceChange map[string]uint64
	changes                 uint64
}

func (w *watcher) hangs(live []Live) bool {
	still, laps := make([]Live, len(live)), map[string]uint64{}
	for i, l := range live {
		if l.Blocked && i < len(w.last) && w.last[i] == l {
			still[i] = l
		} else {
			still[i], laps[l.Name] = Live{Name: l.Name}, w.roles[l.Name].laps.Load()
		}
	}
	w.last = live
	changes := w.play.changes.Load()
	switch {
	case !slices.Equal(still, w.still):
		w.still, w.sinceStill, w.sinceChange = still, laps, laps
	case changes != w.changes:
		w.sinceChange = laps
	}
	w.changes = changes
	allTurned := func(since map[string]uint64, enough uint64) bool {
		return maps.EqualFunc(laps, since, func(now, then uint64) bool { return now-then >= enough })
	}
	return allTurned(w.sinceChange, idleLaps) || allTurned(w.sinceStill, busyLaps)
}

func (p *play) describe(live []Live) string {
	clauses := make([]string, len(live))
	for i, l := range live {
		switch call, _ := p.roles[l.Name].calling.Load().(spec.Call); {
		case !l.Blocked:
			clauses[i] = l.Name + " keeps running"
		case call.Op == "":
			clauses[i] = l.Name + " is blocked"
		default:
			clauses[i] = fmt.Sprintf("%s is blocked in %s", l.Name, call)
		}
	}
	slices.Sort(clauses)
	return strings.Join(clauses, "; ")
}
