package jvm

import (
	"cmp"
	"slices"
	"strings"

	"example.com/threadlife/spec"
)

// spelling is how Java makes a call. {T} stands for its target and {A} for its argument.
type spelling struct {
	code string
	// yields says that the code has a value, and query that the call changes nothing.
	yields, query bool
}

var spellings = map[spec.Op]spelling{
	spec.OpStart:              {code: "{T}.start()"},
	spec.OpRun:                {code: "{T}.run()"},
	spec.OpJoin:               {code: "{T}.join({A})"},
	spec.OpIsAlive:            {"{T}.isAlive()", true, true},
	spec.OpGetState:           {"{T}.getState().name()", true, true},
	spec.OpGetThreadGroup:     {"nameOf({T}.getThreadGroup())", true, true},
	spec.OpInterrupt:          {code: "{T}.interrupt()"},
	spec.OpIsInterrupted:      {"{T}.isInterrupted()", true, true},
	spec.OpStop:               {code: `legacy({T}, "stop")`},
	spec.OpSuspend:            {code: `legacy({T}, "suspend")`},
	spec.OpResume:             {code: `legacy({T}, "resume")`},
	spec.OpCountStackFrames:   {`legacy({T}, "countStackFrames")`, true, true},
	spec.OpSetDaemon:          {code: "{T}.setDaemon({A})"},
	spec.OpIsDaemon:           {"{T}.isDaemon()", true, true},
	spec.OpSetPriority:        {code: "{T}.setPriority({A})"},
	spec.OpGetPriority:        {"{T}.getPriority()", true, true},
	spec.OpUnpark:             {code: "LockSupport.unpark({T})"},
	spec.OpEnumerate:          {"enumerated({T})", true, true},
	spec.OpGetAllStackTraces:  {"Thread.getAllStackTraces().containsKey({T})", true, true},
	spec.OpNew:                {code: "{T}.construct()"},
	spec.OpWait:               {code: "{T}.wait({A})"},
	spec.OpNotify:             {code: "{T}.notify()"},
	spec.OpNotifyAll:          {code: "{T}.notifyAll()"},
	spec.OpHoldsLock:          {"Thread.holdsLock({T})", true, true},
	spec.OpActiveCount:        {"group.activeCount()", true, true},
	spec.OpInterrupted:        {code: "Thread.interrupted()", yields: true},
	spec.OpSleep:              {code: "Thread.sleep({A})"},
	spec.OpYield:              {code: "Thread.yield()", query: true},
	spec.OpPark:               {code: "LockSupport.park()"},
	spec.OpParkNanos:          {code: "LockSupport.parkNanos({A})"},
	spec.OpSystemExit:         {code: "System.exit({A})"},
	spec.OpRuntimeHalt:        {code: "Runtime.getRuntime().halt({A})"},
	spec.OpAddShutdownHook:    {code: "Runtime.getRuntime().addShutdownHook({T})"},
	spec.OpRemoveShutdownHook: {code: "Runtime.getRuntime().removeShutdownHook({T})", yields: true},
}

func spell(c spec.Call, target string) string {
	arg := string(c.Arg)
	switch n, _ := c.Arg.Int(); {
	case n <= 0 || c.Op == spec.OpSetPriority || c.Op.EndsVM():
	case c.Op == spec.OpParkNanos:
		arg = "nanos(" + arg + ")"
	default:
		arg = "millis(" + arg + ")"
	}
	return strings.NewReplacer("{T}", target, "{A}", arg).Replace(spellings[c.Op].code)
}

// invoke writes a call. What it throws becomes its result, as it does in the model.
func (g *generator) invoke(st *spec.Statement) {
	c, target := st.Call, g.java[st.Call.Target]
	if t := g.Thread(c.Target); t != nil && t.Hidden() && c.Op != spec.OpNew {
		if spec.IsTemporary(st.Dest) {
			g.line(`%s = "none";`, st.Dest)
		}
		g.line("if (%s.find()) {", target)
		defer g.line("}")
		target += ".thread"
	}
	if c.Op == spec.OpDestroyJavaVM {
		g.line("destroyJavaVM(); // main() returns once this actor ends, and the launcher calls DestroyJavaVM.")
	}
	switch {
	case g.traced && spellings[c.Op].query:
		g.line(`$call = query("%s");`, g.gate(g.gates, st, c))
	case g.traced:
		g.line(`$call = call("%s");`, g.gate(g.gates, st, c))
	default:
		g.line("jitter();")
	}
	if c.Op == spec.OpDestroyJavaVM {
		return
	}
	attempt, result, thrown := "", g.faulty(c, target), "thrown($e)"
	if !spellings[c.Op].yields {
		attempt, result = result+"; ", `"ok"`
	}
	if g.traced {
		result, thrown = "end($call, "+result+")", "threw($call, $e)"
	}
	switch {
	case st.Dest != "":
		attempt += g.assignment(st.Dest, term{code: result})
		thrown = g.assignment(st.Dest, term{code: thrown})
	case result == `"ok"`:
		attempt, thrown = strings.TrimSpace(attempt), thrown+";"
	default:
		attempt, thrown = attempt+result+";", thrown+";"
	}
	g.line("try { %s } catch (Throwable $e) { %s }", attempt, thrown)
}

// faulty spells a call, with any fault that it may meet.
func (g *generator) faulty(c spec.Call, target string) string {
	spurious := slices.ContainsFunc(g.Threads, func(t *spec.Thread) bool { return t.SpuriousFault })
	switch {
	case c.Op == spec.OpStart && g.Thread(c.Target).CreateFault:
		return "startOrFail(" + target + ")"
	case spurious && c.Op == spec.OpWait && (c.Arg == "" || c.Arg == "0"):
		return target + ".wait(spuriousWait())"
	case spurious && c.Op == spec.OpPark:
		return "spuriousPermit(); " + spell(c, target)
	}
	return cmp.Or(g.oldControl(c, target), spell(c, target))
}

// oldControl spells stop and its kin without reflection, if the release is known. A stop() that strikes
// while reflection initializes one of its classes breaks that class for good.
func (g *generator) oldControl(c spec.Call, target string) string {
	removedIn, isOld := map[spec.Op]int{spec.OpStop: 26, spec.OpSuspend: 23, spec.OpResume: 23, spec.OpCountStackFrames: 22}[c.Op]
	switch {
	case !isOld || g.release == 0 || g.release >= removedIn:
		return ""
	case c.Op == spec.OpCountStackFrames:
		return "Math.min(" + target + ".countStackFrames(), 1)"
	}
	return target + "." + string(c.Op) + "()"
}
