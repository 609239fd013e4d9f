package jvm

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/threadlife/check/schedule"
	"example.com/threadlife/check/trial"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
)

// stress judges free trials until enough says so. It returns nil for a scenario that is unsafe.
func stress(t *testing.T, j *JDK, s *spec.Scenario, enough func(trial.Trial, time.Duration) bool) *trial.Table {
	t.Helper()
	var trials iter.Seq2[trial.Trial, error] = func(yield func(trial.Trial, error) bool) {
		var began time.Time
		for one, err := range j.Trials(t.Context(), s, Options{}) {
			if began.IsZero() {
				began = time.Now()
			}
			if !yield(one, err) || enough(one, time.Since(began)) {
				return
			}
		}
	}
	table, err := trial.Judge(t.Context(), s, j.VM(), trials, trial.Options{Trials: 1 << 30})
	switch {
	case errors.Is(err, ErrUnsafe):
	case err != nil:
		t.Errorf("%v\n%s", err, s.Source)
	case table.Verdict == spec.Fail:
		t.Error(complaint(j, table))
	}
	return table
}

// coverage is how much of the model one JDK has shown.
type coverage struct{ allowed, stressed, replayed, trials int }

func (c *coverage) add(other coverage) {
	*c = coverage{c.allowed + other.allowed, c.stressed + other.stressed, c.replayed + other.replayed, c.trials + other.trials}
}

// cover looks for each outcome by stress, then by replay, and for what is left by a longer stress.
func cover(t *testing.T, j *JDK, s *spec.Scenario) (c coverage, unseen []string) {
	model := explore(t, s, j.VM())
	wanted := map[string]bool{}
	for _, o := range model.Outcomes {
		wanted[s.Describe(o)] = true
	}
	c.allowed = len(wanted)
	free := func(least, most time.Duration) {
		stress(t, j, s, func(one trial.Trial, elapsed time.Duration) bool {
			if c.trials++; one.Hang == "" && wanted[s.Describe(one.Outcome)] {
				delete(wanted, s.Describe(one.Outcome))
				c.stressed++
			}
			return elapsed > most || elapsed > least && len(wanted) == 0
		})
	}
	free(500*time.Millisecond, time.Second)
	for i, o := range model.Outcomes {
		if !wanted[s.Describe(o)] {
			continue
		}
		r, err := j.Replay(t.Context(), &schedule.Schedule{Scenario: s, VM: j.VM(), Steps: model.Witnesses[i].Steps}, Options{})
		if err != nil && !errors.Is(err, ErrUnsafe) {
			t.Error(err)
		}
		if err == nil && r.Outcome != nil && slices.Equal(r.Outcome, o) {
			delete(wanted, s.Describe(o))
			c.replayed++
		}
	}
	if len(wanted) > 0 {
		free(0, 10*time.Second)
	}
	return c, slices.Sorted(maps.Keys(wanted))
}

// TestMatrix holds every built-in scenario to its model on every JDK. Under THREADLIFE_UPDATE it
// also writes what was seen into the manual, which is not compared otherwise: races differ from run to run.
func TestMatrix(t *testing.T) {
	if !testkit.Full() {
		t.Skip("THREADLIFE_FULL=1 runs every built-in scenario on every JDK")
	}
	defer func(old time.Duration) { raceTime = old }(raceTime)
	raceTime = 3 * time.Second
	all := jdks(t)
	totals, rows, rest := make([]coverage, len(all)), "", ""
	for _, s := range scenarios.All() {
		row, applies, missed := "| "+s.Name, false, map[string][]string{}
		for i, j := range all {
			if row += " | "; !slices.Contains(s.VMs, j.VM()) {
				continue
			}
			c, unseen := cover(t, j, s)
			totals[i].add(c)
			cell := fmt.Sprintf("%d/%d", c.allowed-len(unseen), c.allowed)
			for _, outcome := range unseen {
				missed[outcome] = append(missed[outcome], fmt.Sprint(j.kit.Release))
			}
			if len(unseen) > 0 {
				cell = "**" + cell + "**"
			}
			row, applies = row+cell, true
		}
		if t.Log(row); applies {
			rows += row + " |\n"
		}
		for _, outcome := range slices.Sorted(maps.Keys(missed)) {
			rest += fmt.Sprintf("| %s | `%s` | %s |\n", s.Name, outcome, strings.Join(missed[outcome], ", "))
		}
	}

	text, head := "| JDK | Trials | Outcomes allowed | Seen by stress | Seen only by replay | Seen |\n|---|---|---|---|---|---|\n", "| Scenario |"
	for i, c := range totals {
		share := 100 * (c.stressed + c.replayed) / c.allowed
		if share < 90 {
			t.Errorf("%s has shown only %d%% of the allowed outcomes", all[i], share)
		}
		text += fmt.Sprintf("| %s | %d | %d | %d | %d | %d%% |\n", all[i], c.trials, c.allowed, c.stressed, c.replayed, share)
		head += fmt.Sprintf(" %d |", all[i].kit.Release)
	}
	text += "\nAllowed and not seen:\n\n| Scenario | Outcome | On JDK |\n|---|---|---|\n" + rest +
		"\nOutcomes seen, of those allowed:\n\n" + head + "\n" + strings.Repeat("|---", len(all)+1) + "|\n" + rows
	if t.Log(text); testkit.Updating() && !t.Failed() {
		const manual, marker = "../../docs/tables/jdk-matrix.md", "<!-- TestMatrix writes the rest. -->\n\n"
		page, _, _ := strings.Cut(string(testkit.Must(os.ReadFile(manual))), marker)
		testkit.Generated(t, manual, page+marker+text)
	}
}
