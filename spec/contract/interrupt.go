package contract

import (
	"slices"

	"example.com/threadlife/spec"
)

var (
	notInterrupted = sees("an actor that is not interrupted", func(s *state) bool { return !s.interrupted })
	takeInterrupt  = when("an interrupt of its actor", func(s *state) bool {
		was := s.interrupted
		s.interrupted = false
		return was
	})
	usePermit = always(func(s *state) { s.permit = false })
)

// hasFlag reports whether the interrupt flag has anywhere to live. From 17 on that is the Thread object.
func (o *object) hasFlag(s *state) bool { return o.release >= 17 || o.view(s.phase).native }

// toNative is a point that needs the target's native thread, and does nothing without one.
func (c call) toNative(change func(*state)) rule {
	t := c.target
	r := always(func(s *state) {
		if t.view(s.phase).native {
			change(s)
		}
	})
	if t.failsToAttach {
		return maybe(r)
	}
	return r
}

func (c call) interrupt() bool {
	set := c.toNative(func(s *state) { s.interrupted = true })
	if c.release >= 17 {
		set = always(func(s *state) { s.interrupted = true })
	}
	if c.result == spec.NullPointer {
		// The constructor has yet to make the lock. From 21 on the flag is set before that is taken.
		if c.on(c.target, inPhase("a half-built thread", halfBuilt, halfBuilt)); c.release < 21 {
			return c.vm != spec.JamVMClasspath
		}
	}
	if c.jamVM {
		// The flag and the wake-up are two steps. If the flag is taken between them, the next wait throws as well.
		c.on(c.target, set, maybe(set))
	} else {
		c.on(c.target, set)
	}
	return c.gave(spec.OK) || c.result == spec.NullPointer
}

func (c call) interrupted() bool {
	switch {
	case c.gave(spec.True):
		c.on(c.actor, takeInterrupt)
	case c.jamVM: // it clears the flag whatever it read, and so can swallow an interrupt
		c.on(c.actor, notInterrupted, always(func(s *state) { s.interrupted = false }))
	default:
		c.on(c.actor, notInterrupted)
	}
	return c.gave(spec.True) || c.gave(spec.False)
}

func (c call) sleep() bool {
	if c.actor.Virtual {
		c.on(c.actor, maybe(usePermit))
	}
	return c.interruptible()
}

// mayMissInterrupt reports whether a wait can sleep through an interrupt. JamVM's does if that comes
// between its one look at the flag and its joining the wait set.
func (c call) mayMissInterrupt() bool {
	return c.jamVM && slices.ContainsFunc(c.actor.about[spec.OpInterrupt], func(r *spec.Record) bool { return r.Return >= c.Call })
}

// interruptible places the part of sleep or wait that depends on the caller's flag.
func (c call) interruptible() bool {
	if c.gave(spec.Interrupted) {
		c.on(c.actor, takeInterrupt)
		return true
	}
	c.on(c.actor, notInterrupted)
	return c.gave(spec.OK)
}

// park may return for no reason, so only one that never returns can be wrong.
func (c call) park() bool {
	if c.Return != spec.Pending && (c.Op == spec.OpPark || c.time > 0) {
		c.on(c.actor, usePermit)
	}
	return c.gave(spec.OK)
}

func (c call) unpark() bool {
	give := c.toNative(func(s *state) { s.permit = true })
	if c.jamVM { // a new OS thread forgets the permit when it sets up its own record
		give.ways = append(give.ways, func(s *state) bool { return s.phase.within(bound, listed) })
	}
	c.on(c.target, give)
	return c.gave(spec.OK)
}
