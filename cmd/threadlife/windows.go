package main

import (
	"fmt"
	"io"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"example.com/threadlife/check/windows"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// harms prints the part of a report that needs attention.
type harms struct{ *windows.Report }

func (h harms) Write(w io.Writer) {
	if h.WriteHarms(w); len(h.Windows) > 0 {
		fmt.Fprintln(w, "--all lists every window, with what each call sees in it and what protects it.")
	}
}

func windowsCommand(a *app) *cobra.Command {
	var (
		on      target
		options windows.Options
		save    string
		all     bool
	)
	c := &cobra.Command{
		Use:   "windows [SCENARIO]",
		Short: "List the spans of steps in which two views of a thread disagree",
		Long: `windows finds each span of steps in which two views of a thread disagree, and lists the calls that
can break an invariant by landing in it. With --all it goes on to every window: what each call sees,
and the lock or guard that protects it. Without a SCENARIO it tries each call against each way for a
thread to live.`,
		Example: `  threadlife windows --vm hotspot21
  threadlife windows attach-restart --save witnesses
  threadlife replay witnesses/hotspot8-01-attach-set-eetop.schedule`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			if err := a.loadProtocols(on.vms); err != nil {
				return err
			}
			vm := spec.HotSpot8
			given, err := a.loadAll(args)
			if err != nil {
				return err
			}
			if len(given) > 0 {
				options.Scenario, vm = given[0], given[0].VMs[0]
			}
			if options.MaxStates < 0 {
				return errNegativeStates
			}
			if err := makeFolder(save); err != nil {
				return err
			}
			saved, replayable := 0, 0
			err = on.each(a, []spec.VM{vm}, func(p *sm.Protocol) (printer, spec.Verdict, error) {
				r, err := windows.Find(c.Context(), p, options)
				if err != nil {
					return nil, "", err
				}
				for _, w := range r.Witnesses() {
					if !a.saveIn(save, w.Name+".schedule", aSchedule, w.Schedule.Write) {
						continue
					}
					if saved++; routeOf(w.Schedule) == onImpl {
						replayable++
					}
				}
				if all {
					return r, r.Verdict, nil
				}
				return harms{r}, r.Verdict, nil
			})
			if err == nil && save != "" {
				a.tell(fmt.Sprintf("Witnesses: %d in %s. \"threadlife replay\" can force %d of them on real threads.", saved, shellescape.Quote(save), replayable))
			}
			return err
		},
	}
	a.jsonFlag(c)
	on.flags(c, "hotspot8, or the scenario's first")
	c.Flags().BoolVar(&all, "all", false, "list every window, with what each call sees in it; --json always does")
	c.Flags().StringVar(&save, "save", "", "write each witness to a schedule file in `DIR`")
	c.Flags().Int64Var(&options.MaxStates, "max-states", 0, "stop each search after `N` states (default: 250,000)")
	return c
}
