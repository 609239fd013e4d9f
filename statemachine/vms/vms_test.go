package vms_test

import (
	"strings"
	"testing"

	"example.com/threadlife/check/search"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/vms"
)

func TestALateStopStillArrives(t *testing.T) {
	for _, body := range []string{"while (true) { }", "LockSupport.park()", "synchronized (t) { t.wait() }", "while (true) { Thread.sleep(1) }"} {
		s, err := spec.ParseScenario("late", strings.NewReader("thread t { "+body+" }; actor a { t.start(); t.stop(); t.join() }"))
		if err != nil {
			t.Fatal(err)
		}
		m, err := vms.Compile(s, spec.HotSpot8)
		if err != nil {
			t.Fatal(err)
		}
		if r := search.Explore(t.Context(), m, search.Options{}); r.Verdict != spec.Pass {
			t.Errorf("%s: %s %v", body, r.Verdict, r.Violations)
		}
	}
}
