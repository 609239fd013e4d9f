package run

import (
	"context"
	"iter"

	"example.com/threadlife/check/trial"
	"example.com/threadlife/spec"
)

// Trials runs a scenario again and again, each time on a fresh runtime, until the consumer stops
// or an error ends the sequence. vm names the contract in the histories.
func Trials(ctx context.Context, s *spec.Scenario, vm spec.VM, factory Factory) iter.Seq2[trial.Trial, error] {
	return func(yield func(trial.Trial, error) bool) {
		for {
			var t trial.Trial
			p, err := begin(s, vm, factory)
			if err == nil {
				t, err = p.finish(ctx)
			}
			if !yield(t, err) || err != nil {
				return
			}
		}
	}
}

// finish waits for the trial to end or to hang, and closes its runtime.
func (p *play) finish(ctx context.Context) (t trial.Trial, err error) {
	defer p.close()
	stuck, err := p.watch(ctx)
	if err != nil {
		return t, err
	}
	if stuck != nil {
		t.Hang, t.Stuck = p.describe(stuck), map[string]spec.Call{}
		for _, l := range stuck {
			t.Stuck[l.Name] = p.roles[l.Name].place()
		}
	}
	observables := p.scenario.Observables()
	switch {
	case p.exited.Load():
		// Only now has every call that took effect been assigned to its register.
		p.close()
		t.Outcome = p.outcome(observables, nil)
	case t.Hang == "":
		p.observe(func(c Caller) { t.Outcome = p.outcome(observables, c) })
	default:
		p.stopping.Store(true)
		if _, err = p.watch(ctx); err != nil {
			return t, err
		}
		p.observe(func(Caller) {})
	}
	if r, shaken := p.runtime.(shakenRuntime); shaken {
		t.Woken, t.Contended = r.had("spurious"), r.had("contend")
	}
	t.History = p.recorded()
	return t, nil
}

// observe records whether each thread is alive, which exposes a lost wake-up, and then lets the
// observer ask what else it will.
func (p *play) observe(ask func(Caller)) {
	p.runtime.Enter(Thread{Thread: &spec.Thread{Name: trial.Observer, Kind: spec.Actor}, Run: func(c Caller) spec.Value {
		for _, t := range p.scenario.Threads {
			if call := (spec.Call{Op: spec.OpIsAlive, Target: t.Name}); t.Kind != spec.Actor && p.roles[t.Name].reachable() {
				p.record(trial.Observer, call)(c.Call(call))
			}
		}
		ask(c)
		return spec.OK
	}})
}

func (p *play) outcome(observables []*spec.Expr, observer Caller) spec.Outcome {
	outcome := make(spec.Outcome, len(observables))
	for i, e := range observables {
		if e.Op != spec.Query {
			outcome[i] = p.value(e.Name)
			continue
		}
		// A claim may ask about a thread that nobody constructed, and is told of a NEW one.
		if r := p.roles[e.Call.Target]; r != nil && r.Deferred && !r.reachable() {
			observer.Call(spec.Call{Op: spec.OpNew, Target: r.Name})
			r.expose(true)
		}
		outcome[i] = observer.Call(e.Call)
	}
	return outcome
}
