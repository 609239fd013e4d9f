package machine

import (
	"slices"
	"strings"

	"example.com/threadlife/internal/java/vm"
)

// Standing says where a thread is that has been started and has not ended.
type Standing struct {
	Thread *Thing
	Stack  []Place
	// Call spells the call that the user's innermost frame is in. Inside names the library's method
	// that the thread is in, and Step the protocol's step that it stands at.
	Call, Inside, Step string
	// Function and Doc describe that step. Operation is the protocol's call that it is part of, and Subject what that is made on.
	Function, Doc, Operation string
	Subject                  *Thing
	// Site tells apart the places in the user's code. BeginsLine says that the thread has done nothing on its line yet,
	// Begun that the VM has called its Java code, and Done that this has returned.
	Site                    Site
	BeginsLine, Begun, Done bool
	// Wants is the monitor that it is about to enter, and Holder the thread that has that, or the lock that it waits for.
	Wants, Holder *Thing
	// Class is one whose initialization it waits for.
	Class string
	// Free says that it can move without a timeout or a fault, and Waits that its Step is one that can block.
	Free, Waits bool
}

// Line is that of the user's innermost frame, or 0.
func (s Standing) Line() int32 { return UserLine(s.Stack) }

// UserLine is the first line of the user's in a stack, or 0.
func UserLine(stack []Place) int32 {
	if i := slices.IndexFunc(stack, func(p Place) bool { return p.Line != 0 }); i >= 0 {
		return stack[i].Line
	}
	return 0
}

// Standings lists the threads that are under way.
func (w *Walk) Standings() (all []Standing) {
	r := &w.run
	var free Threads
	w.Review(w.state, ^Threads(0), Ordinary, func(m *Move) { free |= 1 << m.Thread })
	r.rewind()
	for _, at := range r.movers {
		if t, bit := r.heap[at].thread, Threads(1)<<r.slots[at].thread; (t.Step() == nil || !t.Step().Idle || free&bit != 0) && !r.isPutOff(at) {
			s := w.standing(at)
			s.Free = free&bit != 0
			all = append(all, s)
		}
	}
	slices.SortFunc(all, func(a, b Standing) int { return a.Thread.Number - b.Thread.Number })
	return all
}

func (w *Walk) standing(at ref) Standing {
	r := &w.run
	t := r.heap[at].thread
	s := Standing{Thread: w.thing(at), Stack: t.stack(false), Inside: inside(t)}
	if f := t.userFrame(); f == nil {
		s.Inside = stepName(t)
	} else if f.instruction().Node != nil {
		s.Call = f.instruction().Node.Source
	}
	if t.Step() != nil {
		s.Step, s.Function, s.Doc, s.Waits = string(t.Step().Name), t.Step().Function, t.Step().Doc, waits(t.Step())
	}
	if subject := ref(t.Call().Subject.Ref()); subject != 0 {
		s.Operation, s.Subject = t.Call().Name, w.thing(subject)
	}
	s.Site, s.BeginsLine, s.Begun = t.site(), t.beginsLine(), t.began
	s.Done = t.isDone()
	if owner, holder := r.turn.Wants(at.word()); owner.Ref() != 0 {
		if s.Wants = w.thing(ref(owner.Ref())); holder != vm.None {
			s.Holder = w.thing(ref(holder.Ref()))
		}
	}
	for _, f := range t.frames {
		first := t.registers[f.base].ref
		switch name := f.method.String(); {
		case strings.HasPrefix(name, "ReentrantLock.") && first != 0 && field(r.object(first), "owner").ref != 0:
			s.Wants, s.Holder = w.thing(first), w.thing(field(r.object(first), "owner").ref)
		case name == "Model.beginInitializing" && r.initialization(r.class(value{ref: first})).ref != 0:
			class := r.class(value{ref: first})
			s.Class, s.Holder = class.String(), w.thing(r.initialization(class).ref)
		}
	}
	return s
}
