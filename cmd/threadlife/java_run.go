package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/threadlife/internal/budget"
	"example.com/threadlife/internal/java"
	"example.com/threadlife/internal/java/harness"
	"example.com/threadlife/internal/java/machine"
	"example.com/threadlife/internal/java/show"
	"example.com/threadlife/spec"
)

// maxModelStates keeps the search for outputs to a few seconds. An output that it has not found by then is undecided.
const maxModelStates = 500_000

type javaTrialsJSON struct {
	Scenario string         `json:"scenario"`
	File     string         `json:"file"`
	VM       spec.VM        `json:"vm"`
	Runtime  string         `json:"runtime"`
	Verdict  spec.Verdict   `json:"verdict"`
	Stopped  string         `json:"stopped,omitempty"`
	Trials   int            `json:"trials"`
	Warnings []spec.Warning `json:"warnings"`
	Outcomes []javaRowJSON  `json:"outcomes"`
}

type javaRowJSON struct {
	// Outcome is nil for trials that did not end.
	*machine.Outcome
	Broken  spec.InvariantName `json:"broken,omitempty"`
	Finding string             `json:"finding"`
	Count   int                `json:"count"`
	Allowed *bool              `json:"allowed"`
}

func (r *runner) runJava(c *cobra.Command, files []string) error {
	switch err := refuseFlags(c, []string{"record", "unsafe", "mutate"}, "is for scenarios, not for Java files"); {
	case err != nil:
		return err
	case !c.Flags().Changed("java"):
		return errors.New(`a Java file runs only on a real JVM; add --java "$JAVA_HOME", or use "threadlife explore"`)
	case len(r.vms) > 1:
		return errors.New("a Java file's trials are held to one VM, so give one in --vm")
	}
	programs := make([]*java.Program, len(files))
	var problems error
	for i, file := range files {
		var err error
		programs[i], err = java.Load(file)
		problems = errors.Join(problems, err)
	}
	ctx, cancel, err := r.startClock(c.Context())
	if err = errors.Join(problems, err); err != nil {
		return err
	}
	defer cancel()
	for _, p := range programs {
		if err := r.judgeJava(ctx, p); err != nil && ctx.Err() != nil {
			r.judge(spec.Incomplete)
			r.tell(p.File + ": INCOMPLETE: it ran out of time before any trial was run.")
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (r *runner) judgeJava(ctx context.Context, p *java.Program) error {
	build, err := r.build(ctx, p)
	if err != nil {
		return err
	}
	defer build.Close()
	var options java.Options
	options.Machine.Outputs, options.Search.Exhaustive, options.Search.MaxStates = true, true, maxModelStates
	vm := r.vms.or(build.VM())[0]
	model, err := r.searchJava(ctx, p, vm, nil, &r.budgets, options)
	if err != nil { // it may be only what the program prints that lies outside the subset
		options.Machine.Outputs = false
		model, err = r.searchJava(ctx, p, vm, nil, &r.budgets, options)
	}
	if err != nil {
		return err
	}
	trials := &harness.Runner{Build: build}
	defer trials.Close()
	table, err := trials.Judge(ctx, model, r.options.Trials, r.options.Patience)
	if err != nil {
		return err
	}
	r.judge(table.Verdict)
	j := javaTrialsJSON{p.Name(), p.File, model.Protocol.Name(), build.Build, table.Verdict, "", table.Trials, r.heed(table.Warnings), []javaRowJSON{}}
	if ctx.Err() != nil {
		j.Stopped = budget.Spent(ctx)
	}
	if r.json {
		for _, row := range table.Rows {
			each := javaRowJSON{nil, row.Breaks, show.Happened(p, row.Trial), row.Count, decided(row.Allowed)}
			if row.Ended {
				each.Outcome = &row.Outcome
			}
			j.Outcomes = append(j.Outcomes, each)
		}
		return printJSON(r.app, j)
	}
	r.beginReport()
	if show.Trials(r.out, build.Build, model, table); j.Stopped != "" {
		fmt.Fprintf(r.out, "The run ran out of %s.\n", j.Stopped)
	}
	return nil
}
