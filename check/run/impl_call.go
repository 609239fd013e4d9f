package run

import (
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"example.com/threadlife/impl"
	"example.com/threadlife/spec"
)

// maxTimeout bounds what any positive timeout becomes. A scenario's may expire at any moment.
const maxTimeout = 300 * time.Microsecond

type implCaller struct {
	*impl.Env
	runtime *implRuntime
}

func (c implCaller) Poll() spec.Value { return outcomeOf(c.Env.Poll()) }

func (c implCaller) Call(call spec.Call) spec.Value {
	e, r := c.Env, c.runtime
	t, m := r.thread(call.Target), r.monitor(call.Target)
	number, _ := call.Arg.Int()
	timeout := time.Duration(number)
	if number > 0 {
		timeout = 1 + rand.N(maxTimeout)
	}
	var err error
	switch call.Op {
	case spec.OpNew:
		r.construct(e, r.threads[call.Target])
	case spec.OpStart:
		err = t.Start(e)
	case spec.OpRun:
		err = t.Run(e)
	case spec.OpJoin:
		err = t.JoinFor(e, timeout)
	case spec.OpInterrupt:
		err = t.Interrupt(e)
	case spec.OpUnpark:
		t.Unpark(e)
	case spec.OpStop:
		err = t.Stop(e)
	case spec.OpSuspend:
		err = t.Suspend(e)
	case spec.OpResume:
		err = t.Resume(e)
	case spec.OpSetDaemon:
		err = t.SetDaemon(e, call.Arg == spec.True)
	case spec.OpSetPriority:
		err = t.SetPriority(e, number)
	case spec.OpMonitorEnter:
		m.Enter(e)
	case spec.OpMonitorExit:
		err = m.Exit(e)
	case spec.OpWait:
		err = m.WaitFor(e, timeout)
	case spec.OpNotify:
		err = m.Notify(e)
	case spec.OpNotifyAll:
		err = m.NotifyAll(e)
	case spec.OpSleep:
		err = e.Sleep(timeout)
	case spec.OpYield:
		e.Yield()
	case spec.OpPark:
		e.Park()
	case spec.OpParkNanos:
		e.ParkFor(timeout)
	case spec.OpDestroyJavaVM:
		e.DestroyJavaVM()
	case spec.OpSystemExit:
		err = e.Exit(number)
	case spec.OpRuntimeHalt:
		e.Halt(number)
	case spec.OpAddShutdownHook:
		err = e.AddShutdownHook(t)
	case spec.OpDetach:
		e.Detach()
	default:
		return c.ask(call.Op, t, m)
	}
	return outcomeOf(err)
}

// ask makes a call that has a value.
func (c implCaller) ask(op spec.Op, t *impl.Thread, m *impl.Monitor) spec.Value {
	e, group := c.Env, c.runtime.group
	switch op {
	case spec.OpIsAlive:
		return spec.Bool(t.IsAlive(e))
	case spec.OpGetState:
		return unlessThrown(t.State(e))
	case spec.OpGetThreadGroup:
		g, err := t.Group(e)
		if g == nil {
			return unlessThrown(spec.Null, err)
		}
		return spec.Value(g.Name())
	case spec.OpIsInterrupted:
		return spec.Bool(t.IsInterrupted(e))
	case spec.OpInterrupted:
		return spec.Bool(e.Interrupted())
	case spec.OpIsDaemon:
		daemon, err := t.IsDaemon(e)
		return unlessThrown(spec.Bool(daemon), err)
	case spec.OpGetPriority:
		priority, err := t.Priority(e)
		return unlessThrown(spec.Int(priority), err)
	case spec.OpCountStackFrames:
		frames, err := t.CountStackFrames(e)
		return unlessThrown(spec.Int(frames), err)
	case spec.OpRemoveShutdownHook:
		removed, err := e.RemoveShutdownHook(t)
		return unlessThrown(spec.Bool(removed), err)
	case spec.OpHoldsLock:
		return spec.Bool(e.HoldsLock(m))
	case spec.OpActiveCount:
		return spec.Int(group.ActiveCount(e))
	case spec.OpEnumerate:
		return spec.Bool(slices.Contains(group.Enumerate(e), t))
	case spec.OpGetAllStackTraces:
		return spec.Bool(slices.Contains(e.AllThreads(), t))
	}
	return spec.NoSuchMethod
}

func outcomeOf(err error) spec.Value { return unlessThrown(spec.OK, err) }

// unlessThrown yields none for impl.ErrClosed, the one error that is no exception.
func unlessThrown(v spec.Value, err error) spec.Value {
	if thrown, is := errors.AsType[impl.Exception](err); is {
		return spec.Value(thrown)
	}
	if err != nil {
		return spec.None
	}
	return v
}
