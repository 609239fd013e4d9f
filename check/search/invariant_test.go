package search_test

import (
	"testing"

	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

func TestEveryInvariantCatchesADefect(t *testing.T) {
	const once = "thread t { }; actor a { t.start() }\n"
	defects := map[spec.InvariantName]struct {
		vm       spec.VM
		scenario string
		edit     sm.Edit
	}{
		spec.OneNativeThread:   {spec.HotSpot21, "attached t { }; actor a { t.start() }", sm.Drop("start.eetop-guard")},
		spec.RunAtMostOnce:     {spec.HotSpot8, once, sm.InsertAfter("child.body", sm.Step("child.again", "", "").Do("goto child.run"))},
		spec.RunAfterPublish:   {spec.HotSpot8, once, sm.MoveAfter("start.set-status", "start.notify-child")},
		spec.TerminatedIsFinal: {spec.HotSpot8, once + "actor b { synchronized (t) { } }", sm.Swap("exit.lock", "exit.set-terminated")},
		spec.OSThreadOrder:     {spec.HotSpot8, once, sm.Drop("start.await-child")},
		spec.NoUseAfterFree:    {spec.HotSpot8, once + "actor b { t.interrupt() }", sm.Unlock("Threads_lock", "exit")},
		spec.GroupBooks:        {spec.HotSpot8, once, sm.Drop("exit.group-remove")},
		spec.DaemonCount:       {spec.HotSpot8, once, sm.Replace(sm.Step("exit.unlist", "", "").Do("t.listed = false"))},
		spec.CleanExit:         {spec.HotSpot8, once, sm.Drop("exit.clear-eetop")},
		spec.Progress:          {spec.HotSpot8, once + "actor b { t.join() }", sm.Drop("exit.notify")},
		"counter-range":        {spec.HotSpot8, once, sm.InsertAfter("start.group-add", sm.Step("start.again", "", "").Do("goto start.group-add"))},
	}
	for _, inv := range compile(once).Invariants() {
		t.Run(string(inv.Name), func(t *testing.T) {
			d, seeded := defects[inv.Name]
			if !seeded {
				t.Fatal("no defect is seeded")
			}
			sound, err := vms.Protocol(d.vm)
			if err != nil {
				t.Fatal(err)
			}
			faulty, err := sound.With(d.vm, d.edit)
			if err != nil {
				t.Fatal(err)
			}
			for _, p := range []*sm.Protocol{sound, faulty} {
				m, err := sm.Compile(p, testkit.Scenario(d.scenario))
				if err != nil {
					t.Fatal(err)
				}
				if r, _ := bothWays(t, m); (r.Violation(inv.Name) != nil) != (p == faulty) {
					t.Errorf("with the defect: %t; the result: %s", p == faulty, verdicts(r))
				}
			}
		})
	}
}
