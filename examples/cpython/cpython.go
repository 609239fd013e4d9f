// Package cpython loads cpython.protocol and its scenario from Go, and mends the protocol with the
// builder. The two files need no Go: docs/protocols.md checks them with one command.
package cpython

import (
	_ "embed"
	"strings"

	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

// StartOnce is the promise that the protocol breaks.
const StartOnce spec.InvariantName = "start-once"

var (
	//go:embed cpython.protocol
	protocol string
	//go:embed double-start.threads
	scenario string
)

// Protocol is start() and the thread that it launches.
func Protocol() (*sm.Protocol, error) {
	return sm.Parse("cpython.protocol", strings.NewReader(protocol), func(vm spec.VM) (*sm.Protocol, error) { return vms.Protocol(vm) })
}

// Fix is an edit that mends the protocol. It is not a change that CPython is known to have made.
func Fix() sm.Edit {
	return sm.Change("the check and the claim are one atomic step",
		sm.Field("t.claimed", "false"),
		sm.Replace(sm.Step("start.check", "Thread.start", "Claim the start, or refuse a thread that is claimed.").
			When("t.claimed", "return RuntimeError").Do("t.claimed = true")),
	)
}

// Scenario has two callers start one thread.
func Scenario() (*spec.Scenario, error) {
	return spec.ParseScenario("cpython-double-start", strings.NewReader(scenario))
}
