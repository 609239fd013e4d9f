package vms_test

import (
	"fmt"

	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/vms"
)

func ExampleProtocol() {
	p, _ := vms.Protocol(spec.HotSpot21, "drop:start.eetop-guard")
	for _, line := range p.Lines("start")[:4] {
		fmt.Println(line.Name(), line.Function())
	}
	// Output:
	// start.lock Thread.start
	// start.status-guard Thread.start
	// start.lock-threads JVM_StartThread
	// start.create os::create_thread
}
