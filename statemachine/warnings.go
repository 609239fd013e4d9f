package statemachine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/spec"
)

const (
	protocolSlip      spec.WarningKind = "protocol-slip"
	untakenStep       spec.WarningKind = "untaken-step"
	unprotectedAccess spec.WarningKind = "unprotected-access"
)

// Warnings lists the likely mistakes in the machine's protocol. The events are those of a search,
// and whole says that it was not cut short. A search's report includes these warnings.
func (m *Machine) Warnings(events map[Event]bool, whole bool) (warnings []spec.Warning) {
	form := m.protocol.form
	warn := func(kind spec.WarningKind, format string, args ...any) {
		warnings = append(warnings, spec.Warning{Kind: kind, Text: fmt.Sprintf(format, args...)})
	}
	for _, slip := range slices.Concat(form.Slips, m.flat.Slips) {
		warn(protocolSlip, "The protocol %s has a likely mistake in %s.", form.Name, slip)
	}
	for e := range events {
		if e.Unprotected != "" {
			warn(unprotectedAccess, "The step %s %s, which guards it. The model takes the step as atomic, and a real runtime would not. Take the lock.", e.Step, e.Unprotected)
		}
	}
	// A mutation is meant to change what runs.
	if whole && len(form.Mutations) == 0 {
		const remedy = "so this verdict says nothing about that. Check its conditions, or use a scenario that gets there."
		var unused []string
		for _, name := range form.Order {
			proc := form.Procedures[name]
			steps, first := untaken(proc, events)
			if steps != nil && !slices.ContainsFunc(proc.Lines, func(l ir.Line) bool { return l.BuiltIn || events[Event{Step: l.Name}] }) {
				unused = append(unused, name)
			} else if steps != nil {
				warn(untakenStep, "No run takes %s%s, %s", strings.Join(steps, ", "), first, remedy)
			}
		}
		if unused != nil {
			warn(untakenStep, "No run takes any step of %s, %s", strings.Join(unused, ", "), remedy)
		}
	}
	slices.SortFunc(warnings, func(a, b spec.Warning) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Text, b.Text)) })
	return warnings
}

// untaken lists the user's own steps of a procedure that no event has, with the place of the first.
func untaken(proc *ir.Procedure, events map[Event]bool) (steps []string, first string) {
	for _, l := range proc.Lines {
		if l.Kind != ir.Step || l.BuiltIn || l.Optional != nil || events[Event{Step: l.Name}] {
			continue
		}
		if steps = append(steps, string(l.Name)); first == "" && l.At.Line != 0 {
			first = " (" + l.Place() + ")"
		}
	}
	return steps, first
}
