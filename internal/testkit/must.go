package testkit

import (
	"strings"

	"example.com/threadlife/spec"
)

// Must panics at an error. It is for what a test only needs in order to begin.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Scenario reads a scenario named test, and panics if the text is none.
func Scenario(text string) *spec.Scenario {
	return Must(spec.ParseScenario("test.threads", strings.NewReader(text)))
}
