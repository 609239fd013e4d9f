package code

import "example.com/threadlife/internal/java/types"

// control writes the nodes that steer a run.
func (e *emitter) control(n *types.Node, into int32) {
	switch n.Op { //nolint:exhaustive // node has dealt with the others
	case types.Seq:
		for _, part := range n.Args {
			e.node(part, into)
		}
	case types.If:
		then, otherwise, end := e.label(), e.label(), e.label()
		e.branch(n.Args[0], then, otherwise)
		e.place(then)
		e.node(n.Args[1], into)
		e.jump(end)
		e.place(otherwise)
		e.node(n.Args[2], into)
		e.place(end)
	case types.Initialize:
		e.initialize(n.Of.Class, n)
	case types.Block:
		end := e.label()
		e.blocks[n] = exit{end, e.finally}
		e.node(n.Args[0], into)
		e.place(end)
	case types.Loop:
		top := e.label()
		e.place(top)
		e.beginLine() // so that each round can be stopped at, even of an empty loop
		e.node(n.Args[0], into)
		e.add(Instruction{Op: Jump, Target: top, Node: n})
	case types.Jump:
		end := e.blocks[n.Target]
		e.leave(end.finally, Instruction{Op: Jump, Target: end.label})
	case types.Return:
		result := int32(None)
		if n.Args != nil {
			result = e.operand(n.Args[0])
		}
		e.leave(nil, Instruction{Op: Return, B: result, Node: n})
	case types.Try:
		end := e.label()
		e.guarded(n.Args[0], context{e.label(), e.finally}, int32(n.Local.Index), end)
		e.node(n.Args[1], into)
		e.place(end)
	case types.Finally:
		end, thrown := e.label(), e.register()
		e.guarded(n.Args[0], context{e.label(), &finalizer{n.Args[1], e.context}}, thrown, end)
		e.discard(n.Args[1])
		e.add(Instruction{Op: Throw, B: thrown})
		e.place(end)
		e.discard(n.Args[1])
	}
}

// guarded writes a try block that goes on at end, and then begins its handler.
func (e *emitter) guarded(body *types.Node, inside context, thrown, end int32) {
	outside := e.context
	e.context = inside
	e.discard(body)
	e.context = outside
	e.jump(end)
	e.place(inside.handler)
	e.add(Instruction{Op: Catch, A: thrown})
}

// leave runs the finalizers up to one, and then a jump or a return.
func (e *emitter) leave(upTo *finalizer, last Instruction) {
	defer func(inside context) { e.context = inside }(e.context)
	for e.finally != upTo {
		f := e.finally
		e.context = f.outside
		e.discard(f.code)
	}
	e.add(last)
}

// branch jumps by a condition. It follows && and || through, so that the paths are those by which
// Java judges whether a variable has been assigned.
func (e *emitter) branch(cond *types.Node, then, otherwise int32) {
	switch last := len(cond.Args) - 1; {
	case cond.IsConstant():
		e.jump([]int32{otherwise, then}[cond.Number])
	case cond.Op == types.Seq && last >= 0:
		for _, part := range cond.Args[:last] {
			e.discard(part)
		}
		e.branch(cond.Args[last], then, otherwise)
	case cond.Op == types.If:
		labels := []int32{e.label(), e.label()}
		e.branch(cond.Args[0], labels[0], labels[1])
		for i, label := range labels {
			e.place(label)
			e.branch(cond.Args[i+1], then, otherwise)
		}
	default:
		e.add(Instruction{Op: JumpUnless, B: e.operand(cond), Target: otherwise})
		e.free--
		e.jump(then)
	}
}
