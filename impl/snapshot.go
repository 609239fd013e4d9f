package impl

import (
	"cmp"
	"slices"

	"example.com/threadlife/spec"
)

// Snapshots take no step and no lock of the VM. They read one field after another, so the fields
// agree with each other only while every thread is held in the hook, is blocked or has ended.

// ThreadSnapshot is the fields of a Thread object.
type ThreadSnapshot struct {
	Status spec.ThreadStatus
	// Eetop is the record that the object points at, even if that has been freed.
	Eetop    *Env
	Group    *Group
	Priority int
	// Alive and Interrupted are what IsAlive and IsInterrupted would say.
	Alive, Interrupted bool
	Daemon, Stillborn  bool
}

// Snapshot reads the thread's fields.
func (t *Thread) Snapshot() ThreadSnapshot {
	native := t.native()
	return ThreadSnapshot{
		Status: t.threadStatus(), Eetop: t.eetop.Load(), Group: t.group.Load(), Priority: int(t.priority.Load()),
		Alive: t.alive(), Daemon: t.daemon.Load(), Stillborn: t.stillborn.Load(),
		Interrupted: t.interrupted.Load() || native != nil && native.interrupted.Load(),
	}
}

// EnvSnapshot is the fields of a JavaThread and its OSThread.
type EnvSnapshot struct {
	// OSThreadID is the kernel's id of the thread, or 0 until that has begun.
	OSThreadID int64
	OSState    spec.OSState
	VMState    spec.VMState

	Listed, Attaching, Exiting                 bool
	Permit, Suspended, PendingStop, StopQueued bool
	Freed, UsedAfterFree                       bool

	// Blocked says that the thread cannot go on until another wakes it. If two snapshots are Blocked
	// and have the same Wakeups, it was blocked all the time between them.
	Blocked bool
	Wakeups uint64
}

// Snapshot reads the record's fields. Any goroutine may call it.
func (e *Env) Snapshot() EnvSnapshot {
	s := EnvSnapshot{
		OSThreadID: e.osID.Load(), OSState: e.os(), VMState: e.state(),
		Listed: e.listed.Load(), Attaching: e.attaching.Load(), Exiting: e.exiting.Load(),
		Permit:    e.permit.Load(),
		Suspended: e.suspended.Load(), PendingStop: e.pendingStop.Load(), StopQueued: e.stopQueued.Load(),
		Freed: e.freed.Load(), UsedAfterFree: e.usedAfterFree.Load(),
	}
	s.Blocked, s.Wakeups = e.parker.blocked()
	return s
}

// GroupSnapshot is a group's books.
type GroupSnapshot struct {
	Members   []*Thread
	Unstarted int
}

// Snapshot reads the books. The caller holds the group's monitor, or else no thread is running.
func (g *Group) Snapshot() GroupSnapshot { return GroupSnapshot{slices.Clone(g.members), g.unstarted} }

// VMSnapshot is the state that a VM's threads share.
type VMSnapshot struct {
	NonDaemons int
	// ThreadsLock is the owner of Threads_lock, or nil.
	ThreadsLock *Env
	// Crash names the last race that would have crashed a real JamVM, and is none if there has been none.
	Crash spec.Value
}

// Snapshot reads the VM's fields.
func (vm *VM) Snapshot() VMSnapshot {
	vm.list.mu.Lock()
	defer vm.list.mu.Unlock()
	return VMSnapshot{vm.list.nonDaemons, vm.threadsLock.owner.Load(), *cmp.Or(vm.crash.Load(), new(spec.None))}
}

// Owner is the thread that holds the monitor, or nil.
func (m *Monitor) Owner() *Env { return m.mutex.owner.Load() }
