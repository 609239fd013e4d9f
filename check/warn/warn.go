// Package warn finds the reasons why a scenario's verdict, though right by the rules, may mislead.
// docs/scenarios.md lists them.
package warn

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/threadlife/check/search"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

const (
	vacuousClaim      spec.WarningKind = "vacuous-claim"
	unjudgedClaim     spec.WarningKind = "unjudged-claim"
	misspeltVariable  spec.WarningKind = "misspelt-variable"
	unsetRegister     spec.WarningKind = "unset-register"
	unreachedCode     spec.WarningKind = "unreached-code"
	skippedCall       spec.WarningKind = "skipped-call"
	ignoredException  spec.WarningKind = "ignored-exception"
	uncaughtException spec.WarningKind = "uncaught-exception"
	daemonHang        spec.WarningKind = "daemon-hang"
)

// Scenario lists the warnings that a scenario's text gives rise to on any VM, by line.
func Scenario(s *spec.Scenario) []spec.Warning {
	w := &warner{Scenario: s, words: s.Vocabulary}
	w.checkText()
	return w.sorted()
}

// Search lists all the warnings for one of the searches of a scenario, by line. It needs the others
// too, since code that only another VM reaches is no mistake.
func Search(r *search.Result, all []*search.Result) []spec.Warning {
	var protocols []*sm.Protocol
	for _, each := range all {
		protocols = append(protocols, each.Machine.Protocol())
	}
	w := &warner{Scenario: r.Machine.Scenario(), words: sm.Vocabulary(protocols...), warnings: r.Machine.Warnings(r.Events, !r.Partial)}
	w.checkText()
	w.checkClaimsApply(all)
	w.checkReach(all)
	w.checkSkips(r)
	w.checkExceptions(r)
	w.checkDaemons(r)
	return w.sorted()
}

type warner struct {
	*spec.Scenario
	// words is what the protocols add, if any is not built in.
	words    spec.Vocabulary
	warnings []spec.Warning
}

func (w *warner) warn(kind spec.WarningKind, line int, format string, args ...any) {
	w.warnings = append(w.warnings, spec.Warning{Kind: kind, Line: line, Text: fmt.Sprintf(format, args...)})
}

func (w *warner) checkText() {
	w.checkClaims()
	for _, b := range w.blocks() {
		w.checkSlips(b.Block)
		w.checkUnset(b.Block, map[string]bool{})
	}
}

func (w *warner) sorted() []spec.Warning {
	slices.SortFunc(w.warnings, func(a, b spec.Warning) int {
		return cmp.Or(a.Line-b.Line, cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Text, b.Text))
	})
	return slices.Compact(w.warnings)
}

// block is a thread's own code or a handler's. The group's and the default handler have no thread.
type block struct {
	spec.Block
	thread    *spec.Thread
	isHandler bool
}

func (w *warner) blocks() (all []block) {
	handler := func(b *spec.Block, t *spec.Thread) {
		if b != nil {
			all = append(all, block{*b, t, true})
		}
	}
	for _, t := range w.Threads {
		all = append(all, block{t.Body, t, false})
		handler(t.Handler, t)
	}
	handler(w.GroupHandler, nil)
	handler(w.DefaultHandler, nil)
	return all
}

// makes reports whether any statement makes that call on that thread.
func (w *warner) makes(op spec.Op, thread string) (found bool) {
	w.Walk(func(st *spec.Statement) { found = found || st.Call.Op == op && st.Call.Target == thread })
	return found
}

// names lists the registers, variables, fields and queries of an expression, each once. e may be nil.
func names(e *spec.Expr) (terms []*spec.Expr) {
	if e == nil {
		return nil
	}
	e.Walk(func(e *spec.Expr) {
		if (e.Op == spec.Name || e.Op == spec.Query) && !slices.ContainsFunc(terms, func(old *spec.Expr) bool { return old.Name == e.Name && old.Call == e.Call }) {
			terms = append(terms, e)
		}
	})
	return terms
}

func mentions(e *spec.Expr, name string) bool {
	return slices.ContainsFunc(names(e), func(term *spec.Expr) bool { return term.Name == name })
}
