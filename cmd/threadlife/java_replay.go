package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/threadlife/check/report"
	"example.com/threadlife/internal/ir"
	"example.com/threadlife/internal/java"
	"example.com/threadlife/internal/java/harness"
	"example.com/threadlife/internal/java/machine"
	"example.com/threadlife/internal/java/show"
	"example.com/threadlife/spec"
)

func hasRealVM(s *java.Schedule) bool { return ir.FormOf(s.Protocol).IsRealVM() }

// isForcible reports whether a real JVM could show a failure. A bare data race shows nothing.
func isForcible(s *java.Schedule) bool { return hasRealVM(s) && s.Invariant != machine.DataRace }

// replayJava forces the schedule of a Java program on a JDK, or else walks it in the model.
func (r *replayer) replayJava(c *cobra.Command, s *java.Schedule) error {
	// This walk comes first, so that a schedule which the model rules out costs no compilation.
	story, err := s.Story(false)
	seen := &harness.Replay{
		Verdict: spec.Fail, Finding: "Reproduced in the model. Add --java to force it on a JVM.", Followed: len(s.Steps) + len(s.Cycle), Gates: len(s.Steps) + len(s.Cycle),
	}
	runtime, where, unit := "model", "the model of "+string(s.Protocol.Name()), "steps"
	switch {
	case errors.Is(err, machine.ErrImpossible):
		seen.Verdict, seen.Finding, seen.Followed = spec.Incomplete, "Not reproduced: "+err.Error()+".", 0
	case err != nil:
		return err
	case c.Flags().Changed("java") && !hasRealVM(s):
		return errors.New("no real JVM has this schedule's protocol, so leave out --java: it can only be walked in the model")
	case c.Flags().Changed("java"):
		build, err := r.build(c.Context(), s.Program)
		if err != nil {
			return err
		}
		defer build.Close()
		if seen, err = build.Replay(c.Context(), s); err != nil {
			return err
		}
		runtime, where, unit = build.Build, build.Build, "gates"
	}
	if r.judge(seen.Verdict); r.json {
		j := replayJSON{
			Scenario: s.Name(), VM: s.Protocol.Name(), Runtime: runtime, Verdict: seen.Verdict, Finding: seen.Finding, Steps: seen.Gates, Followed: seen.Followed, Notes: seen.Notes,
		}
		if seen.Verdict == spec.Fail {
			j.Broken = []spec.InvariantName{s.Invariant}
		}
		return printJSON(r.app, j)
	}
	if story != nil {
		show.Story(r.out, "", story, false)
		fmt.Fprintln(r.out)
	}
	report.Paragraph(r.out, "", fmt.Sprintf("%s on %s, %d of %d %s followed", s.Base(), where, seen.Followed, seen.Gates, unit))
	report.Paragraph(r.out, "", seen.Finding)
	for _, note := range seen.Notes {
		report.Paragraph(r.out, "  ", note)
	}
	return nil
}
