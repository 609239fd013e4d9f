package linear_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/threadlife/check/internal/draw"
	"example.com/threadlife/check/linear"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/spec"
	"example.com/threadlife/spec/contract"
	"example.com/threadlife/statemachine/vms"
)

// blur coarsens the stamps of a history, so that more calls overlap, and may change one result.
func blur(random *rand.Rand, h *spec.History) *spec.History {
	blurred, tick := *h, 1+random.Int64N(6)
	blurred.Records = slices.Clone(h.Records)
	for i := range blurred.Records {
		r := &blurred.Records[i]
		if r.Call /= tick; r.Return != spec.Pending {
			r.Return /= tick
		}
	}
	if len(h.Records) > 0 {
		r := &blurred.Records[random.IntN(len(h.Records))]
		for _, values := range alternatives {
			if slices.Contains(values, r.Result) {
				r.Result = values[random.IntN(len(values))]
			}
		}
	}
	return &blurred
}

func TestTheSweepAgreesWithPorcupine(t *testing.T) {
	random, verdicts := rand.New(rand.NewPCG(1, 0)), map[spec.Verdict]int{}
	for range testkit.Size(150, 5000) {
		vm := spec.VMs()[random.IntN(len(spec.VMs()))]
		m := testkit.Must(vms.Compile(draw.Scenario(random.IntN, vm, draw.Options{NoClaims: true, Statements: 12}), vm))
		for range 5 {
			h, _ := walk(m, bursts(random))
			for i := 0; h != nil && i < 8; i++ {
				blurred := blur(random, h)
				for _, part := range contract.Parts(blurred, []contract.Name{contract.Phases, contract.Atomic}[i%2]) {
					want := linear.JudgeByPorcupine(t.Context(), part, 50_000)
					if verdicts[want]++; want == spec.Incomplete {
						continue
					}
					if got, _ := linear.JudgeBySweep(t.Context(), part); got != want {
						t.Fatalf("%s on %s: the sweep says %s, and porcupine %s\n%v", part.Name, vm, got, want, blurred.Records)
					}
				}
			}
		}
	}
	if t.Log(verdicts); verdicts[spec.Pass] < 1000 || verdicts[spec.Fail] < 300 {
		t.Errorf("too few were compared: %v", verdicts)
	}
}

// crowd is a running thread on which some actors make the same call in rounds, each overlapping the
// others of its round and the next. A join outlasts them all.
func crowd(actors, rounds int, op spec.Op, result spec.Value) *spec.History {
	end := int64(10 + 2*actors*(rounds+2))
	h := &spec.History{VM: spec.HotSpot17, Records: []spec.Record{
		{Actor: "main", Op: spec.OpStart, Thread: "t", Call: 1, Return: 2, Result: spec.OK},
		{Actor: "t", Op: spec.OpBody, Thread: "t", Call: 3, Return: end, Result: spec.OK},
		{Actor: "main", Op: spec.OpJoin, Thread: "t", Call: 4, Return: end + 1, Result: spec.OK},
	}}
	for i := range actors * rounds {
		call := int64(10 + 2*i)
		h.Records = append(h.Records, spec.Record{Actor: fmt.Sprint("a", i%actors), Op: op, Thread: "t", Call: call, Return: call + int64(2*actors-1), Result: result})
	}
	return h
}

func TestLongAndWideHistoriesAreDecided(t *testing.T) {
	for _, c := range []struct {
		actors, rounds int
		op             spec.Op
		result         spec.Value
	}{{1, 120_000, spec.OpIsAlive, spec.True}, {18, 1_700, spec.OpGetState, spec.Runnable}, {200, 1, spec.OpIsAlive, spec.True}, {30, 100, spec.OpInterrupt, spec.OK}} {
		h := crowd(c.actors, c.rounds, c.op, c.result)
		if r := linear.Check(t.Context(), h, linear.Options{}); r.Verdict != spec.Pass {
			t.Errorf("%+v: %s %v", c, r.Verdict, r.Findings)
		}
		wrong := &h.Records[len(h.Records)-2]
		wrong.Op, wrong.Result = spec.OpGetState, spec.New
		if r := linear.Check(t.Context(), h, linear.Options{}); r.Verdict != spec.Fail || r.Findings[0].Record != *wrong {
			t.Errorf("%+v with a wrong call: %s %v", c, r.Verdict, r.Findings)
		}
	}
}

// On HotSpot 8 each stop may arrive at any later time, so all of these overlap.
func TestWhatIsTooWideForASweepGoesToPorcupine(t *testing.T) {
	if !testkit.Full() {
		t.Skip("the sweep takes seconds to give up; THREADLIFE_FULL=1 runs it")
	}
	h := crowd(1, 3000, spec.OpStop, spec.OK)
	h.VM = spec.HotSpot8
	if r := linear.Check(t.Context(), h, linear.Options{}); r.Verdict != spec.Pass {
		t.Errorf("%s %v", r.Verdict, r.Findings)
	}
	h.Records[len(h.Records)-1].Op, h.Records[len(h.Records)-1].Result = spec.OpIsAlive, spec.False
	if r := linear.Check(t.Context(), h, linear.Options{}); r.Verdict != spec.Incomplete {
		t.Errorf("with a wrong call: %s %v", r.Verdict, r.Findings)
	}
}

// BenchmarkOneThread judges a million calls on one thread.
func BenchmarkOneThread(b *testing.B) {
	h := crowd(4, 250_000, spec.OpIsAlive, spec.True)
	for b.Loop() {
		if r := linear.Check(b.Context(), h, linear.Options{}); r.Verdict != spec.Pass {
			b.Fatal(r.Verdict)
		}
	}
}
