package board_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/threadlife/internal/java"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/internal/web/board"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/vms"
)

// states lists those that a route passes, from the first.
func states(b *board.Tables, route []int) []int {
	all := []int{0}
	for _, move := range route {
		for possible, to := range b.From(all[len(all)-1]) {
			if possible == move {
				all = append(all, to)
				break
			}
		}
	}
	return all
}

func programs() (files []string) {
	for _, pattern := range []string{"../../java/testdata/*/*.java", "../../../examples/java/*.java"} {
		files = append(files, testkit.Must(filepath.Glob(pattern))...)
	}
	return slices.DeleteFunc(files, func(file string) bool { return strings.Contains(file, "LongLoops") })
}

// The slow machine makes many moves of each of the search's, and has to come to the same end.
func TestEveryFailureOfJavaPlaysToItsEnd(t *testing.T) {
	t.Parallel()
	played, machines := 0, []spec.VM{spec.HotSpot25}
	if testkit.Full() {
		machines = spec.VMs()
	}
	for _, file := range programs() {
		p, err := java.Load(file)
		if err != nil {
			continue // some are there to be refused
		}
		for _, vm := range machines {
			for _, allowRaces := range []bool{false, true} {
				options := java.Options{AllowRaces: allowRaces}
				options.Search.MaxStates, options.Search.CreateFault = 3000, allowRaces
				r, err := p.Explore(t.Context(), testkit.Must(vms.Protocol(vm)), options)
				if err != nil || r.Failures == nil {
					continue
				}
				failure := r.Failures[0]
				options.Machine = failure.Options
				b := testkit.Must(board.NewJava(p, r.Protocol, options))
				route, cycle, err := b.Follow(failure)
				if errors.Is(err, board.ErrTooLong) {
					continue
				} else if err != nil {
					t.Errorf("%s on %s: %v", file, vm, err)
					continue
				}
				played++
				ending := b.Endings[b.Ending[states(&b.Tables, route)[len(route)]]]
				if want := testkit.Must(failure.Story(false)).Summary(); cycle == 0 && ending.Finding != want {
					t.Errorf("%s on %s ends with\n%s\nand the terminal says\n%s", file, vm, ending.Finding, want)
				}
			}
		}
	}
	if t.Logf("%d runs", played); played < 50 {
		t.Errorf("only %d runs were played", played)
	}
}

// A player must not be able to break a program that the search has passed, and must find a move wherever the run is not over.
func TestNoPlayerBreaksAJavaProgramThatPasses(t *testing.T) {
	t.Parallel()
	random, played := rand.New(rand.NewPCG(1, 1)), 0
	for i, file := range programs() {
		p, err := java.Load(file)
		if err != nil || i%4 != 0 && !testkit.Full() {
			continue
		}
		var options java.Options
		options.Search.MaxStates = 3000
		r, err := p.Explore(t.Context(), testkit.Must(vms.Protocol(java.DefaultVM)), options)
		if err != nil || r.Verdict != spec.Pass {
			continue
		}
		played++
		b := testkit.Must(board.NewJava(p, r.Protocol, options))
		for at, steps := 0, 0; steps < 150; steps++ {
			b.Open(at)
			ending, edges := b.Endings[b.Ending[at]], b.Edges[at]
			if ending.Broken != nil || (len(edges) == 0) != (ending.Fate == "exited") {
				t.Errorf("%s has %d moves at %+v", file, len(edges)/2, ending)
			}
			if len(edges) == 0 {
				break
			}
			at += edges[2*random.IntN(len(edges)/2)+1]
		}
	}
	if played < 5 {
		t.Errorf("only %d programs were played", played)
	}
}

// The golden files have a row for each stop of a run that is stepped by lines.
func TestJavaByLines(t *testing.T) {
	for _, name := range []string{"Counter", "Bank", "Calls", "Spin"} {
		p := testkit.Must(java.Load(filepath.Join("testdata", name+".java")))
		r := testkit.Must(p.Explore(t.Context(), testkit.Must(vms.Protocol(java.DefaultVM)), java.Options{}))
		b := testkit.Must(board.NewJava(p, r.Protocol, r.Options))
		route, _, err := b.Follow(r.Failures[0])
		if err != nil {
			t.Fatal(err)
		}
		var text strings.Builder
		var notes []string
		var own board.Move
		all := states(&b.Tables, route)
		for i, number := range route {
			move, at := b.Moves[number], all[i+1]
			if notes = append(notes, move.Notes...); !move.Aside {
				own = move
			}
			if i+1 < len(route) && (b.Moves[route[i+1]].Aside || !own.Last && b.Moves[route[i+1]].Actor == own.Actor) {
				continue
			}
			fmt.Fprintf(&text, "%s %q\n   ", own.Actor, notes)
			for _, thread := range b.Threads {
				if place := thread.Places[thread.At[at]]; !place.Idle && place.Step != "" {
					fmt.Fprint(&text, strings.TrimSuffix(fmt.Sprintf(" %s@%d waits for %s", thread.Name, place.Line, place.WaitsFor), " waits for "), ";")
				}
			}
			for _, f := range b.Fields {
				if value := f.Values[f.At[b.Memory[at]]]; value != "" {
					fmt.Fprintf(&text, " %s=%q", strings.TrimPrefix(f.Thread+":"+f.Label, ":"), value)
				}
			}
			fmt.Fprintln(&text)
			notes = nil
		}
		fmt.Fprintln(&text, b.Endings[b.Ending[all[len(route)]]].Finding)
		testkit.Golden(t, name+".txt", text.String())
	}
}
