package run

import (
	"context"

	"example.com/threadlife/check/trial"
	"example.com/threadlife/impl"
	"example.com/threadlife/spec"
)

// Steered is one trial on package impl, whose timing and choices are left to a hook.
type Steered struct {
	VM *impl.VM
	// Group is the group of the declared threads.
	Group *impl.Group

	play    *play
	runtime *implRuntime
}

// Steer begins a trial. The hook sees the scenario's threads and actors, at impl's points and at
// the steps of their own code. It must let them all go before Finish or Close is called.
func Steer(s *spec.Scenario, vm spec.VM, hook impl.Hook, mutations ...spec.Mutation) (_ *Steered, err error) {
	var r *implRuntime
	p, err := begin(s, vm, func(program Program) (_ Runtime, err error) {
		r, err = newImplRuntime(program, vm, mutations, hook)
		return r, err
	})
	if err != nil {
		return nil, err
	}
	return &Steered{r.vm, r.group, p, r}, nil
}

// Thread is the object of a thread or actor, or nil while it has none.
func (s *Steered) Thread(name string) *impl.Thread { return s.runtime.thread(name) }

// Monitor is that of a thread, a lock or the group, or nil while there is none.
func (s *Steered) Monitor(name string) *impl.Monitor { return s.runtime.monitor(name) }

// Value is a register, a variable, or a count such as t.runs.
func (s *Steered) Value(name string) spec.Value { return s.play.value(name) }

// Live lists the threads and actors that are running.
func (s *Steered) Live() []Live { return s.play.live() }

// Finish waits for the trial to end or to hang, and closes it.
func (s *Steered) Finish(ctx context.Context) (trial.Trial, error) { return s.play.finish(ctx) }

// Close ends the trial wherever it is. It may be called again.
func (s *Steered) Close() { s.play.close() }
