package story

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/threadlife/internal/java/machine"
	"example.com/threadlife/internal/set"
)

// Narrator has the words for a run that is watched a move at a time.
type Narrator struct{ t *teller }

// Narrate names the objects of a run.
func Narrate(run *Run) Narrator {
	t := &teller{Run: run}
	t.findNames()
	t.numberReplaced()
	return Narrator{t}
}

// numberReplaced calls an object node#1 if its variable node is given another later. Its fields would
// otherwise go on being shown as those of node.
func (t *teller) numberReplaced() {
	held := map[location]*machine.Thing{}
	for _, e := range t.Events {
		if e.Kind != machine.Bind && (e.Kind != machine.Write || e.Inside != "") {
			continue
		}
		at := locationOf(e)
		if old := held[at]; old != nil && old != e.Value.Thing && !old.Class.Thread && (t.names[old] == e.Text || t.names[old] == t.variable(e)) {
			t.names[old] += "#1"
		}
		held[at] = e.Value.Thing
	}
}

// Tell tells a run that ends in a failure, by these names.
func (n Narrator) Tell(run Run) *Story {
	run.Given = n.t.names
	return Tell(&run, false)
}

// Name is that of the variable which first held an object, or else that of its class.
func (n Narrator) Name(thing *machine.Thing) string { return n.t.name(thing) }

// Knows reports whether an object has a name. One that only the library has seen has none.
func (n Narrator) Knows(thing *machine.Thing) bool { return n.t.names[thing] != "" }

// Label names a variable, or is empty for a field of an object that has no name.
func (n Narrator) Label(v machine.Variable) string {
	switch {
	case v.Class != "":
		return v.Class + "." + v.Name
	case v.Owner == nil:
		return v.Name
	case n.Knows(v.Owner):
		return member(n.Name(v.Owner), v.Name)
	}
	return ""
}

// Spell writes a value.
func (n Narrator) Spell(d machine.Datum) string { return n.t.spell(d) }

// Notes says what the events of one move do that its line and the changed variables do not show.
func (n Narrator) Notes(events []machine.Event) (notes []string) {
	for _, e := range events {
		if note := n.note(e); note != "" {
			notes = set.Add(notes, note)
		}
	}
	return notes
}

func (n Narrator) note(e machine.Event) string {
	t := n.t
	switch thing := e.Value.Thing; {
	case isAccess(e) && e.Inside == "" && !e.Fresh && (thing == nil || thing.Plain):
		return verbOf(e) + " " + t.variable(e) + " = " + t.spell(e.Value)
	case e.Kind == machine.Result && e.Value.Text != "" || e.Kind == machine.Result && thing != nil && thing.Plain:
		return e.Text + " gives " + t.spell(e.Value)
	case e.Kind == machine.Step && e.Owner != nil && strings.HasPrefix(e.Text, "notify"):
		return "wakes " + t.name(e.Owner)
	case e.Kind == machine.Create:
		return "makes the thread " + t.name(e.Owner)
	case e.Kind == machine.Step && isEnd(e.Text):
		return "ends"
	}
	return plainNote(e)
}

// WaitsFor says what keeps a thread from moving.
func (n Narrator) WaitsFor(s machine.Standing) string {
	t := n.t
	if holder := t.holder(s); holder != "" {
		return holder
	}
	switch call := strings.Join(strings.Fields(s.Call), " "); {
	case s.Thread.Number == 0:
		return "the other threads to end"
	case !s.Begun:
		return "the thread that is starting it"
	case s.Subject != nil && strings.HasSuffix(s.Operation, "join"):
		return t.name(s.Subject) + " to end"
	case s.Subject != nil && strings.HasSuffix(s.Operation, "wait"):
		return "a notify on " + t.name(s.Subject)
	case s.Inside == "FixedPool.getTask":
		return "a task, or for its executor to be shut down"
	default:
		return fmt.Sprintf("%s to return", cmp.Or(call, s.Inside, "the VM"))
	}
}
