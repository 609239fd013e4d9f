package machine

import (
	"slices"
	"strconv"
	"strings"

	"example.com/threadlife/internal/java/code"
	"example.com/threadlife/internal/java/syntax"
	"example.com/threadlife/internal/java/types"
	"example.com/threadlife/internal/java/vm"
	"example.com/threadlife/spec"
)

// EventKind says which fields of an [Event] count.
type EventKind uint8

// The kinds of event.
const (
	Turn    EventKind = iota // A move begins. Text names a step of the library's.
	Ask                      // A call into the VM begins, or else the end of the thread.
	Step                     // The protocol takes the step Text, which stands for Detail. Owner is a thread that it picks.
	Read                     // Value is read from the variable Text of Owner, which is nil for a static.
	Write                    // Value is written likewise.
	Bind                     // Value is given to the local Text.
	Call                     // The user's code calls the method Text, and spells that as Detail.
	Result                   // The library's method gives Value to the user's code.
	Enter                    // The user's method Text begins.
	Leave                    // It is about to return.
	Lock                     // The thread is about to enter the monitor of Owner.
	Locked                   // It has entered it.
	Unlock                   // It is about to exit it.
	Print                    // It prints Text.
	Throw                    // It throws Value.
	Create                   // It makes the thread Owner.
	Excuse                   // It goes on only because of Cause.
	Failure                  // It breaks the invariant Text: with the exception Value, or in a race with the thread Owner.
)

// Event is something that a thread does.
type Event struct {
	Kind          EventKind
	Thread, Owner *Thing
	// Line is that of the user's innermost frame, or 0. Inside names the library's method that this frame is in.
	Line         int32
	Inside       string
	Text, Detail string
	Value        Datum
	Cause        vm.Cause
	// Choice names the way in which a step is taken, if the protocol does.
	Choice spec.Choice
	// Ordered marks an access that is a step, and Fresh one to an object that only this thread can have.
	// Direct marks a call that the library makes of the user's code.
	Ordered, Fresh, Direct bool
	// Implied marks the locking and the end of a synchronized method, and Again that of a monitor which the thread holds more than once.
	// Waits marks a step that can block.
	Implied, Again, Waits bool
}

// Thing is an object, for as long as a walk lasts.
type Thing struct {
	Class *code.Class
	// Text spells a string, a box, a Class or an enum's constant. For a thread it is its name, and for an exception its message.
	Text string
	// Number counts threads in the order in which they were made, from the launcher's 0.
	Number int
	// Stack is where an exception was made, and Cause is its cause.
	Stack []Place
	Cause *Thing
	// Plain says that Text is all there is to say of it.
	Plain bool
}

// Datum is a value: a thing, or else a number or null as Java spells it.
type Datum struct {
	Thing *Thing
	Text  string
}

// Place is a frame of a stack. Line is 0 in the library.
type Place struct {
	Method string
	Line   int32
}

func (w *Walk) add(e Event) {
	r := &w.run
	t := r.me()
	if e.Thread = w.thing(r.self); t.userFrame() != nil {
		e.Line = t.userFrame().instruction().Line
	}
	e.Inside = inside(t)
	w.Events = append(w.Events, e)
}

// inside names the first method of the library's above the user's innermost frame.
func inside(t *thread) (name string) {
	for _, f := range slices.Backward(t.frames) {
		if f.method.Written {
			break
		}
		if f.method.Class.Library && f.method.Name != "main" {
			name = f.method.String()
		}
	}
	return name
}

// stepName names the innermost method that the JDK's class has too.
func stepName(t *thread) string {
	for _, f := range slices.Backward(t.frames) {
		if f.method.Has(syntax.Public) && !f.method.Class.Lambda {
			return f.method.String()
		}
	}
	return ""
}

func waits(step *vm.Step) bool { return step.Await != nil || step.Acquires != "" }

func (w *Walk) step(step *vm.Step, option vm.Option) {
	e := Event{Kind: Step, Text: string(step.Name), Detail: step.Function, Waits: waits(step), Choice: option.Choice}
	if option.Picked != vm.None {
		e.Owner = w.thing(ref(option.Picked.Ref()))
	}
	w.add(e)
}

func (w *Walk) access(in *code.Instruction, a access, plain, ordered bool) {
	r := &w.run
	o := r.object(a.object)
	e := Event{Kind: Read, Ordered: ordered, Fresh: a.object >= young, Text: "[" + strconv.Itoa(int(a.index)) + "]"}
	kind := o.class.Type.Elem
	if in.Field != nil {
		e.Text, kind = in.Field.Name, in.Field.Type
	}
	isAtomic := in.Field != nil && strings.HasPrefix(in.Field.Class.Name, "Atomic")
	if shown := a.writes && (isAtomic || r.me().top().method.Written); !plain && !ordered && !shown {
		return
	}
	if a.writes {
		e.Kind = Write
	}
	if a.object >= r.staticSlots {
		e.Owner = w.thing(a.object)
	} else {
		e.Detail = o.class.Class.String()
	}
	e.Value = w.datum(o.fields[a.index], kind)
	w.add(e)
}

func (w *Walk) monitor(kind EventKind, object ref) {
	t := w.run.me()
	f := t.top()
	// A synchronized method keeps its monitor in its last local.
	implied := f.method.Has(syntax.Synchronized) && f.pc > 0 && int(f.method.Code[f.pc-1].B) == len(f.method.Locals)-1
	depth := t.Depth(object.word())
	w.add(Event{Kind: kind, Owner: w.thing(object), Implied: implied, Again: depth > 1 || depth == 1 && kind == Lock})
}

func (w *Walk) calling(t *thread, m *code.Method) {
	if f := t.top(); f.method.Written && f.instruction().Node.Source != "" {
		w.add(Event{Kind: Call, Text: m.Name, Detail: f.instruction().Node.Source})
	}
}

// gateName is what a class file calls a method, or is empty if the two may not match.
func gateName(m *code.Method) string {
	switch {
	case !m.Written || m.Name[0] == '<':
		return ""
	case m.Class.Lambda:
		return "lambda"
	}
	return m.Name
}

func (t *thread) isDirect() bool {
	return len(t.frames) > 1 && !t.frames[len(t.frames)-2].method.Written
}

func (w *Walk) entered(t *thread) {
	m, base := t.top().method, t.top().base
	if name := gateName(m); name != "" {
		w.add(Event{Kind: Enter, Text: name, Direct: t.isDirect()})
	}
	if m.Name == syntax.Constructor && m.Class.Library && m.Class.Name == "Throwable" {
		w.thing(t.registers[base].ref).Stack = t.stack(true)
	}
}

func (w *Walk) leaving(t *thread, result value) {
	m := t.top().method
	if name := gateName(m); name != "" {
		w.add(Event{Kind: Leave, Text: name, Implied: m.Has(syntax.Synchronized)})
	}
	if last := len(t.frames) - 2; !m.Written && last >= 0 && t.frames[last].method.Written && t.frames[last].instruction().Node.Source != "" {
		e := Event{Kind: Result, Text: m.Name}
		if kind := t.frames[last].instruction().Node.Type; kind.Kind != types.Void {
			e.Value = w.datum(result, kind)
		}
		w.add(e)
	}
}

// stack lists a thread's frames as Java would, from the innermost. Of the library it has only
// the methods that the user's code has called. An exception's stack leaves out its own constructors.
func (t *thread) stack(ofException bool) (places []Place) {
	frames := t.frames
	for ofException && len(frames) > 0 && frames[len(frames)-1].method.Name == syntax.Constructor && frames[len(frames)-1].method.Class.IsThrowable() {
		frames = frames[:len(frames)-1]
	}
	for i, f := range slices.Backward(frames) {
		switch m := f.method; {
		case m.Written && m.Class.Lambda:
			places = append(places, Place{m.Class.Outer.String() + ".lambda", f.instruction().Line})
		case m.Written:
			places = append(places, Place{m.String(), f.instruction().Line})
		case i > 0 && frames[i-1].method.Written && m.Has(syntax.Public):
			places = append(places, Place{Method: m.String()})
		}
	}
	return places
}
