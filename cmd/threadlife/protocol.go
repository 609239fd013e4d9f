package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

// ownProtocol is one that was read from a file.
type ownProtocol struct {
	*sm.Protocol
	file string
}

// isProtocolFile tells a path, which may be that of a pipe, from the name of a VM.
func isProtocolFile(vm spec.VM) bool {
	return strings.HasSuffix(string(vm), ".protocol") || filepath.Base(string(vm)) != string(vm) && vm != ""
}

func noRuntime(vm spec.VM) string { return "no real runtime exists for the protocol " + string(vm) }

// loadProtocols reads the files of a list, and puts each protocol's name in its file's place.
func (a *app) loadProtocols(list vmList) error {
	var problems []error
	for i, file := range list {
		if !isProtocolFile(file) {
			continue
		}
		p, err := vms.Load(string(file))
		if err != nil {
			problems = append(problems, err)
			continue
		}
		if other, taken := a.own[p.Name()]; taken {
			problems = append(problems, fmt.Errorf("%s and %s both hold a protocol named %s; rename one in its first line", other.file, file, p.Name()))
		}
		if a.own == nil {
			a.own = map[spec.VM]ownProtocol{}
		}
		list[i], a.own[p.Name()], a.inputs = p.Name(), ownProtocol{p, string(file)}, append(a.inputs, string(file))
	}
	var all []*sm.Protocol
	for _, name := range slices.Sorted(maps.Keys(a.own)) {
		all = append(all, a.own[name].Protocol)
	}
	a.words = sm.Vocabulary(all...)
	return errors.Join(problems...)
}

func (a *app) protocol(vm spec.VM, mutations []spec.Mutation) (*sm.Protocol, error) {
	if own, loaded := a.own[vm]; loaded {
		return own.Mutate(mutations...)
	}
	return vms.Protocol(vm, mutations...)
}

func (a *app) machine(s *spec.Scenario, vm spec.VM, mutations []spec.Mutation) (*sm.Machine, error) {
	p, err := a.protocol(vm, mutations)
	if err != nil {
		return nil, err
	}
	return sm.Compile(p, s)
}

// spell is what --vm needs for a VM to be searched first. The scenario may need the words of the other files too.
func (a *app) spell(vm spec.VM) string {
	list := []string{cmp.Or(a.own[vm].file, string(vm))}
	for _, name := range slices.Sorted(maps.Keys(a.own)) {
		list = set.Add(list, a.own[name].file)
	}
	return strings.Join(list, ",")
}

func protocolCommand(a *app) *cobra.Command {
	var mutations mutationList
	c := &cobra.Command{
		Use:   "protocol VM [OPERATION]",
		Short: "Print a protocol, or one of its operations, as a file that loads again",
		Long: `protocol prints a built-in VM or a .protocol file as one file, with all that it extends written out.
With an OPERATION it prints a patch that has only that operation, for you to edit.`,
		Example: `  threadlife protocol hotspot25 > mine.protocol
  threadlife protocol hotspot25 start > patch.protocol
  threadlife explore double-start --vm hotspot25,patch.protocol`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(_ *cobra.Command, args []string) error {
			list, operation := vmList{spec.VM(args[0])}, strings.Join(args[1:], "")
			if err := a.loadProtocols(list); err != nil {
				return err
			}
			p, err := a.protocol(list[0], mutations)
			if err != nil {
				return err
			}
			text, err := p.Text(operation)
			fmt.Fprint(a.out, text)
			return err
		},
	}
	mutations.flag(c)
	return c
}
