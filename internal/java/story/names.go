package story

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"example.com/threadlife/internal/java/machine"
	"example.com/threadlife/internal/java/types"
)

var defaultName = regexp.MustCompile(`^(Thread-\d+)?$`)

// findNames calls each object by the first variable that has held it, and a thread by its own name if it was given one.
func (t *teller) findNames() {
	first, uses := map[*machine.Thing]machine.Event{}, map[string]int{}
	var things []*machine.Thing
	meet := func(thing *machine.Thing) {
		if _, met := first[thing]; !met && thing != nil && !thing.Plain {
			first[thing], things = machine.Event{}, append(things, thing)
		}
	}
	for _, thread := range t.Run.Threads {
		meet(thread)
	}
	for _, e := range t.Events {
		meet(e.Owner)
		meet(e.Value.Thing)
		holds := e.Kind == machine.Bind || e.Kind == machine.Write && (e.Inside == "" || e.Text == "items") && e.Text != types.OuterField
		if thing := e.Value.Thing; holds && thing != nil && first[thing].Text == "" {
			first[thing] = e
			uses[e.Text]++
		}
	}
	t.names = map[*machine.Thing]string{}
	taken := map[string]int{}
	for thing, name := range t.Given {
		t.names[thing], taken[name] = name, 1
	}
	var name func(*machine.Thing) string
	name = func(thing *machine.Thing) string {
		if known, named := t.names[thing]; named {
			return known
		}
		t.names[thing] = thing.Class.String() // so that owners which lead in a circle end here
		text, e := first[thing].Text, first[thing]
		switch {
		case thing.Class.Thread && (!defaultName.MatchString(thing.Text) || text == "" && thing.Text != ""):
			text = strings.Join(strings.Fields(thing.Text), " ")
		case text == "":
			text = strings.TrimPrefix(strings.Split(thing.Class.String(), "<")[0], "anonymous ")
		case e.Inside != "":
			t.names[thing] = name(e.Owner)
			return t.names[thing]
		case e.Owner != nil && (text[0] == '[' || uses[text] > 1):
			text = member(name(e.Owner), text)
		}
		if taken[text]++; taken[text] > 1 || text == "" {
			text = fmt.Sprintf("%s#%d", text, taken[text])
		}
		t.names[thing] = text
		return text
	}
	for _, thing := range things {
		name(thing)
	}
}

func member(owner, name string) string {
	if name[0] == '[' {
		return owner + name
	}
	return owner + "." + name
}

func (t *teller) name(thing *machine.Thing) string {
	if thing.Plain {
		return thing.Text
	}
	return cmp.Or(t.names[thing], thing.Class.String())
}

func (t *teller) spell(d machine.Datum) string {
	if d.Thing != nil {
		return t.name(d.Thing)
	}
	return d.Text
}

// variable names what an event reads or writes. The inside of a library's object goes by the object's name.
func (t *teller) variable(e machine.Event) string {
	switch {
	case e.Owner == nil:
		return e.Text
	case e.Owner.Class.Class != nil && e.Owner.Class.Class.Library || e.Inside != "" && e.Text[0] != '[':
		return t.name(e.Owner)
	}
	return member(t.name(e.Owner), e.Text)
}
