package main

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"example.com/threadlife/internal/set"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
)

// vmList is the value of --vm. Until [app.loadProtocols] has read it, a file stands under its path.
type vmList []spec.VM

func (l *vmList) Type() string { return "LIST" }

func (l *vmList) String() string { return set.Join(*l, ",") }

func (l *vmList) Set(text string) error {
	for name := range strings.SplitSeq(text, ",") {
		vm := spec.VM(strings.TrimSpace(name))
		if _, err := spec.ParseVM(string(vm)); err != nil && !isProtocolFile(vm) {
			return err
		}
		*l = set.Add(*l, vm)
	}
	return nil
}

// or is the VMs that --vm names, or else the given ones.
func (l *vmList) or(others ...spec.VM) []spec.VM {
	if len(*l) > 0 {
		return *l
	}
	return others
}

// mutationList is the value of --mutate, which may repeat.
type mutationList []spec.Mutation

func (l *mutationList) Type() string { return "M" }

func (l *mutationList) String() string { return set.Join(*l, " ") }

func (l *mutationList) Set(text string) error {
	*l = append(*l, spec.Mutation(text))
	_, _, _, err := spec.Mutation(text).Parts()
	return err
}

// target is the protocols that a command works on.
type target struct {
	vms       vmList
	mutations mutationList
}

func (t *target) flags(c *cobra.Command, defaultVMs string) {
	c.Flags().Var(&t.vms, "vm", "built-in VMs or .protocol files, separated by commas (default: "+defaultVMs+")")
	t.mutations.flag(c)
}

func (l *mutationList) flag(c *cobra.Command) {
	c.Flags().Var(l, "mutate", "change the protocol: drop:STEP, swap:STEP,STEP or unlock:LOCK@OPERATION; may repeat")
}

// loadAll reads every scenario before any is checked, so that bad input costs no time.
func (a *app) loadAll(names []string) (all []*spec.Scenario, err error) {
	a.inputs = append(a.inputs, names...)
	all = make([]*spec.Scenario, len(names))
	for i, name := range names {
		if all[i], err = a.load(name); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// load reads a file with the words of the protocols that have been loaded. A built-in scenario needs none.
func (a *app) load(name string) (*spec.Scenario, error) {
	if info, err := os.Stat(name); err == nil && !info.IsDir() {
		return readFile(name, a.words.ParseScenario)
	}
	return scenarios.Load(name)
}
