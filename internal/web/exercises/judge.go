package exercises

import (
	"cmp"
	"strings"

	"example.com/threadlife/internal/java"
	"example.com/threadlife/internal/java/machine"
	"example.com/threadlife/internal/java/search"
	"example.com/threadlife/spec"
)

// Unmet says in one sentence why a result does not solve the exercise. It is empty if it does.
//
// The test's asserts hold the goal. So a pass solves it, provided that every run was searched, and
// that the test has run to its end and has meant what it says.
func (e Exercise) Unmet(r *java.Result) string {
	if !strings.HasSuffix(r.Source, e.Source("")) {
		return "The program that was checked does not end with this exercise's test."
	}
	s := solution{r.Program, strings.Count(strings.TrimSuffix(r.Source, e.Test), "\n")}
	unmet := cmp.Or(s.shadowing(), s.meddling(), s.escaping(), failure(r), leniency(r))
	if unmet == "" && e.waits {
		return s.polling()
	}
	return unmet
}

var failures = map[spec.InvariantName]string{
	machine.Assertion:         "There is a run in which an assert fails, so the goal does not always hold.",
	machine.UncaughtException: "There is a run in which a thread dies of an exception.",
	machine.DataRace:          "There is a data race: two threads use one variable with nothing to order them.",
	spec.Progress:             "There is a run that never ends.",
}

func failure(r *java.Result) string {
	switch {
	case r.Verdict == spec.Pass:
		return ""
	case len(r.Failures) > 0:
		return cmp.Or(failures[r.Failures[0].Invariant], "There is a run that fails.")
	case r.Cut != nil:
		return "The search could not try every run, since something, such as a counter, outgrew its bound."
	}
	return "The search stopped before it had tried every run, so it proves nothing."
}

// leniency finds a setting under which a pass proves less than it does by default.
func leniency(r *java.Result) string {
	if r.AllowRaces || r.Search.NoSpurious || cmp.Or(r.Search.Timeouts, search.AnyTime) != search.AnyTime || len(r.Warnings) > 0 {
		return "Check it on a built-in VM, with data races, spurious wake-ups and timeouts all counted."
	}
	return ""
}
