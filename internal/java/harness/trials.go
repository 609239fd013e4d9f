package harness

import (
	"context"
	"iter"

	"example.com/threadlife/internal/java"
)

// Runner makes shaken trials. It keeps a JVM for as long as that is fit for another. Close ends it.
type Runner struct {
	*Build
	shared *process
}

// Close ends the JVM that is left, if one is.
func (r *Runner) Close() {
	if r.shared != nil {
		r.shared.close()
		r.shared = nil
	}
}

// Trials runs one of the build's programs again and again, until ctx is done.
func (r *Runner) Trials(ctx context.Context, p *java.Program) iter.Seq2[Trial, error] {
	alone := needsOwnJVM(p)
	return func(yield func(Trial, error) bool) {
		for {
			t, err := r.trial(ctx, p, alone)
			if ctx.Err() != nil || !yield(t, err) || err != nil {
				return
			}
		}
	}
}

func (r *Runner) trial(ctx context.Context, p *java.Program, alone bool) (t Trial, err error) {
	if alone {
		r.Close()
	}
	if r.shared == nil {
		started, err := r.start(ctx)
		if err != nil {
			return t, err
		}
		r.shared = started
	}
	if t, err = r.shared.run(p, alone, func(*Trial) bool { return false }); alone || !t.Ended || err != nil {
		r.Close()
	}
	return t, err
}
