package contract

import (
	"slices"
	"sort"

	"example.com/threadlife/spec"
)

// span is a closed interval of stamps. The zero span is empty.
type span struct{ from, to int64 }

func (s span) covers(r *spec.Record) bool { return s != span{} && s.from < r.Call && r.Return < s.to }

func (s span) overlaps(r *spec.Record) bool {
	return s != span{} && s.from <= r.Return && r.Call <= s.to
}

// spans counts intervals in logarithmic time, which keeps a long history's check linear or nearly so.
type spans struct {
	froms, tos []int64
	sorted     bool
}

func (all *spans) add(s span) {
	if s != (span{}) {
		all.froms, all.tos, all.sorted = append(all.froms, s.from), append(all.tos, s.to), false
	}
}

// between counts the spans that begin by one stamp, less those that end before another.
func (all *spans) between(begunBy, endedBefore int64) int {
	if all == nil {
		return 0
	}
	if !all.sorted {
		slices.Sort(all.froms)
		slices.Sort(all.tos)
		all.sorted = true
	}
	ended, _ := slices.BinarySearch(all.tos, endedBefore)
	return sort.Search(len(all.froms), func(i int) bool { return all.froms[i] > begunBy }) - ended
}

func (all *spans) overlapping(r *spec.Record) int { return all.between(r.Return, r.Call) }

// covering is a lower bound: a span that lies wholly inside the call counts against the others.
func (all *spans) covering(r *spec.Record) int { return max(0, all.between(r.Call-1, r.Return+1)) }
