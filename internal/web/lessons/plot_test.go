package lessons

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/internal/web/board"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

func solved(t *testing.T, s Setup, claim string) (*sm.Machine, *board.Board) {
	t.Helper()
	m, err := s.Compile(claim)
	if err != nil {
		t.Fatal(err)
	}
	b := board.Whole(m, 10_000)
	b.Solve()
	return m, b
}

// randomWin lists the indices of a win's moves.
func randomWin(b *board.Board, random *rand.Rand) (moves []int) {
	for at := 0; b.ToGo[at] > 0; {
		edge := b.Edges[at][2*random.IntN(len(b.Edges[at])/2):]
		if b.ToGo[at+edge[1]] >= 0 {
			moves, at = append(moves, edge[0]), at+edge[1]
		}
	}
	return moves
}

// isTrue judges a fact of one whole run, by looking for its last event first.
func isTrue(t *testing.T, m *sm.Machine, w watcher, run []sm.Turn) bool {
	t.Helper()
	moves, err := m.Follow(run)
	if err != nil {
		t.Fatal(err)
	}
	left := len(w.events)
	for i, turn := range slices.Backward(run) {
		before := m.Initial()
		if i > 0 {
			before = moves[i-1].Next
		}
		if left > 0 && w.events[left-1](before, turn) {
			left--
		}
	}
	return (left == 0 && w.last(moves[len(moves)-1].Next)) != w.denied
}

// A plot lets runs share their scenes. Here each run is judged alone.
func TestThePlotTellsEachWinTheTruth(t *testing.T) {
	wins := testkit.Size(30, 2000)
	for _, l := range All() {
		for i, p := range l.Parts {
			t.Run(fmt.Sprint(l.ID, "/", i+1), func(t *testing.T) {
				m, b := solved(t, p.Setup, p.Claim)
				plot, err := p.Explanation.Plot(m, b)
				if err != nil {
					t.Fatal(err)
				}
				n, _ := newNarrator(p.Explanation, m)
				random := rand.New(rand.NewPCG(1, 2))
				for range wins {
					var run []sm.Turn
					scene := plot[0]
					for _, move := range randomWin(b, random) {
						run, scene = append(run, b.Moves[move].Turn), plot[scene.Next[move]]
					}
					for i, passage := range n.passages {
						told := slices.IndexFunc(p.Explanation[i], func(telling Telling) bool {
							return strings.Contains(scene.Text, oneLine(telling.Text))
						})
						if told < 0 || slices.ContainsFunc(passage[told], func(w int) bool { return !isTrue(t, m, n.watchers[w], run) }) {
							t.Fatalf("passage %d of %q is missing, or untrue of %v", i+1, scene.Text, run)
						}
					}
				}
			})
		}
	}
}

func TestAnUntrueStoryIsRefused(t *testing.T) {
	m, b := solved(t, on(spec.HotSpot21, startAndJoin), "reachable joined == ok && t.osState != none")
	for _, c := range []struct {
		passage Passage
		want    string
	}{
		{say("Listed.", atEnd("t.listed")), `"Listed." is not true of the run [main start.lock`},
		{say("It slept.", inOrder("main wait.release")), "is not true"},
		{say("It did not sleep.", never("main wait.release")), "is not true"},
		{say("Backwards.", inOrder("main join.unlock", "t exit.clear-eetop")), "is not true"},
		{say("Dead.", whenever("main join.check", "!t.isAlive()")), "is not true"},
		{oneOf(say("Freed.", atEnd("t.jt == freed")), say("Not yet.")), `"Freed." is never told`},
		{say("Misspelt.", never("t exit.unlisted")), "no such thread takes such a step"},
		{say("Misspelt.", never("t * if t.lsted")), "unknown field"},
	} {
		if _, err := (Story{c.passage}).Plot(m, b); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want an error with %q", c.passage[0].Text, err, c.want)
		}
	}
	// This is true of every win, but not of the runs that go on after it.
	alive := say("It is not freed.", never("t exit.free"))
	if _, err := (Story{alive}).Plot(m, b); err != nil {
		t.Error(err)
	}
	if _, err := alive.Always(m, b); err == nil {
		t.Error("what is true only of the wins was taken for true of every run")
	}
}
