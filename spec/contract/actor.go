package contract

import (
	"cmp"
	"slices"

	"example.com/threadlife/spec"
)

// This file holds each record to what one actor can do: one call at a time, while it runs Java code.

// encloses reports whether an actor makes other calls inside this one.
func encloses(op spec.Op) bool {
	return op == spec.OpBody || op == spec.OpRun || op == spec.OpUncaughtException || op == spec.OpDetach
}

// isOwn reports whether a record is of a thread's own life, which no other actor can make.
func isOwn(op spec.Op) bool {
	return op == spec.OpBody || op == spec.OpAttach || op == spec.OpDetach || op == spec.OpUncaughtException
}

// inOrder sorts the records as their actors made them. Stamps from a coarse clock may be equal.
func inOrder(h *spec.History) []*spec.Record {
	records := make([]*spec.Record, len(h.Records))
	for i := range h.Records {
		records[i] = &h.Records[i]
	}
	slices.SortStableFunc(records, func(a, b *spec.Record) int {
		switch {
		case a.Call != b.Call:
			return cmp.Compare(a.Call, b.Call)
		case encloses(a.Op) && encloses(b.Op):
			return cmp.Compare(b.Return, a.Return)
		case encloses(a.Op):
			return -1
		case encloses(b.Op):
			return 1
		}
		return cmp.Compare(a.Return, b.Return)
	})
	return records
}

// enterFirst looks at the records that are still to be placed. If the first needs a monitor that its
// actor enters at the very same stamp, it puts that entry before it.
func (w *world) enterFirst(rest []*spec.Record) {
	r := rest[0]
	needs := r.Result == spec.OK && slices.Contains([]spec.Op{spec.OpMonitorExit, spec.OpWait, spec.OpNotify, spec.OpNotifyAll}, r.Op) ||
		r.Result == spec.True && r.Op == spec.OpHoldsLock
	if !needs || w.held[holding{w.objects[r.Actor], w.objects[r.Thread]}].depth > 0 {
		return
	}
	for i := 1; i < len(rest) && rest[i].Return == r.Call; i++ {
		if enter := rest[i]; enter.Op == spec.OpMonitorEnter && enter.Actor == r.Actor && enter.Thread == r.Thread {
			copy(rest[1:], rest[:i])
			rest[0] = enter
			return
		}
	}
}

func (c call) checkActor() {
	a := c.actor
	if stop := a.first(spec.OpStop); c.Result == spec.ThreadDeath && (stop == nil || stop.Call > c.Return || c.fixedResult(spec.OpStop, "") != "") {
		c.refuse("a stop() of " + a.name)
	}
	for len(a.inside) > 0 && a.current().Return <= c.Call {
		a.inside = a.inside[:len(a.inside)-1]
	}
	switch outer := a.current(); {
	case outer != nil && (!encloses(outer.Op) || c.Return > outer.Return):
		// If the other call never returns, that may be the first thing to explain.
		c.at(c.target, c.Call, outer.Return, rule{needs: "an actor that makes one call at a time, and it overlaps " + outer.String()})
	case isOwn(c.Op) && a != c.target:
		c.refuse(c.target.name + " itself as its actor")
	case !isOwn(c.Op) && !c.inJavaCode():
		c.refuse("its actor to be inside its body, attached, or marked as running in the header")
	}
	a.inside = append(a.inside, c.Record)
	if a.first(spec.OpSuspend) != nil && !isOwn(c.Op) {
		c.on(a, notSuspended)
	}
}

var notSuspended = sees("an actor that is not suspended", func(s *state) bool { return !s.halted })

// current is the innermost call that the actor has begun, as of the record being placed, or nil.
func (o *object) current() *spec.Record {
	if len(o.inside) == 0 {
		return nil
	}
	return o.inside[len(o.inside)-1]
}

func (c call) inJavaCode() bool {
	a := c.actor
	inside := func(r *spec.Record) bool { return r != nil && r.Call <= c.Call && c.Call <= r.Return }
	if a.Running || inside(a.first(spec.OpBody)) || inside(a.first(spec.OpUncaughtException)) {
		return true
	}
	detach := a.first(spec.OpDetach)
	return a.attached && !a.failsToAttach && a.born.Return <= c.Call && (detach == nil || c.Call <= detach.Call)
}
