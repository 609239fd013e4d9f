package summary_test

import (
	"strings"
	"testing"

	"example.com/threadlife/check/search"
	"example.com/threadlife/internal/java"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/internal/web/summary"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/vms"
)

func TestEveryRunOfASearchIsOnItsBoard(t *testing.T) {
	for _, name := range []string{"attach-restart", "start-fails", "daemon-at-shutdown", "virtual-loser", "blocked-at-exit"} {
		r := search.Explore(t.Context(), testkit.Must(vms.Compile(scenarios.Must(name), spec.HotSpot21)), search.Options{Witnesses: true})
		for limit, whole := range map[int]bool{50_000: true, 1: false} {
			built := testkit.Must(summary.Scenarios([]*search.Result{r}, summary.Room{Each: limit, All: limit, Whole: true}))[0].Searches[0]
			if built.Board.Whole != whole || len(built.Outcomes) != len(r.Outcomes) {
				t.Fatalf("%s in %d states: whole is %v, with %d outcomes", name, limit, built.Board.Whole, len(built.Outcomes))
			}
			for i, o := range built.Outcomes {
				if whole && len(o.Route) != len(r.Witnesses[i].Steps) {
					t.Errorf("%s: the witness of %s has %d steps on the board", name, o.Text, len(o.Route))
				}
			}
		}
	}
}

func TestARunThatIsTooLongToPlayIsStillTold(t *testing.T) {
	p := testkit.Must(java.Read("Long.java", strings.NewReader(`class Long {
		public static void main(String[] args) {
			int sum = 0;
			for (int i = 0; i < 2000; i++)
				sum += i;
			assert sum == 0;
		}
	}`)))
	r := testkit.Must(p.Explore(t.Context(), testkit.Must(vms.Protocol(java.DefaultVM)), java.Options{}))
	s := testkit.Must(summary.Java([]*java.Result{r}))[0].Searches[0]
	if row := s.Findings[0]; s.Verdict != spec.Fail || row.Route != nil || !strings.Contains(row.Told, "Long.java:6") {
		t.Errorf("the verdict is %s, with %d steps and the text %q", s.Verdict, len(row.Route), row.Told)
	}
}
