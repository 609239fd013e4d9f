package program

import (
	"slices"
	"strings"

	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// Kind is a way to declare a thread.
type Kind string

// The kinds. JVMTI is an attached thread that others can call as early as any route allows.
const (
	Platform Kind = "platform"
	Attached Kind = "attached"
	JVMTI    Kind = "jvmti"
	Virtual  Kind = "virtual"
)

// Kinds lists the kinds of thread that all the protocols have.
func Kinds(protocols ...*sm.Protocol) []Kind {
	lives := map[Kind]string{Platform: "child", Attached: "attach", JVMTI: "attach", Virtual: "virtual"}
	return slices.DeleteFunc([]Kind{Platform, Attached, JVMTI, Virtual}, func(k Kind) bool { return !allHave(protocols, lives[k]) })
}

func allHave(protocols []*sm.Protocol, operation string) bool {
	return !slices.ContainsFunc(protocols, func(p *sm.Protocol) bool { return !slices.Contains(p.Operations(), operation) })
}

// Throw stands for the throw statement among the calls, and [spec.OpMonitorEnter] for synchronized.
const Throw spec.Op = "throw"

// aThread is the target of a call that can be made on any declared thread.
const aThread = "t"

// menu has one of each call that differs from the others in kind.
var menu = func() (all []spec.Call) {
	add := func(target string, arg spec.Value, ops ...spec.Op) {
		for _, op := range ops {
			all = append(all, spec.Call{Op: op, Target: target, Arg: arg})
		}
	}
	add(aThread, "", spec.OpStart, spec.OpJoin, spec.OpIsAlive, spec.OpGetState, spec.OpGetThreadGroup, spec.OpEnumerate,
		spec.OpGetAllStackTraces, spec.OpIsDaemon, spec.OpGetPriority, spec.OpInterrupt, spec.OpIsInterrupted, spec.OpUnpark,
		spec.OpStop, spec.OpSuspend, spec.OpResume, spec.OpCountStackFrames, spec.OpRun, spec.OpMonitorEnter, spec.OpWait, spec.OpNotifyAll)
	add(aThread, "1", spec.OpJoin, spec.OpWait, spec.OpSetPriority)
	add(aThread, spec.True, spec.OpSetDaemon)
	add(aThread, spec.False, spec.OpSetDaemon)
	add(string(spec.Group), "", spec.OpActiveCount, spec.OpMonitorEnter)
	add("", "", spec.OpInterrupted, spec.OpPark, Throw, spec.OpDestroyJavaVM)
	add("", "1", spec.OpSleep, spec.OpParkNanos)
	return all
}()

// Calls lists the calls that programs for all the protocols are made of. Their thread is t.
func Calls(protocols ...*sm.Protocol) []spec.Call {
	monitors := allHave(protocols, string(spec.OpMonitorEnter)) && allHave(protocols, string(spec.OpMonitorExit))
	calls := slices.DeleteFunc(slices.Clone(menu), func(c spec.Call) bool {
		locks := c.Op == spec.OpMonitorEnter || needsMonitor(c.Op)
		return c.Op != Throw && !allHave(protocols, string(c.Op)) || locks && !monitors
	})
	return append(calls, ownCalls(protocols)...)
}

// isJava reports whether a call is one that the scenario language has by itself.
func isJava(op spec.Op) bool {
	return op == spec.OpNotify || op == spec.OpHoldsLock || op == spec.OpYield || op == spec.OpRuntimeHalt || op == spec.OpRemoveShutdownHook ||
		op == spec.OpSystemExit || op == spec.OpAddShutdownHook || slices.ContainsFunc(menu, func(c spec.Call) bool { return c.Op == op })
}

// objectPrefix and a record's name make the name of a program's one object of that record.
const objectPrefix = "the"

// ones is so many arguments. A protocol does not say what its own calls take, so each is 1.
func ones(n int) spec.Value { return spec.Value(strings.TrimPrefix(strings.Repeat(", 1", n), ", ")) }

func ownCalls(protocols []*sm.Protocol) (calls []spec.Call) {
	var words []spec.Vocabulary
	for _, p := range protocols {
		words = append(words, sm.Vocabulary(p))
	}
	for _, sig := range words[0].Calls {
		if isJava(sig.Op) || !set.All(words, func(v spec.Vocabulary) bool { return slices.Contains(v.Calls, sig) }) {
			continue
		}
		c := spec.Call{Op: sig.Op, Target: sig.On, Arg: ones(sig.Arguments)}
		if sig.On != "" && sig.On != aThread && spec.Value(sig.On) != spec.Group {
			c.Target = objectPrefix + sig.On
		}
		calls = append(calls, c)
	}
	return calls
}

// OnlyReads reports whether a call is sure to leave the state as it was, on any kind of object.
func OnlyReads(p *sm.Protocol, op spec.Op) bool {
	return !slices.ContainsFunc(p.Operations(), func(name string) bool {
		return (name == string(op) || strings.HasSuffix(name, "-"+string(op))) && !p.OnlyReads(name)
	})
}

// Lacks reports whether a protocol has a call only to say that there is no such method.
func Lacks(p *sm.Protocol, op spec.Op) bool {
	lines := p.Lines(string(op))
	return len(lines) == 1 && slices.ContainsFunc([]spec.Value{spec.NoSuchMethod, spec.UnsupportedOperation}, func(thrown spec.Value) bool {
		return lines[0].Effect() == "return "+string(thrown)
	})
}

// Spell writes a call as the scenario language has it.
func Spell(c spec.Call) string {
	switch c.Op {
	case Throw:
		return string(Throw)
	case spec.OpMonitorEnter:
		return "synchronized (" + c.Target + ")"
	}
	return c.String()
}

func statement(c spec.Call) item {
	plain := item{head: Spell(c), hasBlock: c.Op == spec.OpMonitorEnter}
	if needsMonitor(c.Op) {
		return item{Spell(spec.Call{Op: spec.OpMonitorEnter, Target: c.Target}), true, outline{plain}}
	}
	return plain
}

// life is how one thread is declared, and whether the program starts it.
type life struct {
	kind                     Kind
	daemon, fault, unstarted bool
	// contends lets the thread find one of the VM's own locks busy.
	contends bool
}

func (l life) attaches() bool { return l.kind == Attached || l.kind == JVMTI }

func (l life) needsStart() bool { return !l.attaches() && !l.unstarted }

func (l life) size() int {
	size := 1
	for _, more := range []bool{l.daemon, l.fault, l.contends} {
		if more {
			size++
		}
	}
	return size
}

func (l life) declare(name string, body outline) outline {
	head, fault := "thread "+name, "fault create "
	if l.attaches() {
		head, fault = "attached "+name, "fault attach "
	}
	switch l.kind {
	case JVMTI:
		head += " via jvmti"
	case Virtual:
		head = "virtual " + head
	case Platform, Attached:
	}
	if l.daemon {
		head = "daemon " + head
	}
	switch {
	case l.fault:
		return outline{{head: fault + name}, {head, true, body}}
	case l.contends:
		return outline{{head: "fault contend " + name}, {head, true, body}}
	}
	return outline{{head, true, body}}
}

// contendsAnywhere reports whether any code may meet one of the VM's own locks, on all the protocols.
// Where only a few calls may, all that comes of it is a moment of BLOCKED.
func contendsAnywhere(protocols []*sm.Protocol) bool {
	return set.All(protocols, func(p *sm.Protocol) bool {
		return slices.ContainsFunc(p.Lines("poll"), func(l sm.Line) bool { return l.Name() == "poll.contend" })
	})
}

func lives(kinds []Kind, faults, contention bool) (all []life) {
	ways := []life{{}, {daemon: true}, {fault: true}, {daemon: true, fault: true}, {unstarted: true}, {unstarted: true, daemon: true}}
	if faults && contention {
		ways = append(ways, life{contends: true})
	}
	for _, l := range ways {
		for _, l.kind = range kinds {
			if (faults || !l.fault) && (l.kind != Virtual || !l.daemon) && (!l.attaches() || !l.unstarted) {
				all = append(all, l)
			}
		}
	}
	return all
}

// unmounts has the calls in which a virtual thread leaves its carrier. Each is a part of its life.
var unmounts = []spec.Call{{Op: spec.OpParkNanos, Arg: "1"}, {Op: spec.OpWait, Target: aThread, Arg: "1"}}

// Visits lists the programs in which one thread lives its life, in any way that the protocol has,
// while an actor makes one call on it or on the group.
func Visits(p *sm.Protocol) (texts []string) {
	calls := Calls(p)
	for _, l := range lives(Kinds(p), true, contendsAnywhere([]*sm.Protocol{p})) {
		bodies := []outline{nil}
		for _, c := range unmounts {
			if l == (life{kind: Virtual}) && slices.Contains(calls, c) {
				bodies = append(bodies, outline{statement(c)})
			}
		}
		for _, body := range bodies {
			base := l.declare(aThread, body)
			if l.needsStart() && allHave([]*sm.Protocol{p}, string(spec.OpStart)) {
				base = append(base, item{"actor a", true, outline{statement(spec.Call{Op: spec.OpStart, Target: aThread})}})
			}
			for _, c := range calls {
				if concerns := c.Target == aThread || spec.Value(c.Target) == spec.Group; concerns && !l.unstarted && !needsMonitor(c.Op) && !Lacks(p, c.Op) {
					texts = append(texts, append(slices.Clip(base), item{"actor b", true, outline{statement(c)}}).String())
				}
			}
		}
	}
	return texts
}
