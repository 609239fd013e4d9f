package main

import (
	"context"

	"github.com/spf13/cobra"

	"example.com/threadlife/check/races"
)

func racesCommand(a *app) *cobra.Command {
	c := &cobra.Command{
		Use:     "races [ID]",
		Short:   "Rediscover real thread-lifecycle races by search, or show one in full",
		Example: "  threadlife races\n  threadlife races attach-restart\n  threadlife races JDK-8307068",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			if len(args) == 0 {
				return showRaces(c.Context(), a, races.All())
			}
			r, err := races.Find(args[0])
			if err != nil {
				return err
			}
			return showRaces(c.Context(), a, []races.Race{r})
		},
	}
	a.jsonFlag(c)
	return c
}

func showRaces(ctx context.Context, a *app, entries []races.Race) error {
	var findings []*races.Finding
	for _, r := range entries {
		f, err := r.Check(ctx)
		if err == nil && a.json {
			err = printJSON(a, f)
		}
		if err != nil {
			return err
		}
		a.judge(f.Verdict)
		findings = append(findings, f)
	}
	switch {
	case a.json:
	case len(findings) == 1:
		findings[0].Report(a.out)
	default:
		races.Summarize(a.out, findings)
	}
	return nil
}
