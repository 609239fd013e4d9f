package contract

import (
	"cmp"
	"slices"

	"example.com/threadlife/spec"
)

// world is what a history says whatever the order of its points.
type world struct {
	contract Name
	vm       spec.VM
	release  int
	jamVM    bool
	carriers int

	objects map[string]*object
	order   []*object
	groups  map[string]*group
	pending []call
	// runnable has the calls that saw a thread RUNNABLE while it was in a wait.
	runnable []sighting
	// held is what each actor holds, as of the record being placed.
	held map[holding]hold
}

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
	shows map[spec.Value]*spans
	// lastAlive is its last isAlive, and lastMention the last stamp at which a call about it or by it began.
	lastAlive   *spec.Record
	lastMention int64
	// stuckStarts counts the calls of start() on it that never returned.
	stuckStarts int
	// staysSuspended says that no resume surely came after its last suspend.
	staysSuspended bool

	// As an actor: its first and last stamps, and whether it does more than ask isAlive.
	firstCall, lastCall int64
	acts                bool
	// inside has the calls that it is in, as of the record being placed, and letsGo the last that released a monitor.
	inside []*spec.Record
	letsGo *spec.Record
	// blockedIn is its call that never returned, and seenBlocked when getState first showed it there.
	blockedIn    *spec.Record
	seenBlocked  int64
	keepsMonitor bool

	// As a monitor: when somebody surely owns it, and who does at the end.
	owned         spans
	holders       []*object
	waitersJudged bool

	points []*Point
	// slots has the stamp at which each slot of the state comes free.
	slots []int64
}

func survey(h *spec.History, records []*spec.Record, contract Name) *world {
	w := &world{
		contract: contract, vm: h.VM, release: h.VM.Release(), jamVM: h.VM.Release() == 0, carriers: h.Carriers,
		objects: map[string]*object{}, groups: map[string]*group{}, held: map[holding]hold{},
	}
	object := func(name string) *object {
		o := w.objects[name]
		if o == nil {
			o = &object{world: w, ThreadInfo: h.Threads[name], name: name}
			o.seenDead, o.seenBlocked, o.firstCall = spec.Pending, spec.Pending, spec.Pending
			_, o.named = h.Threads[name]
			o.Daemon = o.Daemon || o.Virtual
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
		o.Running, o.staysSuspended = o.Running || !o.named, o.mayStaySuspended()
		o.group = w.groupNamed(cmp.Or(o.Group, string(spec.Group)))
		o.group.admit(o)
		o.group.keepingCarriers += o.keptCarriers()
	}
	for _, g := range w.groups {
		slices.SortStableFunc(g.enders, func(a, b *spec.Record) int { return cmp.Compare(a.Call, b.Call) })
	}
	for name, t := range h.Threads {
		g := w.groupNamed(cmp.Or(t.Group, string(spec.Group)))
		if g.hasHook = g.hasHook || t.Hook; t.Running && !t.Daemon {
			g.userActors = append(g.userActors, name)
		}
	}
	return w
}

// note records what a call says of the object that it is about.
func (o *object) note(r *spec.Record) {
	if o.lastMention = r.Call; r.Op == spec.OpIsAlive {
		o.lastAlive = r
	} else if r.Op == spec.OpStart && r.Return == spec.Pending {
		o.stuckStarts++
	}
	afterBirth := o.born != nil && o.born.Return < r.Call
	switch r.Op {
	case spec.OpInterrupted, spec.OpSleep, spec.OpYield, spec.OpPark, spec.OpParkNanos, spec.OpActiveCount, spec.OpHoldsLock:
		return
	case spec.OpMonitorEnter, spec.OpMonitorExit, spec.OpWait, spec.OpNotify, spec.OpNotifyAll,
		spec.OpDestroyJavaVM, spec.OpSystemExit, spec.OpRuntimeHalt:
	default:
		o.named = true
	}
	switch {
	case r.Op == spec.OpAttach:
		o.attached, o.failsToAttach, o.born = true, r.Result == spec.JNIError, r
	case r.Op == spec.OpStart && !o.attached && mayHaveWorked(r) && (o.born == nil || o.born.Result != spec.OK && r.Result == spec.OK):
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

func mayHaveWorked(r *spec.Record) bool { return !r.Result.Thrown() || r.Result == spec.ThreadDeath }

func (o *object) mayStaySuspended() bool {
	resumed := int64(-spec.Pending)
	for _, r := range o.about[spec.OpResume] {
		if r.Result == spec.OK {
			resumed = r.Call
		}
	}
	return o.fixedResult(spec.OpSuspend, "") == "" &&
		slices.ContainsFunc(o.about[spec.OpSuspend], func(r *spec.Record) bool { return r.Return >= resumed })
}

// noteOwn records the states that a call can put its caller in.
func (o *object) noteOwn(r *spec.Record) {
	o.firstCall, o.lastCall, o.lastMention = min(o.firstCall, r.Call), max(o.lastCall, r.Return), r.Call
	if o.acts = o.acts || r.Op != spec.OpIsAlive; r.Return == spec.Pending && !encloses(r.Op) {
		o.blockedIn = r
	}
	waits := spec.Waiting
	if time, _ := r.Arg.Int(); time > 0 && !r.Op.EndsVM() && r.Op != spec.OpSetPriority || time < 0 && r.Op == spec.OpWait || r.Op == spec.OpSleep {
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
	case spec.OpSystemExit:
		show(spec.Waiting)
		show(spec.Blocked)
	case spec.OpSleep, spec.OpPark, spec.OpParkNanos:
		show(waits)
	case spec.OpStart, spec.OpMonitorEnter, spec.OpNew, spec.OpActiveCount, spec.OpEnumerate, spec.OpInterrupt,
		spec.OpAddShutdownHook, spec.OpRemoveShutdownHook:
		show(spec.Blocked)
	case spec.OpGetState, spec.OpUnpark:
		if o.objects[r.Thread].Virtual { // these may take its interruptLock
			show(spec.Blocked)
		}
	}
	// On 21 a virtual thread's carrier may have to wait for the lock of the timer.
	if o.Virtual && o.release < 25 && waits == spec.TimedWaiting && r.Op != spec.OpWait {
		show(spec.Waiting)
	}
}

func (o *object) first(op spec.Op) *spec.Record {
	if len(o.about[op]) == 0 {
		return nil
	}
	return o.about[op][0]
}

func (o *object) initial() state {
	s := state{phase: fresh, daemon: o.Daemon, hooked: o.Hook, priority: normalPriority}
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
