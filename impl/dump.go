package impl

import (
	"fmt"
	"strings"

	"example.com/threadlife/spec"
)

// jstack's words for what an OSThread is doing, and for why a thread is not runnable.
var (
	activities = map[spec.OSState]string{
		spec.OSAllocated: "allocated", spec.OSInitialized: "initialized", spec.OSRunnable: "runnable",
		spec.OSMonitorWait: "waiting for monitor entry", spec.OSCondvarWait: "waiting on condition",
		spec.OSObjectWait: "in Object.wait()", spec.OSSleeping: "sleeping", spec.OSZombie: "zombie",
	}
	reasons = map[spec.ThreadStatus]string{
		spec.StatusSleeping: " (sleeping)", spec.StatusParked: " (parking)", spec.StatusParkedTimed: " (parking)",
		spec.StatusWaiting: " (on object monitor)", spec.StatusWaitingTimed: " (on object monitor)",
		spec.StatusBlocked: " (on object monitor)",
	}
)

// Dump describes each thread on the thread list as jstack does, with all three kinds of state.
// JamVM has only the first. Any goroutine may call it, and it stops no thread.
func (vm *VM) Dump() string {
	var b strings.Builder
	fmt.Fprintf(&b, "Full thread dump threadlife (%s):\n", vm.name)
	for _, e := range vm.list.snapshot() {
		t, native := e.thread.Snapshot(), e.Snapshot()
		fmt.Fprintf(&b, "\n%q #%d", e.Name(), e.thread.id)
		if t.Daemon {
			b.WriteString(" daemon")
		}
		fmt.Fprintf(&b, " prio=%d nid=%#x", t.Priority, native.OSThreadID)
		if !vm.jamvm {
			b.WriteString(" " + activities[native.OSState])
		}
		fmt.Fprintf(&b, "\n   java.lang.Thread.State: %s%s\n", t.Status.State(), reasons[t.Status])
		fmt.Fprintf(&b, "   threadStatus: %s (%#x)\n", t.Status.Value(), int32(t.Status))
		if !vm.jamvm {
			fmt.Fprintf(&b, "   OSThread state: %s\n   JavaThread state: %s\n", native.OSState.Value(), native.VMState.Value())
		}
	}
	return b.String()
}
