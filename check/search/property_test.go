package search_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/threadlife/check/search"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// forDrawnMachines checks a property of the machines that have at most so many states.
func forDrawnMachines(t *testing.T, checks int, maxStates int64, property func(t *rapid.T, m *sm.Machine, full *search.Result)) {
	if testing.Short() {
		checks /= 10
	}
	testkit.Rapid(t, checks)
	rapid.Check(t, func(t *rapid.T) {
		// IntRange would favour the smallest picks, and so empty blocks.
		m := drawMachine(func(n int) int { return int(rapid.Uint64().Draw(t, "pick") % uint64(n)) })
		if m == nil {
			t.Skip("the mutant does not compile")
		}
		t.Logf("%v\n%s", m.Protocol().Mutations(), m.Scenario().Source)
		full := search.Explore(t.Context(), m, search.Options{NoReduce: true, MaxStates: maxStates, Workers: 1})
		if full.Stopped != "" {
			t.Skip("too large")
		}
		property(t, m, full)
	})
}

func TestFullSearchAgreesWithANaiveOne(t *testing.T) {
	forDrawnMachines(t, 250, 5_000, func(t *rapid.T, m *sm.Machine, full *search.Result) {
		got, want := asNaive(full), searchNaively(m, m.Moves)
		if got.cyclic = want.cyclic; !reflect.DeepEqual(got, want) {
			t.Fatalf("totals, shortest traces or outcomes differ:\n got %+v\nwant %+v", got, want)
		}
		if want.cyclic && !m.MayLoop() {
			t.Fatal("the machine has a cycle, and says that it cannot loop")
		}
		if err := checkTraces(full); err != nil {
			t.Fatal(err)
		}
	})
}

// The drawn scenarios must be rich enough to expose a plausible mistake.
func TestDrawnScenariosCatchUnsoundReductions(t *testing.T) {
	for name, goesFirst := range map[string]func(sm.Move) bool{
		"a query commutes with everything": func(m sm.Move) bool { return strings.HasSuffix(string(m.Step), ".read") },
		"so does taking a lock":            func(m sm.Move) bool { return m.Acquires },
		"so does a store to a variable":    func(m sm.Move) bool { return m.Step == spec.StepAssign },
	} {
		t.Run(name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 1))
			for range 3000 {
				m := drawMachine(random.IntN)
				if m == nil {
					continue
				}
				full := search.Explore(t.Context(), m, search.Options{NoReduce: true, MaxStates: 500})
				if full.Stopped == "" && asNaive(full).findings() != searchNaively(m, func(s sm.State) []sm.Move {
					moves := m.Moves(s)
					if i := slices.IndexFunc(moves, goesFirst); i >= 0 {
						return slices.DeleteFunc(slices.Clone(moves), func(other sm.Move) bool { return other.Actor != moves[i].Actor })
					}
					return moves
				}).findings() {
					return
				}
			}
			t.Error("no scenario shows the mistake")
		})
	}
}
