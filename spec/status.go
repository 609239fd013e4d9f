package spec

import (
	"slices"
	"strings"
)

// ThreadStatus is the threadStatus field of a Thread object, with HotSpot's numbers.
type ThreadStatus int32

// The values of threadStatus.
const (
	StatusNew          ThreadStatus = 0x000
	StatusTerminated   ThreadStatus = 0x002
	StatusRunnable     ThreadStatus = 0x005
	StatusSleeping     ThreadStatus = 0x0E1
	StatusWaiting      ThreadStatus = 0x191
	StatusWaitingTimed ThreadStatus = 0x1A1
	StatusParked       ThreadStatus = 0x291
	StatusParkedTimed  ThreadStatus = 0x2A1
	StatusBlocked      ThreadStatus = 0x401
)

var statuses = map[ThreadStatus]struct{ name, state Value }{
	StatusNew:          {New, New},
	StatusTerminated:   {Terminated, Terminated},
	StatusRunnable:     {Runnable, Runnable},
	StatusSleeping:     {"SLEEPING", TimedWaiting},
	StatusWaiting:      {"IN_OBJECT_WAIT", Waiting},
	StatusWaitingTimed: {"IN_OBJECT_WAIT_TIMED", TimedWaiting},
	StatusParked:       {"PARKED", Waiting},
	StatusParkedTimed:  {"PARKED_TIMED", TimedWaiting},
	StatusBlocked:      {"BLOCKED_ON_MONITOR_ENTER", Blocked},
}

// Value is the status's name, as protocols and claims spell it.
func (s ThreadStatus) Value() Value { return statuses[s].name }

// State is what getState makes of the status.
func (s ThreadStatus) State() Value { return statuses[s].state }

// StatusNamed is the inverse of [ThreadStatus.Value].
func StatusNamed(name Value) (ThreadStatus, bool) {
	for status, names := range statuses {
		if names.name == name {
			return status, true
		}
	}
	return 0, false
}

// OSState is the state of an OSThread. It drives the start handshake; getState never reads it.
type OSState int32

// The states of an OSThread. OSNone stands for there being no OSThread.
const (
	OSNone OSState = iota
	OSAllocated
	OSInitialized
	OSRunnable
	OSMonitorWait
	OSCondvarWait
	OSObjectWait
	OSSleeping
	OSZombie
)

var osStates = []Value{None, "ALLOCATED", "INITIALIZED", Runnable, "MONITOR_WAIT", "CONDVAR_WAIT", "OBJECT_WAIT", "SLEEPING", "ZOMBIE"}

// Value is the state's name, as protocols and claims spell it.
func (s OSState) Value() Value { return osStates[s] }

// VMState is the state of a JavaThread, which tells a safepoint whether to wait for the thread.
type VMState int32

// The states of a JavaThread. VMNone stands for there being no JavaThread.
const (
	VMNone VMState = iota
	VMNew
	VMInNative
	VMInVM
	VMInJava
	VMBlocked
)

var vmStates = []Value{None, "_thread_new", "_thread_in_native", "_thread_in_vm", "_thread_in_Java", "_thread_blocked"}

// Value is the state's name, as protocols and claims spell it.
func (s VMState) Value() Value { return vmStates[s] }

// nativeStates names the values of all three kinds of state.
var nativeStates = func() []Value {
	all := slices.Concat(osStates, vmStates)
	for _, names := range statuses {
		all = append(all, names.name)
	}
	return all
}()

// virtualStates are the values that only the state field of a virtual thread has.
var virtualStates = strings.Fields(`STARTED RUNNING PARKING PINNED TIMED_PARKING TIMED_PARKED TIMED_PINNED UNPARKED
	YIELDING YIELDED BLOCKING UNBLOCKED WAIT TIMED_WAIT`)
