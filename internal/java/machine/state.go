package machine

import (
	"encoding/binary"
	"slices"

	"example.com/threadlife/internal/java/vm"
)

// State is a state of one machine, encoded. Its first byte has the faults that the run has used up.
type State string

// status is the part of a state that is in no object.
type status struct {
	spent              Causes
	halted, mainFailed bool
	code               byte
	printed            int32
}

// Unspent appends a state as it would be if the run had had no fault, or returns nil if it has had none.
func Unspent(b, state []byte) []byte {
	if state[0] == 0 {
		return nil
	}
	return append(append(b, 0), state[1:]...)
}

// Outcome is what a run has printed and how it has exited.
type Outcome struct {
	Output string `json:"output"`
	Exit   int    `json:"exit"`
}

// Outcome reports whether the VM has exited in a state, and how.
func (m *Machine) Outcome(s State) (_ Outcome, exited bool) {
	if s[1] == 0 {
		return Outcome{}, false
	}
	m.run.load(s)
	return Outcome{m.output(m.run.base.printed), int(m.run.base.code)}, true
}

// snapshot is a state, decoded.
type snapshot struct {
	status
	globals []vm.Word
	heap    []*object
}

func (r *run) load(s State) {
	r.Next = append(r.Next[:0], s...)
	b := r.Next
	r.base.status = status{spent: Causes(b[0]), halted: b[1] != 0, mainFailed: b[2] != 0, code: b[3]}
	b = b[4:]
	next := func() uint64 {
		n, size := binary.Uvarint(b)
		b = b[size:]
		return n
	}
	r.base.printed, r.base.globals, r.base.heap = int32(next()), r.base.globals[:0], append(r.base.heap[:0], nil)
	for range r.turn.Globals {
		r.base.globals = append(r.base.globals, vm.Word(next()))
	}
	for len(b) > 0 {
		r.base.heap = append(r.base.heap, r.objects[next()])
	}
	r.baseThreads, r.movers = r.baseThreads[:0], r.movers[:0]
	for _, each := range r.threads {
		if int(each) < len(r.base.heap) && r.base.heap[each] != nil && r.base.heap[each].thread != nil {
			if r.baseThreads = append(r.baseThreads, each.word()); !r.base.heap[each].thread.Ended() {
				r.movers = append(r.movers, each)
			}
		}
	}
	r.dirty = true
}

// rewind goes back to the state that was loaded.
func (r *run) rewind() {
	for _, each := range r.edited {
		if int(each) < len(r.heap) {
			r.recycle(r.heap[each])
		}
	}
	if r.dirty || len(r.edited) > 0 {
		r.heap = append(r.heap[:0], r.base.heap...)
		r.heap = append(r.heap, make([]*object, len(r.slots)-len(r.heap))...)
		r.alive = append(r.alive[:0], r.baseThreads...)
		copy(r.turn.Globals, r.base.globals)
	}
	r.status, r.edited, r.young, r.dirty = r.base.status, r.edited[:0], r.young[:0], false
}

func (r *run) recycle(o *object) {
	if o != nil && o.id == 0 && o.thread != nil {
		r.spare = append(r.spare, o)
	}
}

func (r *run) object(at ref) *object {
	switch {
	case at >= young:
		return r.young[at-young]
	case at < 0:
		return r.constants[-at]
	}
	return r.heap[at]
}

// edit returns an object that may be changed.
func (r *run) edit(at ref) *object {
	o := r.object(at)
	if o.id == 0 {
		return o
	}
	var own *object
	switch last := len(r.spare) - 1; {
	case o.thread == nil:
		own = &object{}
	case last < 0:
		own = &object{thread: &thread{}}
	default:
		own, r.spare = r.spare[last], r.spare[:last]
	}
	own.copyFrom(o)
	if at == r.mover && !r.staysOpen {
		own.thread.open = own.thread.open[:0]
	}
	r.heap[at], r.edited = own, append(r.edited, at)
	return own
}

// place puts an object in the first slot of its family for which taken is false.
func (r *run) place(o *object, taken func(ref) bool) ref {
	family := r.families[o.origin]
	var at ref
	if i := slices.IndexFunc(family, func(each ref) bool { return !taken(each) }); i >= 0 {
		at = family[i]
	} else {
		at, r.heap = r.newSlot(o.origin, o.class.Thread), append(r.heap, nil)
	}
	r.heap[at], r.edited = o, append(r.edited, at)
	return at
}

// commit ends a move. It leaves the state that follows in Next.
func (r *run) commit() {
	r.Next = append(appendFlag(appendFlag(append(r.Next[:0], byte(r.spent)), r.halted), r.mainFailed && !r.halted), r.code)
	r.Next = binary.AppendUvarint(r.Next, uint64(r.printed))
	if r.halted {
		r.Next = append(r.Next, make([]byte, len(r.turn.Globals))...)
		return
	}
	for _, at := range r.edited {
		if t := r.heap[at].thread; t != nil {
			r.forget(t)
			t.tidy(r.Slow)
		}
	}
	if !r.keepsReferences() {
		r.collect()
	}
	if r.Cut != nil {
		return
	}
	r.Next = vm.AppendWords(r.Next, r.turn.Globals...)
	end := len(r.Next)
	for _, o := range r.heap[1:] {
		if o == nil {
			r.Next = append(r.Next, 0)
			continue
		}
		r.Next = binary.AppendUvarint(r.Next, uint64(o.id))
		end = len(r.Next)
	}
	r.Next = r.Next[:end]
}

func (r *run) intern(o *object) *object {
	if o.id != 0 {
		return o
	}
	r.bytes = o.append(r.bytes[:0])
	if known := r.known[string(r.bytes)]; known != nil {
		r.recycle(o)
		return known
	}
	o.eachRef(func(to ref) ref {
		if to >= r.staticSlots {
			o.refs = append(o.refs, to)
		}
		return to
	})
	slices.Sort(o.refs)
	o.id, o.refs = uint32(len(r.objects)), slices.Compact(o.refs)
	r.known[string(r.bytes)], r.objects = o, append(r.objects, o)
	return o
}
