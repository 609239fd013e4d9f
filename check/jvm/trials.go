package jvm

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"

	"example.com/threadlife/check/search"
	"example.com/threadlife/check/trial"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/vms"
)

// Trials runs a scenario again and again, with varied timing. It ends only when the consumer stops,
// ctx is done or it has yielded an error, and then no process is left. A JVM that crashes gives an error.
//
// Unless the options say Unsafe, a scenario that crashes the VM in the JDK's model gives
// [ErrUnsafe], and an attach is not made to fail if the scenario could then touch the freed thread.
func (j *JDK) Trials(ctx context.Context, s *spec.Scenario, options Options) iter.Seq2[trial.Trial, error] {
	return trials(ctx, func() (*launch, error) {
		l, err := j.free(ctx, s, options, className)
		if err == nil {
			l.classes, err = j.compile(ctx, l.source)
		}
		return l, err
	})
}

func trials(ctx context.Context, prepare func() (*launch, error)) iter.Seq2[trial.Trial, error] {
	return func(yield func(trial.Trial, error) bool) {
		l, err := prepare()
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

// How many milliseconds every thread must be blocked for a hang. A hang that the model has too is
// believed much sooner, since to be wrong about it fails no run, and to wait would slow many trials.
const (
	patience      = 2000
	shortPatience = 30
	exitsPatience = 50
)

// forecastStates bounds the search that tells whether a scenario is unsafe or may hang.
const forecastStates = 1 << 20

// free prepares trials that no plan steers. It leaves the class to be compiled.
func (j *JDK) free(ctx context.Context, s *spec.Scenario, options Options, class string) (_ *launch, err error) {
	if err := j.supports(s); err != nil {
		return nil, err
	}
	safe, own := withoutFatalFaults(s, options), options.Model
	if own == nil || safe != s || own.Machine.Protocol().Name() != j.VM() {
		p, _ := vms.Protocol(j.VM()) // it is built in
		if own, err = trial.Expect(ctx, p, safe, search.Options{MaxStates: forecastStates}); err != nil {
			return nil, err
		}
	}
	if name := j.hazard(own); name != "" && !options.Unsafe {
		return nil, fmt.Errorf("%s may break %s on %s: %w", s.Name, name, j.VM(), ErrUnsafe)
	}
	l := j.newLaunch(safe, options, class)
	if l.model = cmp.Or(options.Model, own); slices.ContainsFunc(s.Threads, needsAgent) {
		l.gates = j.libraryGates(s)
	}
	return l, nil
}

// crashes reports whether to break an invariant may crash a real VM.
func crashes(name spec.InvariantName) bool {
	return slices.Contains([]spec.InvariantName{spec.NoUseAfterFree, "no-early-signal", "no-stale-signal", "no-null-entry"}, name)
}

// hazard is an invariant of that kind which the scenario breaks, or may break where the search did not get to.
func (j *JDK) hazard(m *trial.Model) spec.InvariantName {
	s := m.Machine.Scenario()
	switch i := slices.IndexFunc(m.Violations, func(v search.Violation) bool { return crashes(v.Name) }); {
	case i >= 0:
		return m.Violations[i].Name
	case m.Stopped != "" && j.VM() == spec.HotSpot8 && s.Calls(spec.OpSuspend):
		return spec.NoUseAfterFree
	case m.Stopped != "" && j.kit.JamVM && s.Calls(spec.OpInterrupt):
		return "no-early-signal"
	}
	return ""
}

func (j *JDK) supports(s *spec.Scenario) error {
	if has(s, spec.Virtual) && j.kit.Release < 21 {
		return fmt.Errorf("%s on JDK %d: %w", s.Name, j.kit.Release, ErrUnsupported)
	}
	return nil
}

func (j *JDK) newLaunch(s *spec.Scenario, options Options, class string) *launch {
	l := &launch{JDK: j, code: newGenerator(s), class: class, vm: cmp.Or(options.VM, j.VM()), patience: patience}
	l.source = l.code.trace(class, j.kit.Release)
	return l
}

func needsAgent(t *spec.Thread) bool {
	return t.Kind == spec.Attached || t.Kind == spec.Virtual && t.CreateFault
}

// withoutFatalFaults leaves out the faults that only an unsafe run injects. It returns s itself if it has none.
func withoutFatalFaults(s *spec.Scenario, options Options) *spec.Scenario {
	safe := *s
	safe.Threads = slices.Clone(s.Threads)
	for i, t := range s.Threads {
		if t.AttachFault && !options.Unsafe && followsEetop(s, t) {
			sound := *t
			sound.AttachFault, safe.Threads[i] = false, &sound
		}
	}
	if slices.Equal(safe.Threads, s.Threads) {
		return s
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
