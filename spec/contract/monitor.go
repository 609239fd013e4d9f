package contract

import "example.com/threadlife/spec"

// holds needs no point: what an actor holds follows from its own earlier calls.
func (c call) holds() bool { return c.held[holding{c.actor, c.target}] > 0 }

func (c call) lock() rule {
	return when("a monitor that nobody holds", func(s *state) bool {
		free := s.owner == nil && c.target.lockable(s, c.actor)
		s.owner = c.actor
		return free
	})
}

func (c call) unlock() rule {
	return when("a monitor that its actor holds", func(s *state) bool {
		held := s.owner == c.actor
		s.owner = nil
		return held
	})
}

func (c call) enter() bool {
	if c.result == spec.OK {
		if !c.holds() {
			c.on(c.target, c.lock())
		}
		c.held[holding{c.actor, c.target}]++
	}
	return c.gave(spec.OK)
}

func (c call) exit() bool {
	if !c.holds() {
		return c.expect(spec.IllegalMonitorState)
	}
	if c.held[holding{c.actor, c.target}]--; !c.holds() {
		delete(c.held, holding{c.actor, c.target})
		c.on(c.target, c.unlock())
	}
	return c.gave(spec.OK)
}

func (c call) holdsLock() bool { return c.expect(spec.Bool(c.holds())) }

// notify has no point, since a wait may end for no reason. One that never ends is judged at rest.
func (c call) notify() bool {
	if !c.holds() {
		return c.expect(spec.IllegalMonitorState)
	}
	return c.gave(spec.OK)
}

func (c call) wait() bool {
	if !c.holds() {
		return c.expect(spec.IllegalMonitorState)
	}
	c.on(c.target, c.unlock(), c.lock())
	return c.interruptible()
}
