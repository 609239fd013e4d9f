package machine

import (
	"fmt"
	"slices"

	"example.com/threadlife/internal/java/vm"
)

// keepsReferences stores the objects that a move has changed, if it has made and dropped none. Most moves are of that kind.
func (r *run) keepsReferences() bool {
	same := r.walk == nil
	for _, at := range r.edited {
		if same = same && int(at) < len(r.base.heap) && r.base.heap[at] != nil; same && len(r.young) > 0 {
			r.heap[at].eachRef(func(to ref) ref {
				same = same && to < young
				return to
			})
		}
	}
	if !same {
		return false
	}
	for _, at := range r.edited {
		before, after := r.base.heap[at], r.intern(r.heap[at])
		r.heap[at] = after
		same = same && slices.Equal(before.refs, after.refs) && (before.thread == nil || r.isRoot(after.thread) || !r.isRoot(before.thread))
	}
	return same
}

// collect drops the garbage, finds slots for the young objects, and stores all that has changed.
func (r *run) collect() {
	if r.mark() > r.Objects {
		r.outgrow(fmt.Sprintf("more than %d objects are alive at once", r.Objects), "--max-objects")
		return
	}
	r.promote()
	for _, at := range r.edited {
		if r.marks[at] {
			r.heap[at] = r.intern(r.heap[at])
		}
	}
	for at, alive := range r.marks {
		if !alive {
			r.heap[at] = nil
		}
	}
}

// mark finds the objects that are alive, and counts them.
func (r *run) mark() int {
	r.marks = append(r.marks[:0], make([]bool, len(r.heap))...)
	r.moves = append(r.moves[:0], make([]ref, len(r.young))...)
	r.reached = r.reached[:0]
	reach := func(at ref) ref {
		if at >= young && r.moves[at-young] == 0 {
			r.moves[at-young], r.reached = at, append(r.reached, at)
		} else if at < young && !r.marks[at] {
			r.marks[at], r.reached = true, append(r.reached, at)
		}
		return at
	}
	for at := ref(1); at < r.staticSlots; at++ {
		reach(at)
	}
	for _, each := range r.alive {
		if r.isRoot(r.heap[each.Ref()].thread) {
			reach(ref(each.Ref()))
		}
	}
	for i := 0; i < len(r.reached); i++ { //nolint:intrange // the list grows
		o := r.object(r.reached[i])
		if o.id == 0 {
			o.eachRef(reach)
		}
		for _, to := range o.refs {
			reach(to)
		}
	}
	return len(r.reached)
}

// isRoot reports whether a thread can still move although nothing refers to it.
func (r *run) isRoot(t *thread) bool {
	if r.hook >= 0 && t.Fields[r.hook] != vm.None {
		return true
	}
	step := t.Step()
	return !t.Ended() && (step == nil || !step.Idle || r.exact || r.Slow)
}

// promote gives each young object that is alive a slot, in the order in which they were made.
func (r *run) promote() {
	promoted := false
	for i, o := range r.young {
		if r.moves[i] == 0 {
			continue
		}
		at := r.place(o, func(each ref) bool { return r.marks[each] })
		r.marks = append(r.marks, make([]bool, len(r.heap)-len(r.marks))...)
		r.moves[i], r.marks[at], promoted = at, true, true
	}
	if r.walk != nil {
		r.walk.rename()
	}
	for _, at := range r.edited {
		if promoted && r.marks[at] && r.heap[at].id == 0 {
			r.heap[at].eachRef(r.promoted)
		}
	}
}

func (r *run) promoted(at ref) ref {
	if at >= young {
		return r.moves[at-young]
	}
	return at
}
