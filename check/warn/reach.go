package warn

import (
	"slices"

	"example.com/threadlife/check/internal/final"
	"example.com/threadlife/check/search"
	"example.com/threadlife/spec"
)

// position identifies a statement as it was written. The parts that the parser splits it into share one.
type position struct{ line, column int }

func positionOf(st *spec.Statement) position { return position{st.Line, st.Column} }

// reach is what happens in some run on some VM.
type reach struct {
	*warner
	moves      map[string]bool
	statements map[position]bool
	// branchesByVM says that a branch which is not taken may be there for a VM that was not searched.
	branchesByVM bool
}

// checkReach warns of code that no run on any of the VMs reaches. Where paths were cut, only the
// text can tell that.
func (w *warner) checkReach(all []*search.Result) {
	r := reach{w, map[string]bool{}, map[position]bool{}, w.tailoredTo(all)}
	for _, result := range all {
		for e := range result.Events {
			if e.Statement == nil {
				r.moves[e.Actor] = true
			} else {
				r.statements[positionOf(e.Statement)] = true
			}
		}
	}
	partial := slices.ContainsFunc(all, func(r *search.Result) bool { return r.Partial })
	for _, b := range w.blocks() {
		switch t := b.thread; {
		case t != nil && r.neverRuns(t, partial):
			if !b.isHandler {
				r.warnOfThread(t)
			}
		case partial:
		case b.isHandler:
			r.checkBlock(b.Block, "No run reaches this handler, since no exception gets to it.")
		case !w.makes(spec.OpStop, t.Name): // that a stop cuts code off is what it is for
			r.checkBlock(b.Block, "No run reaches this block.")
		}
	}
}

func (r reach) neverRuns(t *spec.Thread, partial bool) bool {
	switch {
	case t.Kind == spec.Actor || t.Kind == spec.Attached || r.moves[t.Name] || r.makes(spec.OpRun, t.Name):
		return false
	case t.Hook, t.Added && !r.makes(spec.OpStart, t.Name):
		return !partial || !r.shutsDown()
	case len(t.Body) == 0 && !r.makes(spec.OpStart, t.Name) && !r.makes(spec.OpJoin, t.Name):
		return false // it has no code, and is there to be asked about
	}
	return !partial || !r.makes(spec.OpStart, t.Name)
}

func (w *warner) shutsDown() bool { return w.Calls(spec.OpDestroyJavaVM) || w.Calls(spec.OpSystemExit) }

func (r reach) warnOfThread(t *spec.Thread) {
	switch {
	case !t.Hook && !t.Added:
		r.warn(unreachedCode, t.Line, "The thread %s is never started, so its code never runs. Call %[1]s.start() where a run reaches it.", t.Name)
	case r.shutsDown():
		r.warn(unreachedCode, t.Line, "The hook %s never runs, since no shutdown gets as far as starting it. See what keeps the VM from exiting, or takes the hook away.", t.Name)
	default:
		r.warn(unreachedCode, t.Line, "The hook %s never runs, since only destroyJavaVM() and System.exit() start hooks. End an actor with one of them.", t.Name)
	}
}

// checkBlock warns of the first statement of a block that no run reaches. why is the reason to give
// if that is its very first.
func (r reach) checkBlock(b spec.Block, why string) {
	for i := range b {
		st := &b[i]
		if !r.statements[positionOf(st)] {
			if i > 0 {
				why = "No run gets past the statement before it."
			}
			if why != "" {
				r.warn(unreachedCode, st.Line, "%q is never run. %s Mend that, or take the code out.", st.Text, why)
			}
			return
		}
		switch {
		case st.Kind == spec.While && len(st.Body) > 0 && !r.statements[positionOf(&st.Body[0])]:
			r.warn(unreachedCode, st.Line, "The loop %q is never entered, as its condition is false whenever it is tested. Check the condition.", st.Text)
		case st.Kind == spec.If && r.branchesByVM:
			r.checkBlock(st.Body, "")
			r.checkBlock(st.Else, "")
		case st.Kind == spec.If:
			r.checkBlock(st.Body, "The condition of its if is never true.")
			r.checkBlock(st.Else, "The condition of its if is never false.")
		default:
			r.checkBlock(st.Body, "No run gets the monitor.")
		}
	}
}

// checkSkips warns of a call that this VM skips in every run, because its thread can never be found.
func (w *warner) checkSkips(r *search.Result) {
	made := map[*spec.Statement]bool{}
	for e := range r.Events {
		made[e.Statement] = made[e.Statement] || e.Result != spec.None
	}
	for st, isMade := range made {
		if !isMade && !r.Partial {
			w.warn(skippedCall, st.Line, "%q is skipped in every run, since no group ever lists %s. Declare it as \"attached %[2]s via jvmti\".", st.Text, st.Call.Target)
		}
	}
}

// checkDaemons warns of a hang that a JVM would not wait for.
func (w *warner) checkDaemons(r *search.Result) {
	v, m := r.Violation(spec.Progress), r.Machine
	if v == nil || v.Expected || w.Calls(spec.OpDestroyJavaVM) {
		return
	}
	moves, _ := m.Follow(v.Trace.Steps) // the search has made these moves
	end := final.State(m, moves)
	left := final.Unfinished(m, end)
	for _, t := range left {
		if daemon, err := m.Ask(t.Name, "t.daemon"); err != nil || daemon(end) != spec.True {
			return
		}
	}
	w.warn(daemonHang, left[0].Line, "Only daemon threads, such as %s, are left in this hang, and a JVM would exit without them. "+
		"destroyJavaVM() is missing: end an actor with it.", left[0].Name)
}
