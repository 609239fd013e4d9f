package spec_test

import (
	"fmt"
	"strings"

	"example.com/threadlife/spec"
)

func ExampleParseScenario() {
	s, err := spec.ParseScenario("restart.threads", strings.NewReader(`
		thread t { }
		actor a { t.start(); again = t.start() }
		never again == ok`))
	fmt.Println(s.Name, s.Registers, s.Claims[0].Text, err)

	_, err = spec.ParseScenario("typo.threads", strings.NewReader("thread t { t.jion() }"))
	fmt.Println(err)
	// Output:
	// restart [again] never again == ok <nil>
	// typo.threads:1:12: unknown call t.jion() (docs/scenarios.md lists the calls); did you mean "join"?
}
