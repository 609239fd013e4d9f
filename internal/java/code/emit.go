package code

import (
	"example.com/threadlife/internal/java/syntax"
	"example.com/threadlife/internal/java/types"
)

// MaxInstructions bounds the size of one method.
const MaxInstructions = 30_000

// emitter writes the code of one method.
type emitter struct {
	*linker
	m  *Method
	at syntax.Pos
	// free is the first register that is not in use.
	free int32
	// labels has the place of each label. Instructions name labels until the method is complete.
	labels []int32
	lines
	context
	blocks map[*types.Node]exit
}

// context is what surrounds an instruction.
type context struct {
	handler int32
	finally *finalizer
}

type finalizer struct {
	code    *types.Node
	outside context
}

// exit is the end of a block, and the innermost finalizer around it.
type exit struct {
	label   int32
	finally *finalizer
}

func (l *linker) emit(m *Method) {
	body := m.Body()
	e := &emitter{linker: l, m: m, at: m.At, free: int32(len(m.Locals)), context: context{handler: None}, blocks: map[*types.Node]exit{}, lines: lines{from: map[int32]int32{}}}
	e.discard(body)
	e.add(Instruction{Op: fallOff, Node: &types.Node{At: e.at}})
	if len(m.Code) > MaxInstructions {
		l.source.Complain(m.At, "code too large: a method may have %d instructions; split it", MaxInstructions)
		return
	}
	for i := range m.Code {
		in := &m.Code[i]
		if in.Op == Jump || in.Op == JumpUnless {
			in.Target = e.labels[in.Target]
		}
		if in.Handler != None {
			in.Handler = e.labels[in.Handler]
		}
	}
}

func (e *emitter) add(in Instruction) {
	if in.Node != nil && in.Node.At.Line != 0 {
		e.at, e.placed = in.Node.At, true
	}
	if in.Handler = e.handler; e.m.Written {
		in.Line = e.at.Line
		e.markLine(in)
	}
	e.m.Code = append(e.m.Code, in)
}

func (e *emitter) label() int32 {
	e.labels = append(e.labels, None)
	return int32(len(e.labels) - 1)
}

func (e *emitter) place(label int32) {
	e.labels[label] = int32(len(e.m.Code))
	e.arrive(label)
}

func (e *emitter) jump(label int32) { e.add(Instruction{Op: Jump, Target: label}) }

func (e *emitter) register() int32 {
	e.free++
	e.m.Registers = max(e.m.Registers, int(e.free))
	return e.free - 1
}

// operand computes a node into a new register, which stays in use until the node around it is done.
func (e *emitter) operand(n *types.Node) int32 {
	r := e.register()
	e.node(n, r)
	return r
}

func (e *emitter) discard(n *types.Node) {
	e.operand(n)
	e.free--
}

// node computes a node into a register.
func (e *emitter) node(n *types.Node, into int32) {
	if len(e.m.Code) > MaxInstructions {
		return
	}
	defer func(free int32) { e.free = free }(e.free)
	if n.At.Line != 0 {
		e.at, e.placed = n.At, true
	}
	in := Instruction{A: into, B: None, C: None, Node: n}
	switch n.Op {
	case types.Number:
		in.Op, in.Number = Set, n.Number
	case types.String:
		in.Op = Literal
	case types.ClassOf:
		in.Op, in.Class = Literal, e.class(n.Of)
	case types.Load:
		in.Op, in.B = Move, int32(n.Local.Index)
	case types.Get:
		in.Op, in.B, in.Field = Get, e.owner(n), e.field(n)
	case types.Element:
		in.Op, in.B, in.C = Load, e.operand(n.Args[0]), e.operand(n.Args[1])
	case types.Length:
		in.Op, in.B = Length, e.operand(n.Args[0])
	case types.Store:
		e.store(&in, n.Args[0], n.Args[1])
	case types.Compute:
		in.Op, in.B, in.C = Compute, e.operand(n.Args[0]), e.operand(n.Args[1])
	case types.Call, types.Dispatch:
		e.call(&in, n)
	case types.Allocate:
		e.initialize(n.Type.Class, n)
		in.Op, in.Class = New, e.instantiate(e.class(n.Type))
	case types.NewArray:
		in.Op, in.B, in.Class = NewArray, e.operand(n.Args[0]), e.class(n.Type)
	case types.Cast:
		e.node(n.Args[0], into)
		in.Op, in.B, in.Class = Cast, into, e.class(n.Type)
	case types.InstanceOf:
		in.Op, in.B, in.Class = InstanceOf, e.operand(n.Args[0]), e.class(n.Of)
	case types.Throw:
		in.Op, in.B = Throw, e.operand(n.Args[0])
	case types.Enter:
		in.Op, in.B = Enter, e.operand(n.Args[0])
	case types.Exit:
		in.Op, in.B = Exit, e.operand(n.Args[0])
	case types.Seq, types.If, types.Initialize, types.Block, types.Loop, types.Jump, types.Return, types.Try, types.Finally:
		e.control(n, into)
		return
	}
	e.add(in)
}

func (e *emitter) owner(get *types.Node) int32 {
	if get.Args == nil {
		return None
	}
	return e.operand(get.Args[0])
}

// field comes after an access's operands, since that is when Java initializes a static field's class.
func (e *emitter) field(get *types.Node) *Field {
	if e.class(get.Field.Class.Type); get.Args == nil {
		e.initialize(get.Field.Class, get)
	}
	return e.fields[get.Field]
}

func (e *emitter) store(in *Instruction, place, value *types.Node) {
	switch result := in.A; place.Op { //nolint:exhaustive // there are only three kinds of place
	case types.Element:
		in.Op, in.B, in.C = Store, e.operand(place.Args[0]), e.operand(place.Args[1])
		e.node(value, result)
	case types.Get:
		in.Op, in.B, in.C = Put, e.owner(place), result
		e.node(value, result)
		in.Field = e.field(place)
	default:
		e.node(value, result)
		if in.Op, in.A, in.B = Move, int32(place.Local.Index), result; place.Local.Name != "" && e.m.Written {
			in.Op = Bind
		}
	}
}

func (e *emitter) call(in *Instruction, n *types.Node) {
	in.B, in.C = e.free, int32(len(n.Args))
	for _, arg := range n.Args {
		e.operand(arg)
	}
	if n.Op == types.Dispatch {
		in.Op, in.Number = Dispatch, int64(e.selector(n.Method, n.Of))
		return
	}
	if in.Op, in.Method = Call, e.method(n.Method); n.Method.Has(syntax.Static) {
		e.initialize(n.Method.Class, n)
	}
}

// initialize makes sure of a user's class. The library's are initialized before a run begins.
func (e *emitter) initialize(class *types.Class, use *types.Node) {
	if c := e.initialized(class); c.Initializer != nil && !class.Library && (class != e.m.Class || !e.m.Has(syntax.Static)) {
		e.add(Instruction{Op: Initialize, Class: c, Node: use})
	}
}
