package board

import (
	"slices"

	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// Thread is one column of the page.
type Thread struct {
	Name   string    `json:"name"`
	Kind   spec.Kind `json:"kind"`
	Daemon bool      `json:"daemon,omitempty"`
	// Sections lists the steps that the thread takes in some run, in the order of the code.
	Sections []Section `json:"sections"`
	Places   []Place   `json:"places"`
	// At has an index of Places for each state.
	At []int `json:"at"`

	// line is where the thread is declared, and so where it stands while the VM starts or ends it.
	line   int
	places index[Place]
	rows   index[rowKey]
	// These go by row: the first position that showed it, and the rows that can come next.
	firsts []sm.Position
	next   [][]int
}

// Place is where a thread stands.
type Place struct {
	// Row is the ID of the row that is marked, or -1 once the thread has ended.
	Row int `json:"row"`
	// Line is that of the source, or 0. Outside says where a Java thread is that stands on none.
	Line    int     `json:"line,omitempty"`
	Outside Outside `json:"outside,omitempty"`
	// Step is the row's own, unless the thread has turned aside there to queue for a monitor.
	Step     spec.StepName `json:"step,omitempty"`
	Function string        `json:"function,omitempty"`
	Doc      string        `json:"doc,omitempty"`
	Call     string        `json:"call,omitempty"`
	WaitsFor string        `json:"waitsFor,omitempty"`
	Idle     bool          `json:"idle,omitempty"`
}

// Outside is a part of a thread's life that has no line in the source.
type Outside string

const (
	starting  Outside = "starting"
	inLibrary Outside = "library"
	ending    Outside = "ending"
)

type rowKey struct {
	statement *spec.Statement
	call      spec.Op
	step      spec.StepName
}

const ended = -1

func newThread(t *spec.Thread) *Thread {
	return &Thread{Name: t.Name, Kind: t.Kind, Daemon: t.Daemon, line: t.Line, Sections: []Section{}, places: index[Place]{}, rows: index[rowKey]{}}
}

func (t *Thread) row(state int) int { return t.Places[t.At[state]].Row }

// record notes the thread's position in a new state, which the state from leads to.
func (t *Thread) record(from int, p sm.Position) {
	place := Place{Row: ended, Step: p.Step, Function: p.Function, Doc: p.Doc, Call: spell(p.Call), WaitsFor: p.WaitsFor, Idle: p.Idle}
	if p.Statement != nil {
		place.Line = p.Statement.Line
	} else if p.Step != "" && !p.Idle {
		place.Line = t.line
	}
	switch {
	case p.Step == "":
	case p.Operation == "contend":
		place.Row = t.row(from)
	default:
		var fresh bool
		if place.Row, fresh = t.rows.number(rowKey{p.Statement, p.Call.Op, p.Step}); fresh {
			t.firsts, t.next = append(t.firsts, p), append(t.next, nil)
		}
	}
	t.stand(place)
}

// stand gives the thread its place in the next state.
func (t *Thread) stand(place Place) {
	number, fresh := t.places.number(place)
	if fresh {
		t.Places = append(t.Places, place)
	}
	t.At = append(t.At, number)
}

// link notes that one state leads to another.
func (t *Thread) link(from, to int) {
	if here, there := t.row(from), t.row(to); here != there && there != ended && !slices.Contains(t.next[here], there) {
		t.next[here] = append(t.next[here], there)
	}
}
