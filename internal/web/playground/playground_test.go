package playground_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"example.com/threadlife/internal/web/examples"
	"example.com/threadlife/internal/web/exercises"
	"example.com/threadlife/internal/web/playground"
	"example.com/threadlife/spec"
)

func check(ctx context.Context, w playground.Work) playground.Answer {
	return playground.Do(ctx, playground.Job{Work: w, Search: true, Memory: 1 << 30, Progress: func(spec.VM, int64) {}})
}

// spell has the problems of an answer, or else its verdict on each VM.
func spell(a playground.Answer) (text string) {
	for _, p := range a.Problems {
		text += fmt.Sprintf("%s:%d %s; ", p.Pane, p.Line, p.Text)
	}
	if a.Report != nil {
		for _, s := range a.Report.Searches {
			text += fmt.Sprintf("%s %s%s; ", s.Board.VM, s.Verdict, s.Stopped)
		}
	}
	return text
}

func TestAnswers(t *testing.T) {
	const (
		twice = "thread t { }\nactor a { ra = t.start() }\nactor b { rb = t.start() }\n"
		patch = "protocol mine extends hotspot25\n"
		racy  = `class A { static int n; public static void main(String[] x) { new Thread(() -> n++).start(); n++; } }`
	)
	type work = playground.Work
	for _, c := range []struct {
		work work
		want string
	}{
		{work{File: "A.java", Program: racy}, "hotspot25 fail; "},
		{work{File: "A.java", Program: racy, AllowRaces: true, VMs: []spec.VM{"hotspot8", "hotspot8", "hotspot17"}}, "hotspot8 pass; hotspot17 pass; "},
		{work{File: "A.java", Program: "\uFEFFclass A {\r\n  int n = true;\r\n\r\n  public static void main(String[] x) { y++; } }"}, "program:4 cannot find"},
		{work{File: "A (1).java", Program: "class A {\n  void f( }"}, "program:2 "},
		{work{File: "A.java"}, "program:1 "},
		{work{File: "A.java", Program: strings.Repeat(" ", 1<<19)}, ":0 A.java: a Java file may have at most"},
		{work{File: "A.java", Program: racy, VMs: []spec.VM{"hotspot9"}}, `:0 unknown VM "hotspot9"`},
		{work{File: "a.threads", Program: "vms hotspot8, hotspot11\n" + twice}, "hotspot8 pass; hotspot11 pass; "},
		{work{File: "a.threads", Program: twice, VMs: []spec.VM{"hotspot21"}, Mutate: " drop:start.status-guard "}, "hotspot21 fail; "},
		{work{File: "a.threads", Program: twice, Mutate: "drop:nothing"}, ":0 "},
		{work{File: "a.threads", Program: twice + "never rc == ok"}, "program:4 "},
		{work{File: "a.threads", Program: twice, Protocol: patch}, "mine pass; "},
		{work{File: "a.threads", Program: twice, Protocol: patch, VMs: []spec.VM{"hotspot25"}}, "hotspot25 pass; mine pass; "},
		{work{File: "a.threads", Program: twice, Protocol: patch + "\nnonsense"}, "protocol:3 "},
		{work{File: "a.threads", Program: twice, Protocol: "protocol mine extends other\n"}, "protocol:1 "},
		{work{Exercise: "nonsense"}, `:0 there is no exercise "nonsense"`},
	} {
		if got := spell(check(t.Context(), c.work)); !strings.Contains(got, c.want) {
			t.Errorf("%.200v\ngives %q, which lacks %q", c.work, got, c.want)
		}
	}
}

func TestAStoppedSearchIsIncomplete(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	stop()
	for _, w := range []playground.Work{
		{File: "A.java", Program: "class A { public static void main(String[] x) {} }"},
		{File: "a.threads", Program: "thread t { }\nactor a { t.start() }\nactor b { r = t.isAlive() }", VMs: []spec.VM{spec.HotSpot25}},
	} {
		if got := spell(check(ctx, w)); got != "hotspot25 incompletestop; " {
			t.Errorf("%s: %s", w.File, got)
		}
	}
}

func TestNoSettingMakesAnExerciseEasier(t *testing.T) {
	for _, e := range exercises.All() {
		a := check(t.Context(), playground.Work{Exercise: e.ID, Program: e.Faulty, AllowRaces: true, NoSpurious: true, Timeouts: "never"})
		if a.Solved || a.Unmet == "" || a.Report.Searches[0].Findings[0].Route == nil {
			t.Errorf("%s should fail with a run to play: %s", e.ID, spell(a))
		}
	}
}

func TestEveryExampleCanBePlayedWithoutASearch(t *testing.T) {
	for _, e := range examples.All() {
		a := playground.Do(t.Context(), playground.Job{Work: playground.Work{File: e.File, Program: e.Program, Protocol: e.Protocol, VMs: e.VMs}})
		if a.Report == nil {
			t.Fatalf("%s: %s", e.Title, spell(a))
		}
		for _, s := range a.Report.Searches {
			if s.Open(0); s.Verdict != "" || len(s.Board.Edges[0]) == 0 {
				t.Errorf("%s has the verdict %q, and %v at its start", e.Title, s.Verdict, s.Board.Edges[0])
			}
		}
	}
}
