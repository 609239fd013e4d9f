package java_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/threadlife/internal/java"
	"example.com/threadlife/internal/java/machine"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/internal/web/board"
	"example.com/threadlife/spec"
)

// wander makes random moves on the slow machine until the VM exits.
func wander(t *testing.T, r *java.Result, random *rand.Rand) machine.Outcome {
	w := testkit.Must(r.Slow(r.Protocol, r.Machine)).Walk()
	for range 100_000 {
		if outcome, exited := w.Outcome(w.State()); exited {
			return outcome
		}
		thread := random.IntN(len(w.Threads))
		if ways := w.Ways(thread, r.Search.Allowed(true)); ways != nil {
			if move := testkit.Must(w.Take(thread, ways[random.IntN(len(ways))].Choices)); move.Breaks != "" {
				t.Fatalf("a slow run breaks %s in\n%s", move.Breaks, r.Source)
			}
		}
	}
	t.Fatalf("a slow run does not end in\n%s", r.Source)
	return machine.Outcome{}
}

// The slow machine must have no run that the search lacks, and must be able to follow one to each output that the search has.
func TestTheSlowMachineHasTheSameRuns(t *testing.T) {
	t.Parallel()
	random, compared := rand.New(rand.NewPCG(1, 1)), 0
	for _, f := range families {
		for i := range testkit.Size(1, 20) {
			p := f.draw(firstSeed()+i, 1+i%4/3)
			r := explore(t, p, java.DefaultVM, boundedOutputs())
			if r.Verdict != spec.Pass {
				continue
			}
			compared++
			for range testkit.Size(3, 20) {
				if got := wander(t, r, random); !slices.Contains(r.Outcomes, got) {
					t.Errorf("a slow run prints %q, which the search lacks, in\n%s", got.Output, p.Source)
				}
			}
			output := strings.TrimSuffix(r.Outcomes[random.IntN(len(r.Outcomes))].Output, "\n")
			denying := strings.Replace(p.Source, "System.out.println(", fmt.Sprintf("assert !%q.equals(", output), 1)
			failure := explore(t, drawn(p.Name(), denying), java.DefaultVM, java.Options{}).Failures[0]
			if err := followSlowly(failure); err != nil {
				t.Errorf("%v in\n%s", err, denying)
			}
		}
	}
	if t.Logf("%d programs", compared); compared < len(families)*2/3 {
		t.Error("too many programs were too large")
	}
}

func followSlowly(failure *java.Schedule) error {
	b, err := board.NewJava(failure.Program, failure.Protocol, java.Options{Machine: failure.Options})
	if err == nil {
		_, _, err = b.Follow(failure)
	}
	return err
}
