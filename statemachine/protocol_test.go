package statemachine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/threadlife/check/report"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

func step(name spec.StepName) sm.Line { return sm.Step(name, "", "") }

// toy is a small protocol for tests to edit.
func toy(edits ...sm.Edit) (*sm.Protocol, error) {
	return sm.New("toy",
		sm.Field("t.started", "false"),
		sm.Operation("child"),
		sm.Operation("start",
			step("start.lock").Locks("t.monitor"),
			step("start.test").When("t.started", "result = IllegalThreadStateException; goto start.unlock"),
			step("start.set").Do("t.started = true"),
			step("start.unlock").Unlocks("t.monitor"),
		),
		sm.Together(edits...),
	)
}

func TestAMalformedProtocolIsRefused(t *testing.T) {
	add := func(l sm.Line) sm.Edit { return sm.InsertAfter("start.set", l) }
	bad := step("start.bad")
	for _, c := range []struct {
		edit sm.Edit
		want string
	}{
		{add(bad.Do("t.missing = true")), "step start.bad: unknown field t.missing"},
		{add(bad.Await("t.missing")), "step start.bad: unknown field t.missing"},
		{add(bad.Do("t.started = maybe")), "step start.bad: unknown name maybe"},
		{add(bad.Await("frob(t)")), "step start.bad: unknown function frob(t)"},
		{add(bad.Await("t.started &&")), `step start.bad: in "t.started &&"`},
		{add(bad.Do("t.started")), `step start.bad: "t.started" is not an assignment`},
		{add(bad.Do("t.started =")), "step start.bad: a formula is missing"},
		{add(bad.Do("NEW = 1")), "step start.bad: NEW cannot be assigned"},
		{add(bad.Do("goto nowhere")), `step start.bad: it jumps to "nowhere"`},
		{add(bad.Do("touch vm")), "step start.bad: touch takes t, self or w"},
		{add(bad.Or("", "true", "")), "step start.bad: Or needs a name"},
		{add(bad.Locks("m").Do("t.started = true")), "step start.bad: a step that takes a lock does nothing else"},
		{add(bad.Locks("x.monitor")), "step start.bad: the lock x.monitor belongs to nobody"},
		{add(sm.Call("start.bad", "missing")), `step start.bad: it calls the unknown operation "missing"`},
		{add(sm.Call("start.bad", "child").On("vm")), "step start.bad: On takes self or group"},
		{add(step("start.test")), "step start.test: two steps have this name"},
		{add(step("two words")), "step two words: a step needs a name without spaces"},
		{add(sm.Jump("true", "t.started = false")), "operation start: a Jump may only set locals"},
		{sm.Drop("start.tesst"), `no step is named "start.tesst"; did you mean "start.test"?`},
		{sm.Drop("start.altogether-other"), "; start has start.lock, start.test,"},
		{sm.Unlock("t.monitor", "stort"), `no operation is named "stort"; did you mean "start"?`},
		{add(bad.Await("self.startd")), `unknown field self.startd; did you mean "self.started"?`},
		{sm.Swap("start.set", "start.set"), "is not another step of the operation that has start.set"},
		{sm.MoveAfter("start.set", "start.missing"), "is not another step of the operation that has start.set"},
		{sm.Unlock("m", "start"), `start does not take "m"; it takes ["t.monitor"]`},
		{sm.Field("t.started", "true"), "field t.started is declared twice"},
		{sm.Field("started", "true"), "field started: the name begins with"},
		{sm.Field("t.empty", ""), "field t.empty: it needs an initial value"},
		{sm.Initially("t.missing", "1"), "unknown field t.missing"},
		{sm.Waive("missing"), "unknown invariant missing"},
		{sm.Require(spec.Invariant{Name: "i", Holds: "t.missing"}), "invariant i: unknown field t.missing"},
		{sm.Watch("w", "t.missing"), "window w: unknown field t.missing"},

		// These show only when a scenario is compiled.
		{sm.InsertBefore("start.set", bad.If("t.started")), "step start.bad: t.started must be known when the scenario is compiled"},
		{sm.Operation("child", sm.Call("child.bad", "child")), "step child.bad: child calls itself"},
		{add(bad.Await("w.started")), "step start.bad: there is no w here"},
		{add(bad.Await("touched(t)")), "step start.bad: touched is for invariants"},
		{sm.Together(sm.Define("t.loop", "t.loop"), add(bad.Await("t.loop"))), `step start.bad: "t.loop" is defined by itself`},
		{sm.Together(sm.Field("t.n", "0"), add(bad.Do("t.n = t.n + 1"))), "step start.bad: t.n takes more than 1024 values"},
		{sm.Together(sm.Drop("start.set"), sm.InsertAfter("start.test", sm.Call("start.bad", "child"), sm.Jump("true", "goto start.bad"))), "loops without taking a step"},
		{sm.Counter("t.n", "5", "0", "3"), "the counter t.n begins at 5, outside 0 to 3"},
		{sm.Require(spec.Invariant{Name: "i", Holds: "t.started"}), "the invariant i does not hold at the start"},
	} {
		p, err := toy(c.edit)
		if err == nil {
			_, err = sm.Compile(p, testkit.Scenario("thread t { }; actor a { t.start() }"))
		}
		if !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("got %v\nwant %s", err, c.want)
		}
	}
}

func TestAScenarioMayNameAProtocolsSymbols(t *testing.T) {
	p, err := toy(sm.Symbols("idle"), sm.Field("t.phase", "idle"))
	if err != nil {
		t.Fatal(err)
	}
	const text = "thread t { }; invariant t.phase == idle"
	s, err := sm.Vocabulary(p).ParseScenario("test.threads", strings.NewReader(text))
	if err == nil {
		_, err = sm.Compile(p, s)
	}
	if err != nil {
		t.Error(err)
	}
	if _, err := spec.ParseScenario("test.threads", strings.NewReader(text)); !strings.Contains(fmt.Sprint(err), "idle") {
		t.Errorf("without the protocol's words, got %v", err)
	}
}

func TestEdits(t *testing.T) {
	for _, c := range []struct {
		edit     sm.Edit
		mutation spec.Mutation
		want     string
	}{
		{sm.Drop("start.test"), "drop:start.test", "lock set unlock"},
		{sm.Swap("start.set", "start.unlock"), "swap:start.set,start.unlock", "lock test unlock set"},
		{sm.Unlock("t.monitor", "start"), "unlock:t.monitor@start", "test set"},
		{sm.MoveAfter("start.lock", "start.set"), "", "test set lock unlock"},
		{sm.InsertBefore("start.test", step("start.new")), "", "lock new test set unlock"},
		{sm.InsertAfter("start.test", step("start.new")), "", "lock test new set unlock"},
	} {
		base, _ := toy()
		edited, err := base.With("edited", c.edit)
		if err != nil {
			t.Fatal(err)
		}
		want := map[*sm.Protocol]string{base: "lock test set unlock", edited: c.want}
		if c.mutation != "" {
			mutant, err := base.Mutate(c.mutation)
			if err != nil || !slices.Contains(base.Mutants("start"), c.mutation) {
				t.Fatalf("%s is not among %v: %v", c.mutation, base.Mutants("start"), err)
			}
			want[mutant] = c.want
		}
		for p, steps := range want {
			m, err := sm.Compile(p, testkit.Scenario("thread t { }; actor a { t.start() }"))
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for moves := m.Moves(m.Initial()); len(moves) > 0; moves = m.Moves(moves[0].Next) {
				got = append(got, strings.TrimPrefix(string(moves[0].Step), "start."))
			}
			if strings.Join(got, " ") != steps {
				t.Errorf("%s %v takes %v, want %s", p.Name(), p.Mutations(), got, steps)
			}
		}
	}
}

func TestARedefinedWindowKeepsItsPlace(t *testing.T) {
	p, err := toy(sm.Watch("first", "true"), sm.Watch("second", "true"), sm.Watch("first", "t.started"))
	if err != nil || fmt.Sprint(p.Windows()) != "[{first t.started} {second true}]" {
		t.Error(p.Windows(), err)
	}
}

func TestTheBuildersSlipsAreWarnedOf(t *testing.T) {
	add := func(l sm.Line) sm.Edit { return sm.InsertAfter("start.set", l) }
	bad, flag := step("start.bad"), sm.Field("vm.flag", "false")
	promise := func(holds spec.Formula) sm.Edit { return sm.Require(spec.Invariant{Name: "i", Holds: holds}) }
	for want, edit := range map[string]sm.Edit{
		"": add(bad.Do("local = true")),
		"start.bad: a second Do replaces the first":                               add(bad.Do("t.started = false").Do("t.started = true")),
		"start.bad: a second Await replaces the first":                            add(bad.Await("false").Await("true")),
		`unknown lock t.moniter; did you mean "t.monitor"?`:                       add(bad.Unlocks("t.moniter")),
		`flag is a local, which no other thread can see; did you mean "vm.flag"?`: sm.Together(flag, add(bad.Do("flag = true"))),
		"an invariant about t is never judged for an actor":                       sm.Together(sm.Field("self.in", "false"), promise("!t.in")),
		"the actor a has no field in, so this store is lost":                      sm.Together(sm.Field("t.in", "false"), promise("!t.in"), add(bad.Do("self.in = true"))),
		"No run takes start.bad":                                                  add(bad.If("arg > 0")),
	} {
		r := testkit.Must(explore(t, testkit.Must(toy(edit)), "thread t { }; actor a { t.start() }"))
		var text strings.Builder
		report.Result(&text, r)
		if got := strings.Join(strings.Fields(text.String()), " "); !strings.Contains(got, want) || (r.Machine.Warnings(r.Events, true) == nil) != (want == "") {
			t.Errorf("want %q in\n%s", want, &text)
		}
	}
}

// The caller that is refused jumps to the unlock. After a real reordering it still skips the store.
func TestASwapKeepsWhatEachPathRuns(t *testing.T) {
	p := testkit.Must(toy(sm.Counter("t.sets", "0", "0", "2"), sm.InsertAfter("start.set", step("start.count").Do("t.sets = t.sets + 1"))))
	const scenario = "thread t { }; actor a { t.start(); r = t.start() }; always t.sets == 1 && r == IllegalThreadStateException"
	for _, mutation := range []spec.Mutation{"swap:start.count,start.unlock", "swap:start.unlock,start.set"} {
		if r := testkit.Must(explore(t, testkit.Must(p.Mutate(mutation)), scenario)); r.Verdict != spec.Pass {
			t.Errorf("%s: %s", mutation, findings(r))
		}
	}
	if r := testkit.Must(explore(t, testkit.Must(p.With("places", sm.Swap("start.count", "start.unlock"))), scenario)); r.Verdict != spec.Fail {
		t.Error("the builder's Swap no longer keeps a goto's place")
	}
}
