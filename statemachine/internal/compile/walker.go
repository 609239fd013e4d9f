package compile

import (
	"cmp"
	"slices"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/internal/flat"
)

// walker follows a thread from one step to its next, and gathers the effects into a transition.
//
// Where the path depends on the state, the walker decides one way and adds that to the guard. The
// whole walk is then made again for the other way, with the decisions before it replayed.
type walker struct {
	*compiler
	cursor
	*flat.Transition
	thread *object
	// origin is the key of the cursor that it began at, and made counts the objects made since.
	origin string
	made   int

	// decisions has the way to go at each fork, and forks has the conditions met so far.
	decisions []bool
	forks     []*flat.Term
	// noNull must hold for every reference that was followed to stand for an object.
	noNull *flat.Term
	// readShared says that a field has been read, and following that one is being read through a reference.
	readShared, following bool
}

const (
	maxCallDepth = 48
	maxSilent    = 100_000
	maxForks     = 200
)

func (c *compiler) walkFrom(thread *object, at cursor, from *flat.Node) *walker {
	return &walker{
		compiler: c, cursor: cursor{slices.Clone(at.frames), slices.Clone(at.held)},
		Transition: &flat.Transition{From: from, Guard: flat.Always}, thread: thread, noNull: flat.Always,
	}
}

func (w *walker) scope() scope {
	return scope{compiler: w.compiler, t: w.top().subject, self: w.thread, walker: w}
}

// decide reports whether a condition holds on this walk.
func (w *walker) decide(condition *flat.Term) bool {
	if condition.IsConstant() || w.From == nil {
		return condition.AtStart() == spec.True
	}
	condition = flat.Truth(condition)
	if i := slices.IndexFunc(w.forks, condition.Equal); i >= 0 {
		return w.decisions[i]
	}
	if len(w.forks) == maxForks {
		flat.Refuse("it loops without taking a step")
	}
	if len(w.forks) == len(w.decisions) {
		w.decisions = append(w.decisions, true)
	}
	holds := w.decisions[len(w.forks)]
	if w.forks = append(w.forks, condition); !holds {
		condition = flat.Not(condition)
	}
	w.Guard = flat.And(w.Guard, condition)
	return holds
}

// otherDecisions is the decisions for the next walk of the same way, if one is left.
func (w *walker) otherDecisions() (decisions []bool, more bool) {
	for i, holds := range slices.Backward(w.decisions) {
		if holds {
			return append(w.decisions[:i], false), true
		}
	}
	return nil, false
}

// beginBranch and endBranch enclose a part of a formula that counts only under some condition.
func (w *walker) beginBranch() (outer *flat.Term) {
	if w != nil {
		outer, w.noNull = w.noNull, flat.Always
	}
	return outer
}

func (w *walker) endBranch(outer, condition *flat.Term, ifTrue bool) {
	switch {
	case w == nil:
	case w.noNull.IsTrue():
		w.noNull = outer
	case ifTrue:
		w.noNull = flat.And(outer, flat.Or(flat.Not(condition), w.noNull))
	default:
		w.noNull = flat.And(outer, flat.Or(condition, w.noNull))
	}
}

// settle moves past all that takes no step.
func (w *walker) settle() {
	for range maxSilent {
		if len(w.frames) == 0 {
			return
		}
		if w.top().at == len(w.top().Lines) {
			w.leave(w.result())
			continue
		}
		w.spend()
		line, s := w.top().line(), w.scope()
		w.line, w.statement = line, cmp.Or(line.Source, w.statement)
		skipped := line.Kind == ir.Label || !w.Needs.Line(line) || line.Only != nil && !w.decide(s.own(line.Only))
		if line.Main && !w.Halts {
			w.Passes = set.Add(w.Passes, flat.Pass{Source: line.Source, Skipped: skipped})
		}
		switch {
		case skipped:
			w.top().at++
		case line.Kind == ir.Silent:
			w.runLine(s, line.Ways[0].Code)
		case line.Kind == ir.Call:
			w.call(s, line)
		case !w.reenter(s, line):
			return
		}
	}
	flat.Refuse("it loops without taking a step")
}

func (w *walker) call(s scope, line *ir.Line) {
	subject := s.t
	switch {
	case line.Each != nil:
		threads := w.threads(false)
		if w.top().each == len(threads) {
			w.top().each = 0
			w.top().at++
			return
		}
		subject = threads[w.top().each]
		w.top().each++
		if s.t = subject; !w.decide(s.own(line.Each)) {
			return
		}
	case line.On != "":
		subject = s.fix(line.On, func(o *object) bool { return w.lookUp(line.Callee, o) != nil })
	}
	var args []*flat.Term
	for _, f := range line.Args {
		args = append(args, s.own(f))
	}
	if args == nil && w.top().arg != "" {
		args = append(args, flat.Constant(w.top().arg))
	}
	w.enter(line.Callee, subject, args...)
}

// lookUp finds what a call runs: one of the program's blocks, or else the procedure for the
// subject's kind, or else the one for every kind.
func (c *compiler) lookUp(name string, subject *object) *ir.Procedure {
	return cmp.Or(subject.Blocks[name], c.Blocks[name], c.Procedures[ir.Override(subject.Kind, name)], c.Procedures[name])
}

func (w *walker) enter(name string, subject *object, args ...*flat.Term) {
	proc := w.lookUp(name, subject)
	if proc == nil {
		flat.Refuse("the protocol has no operation %q, which %s needs", name, subject.Name)
	}
	block := w.Procedures[proc.Name] != proc
	if len(w.frames) > maxCallDepth || block && slices.ContainsFunc(w.frames, func(f frame) bool { return f.Procedure == proc }) {
		flat.Refuse("%s calls itself", proc.Name)
	}
	w.frames = append(w.frames, frame{Procedure: proc, block: block, subject: subject, arg: spec.None})
	for i, arg := range args {
		if i == 0 {
			w.setLocal(ir.Arg, arg)
		} else if i < len(proc.Params) {
			w.setLocal(proc.Params[i], arg)
		}
	}
}

// result is what a procedure yields if it does not say.
func (w *walker) result() *flat.Term {
	if result := w.local(ir.Result); result.Value != spec.None {
		return result
	}
	return flat.Constant(spec.OK)
}

func (w *walker) leave(result *flat.Term) {
	if w.frames = w.frames[:len(w.frames)-1]; len(w.frames) == 0 {
		return
	}
	line := w.top().line()
	if line.Makes.Op != "" {
		w.Returns = append(w.Returns, flat.Return{Source: line.Source, Call: line.Makes, Result: result})
	}
	if line.Into != "" {
		w.scope().assign(line.Into, result)
	}
	if line.Each == nil {
		w.top().at++
	}
}

// throw leaves calls up to one that catches, or one that the program made.
func (w *walker) throw(exception *flat.Term) {
	for len(w.frames) > 1 {
		caller := &w.frames[len(w.frames)-2]
		if label := caller.line().Catch; label != "" || caller.block {
			if w.leave(exception); label != "" {
				caller.at, caller.each = caller.Place(label), 0
			}
			return
		}
		w.frames = w.frames[:len(w.frames)-1]
	}
	w.frames = nil
}
