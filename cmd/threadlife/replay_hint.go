package main

import (
	"slices"

	"example.com/threadlife/check/run"
	"example.com/threadlife/check/schedule"
	"example.com/threadlife/spec"
)

// replayRoute is where a schedule can be replayed, and the flags that it takes.
type replayRoute struct {
	on, flags string
	// obstacle says why no runtime can, if none can.
	obstacle string
}

var onImpl = replayRoute{on: "on real threads"}

func routeOf(s *schedule.Schedule) replayRoute {
	has := func(trait func(*spec.Thread) bool) bool { return slices.ContainsFunc(s.Scenario.Threads, trait) }
	virtual := has(func(t *spec.Thread) bool { return t.Kind == spec.Virtual })
	_, lacksMutation := run.Impl(s.VM, s.Mutations...)
	switch {
	case s.Protocol != nil:
		return replayRoute{on: "in the model"}
	case s.Breaks != "" && !slices.ContainsFunc(spec.Invariants(), func(inv spec.Invariant) bool { return inv.Name == s.Breaks }):
		return replayRoute{obstacle: "only the model has " + string(s.Breaks)}
	case has(func(t *spec.Thread) bool { return t.Service }):
		return replayRoute{obstacle: "the Go implementation has no service threads"}
	case lacksMutation != nil:
		return replayRoute{obstacle: "the Go implementation lacks a mutation that it needs"}
	case virtual && len(s.Mutations) > 0:
		return replayRoute{obstacle: "only a real JVM has virtual threads, and it cannot be mutated"}
	case virtual:
		return replayRoute{on: "on a JDK, 21 or later", flags: ` --java "$JAVA_HOME"`}
	}
	return onImpl
}
