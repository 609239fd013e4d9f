package impl_test

import (
	"testing"

	"example.com/threadlife/impl"
	"example.com/threadlife/impl/internal/osthread"
	"example.com/threadlife/spec"
)

// BenchmarkStartJoin constructs, starts and joins empty threads, one at a time.
func BenchmarkStartJoin(b *testing.B) {
	for _, name := range []string{"goroutines", "pthreads"} {
		b.Run(name, func(b *testing.B) {
			options := impl.Options{Pthreads: name == "pthreads"}
			if options.Pthreads && !osthread.HasPthreads {
				b.Skip("this build has no cgo")
			}
			inVM(b, spec.HotSpot17, options, func(_ *impl.VM, e *impl.Env) {
				for b.Loop() {
					t := e.NewThread(impl.ThreadOptions{}, nil)
					must(b, t.Start(e))
					must(b, t.Join(e))
				}
			})
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "threads/s")
		})
	}
}
