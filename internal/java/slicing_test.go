package java_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	scenariosearch "example.com/threadlife/check/search"
	"example.com/threadlife/internal/java"
	"example.com/threadlife/internal/java/machine"
	"example.com/threadlife/internal/set"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/vms"
)

// answer is all that a search which goes on past failures has found.
func answer(r *java.Result) string {
	broken := strings.Fields(verdict(r))
	slices.Sort(broken)
	return fmt.Sprintf("%s %q", broken, fmt.Sprint(r.Outcomes))
}

func TestSlicingChangesNoAnswer(t *testing.T) {
	t.Parallel()
	hotSpots := []spec.VM{spec.HotSpot25, spec.HotSpot8, spec.HotSpot17, spec.HotSpot11, spec.HotSpot21}
	var cases []known
	programs := map[string]*java.Program{}
	for _, k := range knownAnswers() {
		// These two would print for ever.
		if !strings.Contains(k.file, "LongLoops") && !strings.Contains(k.file, "hazelcast") && (k.want != "pass" || testkit.Full()) {
			cases, programs[k.file] = append(cases, k), testkit.Must(java.Load(k.file))
		}
	}
	for n, f := range families {
		for i := range testkit.Size(1, 40) {
			p, vm := f.draw(firstSeed()+i, 1+i%4/3), hotSpots[(n+i)%len(hotSpots)]
			if f.release > vm.Release() {
				vm = java.DefaultVM
			}
			k := known{file: p.File, vm: vm}
			k.options.Search.NoSpurious = i%2 == 0
			cases, programs[k.file] = append(cases, k), p
		}
	}
	tooLarge := 0
	for _, k := range cases {
		options := k.options
		options.Machine.Outputs, options.Search.MaxStates = true, boundedOutputs().Search.MaxStates
		sliced := explore(t, programs[k.file], k.vm, options)
		options.Machine.Unsliced = true
		if full := explore(t, programs[k.file], k.vm, options); full.Stopped != "" {
			tooLarge++
		} else if answer(sliced) != answer(full) {
			t.Errorf("%s\non %s, sliced: %s\nfull: %s", full.Source, k.vm, answer(sliced), answer(full))
		}
	}
	if t.Logf("%d programs, and %d too large", len(cases)-tooLarge, tooLarge); tooLarge > len(cases)/3 {
		t.Error("too many programs were too large")
	}
}

// The defect is a query that the slicing does not know of.
func TestAWrongSliceIsNoticed(t *testing.T) {
	t.Parallel()
	faulty := withDefect([3]string{"Thread.java", "return Model.unknown() + name + Model.unknown();", "return VM.getState(this);"})
	p := testkit.Must(java.Compile("Main.java", inMain("Thread t = new Thread(); t.start(); System.out.print(t);"), faulty))
	full := withOutputs
	full.Machine.Unsliced = true
	if sliced := answer(explore(t, p, java.DefaultVM, withOutputs)); sliced == answer(explore(t, p, java.DefaultVM, full)) {
		t.Errorf("both have %s", sliced)
	}
}

const twinFrame = `class Twin {
    interface Action { void run() throws Exception; }
    static String r0, r1, r2, r3, r4 = "none";
    static Thread t = new Thread(() -> r4 = %s);
    static String result(Action action) {
        try { action.run(); return "ok"; } catch (Exception e) { return e.getClass().getSimpleName(); }
    }
    public static void main(String[] args) throws Exception {
        Thread b = new Thread(() -> { r2 = %s; r3 = %s; });
        b.start();
        r0 = %s; r1 = %s;
        b.join();
        t.join();
        System.out.print("r0=" + r0 + " r1=" + r1 + " r2=" + r2 + " r3=" + r3 + " r4=" + r4);
    }
}`

// The compiler of scenarios and the interpreter for Java read the same protocol, and share no code that runs it.
func TestAScenarioAndItsJavaTwinHaveTheSameOutcomes(t *testing.T) {
	t.Parallel()
	inJava := func(call string) string {
		if strings.Contains(call, ".is") || strings.Contains(call, ".get") || call == "Thread.interrupted()" {
			return `"" + ` + call
		}
		return "result(() -> " + call + ")"
	}
	calls := []string{"t.start()", "t.interrupt()", "t.isAlive()", "t.getState()", "t.isInterrupted()", "t.join(1)"}
	bodies := []string{"Thread.interrupted()", "Thread.sleep(1)"}
	compared := 0
	for i := range testkit.Size(7, 280) {
		random, vm := rand.New(rand.NewPCG(uint64(firstSeed()+i), 2)), spec.VMs()[i%len(spec.VMs())]
		drawnCalls := []string{bodies[random.IntN(len(bodies))]}
		for range 4 {
			drawnCalls = append(drawnCalls, calls[random.IntN(len(calls))])
		}
		drawnCalls[1+random.IntN(4)] = calls[0]
		c := drawnCalls
		text := fmt.Sprintf("actor a { b.start(); r0 = %s; r1 = %s }\nthread b { r2 = %s; r3 = %s }\nthread t { r4 = %s }", c[3], c[4], c[1], c[2], c[0])
		s := testkit.Must(spec.ParseScenario("twin", strings.NewReader(text)))
		compiled := scenariosearch.Explore(t.Context(), testkit.Must(vms.Compile(s, vm)), scenariosearch.Options{})
		if compiled.Partial {
			continue // the VM breaks one of its own invariants, which ends those paths
		}
		options := withOutputs
		options.Search.NoSpurious = true
		c = set.Names(c, inJava)
		interpreted := explore(t, drawn("Twin", fmt.Sprintf(twinFrame, c[0], c[1], c[2], c[3], c[4])), vm, options)
		got, want := set.Names(interpreted.Outcomes, func(o machine.Outcome) string { return o.Output }), set.Names(compiled.Outcomes, s.Describe)
		if slices.Sort(want); !slices.Equal(got, want) {
			t.Errorf("%s\non %s, Java has\n%q\nand the scenario\n%q", text, vm, got, want)
		}
		compared++
	}
	if t.Logf("%d pairs", compared); compared == 0 {
		t.Error("nothing was compared")
	}
}
