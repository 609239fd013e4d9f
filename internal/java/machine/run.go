package machine

import (
	"errors"
	"slices"

	"example.com/threadlife/internal/java/code"
	"example.com/threadlife/internal/java/vm"
	"example.com/threadlife/spec"
)

// The invariants of a Java program, beside [spec.Progress].
const (
	Assertion         spec.InvariantName = "assertion"
	UncaughtException spec.InvariantName = "uncaught-exception"
	DataRace          spec.InvariantName = "data-race"
)

// Move is one way for one thread to go on.
type Move struct {
	// Thread is the thread's bit, and Choices has the way that it goes wherever there are several.
	Thread  int
	Choices []uint8
	Causes  Causes
	// Next is the state that follows. It means nothing after a race, or if Cut is set.
	Next []byte
	// Breaks is the first invariant that the move breaks, and Race names the variable of a data race.
	Breaks spec.InvariantName
	Race   string
	Cut    *Cut
}

// Cut says why a run cannot be followed: it outgrows a bound, or leaves the subset.
type Cut struct {
	Line int32
	Text string
	// Flag raises the bound, if one can. Refused says that it is no bound, but the subset's end.
	Flag    string
	Refused bool
}

// run is the move in progress, with the memory that moves reuse.
type run struct {
	*Machine
	Move
	status
	// base is the state that the move begins in, with its threads and those of them that have not ended.
	base        snapshot
	baseThreads []vm.Word
	movers      []ref
	// heap and alive are its objects and threads as the move has left them so far. edited has the slots
	// that differ from base, and dirty says that all may.
	heap, young []*object
	alive       []vm.Word
	edited      []ref
	dirty       bool
	turn        *vm.Turn

	// widths has the number of ways at each of the Choices, and depth counts those that have been made.
	widths []uint8
	depth  int
	// rounds and called count the loops and the calls of this move.
	rounds, called int
	// made counts the attempts, and steps those of the protocol.
	made, steps int

	allowed  Causes
	withheld Withheld
	// self is the thread that runs. That is the mover, or else a thread that it has just started.
	mover, self ref
	// moved says that the move has had its one step, so it ends at the next. over says that it cannot go on
	// at all, and stalled that it does not even count.
	moved, stalled, over bool
	// quiet says that the next call into the VM is part of the step in progress. While booting, all steps are one.
	quiet, booting bool
	// staysOpen says that the move orders nothing, so the mover's earlier accesses can still race.
	staysOpen bool
	// testing says that the move is no part of a search, and so counts towards no bound.
	testing bool

	// walk is nil unless the move's events are wanted.
	walk *Walk

	// The collector marks the slots that are alive, and notes in moves where each young object goes.
	marks          []bool
	moves, reached []ref
	// The rest is only memory to use again.
	spare   []*object
	options []vm.Option
	causes  []vm.Cause
	bytes   []byte
}

// attempt makes one move by the choices so far, and reports whether it can be made.
func (r *run) attempt(mover ref) bool {
	r.rewind()
	r.Move = Move{Thread: r.slots[mover].thread, Choices: r.Choices, Next: r.Next}
	r.mover, r.depth, r.rounds, r.called = mover, 0, 0, 0
	r.moved, r.stalled, r.over, r.quiet, r.turn.Halted = false, false, false, false, false
	r.staysOpen = r.Slow && r.heap[mover].thread.beginsLine()
	r.made++
	r.advance(mover)
	r.help(true)
	if !r.over || r.halted {
		r.commit()
	}
	return !r.stalled
}

// advance runs a thread until it stands before its next step.
func (r *run) advance(self ref) {
	for r.self = self; !r.over; {
		switch t := r.heap[self].thread; {
		case t.Ended():
			return
		case t.Step() != nil:
			if !r.inVM(false) {
				return
			}
			r.returnFromVM()
		case !t.began && r.booting && self != r.mover:
			return
		case !t.began:
			r.begin()
		case len(t.frames) == 0:
			r.ask()
			if r.turn.EndBody(self.word()); !r.inVM(true) {
				return
			}
		case !r.interpret():
			return
		}
	}
}

func (r *run) begin() {
	t := r.edit(r.self).thread
	if !r.moved {
		r.point("")
	}
	t.began = true
	r.push(t, r.program.Roots["Thread.main"], []value{{ref: r.self}})
}

// help runs the threads that the move has started, as far as they can go without a step that
// anybody could notice. It reports whether one has gone on.
func (r *run) help(intoJava bool) (helped bool) {
	if (r.Unsliced || r.Slow) && !r.booting || r.self != r.mover {
		return false
	}
	for i := 0; i < len(r.edited) && !r.over; i++ {
		at := r.edited[i]
		if t := r.heap[at].thread; t == nil || t.began || at == r.mover {
			continue
		}
		steps := r.steps
		if r.self = at; intoJava {
			r.advance(at)
		} else if r.heap[at].thread.Step() != nil {
			r.inVM(false)
		}
		r.self, helped = r.mover, helped || r.steps > steps
	}
	return helped
}

// point stands before a step that other threads can notice. It reports whether the move goes on.
func (r *run) point(name string) bool {
	if r.moved && !r.booting {
		return false
	}
	if r.moved = true; r.walk != nil {
		r.passPause()
		r.walk.add(Event{Kind: Turn, Text: name})
	}
	return true
}

// stall gives the move up: the thread cannot go this way now.
func (r *run) stall() { r.stalled, r.over = true, true }

// choose picks one of some ways, or stalls and returns -1.
func (r *run) choose(causes ...vm.Cause) int {
	if r.booting || len(causes) == 1 && causes[0] == vm.Plain {
		return 0
	}
	if r.depth == len(r.Choices) {
		r.Choices = append(r.Choices, 0)
	}
	choice := &r.Choices[r.depth]
	r.widths, r.depth = append(r.widths[:r.depth], uint8(len(causes))), r.depth+1
	for ; int(*choice) < len(causes); *choice++ {
		switch cause := causes[*choice]; {
		case r.spent.Has(cause):
		case !r.allowed.Has(cause):
			r.withheld[cause] |= 1 << r.Thread
		default:
			r.Causes |= Only(cause)
			if r.spent |= Only(cause) & (Only(vm.Spurious) | Only(vm.Fault)); r.walk != nil && cause >= vm.Timeout {
				r.walk.add(Event{Kind: Excuse, Cause: cause})
			}
			r.noteChoice(*choice)
			return int(*choice)
		}
	}
	r.stall()
	return -1
}

// nextChoices goes on to the next way through the choices of the last attempt, if one is left.
func (r *run) nextChoices() bool {
	for i := r.depth - 1; i >= 0; i-- {
		if r.Choices[i]+1 < r.widths[i] {
			r.Choices = append(r.Choices[:i], r.Choices[i]+1)
			return true
		}
	}
	return false
}

func (r *run) breaks(invariant spec.InvariantName, e Event) {
	if r.Breaks == "" {
		r.Breaks = invariant
	}
	if r.walk != nil {
		e.Kind, e.Text = Failure, string(invariant)
		r.walk.add(e)
	}
}

// userFrame is the innermost frame of the user's own code, or nil.
func (t *thread) userFrame() *frame {
	for i := range slices.Backward(t.frames) {
		if t.frames[i].method.Written {
			return &t.frames[i]
		}
	}
	return nil
}

func (r *run) cut(c Cut) {
	if f := r.heap[r.self].thread.userFrame(); f != nil {
		c.Line = f.instruction().Line
	}
	if !r.over {
		r.Cut, r.over = &c, true
	}
}

func (r *run) outgrow(text, flag string) { r.cut(Cut{Text: text, Flag: flag}) }

func (r *run) refuse(text string) { r.cut(Cut{Text: text, Refused: true}) }

// boot runs the launcher, which starts main and then waits to destroy the VM.
func (r *run) boot() (State, error) {
	r.heap = make([]*object, len(r.slots))
	for _, c := range r.program.Classes {
		if at := r.statics[c.ID]; at != 0 {
			r.heap[at], r.edited = &object{class: c, fields: make([]value, len(c.Statics)+1)}, append(r.edited, at)
		}
	}
	r.booting, r.moved = true, true
	launcher := r.allocate(r.program.Thread, len(r.program.Thread.Fields), origin{}).ref
	r.mover, r.self = launcher, launcher
	r.create(launcher, vm.Actor)
	t := r.heap[launcher].thread
	t.began = true
	for _, c := range r.program.Classes {
		if c.Initializer != nil && c.Class.Library {
			r.push(t, c.Initializer, nil)
			r.interpret()
		}
	}
	r.push(t, r.program.Roots["Model.launch"], nil)
	r.advance(launcher)
	r.help(true)
	if r.booting = false; r.over || len(t.frames) != 1 || t.Step() == nil {
		return "", errors.New("this protocol cannot start the main thread of a Java program")
	}
	if r.commit(); r.Cut != nil {
		return "", errors.New(r.Cut.Flag + " is too small for any program")
	}
	return State(r.Next), nil
}

func (r *run) allocate(class *code.Class, fields int, at origin) value {
	o := &object{class: class, fields: make([]value, fields), origin: at}
	if !class.Thread {
		r.young = append(r.young, o)
		return value{ref: young + ref(len(r.young)-1)}
	}
	taken := func(each ref) bool { return r.heap[each] != nil }
	if len(r.threads) == vm.MaxThreads && !slices.ContainsFunc(r.families[at], func(each ref) bool { return !taken(each) }) {
		r.outgrow("the program has more than 63 threads, which is the most that can be searched", "")
		return value{}
	}
	return value{ref: r.place(o, taken)}
}
