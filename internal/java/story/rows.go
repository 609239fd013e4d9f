package story

import (
	"slices"
	"strconv"
	"strings"

	"example.com/threadlife/internal/java/machine"
	"example.com/threadlife/internal/java/vm"
	"example.com/threadlife/internal/lanes"
	"example.com/threadlife/internal/set"
)

// location is a variable.
type location struct {
	owner        *machine.Thing
	class, field string
}

func locationOf(e machine.Event) location { return location{e.Owner, e.Detail, e.Text} }

func isAccess(e machine.Event) bool { return e.Kind == machine.Read || e.Kind == machine.Write }

// isInnerWrite reports whether the library writes some field of its own: an atomic's value, or a list's items.
func isInnerWrite(e machine.Event, field string) bool {
	return e.Kind == machine.Write && e.Inside != "" && e.Text == field
}

// contested has the variables that several threads use, and that are written while there are several.
func contested(events []machine.Event) map[location]bool {
	users, written, found := map[location][]*machine.Thing{}, map[location]bool{}, map[location]bool{}
	several := false
	for _, e := range events {
		if several = several || e.Thread.Number > 1; isAccess(e) {
			l := locationOf(e)
			users[l], written[l] = set.Add(users[l], e.Thread), written[l] || e.Kind == machine.Write && several && !e.Fresh
			found[l] = written[l] && len(users[l]) > 1
		}
	}
	return found
}

// isShutdown reports whether a step is one of the VM's exit. Other threads always run on beside those.
func isShutdown(step string) bool {
	return strings.HasPrefix(step, "hooks.") || strings.HasSuffix(step, ".halt")
}

// isEnd reports whether a step is the one at which a thread becomes TERMINATED.
func isEnd(step string) bool { return step == "exit.set-terminated" || step == "afterDone.terminate" }

// preempted has the steps of each call into the VM in which the thread could have gone on, when another did instead.
func (t *teller) preempted(events []machine.Event) map[int]bool {
	found := map[int]bool{}
	steps, split := map[*machine.Thing][]int{}, map[*machine.Thing]bool{}
	finish := func(thread *machine.Thing) {
		for _, i := range steps[thread] {
			found[i] = split[thread]
		}
		steps[thread], split[thread] = nil, false
	}
	var mover, before *machine.Thing
	for i, e := range events {
		switch {
		case e.Kind == machine.Turn:
			mover, before = e.Thread, mover
		case e.Kind == machine.Step:
			resumes := events[i-1].Kind == machine.Turn && events[i-1].Text == "" && before != mover && steps[e.Thread] != nil
			steps[e.Thread], split[e.Thread] = append(steps[e.Thread], i), split[e.Thread] || resumes && !e.Waits && !isShutdown(e.Text)
		case e.Kind != machine.Excuse:
			finish(e.Thread)
		}
	}
	for _, s := range t.Standings {
		split[s.Thread] = split[s.Thread] || s.Step != "" && !s.Waits && !isShutdown(s.Step) && s.Thread != mover
	}
	for thread := range steps {
		finish(thread)
	}
	return found
}

// table gathers rows.
type table struct {
	*teller
	rows []lanes.Row
	// met has the objects that a variable has held so far.
	met map[*machine.Thing]bool
	// calls has the row of the call that each thread is in, and the others have the monitor that it is about to enter or exit.
	calls             map[*machine.Thing]int
	entering, leaving map[*machine.Thing]*machine.Thing
}

var excuses = map[vm.Cause]string{vm.Timeout: "times out", vm.Spurious: "wakes for no reason", vm.Fault: "cannot create the thread"}

func (t *teller) rows(end int, steps bool) []lanes.Row {
	events := t.Events[:min(end+1, len(t.Events))]
	b := &table{teller: t, met: map[*machine.Thing]bool{},
		calls: map[*machine.Thing]int{}, entering: map[*machine.Thing]*machine.Thing{}, leaving: map[*machine.Thing]*machine.Thing{}}
	shared, unfolded := contested(events), t.preempted(events)
	// All that the failing line reads matters.
	last := end
	for end < len(events) && last > 0 && events[last-1].Thread == events[end].Thread && events[last-1].Line == events[end].Line {
		last--
	}
	for i, e := range events {
		if t.Entry != "" && i == t.Cycle {
			b.rows = append(b.rows, lanes.Row{Text: "the rest repeats for ever"})
		}
		if e.Kind == machine.Bind || e.Kind == machine.Write {
			b.met[e.Value.Thing] = true
		}
		repeats := t.Entry != "" && i >= t.Cycle
		switch {
		case isAccess(e) && e.Fresh:
		case isAccess(e) && (e.Inside == "" && (e.Ordered || shared[locationOf(e)] || i >= last || repeats) || isInnerWrite(e, "value")):
			b.access(e)
		case isAccess(e) && e.Inside != "" && t.Invariant == machine.DataRace && locationOf(e) == locationOf(events[end-1]):
			b.note(e, verbOf(e)+" "+b.variable(e))
		case isInnerWrite(e, "items") && shared[locationOf(e)]:
			b.note(e, "changes "+b.variable(e))
		case e.Kind == machine.Step:
			b.step(e, steps || unfolded[i])
		case e.Kind == machine.Turn && (e.Inside != "" || repeats):
			b.turn(e, steps)
		default:
			b.other(e)
		}
	}
	for _, s := range t.Standings {
		if row, inCall := b.calls[s.Thread]; inCall && !s.Free && s.Call != "" {
			b.rows[row].Notes = append(b.rows[row].Notes, "waits")
		}
	}
	return b.rows
}

// row is the one that an event belongs to: the last, or else a new one.
func (b *table) row(e machine.Event) *lanes.Row {
	thread := b.name(e.Thread)
	if last := len(b.rows) - 1; last < 0 || b.rows[last].Thread != thread || b.rows[last].Line != int(e.Line) {
		b.rows = append(b.rows, lanes.Row{Thread: thread, Line: int(e.Line), Text: b.source(e.Line)})
	}
	return &b.rows[len(b.rows)-1]
}

func (t *teller) source(line int32) string {
	if line == 0 {
		return ""
	}
	return strings.TrimSpace(t.Lines[line-1])
}

func (b *table) note(e machine.Event, text string) {
	if r := b.row(e); e.Line == 0 && r.Text == "" {
		r.Text = "(" + text + ")"
	} else if len(r.Notes) == 0 || r.Notes[len(r.Notes)-1] != text {
		r.Notes = append(r.Notes, text)
	}
}

func verbOf(e machine.Event) string {
	if e.Kind == machine.Write {
		return "writes"
	}
	return "reads"
}

func (b *table) access(e machine.Event) {
	variable, value := b.variable(e), b.spell(e.Value)
	if thing := e.Value.Thing; thing != nil && !thing.Plain && value == variable {
		value = thing.Class.String() + " object" // it is named after this very variable
	}
	b.note(e, verbOf(e)+" "+variable+" = "+value)
}

// detail adds a row for one step inside the library or the VM.
func (b *table) detail(e machine.Event, text string, notes ...string) {
	b.rows = append(b.rows, lanes.Row{Thread: b.name(e.Thread), Text: "  " + text, Notes: notes})
}

func (b *table) step(e machine.Event, unfolded bool) {
	if monitor := b.leaving[e.Thread]; monitor != nil {
		b.note(e, "unlocks "+b.name(monitor))
		delete(b.leaving, e.Thread)
	}
	switch {
	case unfolded:
		b.detail(e, e.Text, e.Detail)
	case e.Owner != nil && e.Line != 0 && strings.HasPrefix(e.Text, "notify"):
		b.note(e, "wakes "+b.name(e.Owner))
	case e.Owner != nil && e.Text == "hooks.next":
		b.note(e, "starts the hook "+b.name(e.Owner))
	case isEnd(e.Text):
		b.note(e, "ends")
	}
}

// turn shows where a call begins. Of its later steps, only the last shows, by its result.
func (b *table) turn(e machine.Event, steps bool) {
	if _, inCall := b.calls[e.Thread]; !inCall && e.Line != 0 && !strings.HasPrefix(e.Inside, "Model.") {
		if b.row(e); e.Inside != "" {
			b.calls[e.Thread] = len(b.rows) - 1
		}
	}
	if steps && e.Text != "" {
		b.detail(e, "a step of "+e.Text)
	}
}

func (b *table) other(e machine.Event) {
	switch e.Kind { //nolint:exhaustive // the others need no bookkeeping
	case machine.Call, machine.Enter:
		delete(b.calls, e.Thread)
	case machine.Result:
		b.result(e)
	case machine.Lock:
		if delete(b.calls, e.Thread); !e.Again {
			b.entering[e.Thread] = e.Owner
		}
	case machine.Locked:
		if monitor := b.entering[e.Thread]; monitor != nil {
			b.note(e, "locks "+b.name(monitor))
			delete(b.entering, e.Thread)
		}
	case machine.Unlock:
		if !e.Again {
			b.leaving[e.Thread] = e.Owner
		}
	case machine.Throw:
		if e.Line != 0 {
			delete(b.calls, e.Thread)
		}
	}
	if note := plainNote(e); note != "" {
		b.note(e, note)
	}
}

// plainNote words the events that mean the same wherever they come. It is empty for the others.
func plainNote(e machine.Event) string {
	switch {
	case e.Kind == machine.Print:
		return "prints " + strconv.Quote(strings.TrimSuffix(e.Text, "\n"))
	case e.Kind == machine.Throw && e.Line != 0:
		return "throws " + e.Value.Thing.Class.String()
	case e.Kind == machine.Excuse:
		return excuses[e.Cause]
	case e.Kind == machine.Failure && e.Text == string(machine.Assertion):
		return "fails"
	}
	return ""
}

func (b *table) result(e machine.Event) {
	row, stepped := b.calls[e.Thread]
	if delete(b.calls, e.Thread); !stepped {
		return
	}
	others := slices.ContainsFunc(b.rows[row:], func(r lanes.Row) bool { return r.Thread != b.rows[row].Thread })
	if others && b.rows[row].Notes == nil {
		b.rows[row].Notes = []string{map[bool]string{true: "waits", false: "begins"}[slices.Contains([]string{"wait", "await", "join"}, e.Text)]}
	}
	// An object that has just been made says nothing yet.
	if thing := e.Value.Thing; e.Value.Text != "" || thing != nil && (thing.Plain || b.met[thing]) {
		value := b.spell(e.Value)
		b.note(e, e.Text+" gives "+value)
	} else if others {
		b.note(e, e.Text+" returns")
	}
}
