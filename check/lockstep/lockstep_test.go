package lockstep

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/threadlife/check/internal/draw"
	"example.com/threadlife/check/schedule"
	"example.com/threadlife/check/search"
	"example.com/threadlife/impl"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

// disagreement replays a schedule, and says how the result differs from the model's. Its words
// depend on the schedule alone, or rapid would not shrink.
func disagreement(ctx context.Context, s *schedule.Schedule, mutations []spec.Mutation) error {
	got, err := replayOn(ctx, s, s.VM, mutations)
	if err != nil {
		return err
	}
	m, moves, _ := s.Follow()
	end := m.Initial()
	var broken []spec.InvariantName
	if len(moves) > 0 {
		end, broken = moves[len(moves)-1].Next, moves[len(moves)-1].Breaks
	}
	var outcome spec.Outcome
	switch fate := m.Fate(end); {
	case len(broken) > 0:
	case len(s.Cycle) > 0:
		broken = []spec.InvariantName{spec.Progress}
	case fate == sm.AtRest || fate == sm.Exited:
		outcome = m.Outcome(end)
		fallthrough
	default:
		broken = m.Broken(end)
	}
	switch {
	case got.Parted != "":
		return errors.New(got.Parted)
	case got.Followed != len(moves):
		return fmt.Errorf("%d of %d steps were followed, and %v broken", got.Followed, len(moves), got.Broken)
	case !slices.Equal(slices.Sorted(slices.Values(got.Broken)), slices.Sorted(slices.Values(broken))):
		return fmt.Errorf("impl breaks %v, and the model %v", got.Broken, broken)
	case !slices.Equal(got.Outcome, outcome):
		return fmt.Errorf("impl ends with %v, and the model with %v", got.Outcome, outcome)
	}
	return nil
}

func text(s *schedule.Schedule) string {
	var b strings.Builder
	_ = s.Write(&b)
	return b.String()
}

// drawSchedule walks the model at random. A thread keeps its turn for a while, or none would get far.
func drawSchedule(t *rapid.T, vm spec.VM, mutations ...spec.Mutation) *schedule.Schedule {
	const maxSteps = 300
	pick := func(n int) int { return rapid.IntRange(0, n-1).Draw(t, "pick") }
	s := &schedule.Schedule{VM: vm, Mutations: mutations, Witness: "a random run"}
	s.Scenario = draw.Scenario(pick, vm, draw.Options{NoVirtual: true, NoService: true})
	m, err := vms.Compile(s.Scenario, vm, mutations...)
	if err != nil {
		t.Skip(err)
	}
	state := m.Initial()
	for moves := m.Moves(state); len(moves) > 0 && len(s.Steps) < maxSteps; {
		actor := moves[pick(len(moves))].Actor
		for turns := 1 + pick(12); turns > 0; turns-- {
			own := slices.DeleteFunc(slices.Clone(moves), func(move sm.Move) bool { return move.Actor != actor })
			if len(own) == 0 {
				break
			}
			move := own[pick(len(own))]
			if s.Steps, state = append(s.Steps, move.Turn), move.Next; len(move.Breaks) > 0 {
				return s
			}
			moves = m.Moves(state)
		}
	}
	return s
}

func TestImplFollowsRandomSchedules(t *testing.T) {
	for _, vm := range spec.VMs() {
		t.Run(string(vm), func(t *testing.T) {
			testkit.Rapid(t, 30)
			rapid.Check(t, func(t *rapid.T) {
				var mutations []spec.Mutation
				if rapid.IntRange(0, 3).Draw(t, "mutate") == 3 {
					mutations = rapid.SliceOfNDistinct(rapid.SampledFrom(impl.Mutations(vm)), 1, 1, rapid.ID).Draw(t, "mutations")
				}
				s := drawSchedule(t, vm, mutations...)
				if err := disagreement(t.Context(), s, mutations); err != nil {
					t.Fatalf("%v\n%s", err, text(s))
				}
			})
		})
	}
}

// traces lists every witness and counterexample of a search.
func traces(r *search.Result) []search.Trace {
	all := slices.Clone(r.Witnesses)
	for _, v := range r.Violations {
		all = append(all, v.Trace)
	}
	for _, c := range r.Claims {
		if c.Trace != nil {
			all = append(all, *c.Trace)
		}
	}
	return all
}

func TestBuiltInTracesReplay(t *testing.T) {
	count := 0
	for _, scenario := range scenarios.All() {
		if slices.ContainsFunc(scenario.Threads, func(t *spec.Thread) bool { return t.Kind == spec.Virtual || t.Service }) {
			continue
		}
		for _, vm := range spec.VMs() {
			m, err := vms.Compile(scenario, vm)
			if err != nil {
				t.Fatal(err)
			}
			for _, trace := range traces(search.Explore(t.Context(), m, search.Options{Witnesses: true, Workers: 1})) {
				s := &schedule.Schedule{Scenario: scenario, VM: vm, Witness: "a run", Steps: trace.Steps, Cycle: trace.Cycle}
				count++
				if err := disagreement(t.Context(), s, nil); err != nil {
					t.Errorf("%s on %s: %v", scenario.Name, vm, err)
				}
			}
		}
	}
	t.Log(count)
}
