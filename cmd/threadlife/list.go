package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"example.com/threadlife/check/report"
	"example.com/threadlife/internal/set"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
)

func listCommand(a *app) *cobra.Command {
	c := &cobra.Command{
		Use:     "list [SCENARIO]",
		Short:   "List the built-in scenarios, or print one",
		Example: "  threadlife list\n  threadlife list double-start > mine.threads",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			all, err := a.loadAll(args)
			if len(args) == 0 {
				all = scenarios.All()
			}
			switch {
			case err != nil:
				return err
			case a.json:
				return listJSON(a, all)
			case len(args) == 1:
				fmt.Fprint(a.out, all[0].Source)
				return nil
			}
			var rows [][]string
			for _, s := range all {
				rows = append(rows, []string{s.Name, s.Description})
			}
			report.Table(a.out, rows)
			fmt.Fprintln(a.out, "\nVMs:", set.Join(spec.VMs(), ", "))
			return nil
		},
	}
	a.jsonFlag(c)
	return c
}

func listJSON(a *app, all []*spec.Scenario) error {
	type line struct {
		Scenario    string    `json:"scenario"`
		Description string    `json:"description"`
		VMs         []spec.VM `json:"vms"`
		Source      string    `json:"source"`
	}
	for _, s := range all {
		if err := printJSON(a, line{s.Name, s.Description, s.VMs, s.Source}); err != nil {
			return err
		}
	}
	return nil
}
