package program_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"example.com/threadlife/check/internal/program"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

func parse(text string) *spec.Scenario { return program.Parse("test", text, spec.Vocabulary{}) }

func protocol(t *testing.T, vm spec.VM) *sm.Protocol {
	t.Helper()
	p, err := vms.Protocol(vm)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func ExampleShrink() {
	s := parse("daemon thread t { Thread.yield() }\nactor a { t.start(); synchronized (t) { t.join(); t.stop() } }")
	fmt.Print(program.Shrink(s, func(s *spec.Scenario) bool { return s.Calls(spec.OpStop) }).Source)
	// Output:
	// thread t { }
	// actor a { t.stop() }
}

func TestProgramsHaveTheirSizeAndCompile(t *testing.T) {
	p := protocol(t, spec.HotSpot21)
	space := program.Space{Threads: 2, Actors: 2, CallsEach: 3, Kinds: program.Kinds(p), Faults: true, Calls: program.Calls(p)}
	for size := 1; size <= 3; size++ {
		for i, text := range slices.Collect(space.Programs(size)) {
			if size == 3 && i%101 != 0 {
				continue
			}
			s := parse(text)
			if _, err := sm.Compile(p, s); err != nil || program.Size(s) != size {
				t.Fatalf("size %d, want %d; error %v:\n%s", program.Size(s), size, err, text)
			}
		}
	}
}

// shape is equal for two programs of two threads exactly when they differ only by their names.
func shape(kinds, bodies [2]string, actors []string) string {
	spell := func(names *strings.Replacer, first int) string {
		var blocks []string
		for _, actor := range actors {
			if actor != "" {
				blocks = append(blocks, names.Replace(actor))
			}
		}
		slices.Sort(blocks)
		return fmt.Sprintf("%q", []any{kinds[first], names.Replace(bodies[first]), kinds[1-first], names.Replace(bodies[1-first]), blocks})
	}
	return min(spell(strings.NewReplacer(), 0), spell(strings.NewReplacer("t.", "u.", "u.", "t."), 1))
}

// The naive way writes every program of two attached threads, and then merges equal shapes.
func TestProgramsAreAllAndEachOnce(t *testing.T) {
	calls := []string{"t.join() ", "u.join() ", "t.stop() ", "u.stop() "}
	blocks := append([]string{""}, calls...)
	for _, first := range calls {
		for _, second := range calls {
			blocks = append(blocks, first+second)
		}
	}
	const most = 3
	want := map[string]int{}
	var fill func(chosen []string, calls int)
	fill = func(chosen []string, calls int) {
		if len(chosen) == 4 {
			for _, kinds := range [][2]string{{"", ""}, {"", "jvmti"}, {"jvmti", ""}, {"jvmti", "jvmti"}} {
				want[shape(kinds, [2]string(chosen), chosen[2:])] = 1
			}
			return
		}
		for _, block := range blocks {
			if n := calls + strings.Count(block, "("); n <= most {
				fill(append(chosen, block), n)
			}
		}
	}
	fill(nil, 0)

	space := program.Space{
		Threads: 2, Actors: 2, CallsEach: 2, Kinds: []program.Kind{program.Attached, program.JVMTI},
		Calls: []spec.Call{{Op: spec.OpJoin, Target: "t"}, {Op: spec.OpStop, Target: "t"}},
	}
	got := map[string]int{}
	for size := 1; size <= 2+most; size++ {
		for text := range space.Programs(size) {
			if strings.Contains(text, "daemon") || !strings.Contains(text, "attached u") {
				continue
			}
			var kinds, bodies []string
			for _, thread := range parse(text).Threads {
				body := ""
				thread.Body.Walk(func(st *spec.Statement) { body += st.Text + " " })
				kinds, bodies = append(kinds, map[bool]string{true: "jvmti"}[thread.ViaJVMTI]), append(bodies, body)
			}
			got[shape([2]string(kinds), [2]string(bodies), bodies[2:])]++
		}
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %d shapes, the commonest %d times; want %d, once each", len(got), slices.Max(slices.Collect(maps.Values(got))), len(want))
	}
}

func TestEveryBlockCanRun(t *testing.T) {
	space := program.Space{Threads: 2, Actors: 1, CallsEach: 2, Kinds: []program.Kind{program.Platform}}
	want := []string{
		"thread t { }\nthread u { t.start() }\nactor a { u.start() }\n",
		"thread t { }\nthread u { }\nactor a { u.start(); t.start() }\n",
		"thread t { }\nthread u { }\nactor a { u.start() }\n",
		"thread t { }\nthread u { }\n",
	}
	got := slices.DeleteFunc(slices.Collect(space.Programs(2)), func(text string) bool { return strings.Contains(text, "daemon") })
	if len(got) != len(want) {
		t.Errorf("got %q, want renamings of %q", got, want)
	}
}

func TestLinesKeepTheScenario(t *testing.T) {
	texts := func(s *spec.Scenario) (all []string) {
		s.Walk(func(st *spec.Statement) { all = append(all, st.Text) })
		for _, c := range s.Claims {
			all = append(all, c.Text)
		}
		return strings.Fields(strings.Join(all, " "))
	}
	odd := parse("var on = true\nactor a\n{ x = on\n y = (x /* { */\n || on); if (x) { y = x }\n else { y = on } }")
	for _, s := range append(scenarios.All(), odd) {
		if again := parse(strings.Join(program.Lines(s), "\n")); !slices.Equal(texts(again), texts(s)) {
			t.Errorf("%s became\n%s", s.Name, again.Source)
		}
	}
}

func TestObservedAvoidsTakenNames(t *testing.T) {
	got := program.Observed(parse("thread t { }\nactor a { r1 = t.start(); synchronized (t) { t.wait(1) }; destroyJavaVM() }")).Registers
	if want := []string{"r1", "r2"}; !slices.Equal(got, want) {
		t.Errorf("registers %q, want %q", got, want)
	}
}

func TestMayHangItself(t *testing.T) {
	for text, want := range map[string]bool{
		"thread t { t.join() }":                                          true,
		"thread t { t.join(1) }":                                         false,
		"thread t { u.join() }; thread u { t.join() }":                   true,
		"thread t { u.join() }; thread u { }; actor a { t.join() }":      false,
		"thread t { synchronized (t) { t.wait() } }":                     true,
		"thread t { LockSupport.park() }":                                true,
		"thread t { t.suspend(); t.resume() }":                           true,
		"thread t { }; actor a { t.resume(); t.suspend() }":              true,
		"thread t { }; actor a { t.suspend(); t.join(); t.resume() }":    true,
		"thread t { }; actor a { t.suspend(); t.resume(); t.join() }":    false,
		"thread t { }; actor a { synchronized (group) { t.join() } }":    false,
		"attached t { }; actor a { synchronized (group) { t.start() } }": true,
		"attached t { }; actor a { synchronized (t) { t.interrupt() } }": false,
	} {
		if got := program.MayHangItself(parse(text)); got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
}
