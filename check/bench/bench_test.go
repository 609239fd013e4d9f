//go:build linux

package main

import (
	"os/exec"
	"strings"
	"testing"

	"example.com/threadlife/check/search"
	"example.com/threadlife/internal/testkit"
)

func states(t testing.TB, m member, options search.Options) int64 {
	machine, err := m.compile()
	if err != nil {
		t.Fatal(err)
	}
	return search.Explore(t.Context(), machine, options).States
}

// The size of the huge member is inferred by this rule.
func TestAnObserverTriplesTheStates(t *testing.T) {
	full := search.Options{NoReduce: true}
	if base, observed := states(t, storm(1, 2, 0), full), states(t, storm(1, 2, 2), full); observed < 9*base {
		t.Errorf("%d states become %d", base, observed)
	}
}

// States do not depend on the machine, so a test can hold the reductions to these.
func TestWhatPeopleWriteStaysSmall(t *testing.T) {
	for m, most := range map[member]int64{pool(4, "while"): 100_000, philosophers(8): 10_000} {
		if got := states(t, m, search.Options{MaxStates: most}); got > most {
			t.Errorf("%s has more than %d states", m.name, most)
		}
	}
}

func TestEveryRowIsMeasured(t *testing.T) {
	if !testkit.Full() {
		t.Skip("needs THREADLIFE_FULL=1")
	}
	for _, program := range []string{"spin", "gcc", "java"} {
		if _, err := exec.LookPath(program); err != nil {
			testkit.Missing(t, program)
		}
	}
	tables, err := measureAll(t.Context(), smallSize)
	if rows := strings.Count(tables, "| yes |") + strings.Count(tables, "| **no** |"); err != nil || rows != 12 {
		t.Errorf("%d rows, %v\n%s", rows, err, tables)
	}
}

// BenchmarkExplore is for profiles: it searches in this process, from the scenario's text on.
func BenchmarkExplore(b *testing.B) {
	for _, m := range append(fullSize.beside, fullSize.pairs[1][1]) {
		for _, way := range []string{"full", "reduced"} {
			b.Run(way+"/"+m.name, func(b *testing.B) {
				var total int64
				for b.Loop() {
					total += states(b, m, search.Options{NoReduce: way == "full"})
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(total), "ns/state")
			})
		}
	}
}
