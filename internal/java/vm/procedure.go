package vm

import (
	"slices"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/spec"
)

// maxLocals is more than any built-in procedure has. A frame has room for that many.
const maxLocals = 8

// The locals that every procedure has.
const (
	argLocal = iota
	resultLocal
)

type procedure struct {
	*ir.Procedure
	id     Word
	locals []string
	lines  []*Step
}

// Step is a compiled line. Outside this package only those that are steps show.
type Step struct {
	*ir.Line
	// Watched says that the program could notice this very step, and not just the call that it is part of.
	Watched bool

	skipped, body bool
	only, await   formula
	lock          func(*Turn) lock
	contended     *Call
	ways          []way
	callee        *Call
	on            formula
	args          []formula
	into          func(*Turn, Word)
}

type way struct {
	*ir.Way
	cause Cause
	guard formula
	code  action
}

// action runs some code, and reports whether that has moved the thread to another line.
type action func(*Turn) (left bool)

// Cause is why a way is taken.
type Cause uint8

// The causes. No fair run takes a Late way for ever, and none has to take one of the last two.
const (
	Plain Cause = iota
	Late
	Timeout
	Spurious
	Fault
)

// Excuse is the word that reports and pages have for a cause. It is empty for those that need none.
func (c Cause) Excuse() spec.Choice {
	return [...]spec.Choice{Timeout: spec.Timeout, Spurious: "spurious", Fault: spec.Fault}[c]
}

// budgets has the fields that let a thread have a fault once. A Java program has one budget for
// all of its threads, which the machine keeps, so these fields always read true.
var budgets = map[string]Cause{"spuriousFault": Spurious, "createFault": Fault}

func (p *procedure) local(name string) int {
	if len(p.Params) > 0 && name == p.Params[0] {
		return argLocal
	}
	if !slices.Contains(p.locals, name) {
		p.locals = append(p.locals, name)
	}
	return min(slices.Index(p.locals, name), maxLocals-1)
}

func (r *Runtime) procedure(form *ir.Procedure) *procedure {
	p := &procedure{Procedure: form, id: Word(len(r.procedures)), locals: []string{ir.Arg, ir.Result}}
	r.procedures = append(r.procedures, p)
	for i := range form.Lines {
		p.lines = append(p.lines, scope{Runtime: r, in: p}.line(&form.Lines[i]))
	}
	if len(p.locals) > maxLocals {
		r.refuse("%s has more than %d locals", form.Name, maxLocals-2)
	}
	return p
}

func (s scope) line(l *ir.Line) *Step {
	// The library calls a thread's handlers itself, inside the body.
	handler := l.Callee != "body" && slices.Contains(s.form.Host.Blocks, l.Callee)
	step := &Step{Line: l, skipped: l.Kind == ir.Label || handler || !s.needs.Line(l), body: l.Callee == "body"}
	if step.skipped {
		return step
	}
	step.only, step.await = s.formula(l.Only), s.formula(l.Await)
	if l.Lock() != "" {
		step.lock, step.Watched = s.lock(l.Lock()), s.watched[string(l.Releases.Declared())]
		// A step with ways of its own says what to do instead.
		if contended := s.form.Lock(l.Lock()).Contended; l.Acquires != "" && contended != "" && l.Ways == nil {
			step.contended = s.Call(contended)
		}
	}
	for i := range l.Ways {
		w := &l.Ways[i]
		step.ways = append(step.ways, way{w, s.cause(w), s.formula(w.Guard), s.code(w.Code)})
		s.form.WalkAll(w.Code, func(a *ir.Action) {
			_, stored := a.Stores()
			step.Watched = step.Watched || s.watched[stored] || a.Verb == ir.Halt
		})
	}
	if l.Kind == ir.Call {
		s.call(step)
	}
	return step
}

func (s scope) call(step *Step) {
	if step.Each != nil {
		s.refuse("%s is called for each thread", step.Callee)
	}
	if step.on = s.word(ir.Subject); step.On != "" {
		step.on = s.path(step.On)
	}
	for _, arg := range step.Args {
		step.args = append(step.args, s.formula(arg))
	}
	if step.Into != "" {
		step.into = s.place(step.Into)
	}
	if !step.body {
		step.callee = s.Call(step.Callee)
	}
}

func (s scope) cause(w *ir.Way) Cause {
	cause := map[spec.Choice]Cause{"late": Late, "timeout": Timeout, "fault": Fault}[w.Choice]
	if cause == Fault {
		s.form.WalkFields(w.Guard, func(field string) {
			if budgets[field] == Spurious {
				cause = Spurious
			}
		})
	}
	return cause
}

func (s scope) code(code []ir.Action) action {
	var actions []action
	for i := range code {
		actions = append(actions, s.action(&code[i]))
	}
	return func(x *Turn) bool {
		for _, act := range actions {
			if act(x) {
				return true
			}
		}
		return false
	}
}

func (s scope) action(a *ir.Action) action {
	value := s.formula(a.Value)
	switch a.Verb {
	case ir.Assign:
		store := s.place(a.Name)
		return func(x *Turn) bool { store(x, value(x)); return false }
	case ir.If:
		then, otherwise := s.code(a.Then), s.code(a.Else)
		return func(x *Turn) bool {
			if value(x) == True {
				return then(x)
			}
			return otherwise(x)
		}
	case ir.Use:
		return s.fragment(s.form.Fragments[a.Callee], a.Args)
	case ir.Goto:
		to := Word(s.in.Place(spec.StepName(a.Name)))
		return func(x *Turn) bool { x.me.top().at = to; return true }
	case ir.Return:
		if a.Value == nil {
			value = (*Turn).result
		}
		return func(x *Turn) bool { x.leave(value(x)); return true }
	case ir.Throw:
		return func(x *Turn) bool { x.throw(value(x)); return true }
	case ir.Halt:
		return func(x *Turn) bool { x.Halted = true; return true }
	case ir.New:
		s.refuse("it has records")
	case ir.Touch:
	}
	return func(*Turn) bool { return false }
}

func (s scope) fragment(f *ir.Fragment, args []*ir.Formula) action {
	inside := s
	inside.params = map[string]int{}
	var steps []action
	for i, param := range f.Params {
		slot, value := s.newScratch(), s.formula(args[i])
		inside.params[param] = slot
		steps = append(steps, func(x *Turn) bool { x.scratch[slot] = value(x); return false })
	}
	steps = append(steps, inside.code(f.Code))
	return func(x *Turn) bool { return slices.ContainsFunc(steps, func(step action) bool { return step(x) }) }
}

// place compiles the left side of an assignment.
func (s scope) place(path string) func(*Turn, Word) {
	owner, name := ir.SplitPath(path)
	if owner == "" {
		i := s.in.local(name)
		return func(x *Turn, w Word) { x.me.top().locals[i] = w }
	}
	if i := s.global(path); i >= 0 {
		return func(x *Turn, w Word) { x.Globals[i] = w }
	}
	object, i := s.path(owner), s.Field(name)
	if i < 0 {
		return func(*Turn, Word) {}
	}
	actorsHaveIt := s.fields[i].Scope != ir.Subject
	return func(x *Turn, w Word) {
		if t := x.Look(object(x)); t != nil && t.Fields[i] != w && (actorsHaveIt || t.Kind != Actor) {
			x.Edit(object(x)).Fields[i] = w
		}
	}
}
