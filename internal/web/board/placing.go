package board

import (
	"cmp"
	"slices"
	"strings"

	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// secondBox has a second native record of one Thread object, which only a defect makes.
const secondBox Box = "second"

// fields lists what the picture shows. A field's Name is what the sequence diagram calls it.
func fields(m *sm.Machine) []*Field {
	all := []*Field{}
	for _, t := range m.Scenario().Threads {
		if t.Kind == spec.Actor {
			continue
		}
		for _, op := range []spec.Op{spec.OpIsAlive, spec.OpGetState} {
			all = query(spec.Call{Op: op, Target: t.Name}).addTo(all, m)
		}
		for _, w := range m.Protocol().Windows() {
			all = append(all, &Field{Name: w.Name, Box: windowBox, Thread: t.Name, Label: w.Name, window: sm.OpenWindow{Thread: t.Name, Name: w.Name}})
		}
	}
	var shown []string
	for i, cell := range m.Cells(m.Initial()) {
		if f := place(m, cell); f.Box != "" {
			f.cell, all, shown = i, append(all, f), append(shown, cell.Name)
		}
	}
	all = addSeconds(addAsked(all, m, shown), m)
	for _, f := range all {
		f.values = index[spec.Value]{}
	}
	return all
}

// family is the built-in VM whose records a protocol has.
func family(m *sm.Machine) spec.VM { return cmp.Or(m.Protocol().Like(), m.Protocol().Name()) }

func isJamVM(m *sm.Machine) bool {
	return family(m) == spec.JamVMOpenJDK || family(m) == spec.JamVMClasspath
}

// place gives a cell its box and its words. A field of a user's own keeps the name that the user gave it.
func place(m *sm.Machine, cell sm.Cell) *Field {
	s := m.Scenario()
	f := &Field{Name: cell.Name, Box: otherBox, Label: cell.Name}
	owner, name, _ := strings.Cut(cell.Name, ".")
	shared, isShared := sharedSpots[cell.Name]
	_, known := threadSpots[name]
	switch t := s.Thread(owner); {
	case s.Variable(cell.Name) != nil || slices.Contains(s.Registers, cell.Name):
		f.Box = variableBox
	case isShared:
		f.Box, f.Name, f.Label = shared.box, shared.label, shared.label
	case cell.Value == "free":
		f.Box = lockBox
	case t != nil && known:
		spot := spotOf(m, t, name)
		if spot.label != name {
			f.Name = owner + ": " + longLabel(spot)
		}
		if t.Kind != spec.Actor || spot.box == "" {
			f.Box, f.Thread, f.Label = spot.box, owner, spot.label
		} else {
			f.Label = f.Name
		}
	}
	return f
}

// spotOf allows for the ways in which the VMs, and the kinds of thread, differ in their records.
func spotOf(m *sm.Machine, t *spec.Thread, field string) spot {
	s, vm, jamvm := threadSpots[field], family(m), isJamVM(m)
	switch {
	case (jamvm || t.Kind == spec.Virtual) && (field == "osState" || field == "vmState"):
		s.box = "" // they have neither, though the steps that they share with HotSpot set both
	case field == "interrupted" && jamvm:
		s.box = nativeBox
	case field == "interrupted" && (vm == spec.HotSpot8 || vm == spec.HotSpot11):
		s.box = osBox
	case s.box == nativeBox && t.Kind == spec.Virtual:
		s.box = objectBox
	case s.box == lifeBox && jamvm:
		s.label = "native thread"
	case s.box == pointerBox && vm == spec.JamVMClasspath:
		s.label = "vmThread"
	}
	return s
}

// longLabel tells the three kinds of state apart, where no box does.
func longLabel(s spot) string {
	if s.label != "state" {
		return s.label
	}
	return map[Box]string{nativeBox: "JavaThread ", osBox: "OSThread "}[s.box] + s.label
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
			case f.Name == cells[f.cell].Name || f.Box == lockBox:
				values[i] = cells[f.cell].Value
			default: // a field that the glossary renames has its values in plain words too
				_, name, _ := strings.Cut(cells[f.cell].Name, ".")
				values[i] = plainValue(name, cells[f.cell].Value)
			}
		}
		return values
	}
}
