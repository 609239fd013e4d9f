package contract

import (
	"slices"

	"example.com/threadlife/spec"
)

type holding struct{ actor, monitor *object }

// hold is how often an actor has entered a monitor, and since when it has surely owned it.
type hold struct {
	depth int
	since int64
}

// holds needs no point: what an actor holds follows from its own earlier calls.
func (c call) holds() bool { return c.held[holding{c.actor, c.target}].depth > 0 }

func (c call) lock() rule {
	actor, monitor := c.actor, c.target
	return when("a monitor that nobody holds", func(s *state) bool {
		free := s.owner == nil && monitor.lockable(s, actor)
		s.owner = actor
		return free
	})
}

func (c call) unlock() rule {
	actor := c.actor
	return when("a monitor that its actor holds", func(s *state) bool {
		held := s.owner == actor
		s.owner = nil
		return held
	})
}

func (c call) enter() bool {
	if key := (holding{c.actor, c.target}); c.result == spec.OK {
		h := c.held[key]
		if h.depth++; h.depth == 1 {
			h.since = c.Return
			c.on(c.target, c.lock())
		}
		c.held[key] = h
	}
	return c.gave(spec.OK)
}

func (c call) exit() bool {
	key := holding{c.actor, c.target}
	switch h := c.held[key]; h.depth {
	case 0:
		return c.expect(spec.IllegalMonitorState)
	case 1:
		delete(c.held, key)
		c.target.owned.add(span{h.since, c.Call})
		c.on(c.target, c.unlock())
	default:
		c.held[key] = hold{h.depth - 1, h.since}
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
	c.letGo()
	return c.interruptible()
}

// isReleasedBy reports whether a call on this monitor lets go of it until it returns.
func (o *object) isReleasedBy(op spec.Op) bool {
	return op == spec.OpWait || op == spec.OpJoin && !o.Virtual
}

// letGo releases the monitor for the whole of the call. No shorter time would allow the others more,
// and two exact points leave no orders to try.
func (c call) letGo() {
	key := holding{c.actor, c.target}
	h := c.held[key]
	c.target.owned.add(span{h.since, c.Call})
	c.held[key], c.actor.letsGo = hold{h.depth, c.Return}, c.Record
	if c.at(c.target, c.Call, c.Call, c.unlock()); c.Return != spec.Pending {
		c.at(c.target, c.Return, c.Return, c.lock())
	}
}

// notified reports whether a wait that never returned must have been woken. The waiter held the
// monitor at its call, so whatever notified later found it waiting.
func (c call) notified() bool {
	t := c.target
	if ended := t.codeEnded(); ended != spec.Pending && ended > c.Call && !t.Virtual && !t.mayNotEnd() {
		return true // a thread's exit notifies all who wait on it
	}
	// What cannot wake the first waiter cannot wake a later one.
	if t.waitersJudged {
		return false
	}
	t.waitersJudged = true
	later := func(r *spec.Record) bool { return r.Call > c.Call && r.Result == spec.OK }
	// A join waits again when it is notified, and so can take any number of notifies.
	joins := slices.ContainsFunc(t.about[spec.OpJoin], func(r *spec.Record) bool { return r.Return > c.Call })
	return slices.ContainsFunc(t.about[spec.OpNotifyAll], later) || !joins && !t.othersTakeEach(later)
}

// othersTakeEach reports whether each of some notifies can have woken a wait of its own that then
// returned. It gives each to the waiter that returns first, which leaves the most for the rest.
func (o *object) othersTakeEach(counts func(notify *spec.Record) bool) bool {
	var returns []int64 // of those that are waiting, sorted
	waits := o.about[spec.OpWait]
	for _, notify := range o.about[spec.OpNotify] {
		for ; len(waits) > 0 && waits[0].Call <= notify.Return; waits = waits[1:] {
			if w := waits[0]; w.Return != spec.Pending || o.objects[w.Actor].staysSuspended {
				i, _ := slices.BinarySearch(returns, w.Return)
				returns = slices.Insert(returns, i, w.Return)
			}
		}
		gone, _ := slices.BinarySearch(returns, notify.Call)
		if returns = returns[gone:]; !counts(notify) {
			continue
		}
		if len(returns) == 0 {
			return false
		}
		returns = returns[1:]
	}
	return true
}
