package lessons

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// Story is what the page says of a win: one telling of each passage.
type Story []Passage

// Passage has the ways to tell one thing. The first whose facts hold of the run is told.
type Passage []Telling

// Telling is some words, with the facts that they assert.
type Telling struct {
	Text  string
	Facts []Fact
}

// Fact is something that is true or false of a run.
type Fact struct {
	// events happen in this order, with any steps in between. Each is "THREAD STEP", in which * stands
	// for any, and may go on with "if CONDITION", which is asked of the state before the step.
	events []string
	// last, if set, is a condition on the run's last state.
	last   string
	denied bool
}

func say(text string, facts ...Fact) Passage { return Passage{{text, facts}} }

func oneOf(ways ...Passage) Passage { return slices.Concat(ways...) }

// eitherCaller tells of a race between a and b, whichever came first.
func eitherCaller(tell func(first, second string) Passage) Passage {
	return oneOf(tell("a", "b"), tell("b", "a"))
}

func inOrder(events ...string) Fact { return Fact{events: events} }

func never(events ...string) Fact { return Fact{events: events, denied: true} }

// whenever says that a condition holds each time that a thread takes a step.
func whenever(step, condition string) Fact { return never(step + " if !(" + condition + ")") }

func atEnd(condition string) Fact { return Fact{last: condition} }

// watcher follows a run for one fact. All that it needs to remember is how many of the events it has seen.
type watcher struct {
	events []event
	last   condition
	denied bool
}

type (
	event     func(before sm.State, turn sm.Turn) bool
	condition func(sm.State) bool
)

func (w watcher) step(seen int, before sm.State, turn sm.Turn) int {
	if seen < len(w.events) && w.events[seen](before, turn) {
		return seen + 1
	}
	return seen
}

func (w watcher) holds(seen int, last sm.State) bool {
	return (seen == len(w.events) && w.last(last)) != w.denied
}

func (f Fact) watch(m *sm.Machine) (w watcher, err error) {
	for _, text := range f.events {
		e, err := readEvent(m, text)
		if err != nil {
			return w, fmt.Errorf("%q: %w", text, err)
		}
		w.events = append(w.events, e)
	}
	w.denied = f.denied
	w.last, err = readCondition(m, f.last)
	return w, err
}

// readEvent refuses a step that cannot happen, since to deny a misspelt one would prove nothing.
func readEvent(m *sm.Machine, text string) (event, error) {
	what, when, _ := strings.Cut(text, " if ")
	thread, step, _ := strings.Cut(what, " ")
	matches := func(turn sm.Turn) bool {
		return (thread == "*" || thread == turn.Actor) && (step == "*" || step == string(turn.Step))
	}
	if !slices.ContainsFunc(m.Scenario().Threads, func(t *spec.Thread) bool {
		return slices.ContainsFunc(m.Steps(t.Name), func(s spec.StepName) bool { return matches(sm.Turn{Actor: t.Name, Step: s}) })
	}) {
		return nil, errors.New("no such thread takes such a step")
	}
	holds, err := readCondition(m, when)
	return func(before sm.State, turn sm.Turn) bool { return matches(turn) && holds(before) }, err
}

// readCondition reads a formula over the scenario's variables and the protocol's fields, queries and
// locks. The value of a lock is its holder. An empty condition always holds.
func readCondition(m *sm.Machine, text string) (condition, error) {
	e, err := spec.Formula(cmp.Or(text, "true")).Parse()
	if err != nil {
		return nil, err
	}
	readers := map[string]func(sm.State) spec.Value{}
	e.Walk(func(e *spec.Expr) {
		if err == nil && (e.Op == spec.Name || e.Op == spec.Function) {
			readers[e.String()], err = readName(m, e.String())
		}
	})
	return func(s sm.State) bool {
		return e.Eval(func(name string) spec.Value { return readers[name](s) }) == spec.True
	}, err
}

func readName(m *sm.Machine, name string) (func(sm.State) spec.Value, error) {
	if i := slices.IndexFunc(m.Cells(m.Initial()), func(c sm.Cell) bool { return c.Name == name }); i >= 0 {
		return func(s sm.State) spec.Value { return m.Cells(s)[i].Value }, nil
	}
	if m.Scenario().Thread(name) != nil {
		return func(sm.State) spec.Value { return spec.Value(name) }, nil
	}
	return m.Ask(m.Scenario().Threads[0].Name, spec.Formula(name))
}
