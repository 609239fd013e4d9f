package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/threadlife/check/jvm"
	"example.com/threadlife/check/lockstep"
	"example.com/threadlife/check/report"
	"example.com/threadlife/check/schedule"
	"example.com/threadlife/check/search"
	"example.com/threadlife/internal/envelope"
	"example.com/threadlife/internal/java"
	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

type replayer struct {
	*app
	javaFlags
}

type replayJSON struct {
	Scenario     string               `json:"scenario"`
	VM           spec.VM              `json:"vm"`
	Runtime      string               `json:"runtime"`
	Verdict      spec.Verdict         `json:"verdict"`
	Finding      string               `json:"finding"`
	Steps        int                  `json:"steps"`
	Followed     int                  `json:"followed"`
	Broken       []spec.InvariantName `json:"broken,omitempty"`
	Outcome      outcomeJSON          `json:"outcome,omitempty"`
	Uncontrolled []sm.Turn            `json:"uncontrolled,omitempty"`
	Notes        []string             `json:"notes,omitempty"`
}

func replayCommand(a *app) *cobra.Command {
	r := &replayer{app: a}
	c := &cobra.Command{
		Use:   "replay SCHEDULE",
		Short: "Force a saved schedule on real threads or a real JVM",
		Long: `replay exits 1 when it reproduces a failure, 0 when it follows a witness, and 3 when the runtime
parts from the schedule or the run does not show its witness. A schedule of your own protocol is
walked in the model, since no real runtime exists for it. So is that of a Java file, without --java.`,
		Example: `  threadlife explore phantom-group-entry --vm hotspot17 --save phantom.schedule
  threadlife replay phantom.schedule
  threadlife replay phantom.schedule --java "$JAVA_HOME"`,
		Args: cobra.ExactArgs(1),
		RunE: func(c *cobra.Command, args []string) error { return advise(r.replay(c, args[0])) },
	}
	a.jsonFlag(c)
	r.define(c)
	return c
}

func (r *replayer) replay(c *cobra.Command, file string) error {
	text, err := readFile(file, envelope.Read)
	if err != nil {
		return err
	}
	if java.IsSchedule(text) {
		s, err := java.ParseSchedule(file, text)
		if err != nil {
			return err
		}
		return r.replayJava(c, s)
	}
	s, err := schedule.Read(file, strings.NewReader(text))
	if err == nil && s.Protocol != nil && c.Flags().Changed("java") {
		return fmt.Errorf("%s, so leave out --java: the schedule can only be walked in the model", noRuntime(s.VM))
	}
	if err == nil {
		err = r.open(c.Context(), c)
	}
	if err != nil {
		return err
	}
	return r.run(c.Context(), s)
}

func (r *replayer) run(ctx context.Context, s *schedule.Schedule) error {
	m, moves, err := s.Follow()
	seen := &schedule.Replay{Followed: len(moves)}
	switch {
	case m == nil:
		return err
	case err != nil: // Judge says where the model parts from it
	case s.Protocol != nil:
		seen = walk(s, m, moves)
	case r.jdk != nil:
		seen, err = r.jdk.Replay(ctx, s, jvm.Options{Unsafe: r.unsafe})
	default:
		seen, err = lockstep.Replay(ctx, s)
	}
	if seen == nil {
		return err
	}
	verdict, finding := s.Judge(seen)
	r.judge(verdict)
	runtime, where := r.runtime(), r.runtime()
	if s.Protocol != nil {
		runtime, where = "model", "the model of "+string(s.VM)
		seen.Notes = []string{"Only the model was walked: " + noRuntime(s.VM) + "."}
	}
	if s.Migrated {
		seen.Notes = append(seen.Notes, "The model has changed since this schedule was saved, so its steps were fitted to today's.")
	}
	steps := len(s.Steps) + len(s.Cycle)
	if r.json {
		return printJSON(r.app, replayJSON{s.Scenario.Name, s.VM, runtime, verdict, finding, steps, seen.Followed, seen.Broken,
			newOutcomeJSON(s.Scenario.Observables(), seen.Outcome), seen.Uncontrolled, seen.Notes})
	}
	report.Trace(r.out, m, search.Trace{Steps: s.Steps, Cycle: s.Cycle})
	fmt.Fprintln(r.out)
	report.Paragraph(r.out, "", fmt.Sprintf("%s on %s, %d of %d steps followed", s.Scenario.Name, where, seen.Followed, steps))
	report.Paragraph(r.out, "", finding)
	if seen.Outcome != nil {
		report.Paragraph(r.out, "  ", "Outcome: "+s.Scenario.Describe(seen.Outcome))
	}
	for _, note := range seen.Notes {
		report.Paragraph(r.out, "  ", note)
	}
	r.printUncontrolled(s, seen)
	return nil
}

// walk says what a run does in the model, as a runtime would say it.
func walk(s *schedule.Schedule, m *sm.Machine, moves []sm.Move) *schedule.Replay {
	seen, states := &schedule.Replay{Followed: len(moves)}, []sm.State{m.Initial()}
	for _, move := range moves {
		seen.Broken, states = move.Breaks, append(states, move.Next)
	}
	switch end := states[len(moves)]; {
	case seen.Broken != nil:
	case len(s.Cycle) > 0 && slices.Equal(states[len(s.Steps)], end):
		seen.Broken = []spec.InvariantName{spec.Progress}
	default:
		if seen.Broken = m.Broken(end); m.Fate(end) == sm.AtRest || m.Fate(end) == sm.Exited {
			seen.Outcome = m.Outcome(end)
		}
	}
	return seen
}

func (r *replayer) printUncontrolled(s *schedule.Schedule, seen *schedule.Replay) {
	for _, t := range s.Scenario.Threads {
		var steps []string
		for _, turn := range seen.Uncontrolled {
			if turn.Actor == t.Name {
				steps = set.Add(steps, string(turn.Step))
			}
		}
		if steps != nil {
			report.Paragraph(r.out, "  ", "Steps of "+t.Name+" that could not be controlled: "+strings.Join(steps, ", "))
		}
	}
}
