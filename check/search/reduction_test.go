package search_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/threadlife/check/search"
	"example.com/threadlife/internal/testkit"
	sm "example.com/threadlife/statemachine"
)

// everything spells all that a reduction must keep: the verdicts and outcomes, each way to hang,
// and what each thread gets to do.
func everything(t *testing.T, m *sm.Machine, options search.Options) (*search.Result, string) {
	t.Helper()
	facts := map[string]bool{}
	options.OnHang = func(states []sm.State) {
		var places []string
		for _, s := range states {
			place := m.Outcome(s).Key()
			for _, thread := range m.Scenario().Threads {
				place += " " + string(m.Position(s, thread.Name).Step)
			}
			places = append(places, place)
		}
		slices.Sort(places)
		facts["hangs at "+strings.Join(slices.Compact(places), ", ")] = true
	}
	r := search.Explore(t.Context(), m, options)
	for e := range r.Events {
		if e.Statement != nil || e.Unprotected != "" {
			facts[fmt.Sprintf("%s %p %s %s", e.Actor, e.Statement, e.Result, e.Unprotected)] = true
		}
	}
	return r, verdicts(r) + strings.Join(slices.Sorted(maps.Keys(facts)), "\n")
}

// Half of the programs of each family may loop. The long version compares 6,000, from other seeds.
func TestReductionKeepsEveryVerdictAndOutcome(t *testing.T) {
	programs, seed := 200, uint64(1)
	if testkit.Full() {
		programs, seed = 2000, 2
	}
	for name, family := range map[string]func(picker) *sm.Machine{"scenarios": drawMachine, "workers": drawWorkers, "protocols": drawProtocol} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 0))
			var compared, looping, livelocks, mutants, tooLarge int
			for compared < programs {
				m := family(random.IntN)
				if m == nil || m.MayLoop() && looping == programs/2 || !m.MayLoop() && compared-looping == programs/2 {
					continue
				}
				full, want := everything(t, m, search.Options{NoReduce: true, MaxStates: 50_000, Workers: 1})
				if full.Stopped != "" {
					tooLarge++
					continue
				}
				reduced, got := everything(t, m, search.Options{Witnesses: true, Workers: 1})
				if err := checkTraces(reduced); got != want || err != nil {
					if protocol, _ := m.Protocol().Text(""); name == "protocols" {
						t.Log(protocol)
					}
					t.Fatalf("%s %v\n%s\nreduced:\n%s\nfull:\n%s\n%v", m.Protocol().Name(), m.Protocol().Mutations(), m.Scenario().Source, got, want, err)
				}
				compared, mutants = compared+1, mutants+len(m.Protocol().Mutations())
				if m.MayLoop() {
					looping++
				}
				livelocks += strings.Count(want, "livelock: true")
			}
			t.Logf("%d programs agree, of which %d may loop, %d livelock and %d are mutants; %d more were too large", compared, looping, livelocks, mutants, tooLarge)
		})
	}
}
