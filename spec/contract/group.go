package contract

import (
	"fmt"

	"example.com/threadlife/spec"
)

// smallGroup is the size up to which a count is also held to the phase of each member.
const smallGroup = 32

// group is a ThreadGroup and, for destroyJavaVM, the VM that it is in.
type group struct {
	members []*object
	// sure and possible say when each member is counted.
	sure, possible spans
	// inflated says that a failing start() may add to the count, and miscounted that the VM's own
	// count of non-daemon threads may be wrong.
	inflated, miscounted, destroyed bool
}

func (w *world) groupNamed(name string) *group {
	if w.groups[name] == nil {
		w.groups[name] = &group{}
	}
	return w.groups[name]
}

func (g *group) admit(o *object) {
	g.destroyed = g.destroyed || o.first(spec.OpDestroyJavaVM) != nil
	if !o.named {
		return
	}
	g.members = append(g.members, o)
	g.miscounted = g.miscounted || o.failsToAttach || o.first(spec.OpSetDaemon) != nil
	sure, possible := o.counted()
	g.sure.add(sure)
	g.possible.add(possible)
	for _, r := range o.about[spec.OpStart] {
		inWindow := o.attached && o.keepsGroupList() && (o.failsToAttach || r.Call <= o.born.Return)
		if r == o.born || o.release >= 21 || r.Result == spec.IllegalThreadState && !inWindow {
			continue
		}
		// A start() adds its thread before it can fail. The undo is lost if the thread detaches meanwhile.
		extra := span{r.Call, r.Return}
		if detach := o.first(spec.OpDetach); inWindow && detach != nil && detach.Call <= r.Return {
			extra.to = spec.Pending
		}
		g.inflated = true
		g.possible.add(extra)
	}
}

// counted says when a group surely counts the thread, and when it may.
func (o *object) counted() (sure, possible span) {
	switch {
	case o.Hook:
		return span{}, span{1 - spec.Pending, spec.Pending}
	case o.born == nil, o.Virtual, o.failsToAttach && o.first(spec.OpStop) == nil, o.attached && o.vm == spec.JamVMOpenJDK:
		return span{}, span{}
	}
	return o.surelyAlive(), span{o.born.Call, max(o.born.Call, o.seenDead)}
}

func (c call) activeCount() bool {
	n, number := c.result.Int()
	if !number {
		return c.result == unknown
	}
	g := c.groupNamed(c.Thread)
	least, most := g.sure.covering(c.Record), g.possible.overlapping(c.Record)
	if n < least || n > most {
		c.refuse(fmt.Sprintf("a count from %d to %d", least, most))
	} else if len(g.members) <= smallGroup && !g.inflated {
		c.holdMembers(g, n == least, n == most)
	}
	return true
}

// holdMembers draws the conclusion from a count at its bounds: none of the members in doubt was
// counted, or all were.
func (c call) holdMembers(g *group, none, all bool) {
	for _, t := range g.members {
		if sure, possible := t.counted(); !possible.overlaps(c.Record) || sure.covers(c.Record) {
			continue
		}
		if all {
			// Where start() adds the thread to a list, it is counted before it is alive.
			early := c.release < 21 && c.vm != spec.JamVMClasspath && !t.attached
			c.on(t, when("a thread that its group counts", func(s *state) bool { return t.view(s.phase).enumerated || early && s.phase < running }))
		} else if none {
			uncounted := when("a thread that its group does not count", func(s *state) bool { return !t.view(s.phase).enumerated })
			uncounted.passing = true
			c.on(t, uncounted)
		}
	}
}

// destroy starts the hooks, and returns only after they and the non-daemon threads have ended.
func (c call) destroy() bool {
	g := c.actor.group
	// Before 21, a caller that is a daemon is still taken for one of the non-daemon threads.
	waits := c.result == spec.OK && !g.miscounted && (!c.actor.Daemon || !c.keepsGroupList())
	for _, t := range g.members {
		ended := when("the end of "+t.name, func(s *state) bool { return !t.view(s.phase).alive || s.daemon && !t.Hook })
		switch {
		case t.Hook:
			start := c
			start.target, start.result = t, unknown
			if start.start(); c.result == spec.OK && c.vm != spec.JamVMClasspath {
				c.at(t, c.Return, c.Return, ended)
			}
		case !waits || t == c.actor:
		case t.Running && !t.Daemon && t.lastCall > c.Return:
			c.refuse("the end of " + t.name)
		case t.born != nil && t.born.Result == spec.OK && t.born.Return < c.Call:
			c.on(t, ended)
		}
	}
	return c.gave(spec.OK)
}
