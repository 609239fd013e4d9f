package windows

import (
	"context"
	"slices"

	"example.com/threadlife/check/internal/program"
	"example.com/threadlife/check/schedule"
	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// reader adds what one graph shows to a report.
type reader struct {
	*graph
	ctx    context.Context
	report *Report
	// In a program of [program.Visits]: what its thread declares, and the actor that makes the call.
	needs   string
	visitor *spec.Thread
	locks   map[spec.StepName]sm.Lock
	// violated has each invariant that some run breaks, with the nodes where that is settled.
	violated map[spec.InvariantName]map[*node]bool
	mutants  map[spec.StepName]*sm.Machine
}

func newReader(ctx context.Context, g *graph, report *Report) *reader {
	r := &reader{
		graph: g, ctx: ctx, report: report, locks: map[spec.StepName]sm.Lock{},
		violated: map[spec.InvariantName]map[*node]bool{}, mutants: map[spec.StepName]*sm.Machine{},
	}
	p := g.m.Protocol()
	for _, op := range p.Operations() {
		for _, l := range p.Lines(op) {
			r.locks[l.Name()] = l.Lock()
		}
	}
	for _, name := range g.broken(nil) {
		r.violated[name] = g.doomed(name)
	}
	return r
}

func (r *reader) read() {
	var spans []*span
	inside := map[*span][]*node{}
	for _, n := range r.Nodes {
		for _, s := range n.open {
			spans, inside[s] = set.Add(spans, s), append(inside[s], n)
		}
	}
	for _, s := range spans {
		w := r.window(s, inside[s][0])
		for _, n := range inside[s] {
			w.note(s, n)
		}
		r.readCalls(w, s, inside[s])
	}
}

// window finds the report's entry for a span, or makes it from the first node in which it is open.
func (r *reader) window(s *span, first *node) *Window {
	kind, run, after := r.m.Scenario().Thread(s.Thread).Kind, first.run(), spec.Op("")
	if r.visitor != nil && slices.ContainsFunc(run, func(t sm.Turn) bool { return t.Actor == r.visitor.Name }) {
		// Of two callers that start a NEW thread, either may be the one that gives it its life.
		if op := r.visitor.Body[0].Call.Op; op != spec.OpStart || kind == spec.Attached {
			after = op
		}
	}
	for _, w := range r.report.Windows {
		if w.Views == s.Name && w.Thread == s.Thread && w.Opens == s.opener.step && w.After == after {
			w.Kinds = set.Add(w.Kinds, kind)
			return w
		}
	}
	w := &Window{Views: s.Name, Thread: s.Thread, Kinds: []spec.Kind{kind}, After: after, Opens: s.opener.step}
	w.Closes, w.Calls, w.HeldInPart = []spec.StepName{}, []*Call{}, []sm.Lock{}
	w.Held = append([]sm.Lock{}, first.at(s.opener.actor).holds...)
	w.Witness = r.witness(run, first, w.title())
	r.report.Windows = append(r.report.Windows, w)
	return w
}

// note adds what one state in the window says of its locks and its end.
func (w *Window) note(s *span, n *node) {
	holds := n.at(s.opener.actor).holds
	w.HeldInPart = slices.DeleteFunc(set.Add(set.Add(w.HeldInPart, w.Held...), holds...), func(l sm.Lock) bool {
		return slices.Contains(w.Held, l) && slices.Contains(holds, l)
	})
	w.Held = slices.DeleteFunc(w.Held, func(l sm.Lock) bool { return !slices.Contains(holds, l) })
	w.StaysOpen = w.StaysOpen || n.fate == sm.AtRest
	for _, e := range n.out {
		if e.to != nil && !slices.Contains(e.to.open, s) && !slices.Contains(e.to.paused, s) {
			w.Closes = set.Add(w.Closes, e.step)
		}
	}
}

// witness makes a schedule of a run to a node, which it takes on to an end that breaks nothing if
// there is one. A replay can then compare the outcome.
func (r *reader) witness(turns []sm.Turn, n *node, shows string) Witness {
	if n.fate == sm.Running {
		turns = append(turns, n.route(func(e *edge) bool { return e.to != nil && e.to.fate != sm.Running && len(e.to.broken) == 0 })...)
	}
	return r.completed(schedule.Schedule{Witness: shows, Steps: turns})
}

// counterexample makes a schedule of a run through an edge, which goes on to break an invariant.
// It reports whether there is one.
func (r *reader) counterexample(through *edge, name spec.InvariantName) (_ Witness, found bool) {
	breaks := func(e *edge) bool {
		return slices.Contains(e.breaks, name) || e.to != nil && slices.Contains(e.to.broken, name)
	}
	turns := append(through.from.run(), through.turn())
	if found = breaks(through); !found && through.to != nil {
		rest := through.to.route(breaks)
		found, turns = rest != nil, append(turns, rest...)
	}
	return r.completed(schedule.Schedule{Breaks: name, Steps: turns}), found
}

func (r *reader) completed(s schedule.Schedule) Witness {
	return Witness{Needs: r.needs, Schedule: s.On(r.m)}
}

func turnsOf(edges []*edge) (turns []sm.Turn) {
	for _, e := range edges {
		turns = append(turns, e.turn())
	}
	return turns
}

// readCalls looks at each call on the window's thread or on the group that is ready to begin inside.
func (r *reader) readCalls(w *Window, s *span, inside []*node) {
	var sites []site
	ready := map[site][]*node{}
	for _, n := range inside {
		for _, at := range n.stands {
			if at.step == spec.StepFind && at.waiting && at.statement.Call.Target == s.Thread {
				w.call(at.statement.Call)
			}
			concerns := at.call.Target == s.Thread || at.call.Target == string(spec.Group)
			if concerns && r.first[at.place] && at.site != s.opener.site && at.call.Op != spec.OpMonitorExit {
				sites, ready[at.site] = set.Add(sites, at.site), append(ready[at.site], n)
			}
		}
	}
	for _, caller := range sites {
		v := visit{r, w, w.call(caller.call), s, caller}
		v.blame(v.follow(v.entrances(ready[caller])))
	}
}

func (w *Window) call(c spec.Call) *Call {
	text := program.Spell(c)
	if i := slices.IndexFunc(w.Calls, func(old *Call) bool { return old.Call == text }); i >= 0 {
		return w.Calls[i]
	}
	w.Calls = append(w.Calls, &Call{Call: text})
	return w.Calls[len(w.Calls)-1]
}
