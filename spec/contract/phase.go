package contract

import (
	"slices"

	"example.com/threadlife/spec"
)

// phase is how far a thread has come. It only grows, but for a failed start on JamVM with Classpath.
type phase uint8

const (
	unborn    phase = iota // there is no Thread object yet
	fresh                  // NEW, with no native thread
	halfBuilt              // attaching, and inside its constructor
	bound                  // it has a native thread, and still reads NEW
	grouped                // and its group lists it
	listed                 // and the VM lists it
	running                // RUNNABLE, before run()
	inBody
	ran
	removed    // its group no longer lists it
	ungrouped  // and it no longer names its group
	exiting    // thread dumps no longer show it
	terminated // TERMINATED; on HotSpot, still alive
	dead
	revived // on JamVM, a lock of the VM's has made it BLOCKED or RUNNABLE again
)

var phaseNames = [...]string{
	unborn: "not yet constructed", fresh: "new", halfBuilt: "half built", bound: "bound but NEW", grouped: "bound, grouped but NEW",
	listed: "bound, listed but NEW", running: "running, before run()", inBody: "running", ran: "past run()", removed: "off its group's list",
	ungrouped: "without a group", exiting: "exiting", terminated: "TERMINATED", dead: "dead", revived: "dead but RUNNABLE",
}

// hiddenStep is the step that a thread can take with no recorded call, if there is one.
func (o *object) hiddenStep(s state) (state, bool) {
	var can bool
	switch s.phase {
	case grouped:
		can = !o.failsToAttach
	case halfBuilt: // JamVM's constructor overwrites the daemon flag
		can, s.daemon = true, s.daemon && o.vm != spec.JamVMOpenJDK
	case ran, removed, ungrouped, terminated:
		can = true
	case bound:
		can = !o.failsToAttach || o.first(spec.OpStop) != nil // ThreadDeath can come out of ThreadGroup.add
	case running: // a stop can keep run() from being called
		if s.stopped {
			s.phase = ran
			return s, true
		}
	case exiting:
		can = s.owner == nil || o.Virtual
	case dead:
		can = o.mayRevive()
	case unborn, fresh, listed, inBody, revived:
	}
	if can {
		s.phase++
	}
	return s, can
}

// mayRevive reports whether JamVM can overwrite the thread's TERMINATED. It takes another thread that
// is after the monitor as the exit releases it.
func (o *object) mayRevive() bool {
	ended := o.codeEnded()
	if o.vm != spec.JamVMOpenJDK || ended == spec.Pending || o.Running {
		return false
	}
	return slices.ContainsFunc([]spec.Op{spec.OpStart, spec.OpJoin, spec.OpMonitorEnter, spec.OpWait}, func(op spec.Op) bool {
		return slices.ContainsFunc(o.about[op], func(r *spec.Record) bool { return r.Return >= ended })
	}) || o.mayBeHook()
}

// visible reports whether a call can find the thread in a phase.
func (o *object) visible(p phase) bool {
	if o.contract == Atomic {
		return p <= fresh || p >= running && p <= ran || p == dead
	}
	return p != unborn
}

// view is what the queries see of a thread in one phase.
type view struct {
	state                               spec.Value
	alive, hasGroup, enumerated, traced bool
	// native says that the VM can find the native thread, to interrupt or suspend it.
	native bool
}

func (p phase) within(first, last phase) bool { return first <= p && p <= last }

func (o *object) view(p phase) (v view) {
	switch v.state = spec.Runnable; {
	case p < running:
		v.state = spec.New
	case p == terminated, p == dead:
		v.state = spec.Terminated
	}
	switch {
	case o.Virtual:
		v.alive, v.hasGroup, v.native = p.within(listed, exiting), p < terminated, true
	case o.jamVM:
		o.jamVMView(p, &v)
	default:
		v.alive, v.traced = p.within(halfBuilt, terminated), p.within(listed, ungrouped)
		v.hasGroup, v.enumerated = p != halfBuilt && p < ungrouped, p.within(grouped, ran)
		if o.release >= 21 {
			v.hasGroup, v.enumerated = p < terminated, v.traced
		}
		// From 11 on, a thread is looked up in the thread list, which an attaching one joins first.
		v.native = v.alive && (o.release == 8 || o.attached || p >= listed)
	}
	return v
}

func (o *object) jamVMView(p phase, v *view) {
	v.native = p.within(halfBuilt, exiting) || p > exiting && o.vm == spec.JamVMOpenJDK
	v.traced = p.within(listed, terminated) || o.attached && p.within(halfBuilt, exiting)
	if o.vm == spec.JamVMClasspath {
		v.hasGroup, v.alive = p != halfBuilt && p < exiting, p.within(bound, ungrouped)
		v.enumerated = p.within(grouped, ran) || p == bound && !o.attached
	} else {
		v.hasGroup, v.alive = p != halfBuilt, p.within(running, exiting) || p == revived
		v.enumerated = p.within(running, ran) && !o.attached
	}
}

// lockable reports whether an actor could hold the object's monitor now. The VM itself holds a
// Thread's monitor through start(), and on HotSpot from TERMINATED until it is no longer alive.
func (o *object) lockable(s *state, actor *object) bool {
	busy := !o.attached && s.phase.within(bound, listed) || !o.jamVM && s.phase == terminated
	return (s.owner == nil || s.owner == actor) && (o.Virtual || !busy)
}
