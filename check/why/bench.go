package why

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"example.com/threadlife/check/internal/program"
	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

//go:embed probes.txt
var probes string

// maxSize keeps the bench in memory: each size has some fifty times as many programs as the last.
const maxSize = 3

// bench is the scenarios that mutants are tried on, and what the protocol itself does in them.
type bench struct {
	ctx       context.Context
	protocol  *sm.Protocol
	maxStates int64
	bounds    string
	// entries is sorted by size.
	entries   []entry
	originals program.Memo[*program.Behaviour]
}

type entry struct {
	scenario *spec.Scenario
	steps    map[spec.StepName]bool
}

func newBench(ctx context.Context, p *sm.Protocol, options Options) (*bench, error) {
	b := &bench{ctx: ctx, protocol: p, maxStates: options.MaxStates}
	if options.Size < 0 || options.Size > maxSize {
		return nil, fmt.Errorf("the size is at most %d, and not negative", maxSize)
	}
	for _, s := range options.Scenarios {
		if err := b.add(s); err != nil {
			return nil, err
		}
	}
	b.bounds = fmt.Sprintf("the scenarios given (%d)", len(b.entries))
	space := program.Space{Threads: 2, Actors: 2, CallsEach: 3, Faults: true}.For(p)
	if len(options.Scenarios) == 0 {
		for text := range strings.SplitSeq(probes, "\n\n") {
			_ = b.add(program.Parse("probe", text, space.Words)) // not every protocol has virtual threads, say
		}
		if b.bounds = fmt.Sprintf("%d probes", len(b.entries)); options.Size == 0 {
			options.Size = 2
		}
	}
	written := len(b.entries)
	for size := 1; size <= options.Size; size++ {
		for text := range space.Programs(size) {
			if err := b.add(program.Parse("program", text, space.Words)); err != nil {
				return nil, fmt.Errorf("%w\nin the program\n%s", err, text)
			}
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
		}
	}
	if options.Size > 0 {
		b.bounds += fmt.Sprintf(" and all %s programs up to size %d", humanize.Comma(int64(len(b.entries)-written)), options.Size)
	}
	b.bounds += fmt.Sprintf(", each searched for at most %s states", humanize.Comma(b.maxStates))
	slices.SortStableFunc(b.entries, func(x, y entry) int { return program.BySize(x.scenario, y.scenario) })
	return b, nil
}

func (b *bench) add(s *spec.Scenario) error {
	m, err := sm.Compile(b.protocol, s)
	if err != nil {
		return err
	}
	e := entry{s, map[spec.StepName]bool{}}
	for _, t := range s.Threads {
		for _, step := range m.Steps(t.Name) {
			e.steps[step] = true
		}
	}
	b.entries = append(b.entries, e)
	return nil
}

// reaching lists the scenarios that can get to the lines of a change.
func (b *bench) reaching(c change) []entry {
	// A call takes no step, so all that shows it is the rest of its operation, and what it calls.
	lines, calls := c.lines, slices.ContainsFunc(c.lines, func(l sm.Line) bool { return l.Callee() != "" })
	if calls {
		lines = b.protocol.Lines(c.operation)
		for _, l := range c.lines {
			lines = append(slices.Clip(lines), b.protocol.Lines(l.Callee())...)
		}
	}
	entries := slices.DeleteFunc(slices.Clone(b.entries), func(e entry) bool {
		byName := calls && e.scenario.Calls(spec.Op(c.operation))
		return !byName && !slices.ContainsFunc(lines, func(l sm.Line) bool { return e.steps[l.Name()] })
	})
	if calls && len(entries) == 0 {
		return b.entries
	}
	return entries
}

// try finds the worst effect of a change, in the smallest scenario that shows it.
func (b *bench) try(c change) Mutant {
	result := Mutant{Mutation: c.mutation, Line: c.lines[0]}
	mutated, err := b.protocol.Mutate(c.mutation)
	if err != nil {
		result.Effect, result.Difference = Malformed, err.Error()
		return result
	}
	worst := difference{effect: Survives}
	for _, e := range b.reaching(c) {
		result.Tried++
		d, unprotected := b.compare(mutated, e.scenario)
		if result.Unprotected = set.Add(result.Unprotected, unprotected...); d.effect.worseThan(worst.effect) {
			worst, result.Scenario = d, e.scenario
		}
		if worst.effect.worseThan(Refutes) || b.ctx.Err() != nil {
			break
		}
	}
	if worst.effect.worseThan(Undecided) {
		result.Scenario = program.Observed(program.Shrink(result.Scenario, func(s *spec.Scenario) bool {
			d, _ := b.compare(mutated, s)
			if d.effect == worst.effect {
				worst = d
			}
			return d == worst
		}))
	} else if result.Scenario = nil; b.ctx.Err() != nil {
		worst.effect = Undecided
	}
	result.Effect, result.Invariant, result.Difference = worst.effect, worst.invariant, worst.words
	return result
}

// difference is how a mutant's behaviour in one scenario departs from the protocol's own.
type difference struct {
	effect    Effect
	invariant spec.InvariantName
	words     string
}

// compare also lists the accesses that have lost their guard.
func (b *bench) compare(mutated *sm.Protocol, s *spec.Scenario) (_ difference, unprotected []string) {
	before := b.originals.Get(s.Source, func() *program.Behaviour {
		return program.Explore(b.ctx, b.protocol, program.Observed(s), b.maxStates)
	})
	if before.Err != nil {
		return difference{effect: Survives}, nil // shrinking has gone too far
	}
	after := program.Explore(b.ctx, mutated, before.Scenario, b.maxStates)
	unprotected = slices.DeleteFunc(after.Unprotected, func(access string) bool { return before.Cut || slices.Contains(before.Unprotected, access) })
	return differenceOf(before, after, len(unprotected) > 0), unprotected
}

func differenceOf(before, after *program.Behaviour, unprotected bool) difference {
	if after.Err != nil {
		return difference{effect: Malformed, words: after.Err.Error()}
	}
	if broken := after.BreaksMoreThan(before); len(broken) > 0 {
		return difference{Breaks, broken[0], "breaks " + string(broken[0])}
	}
	for i, c := range after.Claims {
		if c.Verdict == spec.Fail && before.Claims[i].Verdict == spec.Pass {
			return difference{effect: Refutes, words: "refutes the claim " + c.Text}
		}
	}
	if gained := after.AllowsMoreThan(before); len(gained) > 0 {
		return difference{effect: ChangesOutcome, words: "allows " + gained[0]}
	}
	if mended := before.BreaksMoreThan(after); len(mended) > 0 {
		return difference{effect: ChangesOutcome, words: "no longer breaks " + string(mended[0])}
	}
	if lost := before.AllowsMoreThan(after); len(lost) > 0 {
		return difference{effect: ChangesOutcome, words: "rules out " + lost[0]}
	}
	if unprotected {
		return difference{effect: Unprotects, words: "leaves an access unprotected"}
	}
	if before.Cut || after.Cut {
		return difference{effect: Undecided}
	}
	return difference{effect: Survives}
}
