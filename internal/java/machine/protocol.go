package machine

import (
	"slices"

	"example.com/threadlife/internal/java/code"
	"example.com/threadlife/internal/java/syntax"
	"example.com/threadlife/internal/java/types"
	"example.com/threadlife/internal/java/vm"
)

// Threads, Look and Edit make a run the protocol's [vm.World].

func (r *run) Threads() []vm.Word { return r.alive }

func (r *run) Look(w vm.Word) *vm.Thread {
	if at := ref(w.Ref()); at > 0 && at < young && r.heap[at].thread != nil {
		return &r.heap[at].thread.Thread
	}
	return nil
}

func (r *run) Edit(w vm.Word) *vm.Thread { return &r.edit(ref(w.Ref())).thread.Thread }

func (r *run) create(at ref, kind vm.Word) {
	r.edit(at).thread, r.alive = &thread{}, r.alive[:0]
	for _, each := range r.threads {
		if r.heap[each] != nil && r.heap[each].thread != nil {
			r.alive = append(r.alive, each.word())
		}
	}
	r.turn.Create(at.word(), kind)
	if r.walk != nil {
		r.walk.created(at)
	}
}

func (r *run) ask() {
	if r.walk != nil {
		r.walk.add(Event{Kind: Ask})
	}
}

// callVM makes a call of the protocol's for the instruction in hand, and reports whether it has returned.
func (r *run) callVM(call *vm.Call, subject ref, arg vm.Word) bool {
	r.ask()
	r.turn.Call(r.self.word(), call, subject.word(), arg)
	// To exit a monitor earlier changes nothing, unless that hides a race or a thread that is blocked.
	harmless := call == r.exit && !r.exact && len(r.heap[r.self].thread.open) == 0
	if !r.inVM(!harmless) {
		return false
	}
	r.returnFromVM()
	return true
}

// callNative makes the call that a method of the class VM stands for. Its parameters are the subject,
// which is the caller unless it is given, and the argument.
func (r *run) callNative(m *code.Method, args []value) bool {
	subject, arg := r.self, vm.Number(0)
	for i, t := range m.Params {
		switch {
		case t.IsReference():
			subject = args[i].ref
		case t.Kind == types.Boolean:
			arg = vm.Truth(args[i].n != 0)
		default:
			arg = vm.Number(int(args[i].n))
		}
	}
	return r.callVM(r.calls[m.ID], subject, arg)
}

// returnFromVM ends the instruction that has made a call. The result comes as a constant string.
func (r *run) returnFromVM() {
	t := r.heap[r.self].thread
	if r.quiet = false; len(t.frames) == 0 {
		return
	}
	f := t.top()
	if in := f.instruction(); in.Op == code.Call {
		result, known := r.results[r.turn.Result]
		if !known {
			result = r.literal(syntax.TextOf(string(r.runtime.Spell(r.turn.Result))))
			r.results[r.turn.Result] = result
		}
		t.registers[f.base+in.A] = result
	} else if r.walk != nil && in.Op == code.Enter {
		r.walk.add(Event{Kind: Locked})
	}
	f.pc++
}

// inVM takes a thread's steps in the protocol, and reports whether it has come back to Java.
//
// Sliced, a call is one move until it blocks, or comes to a step that the program could notice.
func (r *run) inVM(entering bool) bool {
	for ; !r.over; entering = false {
		t := r.heap[r.self].thread
		step := t.Step()
		if step == nil {
			return true
		}
		if r.moved && !r.quiet && !r.booting && (entering || step.Watched || r.Unsliced || r.Slow) {
			return false
		}
		var blocked bool
		r.options, blocked = r.turn.Options(r.self.word(), r.exact && !r.quiet, r.options[:0])
		switch {
		case !blocked:
		case r.moved && r.help(false):
			continue
		case r.quiet && r.self == r.mover || !r.moved && len(r.options) == 0:
			r.stall()
			return false
		case r.moved && !r.isBriefSleep(t):
			return false
		}
		r.take(t, step)
	}
	return false
}

// isBriefSleep reports whether a sleep may as well end at once. To sleep for longer is to begin later.
func (r *run) isBriefSleep(t *thread) bool {
	return !r.exact && isSleep(t) && slices.ContainsFunc(r.options, func(o vm.Option) bool { return o.Cause == vm.Timeout })
}

func isSleep(t *thread) bool {
	return t.Call().Name == "sleep" || t.Call().Name == "virtual-sleep"
}

func (r *run) take(t *thread, step *vm.Step) {
	r.causes = r.causes[:0]
	for _, option := range r.options {
		if option.Cause == vm.Timeout && isSleep(t) { // a sleep always may end
			option.Cause = vm.Plain
		}
		r.causes = append(r.causes, option.Cause)
	}
	if !r.moved {
		r.point("")
	} else if !r.quiet {
		r.passPause()
	}
	i := r.choose(r.causes...)
	if i < 0 {
		return
	}
	if r.steps++; r.walk != nil {
		r.walk.step(step, r.options[i])
	}
	arg := t.Call().Arg
	if r.turn.Take(r.self.word(), r.options[i]); r.turn.Halted {
		status, _ := arg.Int()
		if r.halted, r.over, r.code = true, true, byte(status); t.Kind == vm.Actor && r.mainFailed {
			r.code = 1
		}
	}
}
