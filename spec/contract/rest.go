package contract

import (
	"slices"

	"example.com/threadlife/spec"
)

// atRest holds a call that never returned to having a reason for it. Without this a lost wake-up
// would pass, as the call could always be about to return.
func (c call) atRest() {
	if c.time != 0 || c.actor.group.destroyed || c.actor.mayStaySuspended() {
		return
	}
	t := c.target
	still := func(o *object, needs string, holds func(*state) bool) {
		c.at(o, spec.Pending-1, spec.Pending-1, when(needs+", or it is a lost wake-up", holds))
	}
	const uninterrupted = "an actor that is still not interrupted"
	switch {
	case c.Op == spec.OpPark:
		still(c.actor, "an actor with no permit and no interrupt", func(s *state) bool { return !s.permit && !s.interrupted })
	case c.Op != spec.OpJoin && c.Op != spec.OpWait && c.Op != spec.OpMonitorEnter, t.heldAtRest(c.actor):
	case c.Op == spec.OpMonitorEnter:
		c.refuse("a monitor that another thread still holds, or it is a lost wake-up")
	case c.Op == spec.OpJoin:
		still(t, "a thread that is still alive", func(s *state) bool { return t.view(s.phase).alive || c.vm == spec.JamVMClasspath && s.phase == exiting })
		still(c.actor, uninterrupted, func(s *state) bool { return !s.interrupted })
	case c.notified():
		c.refuse("a monitor that nobody has notified since, or it is a lost wake-up")
	default:
		still(c.actor, uninterrupted, func(s *state) bool { return !s.interrupted })
	}
}

func (o *object) mayStaySuspended() bool {
	return slices.ContainsFunc(o.about[spec.OpSuspend], func(suspend *spec.Record) bool {
		return !slices.ContainsFunc(o.about[spec.OpResume], func(resume *spec.Record) bool {
			return resume.Call > suspend.Return && resume.Result == spec.OK
		})
	})
}

// heldAtRest reports whether a thread other than the given one may hold the monitor at the end.
func (o *object) heldAtRest(besides *object) bool {
	stuck := func(op spec.Op, is func(*object) bool) bool {
		return slices.ContainsFunc(o.about[op], func(r *spec.Record) bool { return r.Return == spec.Pending && is(o.objects[r.Actor]) })
	}
	if stuck(spec.OpStart, func(*object) bool { return true }) {
		return true
	}
	return slices.ContainsFunc(o.about[spec.OpMonitorEnter], func(r *spec.Record) bool {
		holder := o.objects[r.Actor]
		is := func(other *object) bool { return other == holder }
		waits := stuck(spec.OpWait, is) || stuck(spec.OpJoin, is) && !o.Virtual
		return holder != besides && o.held[holding{holder, o}] > 0 && (!waits || holder.mayStaySuspended())
	})
}

// notified reports whether a wait must have been woken: by a notifyAll, or by more notifies than
// the other waiters could have taken. The waiter held the monitor at its call, so any notify that
// began later found it waiting.
func (c call) notified() bool {
	count := func(op spec.Op, counts func(*spec.Record) bool) (n int) {
		for _, r := range c.target.about[op] {
			if r != c.Record && counts(r) {
				n++
			}
		}
		return n
	}
	later := func(r *spec.Record) bool { return r.Call > c.Call && r.Result == spec.OK }
	rival := func(r *spec.Record) bool { return r.Return > c.Call }
	return count(spec.OpNotifyAll, later) > 0 || count(spec.OpJoin, rival) == 0 && count(spec.OpNotify, later) > count(spec.OpWait, rival)
}
