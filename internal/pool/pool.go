// Package pool spreads work over the cores.
package pool

import (
	"context"
	"iter"
	"runtime"
	"sync"
	"sync/atomic"
)

// Run does n tasks on at most so many workers, of which the caller is worker 0.
func Run(workers, n int, do func(worker, task int)) {
	var next atomic.Int64
	work := func(worker int) {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			do(worker, i)
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < min(workers, n); worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
}

// Each does the work for every job on all cores, and hands over the results in the jobs' order,
// so that they do not depend on timing. It takes no more jobs once ctx is done.
func Each[Job, Result any](ctx context.Context, jobs iter.Seq[Job], work func(Job) Result, take func(Result)) {
	const lookAhead = 512
	results, tasks := make(chan chan Result, lookAhead), make(chan func())
	var all sync.WaitGroup
	defer all.Wait()
	all.Go(func() {
		cores := runtime.GOMAXPROCS(0)
		Run(cores, cores, func(int, int) {
			for task := range tasks {
				task()
			}
		})
	})
	all.Go(func() {
		defer close(results)
		defer close(tasks)
		for job := range jobs {
			if ctx.Err() != nil {
				return
			}
			result := make(chan Result, 1)
			results <- result
			tasks <- func() { result <- work(job) }
		}
	})
	for result := range results {
		take(<-result)
	}
}
