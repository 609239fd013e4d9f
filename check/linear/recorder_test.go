package linear_test

import (
	"slices"
	"strings"

	"example.com/threadlife/check/trial"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// recorder writes the history of a run of the model. Its stamps hug each call's first and last
// step, which is the hardest case for the contract to accept.
type recorder struct {
	*spec.History
	m     *sm.Machine
	state sm.State
	clock int64
	// open has the index of each thread's unfinished records: "" for its call, or body, attach and so on.
	open map[unfinished]int
	// detached has the actors whose end has been recorded.
	detached map[string]bool
}

type unfinished struct {
	actor string
	span  spec.Op
}

// walk records a run, with pick choosing each move. It returns nil for a run that breaks an
// invariant on the way or goes on too long.
func walk(m *sm.Machine, pick func([]sm.Move) sm.Move) (*spec.History, sm.State) {
	r := &recorder{History: trial.Header(m.Scenario(), m.Protocol().Name()), m: m, state: m.Initial(), open: map[unfinished]int{}, detached: map[string]bool{}}
	for range 2000 {
		if m.Fate(r.state) != sm.Running {
			r.finish()
			return r.History, r.state
		}
		move := pick(m.Moves(r.state))
		if len(move.Breaks) > 0 || move.Err != nil {
			break
		}
		r.take(move)
	}
	return nil, nil
}

func (r *recorder) begin(actor string, span spec.Op, c spec.Call) {
	if _, open := r.open[unfinished{actor, span}]; open {
		return
	}
	if c.Op == spec.OpMonitorExit || c.Op == spec.OpMonitorEnter {
		c.Arg = ""
	}
	if c.Target == "" {
		c.Target = actor
	}
	r.clock++
	r.open[unfinished{actor, span}] = len(r.Records)
	r.Records = append(r.Records, spec.Record{Actor: actor, Op: c.Op, Thread: c.Target, Arg: c.Arg, Call: r.clock, Return: spec.Pending})
}

func (r *recorder) end(actor string, span spec.Op, result spec.Value) {
	if i, open := r.open[unfinished{actor, span}]; open {
		r.clock++
		r.Records[i].Return, r.Records[i].Result = r.clock, result
		delete(r.open, unfinished{actor, span})
	}
}

func (r *recorder) beginCall(actor string) {
	if c := r.m.Position(r.state, actor).Call; c.Op != "" && c.Op != spec.OpRun {
		r.begin(actor, "", c)
	}
}

func (r *recorder) take(move sm.Move) {
	a, from := move.Actor, r.state
	attached := r.m.Scenario().Thread(a).Kind == spec.Attached
	if t := r.m.Scenario().Thread(a); t.Joined && !r.detached[a] && (move.Step == "detach.lock" || move.Step == "destroy.lock-threads") {
		r.detached[a] = true
		r.begin(a, spec.OpDetach, spec.Call{Op: spec.OpDetach})
		r.end(a, spec.OpDetach, spec.OK)
	}
	r.beginCall(a)
	switch {
	case move.Step == "attach.allocate":
		r.begin(a, spec.OpAttach, spec.Call{Op: spec.OpAttach})
	case attached && r.leaving(a):
		r.begin(a, spec.OpDetach, spec.Call{Op: spec.OpDetach})
	}
	r.state = move.Next
	if move.Step == "attach.done" || move.Step == "attach.set-status" && r.VM.Release() == 0 {
		r.end(a, spec.OpAttach, spec.OK)
	}
	if strings.HasSuffix(string(move.Step), ".run") && r.ask(a, "t.runs", from) != r.ask(a, "t.runs", r.state) {
		r.begin(a, spec.OpBody, spec.Call{Op: spec.OpBody})
	}
	if move.Step == "uncaught.dispatch" {
		r.throw(a)
	}
	for _, done := range move.Returns {
		r.begin(a, "", done.Call)
		r.end(a, "", done.Result)
	}
	if r.m.Position(r.state, a).Step == "" {
		r.end(a, spec.OpAttach, spec.JNIError)
		r.end(a, spec.OpDetach, spec.OK)
	} else if r.leaving(a) {
		r.end(a, spec.OpBody, spec.OK)
		r.end(a, spec.OpUncaughtException, spec.OK)
	}
	if move.Step == "destroy.halt" {
		r.end(a, "", spec.OK)
	}
}

// leaving reports whether a thread is in the VM's own code, after its block or a handler.
func (r *recorder) leaving(actor string) bool {
	at := r.m.Position(r.state, actor)
	return at.Statement == nil && slices.Contains([]string{"exit", "uncaught", "afterDone", "unmount"}, at.Operation)
}

func (r *recorder) throw(actor string) {
	for i, record := range r.Records {
		if record.Op == spec.OpBody && record.Actor == actor {
			r.Records[i].Result = spec.RuntimeException
		}
	}
	r.begin(actor, spec.OpUncaughtException, spec.Call{Op: spec.OpUncaughtException, Arg: spec.DefaultHandler})
}

func (r *recorder) ask(thread string, f spec.Formula, s sm.State) spec.Value {
	answer, err := r.m.Ask(thread, f)
	if err != nil {
		panic(err)
	}
	return answer(s)
}

// finish leaves the blocked calls pending, and asks whether each thread is alive.
func (r *recorder) finish() {
	if r.m.Fate(r.state) == sm.Exited {
		return
	}
	for _, t := range r.m.Scenario().Threads {
		r.beginCall(t.Name)
	}
	for _, t := range r.m.Scenario().Threads {
		if t.Kind != spec.Actor && (!t.Hidden() || r.ask(t.Name, "t.findable", r.state) == spec.True) {
			r.begin(trial.Observer, "", spec.Call{Op: spec.OpIsAlive, Target: t.Name})
			r.end(trial.Observer, "", r.ask(t.Name, "t.isAlive()", r.state))
		}
	}
}
