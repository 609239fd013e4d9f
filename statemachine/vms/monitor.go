package vms

import (
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// A thread that blocks shows it in all three kinds of state, and puts back what it found.
// An attaching thread therefore goes from NEW to BLOCKED and back to NEW.
const (
	saveStates    = "status = self.threadStatus; os = self.osState; jt = self.vmState; self.vmState = _thread_blocked; "
	restoreStates = "self.threadStatus = status; self.osState = os; self.vmState = jt"
	visible       = "self.kind != actor"
)

const (
	isWaiter = "w != self && w.waitingOn == t"
	wake     = "w.waitingOn = notified; w.threadStatus = BLOCKED_ON_MONITOR_ENTER"
)

// monitors is synchronized, wait and notify. Here t is the monitor's object.
func monitors() sm.Edit {
	return sm.Together(
		sm.Operation("monitorEnter", lock("monitor.enter", "ObjectMonitor::enter", monitor)),
		sm.Operation("monitorExit", unlock("monitor.exit", "ObjectMonitor::exit", monitor)),
		sm.Operation("contend",
			sm.Step("monitor.block", "JavaThreadBlockedOnMonitorEnterState", "The monitor was busy: save threadStatus and show BLOCKED.").
				Do(saveStates+"self.threadStatus = BLOCKED_ON_MONITOR_ENTER; self.osState = MONITOR_WAIT"),
			lock("monitor.acquire", "ObjectMonitor::EnterI", monitor),
			sm.Step("monitor.unblock", "JavaThreadBlockedOnMonitorEnterState", "Put the saved threadStatus back.").Do(restoreStates),
		),
		sm.Operation("holdsLock",
			sm.Step("holdsLock.read", "JVM_HoldsLock", "Ask whether the caller owns the monitor.").Do("return holds(t.monitor)"),
		),

		sm.Operation("wait",
			badTime("wait.bad-time", "JVM_MonitorWait"),
			sm.Call("wait.await", "await").Into("woke"),
			sm.Jump("woke == InterruptedException || woke == IllegalMonitorStateException", "return woke"),
		),
		// await is the wait of both wait and join. It yields why it woke, or an exception.
		sm.Operation("await",
			sm.Step("wait.set-status", "JVM_MonitorWait", "Show WAITING or TIMED_WAITING, before any check.").If(visible).
				Do(saveStates+"self.threadStatus = arg > 0 ? IN_OBJECT_WAIT_TIMED : IN_OBJECT_WAIT; self.osState = OBJECT_WAIT"),
			notOwner("wait.not-owner", "ObjectMonitor::wait").Do("result = IllegalMonitorStateException; goto wait.restore-status"),
			sm.Step("wait.check-interrupt", "ObjectMonitor::wait", "If the interrupt flag is set, clear it and throw.").
				When("self.interrupted", takeInterrupt+"; goto wait.restore-status"),
			sm.Step("wait.release", "ObjectMonitor::wait", "Join the wait set and release the monitor.").
				UnlocksAll(monitor).Do("self.waitingOn = t"),
			sm.Step("wait.park", "ObjectMonitor::wait", "Wake when notified, interrupted or out of time.").
				Await("self.waitingOn == notified || self.interrupted").
				When("self.waitingOn == notified", "self.waitingOn = none; result = notified").
				Do("self.waitingOn = none; result = InterruptedException").
				Or(spec.Timeout, "arg > 0 && self.waitingOn != notified", "self.waitingOn = none; result = timeout").
				Or(spec.Stopped, "self.stopQueued && self.waitingOn != notified", deliverStop+"; self.waitingOn = none; result = InterruptedException").
				Or(spec.Fault, "self.spuriousFault && self.waitingOn != notified", "self.spuriousFault = false; self.waitingOn = none; result = spurious"),
			lock("wait.relock", "ObjectMonitor::wait", monitor),
			sm.Step("wait.recheck-interrupt", "ObjectMonitor::wait", "Unless notified, throw if the interrupt flag is set.").
				If("result != notified").When("self.interrupted", takeInterrupt),
			sm.Step("wait.restore-status", "JVM_MonitorWait", "Put the saved threadStatus back.").If(visible).Do(restoreStates),
		),

		sm.Operation("notify",
			notOwner("notify.not-owner", "ObjectMonitor::notify").Do("return IllegalMonitorStateException"),
			sm.Step("notify.wake", "ObjectMonitor::notify", "Wake any one waiter, and show it as BLOCKED.").Pick(isWaiter, wake),
		),
		sm.Operation("notifyAll",
			notOwner("notifyAll.not-owner", "ObjectMonitor::notifyAll").Do("return IllegalMonitorStateException"),
			sm.Call("notifyAll.wake-all", "wakeAll"),
		),
		// Counting the waiters unrolls the loop, so that the compiler can see that it ends.
		sm.Operation("wakeAll",
			sm.Jump("true", "n = 0"),
			sm.Step("notifyAll.wake", "ObjectMonitor::notifyAll", "Wake the next waiter, if one is left, and show it as BLOCKED.").
				If("n < callers").Pick(isWaiter, wake+"; n = n + 1; goto notifyAll.wake"),
		),
	)
}

func notOwner(name spec.StepName, function string) sm.Line {
	return sm.Step(name, function, "Throw, as the caller does not own the monitor.").If("!holds(t.monitor)")
}

func badTime(name spec.StepName, function string) sm.Line {
	return sm.Step(name, function, "Refuse a negative time.").If("arg < 0").Do("return IllegalArgumentException")
}
