package green_test

import (
	"testing"

	green "example.com/green"
	"example.com/threadlife/check/checktest"
	"example.com/threadlife/spec"
)

func TestRuntime(t *testing.T) { checktest.Runtime(t, spec.HotSpot17, green.New, 20) }

func TestHandOff(t *testing.T) { checktest.Scenario(t, "testdata/hand-off.threads") }
