package contract

import "example.com/threadlife/spec"

const normalPriority = 5

// query places a call that only reads.
func (c call) query() bool {
	if c.result == unknown {
		return true
	}
	// What only the thread's own calls could make it show is worked out once, not in each state.
	excused := c.Op == spec.OpGetState && c.target.shows[c.result].overlapping(c.Record) > 0
	t, op, result := c.target, c.Op, c.result
	if op == spec.OpCountStackFrames && c.actor == t && c.release == 11 {
		return c.expect(spec.Int(1))
	}
	if t.isStartedTwice() {
		return true
	}
	r := sees("a state that gives this result", func(s *state) bool {
		return t.answer(op, s) == result || excused && s.phase.within(inBody, ran) || t.mayAlsoAnswer(op, s, result)
	})
	if c.jamVM && c.showsRunning() {
		r = t.orEarly(r)
	}
	c.on(t, r)
	if op == spec.OpGetState && !t.Virtual && !c.jamVM {
		c.checkStaysBlocked()
	}
	return true
}

// showsRunning reports whether a query has a result that follows from the state RUNNABLE or BLOCKED.
func (c call) showsRunning() bool {
	byState := c.Op == spec.OpIsAlive || c.Op == spec.OpEnumerate && !c.target.attached
	return c.Op == spec.OpGetState && (c.result == spec.Blocked || c.result == spec.Runnable) ||
		byState && c.result == spec.True && c.vm == spec.JamVMOpenJDK
}

// orEarly adds to a rule that needs a running thread the way in which one leaves NEW early on JamVM:
// any lock of the VM's shows BLOCKED, and then RUNNABLE.
func (o *object) orEarly(r rule) rule {
	return when(r.needs, append(r.ways, func(s *state) bool {
		s.early = true
		return s.phase.within(halfBuilt, listed)
	})...)
}

// sighting is a getState that saw its thread RUNNABLE, while that was in a wait on a monitor.
type sighting struct {
	call
	monitor *object
}

// checkStaysBlocked refuses RUNNABLE where a call is known to be past the point at which it blocks.
// HotSpot shows the blocked state from before that point until the call is sure to return.
func (c call) checkStaysBlocked() {
	t, in := c.target, c.target.current()
	if in == nil || in.Call >= c.Call || in.Return <= c.Return {
		return
	}
	forGood := in == t.blockedIn && !t.group.exited && t.first(spec.OpSuspend) == nil
	switch waits := in.Op == spec.OpPark || in.Op == spec.OpWait; {
	case forGood && (waits && c.result == spec.Waiting || in.Op == spec.OpMonitorEnter && c.result == spec.Blocked):
		t.seenBlocked = min(t.seenBlocked, c.Return)
	case c.result != spec.Runnable:
	case forGood && t.seenBlocked < c.Call:
		c.refuse("a thread that has left the call in which it was seen blocked, " + in.String())
	case in == t.letsGo:
		c.runnable = append(c.runnable, sighting{c, c.objects[in.Thread]})
	}
}

// checkWaiterRuns is asked once all is known of who owns the monitor. If another thread does, the wait has begun.
func (c sighting) checkWaiterRuns() {
	if c.monitor.owned.covering(c.Record) > 0 {
		c.refuse("a thread that is not waiting, and " + c.target.name + " waits on " + c.monitor.name + ", which another thread holds")
	}
}

// answer is the usual result of a query.
func (o *object) answer(op spec.Op, s *state) spec.Value {
	v := o.view(s.phase)
	if s.early && s.phase < running {
		v.state, v.alive = spec.Runnable, v.alive || o.vm == spec.JamVMOpenJDK
	}
	switch op {
	case spec.OpIsAlive:
		return spec.Bool(v.alive)
	case spec.OpEnumerate:
		return spec.Bool(v.enumerated && !o.Running)
	case spec.OpGetAllStackTraces:
		return spec.Bool(v.traced)
	case spec.OpIsInterrupted:
		return spec.Bool(s.interrupted && o.hasFlag(s))
	case spec.OpCountStackFrames:
		if v.native && !s.suspended {
			return spec.IllegalThreadState
		}
		return spec.Int(0)
	}
	switch {
	case s.phase == halfBuilt && o.release >= 21:
		return spec.NullPointer // the rest are kept in the holder
	case op == spec.OpGetState:
		return v.state
	case op == spec.OpIsDaemon:
		return spec.Bool(s.daemon)
	case op == spec.OpGetPriority:
		return spec.Int(s.priority)
	case !v.hasGroup:
		return spec.Null
	case o.Virtual:
		return spec.VirtualThreads
	}
	return spec.Group
}

// mayAlsoAnswer allows for what the phases are too coarse to tell.
func (o *object) mayAlsoAnswer(op spec.Op, s *state, result spec.Value) bool {
	switch op {
	case spec.OpGetState:
		if o.Virtual { // the carrier of a mounted thread may be waiting for the very lock that getState holds
			return result == spec.Blocked && s.phase.within(running, ran)
		}
		if o.jamVM { // any code may meet one of the VM's own locks
			return result == spec.Blocked && (s.phase.within(running, exiting) || s.phase == revived) ||
				result == spec.Runnable && s.phase.within(running, exiting)
		}
		// Attach and exit take monitors, and those who hold them need not be in the history.
		return result == spec.Blocked &&
			(s.phase.within(ran, exiting) || o.attached && s.phase.within(halfBuilt, bound) && o.release < 21)
	case spec.OpIsDaemon:
		return o.attached && s.phase.within(halfBuilt, bound) && result == spec.False
	case spec.OpEnumerate:
		if o.born != nil && o.born.Result == spec.ThreadDeath { // the stop may have made start() undo the add
			return result == spec.False || o.view(s.phase).alive
		}
		// A refused start() of an attaching thread lists it once more, for a while or for good.
		return result == spec.True && o.attached && o.keepsGroupList() && o.first(spec.OpStart) != nil && o.view(s.phase).alive
	case spec.OpIsInterrupted, spec.OpCountStackFrames:
		// A failed attach takes the thread off the list at a moment that no call shows.
		frames, _ := result.Int()
		return o.failsToAttach && (result == spec.False || result == spec.Int(0)) || frames > 0 && s.suspended
	}
	return false
}
