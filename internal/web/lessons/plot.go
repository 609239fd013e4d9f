package lessons

import (
	"fmt"
	"slices"
	"strings"

	"example.com/threadlife/internal/set"
	"example.com/threadlife/internal/walk"
	"example.com/threadlife/internal/web/board"
	sm "example.com/threadlife/statemachine"
)

// Plot finds the story of any win. A page begins at the first scene, follows the moves of the run,
// and reads the text of the scene at which it ends. Runs share a scene if they have come to one
// state and no fact can tell them apart, so a plot stands for all wins and is still small.
type Plot []Scene

// Scene is a point in a plot. Next goes by the index of a board's move.
type Scene struct {
	Next map[int]int `json:"next,omitempty"`
	Text string      `json:"text,omitempty"`
}

// Plot tells every win on a solved board. It fails if there is a win of which no telling of some
// passage is true, or a telling that no win gets.
func (s Story) Plot(m *sm.Machine, b *board.Board) (Plot, error) {
	return s.unfold(m, b, func(state int) int { return b.ToGo[state] })
}

// Always returns the text of a passage that is true of every run on a board, and otherwise fails.
func (p Passage) Always(m *sm.Machine, b *board.Board) (string, error) {
	if len(p) != 1 {
		return "", fmt.Errorf("it has %d tellings, and must have one", len(p))
	}
	_, err := Story{p}.unfold(m, b, func(state int) int { return len(b.Edges[state]) })
	return oneLine(p[0].Text), err
}

// point is what a scene knows of the runs that come to it.
type point struct {
	at    int
	state sm.State
	// seen has each watcher's count, and run is a shortest run to here.
	seen []int
	run  []sm.Turn
}

// unfold walks a board's runs. A run ends at a state for which toGo is 0, and avoids those for which it is less.
func (s Story) unfold(m *sm.Machine, b *board.Board, toGo func(state int) int) (plot Plot, _ error) {
	n, err := newNarrator(s, m)
	if err != nil {
		return nil, err
	}
	var points walk.Graph[string, point]
	reach := func(p point) int { return points.Reach(fmt.Sprint(p.at, p.seen), func() point { return p }) }
	reach(point{state: m.Initial(), seen: make([]int, len(n.watchers))})
	for _, p := range points.All() {
		scene := Scene{Next: map[int]int{}}
		if toGo(p.at) == 0 {
			if scene.Text, err = n.tell(p); err != nil {
				return nil, err
			}
		}
		for move, to := range b.From(p.at) {
			if toGo(p.at) > 0 && toGo(to) >= 0 {
				scene.Next[move] = reach(n.step(p, b.Moves[move].Turn, to))
			}
		}
		plot = append(plot, scene)
	}
	return plot, n.allTold()
}

// narrator has a watcher for each fact of a story.
type narrator struct {
	story    Story
	machine  *sm.Machine
	watchers []watcher
	// passages has, for each telling of each passage, the indices of its watchers.
	passages [][][]int
	told     map[string]bool
}

func newNarrator(s Story, m *sm.Machine) (*narrator, error) {
	n := &narrator{story: s, machine: m, told: map[string]bool{}}
	for _, passage := range s {
		tellings := make([][]int, len(passage))
		for i, telling := range passage {
			for _, fact := range telling.Facts {
				w, err := fact.watch(m)
				if err != nil {
					return nil, err
				}
				tellings[i], n.watchers = append(tellings[i], len(n.watchers)), append(n.watchers, w)
			}
		}
		n.passages = append(n.passages, tellings)
	}
	return n, nil
}

func (n *narrator) step(from point, turn sm.Turn, to int) point {
	move, _ := n.machine.Take(from.state, turn)
	next := point{at: to, state: move.Next, run: append(slices.Clip(from.run), turn)}
	for i, w := range n.watchers {
		next.seen = append(next.seen, w.step(from.seen[i], from.state, turn))
	}
	return next
}

func (n *narrator) tell(p point) (string, error) {
	holds := func(w int) bool { return n.watchers[w].holds(p.seen[w], p.state) }
	var texts []string
	for i, passage := range n.story {
		fits := slices.IndexFunc(n.passages[i], func(watchers []int) bool { return set.All(watchers, holds) })
		if fits < 0 {
			return "", fmt.Errorf("%q is not true of the run %v", passage[0].Text, p.run)
		}
		texts, n.told[passage[fits].Text] = append(texts, oneLine(passage[fits].Text)), true
	}
	return strings.Join(texts, " "), nil
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func (n *narrator) allTold() error {
	for _, telling := range slices.Concat(n.story...) {
		if !n.told[telling.Text] {
			return fmt.Errorf("%q is never told", telling.Text)
		}
	}
	return nil
}
