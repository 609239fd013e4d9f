package windows_test

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/threadlife/check/internal/program"
	"example.com/threadlife/check/schedule"
	"example.com/threadlife/check/windows"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

func ExampleFind() {
	p, _ := vms.Protocol(spec.HotSpot8)
	r, _ := windows.Find(context.Background(), p, windows.Options{Scenario: scenarios.Must("double-start")})
	w := r.Windows[0]
	fmt.Println(w.Opens, w.Closes, w.Calls[0].Call, "is kept out by", w.Calls[0].KeptOutBy)
	// Output: start.set-eetop [start.set-status] t.start() is kept out by t.monitor
}

var hotspot8 = sync.OnceValue(func() *windows.Report {
	return testkit.Must(windows.Find(context.Background(), testkit.Must(vms.Protocol(spec.HotSpot8)), windows.Options{}))
})

// surveyed lists reports with no scenario: on HotSpot 8, or on every VM in the long version.
func surveyed(t *testing.T) []*windows.Report {
	t.Helper()
	if testing.Short() {
		t.Skip("it builds some three hundred state graphs")
	}
	all := []*windows.Report{hotspot8()}
	for _, vm := range spec.VMs()[1:] {
		if testkit.Full() {
			all = append(all, testkit.Must(windows.Find(t.Context(), testkit.Must(vms.Protocol(vm)), windows.Options{})))
		}
	}
	return all
}

func TestReport(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds some three hundred state graphs")
	}
	var text strings.Builder
	hotspot8().Write(&text)
	testkit.Golden(t, "hotspot8.txt", text.String())
}

// entered lists the operations whose eetop and threadStatus window a start() can enter, and those it cannot.
func entered(r *windows.Report) (can, cannot []string) {
	for _, w := range r.Windows {
		operation, _, _ := strings.Cut(string(w.Opens), ".")
		switch i := slices.IndexFunc(w.Calls, func(c *windows.Call) bool { return c.Call == "t.start()" }); {
		case w.Views != "eetop and threadStatus" || i < 0:
		case w.Calls[i].Enters:
			can = append(can, operation)
		default:
			cannot = append(cannot, operation)
		}
	}
	return can, cannot
}

func TestSecondStartEntersOnlyTheAttachWindow(t *testing.T) {
	for _, r := range surveyed(t) {
		want := []string{"start", "exit"}
		if r.VM.Release() == 0 {
			want = want[:1] // JamVM's exit changes one field
		}
		if can, cannot := entered(r); !slices.Equal(can, []string{"attach"}) || !slices.Equal(cannot, want) {
			t.Errorf("%s: it enters %q, and not %q", r.VM, can, cannot)
		}
	}
}

func TestWithoutItsLockStartEntersTheOthers(t *testing.T) {
	p := testkit.Must(vms.Protocol(spec.HotSpot8, "unlock:t.monitor@start"))
	can, _ := entered(testkit.Must(windows.Find(t.Context(), p, windows.Options{Scenario: scenarios.Must("double-start")})))
	if !slices.Contains(can, "start") || !slices.Contains(can, "exit") {
		t.Errorf("it enters %q", can)
	}
}

// follow takes a witness through its file, and holds it to passing through its window.
func follow(t *testing.T, w *windows.Window, witness windows.Witness) (*sm.Machine, []sm.Move) {
	t.Helper()
	var file bytes.Buffer
	if err := witness.Schedule.Write(&file); err != nil {
		t.Fatal(err)
	}
	m, moves, err := testkit.Must(schedule.Read(witness.Name, &file)).Follow()
	if err != nil {
		t.Fatalf("%s: %v", witness.Name, err)
	}
	open := m.OpenWindows()
	opens := func(move sm.Move) bool {
		return move.Step == w.Opens && slices.Contains(open(move.Next), sm.OpenWindow{Thread: w.Thread, Name: w.Views})
	}
	if !slices.ContainsFunc(moves, opens) {
		t.Errorf("%s does not open its window", witness.Name)
	}
	return m, moves
}

func TestWitnessesShowWhatIsSaid(t *testing.T) {
	for _, r := range surveyed(t) {
		for _, w := range r.Windows {
			follow(t, w, w.Witness)
			for _, c := range w.Calls {
				for _, s := range c.Sees {
					_, moves := follow(t, w, s.Witness)
					sees := func(r sm.Return) bool { return program.Spell(r.Call) == c.Call && r.Result == s.Result }
					if !slices.ContainsFunc(moves, func(move sm.Move) bool { return slices.ContainsFunc(move.Returns, sees) }) {
						t.Errorf("%s does not show its result", s.Name)
					}
				}
				for _, h := range c.Harms {
					m, moves := follow(t, w, h.Witness)
					if last := moves[len(moves)-1]; !slices.Contains(append(m.Broken(last.Next), last.Breaks...), h.Breaks) {
						t.Errorf("%s does not break it", h.Name)
					}
				}
			}
		}
		names := map[string]bool{}
		for _, w := range r.Witnesses() {
			if names[w.Name] {
				t.Errorf("two witnesses are named %s", w.Name)
			}
			names[w.Name] = true
		}
	}
}

func TestOwnProtocol(t *testing.T) {
	p := testkit.Must(sm.New("toy",
		sm.Field("t.claimed", "false"), sm.Field("t.ready", "false"), sm.Counter("t.starts", "0", "0", "2"),
		sm.Operation("child"),
		sm.Operation("start",
			sm.Step("start.claim", "", "").When("t.claimed", "return false").Do("t.claimed = true"),
			sm.Step("start.publish", "", "").Do("t.ready = true; t.starts = t.starts + 1")),
		sm.Operation("isAlive", sm.Step("isAlive.read", "", "").Do("return t.ready")),
		sm.Require(spec.Invariant{Name: "starts-once", Holds: "t.starts <= 1"}),
		sm.Watch("claimed and ready", "t.claimed != t.ready")))
	var text strings.Builder
	testkit.Must(windows.Find(t.Context(), p, windows.Options{})).Write(&text)
	testkit.Golden(t, "toy.txt", text.String())
}

func TestCutShortIsIncomplete(t *testing.T) {
	p, options := testkit.Must(vms.Protocol(spec.HotSpot8)), windows.Options{Scenario: scenarios.Must("attach-restart"), MaxStates: 60}
	if r := testkit.Must(windows.Find(t.Context(), p, options)); r.Verdict != spec.Incomplete || len(r.Windows) == 0 {
		t.Errorf("out of states: %+v", r)
	}
	ctx, stop := context.WithCancel(t.Context())
	stop()
	if r := testkit.Must(windows.Find(ctx, p, windows.Options{})); r.Verdict != spec.Incomplete {
		t.Errorf("interrupted: %+v", r)
	}
}
