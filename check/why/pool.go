package why

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"example.com/threadlife/check/internal/program"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

//go:embed probes.txt
var probes string

// maxSize keeps the pool in memory: each size has some fifty times as many programs as the last.
const maxSize = 3

// pool is the scenarios that mutants are tried on, and what the protocol itself does in them.
type pool struct {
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

func newPool(ctx context.Context, p *sm.Protocol, options Options) (*pool, error) {
	pl := &pool{ctx: ctx, protocol: p, maxStates: options.MaxStates}
	if options.Size < 0 || options.Size > maxSize {
		return nil, fmt.Errorf("the size is at most %d, and not negative", maxSize)
	}
	for _, s := range options.Scenarios {
		if err := pl.add(s); err != nil {
			return nil, err
		}
	}
	pl.bounds = fmt.Sprintf("the scenarios given (%d)", len(pl.entries))
	if len(options.Scenarios) == 0 {
		for text := range strings.SplitSeq(probes, "\n\n") {
			_ = pl.add(program.Parse("probe", text)) // not every protocol has virtual threads, say
		}
		if pl.bounds = fmt.Sprintf("%d probes", len(pl.entries)); options.Size == 0 {
			options.Size = 2
		}
	}
	written := len(pl.entries)
	space := program.Space{Threads: 2, Actors: 2, CallsEach: 3, Kinds: program.Kinds(p), Faults: true, Calls: program.Calls(p)}
	for size := 1; size <= options.Size; size++ {
		for text := range space.Programs(size) {
			if err := pl.add(program.Parse("program", text)); err != nil {
				return nil, fmt.Errorf("%w\nin the program\n%s", err, text)
			}
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
		}
	}
	if options.Size > 0 {
		pl.bounds += fmt.Sprintf(" and all %s programs up to size %d", humanize.Comma(int64(len(pl.entries)-written)), options.Size)
	}
	pl.bounds += fmt.Sprintf(", each searched for at most %s states", humanize.Comma(pl.maxStates))
	slices.SortStableFunc(pl.entries, func(a, b entry) int { return program.BySize(a.scenario, b.scenario) })
	return pl, nil
}

func (pl *pool) add(s *spec.Scenario) error {
	m, err := sm.Compile(pl.protocol, s)
	if err != nil {
		return err
	}
	e := entry{s, map[spec.StepName]bool{}}
	for _, t := range s.Threads {
		for _, step := range m.Steps(t.Name) {
			e.steps[step] = true
		}
	}
	pl.entries = append(pl.entries, e)
	return nil
}

// reaching lists the scenarios that can get to the lines of a change.
func (pl *pool) reaching(c change) []entry {
	// A call takes no step, so all that shows it is the rest of its operation.
	lines, calls := c.lines, slices.ContainsFunc(c.lines, func(l sm.Line) bool { return l.Callee() != "" })
	if calls {
		lines = pl.protocol.Lines(c.operation)
	}
	entries := slices.DeleteFunc(slices.Clone(pl.entries), func(e entry) bool {
		byName := calls && e.scenario.Calls(spec.Op(c.operation))
		return !byName && !slices.ContainsFunc(lines, func(l sm.Line) bool { return e.steps[l.Name()] })
	})
	if calls && len(entries) == 0 {
		return pl.entries
	}
	return entries
}

// try finds the worst effect of a change, in the smallest scenario that shows it.
func (pl *pool) try(c change) Mutant {
	result := Mutant{Mutation: c.mutation, Line: c.lines[0]}
	mutated, err := pl.protocol.Mutate(c.mutation)
	if err != nil {
		result.Effect, result.Difference = Malformed, err.Error()
		return result
	}
	worst := difference{effect: Survives}
	for _, e := range pl.reaching(c) {
		result.Tried++
		if d := pl.compare(mutated, e.scenario); d.effect.worseThan(worst.effect) {
			worst, result.Scenario = d, e.scenario
		}
		if worst.effect.worseThan(Refutes) || pl.ctx.Err() != nil {
			break
		}
	}
	if worst.effect.worseThan(Undecided) {
		result.Scenario = program.Observed(program.Shrink(result.Scenario, func(s *spec.Scenario) bool {
			d := pl.compare(mutated, s)
			if d.effect == worst.effect {
				worst = d
			}
			return d == worst
		}))
	} else if result.Scenario = nil; pl.ctx.Err() != nil {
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

func (pl *pool) compare(mutated *sm.Protocol, s *spec.Scenario) difference {
	before := pl.originals.Get(s.Source, func() *program.Behaviour {
		return program.Explore(pl.ctx, pl.protocol, program.Observed(s), pl.maxStates)
	})
	if before.Err != nil {
		return difference{effect: Survives} // shrinking has gone too far
	}
	after := program.Explore(pl.ctx, mutated, before.Scenario, pl.maxStates)
	if after.Err != nil {
		return difference{effect: Malformed, words: after.Err.Error()}
	}
	if broken := after.BreaksMoreThan(before); len(broken) > 0 {
		return difference{Breaks, broken[0], "breaks " + string(broken[0])}
	}
	for i, c := range after.Claims {
		if c == spec.Fail && before.Claims[i] == spec.Pass {
			return difference{effect: Refutes, words: "refutes the claim " + s.ClaimsOn(mutated.Name())[i].Text}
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
	if before.Cut || after.Cut {
		return difference{effect: Undecided}
	}
	return difference{effect: Survives}
}
