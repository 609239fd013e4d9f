package search

import (
	"context"
	"math/bits"
	"sync"
	"sync/atomic"

	sm "example.com/threadlife/statemachine"
)

// A level is searched in rounds, small enough for their successors to stay in the cache. In each,
// the workers first expand states into a bucket per shard, and then each empties whole shards'
// buckets. Jobs keep the frontier's order, so every shard gets its states in one fixed order.
const (
	roundSize   = 1 << 15
	minParallel = 1 << 10
)

type searcher[S sm.Words] struct {
	Options
	*Result
	ctx     context.Context
	reduced *sm.Machine
	packed  *sm.Packed[S]
	store   store[S]
	// levels[d] is where depth d begins in each shard.
	levels [][shards]uint32
	jobs   []*job[S]
	findings
}

// span is a run of one shard's states.
type span struct{ shard, from, to uint32 }

type job[S sm.Words] struct {
	spans       []span
	buckets     [shards][]S
	scratch     []S
	transitions int64
	notes       []note
}

// note is something about a state that the coordinator must judge.
type note struct {
	state ref
	// One of these is set: the invariant that a move breaks, the claim that the state decides.
	invariant, claim int
}

const nothing = -1

func explore[S sm.Words](ctx context.Context, m *sm.Machine, options Options) *Result {
	s := &searcher[S]{Options: options, Result: &Result{Machine: m, Reduced: !options.NoReduce}, ctx: ctx, reduced: m}
	defer s.store.free()
	if s.Reduced {
		s.reduced = m.Reduced()
	}
	s.packed, s.findings = sm.Pack[S](s.reduced), newFindings(m)

	var initial S
	first := &job[S]{}
	first.buckets[shardOf(hash(&initial))] = []S{initial}
	s.levels = append(s.levels, s.store.counts())
	s.insert([]*job[S]{first}, false)
	for s.Stopped == "" && s.searchLevel() {
		s.Depth++
	}
	if s.Stopped == "" && m.MayLoop() {
		s.findLivelock()
	}
	s.conclude()
	return s.Result
}

// searchLevel expands the deepest level, and reports whether it found another.
func (s *searcher[S]) searchLevel() bool {
	from, to := s.levels[s.Depth], s.store.counts()
	s.levels = append(s.levels, to)
	var frontier []span
	size := 0
	for i := range uint32(shards) {
		if from[i] < to[i] {
			frontier, size = append(frontier, span{i, from[i], to[i]}), size+int(to[i]-from[i])
		}
	}
	for size > 0 && s.Stopped == "" {
		round := min(size, roundSize)
		if s.MaxStates > 0 {
			round = min(round, int(1+(s.MaxStates-s.States)/16))
		}
		size -= round
		frontier = s.searchRound(frontier, round)
	}
	return to != s.store.counts()
}

func (s *searcher[S]) searchRound(frontier []span, size int) (rest []span) {
	count := 1
	if size >= minParallel && s.Workers > 1 {
		count = 2 * s.Workers
	}
	for len(s.jobs) < count {
		s.jobs = append(s.jobs, &job[S]{})
	}
	jobs := s.jobs[:count]
	for i, j := range jobs {
		j.spans = j.spans[:0]
		for want := uint32(size*(i+1)/count - size*i/count); want > 0; {
			next := &frontier[0]
			n := min(want, next.to-next.from)
			j.spans, want = append(j.spans, span{next.shard, next.from, next.from + n}), want-n
			if next.from += n; next.from == next.to {
				frontier = frontier[1:]
			}
		}
	}
	s.parallel(count > 1)(count, func(i int) { s.expand(jobs[i]) })
	for _, j := range jobs {
		s.Transitions += j.transitions
		for _, n := range j.notes {
			s.judge(n)
		}
	}
	s.insert(jobs, count > 1)
	return frontier
}

func (s *searcher[S]) expand(j *job[S]) {
	for i := range j.buckets {
		j.buckets[i] = j.buckets[i][:0]
	}
	j.notes = j.notes[:0]
	// Only the first state to show something is noted.
	broken, transitions, next := s.brokenByMove, 0, j.scratch
	var here ref
	decided := make([]bool, len(s.decided))
	decides := func(claim int) {
		if !decided[claim] {
			decided[claim], j.notes = true, append(j.notes, note{here, nothing, claim})
		}
	}
	for _, span := range j.spans {
		shard := &s.store.shards[span.shard]
		for here = (ref{span.shard, span.from}); here.number < span.to; here.number++ {
			state := shard.at(here.number)
			var marks sm.Marks
			next, marks = s.packed.Expand(state, next[:0])
			transitions += len(next)
			for i := range next {
				bucket := &j.buckets[shardOf(hash(&next[i]))]
				*bucket = append(*bucket, next[i])
			}
			for fresh := marks.Broken &^ broken; fresh != 0; fresh &= fresh - 1 {
				j.notes = append(j.notes, note{here, bits.TrailingZeros64(fresh), nothing})
			}
			if broken |= marks.Broken; marks.Final {
				j.notes = append(j.notes, note{here, nothing, nothing})
			}
			if s.watching {
				s.packed.Deciding(state, decides)
			}
		}
	}
	j.transitions, j.scratch = int64(transitions), next
}

// insert stores the jobs' successors, and stops the search if a budget has run out.
func (s *searcher[S]) insert(jobs []*job[S], inParallel bool) {
	var incoming [shards]uint32
	for _, j := range jobs {
		for i := range j.buckets {
			incoming[i] += uint32(len(j.buckets[i]))
		}
	}
	if s.outcomeBytes > s.MaxMemory || !s.store.reserve(&incoming, s.MaxMemory-s.outcomeBytes, s.parallel(inParallel)) {
		s.Stopped = "memory"
		return
	}
	s.parallel(inParallel)(shards, func(i int) {
		for _, j := range jobs {
			if len(j.buckets[i]) > 0 {
				s.store.shards[i].add(j.buckets[i])
			}
		}
	})
	s.States, s.Memory = 0, s.store.bytes
	for i := range s.store.shards {
		s.States += int64(s.store.shards[i].count)
	}
	if s.MaxStates > 0 && s.States > s.MaxStates {
		s.Stopped = "states"
	}
	s.outOfTime()
	if s.Progress != nil {
		s.Progress(s.Totals)
	}
}

func (s *searcher[S]) outOfTime() bool {
	if s.ctx.Err() != nil {
		s.Stopped = "time"
	}
	return s.Stopped == "time"
}

// parallel returns a function that does n tasks, on all workers or on the caller alone.
func (s *searcher[S]) parallel(onAll bool) func(n int, do func(int)) {
	return func(n int, do func(int)) {
		if !onAll {
			for i := range n {
				do(i)
			}
			return
		}
		var next atomic.Int64
		work := func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				do(i)
			}
		}
		var others sync.WaitGroup
		for range min(s.Workers, n) - 1 {
			others.Go(work)
		}
		work()
		others.Wait()
	}
}
