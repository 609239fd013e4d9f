package search

import "example.com/threadlife/internal/pool"

// tasks does n tasks, and tells each which worker it runs on.
type tasks func(n int, do func(worker, task int))

// parallel does tasks on all workers, or on the caller alone.
func (s *searcher[S]) parallel(onAll bool) tasks {
	workers := 1
	if onAll {
		workers = s.Workers
	}
	return func(n int, do func(worker, task int)) { pool.Run(workers, n, do) }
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
