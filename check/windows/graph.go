package windows

import (
	"context"
	"slices"
	"strconv"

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

// span is an open window, with who opened it and how.
type span struct {
	sm.OpenWindow
	opener spec.StepName
	owner  site
}

// graph is all the runs of a machine. A node is a state together with how each window came to be open.
type graph struct {
	m     *sm.Machine
	nodes []*node
	cut   bool
	// first marks the steps with which a call begins.
	first map[place]bool

	maxStates   int64
	openWindows func(sm.State) []sm.OpenWindow
	seen        map[string]*node
	numbers     map[span]int
}

type place struct {
	site
	step spec.StepName
}

type node struct {
	state sm.State
	// A paused span is not open now, but will be again when its thread has the monitor.
	open, paused []span
	at           map[string]sm.Position
	// in is the edge by which the shortest run comes here.
	in  *edge
	out []*edge
	// broken is what a run breaks by ending here.
	fate   sm.Fate
	broken []spec.InvariantName
}

type edge struct {
	sm.Move
	place
	// to is nil if the move breaks an invariant.
	from, to *node
}

func (n *node) place(actor string) place {
	at := n.at[actor]
	return place{site{actor, at.Statement, at.Call}, at.Step}
}

// queues reports whether the move only found a monitor busy.
func (e *edge) queues() bool { return e.to != nil && e.to.at[e.Actor].Operation == contend }

func newGraph(ctx context.Context, m *sm.Machine, from sm.State, maxStates int64) *graph {
	g := &graph{
		m: m, first: map[place]bool{},
		maxStates: maxStates, openWindows: m.OpenWindows(), seen: map[string]*node{}, numbers: map[span]int{},
	}
	root := &node{state: from}
	for _, w := range g.openWindows(from) {
		root.open = append(root.open, span{OpenWindow: w})
	}
	for actor := range g.add(root).at {
		g.first[root.place(actor)] = true
	}
	for i := 0; i < len(g.nodes) && !g.cut; i++ {
		g.expand(g.nodes[i])
		g.cut = int64(len(g.nodes)) > maxStates || ctx.Err() != nil
	}
	return g
}

func (g *graph) expand(n *node) {
	n.fate, n.broken = g.m.Fate(n.state), g.m.Broken(n.state)
	for _, move := range g.m.Moves(n.state) {
		e := &edge{Move: move, place: n.place(move.Actor), from: n}
		if n.out = append(n.out, e); len(move.Breaks) > 0 {
			continue
		}
		e.to = g.add(g.after(e))
		if next := e.to.place(e.Actor); next.site != e.site || len(move.Returns) > 0 {
			g.first[next] = true
		}
	}
}

// after is the node that an edge leads to.
func (g *graph) after(e *edge) *node {
	n, now := &node{state: e.Next, in: e}, g.openWindows(e.Next)
	queuing := e.from.at[e.Actor].Operation == contend
	for _, s := range e.from.open {
		if queuing && !slices.Contains(now, s.OpenWindow) {
			n.paused = append(n.paused, s)
		}
	}
	for _, s := range e.from.paused {
		if !slices.Contains(now, s.OpenWindow) && (queuing || e.Actor != s.Thread) {
			n.paused = append(n.paused, s)
		}
	}
	before := slices.Concat(e.from.open, e.from.paused)
	for _, w := range now {
		s := span{w, e.step, e.site}
		if i := slices.IndexFunc(before, func(s span) bool { return s.OpenWindow == w }); i >= 0 {
			s = before[i]
		}
		n.open = append(n.open, s)
	}
	return n
}

// add returns the graph's node that is equal to n, which is n itself if it is new.
func (g *graph) add(n *node) *node {
	key := []byte(n.state.Key())
	for _, s := range slices.Concat(n.open, n.paused) {
		if g.numbers[s] == 0 {
			g.numbers[s] = len(g.numbers) + 1
		}
		key = strconv.AppendInt(append(key, ' '), int64(g.numbers[s]), 36)
	}
	if old := g.seen[string(key)]; old != nil {
		return old
	}
	n.at = map[string]sm.Position{}
	for _, t := range g.m.Scenario().Threads {
		n.at[t.Name] = g.m.Position(n.state, t.Name)
	}
	g.seen[string(key)], g.nodes = n, append(g.nodes, n)
	return n
}

// run is a shortest run to a node.
func (n *node) run() (turns []sm.Turn) {
	for ; n.in != nil; n = n.in.from {
		turns = append(turns, n.in.Turn)
	}
	slices.Reverse(turns)
	return turns
}

// walk visits the edges that can be reached from some nodes, nearest first, and goes on from those
// for which visit says so. It can tell the way to the edge in hand from where the walk began.
func walk(from []*node, visit func(e *edge, way func() []*edge) bool) {
	came := make(map[*node]*edge, len(from))
	for _, n := range from {
		came[n] = nil
	}
	for todo := slices.Clone(from); len(todo) > 0; todo = todo[1:] {
		for _, e := range todo[0].out {
			way := func() (edges []*edge) {
				for back := e; back != nil; back = came[back.from] {
					edges = append(edges, back)
				}
				slices.Reverse(edges)
				return edges
			}
			if _, seen := came[e.to]; visit(e, way) && e.to != nil && !seen {
				came[e.to], todo = e, append(todo, e.to)
			}
		}
	}
}

// broken lists the invariants that runs can break without the edges that they avoid.
func (g *graph) broken(avoid func(*edge) bool) []spec.InvariantName {
	all := slices.Clone(g.nodes[0].broken)
	walk(g.nodes[:1], func(e *edge, _ func() []*edge) bool {
		if avoid != nil && avoid(e) {
			return false
		}
		if all = include(all, e.Breaks...); e.to != nil {
			all = include(all, e.to.broken...)
		}
		return true
	})
	return all
}

// doomed marks the nodes from which every run that ends breaks an invariant.
func (g *graph) doomed(name spec.InvariantName) map[*node]bool {
	doomed := map[*node]bool{}
	for _, n := range g.nodes {
		doomed[n] = n.fate == sm.Running || slices.Contains(n.broken, name)
	}
	escapes := func(e *edge) bool { return !doomed[e.to] && !slices.Contains(e.Breaks, name) }
	for changed := true; changed; {
		changed = false
		for _, n := range slices.Backward(g.nodes) {
			if doomed[n] && slices.ContainsFunc(n.out, escapes) {
				doomed[n], changed = false, true
			}
		}
	}
	return doomed
}

func include[T comparable](set []T, more ...T) []T {
	for _, item := range more {
		if !slices.Contains(set, item) {
			set = append(set, item)
		}
	}
	return set
}
