package impl_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/threadlife/impl"
	"example.com/threadlife/spec"
)

func TestAnotherThreadsEnvIsRefused(t *testing.T) {
	var m impl.Monitor
	for name, call := range map[string]func(self *impl.Thread, wrong *impl.Env){
		"park":  func(_ *impl.Thread, e *impl.Env) { e.Park() },
		"sleep": func(_ *impl.Thread, e *impl.Env) { _ = e.Sleep(time.Hour) },
		"enter": func(_ *impl.Thread, e *impl.Env) { m.Enter(e) },
		"wait":  func(_ *impl.Thread, e *impl.Env) { _ = m.Wait(e) },
		"join":  func(self *impl.Thread, e *impl.Env) { _ = self.Join(e) },
		"start": func(self *impl.Thread, e *impl.Env) { _ = self.Start(e) },
	} {
		inVM(t, spec.HotSpot17, impl.Options{}, func(_ *impl.VM, main *impl.Env) {
			var said string
			worker := main.NewThread(impl.ThreadOptions{}, func(e *impl.Env) error {
				defer func() { said = fmt.Sprint(recover()) }()
				call(e.Thread(), main)
				return nil
			})
			must(t, errors.Join(worker.Start(main), worker.Join(main)))
			if !strings.Contains(said, "the Env of main was used on another thread") {
				t.Errorf("%s: %s", name, said)
			}
		})
	}
}
