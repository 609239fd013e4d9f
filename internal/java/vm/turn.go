package vm

import (
	"cmp"
	"slices"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/spec"
)

// World has the threads.
type World interface {
	// Threads lists them, always in the same order.
	Threads() []Word
	// Look gives nil if the word refers to no thread. Only what Edit returns may be changed.
	Look(Word) *Thread
	Edit(Word) *Thread
}

// Turn takes the steps of one thread at a time.
type Turn struct {
	World
	Globals []Word
	// Result is what the last call from Java has given, and Halted says that the VM has exited.
	Result Word
	Halted bool

	runtime      *Runtime
	self, picked Word
	me           *Thread
	scratch      []Word
}

// Option is one way to take a step now.
type Option struct {
	Cause  Cause
	Choice spec.Choice
	Picked Word

	code     action
	contends bool
}

// Begin makes a turn, with the VM as it is before it has any thread.
func (r *Runtime) Begin(world World) *Turn {
	x := &Turn{World: world, runtime: r, scratch: make([]Word, r.scratch), me: &Thread{frames: []frame{{}}}}
	for _, f := range r.globals {
		x.Globals = append(x.Globals, f.initial(x))
	}
	return x
}

// Create gives a new thread its fields, and puts it at the beginning of its life.
func (x *Turn) Create(self, kind Word) {
	x.edit(self)
	x.me.Kind, x.me.Fields = kind, make([]Word, len(x.runtime.fields))
	x.enter(x.runtime.Call(lives[kind]), self, None)
	for i, f := range x.runtime.fields {
		x.me.Fields[i] = f.initial(x)
	}
	x.settle()
}

func (x *Turn) edit(self Word) { x.self, x.me = self, x.Edit(self) }

// Call begins a call from a thread's Java code.
func (x *Turn) Call(self Word, call *Call, subject, arg Word) {
	x.edit(self)
	x.enter(call, subject, arg)
	x.settle()
}

// EndBody goes on with the life of a thread whose Java code has returned.
func (x *Turn) EndBody(self Word) {
	x.edit(self)
	x.resume(ok)
	x.settle()
}

// Options appends the ways in which a thread can take its step. It is blocked if all are alternatives,
// such as a timeout. With contend, a busy lock has the thread show that it is blocked.
func (x *Turn) Options(self Word, contend bool, options []Option) (_ []Option, blocked bool) {
	x.self, x.me = self, x.Look(self)
	step := x.me.Step()
	open := step.Await == nil || step.await(x) == True
	if open && step.Acquires != "" && x.holder(step.lock(x)) != None {
		if open = false; contend && x.mayContend(step) {
			options = append(options, Option{contends: true})
		}
	}
	var otherwise action
	for _, w := range step.ways {
		switch {
		case !open || w.Kind == ir.Or:
		case w.Kind == ir.Otherwise:
			otherwise = w.code
		case w.Kind == ir.Pick:
			for _, x.picked = range x.Threads() {
				if w.guard(x) == True {
					options, open = append(options, Option{Picked: x.picked, code: w.code}), false
				}
			}
		case w.guard(x) == True:
			options, open = append(options, Option{code: w.code}), false
		}
	}
	if open {
		options = append(options, Option{code: otherwise})
	}
	blocked = len(options) == 0
	for _, w := range step.ways {
		if w.Kind == ir.Or && w.guard(x) == True {
			options = append(options, Option{Cause: w.cause, Choice: w.Choice, code: w.code})
		}
	}
	return options, blocked
}

func (x *Turn) mayContend(step *Step) bool {
	return step.contended != nil && x.me.Kind != Actor && !slices.ContainsFunc(x.me.frames, func(f frame) bool { return f.Name == step.contended.Name })
}

// Take takes a thread's step.
func (x *Turn) Take(self Word, option Option) {
	x.edit(self)
	step := x.me.Step()
	switch x.picked = option.Picked; {
	case option.contends:
		x.enter(step.contended, step.lock(x).owner, None)
		x.settle()
		return
	case step.Acquires != "" && option.Choice == "":
		x.acquire(step.lock(x))
	case step.Releases != "":
		x.release(step.lock(x), step.ReleasesAll)
	}
	if option.code == nil || !option.code(x) {
		x.me.top().at++
	}
	if !x.Halted {
		x.settle()
	}
}

// settle moves past all that takes no step.
func (x *Turn) settle() {
	for !x.me.Ended() {
		f := x.me.top()
		if int(f.at) == len(f.lines) {
			x.leave(x.result())
			continue
		}
		switch line := f.line(); {
		case line.skipped || line.Only != nil && line.only(x) != True:
			f.at++
		case line.body:
			return
		case line.Kind == ir.Silent:
			if !line.ways[0].code(x) {
				f.at++
			}
		case line.Kind == ir.Call:
			x.callFrom(line)
		case line.lock != nil && x.reenter(line):
			f.at++
		default:
			return
		}
	}
}

func (x *Turn) callFrom(line *Step) {
	args := [maxLocals]Word{x.me.top().locals[argLocal]} // a call that gives no argument passes its own on
	for i, arg := range line.args {
		args[i] = arg(x)
	}
	x.enter(line.callee, line.on(x), args[0])
	for f, i := x.me.top(), 1; i < len(f.Params); i++ {
		if local := slices.Index(f.procedure.locals, f.Params[i]); local >= 0 {
			f.locals[local] = args[i]
		}
	}
}

func (x *Turn) enter(call *Call, subject, arg Word) {
	p := call.general
	if t := x.Look(subject); t != nil && len(call.special) > 0 {
		p = cmp.Or(call.special[t.Kind], p)
	}
	x.me.frames = append(x.me.frames, frame{procedure: p, subject: subject, locals: [maxLocals]Word{arg}})
}

// result is what a procedure yields if it does not say.
func (x *Turn) result() Word { return cmp.Or(x.me.top().locals[resultLocal], ok) }

func (x *Turn) leave(result Word) {
	switch x.me.frames = x.me.frames[:len(x.me.frames)-1]; {
	case x.me.Ended():
	case x.me.top().line().body:
		x.Result = result
	default:
		x.resume(result)
	}
}

func (x *Turn) resume(result Word) {
	if into := x.me.top().line().into; into != nil {
		into(x, result)
	}
	x.me.top().at++
}

// throw leaves calls up to one that catches, or one that Java code has made.
func (x *Turn) throw(exception Word) {
	for len(x.me.frames) > 1 {
		caller := &x.me.frames[len(x.me.frames)-2]
		if line := caller.line(); line.Catch != "" || line.body {
			if x.leave(exception); !line.body {
				caller.at = Word(caller.Place(line.Catch))
			}
			return
		}
		x.me.frames = x.me.frames[:len(x.me.frames)-1]
	}
	x.me.frames = nil
}
