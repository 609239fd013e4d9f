package coverage_test

import (
	"slices"
	"strings"
	"testing"

	"example.com/threadlife/check/search"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
)

// claim is a scenario's claim, without its "on", and the VMs for which it must be made and hold.
type claim struct {
	scenario, text string
	vms            []spec.VM
}

var (
	older     = []spec.VM{spec.HotSpot8, spec.HotSpot11, spec.HotSpot17}
	newer     = []spec.VM{spec.HotSpot21, spec.HotSpot25}
	classpath = []spec.VM{spec.JamVMClasspath}
	openJDK   = []spec.VM{spec.JamVMOpenJDK}
	hotSpot   = slices.Concat(older, newer)
	jamVM     = slices.Concat(classpath, openJDK)
)

// observations are what real JVMs allow and an atomic NEW, RUNNABLE, TERMINATED lifecycle forbids.
// Each is claimed possible where it can happen, and impossible where the VM rules it out.
var observations = map[string][]claim{
	"01 isAlive true, then NEW": {
		{"alive-but-new", "possible alive == true && state == NEW", hotSpot},
		{"virtual-alive-but-new", "possible state == NEW", newer},
		{"jamvm-views", "possible alive == true && fresh == true", classpath},
		{"jamvm-views", "never alive == true && fresh == true", openJDK},
	},
	"02 TERMINATED, then isAlive true": {
		{"terminated-but-alive", "possible state == TERMINATED && alive == true", hotSpot},
		{"virtual-alive-but-new", "never state == TERMINATED && alive == true", newer},
		{"jamvm-views", "never ended == true && alive == true", jamVM},
	},
	"03 start is refused, then NEW": {
		{"attach-restart", "possible r == IllegalThreadStateException && state == NEW", hotSpot},
		{"virtual-loser", "possible r == IllegalThreadStateException && state == NEW", newer},
	},
	"04 a failed start leaves NEW, and a retry succeeds": {
		{"start-fails", "possible first == OutOfMemoryError && state == NEW && second == ok", hotSpot},
		{"jamvm-start-fails", "possible state == NEW && second == ok", classpath},
		{"jamvm-start-fails", "never second == ok", openJDK},
		{"virtual-start-fails", "never second == ok", newer},
	},
	"05 a failed start leaves TERMINATED, without a run": {
		{"virtual-start-fails", "possible first == OutOfMemoryError && t.getState() == TERMINATED && t.runs == 0", newer},
		{"jamvm-start-fails", "possible state == TERMINATED && t.runs == 0", openJDK},
		{"jamvm-start-fails", "never state == TERMINATED", classpath},
		{"start-fails", "always t.runs == 1", hotSpot},
	},
	"06 NullPointerException from a live thread": {
		{"half-built", "possible r == NullPointerException", hotSpot},
		{"half-built", "possible stateless == true", newer},
		{"half-built", "never stateless == true", older},
	},
	"07 BLOCKED, then NEW": {
		{"blocked-then-new", "possible blocked == true && fresh == true", older},
		{"blocked-then-new", "never blocked == true && fresh == true", newer},
	},
	"08 an enumeration returns a NEW thread": {
		{"listed-but-new", "possible state == NEW", hotSpot},
		{"listed-but-new", "never state == NEW", openJDK},
	},
	"09 in the group twice, or for ever": {
		{"counted-twice", "possible twice == true", older},
		{"counted-twice", "never twice == true", newer},
		{"phantom-group-entry", "violates group-books", older},
		{"phantom-group-entry", "always group.activeCount() == 0", newer},
	},
	"10 no group, then isAlive true": {
		{"no-group-but-alive", "possible alive == true", hotSpot},
		{"no-group-but-alive", "never state == RUNNABLE", newer},
	},
	"11 alive, BLOCKED and missing from getAllStackTraces": {
		{"unlisted-at-exit", "possible alive == true && dumped == false", hotSpot},
		{"unlisted-at-exit", "never dumped == false", jamVM},
	},
	"12 alive and NEW for ever": {
		{"failed-attach", "possible t.isAlive() == true && t.getState() == NEW", hotSpot},
		{"failed-attach", "never t.isAlive() == true", openJDK},
		{"failed-attach-unseen", "never r == ok && t.getState() == NEW", newer},
	},
	"13 start succeeds, and run is never called": {
		{"stop-races-start", "possible started == ok && t.runs == 0", older},
		{"stop-races-start", "never t.runs == 0", slices.Concat(newer, jamVM)},
		{"stop-before-start", "always t.runs == 0", older},
	},
	"14 interrupt, then isInterrupted false": {
		{"lost-interrupt", "possible flag == false", older[:2]},
		{"lost-interrupt", "never flag == false", hotSpot[2:]},
	},
	"15 join returns while the thread is still counted": {
		{"joined-but-counted", "reachable joined == ok && vm.nonDaemonCount == 1", spec.VMs()},
	},
	"16 setDaemon and start both succeed, and the count goes wrong": {
		{"set-daemon-race", "possible started == ok && set == ok", hotSpot},
		{"set-daemon-race", "violates daemon-count", hotSpot},
		{"set-daemon-hangs-vm", "violates progress", hotSpot},
		{"set-daemon-exits-early", "possible done == false", hotSpot},
		{"set-daemon-after-join", "violates daemon-count", older[:1]},
	},
	"17 isAlive false, then RUNNABLE; join returns on a live thread": {
		{"dead-means-terminated", "possible state == RUNNABLE", classpath},
		{"dead-means-terminated", "never state != TERMINATED", slices.Concat(hotSpot, openJDK)},
		{"join-survives-notify", "possible alive == true", classpath},
		{"join-survives-notify", "never alive == true", slices.Concat(hotSpot, openJDK)},
	},
	"18 isAlive true, then false, then true": {
		{"alive-once", "possible again == true", classpath},
		{"alive-once", "never again == true", slices.Concat(hotSpot, openJDK)},
	},
	"19 an attached thread is started": {
		{"jamvm-attach-restart", "violates one-native-thread", openJDK},
		{"half-built", "never r == ok", slices.Concat(hotSpot, classpath)},
	},
}

// guarantees are what holds all the same for HotSpot's platform threads.
var guarantees = map[string][]claim{
	"at most one start succeeds":          {{"double-start", "never ra == ok && rb == ok", hotSpot}},
	"no start of an attached thread does": {{"attach-restart", "never r == ok", hotSpot}},
	"run is called at most once":          {{"double-start", "always t.runs == 1", hotSpot}},
	"a thread is alive at most once":      {{"alive-once", "never again == true", hotSpot}},
	"no longer alive means TERMINATED":    {{"dead-means-terminated", "never state != TERMINATED", hotSpot}},
	"inside run it is alive and not NEW":  {{"inside-run", "never alive == false || state != RUNNABLE", hotSpot}},
	"after start it is not NEW":           {{"terminated-but-alive", "never state == NEW", hotSpot}},
	"TERMINATED is final":                 {{"terminated-is-final", "never r == ok || state != TERMINATED", hotSpot}},
	"the monitor hides the exit window":   {{"under-the-monitor", "never before == TERMINATED && alive == true", hotSpot}},
	"the monitor hides the start window, but not the attach window": {
		{"under-the-monitor", "never alive == true && after == NEW", hotSpot},
		{"attach-under-the-monitor", "possible alive == true && fresh == true", hotSpot},
	},
}

func TestEachObservationHasAWitness(t *testing.T) {
	for name, claims := range observations {
		t.Run(name, func(t *testing.T) {
			if !judge(t, claims) {
				t.Error("no claim has a witness")
			}
		})
	}
}

func TestEachGuaranteeIsClaimed(t *testing.T) {
	for name, claims := range guarantees {
		t.Run(name, func(t *testing.T) { judge(t, claims) })
	}
}

func TestHotSpotWouldStartAnAttachedThreadWithoutItsGuard(t *testing.T) {
	for _, vm := range hotSpot {
		if explore(t, scenarios.Must("attach-restart"), vm, "drop:start.eetop-guard").Violation(spec.OneNativeThread) == nil {
			t.Errorf("%s keeps %s", vm, spec.OneNativeThread)
		}
	}
}

// judge fails the test unless every claim is made and holds, and reports whether one has a witness.
func judge(t *testing.T, claims []claim) (witnessed bool) {
	t.Helper()
	for _, want := range claims {
		s := scenarios.Must(want.scenario)
		for _, vm := range want.vms {
			r := explore(t, s, vm)
			i := slices.IndexFunc(r.Claims, func(c search.Claim) bool {
				text, _, _ := strings.Cut(strings.Join(strings.Fields(c.Text), " "), " on ")
				return text == want.text || "violates "+string(c.Invariant) == want.text
			})
			switch {
			case i < 0 || !slices.Contains(s.VMs, vm):
				t.Errorf("%s does not claim %q on %s", s.Name, want.text, vm)
			case r.Claims[i].Verdict != spec.Pass:
				t.Errorf("%s on %s: %q: %s", s.Name, vm, want.text, r.Claims[i].Verdict)
			default:
				witnessed = witnessed || r.Claims[i].Trace != nil
			}
		}
	}
	return witnessed
}
