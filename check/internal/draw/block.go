package draw

import (
	"fmt"
	"slices"
	"strings"

	"example.com/threadlife/spec"
)

// typed is an expression, and values that it is likely to have.
type typed struct {
	text   string
	values []spec.Value
}

var (
	booleans = []spec.Value{spec.True, spec.False}
	numbers  = []spec.Value{"0", "1", "2"}
	results  = []spec.Value{spec.OK, spec.IllegalThreadState, spec.Interrupted}
	states   = []spec.Value{spec.New, spec.Runnable, spec.Terminated, spec.Blocked, spec.Waiting}
)

type subject int

const (
	aThread subject = iota
	anyone
	anActor
	aMonitor
	theGroup
	nobody
)

type form struct {
	op      spec.Op
	subject subject
	args    []spec.Value
	yields  []spec.Value
}

func (f form) isAboutExit() bool {
	return f.subject == anActor || f.op == spec.OpAddShutdownHook || f.op == spec.OpRemoveShutdownHook
}

// forms has the plainest calls first, and the most telling ones twice.
var forms = []form{
	{spec.OpStart, aThread, nil, results},
	{spec.OpIsAlive, aThread, nil, booleans},
	{spec.OpGetState, aThread, nil, states},
	{spec.OpJoin, aThread, []spec.Value{"", "", "1", "-1"}, results},
	{spec.OpInterrupt, anyone, nil, results},
	{spec.OpStart, aThread, nil, results},
	{spec.OpGetState, aThread, nil, states},
	{spec.OpJoin, aThread, nil, results},
	{spec.OpGetThreadGroup, aThread, nil, []spec.Value{spec.Group, spec.Null}},
	{spec.OpActiveCount, theGroup, nil, numbers},
	{spec.OpEnumerate, aThread, nil, booleans},
	{spec.OpGetAllStackTraces, aThread, nil, booleans},
	{spec.OpIsInterrupted, anyone, nil, booleans},
	{spec.OpInterrupted, nobody, nil, booleans},
	{spec.OpYield, nobody, nil, results},
	{spec.OpSleep, nobody, []spec.Value{"1", "1", "0", "-1"}, results},
	{spec.OpWait, aMonitor, []spec.Value{"", "1", "1", "-1"}, results},
	{spec.OpNotify, aMonitor, nil, results},
	{spec.OpNotifyAll, aMonitor, nil, results},
	{spec.OpHoldsLock, aMonitor, nil, booleans},
	{spec.OpPark, nobody, nil, results},
	{spec.OpParkNanos, nobody, []spec.Value{"1", "1", "0"}, results},
	{spec.OpUnpark, anyone, nil, results},
	{spec.OpRun, aThread, nil, results},
	{spec.OpSetDaemon, aThread, booleans, results},
	{spec.OpIsDaemon, aThread, nil, booleans},
	{spec.OpSetPriority, aThread, []spec.Value{"1", "10", "11"}, results},
	{spec.OpGetPriority, aThread, nil, []spec.Value{"5", "1"}},
	{spec.OpStop, aThread, nil, results},
	{spec.OpSuspend, aThread, nil, results},
	{spec.OpResume, aThread, nil, results},
	{spec.OpCountStackFrames, aThread, nil, numbers},
	{spec.OpAddShutdownHook, aThread, nil, []spec.Value{spec.OK, spec.IllegalState, spec.IllegalArgument}},
	{spec.OpRemoveShutdownHook, aThread, nil, booleans},
	{spec.OpJoin, anActor, []spec.Value{"", "1"}, results},
	{spec.OpIsAlive, anActor, nil, booleans},
}

// endings has the calls that end the VM at once. They have no result.
var endings = []spec.Call{{Op: spec.OpSystemExit, Arg: "0"}, {Op: spec.OpSystemExit, Arg: "3"}, {Op: spec.OpRuntimeHalt, Arg: "4"}}

// block draws the statements of one thread, actor or handler.
type block struct {
	*drawing
	// owner is the thread's index. It may run() only those before it, so that no block calls itself.
	owner  int
	held   string
	inLoop bool
}

const maxDepth = 2

func (b *block) statements(depth int) (list []string) {
	for n := b.pick(4 - min(depth, 1)); n > 0 && b.Statements > 0; n-- {
		b.Statements--
		list = append(list, b.statement(depth))
	}
	return list
}

func (b *block) statement(depth int) string {
	inner := *b
	braces := func() string { return " { " + strings.Join(inner.statements(depth+1), "; ") + " }" }
	switch kind := b.pick(16); {
	case kind < 3 && b.exits && b.rarely(2):
		return oneOf(b.drawing, endings...).String()
	case kind < 8:
	case kind < 10:
		return b.access()
	case kind == 10 && b.has(spec.OpUncaughtException):
		return "throw"
	case depth == maxDepth:
	case kind == 11:
		text := "if (" + b.condition() + ")" + braces()
		if b.rarely(2) {
			text += " else" + braces()
		}
		return text
	case kind == 12 && !b.NoLoops:
		inner.inLoop = true
		return "while (" + b.condition() + ")" + braces()
	case kind > 12 && b.has(spec.OpMonitorEnter):
		inner.held = b.monitor()
		return "synchronized (" + inner.held + ")" + braces()
	}
	call := b.call()
	if !b.rarely(2) {
		return call.text
	}
	return b.register(call)
}

func (b *block) register(value typed) string {
	name := fmt.Sprintf("r%%%d", len(b.registers))
	b.registers = append(b.registers, typed{name, value.values})
	return name + " = " + value.text
}

// use declares a variable or a lock, and returns its name.
func (d *drawing) use(declaration string, values []spec.Value) string {
	name := strings.Fields(declaration)[1]
	if !slices.Contains(d.shared, declaration) {
		if d.shared = append(d.shared, declaration); values != nil {
			d.registers = append(d.registers, typed{name, values})
		}
	}
	return name
}

func (d *drawing) variable() typed {
	if d.rarely(3) {
		return typed{d.use("var n = 0", numbers), numbers}
	}
	return typed{d.use("var flag = false", booleans), booleans}
}

func (b *block) access() string {
	v := b.variable()
	switch kind := b.pick(4); {
	case kind == 2:
		return b.register(v)
	case kind == 3 && v.text == "flag":
		return "flag = !flag"
	case kind > 0 && v.text == "n" && !b.inLoop: // a loop could count past 255
		return "n = n + 1"
	}
	return v.text + " = " + string(oneOf(b.drawing, v.values...))
}

func (b *block) condition() string {
	if b.rarely(2) {
		return b.compare(b.call())
	}
	return b.compare(b.variable())
}

func (d *drawing) compare(e typed) string {
	return e.text + oneOf(d, " == ", " != ") + string(oneOf(d, e.values...))
}

// thread names one of the first n declarations that is no actor.
func (d *drawing) thread(n int) string {
	return oneOf(d, slices.DeleteFunc(slices.Clone(d.threads[:n]), func(t *thread) bool { return t.is("actor") })...).name
}

func (b *block) monitor() string {
	switch b.pick(5) {
	case 2, 3:
		return b.use("lock m", nil)
	case 4:
		return string(spec.Group)
	}
	return b.thread(len(b.threads))
}

func (b *block) call() typed {
	allowed := slices.DeleteFunc(slices.Clone(forms), func(f form) bool {
		return !b.has(f.op) || f.op == spec.OpRun && b.owner == 0 || f.isAboutExit() && !b.has(spec.OpSystemExit)
	})
	if (b.exits || b.destroys) && b.has(spec.OpSystemExit) && b.rarely(3) {
		allowed = slices.DeleteFunc(allowed, func(f form) bool { return !f.isAboutExit() })
	}
	// A wait or a notify does little without the monitor.
	if onMonitor := slices.DeleteFunc(slices.Clone(allowed), func(f form) bool { return f.subject != aMonitor }); b.held != "" && len(onMonitor) > 0 && b.rarely(2) {
		allowed = onMonitor
	}
	f := oneOf(b.drawing, allowed...)
	c := spec.Call{Op: f.op, Target: b.target(f)}
	if f.args != nil {
		c.Arg = oneOf(b.drawing, f.args...)
	}
	if f.op == spec.OpStart && b.named(c.Target).is("hook") {
		c.Op, f.yields = spec.OpGetState, states // only the VM starts a hook
	}
	return typed{c.String(), f.yields}
}

func (b *block) target(f form) string {
	switch {
	case f.op == spec.OpRun:
		return b.thread(b.owner)
	case f.subject == anActor:
		return "a"
	case f.subject == anyone && !b.destroys: // the actor that runs the hooks cannot be interrupted
		return oneOf(b.drawing, b.threads...).name
	case f.subject == aMonitor && b.held != "":
		return b.held
	case f.subject == aMonitor:
		return b.monitor()
	case f.subject == theGroup:
		return string(spec.Group)
	case f.subject == nobody:
		return ""
	}
	return b.thread(len(b.threads))
}
