package contract

import (
	"slices"

	"example.com/threadlife/spec"
)

// A history ends when nothing moves any more. So whatever has not finished by then needs a reason,
// or a lost wake-up would pass, as the call could always be about to return. The VM's exit and a
// suspension excuse everything. A thread's own code needs no reason, as it may be in a loop.

// atRest judges the end of the history, once every record is placed.
func (w *world) atRest() {
	for h, hold := range w.held {
		if in := h.actor.blockedIn; in == nil || h.actor.staysSuspended || in.Thread != h.monitor.name || !h.monitor.isReleasedBy(in.Op) {
			h.monitor.holders = append(h.monitor.holders, h.actor)
			h.monitor.owned.add(span{hold.since, spec.Pending})
			h.actor.keepsMonitor = true
		}
	}
	for _, c := range w.runnable {
		c.checkWaiterRuns()
	}
	for _, c := range w.pending {
		if !c.actor.group.exited && !c.actor.staysSuspended && !c.actor.mayStarve() {
			c.checkBlocked()
		}
	}
	for _, o := range w.order {
		o.checkEnd()
	}
}

const lostWakeUp = ", or it is a lost wake-up"

// still holds a state to a condition at the end of the history.
func (c call) still(o *object, needs string, holds func(*state) bool) {
	c.at(o, spec.Pending-1, spec.Pending-1, sees(needs+lostWakeUp, holds))
}

// checkBlocked holds a call that never returned to having a reason for it.
func (c call) checkBlocked() {
	t, blocked := c.target, false
	switch c.Op {
	case spec.OpBody, spec.OpRun, spec.OpUncaughtException:
		return
	case spec.OpPark:
		c.still(c.actor, "an actor with no permit and no interrupt", func(s *state) bool {
			return !s.permit && (!s.interrupted || c.jamVM) // JamVM's park goes by the permit alone
		})
		return
	case spec.OpMonitorEnter, spec.OpWait, spec.OpJoin:
		if !t.heldAtRest(c.actor) {
			c.checkWaiting()
		}
		return
	case spec.OpDestroyJavaVM:
		if !c.mayWaitForever() {
			c.refuse("a non-daemon thread or a hook that has not ended" + lostWakeUp)
		}
		return
	case spec.OpSystemExit:
		blocked = c.actor.group.hooksMayHang()
	case spec.OpStart:
		// A start that waits for the group's monitor holds the thread's, which a second start then waits for.
		blocked = t.heldByCode(c.actor) || t.group.busy(c.actor) || t.stuckStarts > 1 && t.group.busy(nil)
	case spec.OpNew, spec.OpEnumerate, spec.OpAttach:
		blocked = t.group.busy(c.actor)
	case spec.OpActiveCount:
		blocked = c.groupNamed(c.Thread).busy(c.actor)
	case spec.OpDetach:
		blocked = t.mayStayAlive()
	case spec.OpStop, spec.OpSuspend:
		// These wait for their target to poll, which a runtime may leave to the target's own code.
		blocked = t != c.actor && t.blockedIn == nil && t.mayStayAlive() || t.group.suspended
	case spec.OpInterrupt:
		blocked = t.group.suspended // it takes a lock of the Thread's
	}
	if !blocked {
		c.refuse("to return, since nothing can keep it waiting for ever")
	}
}

// checkWaiting judges a call that never returned although its monitor is free.
func (c call) checkWaiting() {
	const alive = "a thread that is still alive"
	switch t := c.target; {
	case c.Op == spec.OpMonitorEnter:
		c.refuse("a monitor that another thread still holds" + lostWakeUp)
	case c.time != 0:
		c.refuse("to return, since its time runs out")
	case c.Op == spec.OpJoin && !t.mayStayAlive():
		c.refuse(alive + lostWakeUp)
	case c.Op == spec.OpJoin:
		c.still(t, alive, func(s *state) bool { return t.view(s.phase).alive || c.vm == spec.JamVMClasspath && s.phase == exiting })
	case !c.holds():
		c.refuse("the result " + string(spec.IllegalMonitorState))
	case c.notified():
		c.refuse("a monitor that nobody has notified since" + lostWakeUp)
	}
	if !c.mayMissInterrupt() {
		c.still(c.actor, "an actor that is still not interrupted", func(s *state) bool { return !s.interrupted })
	}
}

// heldByCode reports whether a thread other than the given one is inside synchronized at the end.
func (o *object) heldByCode(besides *object) bool {
	return slices.ContainsFunc(o.holders, func(holder *object) bool { return holder != besides })
}

// heldAtRest allows for the class library too. A start() holds its thread's monitor, as does the start of a
// hook. A thread can be suspended with its group's monitor, or with that of a thread which it joins.
func (o *object) heldAtRest(besides *object) bool {
	g := o.group
	if o.stuckStarts > 0 || o.heldByCode(besides) || o.mayBeHook() && g.firstShutdown() != nil && g.busy(nil) {
		return true
	}
	return g.suspended && slices.ContainsFunc(g.members, func(t *object) bool {
		in := t.blockedIn
		return t.staysSuspended && t != besides && (o == g.monitor || in != nil && in.Op == spec.OpJoin && in.Thread == o.name)
	})
}

// busy reports whether the group's monitor may be held at the end, on a VM whose threads take it.
// A thread can be suspended anywhere, and so with any lock.
func (g *group) busy(besides *object) bool {
	return g.suspended || g.monitor != nil && g.monitor.release < 21 && g.monitor.heldByCode(besides)
}

// codeEnded is when the thread's run() or its attached code ended, or Pending.
func (o *object) codeEnded() int64 {
	if body := o.first(spec.OpBody); body != nil {
		return body.Return
	}
	if detach := o.first(spec.OpDetach); detach != nil {
		return detach.Call
	}
	return spec.Pending
}

// mayStarve reports whether a virtual thread may never get a carrier. That takes a bound on them, and
// as many other virtual threads that stay in their code.
func (o *object) mayStarve() bool {
	return o.Virtual && o.carriers > 0 && o.group.keepingCarriers-o.keptCarriers() >= o.carriers
}

// keptCarriers is 1 for a virtual thread that stays in its code, and otherwise 0.
func (o *object) keptCarriers() int {
	if body := o.first(spec.OpBody); o.Virtual && body != nil && body.Return == spec.Pending {
		return 1
	}
	return 0
}

// mayStayAlive reports whether the thread has a reason to be alive at the end.
func (o *object) mayStayAlive() bool { return o.mayNotEnd() || o.mayRevive() }

// mayNotEnd reports whether the thread has a reason not to have ended.
func (o *object) mayNotEnd() bool {
	unfinished := func(r *spec.Record) bool { return r != nil && r.Return == spec.Pending }
	switch {
	case o.Running:
		// JamVM never lets its main thread go.
		return o.first(spec.OpDetach) == nil || o.jamVM && o.first(spec.OpDestroyJavaVM) != nil
	case o.staysSuspended, o.failsToAttach, o.attached && o.first(spec.OpDetach) == nil:
		return true
	case o.mayStarve(), unfinished(o.born), unfinished(o.first(spec.OpBody)), unfinished(o.first(spec.OpUncaughtException)):
		return true
	case o.Virtual, o.born == nil && o.first(spec.OpBody) == nil:
		return false
	}
	return o.heldAtRest(o) || o.group.busy(o)
}

// checkEnd holds a thread that has been started to running, and one that has run to ending.
func (o *object) checkEnd() {
	body, stopped := o.first(spec.OpBody), o.first(spec.OpStop) != nil && o.fixedResult(spec.OpStop, "") == "" || o.staysSuspended
	if o.keepsMonitor && o.codeEnded() != spec.Pending && body != nil && !stopped && o.first(spec.OpUncaughtException) == nil {
		o.callOf(body).refuse("a run() that has left every monitor that it entered")
	}
	last := o.lastAlive
	if o.group.exited || o.mayStarve() || last == nil || last.Result != spec.True {
		return
	}
	switch observer := o.objects[last.Actor]; {
	case body == nil && !o.attached && !stopped && o.born != nil && o.born.Result == spec.OK && last.Call > o.born.Return:
		o.callOf(o.born).refuse("its thread to run, and there is no body although the thread is alive at the end")
	case o.mayStayAlive() || o.Running || o.group.enders != nil || observer.acts || last.Call < o.lastMention:
		// A thread is alive for a moment after its code, and only a recorder's last query is sure to come later.
	case observer.firstCall > o.codeEnded(), stopped && body == nil && o.born != nil && observer.firstCall > o.born.Return:
		o.callOf(last).refuse("a thread that something keeps from exiting, since its code has ended and nothing moves any more")
	}
}
