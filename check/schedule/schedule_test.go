package schedule_test

import (
	"context"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.com/threadlife/check/schedule"
	"example.com/threadlife/check/search"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/vms"
)

func found(source string, mutations ...spec.Mutation) *schedule.Schedule {
	s, err := spec.ParseScenario("my scenario.threads", strings.NewReader(source))
	if err != nil {
		panic(err)
	}
	m, err := vms.Compile(s, spec.HotSpot8, mutations...)
	if err != nil {
		panic(err)
	}
	return schedule.Of(search.Explore(context.Background(), m, search.Options{Witnesses: true}))
}

func written(s *schedule.Schedule) string {
	var text strings.Builder
	_ = s.Write(&text) // a Builder never fails
	return text.String()
}

const (
	restart = "attached t { }\n\nactor a { r = t.start() }\n"
	once    = "thread t { }\nactor a { r = t.start() }\n"
)

func TestOfTakesTheMostTellingRun(t *testing.T) {
	for source, want := range map[string][3]string{
		restart + "never r != ok":                          {"group-books", "", ""},
		restart + "never r != ok; violates group-books":    {"", "never r != ok", ""},
		restart + "possible r != ok; violates group-books": {"group-books", "", ""},
		once + "possible r == ok":                          {"", "", "possible r == ok"},
		once:                                               {"", "", "r=ok"},
	} {
		if s := found(source); [3]string{string(s.Breaks), s.Refutes, s.Witness} != want {
			t.Errorf("%s: got %s", source, written(s))
		}
	}
}

func TestFilesReadBackHoweverSaved(t *testing.T) {
	for _, s := range []*schedule.Schedule{
		found(restart, "drop:start.eetop-guard"),
		found(once + "fault create t; possible r != ok"),
		found("var x = false; actor a { while (!x) { } }"),
	} {
		clean := written(s)
		for _, text := range []string{clean, "\ufeff" + strings.ReplaceAll(clean, "\n", " \r\n\r\n"), "# mine\n" + strings.TrimSpace(clean)} {
			read, err := schedule.Read("f", strings.NewReader(text))
			if err != nil || written(read) != clean || !reflect.DeepEqual(read.Cycle, s.Cycle) {
				t.Fatalf("%v:\n%s", err, text)
			}
			if _, _, err := read.Follow(); err != nil {
				t.Error(err)
			}
		}
	}
}

// The stored file stands for those that users have kept. It is never rewritten.
func TestVersion1StillOpensAndShowsWhatItSays(t *testing.T) {
	f, err := os.Open("testdata/version1.schedule")
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	s, err := schedule.Read(f.Name(), f)
	if err != nil {
		t.Fatal(err)
	}
	if _, moves, err := s.Follow(); err != nil || !slices.Contains(moves[len(moves)-1].Breaks, spec.OneNativeThread) {
		t.Errorf("it no longer breaks %s: %v", s.Breaks, err)
	}
}

func TestBadFilesAreExplained(t *testing.T) {
	good := written(found(once))
	for text, want := range map[string]string{
		"":                                  "cut short",
		good[:len(good)-4]:                  "cut short",
		good + "step a start.lock":          `nothing may follow "end"`,
		once:                                "f:1: a schedule begins with",
		"threadlife-schedule 2":             `has version "2"`,
		"threadlife-schedule 1\nend":        "needs a vm line",
		"threadlife-schedule 1\nstpe a b":   `f:2: "stpe" begins no line`,
		"threadlife-schedule 1\nstep a":     "f:2: a step is",
		"threadlife-schedule 1\nvm hotspot": "unknown VM",
		strings.Replace(good, "t.start", "t.stort", 1): "in its scenario",
		strings.Repeat("#", 17<<20):                    "at most 16 MiB",
	} {
		if _, err := schedule.Read("f", strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func TestJudgeBelievesOnlyWhatTheRuntimeShowed(t *testing.T) {
	broken, refuted, witness := found(restart), found(once+"never r == ok"), found(once)
	cut, edited := *refuted, *witness
	cut.Steps, edited.Steps = cut.Steps[:3], edited.Steps[1:]
	for i, test := range []struct {
		schedule *schedule.Schedule
		seen     schedule.Replay
		want     spec.Verdict
	}{
		{broken, schedule.Replay{Broken: []spec.InvariantName{spec.GroupBooks}}, spec.Fail},
		{broken, schedule.Replay{}, spec.Incomplete},
		{refuted, schedule.Replay{Outcome: spec.Outcome{spec.OK}}, spec.Fail},
		{&cut, schedule.Replay{}, spec.Incomplete},
		{witness, schedule.Replay{Outcome: spec.Outcome{spec.OK}}, spec.Pass},
		{witness, schedule.Replay{Outcome: spec.Outcome{spec.OutOfMemory}}, spec.Incomplete},
		{witness, schedule.Replay{Parted: "at step 2"}, spec.Incomplete},
		{&edited, schedule.Replay{}, spec.Incomplete},
	} {
		if got, finding := test.schedule.Judge(&test.seen); got != test.want {
			t.Errorf("case %d: %s (%s), want %s", i, got, finding, test.want)
		}
	}
}

func TestAWitnessMustBeShown(t *testing.T) {
	const window = "the start window of t, where eetop and threadStatus disagree"
	for witness, want := range map[string]spec.Verdict{
		"r=ok":                                spec.Pass,
		"r=IllegalThreadStateException":       spec.Incomplete,
		"(ends)":                              spec.Incomplete,
		"possible r == ok":                    spec.Pass,
		"possible r != ok":                    spec.Incomplete,
		"possible q == ok":                    spec.Incomplete,
		"never r == ok":                       spec.Incomplete,
		"reachable t.osState == INITIALIZED":  spec.Pass,
		"reachable t.osState == ZOMBIE":       spec.Incomplete,
		window:                                spec.Pass,
		"t.isAlive() gives true in " + window: spec.Incomplete,
		strings.Replace(window, "threadStatus", "age", 1): spec.Incomplete,
	} {
		s := found(once)
		s.Witness = witness
		if got, finding := s.Judge(&schedule.Replay{Outcome: spec.Outcome{spec.OK}}); got != want {
			t.Errorf("%s: %s (%s), want %s", witness, got, finding, want)
		}
	}
	if got, finding := found(once).Judge(&schedule.Replay{Broken: []spec.InvariantName{spec.Progress}}); got != spec.Incomplete {
		t.Errorf("a runtime that hangs instead: %s (%s)", got, finding)
	}
}

func ExampleOf() {
	s := found("var x = 0\nactor a { x = 1 }\nnever x == 1")
	fmt.Print(written(s))
	// Output:
	// threadlife-schedule 1
	// scenario my scenario
	// vm hotspot8
	// refutes never x == 1
	//
	// | var x = 0
	// | actor a { x = 1 }
	// | never x == 1
	//
	// step a code.assign
	// end
}
