package hunt_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"example.com/threadlife/check/hunt"
	"example.com/threadlife/check/search"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

func bounds(size int, calls ...spec.Op) hunt.Bounds {
	b := hunt.DefaultBounds()
	b.Size, b.Calls = size, calls
	return b
}

func ExampleInvariants() {
	p, _ := vms.Protocol(spec.HotSpot21, "drop:start.eetop-guard")
	b := hunt.DefaultBounds()
	b.Size, b.Kinds = 2, []hunt.Kind{"attached"}
	r, _ := hunt.Invariants(context.Background(), p, hunt.Options{Bounds: b})
	fmt.Print(r.Findings[0].Scenario.Source)
	// Output:
	// // one-native-thread, by start of an attached thread.
	// // It needs --mutate drop:start.eetop-guard
	// vms hotspot21
	// attached t { }
	// actor a { t.start() }
	// violates one-native-thread
}

func golden(t *testing.T, name string, r *hunt.Report) {
	t.Helper()
	var text strings.Builder
	r.Write(&text)
	testkit.Golden(t, name, text.String())
}

func TestFindsThePhantomEntryWithNoHint(t *testing.T) {
	p := testkit.Must(vms.Protocol(spec.HotSpot8))
	r := testkit.Must(hunt.Invariants(t.Context(), p, hunt.Options{Bounds: bounds(2), Known: []*spec.Scenario{scenarios.Must("attach-restart"), scenarios.Must("phantom-group-entry")}}))
	golden(t, "hotspot8.txt", r)
	if r.Verdict != spec.Fail {
		t.Errorf("verdict %s, with new findings", r.Verdict)
	}
	// Each file holds as it stands, and makes its own finding known.
	var files []*spec.Scenario
	for _, f := range r.Findings {
		s := testkit.Must(spec.ParseScenario("saved.threads", strings.NewReader(f.Scenario.Source)))
		if found := search.Explore(t.Context(), testkit.Must(sm.Compile(p, s)), search.Options{}); found.Verdict != spec.Pass || found.Violation(f.Invariant) == nil {
			t.Errorf("%s:\n%s", found.Verdict, s.Source)
		}
		files = append(files, s)
	}
	if again := testkit.Must(hunt.Invariants(t.Context(), p, hunt.Options{Bounds: bounds(2), Known: files})); again.Verdict != spec.Pass {
		t.Errorf("with its own findings known: %+v", again)
	}
}

func TestFaultIsOneCauseAndHiddenLocksCount(t *testing.T) {
	b := bounds(3, "join", "interrupt", "unpark", "synchronized", "stop")
	b.Threads, b.Kinds = 1, []hunt.Kind{"platform", "jvmti"}
	golden(t, "hangs.txt", testkit.Must(hunt.Invariants(t.Context(), testkit.Must(vms.Protocol(spec.HotSpot8)), hunt.Options{Bounds: b})))
}

// A lost wake-up is the protocol's fault, and must not be set aside with the programs' own hangs.
func TestFindsJamVMsCrashesWithNoHint(t *testing.T) {
	b := bounds(3, spec.OpInterrupt, spec.OpGetAllStackTraces)
	b.Faults, b.Kinds = false, []hunt.Kind{"platform", "attached"}
	r := testkit.Must(hunt.Invariants(t.Context(), testkit.Must(vms.Protocol(spec.JamVMOpenJDK)), hunt.Options{Bounds: b}))
	for _, crash := range []spec.InvariantName{"no-early-signal", "no-stale-signal", "no-null-entry"} {
		if !slices.ContainsFunc(r.Findings, func(f hunt.Finding) bool { return f.Invariant == crash }) {
			t.Errorf("nothing breaks %s", crash)
		}
	}
}

func TestFindsThePinnedDeadlockOn21Only(t *testing.T) {
	if !testkit.Full() {
		t.Skip("THREADLIFE_FULL=1 hunts at size 4")
	}
	b := bounds(4, spec.OpJoin, "synchronized")
	b.Faults, b.Kinds, b.Actors, b.CallsEach = false, []hunt.Kind{"virtual"}, 1, 2
	for vm, want := range map[spec.VM]bool{spec.HotSpot21: true, spec.HotSpot25: false} {
		r := testkit.Must(hunt.Invariants(t.Context(), testkit.Must(vms.Protocol(vm)), hunt.Options{Bounds: b}))
		if slices.ContainsFunc(r.Findings, func(f hunt.Finding) bool { return slices.Contains(f.Cause, "lack of carriers") }) != want {
			t.Errorf("%s: %+v", vm, r.Findings)
		}
	}
}

func TestFindsALostWakeUp(t *testing.T) {
	r := testkit.Must(hunt.Invariants(t.Context(), testkit.Must(vms.Protocol(spec.HotSpot17, "drop:exit.notify")), hunt.Options{Bounds: bounds(2, "join")}))
	if len(r.Findings) != 1 || r.Findings[0].Invariant != spec.Progress || r.SetAside == 0 {
		t.Errorf("got %+v", r)
	}
}

func TestAKnownScenarioDoesNotCoverForAMutant(t *testing.T) {
	options := hunt.Options{Bounds: bounds(1), Known: scenarios.All(), Unmutated: testkit.Must(vms.Protocol(spec.HotSpot8))}
	r := testkit.Must(hunt.Invariants(t.Context(), testkit.Must(options.Unmutated.Mutate("drop:exit.group-remove")), options))
	if len(r.Findings) == 0 || slices.ContainsFunc(r.Findings, func(f hunt.Finding) bool { return f.Known != "" }) {
		t.Errorf("got %+v", r.Findings)
	}
}

func TestShardsAddUp(t *testing.T) {
	p, options := testkit.Must(vms.Protocol(spec.HotSpot8)), hunt.Options{Bounds: bounds(2, "start", "suspend", "setDaemon")}
	tally := func(into map[string]int) map[string]int {
		r := testkit.Must(hunt.Invariants(t.Context(), p, options))
		into["programs"] += r.Programs
		for _, f := range r.Findings {
			into[f.Scenario.Name] += f.Programs
		}
		return into
	}
	whole, parts := tally(map[string]int{}), map[string]int{}
	for options.Shard, options.Shards = 1, 3; options.Shard <= 3; options.Shard++ {
		tally(parts)
	}
	if !maps.Equal(whole, parts) || len(whole) != 4 {
		t.Errorf("the whole has %v, and the shards %v", whole, parts)
	}
}

func TestDiff(t *testing.T) {
	b := bounds(3, "interrupt", "isInterrupted", "countStackFrames")
	b.Threads, b.Kinds = 1, []hunt.Kind{"platform"}
	old, later := testkit.Must(vms.Protocol(spec.HotSpot11)), testkit.Must(vms.Protocol(spec.HotSpot17))
	golden(t, "diff.txt", testkit.Must(hunt.Diff(t.Context(), old, later, hunt.Options{Bounds: b})))
	if same := testkit.Must(hunt.Diff(t.Context(), old, old, hunt.Options{Bounds: b})); same.Verdict != spec.Pass {
		t.Errorf("a VM differs from itself: %+v", same)
	}
}

func TestOwnProtocol(t *testing.T) {
	p := testkit.Must(sm.New("toy",
		sm.Counter("t.starts", "0", "0", "2"), sm.Operation("child"),
		sm.Operation("start",
			sm.Step("start.check", "", "").When("t.starts > 0", "return false"),
			sm.Step("start.count", "", "").Do("t.starts = t.starts + 1")),
		sm.Require(spec.Invariant{Name: "starts-once", Doc: "A thread starts once.", Holds: "t.starts <= 1"})))
	golden(t, "toy.txt", testkit.Must(hunt.Invariants(t.Context(), p, hunt.Options{})))
}

func TestCutShortIsNoPass(t *testing.T) {
	p, b := testkit.Must(vms.Protocol(spec.HotSpot21)), bounds(2, "join")
	if r := testkit.Must(hunt.Invariants(t.Context(), p, hunt.Options{Bounds: b, MaxStates: 3})); r.Verdict != spec.Incomplete || r.Cut == 0 {
		t.Errorf("out of states: %+v", r)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	r := testkit.Must(hunt.Invariants(ctx, p, hunt.Options{Bounds: bounds(6, "join"), Progress: func(int, int, int) { stop() }}))
	if r.Verdict == spec.Pass || !r.Stopped {
		t.Errorf("interrupted: %+v", r)
	}
}

// docs/findings.md lists what the default bounds find, and each is a built-in scenario.
func TestEveryFindingIsKnown(t *testing.T) {
	size := testkit.Size(2, 3)
	all := spec.VMs()
	if !testkit.Full() {
		all = all[len(all)-2:]
	}
	for _, vm := range all {
		r := testkit.Must(hunt.Invariants(t.Context(), testkit.Must(vms.Protocol(vm)), hunt.Options{Bounds: bounds(size), Known: scenarios.All()}))
		if fresh := slices.DeleteFunc(r.Findings, func(f hunt.Finding) bool { return f.Known != "" }); r.Verdict != spec.Pass {
			t.Errorf("%s: %s, with the new findings %+v", vm, r.Verdict, fresh)
		}
	}
}

func BenchmarkInvariants(b *testing.B) {
	p := testkit.Must(vms.Protocol(spec.HotSpot8))
	for b.Loop() {
		testkit.Must(hunt.Invariants(b.Context(), p, hunt.Options{Bounds: bounds(3), Shard: 1, Shards: 8}))
	}
}
