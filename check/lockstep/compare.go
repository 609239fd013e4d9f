package lockstep

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// difference describes the first way in which impl differs from the model, if there is one.
func (r *replay) difference() string {
	for _, e := range r.expected() {
		f, want := e.field, e.value
		switch got, visible := r.seen[f]; {
		case !visible || got == want:
		case f.name == position && f.owner != "":
			return fmt.Sprintf("%s is %s in the implementation, and %s in the model", f.owner, whereabouts(got), whereabouts(want))
		default:
			return fmt.Sprintf("%s is %s in the implementation, and %s in the model", f, got, want)
		}
	}
	return ""
}

func whereabouts(position spec.Value) string {
	switch position {
	case nowhere:
		return "not running"
	case stuck:
		return "blocked in mid-step"
	}
	return "at " + string(position)
}

type expectation struct {
	field field
	value spec.Value
}

// expected lists the model's value for all that is compared: positions, fields, locks and variables.
func (r *replay) expected() (all []expectation) {
	expect := func(f field, v spec.Value) { all = append(all, expectation{f, v}) }
	// Once the VM has exited, threads stand nowhere and nobody keeps the count.
	running := r.model.Fate(r.state) != sm.Exited
	holders, count := map[string]spec.Value{}, r.ask("", "vm.nonDaemonCount")
	for _, t := range r.scenario.Threads {
		at := r.model.Position(r.state, t.Name)
		if at.Idle {
			at.Step = ""
		}
		if running {
			expect(field{t.Name, position}, spec.Value(at.Step))
		}
		for _, name := range r.compared(t) {
			expect(field{t.Name, name}, r.ask(t.Name, "t."+name))
		}
		for _, lock := range at.Holds {
			holders[string(lock)] = spec.Value(t.Name)
		}
		// The model leaves the actors out of a count that nobody reads.
		if t.Kind == spec.Actor && !t.Daemon && at.Step != "" && r.ask("", "vm.countsActors") == spec.False {
			count = spec.Plus.Apply(count, "1")
		}
	}
	if running {
		expect(field{"vm", "nonDaemonCount"}, count)
	}
	if r.keepsBooks() && r.model.Protocol().Name() != spec.JamVMClasspath {
		expect(field{"group", "unstarted"}, r.ask("", "group.unstarted"))
	}
	expect(field{"vm", r.threadsLock()}, cmp.Or(holders[r.threadsLock()], free))
	for _, name := range r.monitors() {
		expect(field{name, "monitor"}, cmp.Or(holders[name+".monitor"], free))
	}
	outcome := r.model.Outcome(r.state)
	for i, e := range r.scenario.Observables() {
		if e.Op == spec.Name && !strings.Contains(e.Name, ".") {
			expect(field{"", e.Name}, outcome[i])
		}
	}
	return all
}

func (r *replay) keepsBooks() bool { return r.model.Protocol().Name().Release() < 21 }

// compared lists the fields that a thread has both in the model and, by now, in impl.
func (r *replay) compared(t *spec.Thread) (names []string) {
	// The model keeps a permit only where some thread would use it.
	if r.scenario.Calls(spec.OpPark, spec.OpParkNanos) {
		names = append(names, "permit")
	}
	if t.Kind == spec.Actor {
		return append(names, "isInterrupted()")
	}
	names = append(names, "listed", "runs")
	if r.model.Protocol().Name().Release() != 0 {
		names = append(names, "osState", "vmState", "attaching", "exiting", "suspended", "pendingStop", "stopQueued")
	}
	if r.seen[field{t.Name, "constructed"}] == spec.False {
		return names
	}
	names = append(names, "threadStatus", "eetop", "natives", "isAlive()", "isInterrupted()", "daemon", "priority", "stillborn")
	if r.keepsBooks() {
		names = append(names, "group", "entries")
	}
	return names
}

type question struct{ thread, formula string }

// ask yields the model's error in place of an answer, which then shows as a difference.
func (r *replay) ask(thread, formula string) spec.Value {
	q := question{thread, formula}
	if r.questions[q] == nil {
		answer, err := r.model.Ask(thread, spec.Formula(formula))
		if err != nil {
			return spec.Value(err.Error())
		}
		r.questions[q] = answer
	}
	return r.questions[q](r.state)
}
