package board

import (
	"cmp"
	"slices"
	"strings"

	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

type spot struct {
	box   Box
	label string
}

// spots places the fields of a thread. Those with no box are the model's own bookkeeping.
var spots = map[string]spot{
	"threadStatus": {objectBox, "threadStatus"}, "group": {objectBox, "has group"}, "target": {objectBox, "has target"},
	"daemon": {objectBox, "daemon"}, "priority": {objectBox, "priority"}, "stillborn": {objectBox, "stillborn"},
	"holder": {objectBox, "has holder"}, "interrupted": {objectBox, "interrupted"}, "vstate": {objectBox, "state"},
	"container": {objectBox, "has container"}, "latch": {objectBox, "latch"},
	"eetop": {pointerBox, "eetop"}, "jt": {lifeBox, "JavaThread"},
	"vmState": {nativeBox, "state"}, "listed": {nativeBox, "on thread list"}, "attaching": {nativeBox, "attaching"},
	"exiting": {nativeBox, "exiting"}, "suspended": {nativeBox, "suspended"}, "pendingStop": {nativeBox, "stop pending"},
	"permit": {nativeBox, "permit"}, "pins": {nativeBox, "pins"},
	"osState": {osBox, "state"}, "wakeup": {osBox, "wakeup"},
	"natives": {answerBox, "OS threads bound"}, "runs": {answerBox, "VM calls of run()"},
	"entries":     {answerBox, "group entries"},
	"constructed": {}, "counted": {}, "findable": {}, "createFault": {}, "spuriousFault": {},
}

func fields(m *sm.Machine) []*Field {
	all := []*Field{}
	for _, t := range m.Scenario().Threads {
		if t.Kind == spec.Actor {
			continue
		}
		for _, query := range []string{"isAlive()", "getState()"} {
			if ask, err := m.Ask(t.Name, spec.Formula("t."+query)); err == nil {
				all = append(all, &Field{Name: t.Name + "." + query, Box: answerBox, Thread: t.Name, Label: query, ask: ask})
			}
		}
		for _, w := range m.Protocol().Windows() {
			all = append(all, &Field{Name: w.Name, Box: windowBox, Thread: t.Name, Label: w.Name, window: sm.OpenWindow{Thread: t.Name, Name: w.Name}})
		}
	}
	for i, cell := range m.Cells(m.Initial()) {
		if f := place(m, cell); f.Box != "" {
			f.cell, all = i, append(all, f)
		}
	}
	for _, f := range all {
		f.values = index[spec.Value]{}
	}
	return all
}

func place(m *sm.Machine, cell sm.Cell) *Field {
	s, vm := m.Scenario(), cmp.Or(m.Protocol().Like(), m.Protocol().Name())
	f := &Field{Name: cell.Name, Box: otherBox, Label: cell.Name}
	owner, name, _ := strings.Cut(cell.Name, ".")
	t := s.Thread(owner)
	spot, known := spots[name]
	switch jamvm := vm == spec.JamVMOpenJDK || vm == spec.JamVMClasspath; {
	case s.Variable(cell.Name) != nil || slices.Contains(s.Registers, cell.Name):
		f.Box = variableBox
	case cell.Value == "free":
		f.Box = lockBox
	case t == nil || !known:
	case spot.box == "":
		f.Box = ""
	case t.Kind == spec.Actor:
	case (jamvm || t.Kind == spec.Virtual) && (name == "osState" || name == "vmState"):
		f.Box = "" // they have neither, though the steps that they share with HotSpot set both
	default:
		f.Box, f.Thread, f.Label = spot.box, owner, spot.label
		switch {
		case name == "interrupted" && jamvm:
			f.Box = nativeBox
		case name == "interrupted" && (vm == spec.HotSpot8 || vm == spec.HotSpot11):
			f.Box = osBox
		case f.Box == nativeBox && t.Kind == spec.Virtual:
			f.Box = objectBox
		case f.Box == lifeBox && jamvm:
			f.Label = "native thread"
		case f.Box == pointerBox && vm == spec.JamVMClasspath:
			f.Label = "vmThread"
		}
	}
	return f
}

// reader returns a function that gives each field's value in a state.
func reader(m *sm.Machine, fields []*Field) func(sm.State) []spec.Value {
	windows := m.OpenWindows()
	values := make([]spec.Value, len(fields))
	return func(s sm.State) []spec.Value {
		cells, open := m.Cells(s), windows(s)
		for i, f := range fields {
			switch {
			case f.ask != nil:
				values[i] = f.ask(s)
			case f.Box == windowBox:
				values[i] = spec.Bool(slices.Contains(open, f.window))
			default:
				values[i] = cells[f.cell].Value
			}
		}
		return values
	}
}
