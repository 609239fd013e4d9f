package linear

import (
	"fmt"
	"slices"

	"example.com/threadlife/spec"
	"example.com/threadlife/spec/contract"
)

// Finding names the first call on a thread or monitor that no order of the calls explains.
type Finding struct {
	Thread string
	Record spec.Record
	// Needs is what the call needs, and State is what the longest legal order leaves the thread in.
	Needs, State string
	// After has the last calls of that order. One of them may be the call that is really wrong.
	After []spec.Record
}

const callsShown = 4

// String explains the finding in a few lines.
func (f Finding) String() string {
	text := fmt.Sprintf("thread %s: %s\n  It needs %s.\n  By then %s is %s.", f.Thread, located(f.Record), f.Needs, f.Thread, f.State)
	for _, r := range f.After {
		text += "\n    after " + located(r)
	}
	return text
}

func located(r spec.Record) string {
	if r.Line == 0 {
		return r.String()
	}
	return fmt.Sprintf("%s, line %d", r, r.Line)
}

func explain(thread string, stuck *contract.Point, furthest order) Finding {
	f := Finding{Thread: thread, Record: *stuck.Record, Needs: stuck.Needs(), State: furthest.state.String()}
	for _, r := range furthest.last {
		if r != nil && r != stuck.Record && len(f.After) < callsShown {
			f.After = append(f.After, *r)
		}
	}
	slices.Reverse(f.After)
	return f
}
