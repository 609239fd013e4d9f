package board

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/threadlife/internal/java/machine"
	"example.com/threadlife/internal/java/story"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// launcher is the kind of the thread that waits to destroy the VM. A page shows it only among the VM's steps.
const launcher spec.Kind = "launcher"

// maxPrinted is how many of the last characters that a run has printed are shown.
const maxPrinted = 400

// describer puts the frames of a trail into the tables.
type describer struct {
	*trail
	story.Narrator
	run story.Run
	// entered has the monitors that the program itself uses, and not only the VM.
	entered map[*machine.Thing]bool
}

func (j *Java) describe(t *trail) *describer {
	d := &describer{trail: t, entered: map[*machine.Thing]bool{}}
	d.run = story.Run{File: j.program.Base(), Lines: j.lines, Events: t.walk.Events, Threads: t.walk.Threads}
	d.run.Given = map[*machine.Thing]string{}
	if len(j.nodes) > 0 {
		for number, column := range j.nodes[t.from].columns {
			d.run.Given[t.walk.Threads[number]] = j.Threads[column].Name
		}
	}
	for _, e := range d.run.Events {
		if e.Kind == machine.Lock {
			d.entered[e.Owner] = true
		}
	}
	d.Narrator = story.Narrate(&d.run)
	return d
}

func (d *describer) move(from int, f *frame) Move {
	m := Move{
		Turn:  sm.Turn{Actor: d.Threads[d.nodes[from].columns[f.thread]].Name, Step: d.place(f.before).Step, Choice: f.choice},
		Notes: d.Notes(d.run.Events[f.first:f.end]), Last: f.endsLine, Aside: isAside(f.before),
	}
	if f.picked != nil {
		m.Choice = spec.Choice("pick " + d.Name(f.picked))
	}
	return m
}

// addState adds the one that a frame leads to.
func (d *describer) addState(n javaNode, f *frame) {
	n.lines, n.columns = f.lines, map[int]int{}
	if len(d.nodes) > 0 {
		n.columns, n.printed = maps.Clone(d.nodes[n.parent].columns), d.nodes[n.parent].printed
	}
	for _, e := range d.run.Events[f.first:f.end] {
		if e.Kind == machine.Print {
			n.printed += e.Text
		}
	}
	if runes := []rune(n.printed); len(runes) > maxPrinted {
		n.printed = "…" + string(runes[len(runes)-maxPrinted:])
	}
	d.addPlaces(n, f)
	if f.fate == exited { // the machine keeps no state by then
		d.Memory = append(d.Memory, d.Memory[n.parent])
	} else {
		d.Memory = append(d.Memory, d.memory(d.values(n, f.view)))
	}
	d.addEnding(d.endingOf(f))
	d.nodes, d.Edges = append(d.nodes, n), append(d.Edges, []int{})
}

var notBegun = Place{Row: ended, Step: "start", Idle: true}

func (d *describer) addPlaces(n javaNode, f *frame) {
	places := map[int]Place{}
	for _, column := range n.columns {
		places[column] = Place{Row: ended}
		// A thread that the VM's exit has cut off stays where it was. One whose Java code was over has lost nothing.
		if t := d.Threads[column]; f.fate == exited && t.Kind != launcher && t.Places[t.At[n.parent]].Outside != ending {
			places[column] = t.Places[t.At[n.parent]]
		}
	}
	for _, s := range f.standings {
		column, has := n.columns[s.Thread.Number]
		// The launcher gets its column late, so that it comes after those of the program's threads.
		if !has && (s.Thread.Number != 0 || s.Free) {
			column, has = d.column(s.Thread, n.columns), true
			n.columns[s.Thread.Number] = column
		}
		if has {
			places[column] = d.place(s)
		}
	}
	for column, t := range d.Threads {
		place, begun := places[column]
		if !begun {
			place = notBegun
		}
		t.stand(place)
	}
}

// column finds the one that other runs have for a thread of that name, or else makes one.
func (d *describer) column(thread *machine.Thing, taken map[int]int) int {
	name := d.Name(thread)
	i := slices.IndexFunc(d.Threads, func(t *Thread) bool { return t.Name == name })
	for n := 2; slices.Contains(slices.Collect(maps.Values(taken)), i); n++ {
		name = fmt.Sprintf("%s#%d", d.Name(thread), n)
		i = slices.IndexFunc(d.Threads, func(t *Thread) bool { return t.Name == name })
	}
	if i >= 0 {
		return i
	}
	t := newThread(&spec.Thread{Name: name})
	if thread.Number == 0 {
		t.Kind = launcher
	}
	for range d.nodes {
		t.stand(notBegun)
	}
	d.Threads = append(d.Threads, t)
	return len(d.Threads) - 1
}

func (d *describer) place(s machine.Standing) Place {
	p := Place{Row: ended, Line: int(s.Line()), Step: spec.StepName(s.Step), Function: s.Function, Doc: s.Doc}
	switch {
	case s.Step != "":
	case !s.Begun:
		p.Line, p.Step, p.Doc = int(d.program.Code.Main.At.Line), "main", "The VM calls main."
	case s.BeginsLine:
		p.Step, p.Doc = spec.StepName(fmt.Sprint("line ", p.Line)), "Run the line, up to the first thing that another thread can notice."
	case s.Inside != "":
		p.Step, p.Doc = spec.StepName(s.Inside), "Take one atomic step inside the library."
	default:
		p.Step, p.Doc = spec.StepName(fmt.Sprint("access on line ", p.Line)), "Read or write a variable that other threads can see."
	}
	switch {
	case p.Line != 0:
	case s.Done || s.Thread.Number == 0:
		p.Outside = ending
	case s.Begun:
		p.Outside = inLibrary
	default:
		p.Outside = starting
	}
	if !s.Free {
		p.WaitsFor = d.WaitsFor(s)
	}
	return p
}

func (d *describer) endingOf(f *frame) Ending {
	e, run := Ending{Fate: f.fate}, d.run
	switch run.Invariant = f.result.Breaks; {
	case f.fate == exited:
		e.Finding = fmt.Sprintf("The program has ended, with exit code %d. One run can hide a failure, even a data race.", f.exit)
	case f.fate == deadlocked:
		run.Invariant = spec.Progress
	case f.fate == cut && run.Invariant == "":
		e.Finding = "The run cannot be followed any further: " + f.result.Cut.Text + "."
	}
	if run.Invariant != "" {
		run.Events, run.Standings = run.Events[:f.end], f.standings
		e.Broken, e.Finding = []Broken{{Name: run.Invariant}}, d.Tell(run).Summary()
	}
	return e
}

type fieldKey struct {
	box           Box
	thread, label string
}

// values has one for each field of the board. That of a variable which the state lacks is empty,
// and so is that of a lock until it is first taken.
func (d *describer) values(n javaNode, view machine.View) []spec.Value {
	shown := map[int]string{}
	set := func(key fieldKey, value string) { shown[d.field(key)] = value }
	for _, v := range view.Variables {
		label, value := d.Label(v), d.Spell(v.Value)
		column, started := 0, false
		if v.Thread != nil {
			column, started = n.columns[v.Thread.Number]
		}
		switch {
		case label == "" || label == value: // an object is named after this very variable
		case started:
			set(fieldKey{localBox, d.Threads[column].Name, label}, value)
		default:
			set(fieldKey{variableBox, "", label}, value)
		}
	}
	for _, c := range view.Contents {
		if d.Knows(c.Owner) {
			set(fieldKey{variableBox, "", d.Name(c.Owner)}, d.spellContent(c))
		}
	}
	for _, hold := range view.Locks {
		if hold.Holder != nil && (!hold.Monitor || d.entered[hold.Lock]) {
			set(fieldKey{lockBox, "", d.Name(hold.Lock)}, d.Name(hold.Holder))
		}
	}
	if view.Omitted > 0 {
		set(fieldKey{variableBox, "", "objects not shown"}, fmt.Sprint(view.Omitted))
	}
	if n.printed != "" {
		set(fieldKey{outputBox, "", "output"}, n.printed)
	}
	values := make([]spec.Value, len(d.Fields))
	for i, f := range d.Fields {
		values[i] = spec.Value(shown[i])
		if wasShown := len(d.nodes) > 0 && f.At[d.Memory[n.parent]] != 0; f.Box == lockBox && wasShown {
			values[i] = cmp.Or(values[i], "free")
		}
	}
	return values
}

func (d *describer) spellContent(c machine.Content) string {
	var items []string
	for _, item := range c.Items {
		items = append(items, d.Spell(item))
	}
	if c.More > 0 {
		items = append(items, fmt.Sprintf("and %d more", c.More))
	}
	if c.List {
		return "[" + strings.Join(items, ", ") + "]"
	}
	return items[0]
}

// field makes one when it is first needed. In all earlier states it is then empty.
func (j *Java) field(key fieldKey) int {
	number, fresh := j.fields.number(key)
	if fresh {
		j.Fields = append(j.Fields, &Field{
			Name: key.label, Box: key.box, Thread: key.thread, Label: key.label,
			Values: []string{""}, At: make([]int, len(j.memories)), values: index[spec.Value]{"": 0},
		})
	}
	return number
}
