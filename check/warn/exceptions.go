package warn

import (
	"slices"

	"github.com/dustin/go-humanize/english"

	"example.com/threadlife/check/search"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// checkExceptions warns of the exceptions that some run throws and nothing notices.
func (w *warner) checkExceptions(r *search.Result) {
	ignored := map[*spec.Statement][]string{}
	for e := range r.Events {
		if st := e.Statement; e.Result.Thrown() && st.Dest == "" && !st.Tried && !w.isStop(e) {
			ignored[st] = append(ignored[st], string(e.Result))
		}
	}
	for st, thrown := range ignored {
		slices.Sort(thrown)
		w.warn(ignoredException, st.Line, "%s can throw %s. Java would leave the block there, but a scenario goes on. "+
			"Keep the result, as in \"r = %[1]s\", or write \"try %[1]s\" if going on is meant.", st.Call, english.WordSeries(slices.Compact(thrown), "or"))
	}
	for _, b := range w.blocks() {
		b.Walk(func(st *spec.Statement) {
			if st.Kind != spec.Throw {
				return
			}
			for _, t := range w.Threads {
				if r.Events[sm.Event{Actor: t.Name, Statement: st}] {
					w.checkThrow(st, b, t)
				}
			}
		})
	}
}

// isStop reports whether an exception is only how a stop() shows in a call. That does end the block.
func (w *warner) isStop(e sm.Event) bool {
	return e.Result == spec.ThreadDeath || e.Result == spec.Interrupted && !w.makes(spec.OpInterrupt, e.Actor)
}

// checkThrow looks at a throw in a block that a thread runs. In another thread's block it is the result of a run().
func (w *warner) checkThrow(st *spec.Statement, b block, by *spec.Thread) {
	handled := by.Handler != nil || w.DefaultHandler != nil || w.GroupHandler != nil && by.Kind != spec.Virtual
	switch {
	case b.isHandler:
		w.warn(uncaughtException, st.Line, "The VM ignores what a handler throws, so no check fails here. Set a variable, and make a claim about it.")
	case b.thread != by:
	case by.Kind == spec.Actor:
		w.warn(uncaughtException, st.Line, "This throw is uncaught: it ends %s, and no check fails. Set a variable, and make a claim about it.", by.Name)
	case !handled:
		w.warn(uncaughtException, st.Line, "This throw is uncaught: it ends %s, and no check fails. "+
			"Add \"handler %[1]s { failed = true }\", and make a claim about that.", by.Name)
	}
}
