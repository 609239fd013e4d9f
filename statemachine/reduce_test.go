package statemachine_test

import (
	"maps"
	"testing"

	sm "example.com/threadlife/statemachine"
)

// outcomes searches a packed machine for the ways in which it ends.
func outcomes(m *sm.Machine) map[string]bool {
	type state = [2]uint64
	packed, found, seen := sm.Pack[state](m), map[string]bool{}, map[state]bool{}
	for level := []state{{}}; len(level) > 0; {
		next, marks := packed.Expand(level, nil, nil)
		for _, mark := range marks {
			m.Twins(sm.View(&level[mark.Index]), func(twin sm.State, _ func([]sm.Turn) []sm.Turn) bool {
				found[m.Outcome(twin).Key()] = true
				return true
			})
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

// check/search compares reduced and full search on drawn scenarios. This shows that comparing
// outcomes catches a defect in each reduction.
func TestAnUnsoundReductionChangesTheOutcomes(t *testing.T) {
	m := compile(t, `var x = 0; var y = 0; lock m
		actor reader { r = y }
		actor sleeper { LockSupport.park(); y = 1 }
		actor waker { LockSupport.unpark(sleeper) }
		actor a { synchronized (m) { x = x + 1 }; ra = x }
		actor b { synchronized (m) { x = x + 2 }; rb = x }`)
	want := outcomes(m)
	if got := outcomes(m.Reduced()); !maps.Equal(got, want) {
		t.Fatalf("reduced: %v\nfull: %v", got, want)
	}
	for name, seed := range sm.Defects {
		unsound := m.Reduced()
		if seed(unsound); maps.Equal(outcomes(unsound), want) {
			t.Errorf("it goes unnoticed if %s", name)
		}
	}
}
