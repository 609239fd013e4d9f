package checktest_test

import (
	"testing"

	"example.com/threadlife/check/checktest"
	"example.com/threadlife/check/run"
	"example.com/threadlife/spec"
)

func Example() {
	_ = func(t *testing.T) { // func TestThreads(t *testing.T)
		checktest.Scenario(t, "testdata/hand-off.threads")

		factory, err := run.Impl(spec.HotSpot17) // or a run.Factory of your own
		if err != nil {
			t.Fatal(err)
		}
		checktest.Runtime(t, spec.HotSpot17, factory, 100)
	}
}
