package cpython_test

import (
	"context"
	"fmt"
	"log"

	"example.com/threadlife/check/search"
	"example.com/threadlife/check/why"
	"example.com/threadlife/examples/cpython"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func Example() {
	ctx, s := context.Background(), must(cpython.Scenario())
	faulty := must(cpython.Protocol())
	fixed := must(faulty.With("fixed", cpython.Fix()))
	for _, p := range []*sm.Protocol{faulty, fixed} {
		r := search.Explore(ctx, must(sm.Compile(p, s)), search.Options{})
		fmt.Println(p.Name(), r.Verdict, r.Outcomes)
	}

	explained := must(why.Explain(ctx, fixed, why.Options{Scenarios: []*spec.Scenario{s}, Only: "start.check"}))
	for _, m := range explained.Mutants {
		fmt.Println(m.Mutation, m.Effect)
	}
	// Output:
	// cpython fail [[RuntimeError ok] [ok RuntimeError] [ok ok]]
	// fixed pass [[RuntimeError ok] [ok RuntimeError]]
	// drop:start.check breaks
	// swap:start.check,start.record survives
}
