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
	c.on(t, when("a state that gives this result", func(s *state) bool {
		return t.answer(op, s) == result || excused && s.phase.within(inBody, ran) || t.mayAlsoAnswer(op, s, result)
	}))
	return true
}

// answer is the usual result of a query.
func (o *object) answer(op spec.Op, s *state) spec.Value {
	v := o.view(s.phase)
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
		// Attach and exit take monitors, and those who hold them need not be in the history.
		return result == spec.Blocked && !o.Virtual &&
			(s.phase.within(ran, exiting) || o.attached && s.phase.within(halfBuilt, bound) && o.release < 21)
	case spec.OpIsDaemon:
		return result == spec.False && o.attached && s.phase.within(halfBuilt, bound)
	case spec.OpEnumerate:
		// A refused start() of an attaching thread lists it once more, for a while or for good.
		return result == spec.True && o.attached && o.keepsGroupList() && o.first(spec.OpStart) != nil && o.view(s.phase).alive
	case spec.OpIsInterrupted, spec.OpCountStackFrames:
		// A failed attach takes the thread off the list at a moment that no call shows.
		frames, _ := result.Int()
		return o.failsToAttach && (result == spec.False || result == spec.Int(0)) || frames > 0 && s.suspended
	}
	return false
}
