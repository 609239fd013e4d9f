package spec

import (
	"slices"
	"strings"
)

// Outcome is how one run ended: a value for each of [Scenario.Observables], in that order.
type Outcome []Value

// ExitStatus names the status with which the VM exited. It is none until then.
const ExitStatus = "vm.exitStatus"

// Key is equal for equal outcomes.
func (o Outcome) Key() string { return commaList(o) }

// Observables lists what an [Outcome] holds: the registers, the variables, and then the queries
// and fields that the claims ask of final states. Nothing can be asked of a VM that has exited,
// so a scenario that may end the VM has only registers, variables and, if it gives one, [ExitStatus].
func (s *Scenario) Observables() []*Expr {
	var all []*Expr
	for _, name := range s.Registers {
		all = append(all, &Expr{Op: Name, Name: name})
	}
	for _, v := range s.Variables {
		all = append(all, &Expr{Op: Name, Name: v.Name})
	}
	if s.Calls(OpSystemExit, OpRuntimeHalt) {
		all = append(all, &Expr{Op: Name, Name: ExitStatus})
	}
	if s.MayExit() {
		return all
	}
	for _, c := range s.Claims {
		if !c.OnFinalStates() {
			continue
		}
		c.Expr.Walk(func(e *Expr) {
			asked := e.Op == Query || e.Op == Name && strings.Contains(e.Name, ".")
			if asked && !slices.ContainsFunc(all, func(seen *Expr) bool { return seen.String() == e.String() }) {
				all = append(all, e)
			}
		})
	}
	return all
}

// Describe spells an outcome as "name=value name=value".
func (s *Scenario) Describe(o Outcome) string {
	words := make([]string, len(o))
	for i, e := range s.Observables() {
		words[i] = e.String() + "=" + string(o[i])
	}
	if len(words) == 0 {
		return "(ends)"
	}
	return strings.Join(words, " ")
}

// Verdict is the result of any check.
type Verdict string

// A check that was cut short is Incomplete, never a Pass.
const (
	Pass       Verdict = "pass"
	Fail       Verdict = "fail"
	Incomplete Verdict = "incomplete"
)

// And is the verdict of two checks together. A failure outranks a check cut short.
func (v Verdict) And(other Verdict) Verdict {
	if v == Fail || other == Pass {
		return v
	}
	return other
}
