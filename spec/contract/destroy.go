package contract

import (
	"cmp"
	"slices"

	"example.com/threadlife/spec"
)

// shutDown places destroyJavaVM and systemExit. The first of them to be called stands for all: from
// then on a hook may start.
func (c call) shutDown() bool {
	g := c.actor.group
	if g.firstShutdown() == c.Record {
		g.runHooks(c)
	}
	for _, t := range g.members {
		if join := (call{c.world, c.Record, c.actor, t, c.result, 0}); t.mayBeHook() && join.holds() && t.isReleasedBy(spec.OpJoin) {
			join.letGo()
		}
	}
	if c.Op != spec.OpDestroyJavaVM {
		return c.gave(spec.OK)
	}
	// proof is the first record to show that the wait for the other threads was over, and over is when.
	proof, over := c, c.Return
	for _, t := range g.members {
		if body := t.first(spec.OpBody); t.isStartedAsHook() && c.Call <= body.Call && body.Call < over {
			proof, over = c.callOf(body), body.Call
		}
	}
	overtaken := slices.ContainsFunc(g.enders, func(r *spec.Record) bool { return r != c.Record && r.Call <= over })
	// Before 21, a caller that is a daemon is still taken for one of the non-daemon threads.
	if over != spec.Pending && !overtaken && !g.undercounted && (!c.actor.Daemon || !c.keepsGroupList()) {
		c.checkAwaited(proof, over)
	}
	return c.gave(spec.OK)
}

func (g *group) firstShutdown() *spec.Record {
	if i := slices.IndexFunc(g.enders, func(r *spec.Record) bool { return r.Op != spec.OpRuntimeHalt }); i >= 0 {
		return g.enders[i]
	}
	return nil
}

func (o *object) ended() rule {
	return sees("the end of "+o.name, func(s *state) bool { return !o.view(s.phase).alive || s.daemon })
}

// checkAwaited holds each thread that the VM waits for to having ended by a stamp. That is any that
// was started before the call, or by a thread that the VM waits for.
func (c call) checkAwaited(proof call, over int64) {
	var started []*object
	awaited := map[string]bool{}
	for _, t := range c.actor.group.members {
		switch {
		case t.isStartedAsHook() || t == c.actor:
		case t.Running && !t.Daemon:
			if awaited[t.name] = true; t.lastCall > over {
				proof.refuse("the end of " + t.name)
			}
		case t.born != nil && t.born.Result == spec.OK:
			started = append(started, t)
		}
	}
	slices.SortStableFunc(started, func(a, b *object) int { return cmp.Compare(a.born.Call, b.born.Call) })
	for _, t := range started {
		if t.born.Return < c.Call || awaited[t.born.Actor] {
			awaited[t.name] = !t.mayBeDaemon(spec.True)
			proof.at(t, over, over, t.ended())
		}
	}
}

// mayWaitForever reports whether a destroyJavaVM has a reason never to return.
func (c call) mayWaitForever() bool {
	g := c.actor.group
	// The end of an actor need not be recorded, so one that the header names may be in a loop.
	others := slices.ContainsFunc(g.userActors, func(name string) bool { return name != c.Actor })
	unnamed := slices.ContainsFunc(c.pending, func(other call) bool { return !other.actor.named && other.actor != c.actor && other.actor.group == g })
	return g.overcounted || g.undercounted && c.jamVM || others || unnamed || g.hooksMayHang() || slices.ContainsFunc(g.members, func(t *object) bool {
		return t != c.actor && !t.Running && t.mayStayAlive() && (t.mayBeDaemon(spec.False) || t.attached && c.vm == spec.JamVMOpenJDK)
	})
}

// mayBeDaemon reports whether the thread's daemon flag can have had a value when it was started.
func (o *object) mayBeDaemon(value spec.Value) bool {
	sets := slices.DeleteFunc(slices.Clone(o.about[spec.OpSetDaemon]), func(r *spec.Record) bool {
		return !mayHaveWorked(r) || o.born != nil && r.Call > o.born.Return
	})
	overwritten := int64(-spec.Pending)
	for _, r := range sets {
		if r.Result == spec.OK && o.born != nil && r.Return < o.born.Call {
			overwritten = r.Call
		}
	}
	initially := overwritten == -spec.Pending && (o.deferred || spec.Bool(o.Daemon) == value)
	return initially || slices.ContainsFunc(sets, func(r *spec.Record) bool { return r.Arg == value && r.Return >= overwritten })
}

// noteMiscounts finds how the VM's count of non-daemon threads can have gone wrong. A thread is counted
// by its flag at its start, and uncounted by its flag at its exit. HotSpot 8 and JamVM read that so
// late that a setDaemon on the dead thread changes it too.
func (g *group) noteMiscounts(o *object) {
	g.overcounted, g.undercounted = g.overcounted || o.failsToAttach, g.undercounted || o.failsToAttach
	// On JamVM an attached daemon loses its flag, and so is uncounted without having been counted.
	g.undercounted = g.undercounted || o.attached && o.Daemon && o.vm == spec.JamVMOpenJDK
	for _, r := range o.about[spec.OpSetDaemon] {
		if o.born != nil && mayHaveWorked(r) && r.Return >= o.born.Call && (r.Call <= o.born.Return || o.release <= 8) {
			g.overcounted, g.undercounted = g.overcounted || r.Arg == spec.True, g.undercounted || r.Arg == spec.False
		}
	}
}
