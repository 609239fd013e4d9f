// Package vms holds the protocols of the built-in VMs, and loads a user's own.
//
// Each VM is a .protocol file in this folder. HotSpot 8 is written out, and every other is a list
// of named changes to an earlier one.
package vms

import (
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/internal/syntax"
)

//go:embed *.protocol
var files embed.FS

const extension = ".protocol"

// Protocol returns a built-in VM's protocol, with any mutations applied.
func Protocol(vm spec.VM, mutations ...spec.Mutation) (*sm.Protocol, error) {
	p, err := builtIn(vm)
	if err != nil {
		return nil, err
	}
	return p.Mutate(mutations...)
}

// Compile compiles a scenario onto a built-in VM's protocol, with any mutations applied.
func Compile(s *spec.Scenario, vm spec.VM, mutations ...spec.Mutation) (*sm.Machine, error) {
	p, err := Protocol(vm, mutations...)
	if err != nil {
		return nil, err
	}
	return sm.Compile(p, s)
}

// parsed has each built-in protocol once it has been read.
var parsed sync.Map

func builtIn(vm spec.VM) (*sm.Protocol, error) {
	if p, known := parsed.Load(vm); known {
		return p.(*sm.Protocol), nil
	}
	if _, err := spec.ParseVM(string(vm)); err != nil {
		return nil, err
	}
	f, err := files.Open(string(vm) + extension)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	p, err := sm.Parse(string(vm)+extension, syntax.BuiltIn{Reader: f}, builtIn)
	if err != nil {
		return nil, err
	}
	first, _ := parsed.LoadOrStore(vm, p)
	return first.(*sm.Protocol), nil
}

// Load reads a protocol's file. What it extends is a built-in VM, or else the file of that name beside it.
func Load(file string) (*sm.Protocol, error) { return load(file, nil) }

// load is told which files are waiting for this one.
func load(file string, waiting []string) (*sm.Protocol, error) {
	if file = filepath.Clean(file); slices.Contains(waiting, file) {
		return nil, fmt.Errorf("%s extends itself", file)
	}
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return sm.Parse(file, f, func(name spec.VM) (*sm.Protocol, error) {
		_, unknown := spec.ParseVM(string(name))
		if unknown == nil {
			return builtIn(name)
		}
		beside := filepath.Join(filepath.Dir(file), string(name)+extension)
		if _, err := os.Stat(beside); err != nil {
			return nil, fmt.Errorf("there is no file %s, and it is an %w", beside, unknown)
		}
		return load(beside, append(waiting, file))
	})
}
