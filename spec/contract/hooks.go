package contract

import (
	"slices"

	"example.com/threadlife/spec"
)

func (o *object) mayBeHook() bool { return o.Hook || o.first(spec.OpAddShutdownHook) != nil }

// isStartedAsHook reports whether the thread ran although no recorded call can have started it.
func (o *object) isStartedAsHook() bool {
	return o.mayBeHook() && o.born == nil && o.first(spec.OpBody) != nil
}

// runHooks lets each hook start at any time from the first call of a shutdown, and holds the VM to
// waiting for them.
func (g *group) runHooks(first call) {
	var last *spec.Record
	if i := slices.IndexFunc(g.enders, func(r *spec.Record) bool { return r.Result == spec.OK }); i >= 0 {
		last = g.enders[i]
	}
	hooks := slices.DeleteFunc(slices.Clone(g.members), func(t *object) bool { return !t.mayBeHook() })
	for _, t := range hooks {
		start, whole := first, *first.Record
		start.Record, start.target, start.result, whole.Return = &whole, t, unknown, spec.Pending
		if len(g.enders) > 1 {
			start.actor = nil // either caller may be the one, and either may hold the hook's monitor
		}
		start.on(t, append([]rule{sees("a shutdown hook", func(s *state) bool { return s.hooked })}, start.launch()...)...)
		if last != nil && last.Op != spec.OpRuntimeHalt && t.isStartedAsHook() && g.joinsHooks(hooks) {
			first.callOf(last).at(t, last.Return, last.Return, sees("the end of "+t.name, func(s *state) bool {
				return s.phase >= terminated || !t.view(s.phase).alive
			}))
		}
	}
}

// joinsHooks reports whether the VM must have waited for the hooks that ran. It waits for none if one
// fails to start, or if the thread that runs them is stopped. Classpath's join can end early.
func (g *group) joinsHooks(hooks []*object) bool {
	mayFail := func(t *object) bool {
		return t.first(spec.OpBody) == nil || t.born != nil && t.release < 21 || t.vm == spec.JamVMClasspath
	}
	return !slices.ContainsFunc(hooks, mayFail) && !slices.ContainsFunc(g.enders, func(r *spec.Record) bool { return r.Result == spec.ThreadDeath })
}

// hooksMayHang reports whether the thread that runs the hooks has a reason never to finish.
func (g *group) hooksMayHang() bool {
	return g.suspended || g.hasHook && g.busy(nil) || slices.ContainsFunc(g.members, func(t *object) bool {
		return t.mayBeHook() && (t.mayStayAlive() || t.heldAtRest(nil))
	})
}

// tooLate places a call on the hooks that was refused because shutdown had begun.
func (c call) tooLate() bool {
	if first := c.actor.group.firstShutdown(); first == nil || first.Call > c.Return {
		c.refuse("a shutdown that has begun")
	}
	return true
}

// inTime refuses a change to the hooks that came after one of them had begun to run.
func (c call) inTime() {
	for _, t := range c.actor.group.members {
		if c.result != unknown && t.isStartedAsHook() && t.first(spec.OpBody).Call < c.Call {
			c.refuse("the result " + string(spec.IllegalState) + ", since the hook " + t.name + " has begun")
			return
		}
	}
}

func (c call) addHook() bool {
	if c.result == spec.IllegalState {
		return c.tooLate()
	}
	c.inTime()
	t := c.target
	if c.result == spec.IllegalArgument {
		c.on(t, sees("a thread that is alive, or is a hook", func(s *state) bool { return s.hooked || t.view(s.phase).alive }))
		return true
	}
	c.on(t, when("a thread that is neither alive nor a hook", func(s *state) bool {
		free := !s.hooked && !t.view(s.phase).alive
		s.hooked = true
		return free
	}))
	return c.gave(spec.OK)
}

func (c call) removeHook() bool {
	if c.result == spec.IllegalState {
		return c.tooLate()
	}
	c.inTime()
	c.on(c.target, when("a thread that is a hook just if the result says so", func(s *state) bool {
		was := s.hooked
		s.hooked = false
		return c.gave(spec.Bool(was))
	}))
	return c.gave(spec.True) || c.gave(spec.False)
}
