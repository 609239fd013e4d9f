package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"example.com/threadlife/internal/budget"
	"example.com/threadlife/internal/java"
	"example.com/threadlife/internal/java/search"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
)

// javaFiles lists the Java files that some arguments stand for, or nil if they are all scenarios.
// A built-in scenario's name outranks a folder's.
func (a *app) javaFiles(names []string) (files []string, err error) {
	for _, name := range names {
		isBuiltIn := func(s *spec.Scenario) bool { return s.Name == name }
		if !java.IsFile(name) && (!java.IsFolder(name) || slices.ContainsFunc(scenarios.All(), isBuiltIn)) {
			if slices.ContainsFunc(names, java.IsFile) || files != nil {
				return nil, fmt.Errorf("%s is no Java file; give scenarios and Java files to separate commands", name)
			}
			return nil, nil
		}
		found, err := java.Files(name)
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	a.inputs = append(a.inputs, files...)
	return files, nil
}

// javaOptions is the flags that only a Java program takes.
type javaOptions struct {
	java.Options
	timeouts, fault string
}

var javaOnly = []string{"outputs", "timeouts", "no-spurious", "fault", "allow-races", "max-objects", "max-values", "max-length"}

func (o *javaOptions) define(c *cobra.Command) {
	f, bounds := c.Flags(), java.DefaultBounds
	f.BoolVar(&o.Machine.Outputs, "outputs", false, "Java: list all that the program can print")
	f.StringVar(&o.timeouts, "timeouts", string(search.AnyTime), "Java: `WHEN` a timed wait may expire: any, idle or never")
	f.BoolVar(&o.Search.NoSpurious, "no-spurious", false, "Java: let no wait wake for no reason")
	f.StringVar(&o.fault, "fault", "", "Java: with `create`, one thread may fail to be created")
	f.BoolVar(&o.AllowRaces, "allow-races", false, "Java: go on past data races, under sequential consistency")
	f.IntVar(&o.Machine.Objects, "max-objects", bounds.Objects, "Java: stop if more than `N` objects are alive")
	f.IntVar(&o.Machine.Values, "max-values", bounds.Values, "Java: stop if a variable takes more than `N` values")
	f.IntVar(&o.Machine.Length, "max-length", bounds.Length, "Java: stop if a collection or the output has more than `N` items")
}

func (o *javaOptions) read() error {
	o.Search.Timeouts, o.Search.CreateFault = search.Timeouts(o.timeouts), o.fault == "create"
	switch {
	case !slices.Contains([]search.Timeouts{search.AnyTime, search.WhenIdle, search.Never}, o.Search.Timeouts):
		return fmt.Errorf("--timeouts takes any, idle or never, not %q", o.timeouts)
	case o.fault != "" && !o.Search.CreateFault:
		return fmt.Errorf("--fault takes create, not %q", o.fault)
	case min(o.Machine.Objects, o.Machine.Values, o.Machine.Length) < 1:
		return errors.New("--max-objects, --max-values and --max-length are at least 1")
	}
	return nil
}

// refuseFlags is an error if any of some flags has been given.
func refuseFlags(c *cobra.Command, names []string, reason string) error {
	if i := slices.IndexFunc(names, c.Flags().Changed); i >= 0 {
		return fmt.Errorf("--%s %s", names[i], reason)
	}
	return nil
}

// searchJava searches a program on one VM, within the budgets.
func (a *app) searchJava(ctx context.Context, p *java.Program, vm spec.VM, mutations []spec.Mutation, b *budgets, options java.Options) (*java.Result, error) {
	protocol, err := a.protocol(vm, mutations)
	if err != nil {
		return nil, err
	}
	defer a.clearProgress()
	ctx, stop := budget.Memory(ctx, b.memory)
	defer stop()
	options.Search.Progress = func(states int64) {
		a.progress(func() string { return fmt.Sprintf("%s on %s: %s states", p.Base(), vm, humanize.Comma(states)) })
	}
	return p.Explore(ctx, protocol, options)
}
