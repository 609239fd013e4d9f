// Package run runs scenarios on a thread implementation, and records what happens.
//
// An implementation is a [Runtime]; [Impl] is the one for package impl. [Trials] interprets a
// scenario on it again and again, for trial.Judge to hold to the model and the contract.
// docs/runtimes.md shows how to write another.
package run

import "example.com/threadlife/spec"

// Factory makes a fresh runtime for one trial. It constructs the program's platform threads but
// for the Deferred ones, and starts nothing. An error that wraps [errors.ErrUnsupported] says that
// the runtime lacks something that the program needs.
type Factory func(Program) (Runtime, error)

// Program is a scenario, with its code made callable.
type Program struct {
	Scenario *spec.Scenario
	// Threads follows Scenario.Threads.
	Threads []Thread
	// GroupHandler and DefaultHandler are nil unless the scenario declares them.
	GroupHandler, DefaultHandler Code
}

// Thread is a declared thread or actor. The runtime may inject the faults that it declares.
type Thread struct {
	*spec.Thread
	// Run is its run(), and OnUncaught its own handler, or nil.
	Run, OnUncaught Code
	// Exposed is for an attached thread. The runtime may call it in mid-attach, to say that others
	// can make calls on the thread from now on, or never can. By default they can once Run is called.
	Exposed func(bool)
}

// Code runs a block of the scenario on the caller's thread. It yields ok, or what it threw.
type Code func(Caller) spec.Value

// Runtime is one instance of a thread implementation. Its methods are called concurrently.
type Runtime interface {
	// Enter runs an actor or an attached thread on the calling goroutine. It returns ok when an
	// actor's Run has, or when an attached thread has detached, and JNI_ERR if the attach fails.
	// One actor, trial.Observer, is not in the program.
	Enter(Thread) spec.Value
	// Live lists the threads that are running, in a steady order: each actor and attached thread
	// while it is in Enter, and any other from inside its start until the last step of its exit.
	Live() []Live
	// Close ends every thread and waits for it. Their calls, pending or later, do not return: they
	// panic and are recovered, or call runtime.Goexit.
	Close()
}

// Exiter is a [Runtime] whose callers also have systemExit, runtimeHalt, addShutdownHook and
// removeShutdownHook, and detach, which ends an actor for those who join it. A call that ends the VM
// yields ok to the one caller that did so. Any other runtime is given no scenario that needs these.
type Exiter interface {
	Runtime
	// Exits only marks the type.
	Exits()
}

// Live is a running thread.
type Live struct {
	Name string
	// Blocked says that only another thread can wake it. That thread clears it, before going on.
	Blocked bool
	// Wakeups counts the times that it has ceased to be Blocked.
	Wakeups uint64
}

// Caller is a thread of a [Runtime], for use on that thread.
type Caller interface {
	Name() string
	// Call makes a call, and yields its value, ok, or the simple name of its exception. Any
	// positive timeout may be shortened at will. The calls are those of docs/formats.md.
	Call(spec.Call) spec.Value
	// Poll waits while the thread is suspended. It yields ThreadDeath if the thread has been
	// stopped, and else ok.
	Poll() spec.Value
}
