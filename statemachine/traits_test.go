package statemachine_test

import (
	"testing"

	sm "example.com/threadlife/statemachine"
)

func TestOnlyReads(t *testing.T) {
	step := sm.Step("op.step", "", "")
	for name, c := range map[string]struct {
		line sm.Line
		want bool
	}{
		"reads":   {step.Do("local = t.x; return local"), true},
		"writes":  {step.When("t.x", "t.x = false"), false},
		"touches": {step.Do("touch t"), false},
		"halts":   {step.Do("halt"), false},
		"locks":   {step.Locks("big"), false},
		"waits":   {step.Await("t.x"), false},
		"calls":   {sm.Call("op.step", "other"), false},
	} {
		p, err := sm.New("toy", sm.Field("t.x", "true"), sm.Operation("op", c.line), sm.Operation("other"))
		if err != nil || p.OnlyReads("op") != c.want {
			t.Errorf("an operation that %s: want %v; error %v", name, c.want, err)
		}
	}
}
