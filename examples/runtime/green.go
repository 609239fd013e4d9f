// Package green is a toy thread implementation: goroutines under one mutex, with start, join and
// the two queries. Its tests hold it to threadlife's built-in scenarios.
package green

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"example.com/threadlife/check/run"
	"example.com/threadlife/spec"
)

type vm struct {
	mu      sync.Mutex
	changed sync.Cond
	threads map[string]*thread
	live    []*thread
	closed  bool
}

type thread struct {
	run.Thread
	vm      *vm
	state   spec.Value
	joining *thread
	wakeups uint64
}

// New is a [run.Factory].
func New(p run.Program) (run.Runtime, error) {
	if lack := lacks(p.Scenario); lack != "" {
		return nil, fmt.Errorf("%w: %s", errors.ErrUnsupported, lack)
	}
	v := &vm{threads: map[string]*thread{}}
	v.changed.L = &v.mu
	for _, t := range p.Threads {
		v.threads[t.Name] = &thread{Thread: t, vm: v, state: spec.New}
	}
	return v, nil
}

// lacks names something that the scenario needs and this runtime does not have.
func lacks(s *spec.Scenario) (lack string) {
	supported := []spec.Op{"", spec.OpStart, spec.OpJoin, spec.OpIsAlive, spec.OpGetState}
	check := func(c spec.Call) {
		if !slices.Contains(supported, c.Op) || c.Arg != "" {
			lack = c.String()
		}
	}
	s.Walk(func(st *spec.Statement) {
		if check(st.Call); st.Kind == spec.Throw {
			lack = "throw"
		}
	})
	for _, e := range s.Observables() {
		check(e.Call)
	}
	for _, t := range s.Threads {
		if t.Kind != spec.Platform && t.Kind != spec.Actor {
			lack = string(t.Kind) + " threads"
		}
	}
	return lack
}

func (v *vm) Enter(actor run.Thread) spec.Value {
	t := &thread{Thread: actor, vm: v, state: spec.Runnable}
	v.mu.Lock()
	v.live = append(v.live, t)
	v.mu.Unlock()
	t.run()
	return spec.OK
}

func (t *thread) run() {
	defer func() {
		v := t.vm
		v.mu.Lock()
		defer v.mu.Unlock()
		t.state = spec.Terminated
		v.live = slices.DeleteFunc(v.live, func(other *thread) bool { return other == t })
		for _, other := range v.live {
			if other.joining == t {
				other.joining, other.state = nil, spec.Runnable
				other.wakeups++
			}
		}
		v.changed.Broadcast()
	}()
	t.Run(t)
}

func (v *vm) Live() (live []run.Live) {
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, t := range v.live {
		live = append(live, run.Live{Name: t.Name(), Blocked: t.joining != nil, Wakeups: t.wakeups})
	}
	return live
}

func (v *vm) Close() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.closed = true
	v.changed.Broadcast()
	for len(v.live) > 0 {
		v.changed.Wait()
	}
}

func (t *thread) Name() string { return t.Thread.Name }

func (t *thread) Poll() spec.Value { return t.Call(spec.Call{}) }

func (t *thread) Call(c spec.Call) spec.Value {
	v := t.vm
	v.mu.Lock()
	defer v.mu.Unlock()
	target, result := v.threads[c.Target], spec.OK
	switch c.Op {
	case spec.OpStart:
		result = target.start()
	case spec.OpJoin:
		t.join(target)
	case spec.OpIsAlive:
		result = spec.Bool(target.alive())
	case spec.OpGetState:
		result = target.state
	}
	if v.closed {
		runtime.Goexit()
	}
	return result
}

func (t *thread) alive() bool { return t.state == spec.Runnable || t.state == spec.Waiting }

func (t *thread) start() spec.Value {
	if t.state == spec.New {
		t.state, t.vm.live = spec.Runnable, append(t.vm.live, t)
		go t.run()
		return spec.OK
	}
	return spec.IllegalThreadState
}

func (t *thread) join(target *thread) {
	if target.alive() {
		t.joining, t.state = target, spec.Waiting
	}
	for t.joining != nil && !t.vm.closed {
		t.vm.changed.Wait()
	}
}
