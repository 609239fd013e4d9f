package reduce_test

import (
	"bytes"
	"maps"
	"os"
	"strings"
	"testing"

	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/internal/compile"
	"example.com/threadlife/statemachine/internal/flat"
	"example.com/threadlife/statemachine/internal/packed"
	"example.com/threadlife/statemachine/internal/reduce"
	"example.com/threadlife/statemachine/internal/syntax"
	"example.com/threadlife/statemachine/internal/threads"
)

// outcomes searches a packed machine for the ways in which it ends.
func outcomes(m *flat.Machine, r reduce.Reduction) map[string]bool {
	type state = [2]uint64
	fast, found, seen := packed.Pack[state](m, &r), map[string]bool{}, map[state]bool{}
	for level := []state{{}}; len(level) > 0; {
		next, marks := fast.Expand(level, nil, nil)
		for _, mark := range marks {
			for twin := range r.Symmetry.Twins(packed.View(&level[mark.Index])) {
				var o spec.Outcome
				for _, t := range m.Observables {
					o = append(o, t.Eval(twin.State))
				}
				found[o.Key()] = true
			}
		}
		level = nil
		for _, s := range next {
			if !seen[s] {
				seen[s], level = true, append(level, s)
			}
		}
	}
	return found
}

func onHotSpot8(t *testing.T, text string) *flat.Machine {
	t.Helper()
	file, err := os.ReadFile("../../vms/hotspot8.protocol")
	if err != nil {
		t.Fatal(err)
	}
	p, err := syntax.Parse("hotspot8.protocol", syntax.BuiltIn{Reader: bytes.NewReader(file)}, threads.Host, nil)
	if err != nil {
		t.Fatal(err)
	}
	s, err := spec.ParseScenario("test.threads", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	m, err := compile.Compile(threads.Lower(s, p))
	if err != nil {
		t.Fatal(err)
	}
	return m.Machine
}

// check/search compares reduced and full search on drawn scenarios. This shows that comparing
// outcomes catches a defect in each reduction.
func TestAnUnsoundReductionChangesTheOutcomes(t *testing.T) {
	m := onHotSpot8(t, `var x = 0; var y = 0; lock m
		actor reader { r = y }
		actor sleeper { LockSupport.park(); y = 1 }
		actor waker { LockSupport.unpark(sleeper) }
		actor a { synchronized (m) { x = x + 1 }; ra = x }
		actor b { synchronized (m) { x = x + 2 }; rb = x }`)
	want := outcomes(m, reduce.Reduction{})
	if got := outcomes(reduce.Of(m, false)); !maps.Equal(got, want) {
		t.Fatalf("reduced: %v\nfull: %v", got, want)
	}
	for name, seed := range reduce.Defects {
		cleared, unsound := reduce.Of(m, false)
		if seed(cleared, &unsound); maps.Equal(outcomes(cleared, unsound), want) {
			t.Errorf("it goes unnoticed if %s", name)
		}
	}
}
