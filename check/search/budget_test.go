package search_test

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"example.com/threadlife/check/search"
	"example.com/threadlife/spec"
)

func TestBudgets(t *testing.T) {
	large := compile(twoRaces + "actor o { s = t.getState(); alive = u.isAlive() }; never ra == rb; possible s == BLOCKED && ra == none")
	for budget, options := range map[string]search.Options{"states": {MaxStates: 1000}, "memory": {MaxMemory: 1 << 20}, "time": {}} {
		ctx, cancel := context.WithCancel(t.Context())
		options.NoReduce, options.Progress = true, func(sofar search.Totals) {
			if budget == "time" && sofar.States > 1000 {
				cancel()
			}
		}
		r := search.Explore(ctx, large, options)
		cancel()
		if r.Stopped != budget || r.Verdict != spec.Incomplete || r.States < 1000 || r.Memory > 1<<20 || budget == "states" && r.States > 1100 {
			t.Errorf("out of %s: %s, stopped by %q at %+v", budget, r.Verdict, r.Stopped, r.Totals)
		}
		if slices.ContainsFunc(r.Claims, func(c search.Claim) bool { return c.Verdict != spec.Incomplete }) {
			t.Errorf("out of %s, a claim is decided: %v", budget, r.Claims)
		}
	}
}

func TestTimeCanRunOutForWitnesses(t *testing.T) {
	text := "var x = 0; actor w { x = 1; x = 2 }\n"
	for _, name := range strings.Split("abcdef", "") {
		text += fmt.Sprintf("actor %s { r%[1]s = x }\n", name)
	}
	m := compile(text)
	whole, _ := bothWays(t, m)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	// With one round to a level, the last call comes after the final states are judged.
	r := search.Explore(ctx, m, search.Options{Witnesses: true, Progress: func(sofar search.Totals) {
		if sofar.Depth == whole.Depth {
			cancel()
		}
	}})
	if len(whole.Witnesses) != 729 || len(r.Outcomes) != 729 || r.Witnesses != nil || r.Stopped != "time" {
		t.Errorf("%d witnesses; cancelled, %d for %d outcomes, stopped by %q", len(whole.Witnesses), len(r.Witnesses), len(r.Outcomes), r.Stopped)
	}
}

func TestAFailureOutranksABudget(t *testing.T) {
	r := search.Explore(t.Context(), compile(twoRaces+"invariant t.eetop == false"), search.Options{NoReduce: true, MaxStates: 2000})
	if r.Stopped != "states" || r.Verdict != spec.Fail || checkTraces(r) != nil {
		t.Errorf("%s, stopped by %q; %v", r.Verdict, r.Stopped, checkTraces(r))
	}
}

// However small the budget, the search gives the right verdict or none.
func TestEveryMemoryBudgetIsSafe(t *testing.T) {
	m := compile("var i = 0; actor a { while (true) { i = 0; while (i < 200) { i = i + 1 } } }; reachable i == 100")
	seen := map[spec.Verdict]bool{}
	for budget := uint64(1); budget < 4<<20; budget += 1 + budget/2 {
		r := search.Explore(t.Context(), m, search.Options{MaxMemory: budget})
		if seen[r.Verdict] = true; (r.Stopped == "memory") != (r.Verdict == spec.Incomplete) || checkTraces(r) != nil {
			t.Errorf("with %d bytes: %s, stopped by %q", budget, r.Verdict, r.Stopped)
		}
	}
	if seen[spec.Pass] || !seen[spec.Fail] || !seen[spec.Incomplete] {
		t.Errorf("the verdicts are %v", seen)
	}
}

func TestNoAllocationPerState(t *testing.T) {
	m := compile(twoRaces + "actor o { t.getState(); u.isAlive(); t.isAlive() }; actor p { u.getState(); t.isAlive() }")
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	r := search.Explore(t.Context(), m, search.Options{NoReduce: true, Workers: 1})
	runtime.ReadMemStats(&after)
	if allocations := int64(after.Mallocs - before.Mallocs); allocations > r.States/50 {
		t.Errorf("%d allocations for %d states", allocations, r.States)
	}
}
