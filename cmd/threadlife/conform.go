package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"example.com/threadlife/check/conform"
)

type conformer struct {
	*app
	target
	javaFlags
	options     conform.Options
	shard, save string
	timeout     time.Duration
}

func conformCommand(a *app) *cobra.Command {
	f := &conformer{app: a}
	c := &cobra.Command{
		Use:   "conform --java HOME [SCENARIO...]",
		Short: "Ask whether the model is true of a JVM, by running random programs on it",
		Long: `conform draws programs over the whole scenario language, runs them on a JVM, and shrinks each
disagreement with the model or its contract to a small .threads file. It exits 1 if there is one.
Given scenarios, such as those files, it runs them in place of drawn programs.`,
		Example: `  threadlife conform --java "$JAVA_HOME"
  threadlife conform --java "$JAVA_HOME" --seed 7 --programs 500 --shard 1/4 --save found --json
  threadlife conform --java "$JAVA_HOME" --vm mine.protocol found/seed-7-program-13.threads`,
		RunE: func(c *cobra.Command, args []string) error { return f.run(c, args) },
	}
	a.jsonFlag(c)
	flags := c.Flags()
	flags.StringVar(&f.home, "java", "", "the JDK in `JAVA_HOME`")
	flags.Var(&f.vms, "vm", "a built-in VM or a .protocol file (default: the JDK's own)")
	f.mutations.flag(c)
	flags.Uint64Var(&f.options.Seed, "seed", 1, "draw the programs from seed `N`")
	flags.IntVar(&f.options.Programs, "programs", 100, "run `N` programs, in about half a second each")
	flags.StringVar(&f.shard, "shard", "", "run only part `i/n` of the programs")
	flags.StringVar(&f.save, "save", "", "write the disagreements to `DIR` (default: a new temporary folder)")
	flags.DurationVar(&f.timeout, "timeout", 0, "stop after time `D` in all, such as 10m")
	_ = c.MarkFlagRequired("java") // the flag exists
	return c
}

func (f *conformer) run(c *cobra.Command, names []string) (err error) {
	switch o := &f.options; {
	case len(f.vms) > 1:
		return errors.New("a JVM is held to one model, so --vm takes one")
	case o.Programs < 1 || o.Programs > 1_000_000 || f.timeout < 0:
		return errors.New("--programs is from 1 to a million, and --timeout may not be negative")
	default:
		o.Shard, o.Shards, err = parseShard(f.shard)
	}
	if err = errors.Join(err, f.loadProtocols(f.vms)); err == nil && len(names) > 0 {
		f.options.Scenarios, err = f.loadAll(names)
	}
	if err == nil {
		err = errors.Join(f.open(c.Context(), c), makeFolder(f.save))
	}
	if err != nil {
		return err
	}
	p, err := f.protocol(f.vms.or(f.jdk.VM())[0], f.mutations)
	if err != nil {
		return err
	}
	ctx, cancel := withTimeout(c.Context(), f.timeout)
	defer cancel()
	f.options.Progress = func(done, total, disagreements int) {
		f.longProgress(fmt.Sprintf("%d of %d programs, disagreements: %d", done, total, disagreements))
	}
	r, err := conform.Check(ctx, f.jdk, p, f.options)
	if f.clearProgress(); err != nil {
		return err
	}
	return errors.Join(f.saveAll(r.Disagreements), f.printSurvey(r, r.Verdict))
}

func (f *conformer) saveAll(disagreements []*conform.Disagreement) (err error) {
	if f.save == "" && len(disagreements) > 0 {
		if f.save, err = os.MkdirTemp("", "threadlife-conform-"); err != nil {
			return err
		}
	}
	for _, d := range disagreements {
		name := d.Name + ".threads"
		f.saveIn(f.save, name, aScenario, contentOf(d.Source))
		d.File = filepath.Join(f.save, name)
	}
	return nil
}
