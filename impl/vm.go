package impl

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"example.com/threadlife/impl/internal/osthread"
	"example.com/threadlife/spec"
)

// Options configures a [VM]. The zero value is the default.
type Options struct {
	// Hook, if set, is called before every step.
	Hook Hook
	// Mutations are deliberate defects, from [Mutations].
	Mutations []spec.Mutation
	// Pthreads makes threads with pthread_create, which honours a stack size and can really fail.
	// It needs cgo, on Linux or macOS.
	Pthreads bool
	// DefaultHandler takes the uncaught exceptions that no other handler does. By default they
	// are printed on standard error.
	DefaultHandler Handler
}

// Hook is called on a thread that is about to take a step, and may hold it there. It must not
// call into the VM but for names and snapshots.
//
// It returns the way to take the step, or "" to leave that to the VM:
//   - [spec.Fault] fails a thread's creation or an attach, wakes a wait for no reason, or makes a lock of the VM busy.
//   - [spec.Timeout] ends a timed wait.
//   - A thread's name picks the waiter to notify, or the next shutdown hook.
//   - [spec.Late] and [spec.Stopped] say when a stop arrives.
type Hook func(Point) spec.Choice

// Point is a place just before a step.
type Point struct {
	Env  *Env
	Step spec.StepName
	// Target is the thread that the call is about, at start.create and interrupt.check-blocker.
	Target *Thread
}

// VM is one virtual machine's threads. Its methods are safe for concurrent use.
type VM struct {
	dialect
	defects
	name    spec.VM
	options Options
	main    *Group
	// spins says that a wait may be brief: there is a second processor, and no hook holds threads up.
	spins bool

	threadsLock, throttleLock, exitLock lock
	list                                threadList
	lastID, anonymous, osThreads        atomic.Int64
	sleepers                            queue
	// crash is what would have crashed a real JamVM, or nil.
	crash    atomic.Pointer[spec.Value]
	shutdown shutdown

	// halted freezes each thread at its next point, and closed unwinds it from there.
	halted, closed atomic.Bool
	destroyer      atomic.Pointer[Env]

	mu    sync.Mutex
	envs  []*Env // of the OS threads that are in the VM, or on their way in
	empty sync.Cond
}

// NewVM makes a VM that behaves as the named one does.
func NewVM(name spec.VM, options Options) (*VM, error) {
	if _, err := spec.ParseVM(string(name)); err != nil {
		return nil, err
	}
	if options.Pthreads && !osthread.HasPthreads {
		return nil, fmt.Errorf("%w: pthreads need a build with cgo, on Linux or macOS", errors.ErrUnsupported)
	}
	defects, err := defectsOf(name, options.Mutations)
	if err != nil {
		return nil, err
	}
	vm := &VM{dialect: dialectOf(name), defects: defects, name: name, options: options}
	vm.spins = options.Hook == nil && runtime.GOMAXPROCS(0) > 1
	vm.main, vm.empty.L = vm.NewGroup("main", nil), &vm.mu
	return vm, nil
}

// Close stops the VM wherever it is, and returns once all its threads have left it. Each unwinds,
// as by a panic, from the call that it is in or the next that it makes; Close waits for a thread
// that makes none. It must not be called on a thread of the VM.
func (vm *VM) Close() {
	vm.closed.Store(true)
	vm.halted.Store(true)
	vm.mu.Lock()
	defer vm.mu.Unlock()
	for _, e := range vm.envs {
		e.parker.unpark()
	}
	for len(vm.envs) > 0 {
		vm.empty.Wait()
	}
}

// Envs lists the OS threads that are in the VM, from just before their creation or attach until
// their last step.
func (vm *VM) Envs() []*Env {
	vm.mu.Lock()
	defer vm.mu.Unlock()
	return slices.Clone(vm.envs)
}

// Current returns the Env of the calling OS thread, or nil if it has none. It is JNI's GetEnv.
func (vm *VM) Current() *Env {
	id := osthread.ID()
	vm.mu.Lock()
	defer vm.mu.Unlock()
	if i := slices.IndexFunc(vm.envs, func(e *Env) bool { return e.osID.Load() == id }); i >= 0 {
		return vm.envs[i]
	}
	return nil
}

func (vm *VM) admit(e *Env) {
	vm.mu.Lock()
	defer vm.mu.Unlock()
	vm.envs = append(vm.envs, e)
}

func (vm *VM) dismiss(e *Env) {
	vm.mu.Lock()
	defer vm.mu.Unlock()
	if vm.envs, _ = without(vm.envs, e); len(vm.envs) == 0 {
		vm.empty.Broadcast()
	}
}

// without removes the first x, and reports whether there was one.
func without[T comparable](list []T, x T) ([]T, bool) {
	if i := slices.Index(list, x); i >= 0 {
		return slices.Delete(list, i, i+1), true
	}
	return list, false
}
