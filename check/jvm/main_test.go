package jvm

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/threadlife/check/schedule"
	"example.com/threadlife/check/search"
	"example.com/threadlife/check/trial"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/vms"
)

// TestMain keeps the tests out of the user's cache, so that they also test the first use.
func TestMain(m *testing.M) {
	cache, err := os.MkdirTemp("", "threadlife-cache-")
	if err == nil {
		err = os.Setenv("XDG_CACHE_HOME", cache)
	}
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(cache) //nolint:errcheck // it is temporary
	m.Run()
}

var opened = sync.OnceValues(func() ([]*JDK, error) {
	homes := testkit.JDKHomes()
	jdks, errs := make([]*JDK, len(homes)), make([]error, len(homes))
	var wg sync.WaitGroup
	for i, home := range homes {
		wg.Go(func() { jdks[i], errs[i] = Open(context.Background(), home) })
	}
	wg.Wait()
	return jdks, errors.Join(errs...)
})

func jdks(t testing.TB) []*JDK {
	t.Helper()
	testkit.NeedJDK(t)
	all, err := opened()
	if errors.Is(err, errNoCompiler) {
		testkit.Missing(t, "a C compiler")
	}
	if err != nil {
		t.Fatal(err)
	}
	if testing.Short() {
		return all[:1]
	}
	return all
}

func onEachJDK(t *testing.T, test func(*testing.T, *JDK)) {
	t.Helper()
	t.Parallel()
	for _, j := range jdks(t) {
		t.Run(fmt.Sprint("jdk", j.kit.Release), func(t *testing.T) {
			t.Parallel()
			test(t, j)
		})
	}
}

// onOneJDK is for what does not depend on the release. The full run takes every JDK all the same.
func onOneJDK(t *testing.T, test func(*testing.T, *JDK)) {
	t.Helper()
	if testkit.Full() {
		onEachJDK(t, test)
		return
	}
	t.Parallel()
	test(t, jdks(t)[0])
}

func everything() *spec.Scenario { return testkit.Must(scenarios.Load("testdata/everything.threads")) }

func explore(t testing.TB, s *spec.Scenario, vm spec.VM, mutations ...spec.Mutation) *search.Result {
	return search.Explore(t.Context(), testkit.Must(vms.Compile(s, vm, mutations...)), search.Options{Witnesses: true})
}

// witness is the model's schedule for the outcome that is spelled so.
func witness(t *testing.T, s *spec.Scenario, vm spec.VM, outcome string) *schedule.Schedule {
	t.Helper()
	r := explore(t, s, vm)
	i := slices.IndexFunc(r.Outcomes, func(o spec.Outcome) bool { return s.Describe(o) == outcome })
	if i < 0 {
		t.Fatalf("%s does not allow %s", vm, outcome)
	}
	return &schedule.Schedule{Scenario: s, VM: vm, Witness: outcome, Steps: r.Witnesses[i].Steps}
}

func first(t testing.TB, trials iter.Seq2[trial.Trial, error]) (trial.Trial, error) {
	t.Helper()
	for one, err := range trials {
		return one, err
	}
	t.Fatal("there was no trial")
	return trial.Trial{}, nil
}

// judged runs trials, and fails the test with the evidence unless the verdict is the one wanted.
func judged(t *testing.T, j *JDK, s *spec.Scenario, vm spec.VM, trials int, want spec.Verdict) *trial.Table {
	t.Helper()
	table := testkit.Must(trial.Judge(t.Context(), s, vm, j.Trials(t.Context(), s, Options{VM: vm}), trial.Options{Trials: trials}))
	if table.Verdict != want {
		t.Error(complaint(j, table))
	}
	return table
}

func complaint(j *JDK, table *trial.Table) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s on %s: %s\n%s\n%v\n%s\n", table.Scenario.Name, j, table.Verdict, table.Scenario.Source, table.Rows, table.Finding)
	if table.Evidence != nil {
		_ = table.Evidence.Write(&b) // a Builder never fails
	}
	return b.String()
}
