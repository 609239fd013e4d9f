package main

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/threadlife/check/jvm"
	"example.com/threadlife/check/report"
	"example.com/threadlife/check/run"
	"example.com/threadlife/check/trial"
	"example.com/threadlife/internal/budget"
	"example.com/threadlife/spec"
)

// patience ends a run of slow trials, such as those with a process each, unless --trials is given.
const patience = 10 * time.Second

type runner struct {
	*app
	target
	javaFlags
	budgets
	options  trial.Options
	record   string
	recorded spec.History
	count    int
	printed  bool
}

func runCommand(a *app) *cobra.Command {
	r := &runner{app: a}
	c := &cobra.Command{
		Use:   "run SCENARIO... | FILE.java...",
		Short: "Run a scenario on real threads or a real JVM, and hold it to the model",
		Long: `run exits 1 for an outcome or a hang that the unmutated model forbids, or for a history that breaks
the contract. If the scenario's own claim fails, or it hangs as the model does, that is a warning.
A real JVM may also wake for no reason or meet a contended lock, and what needs that is listed.
A Java file needs --java. It exits 1 if a trial fails, or prints what the model cannot.`,
		Example: `  threadlife run double-start --vm hotspot8
  threadlife run restart-after-exit --vm hotspot8 --mutate drop:start.status-guard
  threadlife run alive-but-new --java "$JAVA_HOME" --trials 10000 --record calls.jsonl
  threadlife run Worker.java --java "$JAVA_HOME"`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			if !c.Flags().Changed("trials") {
				r.options.Patience = patience
			}
			return advise(r.run(c, args))
		},
	}
	a.jsonFlag(c)
	a.strictFlag(c)
	r.budgetFlags(c)
	r.flags(c, "")
	c.Flags().Lookup("vm").Usage = "the VMs, separated by commas (default: the JDK's own, or those that the scenario names)"
	r.define(c)
	c.Flags().IntVar(&r.options.Trials, "trials", 1000, "run `N` trials; without this flag, a run also ends after "+patience.String())
	c.Flags().StringVar(&r.record, "record", "", "write the history of every trial to `FILE`, for one VM")
	c.MarkFlagsMutuallyExclusive("java", "mutate")
	return c
}

func (r *runner) run(c *cobra.Command, names []string) error {
	if i := slices.IndexFunc(r.vms, isProtocolFile); i >= 0 {
		return fmt.Errorf("%s; \"threadlife explore\" checks it in the model", noRuntime(r.vms[i]))
	}
	files, err := r.javaFiles(names)
	switch {
	case err != nil:
		return err
	case r.options.Trials < 1:
		return errors.New("--trials is at least 1")
	case files != nil:
		return r.runJava(c, files)
	}
	all, err := r.loadAll(names)
	switch {
	case err != nil:
		return err
	case r.record != "" && len(r.vms) > 1:
		return errors.New("a history is of one VM, so --record takes one in --vm")
	}
	ctx, cancel, err := r.startClock(c.Context())
	if err != nil {
		return err
	}
	defer cancel()
	if err := r.checkOutputs(output{r.record, aHistory}); err != nil {
		return err
	}
	if err := r.open(ctx, c); err != nil && ctx.Err() != nil {
		r.judge(spec.Incomplete)
		r.tell("INCOMPLETE: it ran out of time while it prepared the JDK, so no trial was run.")
		return nil
	} else if err != nil {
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
			if err := r.judgeOne(ctx, s, vm); err != nil {
				return err
			}
		}
	}
	switch {
	case r.record == "":
		return nil
	case r.count == 0:
		r.tell("No trial had a history, so " + r.record + " was not written.")
		return nil
	}
	return r.thriftily(ctx, func() error { return r.write(output{r.record, aHistory}, r.recorded.Write) })
}

func (r *runner) trials(ctx context.Context, s *spec.Scenario, vm spec.VM) (iter.Seq2[trial.Trial, error], error) {
	if r.jdk != nil {
		return r.jdk.Trials(ctx, s, jvm.Options{VM: vm, Unsafe: r.unsafe}), nil
	}
	factory, err := run.Impl(vm, r.mutations...)
	return run.Trials(ctx, s, vm, factory), err
}

func (r *runner) judgeOne(ctx context.Context, s *spec.Scenario, vm spec.VM) error {
	limit := r.memory
	if r.record != "" {
		limit /= 2 // to write the history out takes as much again
	}
	ctx, stop := budget.Memory(ctx, limit)
	defer stop()
	r.options.MaxMemory, r.options.Excuses = r.memoryLeft(), r.jdk != nil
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
	if r.judge(table.Verdict); r.jdk != nil {
		table.Warnings = append(table.Warnings, r.jdk.Warnings(s)...)
	}
	evidence, err := saveEvidence(table.Evidence)
	if err != nil {
		return err
	}
	warnings, spent := r.heed(table.Warnings), ""
	if table.Verdict != spec.Pass && ctx.Err() != nil {
		spent = budget.Spent(ctx)
	}
	if r.json {
		return printWithOutcomes(r.app, trialsJSON{
			s.Name, vm, r.runtime(), table.Verdict, spent, table.Trials, table.Judged, table.Trials - table.Judged,
			table.Excused(), table.Illegal, table.Finding, evidence, warnings,
		}, rowsOf(table))
	}
	r.beginReport()
	if report.Trials(r.out, r.runtime(), table); spent != "" {
		fmt.Fprintf(r.out, "The run ran out of %s.\n", spent)
	}
	if evidence != "" {
		fmt.Fprintln(r.out, "The history of the first trial that failed is saved in", evidence)
	}
	return nil
}

// beginReport puts a blank line between two reports.
func (r *runner) beginReport() {
	if r.printed {
		fmt.Fprintln(r.out)
	}
	r.printed = true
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
