package search

import (
	"sync"
	"sync/atomic"
)

// tasks does n tasks, and tells each which worker it runs on.
type tasks func(n int, do func(worker, task int))

// parallel does tasks on all workers, or on the caller alone.
func (s *searcher[S]) parallel(onAll bool) tasks {
	return func(n int, do func(worker, task int)) {
		if !onAll {
			for i := range n {
				do(0, i)
			}
			return
		}
		var next atomic.Int64
		work := func(worker int) {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				do(worker, i)
			}
		}
		var others sync.WaitGroup
		for worker := 1; worker < min(s.Workers, n); worker++ {
			others.Go(func() { work(worker) })
		}
		work(0)
		others.Wait()
	}
}

// unlessEnded skips the tasks that have not begun when the search's context ends.
func (s *searcher[S]) unlessEnded(run tasks) tasks {
	return func(n int, do func(worker, task int)) {
		run(n, func(worker, task int) {
			if s.ctx.Err() == nil {
				do(worker, task)
			}
		})
	}
}
