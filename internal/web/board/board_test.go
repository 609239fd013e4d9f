package board_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/threadlife/check/search"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/internal/web/board"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

func compile(source string, vm spec.VM, mutations ...spec.Mutation) *sm.Machine {
	s, err := spec.ParseScenario("test", strings.NewReader(source))
	if err != nil {
		panic(err)
	}
	m, err := vms.Compile(s, vm, mutations...)
	if err != nil {
		panic(err)
	}
	return m
}

func ExampleBoard_Solve() {
	m := compile("thread t { }\nactor a { t.start() }\nviolates run-after-publish", spec.HotSpot21, "drop:child.await-parent")
	for _, turn := range board.Whole(m, 1000).Solve() {
		fmt.Println(turn)
	}
	// Output:
	// a start.lock
	// a start.status-guard
	// a start.lock-threads
	// a start.eetop-guard
	// a start.create
	// t child.initialize
	// t child.enter-vm
	// t child.run
}

// It reads the tables as the page does, beside the machine, through every state.
func TestABoardAgreesWithItsMachine(t *testing.T) {
	for name, vm := range map[string]spec.VM{
		"attach-restart": spec.HotSpot8, "start-fails": spec.JamVMClasspath, "virtual-loser": spec.HotSpot25, "blocked-at-exit": spec.HotSpot17,
	} {
		m := compile(scenarios.Must(name).Source, vm)
		b := board.Whole(m, 10_000)
		if want := search.Explore(t.Context(), m, search.Options{NoReduce: true}).States; int64(len(b.Edges)) != want {
			t.Fatalf("%s has %d states on the board, and %d in the search", name, len(b.Edges), want)
		}
		states := map[int]sm.State{0: m.Initial()}
		for at, edges := range b.Edges {
			moves := m.Moves(states[at])
			if len(edges) != 2*len(moves) {
				t.Fatalf("%s, state %d: the edges are %v, for %d moves", name, at, edges, len(moves))
			}
			for i, move := range moves {
				to := at + edges[2*i+1]
				if old, seen := states[to]; b.Moves[edges[2*i]].Turn != move.Turn || seen && !slices.Equal(old, move.Next) {
					t.Fatalf("%s, state %d: %s is astray", name, at, move.Turn)
				}
				states[to] = move.Next
			}
			checkState(t, m, states[at], b, at)
		}
	}
}

func checkState(t *testing.T, m *sm.Machine, s sm.State, b *board.Board, at int) {
	t.Helper()
	for _, thread := range b.Threads {
		got, want := thread.Places[thread.At[at]], m.Position(s, thread.Name)
		listed := slices.ContainsFunc(thread.Sections, func(s board.Section) bool {
			return slices.ContainsFunc(s.Rows, func(r board.Row) bool { return r.ID == got.Row && (r.Step == got.Step || want.Operation == "contend") })
		})
		if got.Step != want.Step || (got.WaitsFor == "") != (want.WaitsFor == "") || listed == (want.Step == "") {
			t.Fatalf("state %d: %s %s, but the board has %+v", at, thread.Name, want, got)
		}
	}
	for _, cell := range m.Cells(s) {
		for _, f := range b.Fields {
			if got := f.Values[f.At[b.Memory[at]]]; f.Name == cell.Name && got != string(cell.Value) {
				t.Fatalf("state %d: %s is %s, but the board has %s", at, cell.Name, cell.Value, got)
			}
		}
	}
	if got, want := b.Endings[b.Ending[at]].Broken, m.Broken(s); len(got) != len(want) {
		t.Fatalf("state %d breaks %v, but the board has %v", at, want, got)
	}
}

func TestLimits(t *testing.T) {
	m := compile("thread t { }\nactor a { t.start() }\nactor b { r = t.isAlive() }\nreachable r == true", spec.HotSpot21)
	if board.Whole(m, 10) != nil {
		t.Error("a board went past its limit")
	}
	first, second := board.Whole(m, 1000).Solve(), []sm.Turn{{Actor: "b", Step: "isAlive.read"}}
	for limit, room := range map[int]bool{5: false, 1000: true} {
		b, err := board.Along(m, [][]sm.Turn{first, second}, limit)
		if err != nil {
			t.Fatal(err)
		}
		if b.Whole || len(b.Route(first)) != len(first) || (b.Route(second) != nil) != room {
			t.Errorf("in %d states, the routes are %v and %v", limit, b.Route(first), b.Route(second))
		}
	}
	if _, err := board.Along(m, [][]sm.Turn{{{Actor: "t", Step: "child.run"}}}, 10); err == nil {
		t.Error("a run that cannot happen was exported")
	}
}

func TestListing(t *testing.T) {
	m := compile(`
		var n = 0
		lock m
		thread t { while (n == 0) { Thread.yield() } }
		actor a {
			t.start()
			synchronized (m) {
				if (t.isAlive()) { n = n + 1 } else { m.notify() }
			}
		}
		actor b { n = 1 }`, spec.HotSpot8, "drop:start.status-guard", "unlock:Threads_lock@exit")
	var text strings.Builder
	for _, thread := range board.Whole(m, 10_000).Threads {
		fmt.Fprintln(&text, thread.Name)
		for _, s := range thread.Sections {
			indent := strings.Repeat("  ", s.Depth+1)
			fmt.Fprintln(&text, indent+s.Title)
			for _, row := range s.Rows {
				fmt.Fprintln(&text, indent+"  "+map[bool]string{false: ".", true: "x"}[row.Removed], row.Step)
			}
		}
	}
	testkit.Golden(t, "listing.txt", text.String())
}

func TestAnOpenedStateHasEveryMove(t *testing.T) {
	m := compile(scenarios.Must("attach-restart").Source, spec.HotSpot8)
	b, err := board.Along(m, nil, 1)
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 1))
	for at, s := 0, m.Initial(); len(m.Moves(s)) > 0; {
		b.Open(at)
		checkState(t, m, s, b, at)
		moves := m.Moves(s)
		if len(b.Edges[at]) != 2*len(moves) {
			t.Fatalf("state %d has the edges %v, for %d moves", at, b.Edges[at], len(moves))
		}
		i := random.IntN(len(moves))
		move, _ := m.Take(s, b.Moves[b.Edges[at][2*i]].Turn)
		at, s = at+b.Edges[at][2*i+1], move.Next
	}
}
