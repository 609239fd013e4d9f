package spec

import (
	"fmt"
	"strings"
)

// StepName names a step of a protocol, such as start.eetop-guard.
type StepName string

// Choice names the way that a step took when it had several. It is empty for the ordinary way.
// For a step that picks a waiter, it is that waiter's name.
type Choice string

// The choices that the JVM protocols offer.
const (
	Timeout Choice = "timeout"
	Fault   Choice = "fault"
	Stopped Choice = "stopped" // a stop() cuts the step short
	// Late puts off something that is bound to happen, so no fair run takes it for ever.
	Late Choice = "late"
)

// The steps of a scenario's own code, and the step at which a call waits for a hidden thread.
const (
	StepAssign StepName = "code.assign"
	StepTest   StepName = "code.test"
	StepFind   StepName = "find.thread"
)

// Mutation is a deliberate change to a protocol: drop:STEP, swap:STEP,STEP or unlock:LOCK@OPERATION.
type Mutation string

// Parts splits a mutation into its verb and its one or two operands.
func (m Mutation) Parts() (verb, first, second string, err error) {
	verb, first, _ = strings.Cut(string(m), ":")
	switch verb {
	case "swap":
		first, second, _ = strings.Cut(first, ",")
	case "unlock":
		first, second, _ = strings.Cut(first, "@")
	}
	if first == "" || (verb == "drop") != (second == "") {
		return "", "", "", fmt.Errorf("mutation %q is not drop:STEP, swap:STEP,STEP or unlock:LOCK@OPERATION", m)
	}
	return verb, first, second, nil
}
