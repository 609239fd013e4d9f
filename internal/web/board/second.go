package board

import (
	"slices"

	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// The model gives a second JavaThread no fields, since a run ends when it is bound. The picture
// works it out from the count of OS threads, and from where the callers of start() stand.

// The stages of a second record. JamVM links it to the Thread object before it has an OS thread.
const (
	allocated spec.Value = "allocated"
	linked    spec.Value = "linked"
	bound     spec.Value = "bound"
)

// addSeconds adds a field for the second record of each thread that has a first.
func addSeconds(all []*Field, m *sm.Machine) []*Field {
	for _, life := range all {
		if life.Box != lifeBox {
			continue
		}
		natives, err := m.Ask(life.Thread, "t.natives")
		if err != nil {
			continue
		}
		label, second := "second "+life.Label, askSecond(m, life.Thread, natives)
		all = append(all, &Field{Name: life.Thread + ": " + label, Box: secondBox, Thread: life.Thread, Label: label, ask: second})
		if isJamVM(m) {
			// There the second overwrites the first's field, which must not come back to life.
			life.ask = func(s sm.State) spec.Value {
				if second(s) != spec.None && m.Position(s, life.Thread).Step == "" {
					return plainValue("jt", "garbage")
				}
				return plainValue("jt", m.Cells(s)[life.cell].Value)
			}
		}
	}
	return all
}

func askSecond(m *sm.Machine, thread string, natives func(sm.State) spec.Value) func(sm.State) spec.Value {
	stage, steps := allocated, stepsAfter(m, "start.create", "start.set-eetop")
	if isJamVM(m) {
		stage, steps = linked, stepsAfter(m, "start.link", "start.create")
	}
	start := spec.Call{Op: spec.OpStart, Target: thread}
	starters := slices.DeleteFunc(slices.Clone(m.Scenario().Threads), func(t *spec.Thread) bool {
		starts := false
		t.Body.Walk(func(st *spec.Statement) { starts = starts || st.Call == start })
		return !starts
	})
	return func(s sm.State) spec.Value {
		made, _ := natives(s).Int()
		if made > 1 {
			return bound
		}
		for _, t := range starters {
			if p := m.Position(s, t.Name); p.Call == start && slices.Contains(steps, p.Step) {
				made++
			}
		}
		if made > 1 {
			return stage
		}
		return spec.None
	}
}

// stepsAfter lists the steps of start() that come after one, up to and including another.
func stepsAfter(m *sm.Machine, first, last spec.StepName) []spec.StepName {
	steps := names(m.Protocol().Lines("start"))
	from, to := slices.Index(steps, first), slices.Index(steps, last)
	if from < 0 || to < from {
		return nil
	}
	return steps[from+1 : to+1]
}
