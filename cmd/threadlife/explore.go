package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"example.com/threadlife/check/report"
	"example.com/threadlife/check/schedule"
	"example.com/threadlife/check/search"
	"example.com/threadlife/internal/web"
	"example.com/threadlife/internal/wholefile"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

type explorer struct {
	*app
	target
	options            search.Options
	memory, save, html string
	timeout            time.Duration
	witness            bool
}

func exploreCommand(a *app) *cobra.Command {
	e := &explorer{app: a}
	c := &cobra.Command{
		Use:   "explore SCENARIO...",
		Short: "Try every interleaving of a scenario in the model",
		Example: `  threadlife explore attach-restart --mutate drop:start.eetop-guard
  threadlife explore interrupt-before-start --vm hotspot8,hotspot17
  threadlife explore mine.threads --witness --save mine.schedule --html mine.html`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(c *cobra.Command, args []string) error { return e.run(c.Context(), args) },
	}
	a.jsonFlag(c)
	e.flags(c, "those that the scenario names")
	f := c.Flags()
	f.StringVar(&e.save, "save", "", "write a counterexample or witness to `FILE`, for replay")
	f.StringVar(&e.html, "html", "", "write a page to `FILE` on which to step through the scenario")
	f.BoolVar(&e.witness, "witness", false, "show a run for each possible and reachable claim")
	f.BoolVar(&e.options.NoReduce, "no-reduce", false, "store every state, and find shortest counterexamples")
	f.Int64Var(&e.options.MaxStates, "max-states", 0, "stop each search after `N` states")
	f.StringVar(&e.memory, "max-memory", "", "stop a search that needs more than `SIZE`, such as 4GiB (default: half of the machine's)")
	f.DurationVar(&e.timeout, "timeout", 0, "stop after time `D` in all, such as 30s")
	return c
}

func (e *explorer) run(ctx context.Context, names []string) error {
	if err := e.readBudgets(); err != nil {
		return err
	}
	machines, err := e.compile(names)
	if err != nil {
		return err
	}
	if e.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, e.timeout)
		defer cancel()
	}
	var all []*search.Result
	for i, onEachVM := range machines {
		var results []*search.Result
		for _, m := range onEachVM {
			r := e.search(ctx, m)
			if r.Err != nil {
				return r.Err
			}
			e.judge(r.Verdict)
			results = append(results, r)
		}
		if err := e.print(names[i], results, i > 0); err != nil {
			return err
		}
		all = append(all, results...)
	}
	return e.write(all)
}

func (e *explorer) readBudgets() (err error) {
	if e.memory != "" {
		if e.options.MaxMemory, err = humanize.ParseBytes(e.memory); err != nil || e.options.MaxMemory == 0 {
			return fmt.Errorf("--max-memory takes a size such as 512MiB or 4GiB, not %q", e.memory)
		}
	}
	if e.options.MaxStates < 0 || e.timeout < 0 {
		return errors.New("--max-states and --timeout may not be negative")
	}
	return nil
}

// compile makes a machine for each scenario on each of its VMs.
func (e *explorer) compile(names []string) ([][]*sm.Machine, error) {
	all, err := loadAll(names)
	machines := make([][]*sm.Machine, len(all))
	for i, s := range all {
		for _, vm := range e.vms.or(s.VMs...) {
			m, err := vms.Compile(s, vm, e.mutations...)
			if err != nil {
				return nil, err
			}
			machines[i] = append(machines[i], m)
		}
	}
	return machines, err
}

func (e *explorer) search(ctx context.Context, m *sm.Machine) *search.Result {
	defer e.clearProgress()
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

func (e *explorer) print(name string, results []*search.Result, follows bool) error {
	if e.json {
		for _, r := range results {
			if err := printJSON(e.app, newSearchJSON(r)); err != nil {
				return err
			}
		}
		return nil
	}
	if follows {
		fmt.Fprintln(e.out)
	}
	report.Result(e.out, results...)
	if e.witness {
		report.Witnesses(e.out, results...)
	}
	if s := schedule.Of(results...); s != nil && s.Witness == "" && e.save == "" {
		words := []string{"threadlife", "explore", name, "--vm", string(s.VM)}
		for _, m := range s.Mutations {
			words = append(words, "--mutate", string(m))
		}
		fmt.Fprintf(e.out, "\nTo replay it on real threads:\n  %s \\\n    --save found.schedule; threadlife replay found.schedule\n", shellescape.QuoteCommand(words))
	}
	return nil
}

func (e *explorer) write(results []*search.Result) error {
	if e.html != "" {
		if err := wholefile.Write(e.html, func(w io.Writer) error { return web.Explore(w, results) }); err != nil {
			return err
		}
	}
	if e.save == "" {
		return nil
	}
	s := schedule.Of(results...)
	if s == nil {
		e.tell("There is no counterexample or witness, so " + e.save + " was not written.")
		return nil
	}
	if err := wholefile.Write(e.save, s.Write); err != nil {
		return err
	}
	e.tell("\nTo replay it on real threads:\n  threadlife replay " + shellescape.Quote(e.save))
	return nil
}
