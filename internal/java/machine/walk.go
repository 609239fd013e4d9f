package machine

import (
	"errors"
	"slices"
	"strconv"

	"example.com/threadlife/internal/java/code"
	"example.com/threadlife/internal/java/types"
)

// Walk follows one run from the start, and keeps all that happens in it.
type Walk struct {
	*Machine
	Events []Event
	// Threads has all that have been made, by their numbers.
	Threads []*Thing

	pauses []pause
	state  State
	things map[ref]*Thing
	refs   []ref
}

// Walk begins one.
func (m *Machine) Walk() *Walk {
	w := &Walk{Machine: m, state: m.start, things: map[ref]*Thing{}}
	m.run.load(m.start)
	m.run.rewind()
	for _, at := range m.threads[:2] { // the launcher and main
		w.number(at)
	}
	w.Threads[0].Text = "DestroyJavaVM"
	return w
}

func (w *Walk) number(at ref) *Thing {
	t := w.thing(at)
	t.Number, w.Threads, w.refs = len(w.Threads), append(w.Threads, t), append(w.refs, at)
	return t
}

func (w *Walk) created(at ref) { w.add(Event{Kind: Create, Owner: w.number(at)}) }

// Number is that of the thread which has a bit now.
func (w *Walk) Number(bit int) int {
	for number, at := range slices.Backward(w.refs) {
		if w.slots[at].thread == bit {
			return number
		}
	}
	return -1
}

// ErrImpossible is the error for a move that cannot be made.
var ErrImpossible = errors.New("the model has no such run")

// Take makes a move of the thread with that number.
func (w *Walk) Take(thread int, choices []uint8) (Move, error) {
	r := &w.run
	r.load(w.state)
	if thread < 0 || thread >= len(w.refs) || !slices.Contains(r.movers, w.refs[thread]) || w.things[w.refs[thread]] != w.Threads[thread] {
		return Move{}, ErrImpossible
	}
	// The first attempt only tests the move, so that one which fails leaves no events.
	r.allowed, r.Choices = AnyCause, slices.Clone(choices)
	r.testing = true
	possible := r.attempt(w.refs[thread])
	if r.testing = false; !possible || !slices.Equal(r.Choices, choices) || r.depth != len(choices) {
		return Move{}, ErrImpossible
	}
	r.walk = w
	defer func() { r.walk = nil }()
	r.attempt(w.refs[thread])
	move := r.Move
	if move.Choices, move.Next = choices, slices.Clone(move.Next); move.Race == "" && move.Cut == nil {
		w.state = State(move.Next)
	}
	return move, nil
}

// State is the one that the walk has come to.
func (w *Walk) State() State { return w.state }

// rename follows the young objects to their slots, and forgets the dead.
func (w *Walk) rename() {
	r, things := &w.run, map[ref]*Thing{}
	for at, t := range w.things {
		if at < 0 || at < young && r.marks[at] && !slices.Contains(r.moves, at) {
			things[at] = t
		} else if at >= young && r.promoted(at) != 0 {
			things[r.promoted(at)] = t
		}
	}
	w.things = things
}

// thing also brings what it says of the object up to date.
func (w *Walk) thing(at ref) *Thing {
	r := &w.run
	o := r.object(at)
	if w.things[at] == nil {
		w.things[at] = &Thing{Class: o.class}
	}
	t, class := w.things[at], o.class.Class
	switch {
	case o.class == r.program.String:
		t.Text, t.Plain = strconv.Quote(spell(r.text(value{ref: at}))), true
	case o.class == r.program.Class:
		t.Text, t.Plain = r.class(value{ref: at}).String()+".class", true
	case class == nil:
	case class.Library && slices.Contains([]string{"Boolean", "Character", "Integer", "Long"}, class.Name):
		t.Text, t.Plain = w.datum(o.fields[0], o.class.Fields[0].Type).Text, true
	case o.class.Thread:
		t.Text = w.textField(o, "name", t.Text)
	case class.IsThrowable():
		if t.Text = w.textField(o, "message", ""); field(o, "cause").ref != 0 && t.Cause == nil {
			t.Cause = t // so that causes which lead in a circle end here
			t.Cause = w.thing(field(o, "cause").ref)
		}
	case len(o.class.Fields) > 0 && o.class.Fields[0].Class.Name == "Enum":
		t.Text, t.Plain = w.textField(o, "name", ""), true
	}
	return t
}

// field reads one that a class of the library declares.
func field(o *object, name string) value {
	if i := slices.IndexFunc(o.class.Fields, func(f *code.Field) bool { return f.Name == name && f.Class.Library }); i >= 0 {
		return o.fields[i]
	}
	return value{}
}

func (w *Walk) textField(o *object, name, otherwise string) string {
	if v := field(o, name); v.ref != 0 {
		return spell(w.run.text(v))
	}
	return otherwise
}

func (w *Walk) datum(v value, t *types.Type) Datum {
	switch {
	case v.ref != 0:
		return Datum{Thing: w.thing(v.ref)}
	case t == nil || t.IsReference():
		return Datum{Text: "null"}
	case t.Kind == types.Boolean:
		return Datum{Text: strconv.FormatBool(v.n != 0)}
	case t.Kind == types.Char:
		return Datum{Text: strconv.QuoteRune(rune(v.n))}
	}
	return Datum{Text: strconv.FormatInt(v.n, 10)}
}
