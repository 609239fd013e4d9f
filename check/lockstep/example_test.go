package lockstep_test

import (
	"context"
	"fmt"
	"log"

	"example.com/threadlife/check/lockstep"
	"example.com/threadlife/check/schedule"
	"example.com/threadlife/check/search"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/vms"
)

// The search finds a dead thread in its group's books, and real threads leave one there too.
func ExampleReplay() {
	ctx := context.Background()
	m, err := vms.Compile(scenarios.Must("phantom-group-entry"), spec.HotSpot8)
	if err != nil {
		log.Fatal(err)
	}
	replay, err := lockstep.Replay(ctx, schedule.Of(search.Explore(ctx, m, search.Options{})))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(replay.Broken)
	fmt.Println(replay.Notes[0])
	// Output:
	// [group-books]
	// the implementation has t.entries=1 t.jt=freed group.unstarted=-1 t.constructed=true t.threadStatus=TERMINATED
}
