package contract

import (
	"slices"

	"example.com/threadlife/spec"
)

// advance is a point that moves a thread from one phase to another.
func advance(needs string, from, to phase) rule {
	r := when(needs, func(s *state) bool {
		ok := s.phase == from
		s.phase = to
		return ok
	})
	r.passing = true
	return r
}

func inPhase(needs string, first, last phase) rule {
	return sees(needs, func(s *state) bool { return s.phase.within(first, last) })
}

func (c call) construct() bool {
	daemons := c.inherits(spec.OpSetDaemon, spec.Bool(c.actor.Daemon), spec.True, spec.False)
	priorities := c.inherits(spec.OpSetPriority, spec.Int(normalPriority), "1", "2", "3", "4", "5", "6", "7", "8", "9", "10")
	r := rule{needs: "a thread that is not yet constructed", passing: true}
	for _, daemon := range daemons {
		for _, priority := range priorities {
			r.ways = append(r.ways, func(s *state) bool {
				ok := s.phase == unborn
				s.phase, s.daemon = fresh, daemon == spec.True
				s.priority, _ = priority.Int()
				return ok
			})
		}
	}
	c.on(c.target, r)
	return c.gave(spec.OK)
}

// inherits lists the daemon flags or priorities that a new thread can get from the caller. They are all
// that the caller has been set to, and its initial one unless that was surely overwritten. A caller
// that was itself made by new may have anything.
func (c call) inherits(setter spec.Op, initial spec.Value, anything ...spec.Value) (values []spec.Value) {
	if c.actor.deferred {
		return anything
	}
	overwritten := false
	for _, r := range c.actor.about[setter] {
		if r.Call <= c.Return && slices.Contains(anything, r.Arg) && !slices.Contains(values, r.Arg) && !c.actor.Virtual {
			values = append(values, r.Arg)
			overwritten = overwritten || r.Result == spec.OK && r.Return < c.Call && !c.actor.attached
		}
	}
	if overwritten {
		return values
	}
	return append(values, initial)
}

func (c call) start() bool {
	t := c.target
	unguarded := t.attached && c.vm == spec.JamVMOpenJDK // nothing there keeps start() from a thread that is attaching
	switch c.result {
	case spec.OK, spec.OutOfMemory, unknown:
		if unguarded {
			c.on(t, inPhase("a thread that is still NEW", halfBuilt, listed))
			break
		}
		c.on(t, c.launch()...)
	case spec.IllegalThreadState:
		r := sees("a thread that has been started or attached", func(s *state) bool {
			guarded := s.phase >= running || s.phase > fresh && (t.Virtual || t.attached && !unguarded)
			return guarded && (t.Virtual || t.lockable(s, c.actor))
		})
		if unguarded {
			r = t.orEarly(r)
		}
		c.on(t, r)
	case spec.NullPointer:
		const needs = "an attaching thread with no group"
		c.on(t, inPhase(needs, halfBuilt, listed), when(needs, func(s *state) bool {
			return s.phase == halfBuilt || c.keepsGroupList() && s.phase.within(ungrouped, exiting)
		}))
		return t.attached && c.vm != spec.JamVMClasspath
	default:
		return false
	}
	return true
}

// isStartedTwice reports whether JamVM has given an attaching thread a second OS thread. Each of the
// two then writes the thread's state, so nothing is promised of that.
func (o *object) isStartedTwice() bool {
	return o.attached && o.vm == spec.JamVMOpenJDK && slices.ContainsFunc(o.about[spec.OpStart], func(r *spec.Record) bool { return r.Result == spec.OK })
}

// keepsGroupList reports whether the VM is a HotSpot whose groups list their members.
func (w *world) keepsGroupList() bool { return !w.jamVM && w.release < 21 }

// bind is the point of start() at which the thread gets its native side.
func (c call) bind() rule {
	t, to := c.target, listed
	if c.jamVM {
		to = bound
	} else if c.keepsGroupList() {
		to = grouped
	}
	return when("a new thread", func(s *state) bool {
		ok := s.phase == fresh && (t.Virtual || t.lockable(s, c.actor))
		if s.phase = to; c.vm == spec.JamVMClasspath {
			s.interrupted, s.permit = false, false
		}
		return ok
	})
}

// launch is the points of a start() that passes the guards, whether it then gets its thread or not.
func (c call) launch() []rule {
	const needs = "a thread that this call has bound"
	t, fails := c.target, c.result == spec.OutOfMemory
	publish, giveUp := advance(needs, listed, running), advance(needs, bound, dead)
	if c.vm == spec.JamVMClasspath {
		giveUp = advance(needs, bound, fresh)
	}
	switch {
	case t.Virtual && c.result != spec.OK:
		return []rule{c.bind(), publish, advance(needs, running, dead)}
	case fails && c.jamVM:
		return []rule{c.bind(), giveUp}
	case fails:
		return []rule{when("a new thread", func(s *state) bool { return s.phase == fresh && t.lockable(s, c.actor) })}
	case c.result == unknown && c.jamVM:
		publish.ways = append(publish.ways, giveUp.ways...)
	}
	return []rule{c.bind(), publish}
}

func (c call) attach() bool {
	begin := advance("a thread that has not attached before", unborn, halfBuilt)
	if c.result == spec.JNIError {
		c.on(c.target, begin)
		return true
	}
	c.on(c.target, begin, advance("an attaching thread", listed, inBody))
	return c.gave(spec.OK)
}

func (c call) detach() bool {
	if t := c.target; t.Running { // the record marks the end of its code, and the rest follows by itself
		ends := advance("an actor that has not ended", inBody, ran)
		if t.mayStayAlive() {
			ends = maybe(ends)
		}
		c.on(t, ends)
		return c.gave(spec.OK)
	}
	c.on(c.target, advance("an attached thread", inBody, ran), advance("the thread's end, which waits for its monitor", dead, dead))
	return c.gave(spec.OK) && c.target.attached
}

// body is stamped inside run(), so its two points are exact.
func (c call) body() bool {
	t := c.target
	if stop := t.first(spec.OpStop); stop != nil && t.born != nil && stop.Result == spec.OK && stop.Return < t.born.Call && c.keepsGroupList() {
		c.refuse("a thread that was not stopped before its start")
	}
	c.at(t, c.Call, c.Call, advance("a started thread that has not yet run", running, inBody))
	if c.Return != spec.Pending {
		c.at(t, c.Return, c.Return, advance("a thread inside run()", inBody, ran))
		if t.first(spec.OpSuspend) != nil {
			c.at(t, c.Return, c.Return, notSuspended)
		}
	}
	return c.gave(spec.OK) || c.result.Thrown()
}

func (c call) handle() bool {
	t := c.target
	if body := t.first(spec.OpBody); body != nil && !body.Result.Thrown() || body == nil && !t.attached && t.first(spec.OpStop) == nil {
		c.refuse("an uncaught exception")
	}
	if t.first(spec.OpUncaughtException) != c.Record {
		c.refuse("an exception that no other handler has had")
	}
	dying := inPhase("a thread whose run() has just ended", ran, ran)
	c.at(t, c.Call, c.Call, dying)
	if c.Return != spec.Pending {
		c.at(t, c.Return, c.Return, dying)
	}
	return c.gave(spec.OK) || c.result.Thrown()
}

func (c call) run() bool {
	if c.result == spec.NullPointer {
		c.on(c.target, inPhase("a half-built thread", halfBuilt, halfBuilt))
	}
	return c.gave(spec.OK) || c.result.Thrown()
}

func (c call) join() bool {
	t := c.target
	finds := func(needs string, alive bool) rule {
		actor := c.actor
		return sees(needs, func(s *state) bool { return t.view(s.phase).alive == alive && (t.Virtual || t.lockable(s, actor)) })
	}
	if c.holds() && t.isReleasedBy(c.Op) {
		c.letGo()
	}
	if t.Virtual || c.actor.Virtual {
		c.on(c.actor, maybe(usePermit))
	}
	switch {
	case c.result == unknown:
		c.on(c.actor, takeInterrupt)
	case c.result == spec.Interrupted:
		c.on(t, finds("a thread that is alive", true))
		c.on(c.actor, takeInterrupt)
	case c.result != spec.OK:
		return false
	case t.isStartedTwice():
	case c.time == 0 && c.vm != spec.JamVMClasspath:
		c.on(t, finds("a thread that is not alive", false))
	case t.surelyAlive().covers(c.Record):
		// Time can run out, and Classpath's single wait can end early, but an interrupt that came before does not let it begin.
		c.on(c.actor, notInterrupted)
	}
	return true
}

// surelyAlive runs from the return of a thread's start or attach until its code ends.
func (o *object) surelyAlive() span {
	if o.born == nil || o.born.Result != spec.OK {
		return span{}
	}
	s := span{o.born.Return, spec.Pending}
	if body := o.first(spec.OpBody); body != nil {
		s.to = body.Return
	} else if detach := o.first(spec.OpDetach); detach != nil {
		s.to = detach.Call
	} else if !o.attached {
		return span{}
	}
	if s.to < s.from {
		return span{}
	}
	return s
}
