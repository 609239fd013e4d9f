package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"example.com/threadlife/check/search"
	"example.com/threadlife/internal/budget"
	"example.com/threadlife/internal/java"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

type explorer struct {
	*app
	target
	budgets
	options        search.Options
	save, html     string
	witness, steps bool
	java           javaOptions
}

func exploreCommand(a *app) *cobra.Command {
	e := &explorer{app: a}
	c := &cobra.Command{
		Use:   "explore SCENARIO... | FILE.java... | FOLDER",
		Short: "Try every interleaving of a scenario or a Java program",
		Example: `  threadlife explore attach-restart --mutate drop:start.eetop-guard
  threadlife explore Worker.java
  threadlife explore interrupt-before-start --vm hotspot8,hotspot17
  threadlife explore mine.threads --witness --save mine.schedule --html mine.html
  threadlife explore mine.threads --vm hotspot25,patched.protocol`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(c *cobra.Command, args []string) error { return e.run(c, args) },
	}
	a.jsonFlag(c)
	a.strictFlag(c)
	e.budgetFlags(c)
	e.flags(c, "those that the scenario names, or "+string(java.DefaultVM)+" for Java")
	e.java.define(c)
	f := c.Flags()
	f.StringVar(&e.save, "save", "", "write a counterexample or witness to `FILE`, for replay")
	f.StringVar(&e.html, "html", "", "write a page to `FILE` on which to step through the scenario")
	f.BoolVar(&e.witness, "witness", false, "show a run for each possible and reachable claim")
	f.BoolVar(&e.steps, "steps", false, "show every step of the library and the VM in a run")
	f.BoolVar(&e.options.NoReduce, "no-reduce", false, "store every state, and find shortest counterexamples")
	f.Int64Var(&e.options.MaxStates, "max-states", 0, "stop each search after `N` states")
	return c
}

func (e *explorer) run(c *cobra.Command, names []string) error {
	if e.options.MaxStates < 0 {
		return errNegativeStates
	}
	ctx, cancel, err := e.startClock(c.Context())
	if err != nil {
		return err
	}
	defer cancel()
	if err := e.loadProtocols(e.vms); err != nil {
		return err
	}
	files, err := e.javaFiles(names)
	if files == nil {
		err = cmp.Or(err, refuseFlags(c, javaOnly, "is for Java files, not for scenarios"))
	} else {
		err = refuseFlags(c, []string{"witness"}, "is for scenarios, since a Java file makes no claims")
	}
	switch {
	case err != nil:
		return err
	case files != nil:
		return e.exploreJava(ctx, files, len(names) > 1 || java.IsFolder(names[0]))
	}
	return e.exploreScenarios(ctx, names)
}

func (e *explorer) exploreScenarios(ctx context.Context, names []string) error {
	scenarios, err := e.loadAll(names)
	if err == nil {
		err = e.checkOutputs(output{e.html, aPage}, output{e.save, aSchedule})
	}
	if err != nil {
		return err
	}
	machines, spent, err := e.compile(ctx, scenarios)
	if spent != "" {
		return e.printUnsearched(scenarios, spent)
	} else if err != nil {
		return err
	}
	var kept []*search.Result
	for i, onEachVM := range machines {
		results, err := e.searchAll(ctx, onEachVM)
		if err == nil {
			err = e.thriftily(ctx, func() error { return e.print(names[i], results, i > 0) })
		}
		if err != nil {
			return err
		}
		if e.html != "" || e.save != "" {
			kept = append(kept, results...)
		}
	}
	return e.writeScenarioOutputs(ctx, kept)
}

// compile makes a machine for each scenario on each of its VMs, or else names the budget that ran out.
func (e *explorer) compile(ctx context.Context, scenarios []*spec.Scenario) (machines [][]*sm.Machine, spent string, err error) {
	ctx, stop := budget.Memory(ctx, e.memory)
	defer stop()
	machines = make([][]*sm.Machine, len(scenarios))
	for i, s := range scenarios {
		for _, vm := range e.vms.or(s.VMs...) {
			m, err := budget.Await(ctx, func() (*sm.Machine, error) { return e.machine(s, vm, e.mutations) })
			if ctx.Err() != nil {
				return nil, budget.Spent(ctx), nil
			} else if err != nil {
				return nil, "", err
			}
			machines[i] = append(machines[i], m)
		}
	}
	return machines, "", nil
}

// maxKeptOutcomes is more than a table or a page has room for. The rest make way for the next search.
const maxKeptOutcomes = 10_000

func (e *explorer) searchAll(ctx context.Context, machines []*sm.Machine) (results []*search.Result, err error) {
	for _, m := range machines {
		r := e.search(ctx, m)
		if r.Err != nil {
			return nil, r.Err
		}
		if more := len(r.Outcomes) - maxKeptOutcomes; more > 0 && !e.json {
			r.Outcomes, r.Unlisted = slices.Clone(r.Outcomes[:maxKeptOutcomes]), r.Unlisted+more
			r.Witnesses = slices.Clone(r.Witnesses[:min(len(r.Witnesses), maxKeptOutcomes)])
		}
		e.judge(r.Verdict)
		results = append(results, r)
	}
	return results, nil
}

func (e *explorer) search(ctx context.Context, m *sm.Machine) *search.Result {
	defer e.clearProgress()
	ctx, stop := budget.Memory(ctx, e.memory)
	defer stop()
	e.options.MaxMemory = e.memoryLeft()
	// A run to every outcome is costly, and --save needs one only if no claim asks for a witness.
	e.options.Witnesses = e.html != "" || e.save != "" && !slices.ContainsFunc(m.Claims(), func(c spec.Claim) bool {
		return c.Kind == spec.Possible || c.Kind == spec.Reachable || c.Kind == spec.Violates
	})
	e.options.Progress = func(t search.Totals) {
		e.progress(func() string {
			return fmt.Sprintf("%s: %s states, depth %d, %s", m.Protocol().Name(), humanize.Comma(t.States), t.Depth, humanize.IBytes(t.Memory))
		})
	}
	return search.Explore(ctx, m, e.options)
}
