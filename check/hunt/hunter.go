package hunt

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"sync"
	"sync/atomic"

	"example.com/threadlife/check/internal/program"
	"example.com/threadlife/internal/pool"
	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

type hunter struct {
	Options
	ctx    context.Context
	space  program.Space
	report *Report
	*lens
}

func newHunter(ctx context.Context, options Options, protocols ...*sm.Protocol) (h *hunter, err error) {
	if options.Bounds.Size == 0 {
		options.Bounds = DefaultBounds()
	}
	r := &Report{Mutations: protocols[0].Mutations(), Bounds: options.Bounds.String()}
	if options.Shard == 0 && options.Shards == 0 {
		options.Shard, options.Shards = 1, 1
	} else {
		r.Bounds += fmt.Sprintf("; shard %d/%d", options.Shard, options.Shards)
	}
	if options.Shard < 1 || options.Shard > options.Shards {
		return nil, fmt.Errorf("there is no shard %d/%d: shards count from 1", options.Shard, options.Shards)
	}
	for _, p := range protocols {
		r.VMs = append(r.VMs, p.Name())
	}
	options.MaxStates = cmp.Or(options.MaxStates, 1_000_000)
	h = &hunter{Options: options, ctx: ctx, report: r}
	h.space, err = options.Bounds.space(protocols...)
	return h, err
}

// programs lists the shard's programs, smallest first, until ctx ends.
func (h *hunter) programs(ctx context.Context) iter.Seq[string] {
	return func(yield func(string) bool) {
		n := 0
		for size := 1; size <= h.Bounds.Size; size++ {
			for text := range h.space.Programs(size) {
				if ctx.Err() != nil || n%h.Shards == h.Shard-1 && !yield(text) {
					return
				}
				n++
			}
		}
	}
}

// catch is one program, examined and shrunk.
type catch struct {
	sight
	findings []Finding
}

func (h *hunter) try(text string) (c catch) {
	s := program.Parse("program", text, h.space.Words)
	if c.sight = h.examine(s); c.err != nil {
		c.err = fmt.Errorf("%w\nin the program\n%s", c.err, text)
	}
	for _, invariant := range c.shows {
		c.findings = append(c.findings, h.shrink(s, invariant))
	}
	if h.ctx.Err() != nil {
		c.findings = nil // they may be only half shrunk, and so have the wrong cause
	}
	return c
}

func (h *hunter) run() (_ *Report, err error) {
	var counting sync.WaitGroup
	defer counting.Wait()
	ctx, stop := context.WithCancel(h.ctx)
	defer stop()
	var total atomic.Int64
	if h.Progress != nil {
		counting.Go(func() {
			n := int64(0)
			for range h.programs(ctx) {
				n++
			}
			total.Store(n)
		})
	}
	pool.Each(ctx, h.programs(ctx), h.try, func(c catch) {
		if err = cmp.Or(err, c.err); err != nil {
			stop()
		}
		if h.report.add(c); h.Progress != nil {
			h.Progress(h.report.Programs, int(total.Load()), len(h.report.Findings))
		}
	})
	if h.report.Programs == 0 && h.Shards == 1 && h.ctx.Err() == nil {
		return nil, fmt.Errorf("no program lies within the bounds (%s) for %s, so there is nothing to search", h.Bounds, set.Join(h.report.VMs, ", "))
	}
	h.report.Stopped = h.ctx.Err() != nil
	slices.SortStableFunc(h.report.Findings, func(a, b Finding) int { return program.BySize(a.Scenario, b.Scenario) })
	return h.report, err
}

func (r *Report) add(c catch) {
	if r.Programs++; c.cut {
		r.Cut++
	}
	if c.setAside {
		r.SetAside++
	}
	for _, f := range c.findings {
		i := slices.IndexFunc(r.Findings, func(old Finding) bool { return old.headline() == f.headline() })
		if i < 0 {
			r.Findings = append(r.Findings, f)
			continue
		}
		old := &r.Findings[i]
		old.Programs, old.shownBy = old.Programs+1, sortedOnce(append(old.shownBy, f.shownBy...))
		if cmp.Or(program.BySize(f.Scenario, old.Scenario), byNames(f.Scenario, old.Scenario)) < 0 {
			old.Scenario = f.Scenario
		}
	}
}

// byNames puts a program of t and a before one that shrinking has left with t and b.
func byNames(a, b *spec.Scenario) int {
	if len(a.Threads) != len(b.Threads) {
		return 0
	}
	return slices.CompareFunc(a.Threads, b.Threads, func(x, y *spec.Thread) int { return cmp.Compare(x.Name, y.Name) })
}
