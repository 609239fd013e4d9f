package jvm

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"

	"example.com/threadlife/check/internal/hang"
	"example.com/threadlife/check/search"
	"example.com/threadlife/check/trial"
	"example.com/threadlife/internal/budget"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

// Trials runs a scenario again and again, with varied timing. It ends only when the consumer stops,
// ctx is done or it has yielded an error, and then no process is left. A JVM that crashes gives an error.
//
// Unless the options say Unsafe, a scenario that uses freed memory in the JDK's model gives
// [ErrUnsafe], and an attach is not made to fail if the scenario could then touch the freed thread.
func (j *JDK) Trials(ctx context.Context, s *spec.Scenario, options Options) iter.Seq2[trial.Trial, error] {
	return func(yield func(trial.Trial, error) bool) {
		l, err := j.free(ctx, s, options)
		if err != nil {
			if ctx.Err() == nil {
				yield(trial.Trial{}, err)
			}
			return
		}
		for r, err := range l.runs(ctx) {
			if err != nil {
				yield(trial.Trial{}, err)
			} else if !yield(r.Trial, nil) {
				return
			}
		}
	}
}

// How long every thread must be blocked to count as a hang, in milliseconds. For a hang that the model
// has too, to be wrong costs less than to wait.
const (
	patience      = 2000
	shortPatience = 30
	exitsPatience = 50
)

// forecastStates bounds the search that tells whether a scenario is unsafe or may hang.
const forecastStates = 1 << 20

// free prepares trials that no plan steers.
func (j *JDK) free(ctx context.Context, s *spec.Scenario, options Options) (*launch, error) {
	if err := j.supports(s); err != nil {
		return nil, err
	}
	m, err := budget.Await(ctx, func() (*sm.Machine, error) { return vms.Compile(withoutFatalFaults(s, options), j.VM()) })
	if err != nil {
		return nil, err
	}
	hangs := hang.NewSet(m)
	forecast := search.Explore(ctx, m, search.Options{MaxStates: forecastStates, OnHang: hangs.Add})
	if forecast.Err != nil {
		return nil, forecast.Err
	}
	unknown := forecast.Stopped != "" && j.VM() == spec.HotSpot8 && s.Calls(spec.OpSuspend)
	if !options.Unsafe && (unknown || forecast.Violation(spec.NoUseAfterFree) != nil) {
		return nil, fmt.Errorf("%s may break %s on %s: %w", s.Name, spec.NoUseAfterFree, j.VM(), ErrUnsafe)
	}
	l, err := j.prepare(ctx, m.Scenario(), options)
	if l.hangs = hangs; slices.ContainsFunc(s.Threads, needsAgent) {
		l.gates = j.libraryGates(s)
	}
	return l, err
}

func (j *JDK) supports(s *spec.Scenario) error {
	if has(s, spec.Virtual) && j.release < 21 {
		return fmt.Errorf("%s on JDK %d: %w", s.Name, j.release, ErrUnsupported)
	}
	return nil
}

func (j *JDK) prepare(ctx context.Context, s *spec.Scenario, options Options) (_ *launch, err error) {
	l := &launch{JDK: j, code: newGenerator(s), vm: cmp.Or(options.VM, j.VM()), patience: patience}
	l.classes, err = j.compile(ctx, l.code.trace())
	return l, err
}

func needsAgent(t *spec.Thread) bool {
	return t.Kind == spec.Attached || t.Kind == spec.Virtual && t.CreateFault
}

// withoutFatalFaults leaves out the faults that only an unsafe run injects.
func withoutFatalFaults(s *spec.Scenario, options Options) *spec.Scenario {
	safe := *s
	safe.Threads = slices.Clone(s.Threads)
	for i, t := range s.Threads {
		if t.AttachFault && !options.Unsafe && followsEetop(s, t) {
			sound := *t
			sound.AttachFault, safe.Threads[i] = false, &sound
		}
	}
	return &safe
}

// followsEetop reports whether the scenario could make the VM follow the eetop that a failed attach leaves dangling.
func followsEetop(s *spec.Scenario, t *spec.Thread) (found bool) {
	risky := func(c spec.Call) bool {
		return c.Target == t.Name && slices.Contains([]spec.Op{
			spec.OpInterrupt, spec.OpIsInterrupted, spec.OpUnpark, spec.OpSetPriority,
			spec.OpStop, spec.OpSuspend, spec.OpResume, spec.OpCountStackFrames,
		}, c.Op)
	}
	s.Walk(func(st *spec.Statement) { found = found || t.ViaJVMTI && risky(st.Call) })
	return found || slices.ContainsFunc(s.Observables(), func(e *spec.Expr) bool { return risky(e.Call) })
}
