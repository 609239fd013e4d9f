package why_test

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/threadlife/check/internal/program"
	"example.com/threadlife/check/search"
	"example.com/threadlife/check/why"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

func ExampleExplain() {
	p, _ := vms.Protocol(spec.HotSpot8)
	r, _ := why.Explain(context.Background(), p, why.Options{
		Only:      "start.eetop-guard",
		Scenarios: []*spec.Scenario{scenarios.Must("double-start"), scenarios.Must("attach-restart")},
	})
	for _, m := range r.Mutants {
		fmt.Println(m.Mutation, cmp.Or(m.Difference, string(m.Effect)))
	}
	// Output:
	// swap:start.lock-threads,start.eetop-guard survives
	// drop:start.eetop-guard breaks one-native-thread
	// swap:start.eetop-guard,start.create survives
}

// once is no JVM: start() claims a flag under a lock, and counts the winners.
func once(more ...sm.Edit) *sm.Protocol {
	return testkit.Must(sm.New("once", append([]sm.Edit{
		sm.Field("t.claimed", "false"), sm.Field("t.note", "false"), sm.Counter("t.winners", "0", "0", "2"),
		sm.Operation("child"),
		sm.Operation("start",
			sm.Step("start.lock", "start", "Take the lock.").Locks("mutex"),
			sm.Step("start.check", "start", "Refuse a second caller.").When("t.claimed", "result = false; goto start.unlock"),
			sm.Step("start.claim", "start", "Claim the thread.").Do("t.claimed = true; t.winners = t.winners + 1"),
			sm.Step("start.note", "start", "Write what nobody reads.").Do("t.note = true"),
			sm.Step("start.answer", "start", "Say yes.").Do("result = true"),
			sm.Step("start.unlock", "start", "Release the lock.").Unlocks("mutex"),
		),
		sm.Require(spec.Invariant{Name: "one-winner", Holds: "t.winners <= 1"}),
	}, more...)...))
}

var race = program.Parse("race", `thread t { }
actor a { ra = t.start() }
actor b { rb = t.start() }
actor c { t.start() }
possible ra == true`, spec.Vocabulary{})

func TestOwnProtocol(t *testing.T) {
	r := testkit.Must(why.Explain(t.Context(), once(), why.Options{Scenarios: []*spec.Scenario{race}}))
	var text, lines strings.Builder
	r.Write(&text)
	testkit.Golden(t, "once.txt", text.String())
	if err := r.WriteJSON(&lines); err != nil {
		t.Fatal(err)
	}
	testkit.Golden(t, "once.jsonl", lines.String())
}

func TestMalformedMutant(t *testing.T) {
	p := once(sm.Operation("child",
		sm.Step("child.rest", "", "").Idle().Await("t.claimed"),
		sm.Jump("true", "goto child.rest")))
	r := testkit.Must(why.Explain(t.Context(), p, why.Options{Only: "child", Scenarios: []*spec.Scenario{race}}))
	if m := r.Mutants[0]; m.Effect != why.Malformed || !strings.Contains(m.Difference, "loops without taking a step") {
		t.Errorf("got %+v", m)
	}
}

func TestCutShortIsNoSurvivor(t *testing.T) {
	options := why.Options{Only: "start.note", Scenarios: []*spec.Scenario{race}, MaxStates: 2}
	r := testkit.Must(why.Explain(t.Context(), once(), options))
	if r.Verdict != spec.Incomplete || slices.ContainsFunc(r.Mutants, func(m why.Mutant) bool { return m.Effect != why.Undecided }) {
		t.Errorf("out of states: got %+v", r)
	}
	ctx, stop := context.WithCancel(t.Context())
	stop()
	options.MaxStates = 0
	if r := testkit.Must(why.Explain(ctx, once(), options)); r.Verdict != spec.Incomplete || len(r.Mutants) > 0 {
		t.Errorf("interrupted: got %+v", r)
	}
}

func TestRefusals(t *testing.T) {
	for want, options := range map[string]why.Options{
		"start has start.lock start.check": {Only: "start.chek"},
		"the operations are child, start":  {Only: "stop"},
		"at most 3":                        {Size: 4},
		`no operation "join"`:              {Scenarios: []*spec.Scenario{scenarios.Must("join-before-start")}},
	} {
		if _, err := why.Explain(t.Context(), once(), options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// Each scenario that a report prints must break the invariant with the mutant, and only with it.
func TestScenariosShowWhatIsSaid(t *testing.T) {
	p := testkit.Must(vms.Protocol(spec.HotSpot8))
	breaks := func(p *sm.Protocol, m why.Mutant) bool {
		return search.Explore(t.Context(), testkit.Must(sm.Compile(p, m.Scenario)), search.Options{NoReduce: true}).Violation(m.Invariant) != nil
	}
	broken := 0
	for _, m := range testkit.Must(why.Explain(t.Context(), p, why.Options{Only: "interrupt"})).Mutants {
		if m.Effect == why.Breaks {
			if broken++; breaks(p, m) || !breaks(testkit.Must(p.Mutate(m.Mutation)), m) {
				t.Errorf("%s is not what breaks %s in\n%s", m.Mutation, m.Invariant, m.Scenario.Source)
			}
		}
	}
	if broken == 0 {
		t.Error("no mutant of interrupt breaks anything")
	}
}

func TestEverySurvivorIsExplained(t *testing.T) {
	page := string(testkit.Must(os.ReadFile("../../docs/tables/survivors.md")))
	explained := map[spec.Mutation]bool{}
	for _, m := range regexp.MustCompile("`((?:drop|swap|unlock):[^`]+)`").FindAllStringSubmatch(page, -1) {
		explained[spec.Mutation(m[1])] = false
	}
	all, parts := []spec.VM{spec.HotSpot8}, []string{"new", "setPriority", "destroyJavaVM"}
	if testkit.Full() {
		all, parts = spec.VMs(), []string{""}
	}
	for _, vm := range all {
		for _, part := range parts {
			for _, m := range testkit.Must(why.Explain(t.Context(), testkit.Must(vms.Protocol(vm)), why.Options{Only: part})).Mutants {
				if _, listed := explained[m.Mutation]; m.Effect == why.Survives && listed {
					explained[m.Mutation] = true
				} else if m.Effect == why.Survives || m.Effect == why.Undecided {
					t.Errorf("%s: %s %s, and docs/tables/survivors.md does not say why", vm, m.Mutation, m.Effect)
				}
			}
		}
	}
	for m, survives := range explained {
		if testkit.Full() && !survives {
			t.Errorf("docs/tables/survivors.md lists %s, which survives on no VM", m)
		}
	}
}
