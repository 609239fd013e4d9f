package threads

import (
	"cmp"
	"slices"
	"strconv"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
)

// A block's own locals. Unlike the parser's temporaries, the first two kinds are always constant.
const (
	thrownLocal = "$thrown"
	foundPrefix = "$found-"
	// heldResult keeps a call's result across a poll, which may end the block before it is assigned.
	heldResult = "$0"
)

// block is the lowering of one of a scenario's blocks to a procedure.
type block struct {
	*lowering
	lines        []ir.Line
	source       *spec.Statement
	polls, exits bool
	labels       int
	// unwind is where an exception goes: to the end of the innermost synchronized block.
	unwind spec.StepName
}

// procedure lowers a block, and declares its registers as its owner's.
func (l *lowering) procedure(name string, statements spec.Block, owner string) *ir.Procedure {
	p := l.program
	proc := ir.Procedure{Name: name, Stored: []string{heldResult}}
	var registers []string
	statements.Walk(func(st *spec.Statement) {
		if spec.IsTemporary(st.Dest) {
			proc.Stored = set.Add(proc.Stored, st.Dest)
		} else if slices.Contains(l.Registers, st.Dest) {
			registers = set.Add(registers, st.Dest)
		}
	})
	for _, register := range registers {
		p.Variables = append(p.Variables, ir.Variable{Name: register, Owner: owner, Initial: spec.None})
	}

	b := &block{lowering: l, polls: p.Procedures[poll] != nil && p.Needs.Procedure(poll), exits: l.MayExit()}
	b.unwind = b.newLabel()
	b.set(thrownLocal, spec.OK)
	b.statements(statements)
	b.source = nil
	b.poll()
	b.land(b.unwind)
	b.emit(ir.SilentLine(nil, ir.Action{Verb: ir.Return, Value: ir.Of(named(thrownLocal))}))
	return proc.With(b.lines)
}

func (b *block) emit(line ir.Line) {
	line.Source, line.BuiltIn = b.source, true
	b.lines = append(b.lines, line)
}

func (b *block) markMain() { b.lines[len(b.lines)-1].Main = true }

func (b *block) newLabel() spec.StepName {
	b.labels++
	return spec.StepName("$" + strconv.Itoa(b.labels))
}

func (b *block) land(label spec.StepName) { b.emit(ir.Line{Kind: ir.Label, Name: label}) }

func (b *block) jump(label spec.StepName) { b.emit(ir.SilentLine(nil, ir.Jump(label))) }

func (b *block) set(local string, v spec.Value) {
	b.emit(ir.SilentLine(nil, ir.Action{Name: local, Value: ir.Of(literal(v))}))
}

func (b *block) statements(list spec.Block) {
	for i := range list {
		st, top := &list[i], b.newLabel()
		if st.Kind == spec.While {
			b.land(top)
		}
		b.statements(st.Before)
		b.source = st
		b.poll()
		switch st.Kind {
		case spec.Invoke:
			b.invoke(st)
		case spec.Assign:
			b.assign(st.Dest, b.expr(st.Expr), nil)
			b.markMain()
		case spec.If:
			otherwise, end := b.test(st.Expr), b.newLabel()
			b.statements(st.Body)
			b.jump(end)
			b.land(otherwise)
			b.statements(st.Else)
			b.land(end)
		case spec.While:
			end := b.test(st.Expr)
			b.statements(st.Body)
			b.jump(top)
			b.land(end)
		case spec.Synchronized:
			b.synchronized(st)
		case spec.Throw:
			b.set(thrownLocal, spec.RuntimeException)
			b.markMain()
			b.leaveIfThrown()
		}
	}
}

func (b *block) poll() {
	if b.polls {
		b.emit(ir.Line{Kind: ir.Call, Callee: poll, On: ir.Self, Into: thrownLocal})
		b.leaveIfThrown()
	}
}

func (b *block) leaveIfThrown() {
	b.emit(ir.SilentLine(compare(thrownLocal, spec.NotEqual, spec.OK), ir.Jump(b.unwind)))
}

func (b *block) assign(dest string, value *spec.Expr, only *ir.Formula) {
	b.emit(ir.Line{
		Name: spec.StepAssign, Doc: "The scenario reads or writes a variable, or sets a register.",
		Only: only, InRange: ir.Of(inRange(value)),
		Ways: []ir.Way{{Kind: ir.Otherwise, Code: []ir.Action{{Name: b.name(dest), Value: ir.Of(value)}}}},
	})
}

// test emits a step that goes on if the condition holds, and returns the label for when it does not.
func (b *block) test(e *spec.Expr) spec.StepName {
	condition, otherwise := b.expr(e), b.newLabel()
	b.emit(ir.Line{
		Name: spec.StepTest, Doc: "The scenario tests a condition.", InRange: ir.Of(inRange(condition)), Main: true,
		Ways: []ir.Way{{Kind: ir.When, Guard: ir.Of(condition)}, {Kind: ir.Otherwise, Code: []ir.Action{ir.Jump(otherwise)}}},
	})
	return otherwise
}

// find waits, once in a block, for a hidden thread. It returns the condition for making the call.
func (b *block) find(c spec.Call) *ir.Formula {
	if t := b.Thread(c.Target); t == nil || !t.Hidden() || c.Op == spec.OpNew || b.program.Procedures[find] == nil {
		return nil
	}
	found := foundPrefix + c.Target
	b.emit(ir.Line{Kind: ir.Call, Callee: find, On: b.name(c.Target), Into: found, Only: compare(found, spec.Equal, spec.None)})
	return compare(found, spec.Equal, spec.True)
}

func (b *block) call(c spec.Call, into string, only *ir.Formula) {
	b.emit(ir.Line{
		Kind: ir.Call, Callee: string(c.Op), On: cmp.Or(b.name(c.Target), ir.Self), Into: b.name(into),
		Args: b.arguments(c), Only: only, Makes: c,
	})
}

func (b *block) invoke(st *spec.Statement) {
	found := b.find(st.Call)
	if found != nil && spec.IsTemporary(st.Dest) {
		b.set(st.Dest, spec.None)
	}
	// A stop, or the end of the VM, can come between a call and the store of its result.
	if !b.polls && !b.exits || st.Dest == "" || spec.IsTemporary(st.Dest) {
		b.call(st.Call, st.Dest, found)
		b.markMain()
		return
	}
	b.call(st.Call, heldResult, found)
	b.markMain()
	b.poll()
	b.assign(st.Dest, named(heldResult), found)
}

func (b *block) synchronized(st *spec.Statement) {
	found := b.find(st.Call)
	b.call(st.Call, "", found)
	b.markMain()
	outer := b.unwind
	b.unwind = b.newLabel()
	b.statements(st.Body)
	// A thread that is suspended by now keeps the monitor.
	b.source = st
	b.poll()
	b.land(b.unwind)
	b.unwind = outer
	b.call(spec.Call{Op: spec.OpMonitorExit, Target: st.Call.Target}, "", found)
	b.leaveIfThrown()
}
