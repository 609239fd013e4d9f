// Package races is a gallery of real thread-lifecycle races, each tied to a public report or fix.
//
// An entry is a faulty protocol or client program, its fix, and the ordering that its source
// describes. No schedule is stored: [Race.Check] searches both versions, and the fault counts only
// if the shortest schedule to it has that ordering. docs/tables/races.md lists the entries.
package races

import (
	"bytes"
	"embed"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

// Race is one entry of the gallery.
type Race struct {
	Number int    `json:"number"`
	ID     string `json:"id"`
	Title  string `json:"title"`
	// Reports has the identifiers of its bug reports, and Sources says where to read about it.
	Reports []string `json:"reports"`
	Sources []string `json:"sources"`
	Runtime string   `json:"runtime"`
	// Caveat says how well the entry is evidenced, and what its model leaves out.
	Caveat string `json:"caveat"`

	ordering      []event
	faulty, fixed version
	// controls are further versions, which show what the fault needs or the fix cannot do without.
	controls []version
}

// event is one sentence of an ordering. Its steps are "ACTOR STEP", or "STEP" where either of two
// identical actors may take it.
type event struct {
	text  string
	steps []string
}

func when(text string, steps ...string) event { return event{text, steps} }

// version is a scenario on a protocol, and what the search should make of it.
type version struct {
	doc      string
	scenario func() (*spec.Scenario, error)
	protocol func() (*sm.Protocol, error)
	// breaks is an invariant, aClaim, or empty if everything should hold.
	breaks spec.InvariantName
}

const aClaim spec.InvariantName = "a claim"

// All lists the gallery.
func All() []Race {
	all := []Race{
		attachRestart(), stoppedStillRuns(), daemonGroup(), eetopBeforeList(), reusedObject(),
		halfBuilt(), dumpWithoutObject(), statusWithoutHolder(), suspendAtExit(), stopInCleanUp(),
		daemonDestroy(), erasedInterrupt(), missedBlocker(), earlyInterrupt(), collectedAtExit(),
		cpythonDoubleStart(), startUnlessAlive(),
	}
	for i := range all {
		all[i].Number = i + 1
	}
	return all
}

// Find returns the entry with that ID or number, or else the first that has that report.
func Find(id string) (Race, error) {
	all := All()
	is := func(name string) bool { return strings.EqualFold(name, id) }
	for _, r := range all {
		if is(r.ID) || is(strconv.Itoa(r.Number)) || slices.ContainsFunc(r.Reports, is) {
			return r, nil
		}
	}
	return Race{}, fmt.Errorf("no race is named %q; give a number from 1 to %d, or an ID that \"threadlife races\" lists", id, len(all))
}

//go:embed programs protocols
var files embed.FS

func program(name string) func() (*spec.Scenario, error) {
	return func() (*spec.Scenario, error) {
		file := "programs/" + name + ".threads"
		f, err := files.Open(file)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		return spec.ParseScenario(file, f)
	}
}

func builtIn(name string) func() (*spec.Scenario, error) {
	return func() (*spec.Scenario, error) { return scenarios.Must(name), nil }
}

func on(vm spec.VM) func() (*sm.Protocol, error) {
	return func() (*sm.Protocol, error) { return vms.Protocol(vm) }
}

// edited is one of the files in protocols. Reports and claims know it by the name of the protocol
// that it goes back to.
func edited(name spec.VM) func() (*sm.Protocol, error) {
	return func() (*sm.Protocol, error) {
		var origin spec.VM
		var load func(spec.VM) (*sm.Protocol, error)
		load = func(name spec.VM) (*sm.Protocol, error) {
			origin = name
			file := "protocols/" + string(name) + ".protocol"
			text, err := files.ReadFile(file)
			if err != nil {
				return vms.Protocol(name)
			}
			return sm.Parse(file, bytes.NewReader(text), load)
		}
		p, err := load(name)
		if err != nil {
			return nil, err
		}
		return p.With(origin)
	}
}

// The repositories that carry the history of OpenJDK 8, and the pull requests of later releases.
const (
	hotspot8Commit = "https://github.com/JetBrains/jdk8u_hotspot/commit/"
	jdk8Commit     = "https://github.com/JetBrains/jdk8u_jdk/commit/"
	jdkPull        = "https://github.com/openjdk/jdk/pull/"
)
