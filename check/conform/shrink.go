package conform

import (
	"context"
	"errors"
	"slices"
	"time"

	"example.com/threadlife/check/internal/program"
	"example.com/threadlife/check/trial"
	"example.com/threadlife/spec"
)

// shrink removes parts of a program for as long as the JVM still disagrees with the model. It reports
// whether it came to the end of that. A disagreement that is rare may keep parts that it does not need.
func (c *checker) shrink(ctx context.Context, seen sighting) (smallest sighting, minimal bool, err error) {
	// The parts before the last one to go were needed then, so they are tried last.
	for from := 0; ; {
		smaller, at, err := c.anySmaller(ctx, seen, from)
		if at < 0 {
			return seen, err == nil && ctx.Err() == nil, err
		}
		seen, from = smaller, at
	}
}

// anySmaller tries the programs that are one edit smaller, from some index on and then round. It
// returns the index of one that disagrees too, or -1.
func (c *checker) anySmaller(ctx context.Context, seen sighting, from int) (_ sighting, at int, err error) {
	b := c.jdk.NewBatch()
	defer func() { err = errors.Join(err, b.Close()) }()
	candidates := slices.Collect(program.Smaller(seen.scenario))
	subjects := make([]*subject, len(candidates))
	for i, s := range candidates {
		if subjects[i], err = c.prepare(ctx, b, s); err != nil && !errors.As(err, new(unfit)) {
			return seen, -1, err
		}
	}
	for i := range subjects {
		if at = (from + i) % len(subjects); subjects[at] == nil {
			continue
		}
		if smaller, err := subjects[at].run(ctx, seen.retryTime()); err != nil || ctx.Err() != nil {
			return seen, -1, err
		} else if smaller.disagrees() {
			return smaller, at, nil
		}
	}
	return seen, -1, nil
}

// retryTime is long enough to see a like disagreement again, most likely.
func (s sighting) retryTime() time.Duration {
	took := s.took
	if row := s.forbidden(); row != nil && row.Hang != "" {
		took = trialTime // most of the time went into making sure of the hang
	}
	return min(max(4*took, trialTime), 5*trialTime)
}

func (s sighting) forbidden() *trial.Row {
	if s.table == nil {
		return nil
	}
	if i := slices.IndexFunc(s.table.Rows, func(row trial.Row) bool { return row.Model == spec.Fail }); i >= 0 {
		return &s.table.Rows[i]
	}
	return nil
}
