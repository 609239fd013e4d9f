package impl

import (
	"cmp"
	"runtime"

	"example.com/threadlife/spec"
)

// AttachOptions describes a thread that comes into the VM from outside. The zero value is the default.
type AttachOptions struct {
	// Name is Thread-0, Thread-1 and so on by default.
	Name string
	// Group is main by default.
	Group  *Group
	Daemon bool
	// Handler takes the thread's uncaught exception before its group's can.
	Handler Handler
}

// Attach is AttachCurrentThread, a call of run, and DetachCurrentThread. An error from run is an
// uncaught exception. Attach itself fails with [ErrAttach] or [ErrClosed].
//
// The calling goroutine is locked to its OS thread meanwhile. If that thread is in the VM already,
// Attach only calls run, and returns its error.
func (vm *VM) Attach(options AttachOptions, run Runnable) error {
	return vm.enter(options, run, func(e *Env, g *Group) error {
		attach := e.attach
		if vm.jamvm {
			attach = e.attachToJamVM
		}
		if e.thread.raw.Store(true); !attach(g, options.Daemon) {
			return ErrAttach
		}
		e.exit(run(e))
		return nil
	})
}

// Adopt calls run as a thread that has been running all along, and returns its error. Unlike
// [VM.Attach] it takes no steps. The thread is in no group's books, and stays alive unless it calls
// [Env.Detach]: when run returns, it only stops holding up [Env.DestroyJavaVM].
func (vm *VM) Adopt(options AttachOptions, run Runnable) error {
	return vm.enter(options, run, func(e *Env, g *Group) error {
		t := e.thread
		e.adopted = true
		t.group.Store(g)
		t.daemon.Store(options.Daemon)
		t.eetop.Store(e)
		e.objectless.Store(false)
		e.show(states{spec.StatusRunnable, spec.OSRunnable, spec.VMInJava})
		vm.list.add(e, options.Daemon)
		err := run(e)
		e.transition(spec.VMInNative)
		if !options.Daemon {
			vm.list.uncount(vm)
		}
		return err
	})
}

func (vm *VM) enter(options AttachOptions, run Runnable, life func(*Env, *Group) error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if e := vm.Current(); e != nil {
		return run(e)
	}
	if vm.halted.Load() {
		return ErrClosed
	}
	e := vm.newEnv(vm.allocateThread(ThreadOptions{Name: options.Name, Handler: options.Handler}))
	e.objectless.Store(true)
	vm.admit(e)
	return e.live(func() error { return life(e, cmp.Or(options.Group, vm.main)) })
}

// attach never takes the Thread's monitor, so a Start can land in the middle of it.
func (e *Env) attach(g *Group, daemon bool) (attached bool) {
	t := e.thread
	e.At("attach.allocate")
	e.attaching.Store(true)
	e.transition(spec.VMInVM)
	e.setOS(spec.OSRunnable)
	e.enlist(daemon)

	e.At("attach.set-eetop")
	t.eetop.Store(e)
	e.At("attach.set-object")
	e.objectless.Store(false)
	constructed := e.construct(g)
	if daemon && (constructed || !e.vm.holder) {
		e.At("attach.set-daemon")
		t.daemon.Store(true)
	}
	if constructed && !e.vm.holder {
		e.enrol(g)
		constructed = !e.stoppedIn(e.At("attach.check-stop"))
	}
	if !constructed {
		e.abandon(daemon)
		return false
	}
	e.At("attach.mark-attached")
	e.attaching.Store(false)
	e.At("attach.set-status")
	t.setStatus(spec.StatusRunnable)
	e.At("attach.done")
	e.transition(spec.VMInNative)
	e.At("attach.call")
	e.transition(spec.VMInJava)
	return true
}

func (e *Env) enlist(daemon bool) {
	e.vm.threadsLock.lock(e, "attach.lock-threads")
	e.At("attach.list")
	e.vm.list.add(e, daemon)
	e.vm.threadsLock.unlock(e, "attach.unlock-threads")
}

// construct runs the Thread's constructor on the thread itself, and reports whether it returned.
func (e *Env) construct(g *Group) bool {
	if !e.vm.classpath {
		e.At("attach.init-fields")
	}
	e.thread.raw.Store(false)
	switch {
	case e.vm.holder:
		e.At("attach.set-holder")
	case e.vm.jamvm:
		e.constructOnJamVM(g)
	default:
		g.monitor.enter(e, "attach.lock-unstarted")
		e.At("attach.add-unstarted")
		g.unstarted++
		g.monitor.exit(e, "attach.unlock-unstarted")
		e.At("attach.set-group")
	}
	e.thread.group.Store(g)
	choice := e.At("attach.construct")
	return choice != spec.Fault && !e.stoppedIn(choice)
}

func (e *Env) enrol(g *Group) {
	g.monitor.enter(e, "attach.lock-group")
	e.At("attach.group-add")
	g.add(e.thread)
	e.pause()
	g.monitor.exit(e, "attach.unlock-group")
}

// abandon cleans up after a failed attach. The Thread object stays NEW and alive, with eetop dangling.
func (e *Env) abandon(daemon bool) {
	e.At("attach.fail")
	e.vm.threadsLock.lock(e, "attach.relock-threads")
	e.unlist("attach.unlist", daemon)
	e.vm.threadsLock.unlock(e, "attach.reunlock-threads")
	e.delete("attach.free")
}
