package hunt

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/threadlife/check/internal/final"
	"example.com/threadlife/check/internal/program"
	"example.com/threadlife/check/report"
	"example.com/threadlife/check/search"
	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// cause names what a shrunk program is made of, whoever makes each call and in whatever order.
// If it needs a fault, a bound on carriers, or a stop() that acts as a fault, that is the cause, and
// the other calls are only how the damage shows.
func cause(s *spec.Scenario, stoppedAttach bool) (parts []string, shownBy string) {
	var faults, lives []string
	calls := callsOf(s)
	if i := slices.Index(calls, string(spec.OpStop)); stoppedAttach && i >= 0 {
		faults, calls = []string{"stop of an attaching thread"}, slices.Delete(calls, i, i+1)
	}
	if s.Carriers > 0 {
		faults = append(faults, "lack of carriers")
	}
	for _, t := range s.Threads {
		for fault, has := range map[string]bool{"failed create": t.CreateFault, "failed attach": t.AttachFault, "spurious wake-up": t.SpuriousFault, "busy lock in the VM": t.ContendFault} {
			if has {
				faults = append(faults, fault)
			}
		}
		if t.Kind != spec.Actor {
			lives = append(lives, string(t.Kind)+" thread")
		}
	}
	switch calls = sortedOnce(calls); {
	case len(faults) > 0:
		return sortedOnce(faults), strings.Join(calls, " + ")
	case len(calls) == 0:
		return sortedOnce(lives), ""
	case len(calls) == 1:
		return calls, ""
	default:
		// Beside other calls, run() only hands them to another caller.
		return slices.DeleteFunc(calls, func(call string) bool { return call == string(spec.OpRun) }), ""
	}
}

// sortedOnce sorts some words, and drops those that repeat.
func sortedOnce(words []string) []string { return slices.Compact(slices.Sorted(slices.Values(words))) }

func callsOf(s *spec.Scenario) (calls []string) {
	for _, st := range program.Statements(s) {
		switch c := st.Call; {
		case st.Kind == spec.Throw:
			calls = append(calls, string(program.Throw))
		case c.Op == spec.OpStart && s.Thread(c.Target).Kind == spec.Attached:
			calls = append(calls, "start of an attached thread")
		case c.Op == spec.OpStart:
			calls = append(calls, "second start")
		case c.Op == spec.OpMonitorEnter && c.Target == string(spec.Group):
			calls = append(calls, "synchronized on the group")
		case c.Op != "":
			calls = append(calls, string(name(c.Op)))
		}
	}
	return calls
}

// headline is equal for findings with one cause.
func (f Finding) headline() string {
	if f.Invariant == "" {
		return "differs by " + strings.Join(f.Cause, " + ")
	}
	return fmt.Sprintf("%s, by %s", f.Invariant, strings.Join(f.Cause, " + "))
}

// describeViolation says where the invariant breaks, and makes the scenario claim all that it breaks.
func (f *Finding) describeViolation(p *sm.Protocol, maxStates int64) {
	m, _ := sm.Compile(p, f.Scenario) // it has compiled before
	r := search.Explore(context.Background(), m, search.Options{Workers: 1, MaxStates: maxStates})
	moves, _ := m.Follow(r.Violation(f.Invariant).Trace.Steps)
	end := final.State(m, moves)
	if last := len(moves) - 1; last >= 0 && slices.Contains(moves[last].Breaks, f.Invariant) {
		f.Details = append(f.Details, fmt.Sprintf("%s breaks it at %s.", moves[last].Actor, moves[last].Step))
	}
	for _, t := range f.Scenario.Threads {
		if at := m.Position(end, t.Name); f.Invariant == spec.Progress && at.WaitsFor != "" {
			f.Details = append(f.Details, fmt.Sprintf("%s %s.", t.Name, at))
		}
	}
	var claims []string
	for _, v := range r.Violations {
		if claims = append(claims, "violates "+string(v.Name)); v.Name == f.Invariant {
			f.Details = slices.Insert(f.Details, 0, "The promise: "+v.Doc)
		}
	}
	f.file(claims, p)
}

func (f *Finding) describeDifference(p, q *sm.Protocol, maxStates int64) {
	f.Scenario = program.Observed(f.Scenario)
	f.Details = compare(context.Background(), p, q, f.Scenario, maxStates).differences
	f.file(nil, p, q)
}

// file turns the program into a whole scenario file, named after the finding.
func (f *Finding) file(claims []string, protocols ...*sm.Protocol) {
	if len(f.shownBy) > 1 {
		f.Details = append(f.Details, "Each of these shows it: "+set.Join(f.shownBy, ", ")+".")
	}
	var text strings.Builder
	report.Paragraph(&text, "// ", f.headline()+".")
	for _, m := range protocols[0].Mutations() {
		fmt.Fprintln(&text, "// It needs --mutate", m)
	}
	var vms []spec.VM
	for _, p := range protocols {
		if p.Name().BuiltIn() {
			vms = append(vms, p.Name())
		} else {
			fmt.Fprintf(&text, "// It needs --vm with the file of the protocol %s.\n", p.Name())
		}
	}
	if len(vms) > 0 {
		fmt.Fprintln(&text, "vms", set.Join(vms, ", "))
	}
	for _, line := range append(program.Lines(f.Scenario), claims...) {
		fmt.Fprintln(&text, line)
	}
	words := slices.Concat([]string{cmp.Or(string(f.Invariant), "differs"), "by"}, f.Cause)
	f.Scenario = program.Parse(strings.ReplaceAll(strings.Join(words, "-"), " ", "-"), text.String(), f.Scenario.Vocabulary)
}
