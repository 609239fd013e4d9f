package run

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"example.com/threadlife/check/internal/hang"
	"example.com/threadlife/check/trial"
	"example.com/threadlife/spec"
)

// play is one trial.
type play struct {
	scenario *spec.Scenario
	runtime  Runtime
	// polls says that the scenario stops or suspends threads, or has one meet a lock of JamVM's.
	polls  bool
	exits  bool
	roles  map[string]*role
	values map[string]*atomic.Value

	// changes counts what may end a loop: a new value, or the end of another loop.
	changes atomic.Uint64
	exited  atomic.Bool
	// stopping holds each loop at the end of its lap, until closing is closed.
	stopping atomic.Bool
	closing  chan struct{}
	// Every actor is in the runtime before the gate opens, so that none is missed by a count.
	arrived sync.WaitGroup
	gate    chan struct{}
	entered sync.WaitGroup
	// nudge says that a thread has ended, or is about to.
	nudge chan struct{}
	close func()

	clock   atomic.Int64
	mu      sync.Mutex
	history *spec.History
}

// role is what a trial knows of one thread or actor.
type role struct {
	Thread
	exposure atomic.Int32
	runs     atomic.Int32
	laps     atomic.Uint64
	calling  atomic.Value // the spec.Call that it is in, or the zero one
	// runsDirectly tells t.run() from the VM's call of the same code.
	runsDirectly  atomic.Bool
	entered, held atomic.Bool
	// blocks counts the blocks that it is inside, and ran says that it has begun its own.
	blocks atomic.Int32
	ran    atomic.Bool
	// endAttach and endDetach complete the records of an attached thread.
	endAttach, endDetach func(spec.Value)
}

// Whether others can get hold of a hidden thread.
const (
	undecided = iota
	exposed
	lost
)

func (r *role) expose(found bool) {
	if found {
		r.exposure.CompareAndSwap(undecided, exposed)
	}
	r.exposure.CompareAndSwap(undecided, lost)
}

func (r *role) enterBlock() (leave func()) {
	r.blocks.Add(1)
	return func() { r.blocks.Add(-1) }
}

// place says where the thread is, for a hang to be compared with the model's.
func (r *role) place() spec.Call {
	switch call, _ := r.calling.Load().(spec.Call); {
	case call.Op == spec.OpRun: // it is inside the block that run() calls
		return hang.InOwnCode
	case r.blocks.Load() > 0:
		return call
	case r.ran.Load():
		return hang.Leaving
	}
	return hang.Entering
}

func (r *role) reachable() bool { return !r.Hidden() || r.exposure.Load() == exposed }

// begin makes a runtime, and sets the scenario's actors and attached threads going.
func begin(s *spec.Scenario, vm spec.VM, factory Factory) (_ *play, err error) {
	p := &play{
		scenario: s, exits: s.MayExit(), history: trial.Header(s, vm),
		polls: s.Calls(spec.OpStop, spec.OpSuspend) || vm.Release() == 0 && slices.ContainsFunc(s.Threads, func(t *spec.Thread) bool { return t.ContendFault }),
		roles: map[string]*role{}, values: map[string]*atomic.Value{},
		closing: make(chan struct{}), gate: make(chan struct{}), nudge: make(chan struct{}, 1),
	}
	declare := func(name string, initial spec.Value) {
		p.values[name] = new(atomic.Value)
		p.values[name].Store(initial)
	}
	for _, name := range s.Registers {
		declare(name, spec.None)
	}
	for _, v := range s.Variables {
		declare(v.Name, v.Initial)
	}
	declare(spec.ExitStatus, spec.None)
	if p.runtime, err = factory(p.program()); err != nil {
		return nil, err
	}
	needsExiter := s.Calls(spec.OpSystemExit, spec.OpRuntimeHalt) || slices.ContainsFunc(s.Threads, func(t *spec.Thread) bool { return t.Added || t.Joined })
	if _, exits := p.runtime.(Exiter); needsExiter && !exits {
		p.runtime.Close()
		return nil, unsupported(s.Name + " needs a runtime that is a run.Exiter")
	}
	p.close = sync.OnceFunc(func() {
		p.stopping.Store(true)
		close(p.closing)
		p.runtime.Close()
		p.entered.Wait()
	})
	for _, t := range s.Threads {
		if t.Kind == spec.Actor || t.Kind == spec.Attached {
			p.enter(p.roles[t.Name])
		}
	}
	p.arrived.Wait()
	close(p.gate)
	return p, nil
}

func (p *play) program() Program {
	s := p.scenario
	program := Program{
		Scenario:       s,
		GroupHandler:   p.handler(spec.GroupHandler, s.GroupHandler),
		DefaultHandler: p.handler(spec.DefaultHandler, s.DefaultHandler),
	}
	for _, t := range s.Threads {
		r := &role{}
		r.Thread = Thread{Thread: t, Run: p.body(r), OnUncaught: p.handler(spec.OwnHandler, t.Handler), Exposed: r.expose}
		p.roles[t.Name], program.Threads = r, append(program.Threads, r.Thread)
	}
	return program
}

func (p *play) enter(r *role) {
	r.entered.Store(true)
	if r.Kind == spec.Actor {
		p.arrived.Add(1)
	}
	p.entered.Go(func() {
		defer p.signal()
		defer r.entered.Store(false)
		if r.Kind == spec.Actor {
			p.runtime.Enter(r.Thread)
			return
		}
		<-p.gate
		r.endAttach = p.record(r.Name, spec.Call{Op: spec.OpAttach})
		switch result := p.runtime.Enter(r.Thread); result {
		case spec.OK:
			r.endDetach(result)
		case spec.JNIError:
			r.endAttach(result)
			r.expose(false)
		}
	})
}

func (p *play) signal() {
	select {
	case p.nudge <- struct{}{}:
	default:
	}
}

func (p *play) body(r *role) Code {
	return func(c Caller) (thrown spec.Value) {
		f := p.newFrame(c)
		if f.role.runsDirectly.Swap(false) {
			return f.interpret(r.Body)
		}
		r.ran.Store(true)
		defer r.enterBlock()()
		switch r.Kind {
		case spec.Actor:
			p.arrived.Done()
			<-p.gate
			thrown = f.interpret(r.Body)
			if !p.exited.Load() {
				f.detach(true)
				step(c, "actor.end")
			}
		case spec.Attached:
			r.endAttach(spec.OK)
			r.expose(true)
			thrown = f.interpret(r.Body)
			r.endDetach = p.record(r.Name, spec.Call{Op: spec.OpDetach})
		case spec.Platform, spec.Virtual:
			end := p.record(r.Name, spec.Call{Op: spec.OpBody})
			r.runs.Add(1)
			thrown = f.interpret(r.Body)
			end(thrown)
			p.signal()
		}
		return thrown
	}
}

func (p *play) handler(which spec.Value, b *spec.Block) Code {
	if b == nil {
		return nil
	}
	return func(c Caller) spec.Value {
		end := p.record(c.Name(), spec.Call{Op: spec.OpUncaughtException, Arg: which})
		f := p.newFrame(c)
		defer f.role.enterBlock()()
		thrown := f.interpret(*b)
		end(thrown)
		return thrown
	}
}

// value is a register, a variable, or a count such as t.runs.
func (p *play) value(name string) spec.Value {
	if thread, isCount := strings.CutSuffix(name, ".runs"); isCount {
		return spec.Int(int(p.roles[thread].runs.Load()))
	}
	v, _ := p.values[name].Load().(spec.Value)
	return v
}

// leftOut, given as a result, takes a query out of the history.
const leftOut spec.Value = "left out"

// record stamps a call, and returns the function that stamps its return.
func (p *play) record(actor string, c spec.Call) (end func(result spec.Value)) {
	if c.Target == "" {
		c.Target = actor
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	i := len(p.history.Records)
	p.history.Records = append(p.history.Records,
		spec.Record{Actor: actor, Op: c.Op, Thread: c.Target, Arg: c.Arg, Call: p.clock.Add(1), Return: spec.Pending})
	return func(result spec.Value) {
		stamp := p.clock.Add(1)
		p.mu.Lock()
		defer p.mu.Unlock()
		if result == leftOut && i == len(p.history.Records)-1 {
			p.history.Records = p.history.Records[:i]
			return
		}
		p.history.Records[i].Return, p.history.Records[i].Result = stamp, result
	}
}

func (p *play) recorded() *spec.History {
	p.mu.Lock()
	defer p.mu.Unlock()
	h := *p.history
	h.Records = slices.DeleteFunc(slices.Clone(h.Records), func(r spec.Record) bool { return r.Result == leftOut })
	return &h
}
