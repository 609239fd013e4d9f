package run_test

import (
	"context"
	"fmt"
	"log"

	"example.com/threadlife/check/run"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
)

func Example() {
	s := scenarios.Must("restart-after-exit")
	factory, err := run.Impl(spec.HotSpot8, "drop:start.status-guard")
	if err != nil {
		log.Fatal(err)
	}
	for trial, err := range run.Trials(context.Background(), s, spec.HotSpot8, factory) {
		fmt.Println(s.Describe(trial.Outcome), err)
		break
	}
	// Output: r=NullPointerException t.runs=1 <nil>
}
