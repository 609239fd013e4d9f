package contract

import "example.com/threadlife/spec"

func (c call) stop() bool {
	t := c.target
	send := always(func(s *state) {
		s.stopped = true
		s.interrupted = s.interrupted || t.view(s.phase).native
	})
	// A thread that stops itself, or is outside its own code, need not be interrupted by it.
	send.ways = append(send.ways, func(s *state) bool {
		s.stopped = true
		return c.actor == t || s.phase != inBody
	})
	resume := c.toNative(func(s *state) { s.suspended, s.halted = false, false })
	resume.ways = append(resume.ways, func(s *state) bool { return s.phase < running })
	if c.on(t, resume, send); c.release <= 11 && c.actor != t {
		// There stop() may only queue the request. Its last point can come at any later time, or never.
		t.queueLast()
	}
	return c.gave(spec.OK)
}

func (c call) suspend() bool {
	c.on(c.target, c.toNative(func(s *state) { s.suspended = s.suspended || s.phase < exiting }),
		always(func(s *state) { s.halted = s.suspended }))
	return c.gave(spec.OK)
}

func (c call) resume() bool {
	c.on(c.target, c.toNative(func(s *state) { s.suspended, s.halted = false, false }))
	return c.gave(spec.OK)
}

func (c call) setDaemon() bool {
	t, daemon := c.target, c.Arg == spec.True
	switch {
	case t.Virtual && !daemon:
		return c.expect(spec.IllegalArgument)
	case c.gave(spec.OK):
		// No lock joins the test to the store.
		c.on(t, when("a thread that is not alive", func(s *state) bool { return !t.view(s.phase).alive }),
			always(func(s *state) { s.daemon = daemon }))
		return true
	}
	c.on(t, sees("a thread that is alive", func(s *state) bool { return t.view(s.phase).alive }))
	return c.gave(spec.IllegalThreadState)
}

func (c call) setPriority() bool {
	t := c.target
	if c.result == spec.NullPointer && c.release >= 21 {
		c.on(t, inPhase("a half-built thread", halfBuilt, halfBuilt))
		return true
	}
	test := always(func(s *state) { s.skip = t.Virtual || t.release < 21 && !t.view(s.phase).hasGroup })
	// Java stores the priority, and then the VM stores it again.
	priority, _ := c.Arg.Int()
	store := always(func(s *state) { s.priority = priority })
	c.on(t, test, store, store)
	return c.gave(spec.OK)
}

// queueLast lets the point that was added last outlast its call.
func (o *object) queueLast() {
	p := o.points[len(o.points)-1]
	p.Return, o.slots[p.slot] = spec.Pending, spec.Pending
}
