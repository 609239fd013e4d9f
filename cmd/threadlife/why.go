package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"example.com/threadlife/check/why"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

func whyCommand(a *app) *cobra.Command {
	var (
		on      target
		options why.Options
		names   []string
	)
	c := &cobra.Command{
		Use:   "why [STEP]",
		Short: "Say what each line of a protocol is for, by trying without it",
		Long: `why drops each line, removes each lock and swaps each pair of neighbours, and shows the
smallest scenario that then goes wrong. STEP is a step, or an operation such as start.`,
		Example: `  threadlife why start.eetop-guard
  threadlife why exit --vm hotspot21
  threadlife why start --scenario double-start --scenario mine.threads`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(c *cobra.Command, args []string) (err error) {
			if options.MaxStates < 0 {
				return errNegativeStates
			}
			if err := a.loadProtocols(on.vms); err != nil {
				return err
			}
			if options.Scenarios, err = a.loadAll(names); err != nil {
				return err
			}
			if len(args) > 0 {
				options.Only = args[0]
			}
			return on.each(a, []spec.VM{spec.HotSpot8}, func(p *sm.Protocol) (printer, spec.Verdict, error) {
				options.Progress = func(done, of int) {
					a.progress(func() string { return fmt.Sprintf("%s: %d of %d mutants", p.Name(), done, of) })
				}
				r, err := why.Explain(c.Context(), p, options)
				if err != nil {
					return nil, "", err
				}
				return r, r.Verdict, nil
			})
		},
	}
	a.jsonFlag(c)
	on.flags(c, string(spec.HotSpot8))
	f := c.Flags()
	f.StringArrayVar(&names, "scenario", nil, "try the mutants on `SCENARIO` instead of the built-in pool; may repeat")
	f.IntVar(&options.Size, "size", 0, "try every program up to size `N` too (default: 2, or none with --scenario)")
	f.Int64Var(&options.MaxStates, "max-states", 0, maxStatesUsage)
	return c
}
