package program

import (
	"context"
	"iter"
	"runtime"
	"sync"
)

// Each does the work for every job on all cores, and hands over the results in the jobs' order,
// so that they do not depend on timing. It takes no more jobs once ctx is done.
func Each[Job, Result any](ctx context.Context, jobs iter.Seq[Job], work func(Job) Result, take func(Result)) {
	const lookAhead = 512
	results, tasks := make(chan chan Result, lookAhead), make(chan func())
	var all sync.WaitGroup
	defer all.Wait()
	for range runtime.GOMAXPROCS(0) {
		all.Go(func() {
			for task := range tasks {
				task()
			}
		})
	}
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
