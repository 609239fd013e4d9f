package lockstep

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"time"

	"example.com/threadlife/check/run"
	"example.com/threadlife/impl"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// driver holds a trial's threads in the hook, and lets them go one step at a time.
type driver struct {
	trial    *run.Steered
	scenario *spec.Scenario
	vm       spec.VM
	// steps has each thread's steps in the model. It passes any other point, such as those at which
	// an actor would show its state.
	steps   map[string][]spec.StepName
	arrived chan struct{}

	mu   sync.Mutex
	held map[*impl.Env]hold
	free bool
	// passed has each thread's last point.
	passed map[*impl.Env]spec.StepName
	// envs has the record that the model's fields stand for: never that of a second OS thread.
	envs map[string]*impl.Env
	// bound has the kernel ids of the OS threads at which each Thread object has pointed.
	bound map[string][]int64
}

type hold struct {
	step   spec.StepName
	resume chan spec.Choice
}

func drive(m *sm.Machine, vm spec.VM, mutations []spec.Mutation) (_ *driver, err error) {
	d := &driver{
		scenario: m.Scenario(), vm: vm, steps: map[string][]spec.StepName{}, arrived: make(chan struct{}, 1),
		held: map[*impl.Env]hold{}, passed: map[*impl.Env]spec.StepName{},
		envs: map[string]*impl.Env{}, bound: map[string][]int64{},
	}
	for _, t := range d.scenario.Threads {
		d.steps[t.Name] = m.Steps(t.Name)
	}
	d.trial, err = run.Steer(d.scenario, vm, d.hook, mutations...)
	return d, err
}

func (d *driver) hook(at impl.Point) spec.Choice {
	resume := d.arrive(at)
	if resume == nil {
		return ""
	}
	select {
	case d.arrived <- struct{}{}:
	default:
	}
	return <-resume
}

// arrive returns nil if the thread is not to be held.
func (d *driver) arrive(at impl.Point) chan spec.Choice {
	d.mu.Lock()
	defer d.mu.Unlock()
	name := at.Env.Name()
	if len(d.bound[name]) == 0 {
		d.envs[name] = at.Env
	}
	passes := !slices.Contains(d.steps[name], at.Step)
	switch {
	case at.Step == "exit.check-empty" || at.Step == "notifyAll.wake" && d.passed[at.Env] == "exit.check-empty":
		// The model notifies an empty group only where somebody waits on it.
		passes = !slices.Contains(d.steps[name], "exit.check-empty")
	case at.Step == "interrupt.check-blocker":
		// The model looks only where the lock could be missing.
		passes = passes || !d.scenario.Thread(at.Target.Name()).ViaJVMTI
	case d.envs[name] != at.Env:
		// A second OS thread answers its parent, so that the parent can bind it, and goes no further.
		passes = at.Step == "child.initialize"
	}
	if d.passed[at.Env] = at.Step; passes || d.free {
		return nil
	}
	d.held[at.Env] = hold{at.Step, make(chan spec.Choice, 1)}
	return d.held[at.Env].resume
}

// release lets a thread take one step. The positions have been compared, so it is held.
func (d *driver) release(name string, choice spec.Choice) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.held[d.envs[name]].resume <- choice
	delete(d.held, d.envs[name])
}

func (d *driver) releaseAll() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, h := range d.held {
		close(h.resume)
	}
	d.held, d.free = nil, true
}

func (d *driver) close() {
	d.releaseAll()
	d.trial.Close()
}

// settle waits until every thread is held, is blocked or has ended.
func (d *driver) settle(ctx context.Context) error {
	const eagerLooks = 8 // a thread that ends or blocks sends no word
	for looks := 0; !d.settled(); looks++ {
		if looks > 0 && looks < eagerLooks {
			runtime.Gosched()
			continue
		}
		select {
		case <-d.arrived:
		case <-time.After(100 * time.Microsecond):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return ctx.Err()
}

func (d *driver) settled() bool {
	// Counted first: a thread that is held by now stays so, and wakes nobody.
	d.mu.Lock()
	held := len(d.held)
	d.mu.Unlock()
	return held == len(slices.DeleteFunc(d.trial.Live(), func(l run.Live) bool { return l.Blocked }))
}
