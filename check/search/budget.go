package search

import (
	"cmp"
	"time"

	"example.com/threadlife/internal/budget"
)

func (s *searcher[S]) stop(spent string) { s.Stopped = cmp.Or(s.Stopped, spent) }

// affords reports whether there is still time, and memory for some more bytes. If not, the search stops.
func (s *searcher[S]) affords(bytes uint64) bool {
	switch {
	case s.ctx.Err() != nil:
		s.stop(budget.Spent(s.ctx))
	case s.mustTraceNow():
		s.stop("time")
	case s.store.bytes+s.otherBytes+bytes > s.MaxMemory:
		s.stop("memory")
	default:
		return true
	}
	return false
}

// Rebuilding a run takes up to a third of the time that it took to find it. A deadline may be passed by a little.
const (
	traceShare = 3
	grace      = 300 * time.Millisecond
)

// willTrace sets time aside for rebuilding the run to a finding, if the finding is new.
func (s *searcher[S]) willTrace(news bool) {
	if news {
		s.traceTime = time.Since(s.began) / traceShare
	}
}

func (s *searcher[S]) mustTraceNow() bool {
	if s.traceTime <= grace {
		return false
	}
	deadline, set := s.ctx.Deadline()
	return set && time.Until(deadline) < s.traceTime-grace
}
