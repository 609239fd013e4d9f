package main

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/threadlife/check/jvm"
	"example.com/threadlife/check/report"
	"example.com/threadlife/check/run"
	"example.com/threadlife/check/trial"
	"example.com/threadlife/internal/wholefile"
	"example.com/threadlife/spec"
)

// patience ends a run of slow trials, such as those with a process each, unless --trials is given.
const patience = 10 * time.Second

type runner struct {
	*app
	target
	javaFlags
	options  trial.Options
	record   string
	recorded spec.History
	count    int
}

func runCommand(a *app) *cobra.Command {
	r := &runner{app: a}
	c := &cobra.Command{
		Use:   "run SCENARIO...",
		Short: "Run a scenario on real threads or a real JVM, and hold it to the model",
		Long: `run exits 1 for an outcome or a hang that the unmutated model forbids, or for a history that breaks
the contract. It does not judge "possible" claims.`,
		Example: `  threadlife run double-start --vm hotspot8
  threadlife run restart-after-exit --vm hotspot8 --mutate drop:start.status-guard
  threadlife run alive-but-new --java "$JAVA_HOME" --trials 10000 --record calls.jsonl`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			if !c.Flags().Changed("trials") {
				r.options.Patience = patience
			}
			return advise(r.run(c, args))
		},
	}
	a.jsonFlag(c)
	r.flags(c, "the JDK's own, or those that the scenario names")
	r.define(c)
	c.Flags().IntVar(&r.options.Trials, "trials", 1000, "run `N` trials; without this flag, a run also ends after "+patience.String())
	c.Flags().StringVar(&r.record, "record", "", "write the history of every trial to `FILE`, for one VM")
	c.MarkFlagsMutuallyExclusive("java", "mutate")
	return c
}

func (r *runner) run(c *cobra.Command, names []string) error {
	all, err := loadAll(names)
	switch {
	case err != nil:
		return err
	case r.options.Trials < 1:
		return errors.New("--trials is at least 1")
	case r.record != "" && len(r.vms) > 1:
		return errors.New("a history is of one VM, so --record takes one in --vm")
	}
	if err := r.open(c.Context(), c); err != nil {
		return err
	}
	if r.jdk != nil {
		r.vms = r.vms.or(r.jdk.VM())
	}
	if r.record != "" {
		r.vms = r.vms.or(all[0].VMs[0])
		r.recorded = spec.History{VM: r.vms[0], Source: strings.Join(names, ", ") + " on " + r.runtime()}
	}
	for _, s := range all {
		for _, vm := range r.vms.or(s.VMs...) {
			if err := r.judgeOne(c.Context(), s, vm); err != nil {
				return err
			}
		}
	}
	if r.record == "" {
		return nil
	}
	return wholefile.Write(r.record, r.recorded.Write)
}

func (r *runner) trials(ctx context.Context, s *spec.Scenario, vm spec.VM) (iter.Seq2[trial.Trial, error], error) {
	if r.jdk != nil {
		return r.jdk.Trials(ctx, s, jvm.Options{VM: vm, Unsafe: r.unsafe}), nil
	}
	factory, err := run.Impl(vm, r.mutations...)
	return run.Trials(ctx, s, vm, factory), err
}

func (r *runner) judgeOne(ctx context.Context, s *spec.Scenario, vm spec.VM) error {
	trials, err := r.trials(ctx, s, vm)
	if err != nil {
		return err
	}
	before := r.count
	r.options.Record = func(h *spec.History) {
		if r.count++; r.record != "" {
			trial.Append(&r.recorded, h, r.count)
		}
		r.progress(func() string { return fmt.Sprintf("%s on %s: %d trials", s.Name, vm, r.count-before) })
	}
	table, err := trial.Judge(ctx, s, vm, trials, r.options)
	if r.clearProgress(); err != nil {
		return err
	}
	r.judge(table.Verdict)
	evidence, err := saveEvidence(table.Evidence)
	if err != nil {
		return err
	}
	if r.json {
		return printJSON(r.app, newTrialsJSON(r.runtime(), table, evidence))
	}
	if before > 0 {
		fmt.Fprintln(r.out)
	}
	if report.Trials(r.out, r.runtime(), table); evidence != "" {
		fmt.Fprintln(r.out, "The history of the first trial that failed is saved in", evidence)
	}
	return nil
}

// saveEvidence writes a history to a new temporary file, so that it replaces nothing of the user's.
func saveEvidence(h *spec.History) (path string, err error) {
	if h == nil {
		return "", nil
	}
	f, err := os.CreateTemp("", "threadlife-*.jsonl")
	if err != nil {
		return "", err
	}
	return f.Name(), errors.Join(h.Write(f), f.Close())
}
