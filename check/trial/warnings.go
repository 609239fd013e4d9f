package trial

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"example.com/threadlife/check/warn"
	"example.com/threadlife/spec"
)

const (
	claimFailed  spec.WarningKind = "claim-failed"
	programHung  spec.WarningKind = "program-hung"
	faultUnfired spec.WarningKind = "fault-unfired"
	noneJudged   spec.WarningKind = "no-history-judged"
)

// fault is a declared fault, in the two words that follow "fault".
type fault struct{ kind, thread string }

func faultsOf(t *spec.Thread) (declared []fault) {
	if t.CreateFault {
		declared = append(declared, fault{"create", t.Name})
	}
	if t.AttachFault {
		declared = append(declared, fault{"attach", t.Name})
	}
	if t.SpuriousFault {
		declared = append(declared, fault{"spurious", t.Name})
	}
	if t.ContendFault {
		declared = append(declared, fault{"contend", t.Name})
	}
	return declared
}

// noteFaults marks the faults that a trial shows to have happened.
func (j *judge) noteFaults(t Trial) {
	for _, thread := range t.Woken {
		j.fired[fault{"spurious", thread}] = true
	}
	for _, thread := range t.Contended {
		j.fired[fault{"contend", thread}] = true
	}
	if t.History == nil {
		return
	}
	exited, ran := false, map[string]bool{}
	for _, r := range t.History.Records {
		switch {
		case r.Op == spec.OpStart && r.Result == spec.OutOfMemory:
			j.fired[fault{"create", r.Thread}] = true
		case r.Op == spec.OpAttach && r.Result == spec.JNIError:
			j.fired[fault{"attach", r.Thread}] = true
		case r.Op == spec.OpBody:
			ran[r.Thread] = true
		case r.Op == spec.OpDestroyJavaVM, r.Op == spec.OpSystemExit:
			exited = exited || r.Result == spec.OK
		}
	}
	// A hook's start is not recorded.
	for _, thread := range j.Scenario.Threads {
		if thread.Hook && exited && !ran[thread.Name] {
			j.fired[fault{"create", thread.Name}] = true
		}
	}
}

// warnings says what agreeing with the model leaves unsaid.
func (j *judge) warnings() []spec.Warning {
	all := warn.Scenario(j.Scenario)
	if j.Trials == 0 {
		return all
	}
	add := func(kind spec.WarningKind, line int, format string, args ...any) {
		all = append(all, spec.Warning{Kind: kind, Line: line, Text: fmt.Sprintf(format, args...)})
	}
	share := func(n int) string {
		return humanize.Comma(int64(n)) + " of " + humanize.Comma(int64(j.Trials)) + " trials"
	}
	advice := ` The model allows that: "threadlife explore" shows how.`
	if j.Verdict != spec.Pass {
		advice = ""
	} else if j.Excused() > 0 {
		advice = ` The model allows that, or does once the scenario declares "fault spurious" or "fault contend".`
	}
	for _, c := range j.Scenario.ClaimsOn(j.VM) {
		if n := j.count(func(row Row) bool { return row.Hang == "" && j.refutes(row.Outcome, c) }); n > 0 {
			add(claimFailed, c.Line, "Your claim %q failed in %s.%s", c.Text, share(n), advice)
		}
	}
	if n := j.count(func(row Row) bool { return row.Hang != "" }); n > 0 {
		add(programHung, 0, "The program hung in %s.%s", share(n), advice)
	}
	for _, t := range j.Scenario.Threads {
		for _, f := range faultsOf(t) {
			if !j.fired[f] {
				add(faultUnfired, t.Line, "\"fault %s %s\" never fired, as far as the trials show, so they say nothing about it. "+
					"Run more trials, or replay a schedule that has it.", f.kind, f.thread)
			}
		}
	}
	if j.Judged == 0 {
		add(noneJudged, 0, "No trial's history could be judged, so the verdict rests on the outcomes alone. docs/runtimes.md says when a trial has none.")
	}
	slices.SortStableFunc(all, func(a, b spec.Warning) int { return a.Line - b.Line })
	return all
}

func (t *Table) count(counts func(Row) bool) (trials int) {
	for _, row := range t.Rows {
		// The rows have every outcome of the model too, and there may be millions that no trial showed.
		if row.Count > 0 && counts(row) {
			trials += row.Count
		}
	}
	return trials
}

// refutes reports whether an outcome is a counterexample to a claim. It is none if the claim asks for
// more than an outcome holds.
func (j *judge) refutes(o spec.Outcome, c spec.Claim) bool {
	if c.Kind != spec.Never && c.Kind != spec.Always && c.Kind != spec.Invariably {
		return false
	}
	known := true
	holds := c.Expr.Eval(func(name string) spec.Value {
		if i := slices.Index(j.observables, name); i >= 0 && i < len(o) {
			return o[i]
		}
		known = false
		return spec.None
	})
	return known && (holds == spec.True) == (c.Kind == spec.Never)
}
