package run

import (
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"

	"example.com/threadlife/impl"
	"example.com/threadlife/spec"
)

// Impl runs scenarios on package impl. Each trial has its own timing, and some have the faults
// that the scenario declares. It fails for a mutation that impl does not support.
func Impl(vm spec.VM, mutations ...spec.Mutation) (Factory, error) {
	if _, err := impl.NewVM(vm, impl.Options{Mutations: mutations}); err != nil {
		return nil, err
	}
	return func(p Program) (Runtime, error) {
		s := newShaker(p.Scenario)
		r, err := newImplRuntime(p, vm, mutations, s.hook)
		return shakenRuntime{r, s}, err
	}, nil
}

type shakenRuntime struct {
	*implRuntime
	*shaker
}

type implRuntime struct {
	vm      *impl.VM
	group   *impl.Group
	threads map[string]*implThread
	locks   map[string]*impl.Monitor
}

type implThread struct {
	Thread
	object atomic.Pointer[impl.Thread]
}

// builder is the actor that constructs a program's threads. No scenario can declare it.
const builder = "$new"

func newImplRuntime(p Program, vm spec.VM, mutations []spec.Mutation, hook impl.Hook) (_ *implRuntime, err error) {
	r := &implRuntime{threads: map[string]*implThread{}, locks: map[string]*impl.Monitor{}}
	for _, t := range p.Threads {
		if t.Kind == spec.Virtual || t.Service {
			return nil, unsupported(fmt.Sprintf("%s: the Go implementation has no virtual or service threads, and %s is one", p.Scenario.Name, t.Name))
		}
		if vm == spec.JamVMOpenJDK && t.Kind == spec.Attached && !t.ViaJVMTI {
			t.Exposed(false) // it is in no group, and never will be
		}
		r.threads[t.Name] = &implThread{Thread: t}
	}
	options := impl.Options{Mutations: mutations, DefaultHandler: func(*impl.Env, error) {}}
	if p.DefaultHandler != nil {
		options.DefaultHandler = r.handler(p.DefaultHandler)
	}
	locksGroup := false
	p.Scenario.Walk(func(st *spec.Statement) {
		locksGroup = locksGroup || st.Kind == spec.Synchronized && st.Call.Target == string(spec.Group)
	})
	options.Hook = func(at impl.Point) spec.Choice {
		t := r.threads[at.Env.Name()]
		if t == nil {
			return ""
		}
		if t.Kind == spec.Attached {
			r.expose(t, at)
		}
		// On JamVM the model leaves that lock out, unless the scenario's own code can hold it.
		if at.Step == "attach.lock-unstarted" && vm.Release() == 0 && !locksGroup {
			return "omitted"
		}
		return hook(at)
	}
	if r.vm, err = impl.NewVM(vm, options); err != nil {
		return nil, err
	}
	r.group = r.vm.NewGroup(string(spec.Group), r.handler(p.GroupHandler))
	r.locks[string(spec.Group)] = r.group.Monitor()
	for _, name := range p.Scenario.Locks {
		r.locks[name] = new(impl.Monitor)
	}
	return r, r.vm.Adopt(impl.AttachOptions{Name: builder}, func(e *impl.Env) error { return r.build(e, p.Threads) })
}

// unsupported is an [errors.ErrUnsupported] in words of its own.
type unsupported string

func (u unsupported) Error() string { return string(u) }

func (unsupported) Unwrap() error { return errors.ErrUnsupported }

func (r *implRuntime) build(e *impl.Env, threads []Thread) (err error) {
	for _, t := range threads {
		if t.Kind != spec.Platform || t.Deferred {
			continue
		}
		object := r.construct(e, r.threads[t.Name])
		if err = errors.Join(err, object.SetDaemon(e, t.Daemon)); t.Hook {
			err = errors.Join(err, r.vm.AddShutdownHook(object))
		}
	}
	return err
}

func (r *implRuntime) construct(e *impl.Env, t *implThread) *impl.Thread {
	options := impl.ThreadOptions{Name: t.Name, Group: r.group, Handler: r.handler(t.OnUncaught)}
	t.object.Store(e.NewThread(options, r.runnable(t.Run)))
	return t.object.Load()
}

// expose hands an attaching thread to the others at the first point after its route could have.
func (r *implRuntime) expose(t *implThread, at impl.Point) {
	object := at.Env.Thread()
	if object == nil {
		return
	}
	t.object.Store(object)
	switch {
	case t.ViaJVMTI:
		t.Exposed(true)
	case at.Step == "attach.relock-threads": // its attach has failed before it joined a group
		t.Exposed(false)
	case at.Step == "attach.unlock-group", at.Step == "attach.set-status":
		t.Exposed(true)
	}
}

func (r *implRuntime) runnable(code Code) impl.Runnable {
	return func(e *impl.Env) error {
		if thrown := code(implCaller{e, r}); thrown != spec.OK {
			return impl.Exception(thrown)
		}
		return nil
	}
}

func (r *implRuntime) handler(code Code) impl.Handler {
	if code == nil {
		return nil
	}
	return func(e *impl.Env, _ error) { code(implCaller{e, r}) }
}

func (r *implRuntime) Enter(t Thread) spec.Value {
	options := impl.AttachOptions{Name: t.Name, Daemon: t.Daemon, Handler: r.handler(t.OnUncaught)}
	if t.Kind == spec.Attached {
		// The OS thread ends with the goroutine, so that no thread started later has its id.
		runtime.LockOSThread()
		options.Group = r.group
		return outcomeOf(r.vm.Attach(options, r.runnable(t.Run)))
	}
	return outcomeOf(r.vm.Adopt(options, func(e *impl.Env) error {
		if actor := r.threads[t.Name]; actor != nil {
			actor.object.Store(e.Thread())
		}
		t.Run(implCaller{e, r})
		return nil
	}))
}

func (r *implRuntime) Live() (live []Live) {
	for _, e := range r.vm.Envs() {
		s := e.Snapshot()
		live = append(live, Live{e.Name(), s.Blocked, s.Wakeups})
	}
	return live
}

func (r *implRuntime) Exits() {}

func (r *implRuntime) Close() { r.vm.Close() }

func (r *implRuntime) thread(name string) *impl.Thread {
	if t := r.threads[name]; t != nil {
		return t.object.Load()
	}
	return nil
}

func (r *implRuntime) monitor(name string) *impl.Monitor {
	if t := r.thread(name); t != nil {
		return t.Monitor()
	}
	return r.locks[name]
}
