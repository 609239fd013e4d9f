package scenarios_test

import (
	"fmt"

	"example.com/threadlife/scenarios"
)

func ExampleLoad() {
	s, _ := scenarios.Load("double-start")
	fmt.Println(s.Description)
	_, err := scenarios.Load("doublestart")
	fmt.Println(err)
	// Output:
	// Two callers race to start one thread. Exactly one wins.
	// "doublestart" is neither a file nor a built-in scenario ("threadlife list" shows those); did you mean "double-start"?
}
