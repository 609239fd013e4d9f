package story

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/threadlife/internal/java/machine"
	"example.com/threadlife/internal/lanes"
)

func (t *teller) place(line int32) string { return fmt.Sprintf("%s:%d", t.File, line) }

func (t *teller) exception(e machine.Event) {
	thrown := e.Value.Thing
	if t.Invariant == machine.Assertion {
		t.Finding = fmt.Sprintf("An assert fails in %s, %s.", t.name(e.Thread), t.place(e.Line))
	} else {
		t.Finding = fmt.Sprintf("%s ends %s, and no handler is set for it.", thrown.Class, t.name(e.Thread))
	}
	if line := machine.UserLine(thrown.Stack); line != 0 {
		t.Origin = t.place(line)
	}
	lead := fmt.Sprintf("Exception in thread %q ", e.Thread.Text)
	for seen := map[*machine.Thing]bool{nil: true}; !seen[thrown]; thrown, lead = thrown.Cause, "Caused by: " {
		seen[thrown] = true
		heading := lead + cmp.Or(thrown.Class.Class.BinaryName(), thrown.Class.String())
		if thrown.Text != "" && thrown.Text != "…" {
			heading += ": " + strings.Trim(fmt.Sprintf("%q", thrown.Text), `"`)
		}
		t.Stack = append(t.Stack, heading)
		for _, p := range thrown.Stack {
			where := "library"
			if p.Line != 0 {
				where = t.place(p.Line)
			}
			t.Stack = append(t.Stack, fmt.Sprintf("    at %s(%s)", p.Method, where))
		}
	}
}

func (t *teller) race(end int) {
	second := t.Events[end-1]
	var first machine.Event
	for _, e := range slices.Backward(t.Events[:end]) {
		if e.Thread == t.Events[end].Owner && isAccess(e) && locationOf(e) == locationOf(second) && (e.Kind == machine.Write || second.Kind == machine.Write) {
			first = e
			break
		}
	}
	spell := func(e machine.Event) string {
		return fmt.Sprintf("%s %s it at %s", t.name(e.Thread), verbOf(e), t.place(e.Line))
	}
	t.Finding = fmt.Sprintf("There is a data race on %s: %s, and %s. Nothing orders the two.", t.variable(second), spell(first), spell(second))
}

func (t *teller) hang() {
	var parts []string
	for _, s := range t.Standings {
		moves := slices.ContainsFunc(t.Events[t.Cycle:], func(e machine.Event) bool { return e.Thread == s.Thread })
		if text := t.standing(s, t.Entry != "" && moves); text != "" {
			parts = append(parts, t.name(s.Thread)+" "+text)
		}
		// A wait that has changed nothing is no move, so it has no row yet.
		if line := s.Line(); line != 0 && !s.Free && t.Entry == "" && !t.endsWaiting(s, line) {
			note := "waits"
			if s.Wants != nil {
				note += " for " + t.name(s.Wants)
			}
			t.Rows = append(t.Rows, lanes.Row{Thread: t.name(s.Thread), Line: int(line), Text: t.source(line), Notes: []string{note}})
		}
	}
	t.Finding = "The program never ends: " + strings.Join(parts, "; ") + "."
}

func (t *teller) endsWaiting(s machine.Standing, line int32) bool {
	for _, r := range slices.Backward(t.Rows) {
		if r.Thread == t.name(s.Thread) && r.Line != 0 {
			return r.Line == int(line) && slices.Contains(r.Notes, "waits")
		}
	}
	return false
}

func (t *teller) standing(s machine.Standing, moves bool) string {
	line := s.Line()
	place, call := ", "+t.place(line), strings.Join(strings.Fields(s.Call), " ")
	if line == 0 {
		place = ""
	}
	switch {
	case s.Thread.Number == 0 && s.Step == "destroy.wait":
		return ""
	case moves:
		return "goes round a loop for ever" + place
	case t.holder(s) != "":
		return "waits for " + t.holder(s) + place
	case s.Inside == "System.exit" || s.Inside == "Runtime.exit":
		return "is in " + call + place + ", which waits for the shutdown hooks"
	case call != "":
		return "is in " + call + place
	case s.Thread.Number == 0:
		return "waits for the shutdown hooks"
	case s.Inside == "FixedPool.getTask":
		return "waits for a task, since its executor has not been shut down"
	}
	return "waits in " + cmp.Or(s.Inside, s.Step, "the VM") + place
}

// holder names the lock or the class that a thread waits for, and the thread that has it. It is empty for any other wait.
func (t *teller) holder(s machine.Standing) string {
	switch {
	case s.Class != "":
		return fmt.Sprintf("the class %s, which %s is initializing", s.Class, t.name(s.Holder))
	case s.Holder != nil && s.Wants != nil:
		return fmt.Sprintf("%s, which %s holds", t.name(s.Wants), t.name(s.Holder))
	}
	return ""
}
