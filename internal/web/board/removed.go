package board

import (
	"slices"
	"strings"

	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// entry is a row of a listing, with the position that it stands for.
type entry struct {
	Row
	at sm.Position
}

// unmutated compiles a mutant's scenario on the real protocol. It returns nil for any other machine.
func unmutated(m *sm.Machine) *sm.Machine {
	if len(m.Protocol().Mutations()) == 0 {
		return nil
	}
	whole, err := sm.Compile(m.Protocol().Unmutated(), m.Scenario())
	if err != nil {
		return nil // only the mutant can run this scenario, so there is nothing to compare with
	}
	return whole
}

// withRemoved puts the steps that a mutant lacks back among a thread's rows, marked. It leaves out
// those that the thread would never come to on the real protocol.
func withRemoved(m, unmutated *sm.Machine, thread string, entries []entry) []entry {
	if unmutated == nil {
		return entries
	}
	base, taken := m.Protocol().Unmutated(), unmutated.Steps(thread)
	for _, operation := range base.Operations() {
		lines, kept := base.Lines(operation), names(m.Protocol().Lines(operation))
		for i, l := range lines {
			own := append(calledSteps(base, lines[i:i+1]), l.Name())
			if slices.Contains(kept, l.Name()) || !set.Overlap(own, taken) {
				continue
			}
			for _, use := range uses(entries, operation) {
				entries = slices.Insert(entries, trueIndex(base, entries, use, lines, i), entry{Row{Step: l.Name(), Doc: l.Doc(), Removed: true}, use})
			}
		}
	}
	return entries
}

// uses has a position for each statement, or phase of the thread's life, that runs an operation.
func uses(entries []entry, operation string) (all []sm.Position) {
	for _, e := range entries {
		if e.at.Operation == operation && !slices.ContainsFunc(all, e.isIn) {
			all = append(all, e.at)
		}
	}
	return all
}

func (e entry) isIn(use sm.Position) bool {
	return e.at.Operation == use.Operation && e.at.Statement == use.Statement && e.at.Call.Op == use.Call.Op
}

// trueIndex is where one of an operation's lines belongs: after the nearest earlier line that has
// a row, and after the rows of the calls in between. With no such line, it looks the other way.
func trueIndex(p *sm.Protocol, entries []entry, use sm.Position, lines []sm.Line, line int) int {
	rowOf := func(l sm.Line) int {
		return slices.IndexFunc(entries, func(e entry) bool { return e.Step == l.Name() && e.isIn(use) })
	}
	calledBy := func(between []sm.Line, e entry) bool {
		steps := calledSteps(p, between)
		return slices.Contains(steps, e.Step) || e.at.Statement != use.Statement && slices.Contains(steps, anyStatement)
	}
	later := calledSteps(p, lines[line:]) // a step that two calls share has one row, which stands at the second
	for i := line - 1; i >= 0; i-- {
		if at := rowOf(lines[i]); at >= 0 {
			for at+1 < len(entries) && calledBy(lines[i+1:line], entries[at+1]) && !slices.Contains(later, entries[at+1].Step) {
				at++
			}
			return at + 1
		}
	}
	next := line + slices.IndexFunc(lines[line:], func(l sm.Line) bool { return rowOf(l) >= 0 })
	at := rowOf(lines[next])
	for at > 0 && calledBy(lines[line+1:next], entries[at-1]) {
		at--
	}
	return at
}

// anyStatement stands for the steps of a scenario's block, which no protocol knows.
const anyStatement spec.StepName = "*"

// calledSteps lists the lines of all the operations that some lines call, at any depth.
func calledSteps(p *sm.Protocol, lines []sm.Line) (steps []spec.StepName) {
	callees := set.Names(lines, sm.Line.Callee)
	for i := 0; i < len(callees); i++ { // the list grows
		if callees[i] == string(spec.OpBody) || strings.HasSuffix(callees[i], "-handler") {
			steps = append(steps, anyStatement)
		}
		for _, l := range slices.Concat(p.Lines(callees[i]), p.Lines("virtual-"+callees[i])) {
			steps, callees = append(steps, l.Name()), set.Add(callees, l.Callee())
		}
	}
	return steps
}

func names(lines []sm.Line) []spec.StepName {
	steps := make([]spec.StepName, len(lines))
	for i, l := range lines {
		steps[i] = l.Name()
	}
	return steps
}
