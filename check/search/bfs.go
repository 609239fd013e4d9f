package search

import (
	"context"
	"math/bits"
	"slices"
	"time"
	"unsafe"

	"example.com/threadlife/internal/budget"
	sm "example.com/threadlife/statemachine"
)

// A level is searched in rounds. In each, the workers first expand states into a bucket per shard,
// and then each empties whole shards' buckets. Jobs keep the frontier's order, so every shard gets
// its states in one fixed order.
const (
	// roundBytes of states are expanded at a time, or a 64th of a large store. In a larger round
	// more duplicates meet while they are in the cache, but the buckets take more memory.
	roundBytes    = 2 << 20
	minParallel   = 1 << 9
	jobsPerWorker = 4
)

type searcher[S sm.Words] struct {
	Options
	*Result
	ctx     context.Context
	reduced *sm.Machine
	packed  []*sm.Packed[S] // by worker, on first use
	store   store[S]
	// levels[d] is where depth d begins in each shard.
	levels [][shards]uint32
	jobs   []*job[S]
	// otherBytes is what the levels and the outcomes take of the memory budget.
	otherBytes uint64
	began      time.Time
	// traceTime is how long it will take to rebuild the runs to what has been found.
	traceTime time.Duration
	findings
}

// span is a run of one shard's states.
type span struct{ shard, from, to uint32 }

type job[S sm.Words] struct {
	spans       []span
	buckets     [shards][]S
	next        []S
	marks       []sm.Mark
	transitions int64
	notes       []note
}

// note is something about a state that the coordinator must judge.
type note struct {
	state ref
	// One of these is set: the invariant that a move breaks, the claim that the state decides.
	invariant, claim int
}

// nothing stands for an index that is absent.
const nothing = -1

func explore[S sm.Words](ctx context.Context, m *sm.Machine, options Options) *Result {
	s := &searcher[S]{Options: options, Result: &Result{Machine: m, Reduced: !options.NoReduce}, ctx: ctx}
	defer s.store.free()
	s.packed, s.findings = make([]*sm.Packed[S], s.Workers), newFindings(m)
	var err error
	if s.reduced, err = budget.Await(ctx, func() (*sm.Machine, error) {
		m.MayLoop() // its first call can be slow, and so is made where a budget can end it
		if options.NoReduce {
			return m, nil
		}
		return m.Fused(), nil
	}); err != nil {
		s.reduced, s.Stopped = m, budget.Spent(ctx)
	}
	s.began = time.Now()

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
	s.levels, s.otherBytes = append(s.levels, to), s.otherBytes+2*uint64(unsafe.Sizeof(to))
	frontier, size := make([]span, 0, shards), 0
	for i := range uint32(shards) {
		if from[i] < to[i] {
			frontier, size = append(frontier, span{i, from[i], to[i]}), size+int(to[i]-from[i])
		}
	}
	for size > 0 && s.Stopped == "" {
		round := min(size, 1+int(min(max(roundBytes, s.store.bytes/64), s.MaxMemory/64)/sizeOf[S]()))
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
		count = jobsPerWorker * s.Workers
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
	s.parallel(count > 1)(count, func(worker, i int) { s.expand(s.packedFor(worker), jobs[i]) })
	for _, j := range jobs {
		s.Transitions += j.transitions
		for _, n := range j.notes {
			s.judge(n)
		}
	}
	if s.affords(0) {
		s.insert(jobs, count > 1)
	}
	return frontier
}

func (s *searcher[S]) packedFor(worker int) *sm.Packed[S] {
	if s.packed[worker] == nil {
		s.packed[worker] = sm.Pack[S](s.reduced)
	}
	return s.packed[worker]
}

func (s *searcher[S]) expand(packed *sm.Packed[S], j *job[S]) {
	for i := range j.buckets {
		j.buckets[i] = j.buckets[i][:0]
	}
	j.notes, j.transitions = j.notes[:0], 0
	// Only the first state to break an invariant is noted, unless it matters where it breaks.
	broken := s.settledByMove
	for _, span := range j.spans {
		for span.from < span.to && s.ctx.Err() == nil {
			states := s.store.run(span)
			at := func(i int) ref { return ref{span.shard, span.from + uint32(i)} }
			j.next, j.marks = packed.Expand(states, j.next[:0], j.marks[:0])
			j.distribute()
			for _, mark := range j.marks {
				for fresh := mark.Broken &^ broken; fresh != 0; fresh &= fresh - 1 {
					j.notes = append(j.notes, note{at(mark.Index), bits.TrailingZeros64(fresh), nothing})
				}
				if broken |= mark.Broken &^ s.placed; mark.Final {
					j.notes = append(j.notes, note{at(mark.Index), nothing, nothing})
				}
			}
			packed.Deciding(states, func(i, claim int) { j.notes = append(j.notes, note{at(i), nothing, claim}) })
			span.from += uint32(len(states))
		}
	}
}

// distribute puts the latest successors in their buckets.
func (j *job[S]) distribute() {
	next := j.next
	j.transitions += int64(len(next))
	for i := range next {
		bucket := &j.buckets[shardOf(hash(&next[i]))]
		if len(*bucket) == cap(*bucket) {
			*bucket = slices.Grow(*bucket, len(*bucket)+1) // append would grow it by only a quarter
		}
		*bucket = append(*bucket, next[i])
	}
}

// insert stores the jobs' successors, and stops the search if a budget has run out.
func (s *searcher[S]) insert(jobs []*job[S], inParallel bool) {
	var incoming [shards]uint32
	for _, j := range jobs {
		for i := range j.buckets {
			incoming[i] += uint32(len(j.buckets[i]))
		}
	}
	if s.otherBytes > s.MaxMemory || !s.store.reserve(&incoming, s.MaxMemory-s.otherBytes, s.unlessEnded(s.parallel(inParallel))) {
		s.stop("memory")
		return
	}
	// Once ctx has ended nothing is looked up again, so a shard may be left without its index.
	s.unlessEnded(s.parallel(inParallel))(shards, func(_, i int) {
		for _, j := range jobs {
			for batch := range slices.Chunk(j.buckets[i], batchSize) {
				s.store.shards[i].add(batch)
			}
		}
	})
	s.States, s.Memory = 0, s.store.bytes
	for i := range s.store.shards {
		s.States += int64(s.store.shards[i].count)
	}
	if s.MaxStates > 0 && s.States > s.MaxStates {
		s.stop("states")
	}
	s.affords(0)
	if s.Progress != nil {
		s.Progress(s.Totals)
	}
}
