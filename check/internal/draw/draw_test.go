package draw_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"example.com/threadlife/check/internal/draw"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/vms"
)

func ExampleScenario() {
	smallest := func(int) int { return 0 }
	fmt.Print(draw.Scenario(smallest, spec.HotSpot8, draw.Options{}).Source)
	// Output:
	// vms hotspot8
	// thread t {  }
	// actor a {  }
}

// sample draws n scenarios, on each VM in turn.
func sample(n int, options draw.Options) (all []*spec.Scenario) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range n {
		all = append(all, draw.Scenario(random.IntN, spec.VMs()[i%len(spec.VMs())], options))
	}
	return all
}

func sources(scenarios []*spec.Scenario) string {
	var text strings.Builder
	for _, s := range scenarios {
		text.WriteString(s.Source)
	}
	return text.String()
}

func TestScenariosCompile(t *testing.T) {
	for _, s := range sample(100, draw.Options{}) {
		if _, err := vms.Compile(s, s.VMs[0]); err != nil {
			t.Fatalf("%v\n%s", err, s.Source)
		}
	}
}

func TestTheWholeLanguageIsDrawn(t *testing.T) {
	text := sources(sample(2000, draw.Options{}))
	for _, word := range strings.Split("start(,run(,join(,join(1,isAlive,getState,getThreadGroup,interrupt(,isInterrupted,interrupted,"+
		"stop,suspend,resume,countStackFrames,setDaemon,isDaemon,setPriority,getPriority,unpark,enumerate,getAllStackTraces,"+
		"wait,notify(,notifyAll,holdsLock,activeCount,sleep,yield,.park(,parkNanos,destroyJavaVM,new ,throw,"+
		"daemon thread,virtual thread,attached,via jvmti,service,hook,daemon actor,actor ax,thread tx,"+
		"System.exit,Runtime.halt,addShutdownHook,removeShutdownHook,a.join,carriers,fault contend,"+
		"fault create,fault attach,fault spurious,handler t,handler group,handler default,"+
		"synchronized,if (,else,while,n + 1,possible,never,always,reachable,invariant", ",") {
		if !strings.Contains(text, word) {
			t.Errorf("no scenario has %q", word)
		}
	}
}

func TestOptionsLeaveThingsOut(t *testing.T) {
	text := sources(sample(1000, draw.Options{
		NoVirtual: true, NoService: true, NoLoops: true, NoFaults: true, NoClaims: true,
		Without: []spec.Op{spec.OpStop, spec.OpNew, spec.OpAttach, spec.OpMonitorEnter, spec.OpUncaughtException, spec.OpDestroyJavaVM, spec.OpSystemExit},
	}))
	for _, word := range strings.Split("virtual,service,while,fault,possible,stop,new ,attached,synchronized,throw,handler,destroy,hook,exit,halt,Hook,a.join", ",") {
		if strings.Contains(text, word) {
			t.Errorf("a scenario has %q", word)
		}
	}
}

func TestAnAmbushWaitsForEachBlockedStateAndChainsCalls(t *testing.T) {
	random, text := rand.New(rand.NewPCG(1, 2)), ""
	for i := range 300 {
		vm := spec.VMs()[i%len(spec.VMs())]
		s := draw.Ambush(random.IntN, vm, draw.Options{NoClaims: true})
		if text += s.Source; i < 40 {
			if _, err := vms.Compile(s, vm); err != nil {
				t.Fatalf("%v\n%s", err, s.Source)
			}
		}
	}
	for _, want := range []string{`s != BLOCKED`, `s != WAITING`, `s != TIMED_WAITING`, `u\.join\(\); \w+ = LockSupport\.park`, `t\.stop`, `virtual thread u`} {
		if !regexp.MustCompile(want).MatchString(text) {
			t.Errorf("no ambush has %s", want)
		}
	}
}
