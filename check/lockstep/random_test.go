package lockstep

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/threadlife/check/internal/draw"
	"example.com/threadlife/check/search"
	"example.com/threadlife/impl"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

func picker(t *rapid.T) func(n int) int {
	return func(n int) int { return rapid.IntRange(0, n-1).Draw(t, "pick") }
}

// drawSchedule walks the model at random. A thread keeps its turn for a while, or none would get far.
func drawSchedule(t *rapid.T, m *sm.Machine) (s search.Trace) {
	pick := picker(t)
	state := m.Initial()
	moves := m.Moves(state)
	t.Repeat(map[string]func(*rapid.T){"turn": func(*rapid.T) {
		who, steps, way := pick(8), 1+pick(24), pick(6)
		if len(moves) == 0 {
			return
		}
		actor := moves[who%len(moves)].Actor
		for range steps {
			own := slices.DeleteFunc(slices.Clone(moves), func(move sm.Move) bool { return move.Actor != actor })
			if len(own) == 0 {
				return
			}
			move := own[way%len(own)]
			s.Steps, state, moves = append(s.Steps, move.Turn), move.Next, nil
			if len(move.Breaks) == 0 {
				moves = m.Moves(state)
			}
		}
	}})
	return s
}

func TestImplFollowsRandomSchedules(t *testing.T) {
	for _, vm := range spec.VMs() {
		t.Run(string(vm), func(t *testing.T) {
			testkit.Rapid(t, 20)
			rapid.Check(t, func(t *rapid.T) {
				var mutations []spec.Mutation
				if rapid.IntRange(0, 3).Draw(t, "mutate") == 3 {
					mutations = append(mutations, rapid.SampledFrom(impl.Mutations(vm)).Draw(t, "mutation"))
				}
				m := testkit.Must(vms.Compile(draw.Scenario(picker(t), vm, draw.Options{NoVirtual: true, NoService: true}), vm, mutations...))
				trace := drawSchedule(t, m)
				if err := disagreement(t.Context(), m, trace, mutations); err != nil {
					t.Fatalf("%v\n%s", err, text(m, trace))
				}
			})
		})
	}
}

// failures is a test that keeps rapid's reports to itself.
type failures struct {
	*testing.T
	text string
}

func (f *failures) Errorf(format string, args ...any) { f.text += fmt.Sprintf(format, args...) }
func (f *failures) Log(...any)                        {}
func (f *failures) Logf(string, ...any)               {}
func (f *failures) Failed() bool                      { return false }

// TestSeededDifferenceIsCaughtAndShrunk gives impl a defect that the model lacks.
func TestSeededDifferenceIsCaughtAndShrunk(t *testing.T) {
	if testing.Short() {
		t.Skip("-short")
	}
	testkit.Rapid(t, 200)
	// The shrinker stops when it is done. A slow machine must not stop it sooner.
	patience := flag.Lookup("rapid.shrinktime").Value
	defer func(old string) { _ = patience.Set(old) }(patience.String())
	_ = patience.Set("1h")
	var last search.Trace
	m := testkit.Must(vms.Compile(scenarios.Must("double-start"), spec.HotSpot8))
	f := &failures{T: t}
	rapid.Check(f, func(t *rapid.T) {
		s := drawSchedule(t, m)
		if err := disagreement(t.Context(), m, s, []spec.Mutation{"drop:start.status-guard"}); err != nil {
			last = s
			t.Fatal("impl parts from the model")
		}
	})
	if !strings.Contains(f.text, "failed after") {
		t.Fatalf("the difference was not caught: %s", f.text)
	}
	if len(last.Steps) != 1 || last.Steps[0].Step != "start.lock" {
		t.Errorf("one step shows the difference, and rapid stopped at:\n%s", text(m, last))
	}
}

// traces lists every witness and counterexample of a search.
