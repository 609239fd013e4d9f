package spec

import "cmp"

// Op names a call, in a scenario and in a history. It is the Java method's name where there is one.
type Op string

// Calls on a thread.
const (
	OpStart            Op = "start"
	OpRun              Op = "run"
	OpJoin             Op = "join"
	OpIsAlive          Op = "isAlive"
	OpGetState         Op = "getState"
	OpGetThreadGroup   Op = "getThreadGroup"
	OpInterrupt        Op = "interrupt"
	OpIsInterrupted    Op = "isInterrupted"
	OpStop             Op = "stop"
	OpSuspend          Op = "suspend"
	OpResume           Op = "resume"
	OpCountStackFrames Op = "countStackFrames"
	OpSetDaemon        Op = "setDaemon"
	OpIsDaemon         Op = "isDaemon"
	OpSetPriority      Op = "setPriority"
	OpGetPriority      Op = "getPriority"
	OpUnpark           Op = "unpark"
	// OpEnumerate and OpGetAllStackTraces yield whether that method lists the thread.
	OpEnumerate         Op = "enumerate"
	OpGetAllStackTraces Op = "getAllStackTraces"
	// OpNew constructs the thread, which inherits the caller's daemon flag and priority.
	OpNew Op = "new"
)

// Calls on a monitor, on the group and on the caller.
const (
	OpWait          Op = "wait"
	OpNotify        Op = "notify"
	OpNotifyAll     Op = "notifyAll"
	OpHoldsLock     Op = "holdsLock"
	OpActiveCount   Op = "activeCount"
	OpInterrupted   Op = "interrupted"
	OpSleep         Op = "sleep"
	OpYield         Op = "yield"
	OpPark          Op = "park"
	OpParkNanos     Op = "parkNanos"
	OpDestroyJavaVM Op = "destroyJavaVM"
)

// Calls on the runtime. The first two are System.exit and Runtime.halt, whose argument is the status.
const (
	OpSystemExit         Op = "systemExit"
	OpRuntimeHalt        Op = "runtimeHalt"
	OpAddShutdownHook    Op = "addShutdownHook"
	OpRemoveShutdownHook Op = "removeShutdownHook"
)

// EndsVM reports whether the call is one of the three that make the VM exit.
func (op Op) EndsVM() bool { return op == OpDestroyJavaVM || op == OpSystemExit || op == OpRuntimeHalt }

// What a history records although no scenario calls it by name.
const (
	OpBody              Op = "body"
	OpAttach            Op = "attach"
	OpDetach            Op = "detach"
	OpMonitorEnter      Op = "monitorEnter"
	OpMonitorExit       Op = "monitorExit"
	OpUncaughtException Op = "uncaughtException"
)

// subject is what a call is about.
type subject int

const (
	aThread subject = iota
	aThreadOrActor
	aMonitor
	theGroup
	theCaller
)

// argument is what a call takes besides its subject.
type argument int

const (
	noArgument argument = iota
	optionalNumber
	aNumber
	aBoolean
	aHandler
)

// signature says how a call is spelled. A call with a class takes its subject as its argument.
type signature struct {
	subject  subject
	argument argument
	class    string
	method   string // the Java method's name, if that is not the op's
	yields   Value  // a sample of the type: True, a number, or "" for the rest
	query    bool   // a claim may ask it
	unspoken bool   // a scenario has no such call
}

var signatures = map[Op]signature{
	OpStart:              {},
	OpRun:                {},
	OpJoin:               {subject: aThreadOrActor, argument: optionalNumber},
	OpIsAlive:            {subject: aThreadOrActor, yields: True, query: true},
	OpGetState:           {query: true},
	OpGetThreadGroup:     {query: true},
	OpInterrupt:          {subject: aThreadOrActor},
	OpIsInterrupted:      {subject: aThreadOrActor, yields: True, query: true},
	OpStop:               {},
	OpSuspend:            {},
	OpResume:             {},
	OpCountStackFrames:   {yields: "0"},
	OpSetDaemon:          {argument: aBoolean},
	OpIsDaemon:           {yields: True, query: true},
	OpSetPriority:        {argument: aNumber},
	OpGetPriority:        {yields: "0", query: true},
	OpUnpark:             {subject: aThreadOrActor, class: "LockSupport"},
	OpEnumerate:          {class: "group", yields: True, query: true},
	OpGetAllStackTraces:  {class: "Thread", yields: True, query: true},
	OpWait:               {subject: aMonitor, argument: optionalNumber},
	OpNotify:             {subject: aMonitor},
	OpNotifyAll:          {subject: aMonitor},
	OpHoldsLock:          {subject: aMonitor, class: "Thread", yields: True},
	OpActiveCount:        {subject: theGroup, yields: "0", query: true},
	OpInterrupted:        {subject: theCaller, class: "Thread", yields: True},
	OpSleep:              {subject: theCaller, class: "Thread", argument: aNumber},
	OpYield:              {subject: theCaller, class: "Thread"},
	OpPark:               {subject: theCaller, class: "LockSupport"},
	OpParkNanos:          {subject: theCaller, class: "LockSupport", argument: aNumber},
	OpDestroyJavaVM:      {subject: theCaller},
	OpSystemExit:         {subject: theCaller, class: "System", method: "exit", argument: aNumber},
	OpRuntimeHalt:        {subject: theCaller, class: "Runtime", method: "halt", argument: aNumber},
	OpAddShutdownHook:    {class: "Runtime"},
	OpRemoveShutdownHook: {class: "Runtime", yields: True},
	OpNew:                {unspoken: true},
	OpBody:               {unspoken: true},
	OpAttach:             {unspoken: true},
	OpDetach:             {unspoken: true},
	OpMonitorEnter:       {subject: aMonitor, unspoken: true},
	OpMonitorExit:        {subject: aMonitor, unspoken: true},
	OpUncaughtException:  {argument: aHandler, unspoken: true},
}

// renamed has the calls whose op is not the method's name, which leaves exit and halt free for protocols.
var renamed = map[string]Op{"System.exit": OpSystemExit, "Runtime.exit": OpSystemExit, "Runtime.halt": OpRuntimeHalt}

// spoken returns the signature of one of Java's calls that a scenario can make.
func spoken(op Op) (signature, bool) {
	sig, known := signatures[op]
	return sig, known && !sig.unspoken
}

// spokenOps lists the calls that a scenario can make.
func spokenOps() (ops []Op) {
	for op, sig := range signatures {
		if !sig.unspoken {
			ops = append(ops, op)
		}
	}
	return ops
}

// The handlers of an uncaught exception, in the order in which they are tried.
// They are the argument of [OpUncaughtException].
const (
	OwnHandler     Value = "thread"
	GroupHandler   Value = "group"
	DefaultHandler Value = "default"
)

// accepts reports whether v, which is empty for no argument, suits the call.
func (a argument) accepts(v Value) bool {
	_, number := v.Int()
	switch a {
	case optionalNumber:
		return number || v == ""
	case aNumber:
		return number
	case aBoolean:
		return v == True || v == False
	case aHandler:
		return v == OwnHandler || v == GroupHandler || v == DefaultHandler
	case noArgument:
	}
	return v == ""
}

func (a argument) String() string {
	return [...]string{"no argument", "a number or no argument", "a number", "true or false", "thread, group or default"}[a]
}

// Call is one call that a scenario makes.
type Call struct {
	Op Op
	// Target is the thread, actor, lock or group that the call is about; empty if it is the caller.
	Target string
	// Arg is empty if the call has none. A protocol's own call may have several, joined by ", ".
	Arg Value
}

// String spells the call as a scenario does.
func (c Call) String() string {
	switch sig := signatures[c.Op]; {
	case c.Op == OpNew:
		return "new " + c.Target
	case sig.class != "":
		return sig.class + "." + cmp.Or(sig.method, string(c.Op)) + "(" + c.Target + string(c.Arg) + ")"
	case c.Target == "":
		return string(c.Op) + "(" + string(c.Arg) + ")"
	default:
		return c.Target + "." + string(c.Op) + "(" + string(c.Arg) + ")"
	}
}
