package windows

import (
	"context"
	"slices"

	"example.com/threadlife/internal/walk"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// contend is the operation in which a thread queues for a monitor. It changes the thread's status
// and puts it back, which interrupts a window without ending it.
const contend = "contend"

// site is one call of the scenario, or a thread's own life if it has no statement.
type site struct {
	actor     string
	statement *spec.Statement
	call      spec.Call
}

// place is a step within a site.
type place struct {
	site
	step spec.StepName
}

// stand is where a thread stands. A graph has one of each, as it has of each span.
type stand struct {
	place
	holds            []sm.Lock
	waiting, queuing bool
}

// span is an open window, with who opened it and how.
type span struct {
	sm.OpenWindow
	opener place
}

// nodeKey tells nodes apart. Its spans are spelled by their numbers.
type nodeKey struct{ state, open, paused string }

// graph is all the runs of a machine. A node is a state together with how each window came to be open.
type graph struct {
	m *sm.Machine
	walk.Graph[nodeKey, *node]
	cut bool
	// first marks the steps with which a call begins.
	first map[place]bool

	maxStates   int64
	openWindows func(sm.State) []sm.OpenWindow
	stands      map[place][]*stand
	spans       walk.Graph[span, *span]
}

type node struct {
	state sm.State
	// A paused span is not open now, but will be again when its thread has the monitor.
	open, paused []*span
	stands       []*stand
	// in is the edge by which the shortest run comes here.
	in   *edge
	out  []*edge
	fate sm.Fate
	// broken is what a run breaks by ending here.
	broken []spec.InvariantName
}

// edge is a move by the thread of its stand.
type edge struct {
	*stand
	choice  spec.Choice
	breaks  []spec.InvariantName
	returns []sm.Return
	// to is nil if the move breaks an invariant.
	from, to *node
}

// at is where a thread stands. Nobody opens a window that is open from the start, and stands nowhere.
func (n *node) at(actor string) *stand {
	if i := slices.IndexFunc(n.stands, func(s *stand) bool { return s.actor == actor }); i >= 0 {
		return n.stands[i]
	}
	return &stand{}
}

func (e *edge) turn() sm.Turn { return sm.Turn{Actor: e.actor, Step: e.step, Choice: e.choice} }

// queues reports whether the move only found a monitor busy.
func (e *edge) queues() bool { return e.to != nil && e.to.at(e.actor).queuing }

func newGraph(ctx context.Context, m *sm.Machine, from sm.State, maxStates int64) *graph {
	g := &graph{
		m: m, first: map[place]bool{}, maxStates: maxStates, openWindows: m.OpenWindows(),
		stands: map[place][]*stand{},
	}
	root := g.arrive(&edge{stand: &stand{}, from: &node{}}, from)
	root.in = nil
	for _, s := range root.stands {
		g.first[s.place] = true
	}
	for _, n := range g.All() {
		g.expand(n)
		if g.cut = int64(len(g.Nodes)) > maxStates || ctx.Err() != nil; g.cut {
			break
		}
	}
	return g
}

func (g *graph) expand(n *node) {
	n.fate, n.broken = g.m.Fate(n.state), g.m.Broken(n.state)
	for _, move := range g.m.Moves(n.state) {
		e := &edge{stand: n.at(move.Actor), choice: move.Choice, breaks: move.Breaks, returns: move.Returns, from: n}
		if n.out = append(n.out, e); len(move.Breaks) > 0 {
			continue
		}
		e.to = g.arrive(e, move.Next)
		if next := e.to.at(e.actor); next.site != e.site || len(move.Returns) > 0 {
			g.first[next.place] = true
		}
	}
}

// arrive finds or makes the node that an edge leads to.
func (g *graph) arrive(e *edge, state sm.State) *node {
	open, paused := g.spansAfter(e, g.openWindows(state))
	number := g.Reach(nodeKey{state.Key(), g.spell(open), g.spell(paused)}, func() *node {
		n := &node{state: state, open: open, paused: paused, in: e}
		for _, t := range g.m.Scenario().Threads {
			n.stands = append(n.stands, g.stand(t.Name, g.m.Position(state, t.Name)))
		}
		return n
	})
	return g.Nodes[number]
}

func (g *graph) spell(spans []*span) string {
	var numbers []rune
	for _, s := range spans {
		numbers = append(numbers, rune(slices.Index(g.spans.Nodes, s)))
	}
	return string(numbers)
}

func (g *graph) spansAfter(e *edge, now []sm.OpenWindow) (open, paused []*span) {
	before := slices.Concat(e.from.open, e.from.paused)
	for i, s := range before {
		wasPaused := i >= len(e.from.open)
		if !slices.Contains(now, s.OpenWindow) && (e.queuing || wasPaused && e.actor != s.Thread) {
			paused = append(paused, s)
		}
	}
	for _, w := range now {
		s := span{w, e.place}
		if i := slices.IndexFunc(before, func(s *span) bool { return s.OpenWindow == w }); i >= 0 {
			s = *before[i]
		}
		number := g.spans.Reach(s, func() *span { return &s })
		open = append(open, g.spans.Nodes[number])
	}
	return open, paused
}

func (g *graph) stand(actor string, p sm.Position) *stand {
	s := stand{place{site{actor, p.Statement, p.Call}, p.Step}, p.Holds, p.WaitsFor != "", p.Operation == contend}
	for _, old := range g.stands[s.place] {
		if old.waiting == s.waiting && slices.Equal(old.holds, s.holds) {
			return old
		}
	}
	g.stands[s.place] = append(g.stands[s.place], &s)
	return &s
}
