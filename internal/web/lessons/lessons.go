// Package lessons holds the course that "threadlife learn" teaches.
//
// A lesson is data: a scenario, a claim to find a witness of, and the words around them.
// In those words, [brackets] mark code. What they say of a run comes with its facts, which are
// checked against every run: see [Story].
package lessons

import (
	"slices"
	"strings"

	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

// Lesson is one topic. Links and saved progress know it by its ID.
type Lesson struct {
	ID, Title, Question string
	Parts               []Part
}

// Part is one puzzle.
type Part struct {
	Setup
	// Intro comes before the game, and Explanation after the win.
	Intro       string
	Explanation Story
	// Goal says in words what Claim says to the model: possible, reachable or violates.
	Goal, Claim string
	AtStake     spec.InvariantName
	// Sequel, if set, is where the player's winning schedule is tried again.
	Sequel *Sequel
}

// Setup is a scenario on a protocol.
type Setup struct {
	// Scenario is a scenario's text, without claims.
	Scenario  string
	VM        spec.VM
	Mutations []spec.Mutation
}

// Sequel is a setup in which no schedule meets the part's goal.
type Sequel struct {
	Setup
	// Name completes "Try it on". Why says what stops every schedule, and is true of all of them.
	Name string
	Why  Passage
}

// All lists the lessons in the order of the course.
func All() []Lesson { return slices.Concat(starting(), ending(), beyond()) }

// Compile makes a machine whose only claim is the given one.
func (s Setup) Compile(claim string) (*sm.Machine, error) {
	scenario, err := spec.ParseScenario("lesson", strings.NewReader(s.Scenario+"\n"+claim))
	if err != nil {
		return nil, err
	}
	return vms.Compile(scenario, s.VM, s.Mutations...)
}

func on(vm spec.VM, scenario string, mutations ...spec.Mutation) Setup {
	return Setup{Scenario: scenario, VM: vm, Mutations: mutations}
}

func unmutated(vm spec.VM, scenario string, why Passage) *Sequel {
	return &Sequel{Setup: on(vm, scenario), Name: "the real protocol", Why: why}
}

// The scenarios that several parts use.
const (
	oneStarter = `
		thread t { }
		actor main { t.start() }`
	twoStarters = `
		thread t { }
		actor a { ra = t.start() }
		actor b { rb = t.start() }`
	startAndJoin = `
		thread t { }
		actor main { t.start(); joined = t.join() }`
	startAttached = `
		attached t { }
		actor a { r = t.start() }`
)
