package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"example.com/threadlife/check/hunt"
	"example.com/threadlife/internal/set"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

type hunter struct {
	*app
	target
	diff               vmList
	options            hunt.Options
	kinds, only, known []string
	shard, save        string
	timeout            time.Duration
}

func huntCommand(a *app) *cobra.Command {
	h := &hunter{app: a, options: hunt.Options{Bounds: hunt.DefaultBounds()}}
	c := &cobra.Command{
		Use:   "hunt",
		Short: "Search every small program for broken invariants",
		Long: `hunt searches every program within some bounds, shrinks those that break an invariant, and
groups them by cause. It exits 1 if a cause is new: no built-in or --known scenario has it.
With --diff it looks for programs that tell two VMs apart, and exits 1 if there is one.`,
		Example: `  threadlife hunt --vm hotspot8 --save findings
  threadlife hunt --mutate drop:start.eetop-guard --size 2
  threadlife hunt --diff hotspot11,hotspot17
  threadlife hunt --size 4 --only start,stop,setDaemon --shard 1/4 --known findings/mine.threads`,
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error { return h.run(c.Context()) },
	}
	a.jsonFlag(c)
	h.flags(c, string(spec.HotSpot8))
	f, b := c.Flags(), &h.options.Bounds
	f.Var(&h.diff, "diff", "find the smallest programs that behave differently on two VMs")
	f.IntVar(&b.Size, "size", b.Size, "at most `N` threads, faults, daemon flags and calls in all; a first start is free")
	f.IntVar(&b.Threads, "threads", b.Threads, "at most `N` threads")
	f.IntVar(&b.Actors, "actors", b.Actors, "at most `N` actors")
	f.IntVar(&b.CallsEach, "calls", b.CallsEach, "at most `N` calls in each thread or actor")
	f.BoolVar(&b.Faults, "faults", b.Faults, "let creating or attaching a thread fail")
	f.StringSliceVar(&h.kinds, "kinds", nil, "a `LIST` of platform, attached, jvmti and virtual (default: all that the VM has)")
	f.StringSliceVar(&h.only, "only", nil, "use only this `LIST` of calls, such as start,join,synchronized")
	f.StringArrayVar(&h.known, "known", nil, "count what `SCENARIO` violates as known; may repeat")
	f.StringVar(&h.shard, "shard", "", "search only part `i/n` of the programs")
	f.StringVar(&h.save, "save", "", "write each finding to a .threads file in `DIR`")
	f.Int64Var(&h.options.MaxStates, "max-states", 0, maxStatesUsage)
	f.DurationVar(&h.timeout, "timeout", 0, "stop after time `D` in all, such as 10m")
	c.MarkFlagsMutuallyExclusive("diff", "vm")
	c.MarkFlagsMutuallyExclusive("diff", "known")
	return c
}

func (h *hunter) run(ctx context.Context) error {
	if err := h.readFlags(); err != nil {
		return err
	}
	ctx, cancel := withTimeout(ctx, h.timeout)
	defer cancel()
	h.options.Progress = func(done, total, findings int) {
		h.progress(func() string {
			of := ""
			if total > 0 {
				of = " of " + humanize.Comma(int64(total))
			}
			return fmt.Sprintf("%s%s programs, findings: %d", humanize.Comma(int64(done)), of, findings)
		})
	}
	if given := h.options.Known; len(h.diff) == 0 {
		return h.each(h.app, []spec.VM{spec.HotSpot8}, func(p *sm.Protocol) (printer, spec.Verdict, error) {
			// What is known of a VM is known of a patch to it, and of no other protocol.
			h.options.Known, h.options.Unmutated = given, p.Unmutated()
			if base, err := vms.Protocol(cmp.Or(p.Like(), p.Name())); err == nil {
				h.options.Known, h.options.Unmutated = append(scenarios.All(), given...), base
			}
			return h.saved(hunt.Invariants(ctx, p, h.options))
		})
	}
	both, err := h.protocols(h.app, h.diff...)
	if err != nil {
		return err
	}
	r, verdict, err := h.saved(hunt.Diff(ctx, both[0], both[1], h.options))
	if err != nil {
		return err
	}
	return h.printSurvey(r, verdict)
}

func (h *hunter) readFlags() (err error) {
	o := &h.options
	switch {
	case len(h.diff) != 0 && len(h.diff) != 2:
		return errors.New("--diff takes two different VMs, such as hotspot11,hotspot17")
	case o.MaxStates < 0 || h.timeout < 0 || o.Bounds.Size < 1:
		return errors.New("--size is at least 1, and --max-states and --timeout may not be negative")
	}
	if o.Shard, o.Shards, err = parseShard(h.shard); err != nil {
		return err
	}
	for _, kind := range h.kinds {
		o.Bounds.Kinds = append(o.Bounds.Kinds, hunt.Kind(kind))
	}
	for _, op := range h.only {
		o.Bounds.Calls = append(o.Bounds.Calls, spec.Op(op))
	}
	err = errors.Join(h.loadProtocols(h.vms), h.loadProtocols(h.diff))
	if err == nil {
		o.Known, err = h.loadAll(h.known)
	}
	if err != nil {
		return err
	}
	return makeFolder(h.save)
}

// saved writes a hunt's findings to their files.
func (h *hunter) saved(r *hunt.Report, err error) (printer, spec.Verdict, error) {
	if err != nil {
		return nil, "", err
	}
	for _, f := range r.Findings {
		name := set.Join(r.VMs, "-") + "-" + f.Scenario.Name + ".threads"
		h.saveIn(h.save, name, aScenario, contentOf(f.Scenario.Source))
	}
	return r, r.Verdict, nil
}
