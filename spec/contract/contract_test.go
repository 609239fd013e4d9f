package contract_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/threadlife/check/linear"
	"example.com/threadlife/spec"
	"example.com/threadlife/spec/contract"
)

// script makes a history from events in order, separated by commas. "a start t ok" is a whole call,
// "a start t (" begins one and "a start t ) ok" ends it. An argument follows its op after a colon.
// The actors a and b are running, v is virtual and h is a hook.
func script(vm spec.VM, events string) *spec.History {
	h := &spec.History{VM: vm, Threads: map[string]spec.ThreadInfo{"a": {Running: true}, "v": {Virtual: true}}}
	if strings.Contains(", "+events, ", b ") {
		h.Threads["b"] = spec.ThreadInfo{Running: true}
	}
	if strings.Contains(events, "h body") {
		h.Threads["h"] = spec.ThreadInfo{Hook: true}
	}
	open := map[string]int{}
	for i, event := range strings.Split(events, ",") {
		words, now := strings.Fields(event), int64(2*i+1)
		op, arg, _ := strings.Cut(words[1], ":")
		key := strings.Join(words[:3], " ")
		if words[3] != ")" {
			open[key] = len(h.Records)
			h.Records = append(h.Records, spec.Record{Actor: words[0], Op: spec.Op(op), Arg: spec.Value(arg), Thread: words[2], Call: now, Return: spec.Pending})
		}
		if r := &h.Records[open[key]]; words[3] != "(" {
			r.Return, r.Result = now+1, spec.Value(words[len(words)-1])
		}
	}
	return h
}

const (
	running = "a start t ok, t body t (, "
	ended   = "a start t ok, t body t ok, a join t ok, "
	twoWait = running + "a monitorEnter m ok, a wait m (, t monitorEnter m ok, t wait m (, b monitorEnter m ok, "
	itse    = "IllegalThreadStateException"
)

// Each history is legal on the VMs listed, and illegal on the others.
var rules = []struct{ name, legalOn, events string }{
	{"alive and NEW", "8 11 17 21 25 classpath", "a start t (, b isAlive t true, b getState t NEW, a start t ) ok"},
	{"NEW after start", "", "a start t ok, a getState t NEW"},
	{"TERMINATED and alive", "8 11 17 21 25", "a start t ok, t body t ok, a getState t TERMINATED, a isAlive t true"},
	{"TERMINATED and alive, under the monitor", "openjdk", "a start t ok, t body t ok, a monitorEnter t ok, a getState t TERMINATED, a isAlive t true"},
	{"not alive, then RUNNABLE", "classpath", "a start t ok, t body t ok, a isAlive t false, a getState t RUNNABLE"},
	{"null group, then RUNNABLE", "8 11 17 classpath", "a start t ok, t body t ok, a getThreadGroup t null, a getState t RUNNABLE"},
	{"two starts", "", "a start t (, b start t ok, a start t ) ok"},
	{"the loser reads NEW", "", "a start t (, b start t " + itse + ", b getState t NEW, a start t ) ok"},
	{"the virtual loser reads NEW", "all", "a start v (, b start v " + itse + ", b getState v NEW, a start v ) ok"},
	{"refused while attaching", "8 11 17 21 25 classpath", "t attach t (, a start t " + itse + ", a getState t NEW, t attach t ) ok"},
	{"an attached thread is started", "openjdk", "t attach t (, a start t ok, t attach t ) ok"},
	{"retry after a failed start", "8 11 17 21 25 classpath", "a start t OutOfMemoryError, a start t ok"},
	{"run twice", "", "a start t ok, t body t ok, t body t ok"},
	{"run unstarted", "", "t body t ok"},
	{"join returns early", "classpath", running + "a join t ok, t body t ) ok"},
	{"dead without running", "", "a start t ok, a isAlive t false"},
	{"stillborn", "8 11 17", "a stop t ok, a start t ok, a isAlive t false"},
	{"stop returns before it interrupts", "8 11 classpath openjdk", running + "a stop t ok, t interrupted t false"},
	{"ThreadDeath from nowhere", "", running + "t body t ) ThreadDeath"},
	{"WAITING for no reason", "", running + "a getState t WAITING"},
	{"TIMED_WAITING in sleep", "all", running + "t sleep:5 t (, a getState t TIMED_WAITING, t sleep:5 t ) ok"},
	{"a call from outside the body", "", ended + "t isAlive t false"},
	{"an early interrupt is kept", "17 21 25", "a interrupt t ok, " + running + "t interrupted t true"},
	{"an early interrupt is lost", "8 11 classpath openjdk", "a interrupt t ok, " + running + "t interrupted t false"},
	{"sleep ignores an interrupt", "", "b interrupt a ok, a sleep:0 a ok"},
	{"one interrupt is taken twice", "", "b interrupt a ok, a sleep:1 a InterruptedException, a interrupted a true"},
	{"two in one monitor", "", "a monitorEnter m ok, b monitorEnter m ok"},
	{"wait lets another in", "all", "a monitorEnter m ok, a wait m (, b monitorEnter m ok, b monitorExit m ok, a wait m ) ok, a holdsLock m true"},
	{"notify without the monitor", "", "a notify m ok"},
	{"a call while suspended", "classpath openjdk", running + "a suspend t ok, t yield t ok"},
	{"suspend is gone", "25", "a suspend t NoSuchMethodError"},
	{"setDaemon on a live thread", "", running + "a setDaemon:true t ok"},
	{"setPriority after the end", "21 25 classpath openjdk", ended + "a setPriority:3 t ok, a getPriority t 3"},
	{"the priority is inherited", "", running + "t setPriority:3 t ok, t new u ok, a getPriority u 5"},
	{"a live thread is not counted", "", running + "a activeCount group 0"},
	{"a dead thread is counted", "classpath", ended + "a activeCount group 1"},
	{"the phantom entry", "8 11 17", "t attach t (, a start t (, t attach t ) ok, t detach t (, a start t ) " + itse + ", t detach t ) ok, a activeCount group 1"},
	{"a handler with no exception", "", "a start t ok, t body t ok, t uncaughtException:default t ok"},
	{"the VM ends under a user thread", "", running + "a destroyJavaVM a ok"},
	{"a hook runs", "all", "a destroyJavaVM a (, h body h ok, a destroyJavaVM a ) ok"},
	{"a hook runs early", "", "h body h ok, a destroyJavaVM a ok"},
	{"a join is rightly blocked", "all", running + "a join t (, b isAlive t true"},
	{"a join misses the end", "openjdk", running + "a join t (, t body t ) ok, b getState t TERMINATED, b isAlive t false"},
	{"a join waits for the monitor", "all", "b monitorEnter t ok, a join t ("},
	{"a wait misses a notify", "", "a monitorEnter m ok, a wait m (, b monitorEnter m ok, b notify m ok, b monitorExit m ok"},
	{"a park misses its permit", "", "b unpark a ok, a park a ("},
	{"a start that never returns may count, if the VM exits", "all", "c start v (, v body v ok, a destroyJavaVM a ok"},

	// What must finish.
	{"a start hangs", "", "a start t (, t body t ok"},
	{"a start waits for the group", "8 11 17 classpath openjdk", "b monitorEnter group ok, a start t ("},
	{"a start waits for the monitor", "all", "b monitorEnter t ok, a start t ("},
	{"a query hangs", "", "a getState t ("},
	{"a monitorExit hangs", "", "a monitorEnter m ok, a monitorExit m ("},
	{"a timed park hangs", "", "a parkNanos:5 a ("},
	{"a timed join hangs", "", running + "a join:5 t ("},
	{"a timed wait waits for its monitor", "all", "a monitorEnter m ok, a wait:5 m (, b monitorEnter m ok"},
	{"a wait without the monitor hangs", "", "a wait m ("},
	{"a suspended sleeper stays", "8 11 17", running + "t sleep:5 t (, a suspend t ok"},
	{"one notify wakes one of two", "all", twoWait + "b notify m ok, b monitorExit m ok, t wait m ) ok, t monitorExit m ok"},
	{"two notifies wake one of two", "", twoWait + "b notify m ok, b notify m ok, b monitorExit m ok, t wait m ) ok, t monitorExit m ok"},
	{"a notify is spent on a waiter that has gone", "", twoWait + "b monitorExit m ok, t wait m ) ok, t notify m ok, t monitorExit m ok"},
	{"an exit wakes nobody", "", running + "a monitorEnter t ok, a wait t (, t body t ) ok"},
	{"a started thread never runs", "", "a start t ok, a join t ("},
	{"an exit hangs", "", "a start t ok, t body t ok, e isAlive t true"},
	{"an exit is seen in passing", "all", "a start t ok, t body t ok, e isAlive t true, b isAlive t false"},
	{"an exit waits for its monitor", "all", "a monitorEnter t ok, a start t ok, t body t ok, e isAlive t true"},
	{"an exit hangs under a join", "openjdk", "a start t ok, t body t ok, a join t ("},
	{"a detach hangs", "", "t attach t ok, t detach t ("},
	{"an attach hangs", "", "t attach t ("},

	// The VM's exit.
	{"destroy waits for a user thread", "all", running + "t park t (, a destroyJavaVM a ("},
	{"destroy waits for a daemon", "", "a setDaemon:true t ok, " + running + "t park t (, a destroyJavaVM a ("},
	{"destroy waits for a wrong count", "all", "c setDaemon:true t (, a start t ok, c setDaemon:true t ) ok, t body t ok, a destroyJavaVM a ("},
	{"destroy waits for a hook", "all", "a destroyJavaVM a (, h body h ("},
	{"destroy hangs after its hook", "openjdk", "a destroyJavaVM a (, h body h ok"},
	{"a hook runs under a user thread", "", running + "a destroyJavaVM a (, h body h ok, t body t ) ok, a destroyJavaVM a ) ok"},
	{"the VM ends under a thread that is started late", "", running + "a destroyJavaVM a (, t start u ok, t body t ) ok, u body u (, a destroyJavaVM a ) ok"},
	{"the VM ends under a daemon made a user thread", "", "a setDaemon:true t ok, a setDaemon:false t ok, " + running + "a destroyJavaVM a ok"},

	// Hooks and System.exit.
	{"a hook is added twice", "", "a addShutdownHook t ok, a addShutdownHook t ok"},
	{"a hook is added, and removed once", "all", "a addShutdownHook t ok, a removeShutdownHook t true, a removeShutdownHook t false"},
	{"a live thread becomes a hook", "", running + "a addShutdownHook t ok"},
	{"too late before any shutdown", "", "a addShutdownHook t IllegalStateException"},
	{"too late during a shutdown", "all", "b systemExit:0 b (, a addShutdownHook t IllegalStateException, b systemExit:0 b ) ok"},
	{"a hook is added while another runs", "", "b systemExit:0 b (, h body h (, a addShutdownHook t ok"},
	{"a hook that was removed runs", "", "a removeShutdownHook h true, a systemExit:0 a (, h body h ok, a systemExit:0 a ) ok"},
	{"an exit does not wait for its hook", "classpath", "a systemExit:0 a (, h body h (, a systemExit:0 a ) ok"},
	{"an exit does not wait for a user thread", "all", running + "a systemExit:0 a ok"},
	{"a halt runs a hook", "", "a runtimeHalt:0 a (, h body h ok, a runtimeHalt:0 a ) ok"},
	{"an exit hangs with no hook", "", "a systemExit:0 a ("},
	{"an exit from a hook hangs", "all", "a systemExit:0 a (, h body h (, h systemExit:1 h ("},

	// One actor.
	{"another actor attaches", "", "a attach t ok, t detach t ok"},
	{"a call outlasts its body", "", running + "t sleep:1 t (, t body t ) ok, t sleep:1 t ) ok"},
	{"calls inside run()", "all", "a run t (, a yield a ok, a run t ) ok"},
	{"a body keeps a monitor", "", running + "t monitorEnter m ok, t body t ) ok"},

	// States.
	{"RUNNABLE as a wait begins", "all", running + "t monitorEnter m ok, t wait m (, a getState t RUNNABLE"},
	{"RUNNABLE while a third holds the monitor", "classpath openjdk", running + "t monitorEnter m ok, t wait m (, b monitorEnter m ok, a getState t RUNNABLE"},
	{"RUNNABLE again in a park that never ends", "classpath openjdk", running + "t park t (, a getState t WAITING, a getState t RUNNABLE"},
}

func TestRules(t *testing.T) {
	for _, rule := range rules {
		for _, vm := range spec.VMs() {
			short := strings.TrimPrefix(strings.TrimPrefix(string(vm), "hotspot"), "jamvm-")
			want := spec.Fail
			if rule.legalOn == "all" || strings.Contains(" "+rule.legalOn+" ", " "+short+" ") {
				want = spec.Pass
			}
			if r := linear.Check(t.Context(), script(vm, rule.events), linear.Options{}); r.Verdict != want {
				t.Errorf("%s on %s: %s, want %s %v", rule.name, vm, r.Verdict, want, r.Findings)
			}
		}
	}
}

func TestAtomicRefusesTheWindowsOnly(t *testing.T) {
	for events, want := range map[string]spec.Verdict{
		rules[0].events: spec.Fail,
		rules[2].events: spec.Fail,
		"a start t (, b getState t NEW, b isAlive t true, a start t ) ok, t body t ok, a join t ok, b getState t TERMINATED": spec.Pass,
	} {
		if r := linear.Check(t.Context(), script(spec.HotSpot8, events), linear.Options{Contract: contract.Atomic}); r.Verdict != want {
			t.Errorf("%s: %s, want %s", events, r.Verdict, want)
		}
	}
}

func ExampleParts() {
	h := script(spec.HotSpot17, "a start t ok, a getState t NEW")
	part := contract.Parts(h, contract.Phases)[0]
	state := part.Initial
	for _, point := range part.Points {
		next, ok := state.Apply(point)
		fmt.Printf("%s: %s -> %t\n", state, point.Record.Op, ok)
		state = next
	}
	// Output:
	// new: start -> true
	// bound, grouped but NEW or later: start -> true
	// running, before run(): getState -> false
}
