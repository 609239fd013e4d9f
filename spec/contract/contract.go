// Package contract says which histories a VM may produce.
//
// Each thread and monitor is a small machine, and each call is one or more points on the machines
// that it touches. A history is legal if the points of each machine can be put in an order that
// keeps every point inside its call. Finding that order is left to check/linear.
// docs/runtimes.md gives the rules in words.
package contract

import "example.com/threadlife/spec"

// Name names a contract.
type Name string

const (
	// Phases is the contract that real JVMs keep: a thread's life has hidden phases.
	Phases Name = "phases"
	// Atomic has a thread go from NEW to RUNNABLE to TERMINATED, each in an instant. Real JVMs refute it.
	Atomic Name = "atomic"
)

// Part is all that a history does to one thread or monitor. It can be judged alone.
type Part struct {
	Name    string
	Initial State
	Points  []*Point
}

// Point is an instant at which a call takes effect, somewhere from Call to Return.
type Point struct {
	Record       *spec.Record
	Call, Return int64

	rule
	// A call with several points on one object keeps count of them in a slot of the state.
	slot      int32
	index, of uint8
	optional  bool
}

// Needs says what must be so at the point, as in "a thread that is alive".
func (p *Point) Needs() string { return p.needs }

// Reads reports whether the point changes nothing, so that it commutes with any other that reads.
func (p *Point) Reads() bool { return p.reads && p.of == 1 }

// Parts turns a history into points, and sorts them by the thread or monitor that they are on.
func Parts(h *spec.History, name Name) []Part {
	records := inOrder(h)
	w := survey(h, records, name)
	for i := range records {
		w.enterFirst(records[i:])
		w.place(records[i])
	}
	w.atRest()
	var parts []Part
	for _, o := range w.order {
		if len(o.points) > 0 {
			parts = append(parts, Part{o.name, State{o, []state{o.initial()}}, o.points})
		}
	}
	return parts
}

// unknown is the result of a call that never returned, or that ThreadDeath cut short.
// Such a call takes effect wholly, in part or not at all.
const unknown spec.Value = ""

// call is a record that is being turned into points.
type call struct {
	*world
	*spec.Record
	actor, target *object
	result        spec.Value
	// time is the argument of a call that waits. It is 0 for no limit.
	time int
}

func (w *world) callOf(r *spec.Record) call {
	time, _ := r.Arg.Int()
	return call{w, r, w.objects[r.Actor], w.objects[r.Thread], r.Result, time}
}

func (w *world) place(r *spec.Record) {
	c := w.callOf(r)
	if r.Return == spec.Pending {
		w.pending = append(w.pending, c)
	}
	if r.Result == spec.ThreadDeath && r.Op != spec.OpBody {
		c.result = unknown
	}
	c.checkActor()
	if fixed := w.fixedResult(r.Op, r.Arg); fixed != "" {
		c.expect(fixed)
	} else if place := placers[r.Op]; place == nil || !place(c) {
		c.refuse("a result that " + string(r.Op) + " can give here on " + string(w.vm))
	}
}

// A placer adds the points of a call, and reports whether the call can have its result at all.
var placers = map[spec.Op]func(call) bool{
	spec.OpNew: call.construct, spec.OpStart: call.start, spec.OpAttach: call.attach, spec.OpDetach: call.detach,
	spec.OpBody: call.body, spec.OpUncaughtException: call.handle, spec.OpRun: call.run, spec.OpJoin: call.join,

	spec.OpIsAlive: call.query, spec.OpGetState: call.query, spec.OpGetThreadGroup: call.query, spec.OpIsInterrupted: call.query,
	spec.OpIsDaemon: call.query, spec.OpGetPriority: call.query, spec.OpEnumerate: call.query, spec.OpGetAllStackTraces: call.query,
	spec.OpCountStackFrames: call.query,

	spec.OpInterrupt: call.interrupt, spec.OpInterrupted: call.interrupted, spec.OpSleep: call.sleep, spec.OpYield: call.returnsNothing,
	spec.OpPark: call.park, spec.OpParkNanos: call.park, spec.OpUnpark: call.unpark,

	spec.OpMonitorEnter: call.enter, spec.OpMonitorExit: call.exit, spec.OpWait: call.wait, spec.OpHoldsLock: call.holdsLock,
	spec.OpNotify: call.notify, spec.OpNotifyAll: call.notify,

	spec.OpStop: call.stop, spec.OpSuspend: call.suspend, spec.OpResume: call.resume,
	spec.OpSetDaemon: call.setDaemon, spec.OpSetPriority: call.setPriority,

	spec.OpActiveCount: call.activeCount,

	spec.OpDestroyJavaVM: call.shutDown, spec.OpSystemExit: call.shutDown, spec.OpRuntimeHalt: call.returnsNothing,
	spec.OpAddShutdownHook: call.addHook, spec.OpRemoveShutdownHook: call.removeHook,
}

// fixedResult is the result of a call that does nothing, for want of the method or of a good argument.
func (w *world) fixedResult(op spec.Op, arg spec.Value) spec.Value {
	n, _ := arg.Int()
	control := op == spec.OpStop || op == spec.OpSuspend || op == spec.OpResume
	switch {
	case op == spec.OpParkNanos, op.EndsVM(), op == spec.OpSleep && w.vm == spec.JamVMOpenJDK:
		return ""
	case n < 0, op == spec.OpSetPriority && (n < 1 || n > 10):
		return spec.IllegalArgument
	case !control && op != spec.OpCountStackFrames:
		return ""
	case w.jamVM && control:
		return spec.OK
	case w.jamVM:
		return spec.Int(0)
	case w.release >= 22 && !control, w.release >= 23 && op != spec.OpStop:
		return spec.NoSuchMethod
	case w.release >= 21, w.release >= 17 && !control:
		return spec.UnsupportedOperation
	}
	return ""
}

// gave reports whether the call had that result, or may have been about to.
func (c call) gave(result spec.Value) bool { return c.result == result || c.result == unknown }

func (c call) returnsNothing() bool { return c.gave(spec.OK) }

func (c call) expect(result spec.Value) bool {
	if !c.gave(result) {
		c.refuse("the result " + string(result))
	}
	return true
}

// refuse makes the history illegal, for a reason that no order of points could mend.
func (c call) refuse(needs string) { c.at(c.target, c.Call, c.Return, rule{needs: needs}) }

// on adds points that happen in order, within the call.
func (c call) on(o *object, rules ...rule) {
	slot := 0
	if len(rules) > 1 {
		slot = o.claimSlot(c.Call, c.Return)
	}
	for i, r := range rules {
		o.points = append(o.points, &Point{c.Record, c.Call, c.Return, r, int32(slot), uint8(i), uint8(len(rules)), c.result == unknown})
	}
}

// at adds a point that must happen, between two stamps of its own.
func (c call) at(o *object, from, to int64, r rule) {
	o.points = append(o.points, &Point{Record: c.Record, Call: from, Return: to, rule: r, of: 1})
}
