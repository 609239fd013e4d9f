package machine

import (
	"fmt"
	"slices"
	"strconv"

	"example.com/threadlife/internal/java/code"
	"example.com/threadlife/internal/java/syntax"
	"example.com/threadlife/internal/java/types"
	"example.com/threadlife/internal/java/vm"
	"example.com/threadlife/spec"
)

// native is a primitive of the library, whose Model.java says what each does. It is not done if the move ends before it.
type native func(r *run, args []value) (result value, done bool)

// natives is filled in by init, since the primitives lead back to the interpreter.
var natives map[string]native

func init() {
	natives = map[string]native{
		"Model.step":          (*run).step,
		"Model.stall":         (*run).wait,
		"Model.print":         (*run).print,
		"Model.claim":         (*run).claim,
		"Model.choose":        always(func(r *run, _ []value) value { return value{n: int64(max(0, r.choose(vm.Plain, vm.Plain)))} }),
		"Model.release":       always(func(r *run, _ []value) value { return value{n: int64(r.release)} }),
		"Model.current":       always(func(r *run, _ []value) value { return value{ref: r.self} }),
		"Model.quietly":       effect(func(r *run, _ []value) { r.quiet = true }),
		"Model.create":        effect(func(r *run, args []value) { r.create(args[0].ref, vm.Platform) }),
		"Model.createVirtual": effect(func(r *run, args []value) { r.create(args[0].ref, vm.Virtual) }),
		"Model.refuse":        effect(func(r *run, args []value) { r.refuse(r.text(args[0]).String()) }),
		"Model.grow":          effect((*run).grow),
		"Model.asserted":      effect(func(r *run, args []value) { r.fail(Assertion, args[0]) }),
		"Model.uncaught":      effect(func(r *run, args []value) { r.fail(UncaughtException, args[0]) }),
		"Model.mainFailed":    effect(func(r *run, _ []value) { r.mainFailed = true }),
		"Model.settle":        effect((*run).settle),
		"Model.cached":        always(func(r *run, args []value) value { return r.constant(r.object(args[0].ref).class, r.number(args[0])) }),
		"Model.classOf": always(func(r *run, args []value) value {
			return r.constant(r.program.Class, int64(r.object(args[0].ref).class.ID))
		}),
		"Model.nameOf":     always((*run).nameOf),
		"Model.blank":      always((*run).blank),
		"Model.move":       (*run).moveElement,
		"Model.length":     always(func(r *run, args []value) value { return value{n: int64(len(r.object(args[0].ref).fields))} }),
		"Model.unknown":    always(func(r *run, _ []value) value { return r.literal(unknown) }),
		"Model.join":       always(func(r *run, args []value) value { return r.newString(r.text(args[0]) + r.text(args[1])) }),
		"Model.ofChar":     always(func(r *run, args []value) value { return r.newString(syntax.Char(uint16(args[0].n))) }),
		"Model.ofNumber":   always((*run).ofNumber),
		"Model.textLength": always(func(r *run, args []value) value { return value{n: int64(r.knownText(args[0]).Len())} }),
		"Model.charAt":     always(func(r *run, args []value) value { return value{n: int64(r.text(args[0]).At(int(args[1].n)))} }),
		"Model.slice": always(func(r *run, args []value) value {
			return r.newString(r.text(args[0]).Slice(int(args[1].n), int(args[2].n)))
		}),
		"Model.sameText": always(func(r *run, args []value) value {
			return value{n: types.Truth(r.knownText(args[0]) == r.knownText(args[1]))}
		}),
	}
}

func always(f func(*run, []value) value) native {
	return func(r *run, args []value) (value, bool) { return f(r, args), true }
}

func effect(f func(*run, []value)) native {
	return func(r *run, args []value) (value, bool) { f(r, args); return value{}, true }
}

func (r *run) me() *thread { return r.heap[r.self].thread }

func (r *run) step([]value) (value, bool) {
	name := ""
	if r.walk != nil {
		name = stepName(r.me())
	}
	return value{}, r.point(name)
}

// wait gives 1 for a timeout and 2 for a spurious wake-up, where the caller allows those.
func (r *run) wait(args []value) (value, bool) {
	r.causes = r.causes[:0]
	for i, cause := range []vm.Cause{vm.Timeout, vm.Spurious} {
		if args[i].n != 0 {
			r.causes = append(r.causes, cause)
		}
	}
	if i := r.choose(r.causes...); i >= 0 {
		return value{n: int64(r.causes[i]-vm.Timeout) + 1}, true
	}
	return value{}, false
}

func (r *run) print(args []value) (value, bool) {
	if r.Outputs && args[1].n != 0 {
		if !r.point("") {
			return value{}, false
		}
		r.printed = r.afterPrinting(r.printed, r.textID(r.knownText(args[0])))
		if int(r.prints[r.printed].count) > r.Length {
			r.outgrow(fmt.Sprintf("a run prints more than %d times", r.Length), "--max-length")
		}
	}
	if r.walk != nil {
		r.walk.add(Event{Kind: Print, Text: spell(r.text(args[0]))})
	}
	return value{}, true
}

func (r *run) grow(args []value) {
	if int(args[0].n) > r.Length {
		r.outgrow(fmt.Sprintf("a collection has more than %d items", r.Length), "--max-length")
	}
}

func (r *run) fail(invariant spec.InvariantName, exception value) {
	var e Event
	if r.walk != nil {
		e.Value = r.walk.datum(exception, nil)
	}
	r.breaks(invariant, e)
}

func (r *run) number(object value) int64 { return r.object(object.ref).fields[0].n }

func (r *run) class(object value) *code.Class { return r.program.Classes[r.number(object)] }

// claim gives 0 if the caller is now to initialize the class, and else how that has ended.
func (r *run) claim(args []value) (value, bool) {
	class := r.class(args[0])
	if !r.point("") {
		return value{}, false
	}
	state := r.initialization(class)
	if state.ref != 0 {
		r.stall()
	} else if state.n == uninitialized {
		r.setInitialization(class, value{ref: r.self})
	}
	return value{n: state.n}, true
}

func (r *run) settle(args []value) {
	r.setInitialization(r.class(args[0]), value{n: erroneous - args[1].n})
}

func (r *run) nameOf(args []value) value {
	class, simple := r.class(args[0]), args[1].n != 0
	switch {
	case class.Kind != types.Object || class.Class.Lambda || !simple && class.Class.BinaryName() == "":
		return r.literal(unknown)
	case simple:
		return r.literal(syntax.TextOf(class.Class.Name))
	}
	return r.literal(syntax.TextOf(class.Class.BinaryName()))
}

func (r *run) blank(args []value) value {
	return r.newArray(r.me(), r.object(args[0].ref).class, args[1].n)
}

// moveElement copies one element between two arrays of one class, as plain accesses that are never steps.
func (r *run) moveElement(args []value) (value, bool) {
	from, to := access{args[0].ref, int32(args[1].n), false}, access{args[2].ref, int32(args[3].n), true}
	in := r.me().top().instruction()
	ordered := len(r.ordered) > 0 && r.ordered[r.variable(in, from.object)]
	if ordered && !r.point("") {
		return value{}, false
	}
	r.edit(to.object).fields[to.index] = r.object(from.object).fields[from.index]
	for _, a := range []access{from, to} {
		if a.object < young && !ordered && !r.over {
			if r.walk != nil {
				r.walk.access(in, a, true, false)
			}
			r.checkRace(r.me(), in, a)
		}
	}
	return value{}, true
}

// unknown stands in a string for what only a real JVM could say, such as an identity hash code. U+FFFF is no character.
var unknown = syntax.Char(0xFFFF)

func (r *run) text(s value) syntax.Text {
	if s.ref == 0 {
		return syntax.TextOf("null")
	}
	return r.texts[r.number(s)]
}

// knownText is for a use that depends on every char.
func (r *run) knownText(s value) syntax.Text {
	text := r.text(s)
	for i := range text.Len() {
		if text.Slice(i, i+1) == unknown {
			r.refuse(fmt.Sprintf("the string %q has a part that differs between JVMs or between runs, such as a hash code or a message of the JDK's, "+
				"so its text is outside the subset; use a text of your own", spell(text)))
			break
		}
	}
	return text
}

// spell shows an unknown part as an ellipsis.
func spell(text syntax.Text) string {
	runes := []rune(text.String())
	for i := slices.Index(runes, 0xFFFF); i >= 0; i = slices.Index(runes, 0xFFFF) {
		runes[i] = '…'
	}
	return string(runes)
}

func (r *run) newString(text syntax.Text) value {
	if text.Len() > maxString {
		r.outgrow(fmt.Sprintf("a string has more than %d chars, which is the most that can be searched", maxString), "")
	}
	s := r.allocate(r.program.String, 1, r.origin(r.me()))
	r.object(s.ref).fields[0].n = r.textID(text)
	return s
}

func (r *run) ofNumber(args []value) value {
	return r.newString(syntax.TextOf(strconv.FormatInt(args[0].n, 10)))
}
