package search

import (
	"cmp"
	"slices"
	"sort"

	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/graph"
)

// What looking for cycles may take for each state that could lie on one, and for each of its successors.
const (
	bytesPerCandidate = 160
	bytesPerSuccessor = 16
)

// candidates is the stored states through which a livelock could pass, numbered shard by shard.
type candidates[S sm.Words] struct {
	*searcher[S]
	// numbers has their numbers in each shard, in order, and next has their successors among each other.
	numbers [shards][]uint32
	next    [shards][][]int
	starts  [shards + 1]int
}

// cycleEntries lists the nearest state of each strongly connected component of the candidates, nearest first.
func (s *searcher[S]) cycleEntries() (entries []target) {
	c := &candidates[S]{searcher: s}
	onAll := s.unlessEnded(s.parallel(s.States >= minParallel))
	onAll(shards, c.pick)
	for i, numbers := range c.numbers {
		c.starts[i+1] = c.starts[i] + len(numbers)
	}
	count := c.starts[shards]
	if s.otherBytes += uint64(count) * uint64(bytesPerCandidate+bytesPerSuccessor*s.Transitions/s.States); !s.affords(0) {
		return nil
	}
	onAll(shards, c.link)
	for _, component := range graph.Components(count, c.successors) {
		nearest := c.target(component[0])
		for _, v := range component {
			if t := c.target(v); t.depth < nearest.depth {
				nearest = t
			}
		}
		entries = append(entries, nearest)
	}
	slices.SortStableFunc(entries, func(a, b target) int { return cmp.Compare(a.depth, b.depth) })
	return entries
}

func (c *candidates[S]) pick(worker, shard int) {
	for rest := (span{uint32(shard), 0, c.store.shards[shard].count}); rest.from < rest.to; {
		states := c.store.run(rest)
		c.packedFor(worker).Recurring(states, func(i int) { c.numbers[shard] = append(c.numbers[shard], rest.from+uint32(i)) })
		rest.from += uint32(len(states))
	}
}

func (c *candidates[S]) link(worker, shard int) {
	var next []S
	c.next[shard] = make([][]int, len(c.numbers[shard]))
	for i, number := range c.numbers[shard] {
		if c.ctx.Err() != nil {
			return
		}
		next, _ = c.packedFor(worker).Expand(c.store.run(span{uint32(shard), number, number + 1}), next[:0], nil)
		for j := range next {
			r := c.store.find(&next[j])
			if at, found := slices.BinarySearch(c.numbers[r.shard], r.number); found {
				c.next[shard][i] = append(c.next[shard][i], c.starts[r.shard]+at)
			}
		}
	}
}

func (c *candidates[S]) shardOf(v int) int { return sort.SearchInts(c.starts[:], v+1) - 1 }

func (c *candidates[S]) successors(v int) []int {
	if !c.affords(0) {
		return nil
	}
	shard := c.shardOf(v)
	return c.next[shard][v-c.starts[shard]]
}

func (c *candidates[S]) target(v int) target {
	shard := c.shardOf(v)
	r := ref{uint32(shard), c.numbers[shard][v-c.starts[shard]]}
	return target{stored: r, depth: sort.Search(len(c.levels), func(d int) bool { return c.levels[d][shard] > r.number }) - 1}
}
