package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"

	"al.essio.dev/pkg/shellescape"

	"example.com/threadlife/check/report"
	"example.com/threadlife/check/schedule"
	"example.com/threadlife/check/search"
	"example.com/threadlife/check/warn"
	"example.com/threadlife/internal/web"
	"example.com/threadlife/internal/wholefile"
	"example.com/threadlife/spec"
)

func (e *explorer) print(name string, results []*search.Result, follows bool) error {
	if e.json {
		for _, r := range results {
			if err := printWithOutcomes(e.app, newSearchJSON(r, e.heed(warn.Search(r, results))), outcomesOf(r)); err != nil {
				return err
			}
		}
		return nil
	}
	if e.strict { // the report finds the warnings that it prints
		for _, r := range results {
			e.heed(warn.Search(r, results))
		}
	}
	if follows {
		fmt.Fprintln(e.out)
	}
	if e.steps {
		report.Steps(e.out, e.witness, results...)
	} else if report.Result(e.out, results...); e.witness {
		report.Witnesses(e.out, results...)
	}
	// A scenario that came through a pipe cannot be read a second time.
	if s := schedule.Of(results...); s != nil && s.Witness == "" && e.save == "" && !wholefile.IsStream(name) {
		if route := routeOf(s); route.obstacle == "" && !wholefile.IsStream(e.own[s.VM].file) {
			fmt.Fprintf(e.out, "\nTo replay it %s:\n  %s \\\n    --save found.schedule; threadlife replay found.schedule%s\n",
				route.on, e.commandFor(name, s), route.flags)
		}
	}
	return nil
}

// commandFor is the command line that finds a schedule again. Without its budgets it might not end.
func (e *explorer) commandFor(name string, s *schedule.Schedule) string {
	words := []string{"threadlife", "explore", name, "--vm", e.spell(s.VM)}
	flag := func(given bool, spelling ...string) {
		if given {
			words = append(words, spelling...)
		}
	}
	for _, m := range s.Mutations {
		flag(true, "--mutate", string(m))
	}
	flag(e.options.NoReduce, "--no-reduce")
	flag(e.options.MaxStates > 0, "--max-states", strconv.FormatInt(e.options.MaxStates, 10))
	flag(e.memoryFlag != "", "--max-memory", e.memoryFlag)
	flag(e.timeout > 0, "--timeout", e.timeout.String())
	return shellescape.QuoteCommand(words)
}

// printUnsearched reports on scenarios that a budget left no time or memory to compile.
func (e *explorer) printUnsearched(scenarios []*spec.Scenario, spent string) error {
	e.judge(spec.Incomplete)
	for _, s := range scenarios {
		if !e.json {
			report.Paragraph(e.out, "", fmt.Sprintf("%s: INCOMPLETE. It ran out of %s while compiling, so nothing was searched.", s.Name, spent))
			continue
		}
		for _, vm := range e.vms.or(s.VMs...) {
			j := searchJSON{Scenario: s.Name, VM: vm, Mutations: e.mutations, Verdict: spec.Incomplete, Stopped: spent}
			j.Claims, j.Violations, j.Warnings = []claimJSON{}, []violationJSON{}, []spec.Warning{}
			for _, c := range s.ClaimsOn(vm) {
				j.Claims = append(j.Claims, claimJSON{Text: c.Text})
			}
			if err := printWithOutcomes(e.app, j, slices.Values([]outcomeJSON{})); err != nil {
				return err
			}
		}
	}
	if e.html != "" || e.save != "" {
		e.tell("No file was written.")
	}
	return nil
}

func (e *explorer) writeScenarioOutputs(ctx context.Context, results []*search.Result) error {
	found := savable{remark: "There is no counterexample or witness"}
	if s := schedule.Of(results...); s != nil && e.save != "" {
		route := routeOf(s)
		found = savable{s.Write, fmt.Sprintf("\nTo replay it %s:\n  threadlife replay %s%s", route.on, shellescape.Quote(e.save), route.flags)}
		if route.obstacle != "" {
			found.remark = fmt.Sprintf("\nThe run is saved in %s. No runtime can be made to follow it: %s.", e.save, route.obstacle)
		}
	}
	return e.writeOutputs(ctx, func(w io.Writer) error { return web.Explore(w, results) }, found)
}

// savable is the run for --save, with what to say once it is written. If there is no run, the remark says so.
type savable struct {
	write  func(io.Writer) error
	remark string
}

// writeOutputs writes the files that the flags ask for. draw is nil if there is nothing for a page to show.
func (e *explorer) writeOutputs(ctx context.Context, draw func(io.Writer) error, run savable) error {
	if e.html != "" && draw != nil {
		if err := e.writePage(ctx, e.html, &e.budgets, draw); err != nil {
			return err
		}
	}
	switch {
	case e.save == "":
		return nil
	case run.write == nil:
		e.tell(run.remark + ", so " + e.save + " was not written.")
		return nil
	}
	err := e.write(output{e.save, aSchedule}, run.write)
	if err == nil && !e.isStream(e.save) {
		e.tell(run.remark)
	}
	return err
}
