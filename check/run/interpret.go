package run

import (
	"cmp"
	"fmt"
	"runtime"

	"example.com/threadlife/spec"
)

// frame is one run of one block.
type frame struct {
	*play
	caller      Caller
	role        *role
	temporaries map[string]spec.Value
	found       map[string]bool
	// answers has each query's last result, so that a loop records only what is news.
	answers map[spec.Call]spec.Value
	// changesSeen is the trial's count of changes as of the last lap.
	changesSeen uint64
}

func (p *play) newFrame(c Caller) *frame {
	return &frame{play: p, caller: c, role: p.roles[c.Name()]}
}

// interpret yields ok, or the exception that ended the block.
func (f *frame) interpret(b spec.Block) spec.Value {
	if thrown := f.block(b); thrown != spec.OK {
		return thrown
	}
	return f.poll()
}

func (f *frame) block(b spec.Block) spec.Value {
	for i := range b {
		if thrown := f.statement(&b[i]); thrown != spec.OK {
			return thrown
		}
	}
	return spec.OK
}

func (f *frame) statement(st *spec.Statement) spec.Value {
	// A loop polls by itself, after the calls in its condition.
	if st.Kind != spec.While {
		if thrown := f.poll(); thrown != spec.OK {
			return thrown
		}
	}
	switch st.Kind {
	case spec.Invoke:
		return f.invoke(st)
	case spec.Assign:
		step(f.caller, spec.StepAssign)
		f.assign(st.Dest, st.Expr.Eval(f.read))
		return spec.OK
	case spec.If:
		if f.test(st.Expr) {
			return f.block(st.Body)
		}
		return f.block(st.Else)
	case spec.Synchronized:
		return f.synchronized(st)
	case spec.While:
		return f.loop(st)
	case spec.Throw:
		return spec.RuntimeException
	}
	panic(fmt.Sprint("unknown kind of statement: ", st.Kind))
}

func (f *frame) loop(st *spec.Statement) (thrown spec.Value) {
	defer f.leaveLoop(f.role.laps.Load())
	for {
		if thrown = f.interpret(st.Before); thrown != spec.OK || !f.test(st.Expr) {
			return thrown
		}
		if thrown = f.block(st.Body); thrown != spec.OK {
			return thrown
		}
		f.lap()
	}
}

// leaveLoop tells the watcher that a wait is over, if the loop was one.
func (f *frame) leaveLoop(lapsBefore uint64) {
	if f.role.laps.Load() != lapsBefore {
		f.changes.Add(1)
	}
}

// lap ends one turn of a loop. It is where a trial that will not end is held, and then unwound.
func (f *frame) lap() {
	// A loop that changes nothing waits for another thread. One that does yields now and then.
	if laps, changes := f.role.laps.Add(1), f.changes.Load(); changes == f.changesSeen || laps%256 == 0 {
		runtime.Gosched()
	} else {
		f.changesSeen = changes
	}
	if f.stopping.Load() {
		f.hold()
	}
}

// hold keeps the thread here until the runtime is closed, which then unwinds it.
func (f *frame) hold() {
	f.role.held.Store(true)
	<-f.closing
	f.caller.Poll()
}

func (f *frame) synchronized(st *spec.Statement) spec.Value {
	if !f.find(st.Call) {
		return f.interpret(st.Body)
	}
	f.call(st.Call)
	thrown := f.interpret(st.Body)
	f.call(spec.Call{Op: spec.OpMonitorExit, Target: st.Call.Target})
	return thrown
}

func (f *frame) invoke(st *spec.Statement) spec.Value {
	found, result := f.find(st.Call), spec.None
	if found {
		result = f.call(st.Call)
	}
	if st.Dest == "" {
		return spec.OK
	}
	// A stop that lands during the call, or the end of the VM, comes before the register is assigned.
	if (f.polls || f.exits) && !spec.IsTemporary(st.Dest) {
		if thrown := f.poll(); thrown != spec.OK {
			return thrown
		}
		if found {
			step(f.caller, spec.StepAssign)
		}
	}
	if found || spec.IsTemporary(st.Dest) {
		f.assign(st.Dest, result)
	}
	return spec.OK
}

// find waits, once in a block, for a hidden thread. It reports whether the call can be made.
func (f *frame) find(c spec.Call) bool {
	target := f.roles[c.Target]
	if target == nil || !target.Hidden() || c.Op == spec.OpNew {
		return true
	}
	found, known := f.found[c.Target]
	if !known {
		step(f.caller, spec.StepFind)
		laps := f.role.laps.Load()
		for target.exposure.Load() == undecided {
			f.lap()
		}
		f.leaveLoop(laps)
		found = target.exposure.Load() == exposed || target == f.role
		put(&f.found, c.Target, found)
	}
	return found
}

func (f *frame) call(c spec.Call) spec.Value {
	if f.role.calling.Store(c); c.Op == spec.OpDestroyJavaVM {
		f.detach(f.role.Daemon || f.history.VM.Release() != 0) // JamVM never lets its main thread go
	}
	f.role.runsDirectly.Store(c.Op == spec.OpRun)
	end := f.record(f.role.Name, c)
	result := f.caller.Call(c)
	f.role.runsDirectly.Store(false)
	f.role.calling.Store(spec.Call{})
	switch {
	case c.Op == spec.OpNew:
		end(result)
		step(f.caller, "new.publish")
		f.roles[c.Target].expose(true)
	case f.changesNothing(c, result) && f.answers[c] == result:
		end(leftOut)
	default:
		end(result)
		put(&f.answers, c, result)
	}
	if c.Op.EndsVM() && result == spec.OK {
		f.values[spec.ExitStatus].CompareAndSwap(spec.None, cmp.Or(c.Arg, spec.Int(0)))
		if f.exited.Store(true); c.Op != spec.OpDestroyJavaVM {
			f.hold()
		}
	}
	return result
}

// detach records that the code of an actor which others join is over, and may let it end.
func (f *frame) detach(ends bool) {
	if !f.role.Joined {
		return
	}
	c := spec.Call{Op: spec.OpDetach}
	if f.record(f.role.Name, c)(spec.OK); ends {
		f.caller.Call(c)
	}
}

func (f *frame) changesNothing(c spec.Call, result spec.Value) bool {
	switch c.Op {
	case spec.OpIsAlive, spec.OpGetState, spec.OpGetThreadGroup, spec.OpIsInterrupted, spec.OpIsDaemon, spec.OpGetPriority,
		spec.OpCountStackFrames, spec.OpGetAllStackTraces, spec.OpHoldsLock, spec.OpYield:
		return true
	case spec.OpInterrupted:
		return result == spec.False && f.history.VM.Release() != 0 // on JamVM it can swallow an interrupt
	}
	return false
}

func (f *frame) poll() spec.Value {
	if !f.polls {
		return spec.OK
	}
	return f.caller.Poll()
}

func (f *frame) test(condition *spec.Expr) bool {
	step(f.caller, spec.StepTest)
	return condition.Eval(f.read) == spec.True
}

func (f *frame) read(name string) spec.Value {
	if !spec.IsTemporary(name) {
		return f.value(name)
	}
	if v, assigned := f.temporaries[name]; assigned {
		return v
	}
	return spec.None
}

func (f *frame) assign(name string, v spec.Value) {
	if spec.IsTemporary(name) {
		put(&f.temporaries, name, v)
	} else if f.values[name].Swap(v) != v {
		f.changes.Add(1)
	}
}

// put makes its map on first use, as most frames need none.
func put[K comparable, V any](m *map[K]V, key K, v V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = v
}

// step marks a step of the scenario's own code, for a runtime whose hook wants to see it.
func step(c Caller, name spec.StepName) {
	if c, hooked := c.(implCaller); hooked {
		c.At(name)
	}
}
