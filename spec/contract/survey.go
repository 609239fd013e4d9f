package contract

import (
	"cmp"
	"slices"
	"sort"

	"example.com/threadlife/spec"
)

// world is what a history says whatever the order of its points.
type world struct {
	contract Name
	vm       spec.VM
	release  int
	jamVM    bool

	objects map[string]*object
	order   []*object
	groups  map[string]*group
	pending []call
	// held is how often each actor has entered each monitor, as of the record being placed.
	held map[holding]int
}

type holding struct{ actor, monitor *object }

// object is a thread, an actor or a plain monitor.
type object struct {
	*world
	spec.ThreadInfo
	name  string
	group *group
	// named says that some call treats it as a thread with a life of its own.
	named                             bool
	attached, failsToAttach, deferred bool
	// about has the calls about it that change it, by op.
	about map[spec.Op][]*spec.Record
	// born is its attach, or its start that did not fail. seenDead is when a call first proved its end.
	born     *spec.Record
	seenDead int64
	// shows says when its own calls could make it show each blocked state.
	shows    map[spec.Value]*spans
	lastCall int64

	points []*Point
	// slots has the stamp at which each slot of the state comes free.
	slots []int64
}

func survey(h *spec.History, records []*spec.Record, contract Name) *world {
	w := &world{
		contract: contract, vm: h.VM, release: h.VM.Release(), jamVM: h.VM.Release() == 0,
		objects: map[string]*object{}, groups: map[string]*group{}, held: map[holding]int{},
	}
	object := func(name string) *object {
		o := w.objects[name]
		if o == nil {
			o = &object{world: w, ThreadInfo: h.Threads[name], name: name, seenDead: spec.Pending}
			_, o.named = h.Threads[name]
			o.Daemon, o.group = o.Daemon || o.Virtual, w.groupNamed(cmp.Or(o.Group, string(spec.Group)))
			w.objects[name], w.order = o, append(w.order, o)
		}
		return o
	}
	for _, r := range records {
		actor := object(r.Actor)
		object(r.Thread).note(r)
		actor.noteOwn(r)
	}
	for _, o := range w.order {
		o.Running = o.Running || !o.named
		o.group.admit(o)
	}
	return w
}

// note records what a call says of the object that it is about.
func (o *object) note(r *spec.Record) {
	afterBirth := o.born != nil && o.born.Return < r.Call
	switch r.Op {
	case spec.OpInterrupted, spec.OpSleep, spec.OpYield, spec.OpPark, spec.OpParkNanos, spec.OpActiveCount, spec.OpHoldsLock:
		return
	case spec.OpMonitorEnter, spec.OpMonitorExit, spec.OpWait, spec.OpNotify, spec.OpNotifyAll, spec.OpDestroyJavaVM:
	default:
		o.named = true
	}
	switch {
	case r.Op == spec.OpAttach:
		o.attached, o.failsToAttach, o.born = true, r.Result == spec.JNIError, r
	case r.Op == spec.OpStart && !o.attached && mayHaveStarted(r) && (o.born == nil || o.born.Result != spec.OK && r.Result == spec.OK):
		o.born = r
	case r.Op == spec.OpNew:
		o.deferred = true
	case r.Op == spec.OpDetach, r.Op == spec.OpIsAlive && r.Result == spec.False && afterBirth, r.Result == spec.Terminated:
		o.seenDead = min(o.seenDead, r.Return)
	}
	if r.Op != spec.OpIsAlive && r.Op != spec.OpGetState {
		if o.about == nil {
			o.about = map[spec.Op][]*spec.Record{}
		}
		o.about[r.Op] = append(o.about[r.Op], r)
	}
}

func mayHaveStarted(r *spec.Record) bool { return !r.Result.Thrown() || r.Result == spec.ThreadDeath }

// noteOwn records the states that a call can put its caller in.
func (o *object) noteOwn(r *spec.Record) {
	o.lastCall = max(o.lastCall, r.Return)
	waits := spec.Waiting
	if time, _ := r.Arg.Int(); time > 0 || r.Op == spec.OpSleep {
		waits = spec.TimedWaiting
	}
	show := func(state spec.Value) {
		if o.shows == nil {
			o.shows = map[spec.Value]*spans{spec.Blocked: {}, spec.Waiting: {}, spec.TimedWaiting: {}}
		}
		o.shows[state].add(span{r.Call, r.Return})
	}
	switch r.Op {
	case spec.OpJoin, spec.OpWait:
		show(waits)
		show(spec.Blocked)
	case spec.OpSleep, spec.OpPark, spec.OpParkNanos:
		show(waits)
	case spec.OpStart, spec.OpMonitorEnter, spec.OpNew, spec.OpActiveCount, spec.OpEnumerate, spec.OpInterrupt:
		show(spec.Blocked)
	}
}

func (o *object) first(op spec.Op) *spec.Record {
	if len(o.about[op]) == 0 {
		return nil
	}
	return o.about[op][0]
}

func (o *object) initial() state {
	s := state{phase: fresh, daemon: o.Daemon, priority: normalPriority}
	if o.Running {
		s.phase = inBody
	} else if o.attached || o.deferred {
		s.phase = unborn
	}
	return s
}

func (o *object) claimSlot(from, to int64) int {
	slot := slices.IndexFunc(o.slots, func(free int64) bool { return free < from })
	if slot < 0 {
		slot, o.slots = len(o.slots), append(o.slots, 0)
	}
	o.slots[slot] = to
	return slot
}

// span is a closed interval of stamps. The zero span is empty.
type span struct{ from, to int64 }

func (s span) covers(r *spec.Record) bool { return s != span{} && s.from < r.Call && r.Return < s.to }

func (s span) overlaps(r *spec.Record) bool {
	return s != span{} && s.from <= r.Return && r.Call <= s.to
}

// spans counts intervals in logarithmic time, which keeps a long history's check linear or nearly so.
type spans struct {
	froms, tos []int64
	sorted     bool
}

func (all *spans) add(s span) {
	if s != (span{}) {
		all.froms, all.tos, all.sorted = append(all.froms, s.from), append(all.tos, s.to), false
	}
}

// between counts the spans that begin by one stamp, less those that end before another.
func (all *spans) between(begunBy, endedBefore int64) int {
	if all == nil {
		return 0
	}
	if !all.sorted {
		slices.Sort(all.froms)
		slices.Sort(all.tos)
		all.sorted = true
	}
	ended, _ := slices.BinarySearch(all.tos, endedBefore)
	return sort.Search(len(all.froms), func(i int) bool { return all.froms[i] > begunBy }) - ended
}

func (all *spans) overlapping(r *spec.Record) int { return all.between(r.Return, r.Call) }

// covering is a lower bound: a span that lies wholly inside the call counts against the others.
func (all *spans) covering(r *spec.Record) int { return max(0, all.between(r.Call-1, r.Return+1)) }
