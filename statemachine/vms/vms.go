// Package vms holds the protocols of the built-in VMs.
//
// HotSpot 8 is written out, a file for each part of a thread's life. Every other VM is one short
// file of named edits. The functions named are the VM's own; none of their code is copied.
package vms

import (
	"sync"

	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// Protocol returns a built-in VM's protocol, with any mutations applied.
func Protocol(vm spec.VM, mutations ...spec.Mutation) (*sm.Protocol, error) {
	if _, err := spec.ParseVM(string(vm)); err != nil {
		return nil, err
	}
	p, err := protocols[vm]()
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

var protocols = func() map[spec.VM]func() (*sm.Protocol, error) {
	all := map[spec.VM]func() (*sm.Protocol, error){
		spec.HotSpot8: sync.OnceValues(func() (*sm.Protocol, error) { return sm.New(spec.HotSpot8, hotspot8()...) }),
	}
	derive := func(vm, parent spec.VM, edits func() []sm.Edit) {
		all[vm] = sync.OnceValues(func() (*sm.Protocol, error) {
			p, err := all[parent]()
			if err != nil {
				return nil, err
			}
			return p.With(vm, edits()...)
		})
	}
	derive(spec.HotSpot11, spec.HotSpot8, hotspot11)
	derive(spec.HotSpot17, spec.HotSpot11, hotspot17)
	derive(spec.HotSpot21, spec.HotSpot17, hotspot21)
	derive(spec.HotSpot25, spec.HotSpot21, hotspot25)
	derive(spec.JamVMOpenJDK, spec.HotSpot8, jamvmOpenJDK)
	derive(spec.JamVMClasspath, spec.JamVMOpenJDK, jamvmClasspath)
	return all
}()

const (
	monitor      sm.Lock = "t.monitor"
	groupMonitor sm.Lock = "group.monitor"
	threadsLock  sm.Lock = "Threads_lock"
)

func lock(name spec.StepName, function string, l sm.Lock) sm.Line {
	return sm.Step(name, function, "Take "+lockName(l)+".").Locks(l)
}

func unlock(name spec.StepName, function string, l sm.Lock) sm.Line {
	return sm.Step(name, function, "Release "+lockName(l)+".").Unlocks(l)
}

func lockName(l sm.Lock) string {
	switch l {
	case monitor:
		return "the object's monitor"
	case groupMonitor:
		return "the group's monitor"
	}
	return string(l)
}

// query defines a call that is one read. Claims ask it by the same formula.
func query(op spec.Op, function, doc string, answer spec.Formula) sm.Edit {
	asked := "t." + string(op) + "()"
	if op == spec.OpActiveCount {
		asked = "group." + string(op) + "()"
	}
	return sm.Together(
		sm.Define(asked, answer),
		sm.Operation(string(op), sm.Step(spec.StepName(op+".read"), function, doc).Do(sm.Code("return "+asked))),
	)
}

// answers defines calls that give a fixed result and do nothing.
func answers(result spec.Value, doc string, ops ...spec.Op) sm.Edit {
	var edits []sm.Edit
	for _, op := range ops {
		step := sm.Step(spec.StepName(op+".stub"), "Thread."+string(op), doc).Do(sm.Code("return " + result))
		edits = append(edits, sm.Operation(string(op), step))
	}
	return sm.Together(edits...)
}
