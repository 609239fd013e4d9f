// This program uses the builder as a user would, from a module of its own.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"example.com/threadlife/check/report"
	"example.com/threadlife/check/search"
	"example.com/threadlife/check/why"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func main() {
	ctx, s := context.Background(), scenarios.Must("double-start")
	explore := func(p *sm.Protocol) *search.Result {
		return search.Explore(ctx, must(sm.Compile(p, s)), search.Options{})
	}

	base := must(vms.Protocol(spec.HotSpot21))
	early := must(base.With("early",
		sm.Field("t.buffer", "false"),
		sm.InsertAfter("start.set-eetop",
			sm.Step("start.give-buffer", "Profiler::on_start", "Give the thread its sample buffer.").
				Do("t.buffer = true")),
		sm.Require(spec.Invariant{
			Name: "has-buffer", Doc: "A thread has its buffer when run() is called.",
			Holds: "t.runs == 0 || t.buffer",
		}),
	))
	late := must(early.With("late", sm.MoveAfter("start.give-buffer", "start.notify-child")))
	report.Result(os.Stdout, explore(early), explore(late))

	tiny := must(sm.New("tiny",
		sm.Field("t.started", "false"),
		sm.Counter("t.launches", "0", "0", "callers"),
		sm.Counter("t.runs", "0", "0", "1"),
		sm.Operation("start",
			sm.Step("start.lock", "start", "Take the lock.").Locks("mutex"),
			sm.Step("start.check", "start", "Refuse a second start.").
				When("t.started", "result = IllegalThreadStateException; goto start.unlock"),
			sm.Step("start.launch", "start", "Launch.").Do("t.started = true; t.launches = t.launches + 1"),
			sm.Step("start.unlock", "start", "Release the lock.").Unlocks("mutex"),
		),
		sm.Operation("child",
			sm.Step("child.run", "main", "Call run().").Idle().Await("t.started").Do("t.runs = t.runs + 1"),
			sm.Call("child.body", "body"),
		),
		sm.Require(spec.Invariant{Name: "one-launch", Doc: "A thread is launched once.", Holds: "t.launches <= 1"}),
	))
	report.Result(os.Stdout, explore(tiny))
	explained := must(why.Explain(ctx, tiny, why.Options{Scenarios: []*spec.Scenario{s}}))
	explained.Write(os.Stdout)
	for _, m := range explained.Mutants {
		fmt.Println(m.Mutation, m.Effect, m.Invariant)
	}

	for _, malformed := range []sm.Line{
		sm.Step("start.typo", "start", "").Do("t.startd = true"),
		sm.Step("start.check", "start", ""),
		sm.Step("start.lost", "start", "").Do("goto start.nowhere"),
	} {
		_, err := tiny.With("bad", sm.InsertAfter("start.launch", malformed))
		fmt.Println(err)
	}
}
