package machine

import (
	"fmt"

	"example.com/threadlife/internal/java/code"
	"example.com/threadlife/internal/java/syntax"
	"example.com/threadlife/internal/java/types"
	"example.com/threadlife/internal/java/vm"
)

const (
	// maxRounds ends a move that loops without a step, so that the search sees whether the loop is endless.
	maxRounds = 4096
	maxFrames = 200
	// maxCalls ends a move whose calls fan out with no loop, at which it could stop.
	maxCalls            = 10_000_000
	maxArray, maxString = 1 << 16, 1 << 14
)

// interpret runs a thread's Java code. It reports whether that has ended, or else has stopped before a step.
func (r *run) interpret() (ended bool) {
	t := r.edit(r.self).thread
	for len(t.frames) > 0 {
		if r.over || !r.execute(t) {
			return false
		}
	}
	return true
}

// execute runs the top frame until another takes its place, and reports whether the move goes on.
func (r *run) execute(t *thread) bool {
	f := t.top()
	instructions := f.method.Code
	for reg := t.registers[f.base:]; !r.over; f.pc++ {
		switch in := &instructions[f.pc]; in.Op {
		case code.Set:
			reg[in.A] = value{n: in.Number}
		case code.Literal:
			reg[in.A] = r.literalOf(in)
		case code.Move:
			reg[in.A] = reg[in.B]
		case code.Line:
			if r.Slow && !r.point("") {
				return false
			}
			r.passPause()
		case code.Bind:
			reg[in.A] = reg[in.B]
			r.bound(in, reg[in.A])
		case code.Compute:
			a, b, op := reg[in.B], reg[in.C], in.Node.Operator
			if op.Throws(b.n) {
				return r.raise(t, "Model.divisionByZero")
			}
			reg[in.A] = value{n: op.Apply(in.Node.Type.Kind, a.n+int64(a.ref), b.n+int64(b.ref))}
		case code.Jump:
			if in.Target <= f.pc && f.method.Written && !r.round() {
				return false
			}
			f.pc = in.Target - 1
		case code.JumpUnless:
			if reg[in.B].n == 0 {
				f.pc = in.Target - 1
			}
		case code.New:
			reg[in.A] = r.allocate(in.Class, len(in.Class.Fields), r.origin(t))
		case code.NewArray:
			if size := reg[in.B]; size.n < 0 {
				return r.raise(t, "Model.badSize", size)
			}
			reg[in.A] = r.newArray(t, in.Class, reg[in.B].n)
		case code.Cast:
			if at := reg[in.B].ref; at != 0 && !r.is(at, in.Class) {
				return r.raise(t, "Model.badCast")
			}
		case code.InstanceOf:
			reg[in.A] = value{n: types.Truth(reg[in.B].ref != 0 && r.is(reg[in.B].ref, in.Class))}
		case code.Initialize:
			if !r.isInitialized(in.Class) {
				return r.push(t, in.Class.Initializer, nil)
			}
			f.staysOnLine()
		case code.Call:
			return r.call(t, in.Method, reg[in.B:][:in.C])
		case code.Return:
			return r.leave(t, in, reg)
		case code.Catch: // throw goes past it
		case code.Get, code.Put, code.Load, code.Store, code.Length, code.Dispatch, code.Enter, code.Exit, code.Throw:
			if in.B != code.None && reg[in.B].ref == 0 {
				return r.raise(t, "Model.nullPointer")
			}
			return r.useObject(t, in, reg)
		}
	}
	return false
}

// useObject runs an instruction whose object is not null.
func (r *run) useObject(t *thread, in *code.Instruction, reg []value) bool {
	switch in.Op { //nolint:exhaustive // execute has dealt with the others
	case code.Get, code.Put:
		return r.accessField(t, in, reg)
	case code.Load, code.Store:
		return r.accessElement(t, in, reg)
	case code.Length:
		reg[in.A] = value{n: int64(len(r.object(reg[in.B].ref).fields))}
		t.top().pc++
		return true
	case code.Dispatch:
		class := r.object(reg[in.B].ref).class
		if class.Kind == types.Array {
			class = r.program.Object
		}
		if m := class.Methods[in.Number]; m != nil {
			return r.call(t, m, reg[in.B:][:in.C])
		}
		return r.raise(t, "Model.badCast")
	case code.Throw:
		if r.walk != nil && in.Node != nil && in.Node.At.Line != 0 {
			r.walk.add(Event{Kind: Throw, Value: r.walk.datum(reg[in.B], nil)})
		}
		return r.throw(t, reg[in.B])
	}
	kind, call := Lock, r.enter
	if in.Op == code.Exit {
		kind, call = Unlock, r.exit
	}
	if r.walk != nil {
		r.walk.monitor(kind, reg[in.B].ref)
	}
	return r.callVM(call, reg[in.B].ref, vm.Number(0))
}

// round counts one round of a loop, and reports whether the move goes on.
func (r *run) round() bool {
	r.rounds++
	if r.moved && r.rounds < maxRounds {
		return true
	}
	goesOn := r.point("")
	if goesOn {
		r.forgetPause() // a slow machine stops at the loop's line instead
	}
	return goesOn
}

func (r *run) origin(t *thread) origin {
	// What the library makes for the user is told apart by the user's instruction.
	f := t.userFrame()
	if f == nil {
		f = t.top()
	}
	return origin{r.self, int32(f.method.ID)<<16 + int32(t.top().method.ID), f.pc<<16 + t.top().pc}
}

func (r *run) newArray(t *thread, class *code.Class, size int64) value {
	if size > maxArray {
		r.outgrow(fmt.Sprintf("an array has more than %d elements, which is the most that can be searched", maxArray), "")
		return value{}
	}
	return r.allocate(class, int(size), r.origin(t))
}

func (r *run) literalOf(in *code.Instruction) value {
	if in.Class != nil {
		return r.constant(r.program.Class, int64(in.Class.ID))
	}
	v, known := r.literals[in]
	if !known {
		v = r.literal(in.Node.Text)
		r.literals[in] = v
	}
	return v
}

func (r *run) literal(text syntax.Text) value { return r.constant(r.program.String, r.textID(text)) }

func (r *run) is(at ref, class *code.Class) bool {
	pair := [2]*code.Class{r.object(at).class, class}
	if pair[0] == class || class == r.program.Object {
		return true
	}
	is, known := r.subtypes[pair]
	if !known {
		is = pair[0].Extends(class.Type)
		r.subtypes[pair] = is
	}
	return is
}

func (r *run) call(t *thread, m *code.Method, args []value) bool {
	if !m.Has(syntax.Static) && args[0].ref == 0 {
		return r.raise(t, "Model.nullPointer")
	}
	if r.walk != nil {
		r.walk.calling(t, m)
	}
	if r.calls[m.ID] != nil {
		return r.callNative(m, args)
	}
	native := r.natives[m.ID]
	if native == nil {
		return r.push(t, m, args)
	}
	result, done := native(r, args)
	if done {
		f := t.top()
		t.registers[f.base+f.instruction().A] = result
		f.pc++
	}
	return done
}

func (r *run) push(t *thread, m *code.Method, args []value) bool {
	if len(t.frames) == maxFrames {
		r.refuse("recursion is outside the subset, and the calls here nest without end; write a loop")
	}
	if r.called++; r.called == maxCalls {
		r.outgrow("a thread makes ten million calls between two steps, which is the most that can be searched", "")
	}
	base := len(t.registers)
	t.registers = append(append(t.registers, args...), make([]value, m.Registers-len(args))...)
	if t.frames = append(t.frames, frame{m, 0, int32(base)}); r.walk != nil {
		r.walk.entered(t)
	}
	return true
}

// raise calls one of the library's methods that throw.
func (r *run) raise(t *thread, root string, args ...value) bool {
	return r.push(t, r.program.Roots[root], args)
}

func (t *thread) pop() {
	t.registers, t.frames = t.registers[:t.top().base], t.frames[:len(t.frames)-1]
}

func (r *run) leave(t *thread, in *code.Instruction, reg []value) bool {
	var result value
	if in.B != code.None {
		result = reg[in.B]
	}
	if r.walk != nil {
		r.walk.leaving(t, result)
	}
	inLibrary := t.top().method.Class.Library
	if t.pop(); len(t.frames) > 0 {
		f := t.top()
		if caller := f.instruction(); caller.Op != code.Initialize {
			t.registers[f.base+caller.A] = result
		}
		if inLibrary {
			f.staysOnLine()
		}
		f.pc++
	}
	return true
}

func (r *run) throw(t *thread, exception value) bool {
	for ; len(t.frames) > 0; t.pop() {
		if f := t.top(); f.instruction().Handler != code.None {
			f.pc = f.instruction().Handler
			t.registers[f.base+f.instruction().A] = exception
			f.pc++
			break
		}
	}
	return true
}
