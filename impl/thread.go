package impl

import (
	"cmp"
	"errors"
	"strconv"
	"sync/atomic"

	"example.com/threadlife/spec"
)

// Runnable is a thread's code. The error that it returns is an uncaught exception.
type Runnable func(*Env) error

// Handler takes an uncaught exception, on the thread that threw it.
type Handler func(*Env, error)

// ThreadOptions are the arguments of a Thread's constructor. The zero value is the default.
type ThreadOptions struct {
	// Name is Thread-0, Thread-1 and so on by default.
	Name string
	// Group is the creator's by default.
	Group *Group
	// Handler takes the thread's uncaught exception before its group's can.
	Handler Handler
	// StackSize, in bytes, counts only with [Options.Pthreads].
	StackSize uint64
}

const (
	minPriority  = 1
	normPriority = 5
	maxPriority  = 10
)

// Thread is a java.lang.Thread object.
//
// An attaching thread can be reached before its constructor has run. From HotSpot 21 most queries
// on it then fail with [ErrNullPointer], which is why they return an error.
type Thread struct {
	monitor   Monitor
	vm        *VM
	id        int64
	handler   Handler
	stackSize uint64

	name   atomic.Pointer[string]
	status atomic.Int32
	eetop  atomic.Pointer[Env]
	group  atomic.Pointer[Group]
	target atomic.Pointer[Runnable]

	priority                       atomic.Int32
	daemon, stillborn, interrupted atomic.Bool
	// raw marks an object whose field initializers have not run.
	raw atomic.Bool
	// detached marks an adopted thread that has ended.
	detached atomic.Bool
}

func (vm *VM) allocateThread(options ThreadOptions) *Thread {
	t := &Thread{vm: vm, id: vm.lastID.Add(1), handler: options.Handler, stackSize: options.StackSize}
	name := options.Name
	if name == "" {
		name = "Thread-" + strconv.FormatInt(vm.anonymous.Add(1)-1, 10)
	}
	t.name.Store(&name)
	t.priority.Store(normPriority)
	return t
}

// NewThread constructs a NEW thread, with the caller's daemon flag and priority. run may be nil.
func (e *Env) NewThread(options ThreadOptions, run Runnable) *Thread {
	t, g := e.vm.allocateThread(options), cmp.Or(options.Group, e.thread.group.Load(), e.vm.main)
	t.group.Store(g)
	if run != nil {
		t.target.Store(&run)
	}
	if !e.vm.holder {
		g.monitor.enter(e, "new.lock-group")
		e.At("new.add-unstarted")
		if g.unstarted++; e.vm.classpath {
			g.add(t)
		}
		e.pause()
		g.monitor.exit(e, "new.unlock-group")
	}
	e.At("new.inherit")
	t.daemon.Store(e.thread.daemon.Load())
	t.priority.Store(e.thread.priority.Load())
	return t
}

// Monitor is the Thread object's own monitor, which start, join and exit all take.
func (t *Thread) Monitor() *Monitor { return &t.monitor }

// ID is positive, and no other thread of the VM has it.
func (t *Thread) ID() int64 { return t.id }

// Name is the thread's name.
func (t *Thread) Name() string { return *t.name.Load() }

// SetName renames the thread, under its monitor.
func (t *Thread) SetName(e *Env, name string) {
	t.monitor.enter(e, "setName.lock")
	t.name.Store(&name)
	t.monitor.exit(e, "setName.unlock")
}

// Run calls the thread's Runnable on the caller. It starts nothing.
func (t *Thread) Run(e *Env) error {
	e.At("run.read-target")
	if err := t.checkHolder(); err != nil {
		return err
	}
	err := t.callTarget(e)
	if errors.Is(err, ErrThreadDeath) {
		e.At("run.rethrow")
		e.pendingStop.Store(true)
	}
	return err
}

func (t *Thread) callTarget(e *Env) error {
	if run := t.target.Load(); run != nil {
		return (*run)(e)
	}
	return nil
}

func (t *Thread) threadStatus() spec.ThreadStatus { return spec.ThreadStatus(t.status.Load()) }

func (t *Thread) setStatus(s spec.ThreadStatus) { t.status.Store(int32(s)) }

// checkHolder fails while the fields that live in Thread.holder have no storage. The group is
// among them, and is never null afterwards.
func (t *Thread) checkHolder() error {
	if t.vm.holder && t.group.Load() == nil {
		return ErrNullPointer
	}
	return nil
}

// IsAlive reports whether the thread has an OS thread.
func (t *Thread) IsAlive(e *Env) bool {
	e.At("isAlive.read")
	return t.alive()
}

func (t *Thread) alive() bool {
	switch {
	case t.detached.Load():
		return false
	case t.vm.classpath:
		return t.eetop.Load() != nil && t.group.Load() != nil
	case t.vm.jamvm:
		status := t.threadStatus()
		return status != spec.StatusNew && status != spec.StatusTerminated
	}
	return t.eetop.Load() != nil
}

// State is getState: [spec.New], [spec.Runnable] and so on.
func (t *Thread) State(e *Env) (spec.Value, error) {
	e.At("getState.read")
	err := t.checkHolder()
	return t.threadStatus().State(), err
}

// Group is getThreadGroup. It is nil once the thread has ended, and on some VMs a little earlier.
func (t *Thread) Group(e *Env) (*Group, error) {
	e.At("getThreadGroup.read")
	if err := t.checkHolder(); err != nil || t.vm.holder && t.threadStatus() == spec.StatusTerminated {
		return nil, err
	}
	return t.group.Load(), nil
}

// IsDaemon reports whether the thread is a daemon.
func (t *Thread) IsDaemon(e *Env) (bool, error) {
	e.At("isDaemon.read")
	err := t.checkHolder()
	return t.daemon.Load(), err
}

// SetDaemon refuses a thread that is alive. As in Java it takes no lock, and so can race with Start.
func (t *Thread) SetDaemon(e *Env, daemon bool) error {
	e.At("setDaemon.check")
	if t.alive() {
		return ErrIllegalThreadState
	}
	e.At("setDaemon.store")
	t.daemon.Store(daemon)
	return nil
}

// Priority is the thread's priority, from 1 to 10.
func (t *Thread) Priority(e *Env) (int, error) {
	e.At("getPriority.read")
	err := t.checkHolder()
	return int(t.priority.Load()), err
}

// SetPriority has no effect on a thread without a group. The OS is not told, as in HotSpot on Linux.
func (t *Thread) SetPriority(e *Env, priority int) error {
	if priority < minPriority || priority > maxPriority {
		e.At("setPriority.bad-value")
		return ErrIllegalArgument
	}
	e.At("setPriority.read-group")
	if err := t.checkHolder(); err != nil || t.group.Load() == nil {
		return err
	}
	e.At("setPriority.store")
	t.priority.Store(int32(priority))
	e.At("setPriority.store-native")
	t.priority.Store(int32(priority))
	return nil
}
