package statemachine

import "example.com/threadlife/spec"

// A block's own locals. Unlike the parser's temporaries, these two kinds are always constant.
const (
	thrownLocal = "$thrown"
	foundPrefix = "$found."
	// heldResult keeps a call's result across a poll, which may end the block before it is assigned.
	heldResult = "$0"
)

// lowering turns a scenario's block into an operation, so that one inliner serves both.
type lowering struct {
	*Machine
	op     *operation
	source *spec.Statement
	polls  bool
	// unwind collects the jumps that leave the innermost synchronized block by an exception.
	unwind []*action
}

func (m *Machine) lower(name string, b *spec.Block) *operation {
	if op := m.blocks[b]; op != nil {
		return op
	}
	l := &lowering{Machine: m, op: &operation{name: name, block: true}}
	l.polls = m.protocol.parsed["poll"] != nil && m.scenario.Calls(spec.OpStop, spec.OpSuspend)
	l.silently(nil, action{name: thrownLocal, value: literal(spec.OK)})
	l.block(*b)
	l.source = nil
	l.poll()
	l.land(l.unwind...)
	l.silently(nil, action{verb: returnVerb, value: named(thrownLocal)})
	m.blocks[b] = l.op
	return l.op
}

func literal(v spec.Value) *spec.Expr { return &spec.Expr{Value: v} }

func named(name string) *spec.Expr { return &spec.Expr{Op: spec.Name, Name: name} }

func combine(op spec.Operator, args ...*spec.Expr) *spec.Expr { return &spec.Expr{Op: op, Args: args} }

func compare(local string, op spec.Operator, v spec.Value) *spec.Expr {
	return combine(op, named(local), literal(v))
}

// inRange is what must hold for each sum that e computes to lie in 0 to 255, or nil if it has none.
func inRange(e *spec.Expr) (all *spec.Expr) {
	require := func(holds *spec.Expr) {
		if all != nil {
			holds = combine(spec.And, all, holds)
		}
		all = holds
	}
	for i, arg := range e.Args {
		switch holds := inRange(arg); {
		case holds == nil:
		case i > 0 && e.Op == spec.And:
			require(combine(spec.Or, combine(spec.Not, e.Args[0]), holds))
		case i > 0 && e.Op == spec.Or:
			require(combine(spec.Or, e.Args[0], holds))
		default:
			require(holds)
		}
	}
	switch e.Op {
	case spec.Plus:
		require(combine(spec.LessEqual, e, literal(spec.Int(maxByte))))
	case spec.Minus:
		require(combine(spec.GreaterEqual, e, literal(spec.Int(0))))
	}
	return all
}

func (l *lowering) emit(in instruction) {
	in.source = l.source
	l.op.lines = append(l.op.lines, in)
}

func (l *lowering) markMain() { l.op.lines[len(l.op.lines)-1].main = true }

// silently emits a Jump, and returns its action so that a goto can be aimed later.
func (l *lowering) silently(only *spec.Expr, a action) *action {
	code := []action{a}
	l.emit(instruction{Line: Line{kind: jumpLine}, only: only, ways: []way{{kind: doBranch, code: code}}})
	return &code[0]
}

// land aims gotos at the next line.
func (l *lowering) land(jumps ...*action) {
	for _, jump := range jumps {
		jump.target = len(l.op.lines)
	}
}

func (l *lowering) block(b spec.Block) {
	for i := range b {
		st, top := &b[i], len(l.op.lines)
		l.block(st.Before)
		l.source = st
		l.poll()
		switch st.Kind {
		case spec.Invoke:
			l.invoke(st)
		case spec.Assign:
			l.assign(st.Dest, st.Expr, nil)
			l.markMain()
		case spec.If:
			otherwise := l.test(st.Expr)
			l.block(st.Body)
			end := l.silently(nil, action{verb: gotoVerb})
			l.land(otherwise)
			l.block(st.Else)
			l.land(end)
		case spec.While:
			end := l.test(st.Expr)
			l.block(st.Body)
			l.silently(nil, action{verb: gotoVerb, target: top})
			l.land(end)
		case spec.Synchronized:
			l.synchronized(st)
		case spec.Throw:
			l.silently(nil, action{name: thrownLocal, value: literal(spec.RuntimeException)})
			l.markMain()
			l.leaveIfThrown()
		}
	}
}

func (l *lowering) poll() {
	if l.polls {
		l.emit(instruction{Line: Line{kind: callLine, callee: "poll", into: thrownLocal}})
		l.leaveIfThrown()
	}
}

func (l *lowering) leaveIfThrown() {
	l.unwind = append(l.unwind, l.silently(compare(thrownLocal, spec.NotEqual, spec.OK), action{verb: gotoVerb}))
}

func (l *lowering) assign(dest string, value, only *spec.Expr) {
	l.emit(instruction{
		Line:    Step(spec.StepAssign, "", "The scenario reads or writes a variable, or sets a register."),
		only:    only,
		inRange: inRange(value),
		ways:    []way{{kind: doBranch, code: []action{{name: dest, value: value}}}},
	})
}

// test emits a step that goes on if the condition holds, and returns its jump for when it does not.
func (l *lowering) test(condition *spec.Expr) *action {
	code := []action{{verb: gotoVerb}}
	l.emit(instruction{
		Line:    Step(spec.StepTest, "", "The scenario tests a condition."),
		inRange: inRange(condition),
		ways:    []way{{kind: whenBranch, guard: condition}, {kind: doBranch, code: code}},
	})
	l.markMain()
	return &code[0]
}

// find waits, once in a block, for a hidden thread. It returns the condition for making the call.
func (l *lowering) find(c spec.Call) *spec.Expr {
	if t := l.scenario.Thread(c.Target); t == nil || !t.Hidden() || c.Op == spec.OpNew || l.protocol.parsed["find"] == nil {
		return nil
	}
	found := foundPrefix + c.Target
	l.emit(instruction{
		Line: Line{kind: callLine, callee: "find", on: c.Target, into: found},
		only: compare(found, spec.Equal, spec.None),
	})
	return compare(found, spec.Equal, spec.True)
}

func (l *lowering) call(c spec.Call, into string, only *spec.Expr) {
	arg := c.Arg
	if arg == "" {
		arg = spec.Int(0)
	}
	l.emit(instruction{Line: Line{kind: callLine, callee: string(c.Op), on: c.Target, into: into}, only: only, arg: literal(arg)})
}

func (l *lowering) invoke(st *spec.Statement) {
	found := l.find(st.Call)
	if found != nil && spec.IsTemporary(st.Dest) {
		l.silently(nil, action{name: st.Dest, value: literal(spec.None)})
	}
	if !l.polls || st.Dest == "" || spec.IsTemporary(st.Dest) {
		l.call(st.Call, st.Dest, found)
		l.markMain()
		return
	}
	l.call(st.Call, heldResult, found)
	l.markMain()
	l.poll()
	l.assign(st.Dest, named(heldResult), found)
}

func (l *lowering) synchronized(st *spec.Statement) {
	found := l.find(st.Call)
	l.call(st.Call, "", found)
	l.markMain()
	outer := l.unwind
	l.unwind = nil
	l.block(st.Body)
	// A thread that is suspended by now keeps the monitor.
	l.source = st
	l.poll()
	l.land(l.unwind...)
	l.unwind = outer
	l.call(spec.Call{Op: spec.OpMonitorExit, Target: st.Call.Target}, "", found)
	l.leaveIfThrown()
}
