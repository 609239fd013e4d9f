package contract

import (
	"fmt"
	"slices"

	"example.com/threadlife/spec"
)

// smallGroup is the size up to which a count is also held to the phase of each member.
const smallGroup = 32

// group is a ThreadGroup and, for the calls that end it, the VM that it is in.
type group struct {
	members []*object
	// sure and possible say when each member is counted.
	sure, possible spans
	// inflated says that a failing start() may add to the count.
	inflated bool
	// monitor is nil unless some call is about the group.
	monitor *object
	// suspended says that one of its threads may stay suspended to the end.
	suspended bool

	// enders has the calls that end the VM, in order, and exited says that one has returned.
	enders []*spec.Record
	exited bool
	// The VM's own count of non-daemon threads may be wrong in either way.
	overcounted, undercounted bool
	// The header's running threads that are no daemons, and whether it has a hook.
	userActors []string
	hasHook    bool
	// keepingCarriers counts the virtual threads that are still in their code at the end.
	keepingCarriers int
}

func (w *world) groupNamed(name string) *group {
	if w.groups[name] == nil {
		w.groups[name] = &group{monitor: w.objects[name]}
	}
	return w.groups[name]
}

func (g *group) admit(o *object) {
	for _, r := range slices.Concat(o.about[spec.OpDestroyJavaVM], o.about[spec.OpSystemExit], o.about[spec.OpRuntimeHalt]) {
		g.enders, g.exited = append(g.enders, r), g.exited || r.Result == spec.OK
	}
	g.hasHook = g.hasHook || o.mayBeHook()
	g.suspended = g.suspended || o.staysSuspended
	if !o.named {
		return
	}
	g.members = append(g.members, o)
	g.noteMiscounts(o)
	sure, possible := o.counted()
	g.sure.add(sure)
	g.possible.add(possible)
	for _, r := range o.about[spec.OpStart] {
		inWindow := o.attached && o.keepsGroupList() && (o.failsToAttach || r.Call <= o.born.Return)
		if r == o.born && r.Result != spec.ThreadDeath || o.release >= 21 || r.Result == spec.IllegalThreadState && !inWindow {
			continue
		}
		// A start() adds its thread before it can fail. The undo is lost if the thread detaches meanwhile.
		extra := span{r.Call, r.Return}
		if detach := o.first(spec.OpDetach); inWindow && detach != nil && detach.Call <= r.Return {
			extra.to = spec.Pending
		}
		if r.Result == spec.ThreadDeath { // and a stop of its caller can cut the undo out
			extra.to = spec.Pending
		}
		g.inflated = true
		g.possible.add(extra)
	}
}

// counted says when a group surely counts the thread, and when it may.
func (o *object) counted() (sure, possible span) {
	switch {
	case o.mayBeHook():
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
			c.on(t, sees("a thread that its group counts", func(s *state) bool { return t.view(s.phase).enumerated || early && s.phase < running }))
		} else if none {
			uncounted := sees("a thread that its group does not count", func(s *state) bool { return !t.view(s.phase).enumerated })
			uncounted.passing = true
			c.on(t, uncounted)
		}
	}
}
