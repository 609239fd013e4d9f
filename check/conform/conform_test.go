package conform_test

import (
	"context"
	"strings"
	"testing"

	"example.com/threadlife/check/conform"
	"example.com/threadlife/check/jvm"
	"example.com/threadlife/check/search"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

// newest opens the last of the JDKs.
func newest(t *testing.T) *jvm.JDK {
	t.Helper()
	testkit.NeedJDK(t)
	homes := testkit.JDKHomes()
	return testkit.Must(jvm.Open(t.Context(), homes[len(homes)-1]))
}

func text(r *conform.Report) string {
	var b strings.Builder
	r.Write(&b)
	return b.String()
}

func TestTheModelIsTrueOfEachJDK(t *testing.T) {
	if testkit.NeedJDK(t); testing.Short() {
		t.Skip("it takes seconds")
	}
	programs := testkit.Size(6, 200)
	for _, home := range testkit.JDKHomes() {
		j := testkit.Must(jvm.Open(t.Context(), home))
		r := testkit.Must(conform.Check(t.Context(), j, testkit.Must(vms.Protocol(j.VM())), conform.Options{Seed: 1, Programs: programs}))
		if r.Verdict == spec.Fail || r.Programs != programs || r.Seen == 0 {
			t.Error(text(r))
		}
	}
}

func TestAWrongModelIsCaughtAndTheProgramShrunk(t *testing.T) {
	j := newest(t)
	wrong := testkit.Must(vms.Protocol(j.VM(), "drop:setDaemon.store"))
	s := testkit.Must(spec.ParseScenario("flag.threads", strings.NewReader("thread t { }\nactor a { t.setDaemon(true); Thread.yield(); r = t.isDaemon() }")))
	r := testkit.Must(conform.Check(t.Context(), j, wrong, conform.Options{Scenarios: []*spec.Scenario{s}}))
	if r.Verdict != spec.Fail || len(r.Disagreements) != 1 || !r.Disagreements[0].Minimal || strings.Contains(r.Disagreements[0].Source, "yield") {
		t.Fatal(text(r))
	}
	// The file claims what the JVM did, and so tells the right model from the wrong one.
	saved := testkit.Must(spec.ParseScenario("saved.threads", strings.NewReader(r.Disagreements[0].Source)))
	for p, want := range map[*sm.Protocol]spec.Verdict{wrong: spec.Fail, testkit.Must(vms.Protocol(j.VM())): spec.Pass} {
		if got := search.Explore(t.Context(), testkit.Must(sm.Compile(p, saved)), search.Options{}).Verdict; got != want {
			t.Errorf("%v: %s, want %s\n%s", p.Mutations(), got, want, saved.Source)
		}
	}
}

func TestARunThatIsCutShortOrEmptyIsNoPass(t *testing.T) {
	j := newest(t)
	p := testkit.Must(vms.Protocol(j.VM()))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if r := testkit.Must(conform.Check(ctx, j, p, conform.Options{})); r.Verdict != spec.Incomplete {
		t.Error(text(r))
	}
	for _, options := range []conform.Options{
		{Shard: 3, Shards: 2}, {Programs: 1, Shard: 2, Shards: 2},
		{Scenarios: []*spec.Scenario{scenarios.Must("jamvm-service")}},
	} {
		if _, err := conform.Check(t.Context(), j, p, options); err == nil {
			t.Errorf("%+v is accepted", options)
		}
	}
}
