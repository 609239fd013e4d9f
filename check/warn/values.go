package warn

import (
	"slices"
	"strings"

	"example.com/threadlife/spec"
)

// This file works out which values a term can take from the text alone. It goes by what a call can
// give on any VM, and not by the model: that the model rules a result out is what a claim is for.

var (
	booleans = []spec.Value{spec.False, spec.True}
	bytes    = numbers(0, 255)
	states   = []spec.Value{spec.New, spec.Runnable, spec.Blocked, spec.Waiting, spec.TimedWaiting, spec.Terminated}
	// gone is what a method that has been retired throws.
	gone = []spec.Value{spec.UnsupportedOperation, spec.NoSuchMethod}
)

func numbers(first, last int) (all []spec.Value) {
	for n := first; n <= last; n++ {
		all = append(all, spec.Int(n))
	}
	return all
}

func with(values []spec.Value, more ...spec.Value) []spec.Value { return slices.Concat(values, more) }

// results has what each call can give. One that is not here gives ok.
var results = map[spec.Op][]spec.Value{
	spec.OpStart:             {spec.OK, spec.IllegalThreadState, spec.NullPointer},
	spec.OpRun:               {spec.OK, spec.RuntimeException, spec.NullPointer},
	spec.OpJoin:              {spec.OK, spec.Interrupted},
	spec.OpIsAlive:           booleans,
	spec.OpGetState:          with(states, spec.NullPointer),
	spec.OpGetThreadGroup:    {spec.Group, spec.VirtualThreads, spec.Null, spec.NullPointer},
	spec.OpInterrupt:         {spec.OK, spec.NullPointer},
	spec.OpIsInterrupted:     booleans,
	spec.OpStop:              with(gone, spec.OK),
	spec.OpSuspend:           with(gone, spec.OK),
	spec.OpResume:            with(gone, spec.OK),
	spec.OpCountStackFrames:  with(gone, "0", "1", spec.IllegalThreadState),
	spec.OpSetDaemon:         {spec.OK, spec.IllegalThreadState, spec.IllegalArgument},
	spec.OpIsDaemon:          with(booleans, spec.NullPointer),
	spec.OpSetPriority:       {spec.OK, spec.IllegalArgument, spec.NullPointer},
	spec.OpGetPriority:       with(numbers(1, 10), spec.NullPointer),
	spec.OpEnumerate:         booleans,
	spec.OpGetAllStackTraces: booleans,
	spec.OpWait:              {spec.OK, spec.Interrupted, spec.IllegalMonitorState},
	spec.OpNotify:            {spec.OK, spec.IllegalMonitorState},
	spec.OpNotifyAll:         {spec.OK, spec.IllegalMonitorState},
	spec.OpHoldsLock:         booleans,
	spec.OpActiveCount:       bytes,
	spec.OpInterrupted:       booleans,
	spec.OpSleep:             {spec.OK, spec.Interrupted},

	spec.OpAddShutdownHook:    {spec.OK, spec.IllegalArgument, spec.IllegalState},
	spec.OpRemoveShutdownHook: with(booleans, spec.IllegalState),
}

// fields has the values of the fields that the manual names. The others may hold anything.
var fields = func() map[string][]spec.Value {
	all := map[string][]spec.Value{"eetop": booleans, "runs": bytes, "nonDaemonCount": numbers(-64, 64), "exitStatus": with(bytes, spec.None)}
	for s := spec.StatusNew; s <= spec.StatusBlocked; s++ {
		if s.Value() != "" {
			all["threadStatus"] = append(all["threadStatus"], s.Value())
		}
	}
	for s := spec.OSNone; s <= spec.OSZombie; s++ {
		all["osState"] = append(all["osState"], s.Value())
	}
	for s := spec.VMNone; s <= spec.VMBlocked; s++ {
		all["vmState"] = append(all["vmState"], s.Value())
	}
	return all
}()

// ranges has every value that each register, variable and temporary can hold, and perhaps more.
type ranges struct {
	*spec.Scenario
	byName map[string][]spec.Value
	// own is what any call may give on a protocol that is not built in. It is nil if there is none.
	own []spec.Value
}

// ownResults has the protocols' words, the bytes, and the numbers beside any that a claim names.
func ownResults(s *spec.Scenario, words spec.Vocabulary) []spec.Value {
	if words.VMs == nil {
		return nil
	}
	all := union(slices.Concat(booleans, bytes, []spec.Value{spec.OK, spec.RuntimeException, spec.Group}), words.Symbols)
	for _, c := range s.Claims {
		if c.Expr != nil {
			c.Expr.Walk(func(e *spec.Expr) {
				if n, number := e.Value.Int(); number {
					all = union(all, numbers(n-1, n+1))
				}
			})
		}
	}
	return all
}

func rangesOf(s *spec.Scenario, words spec.Vocabulary) ranges {
	r := ranges{s, map[string][]spec.Value{}, ownResults(s, words)}
	for _, name := range s.Registers {
		r.byName[name] = []spec.Value{spec.None}
	}
	for _, v := range s.Variables {
		r.byName[v.Name] = []spec.Value{v.Initial}
	}
	for grew := true; grew; {
		grew = false
		s.Walk(func(st *spec.Statement) {
			if st.Dest == "" {
				return
			}
			values, old := r.of(st.Expr, st.Call), r.byName[st.Dest]
			if spec.IsTemporary(st.Dest) { // each statement has its own, under the same names
				r.byName[st.Dest] = with(values, spec.None)
			} else if r.byName[st.Dest] = union(old, values); len(r.byName[st.Dest]) > len(old) {
				grew = true
			}
		})
	}
	return r
}

func union(set, more []spec.Value) []spec.Value {
	has := make(map[spec.Value]bool, len(set))
	for _, v := range set {
		has[v] = true
	}
	for _, v := range more {
		if !has[v] {
			has[v], set = true, append(set, v)
		}
	}
	return set
}

// of lists the values of an expression, or of the call if there is none. It is nil if they are unknown.
func (r ranges) of(e *spec.Expr, c spec.Call) []spec.Value {
	switch {
	case e == nil:
		return r.ofCall(c)
	case e.Op == spec.Query:
		return r.ofCall(e.Call)
	case e.Op == spec.Literal:
		return []spec.Value{e.Value}
	case e.Op == spec.Byte:
		return bytes
	case e.Op != spec.Name:
		return booleans
	}
	if _, field, dotted := strings.Cut(e.Name, "."); dotted && r.own == nil {
		return fields[field]
	}
	return r.byName[e.Name]
}

func (r ranges) ofCall(c spec.Call) []spec.Value {
	time, _ := c.Arg.Int()
	switch values := results[c.Op]; {
	case r.own != nil:
		return r.own
	case values == nil:
		return []spec.Value{spec.OK}
	case c.Op == spec.OpStart && r.Thread(c.Target).CreateFault:
		return with(values, spec.OutOfMemory)
	case time < 0:
		return with(values, spec.IllegalArgument)
	default:
		return values
	}
}
