// Package conform asks whether a protocol is true of a real JVM.
//
// It draws programs over the whole scenario language, runs each on the JVM, and holds the trials to
// the model and the contract. docs/runtimes.md has the method.
package conform

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"example.com/threadlife/check/jvm"
	"example.com/threadlife/check/search"
	"example.com/threadlife/check/trial"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// Options says which programs to run.
type Options struct {
	// Seed and its number decide a program, so a shard has the same programs as a whole run.
	Seed uint64
	// Programs is 100 by default.
	Programs int
	// Shard, from 1 to Shards, picks every so many of the programs. By default there is one.
	Shard, Shards int
	// Scenarios, if there are any, are run in place of drawn programs, and for longer.
	Scenarios []*spec.Scenario
	// Progress, if set, is called after each program, and before a disagreement is shrunk.
	Progress func(done, total, disagreements int)
}

const (
	// batchSize programs share one run of javac, and mostly one JVM.
	batchSize = 25
	// maxStates sets aside the few programs whose search would take longer than all their trials.
	maxStates = 200_000
	// A drawn program has this long for its trials, and a given one ten times as long.
	trialTime = 300 * time.Millisecond
	maxTrials = 2000
	// maxHangs is low because a hang is slow to recognize, and often costs a JVM.
	maxHangs = 2
)

type checker struct {
	Options
	jdk      *jvm.JDK
	protocol *sm.Protocol
	report   *Report
}

// Check runs the programs. If ctx ends, it reports on those that it has run.
func Check(ctx context.Context, jdk *jvm.JDK, p *sm.Protocol, options Options) (*Report, error) {
	if options.Shards == 0 {
		options.Shard, options.Shards = 1, 1
	}
	if options.Programs = cmp.Or(len(options.Scenarios), options.Programs, 100); options.Shard < 1 || options.Shard > options.Shards {
		return nil, fmt.Errorf("there is no shard %d/%d: shards count from 1", options.Shard, options.Shards)
	}
	c := &checker{options, jdk, p, newReport(jdk, p, options)}
	var numbers []int
	for n := c.Shard; n <= c.Programs; n += c.Shards {
		numbers = append(numbers, n)
	}
	if numbers == nil {
		return nil, fmt.Errorf("shard %d/%d has none of the %d programs", c.Shard, c.Shards, c.Programs)
	}
	for some := range slices.Chunk(numbers, batchSize) {
		if err := c.runBatch(ctx, some, len(numbers)); ctx.Err() != nil {
			c.report.Stopped = true
			break
		} else if err != nil {
			return nil, err
		}
	}
	return c.report.judged(), nil
}

func (c *checker) runBatch(ctx context.Context, numbers []int, total int) (err error) {
	b := c.jdk.NewBatch()
	defer func() { err = errors.Join(err, b.Close()) }()
	subjects := make([]*subject, len(numbers))
	for i, n := range numbers {
		if subjects[i], err = c.subject(ctx, b, n); err != nil {
			return err
		}
	}
	for i, s := range subjects {
		patience := trialTime
		if c.Scenarios != nil {
			patience *= 10
		}
		seen, err := s.run(ctx, patience)
		if err != nil || ctx.Err() != nil {
			return err
		}
		c.report.count(numbers[i], seen)
		if seen.disagrees() {
			c.progress(total, 1)
			smallest, minimal, err := c.shrink(ctx, seen)
			if err != nil && ctx.Err() == nil {
				return err
			}
			c.report.add(numbers[i], smallest, minimal)
		}
		c.progress(total, 0)
	}
	return nil
}

func (c *checker) progress(total, pending int) {
	if c.Progress != nil {
		c.Progress(c.report.Programs, total, len(c.report.Disagreements)+pending)
	}
}

// subject is a program that is ready to run.
type subject struct {
	model  *trial.Model
	trials iter.Seq2[trial.Trial, error]
}

// unfit says why a program is set aside.
type unfit string

const (
	tooLarge   unfit = "have too many states"
	unfinished unfit = "break an invariant in mid-run, after which the model says nothing"
	unsafe     unfit = "could crash the JVM"
	unknown    unfit = "cannot be searched on this protocol"
)

func (u unfit) Error() string { return "it is among the programs that " + string(u) }

// prepare searches a program, and adds it to a batch. The error is an [unfit] if another program may do.
func (c *checker) prepare(ctx context.Context, b *jvm.Batch, s *spec.Scenario) (*subject, error) {
	options := search.Options{MaxStates: maxStates}
	if c.Scenarios != nil {
		options.MaxStates *= 10
	}
	model, err := trial.Expect(ctx, c.protocol, s, options)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, fmt.Errorf("%w: %w", unknown, err)
	case model.Stopped != "":
		return nil, tooLarge
	case model.Partial:
		return nil, unfinished
	}
	trials, err := b.Add(ctx, s, jvm.Options{VM: c.report.Contract, Model: model})
	if errors.Is(err, jvm.ErrUnsafe) {
		return nil, unsafe
	}
	return &subject{model, trials}, err
}

// sighting is what came of a program's trials.
type sighting struct {
	scenario *spec.Scenario
	// table is nil if the JVM crashed.
	table *trial.Table
	crash error
	took  time.Duration
}

func (s sighting) disagrees() bool { return s.crash != nil || s.table.Verdict == spec.Fail }

func (s *subject) run(ctx context.Context, patience time.Duration) (seen sighting, err error) {
	seen.scenario, seen.took = s.model.Machine.Scenario(), patience
	options := trial.Options{Trials: maxTrials * int(patience/trialTime), Patience: patience, MaxHangs: maxHangs * int(patience/trialTime), Excuses: true, FailFast: true}
	if seen.table, err = s.model.Judge(ctx, s.trials, options); errors.Is(err, jvm.ErrCrashed) {
		seen.crash = err
		return seen, nil
	} else if err == nil {
		seen.took = seen.table.Elapsed
	}
	return seen, err
}
