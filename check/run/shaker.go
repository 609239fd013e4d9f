package run

import (
	"cmp"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"example.com/threadlife/impl"
	"example.com/threadlife/spec"
)

// shaker is the hook of one free trial. A window is a few nanoseconds wide, so it now and then
// holds a thread while the others take some steps. It also makes the choices.
type shaker struct {
	scenario *spec.Scenario
	// A thread is held at one point in every rarity, or at none if that is 0.
	rarity int
	steps  atomic.Int64
	faulty bool
	spent  sync.Map // of fault
}

type fault struct{ thread, kind string }

const (
	maxHoldSteps = 48
	maxHoldTime  = 300 * time.Microsecond
	// A trial with this many steps is in a loop, and is hurried on.
	longTrial = 2000
)

func newShaker(s *spec.Scenario) *shaker {
	rarities := [...]int{0, 4, 8, 16, 32}
	return &shaker{scenario: s, rarity: rarities[rand.N(len(rarities))], faulty: rand.N(2) == 0}
}

func (s *shaker) hook(at impl.Point) spec.Choice {
	if now := s.steps.Add(1); s.rarity > 0 && now < longTrial && rand.N(s.rarity) == 0 {
		s.hold(now + 1 + rand.Int64N(1+rand.Int64N(maxHoldSteps)))
	}
	return s.choose(at)
}

func (s *shaker) hold(until int64) {
	for began := time.Now(); s.steps.Load() < until && time.Since(began) < maxHoldTime; {
		runtime.Gosched()
	}
}

func (s *shaker) choose(at impl.Point) spec.Choice {
	switch at.Step {
	case "start.create":
		t := s.scenario.Thread(at.Target.Name())
		return s.inject(t.CreateFault, fault{t.Name, "create"})
	case "child.initialize":
		t := s.scenario.Thread(at.Env.Name())
		return s.inject(t.CreateFault, fault{t.Name, "create"})
	case "attach.construct":
		t := s.scenario.Thread(at.Env.Name())
		return cmp.Or(s.inject(t.AttachFault, fault{t.Name, "attach"}), s.maybe(spec.Stopped))
	case "contention.meet":
		t := s.scenario.Thread(at.Env.Name())
		return s.inject(t.ContendFault, fault{t.Name, "contend"})
	case "attach.check-stop", "start.stop-early", "start.stop-late":
		return s.maybe(spec.Stopped)
	case "stop.send", "poll.check":
		return s.maybe(spec.Late)
	case "wait.park", "park.wait", "sleep.park":
		// A timer is slow to fire, so half of the timeouts come at once.
		if rand.N(2) == 0 || s.steps.Load() > longTrial && rand.N(16) > 0 {
			return spec.Timeout
		}
		t := s.scenario.Thread(at.Env.Name())
		return s.inject(t.SpuriousFault && at.Step != "sleep.park", fault{t.Name, "spurious"})
	case "notify.wake", "notifyAll.wake", "hooks.next", "hooks.next-join":
		return spec.Choice(s.scenario.Threads[rand.N(len(s.scenario.Threads))].Name)
	}
	return ""
}

// maybe makes a choice that needs no declaration, and that impl ignores unless a stop is under way.
func (s *shaker) maybe(choice spec.Choice) spec.Choice {
	if s.faulty && rand.N(2) == 0 {
		return choice
	}
	return ""
}

// inject lets a declared fault happen, at most once.
func (s *shaker) inject(declared bool, f fault) spec.Choice {
	if !declared || !s.faulty || rand.N(4) == 0 {
		return ""
	}
	if _, spent := s.spent.LoadOrStore(f, true); spent {
		return ""
	}
	return spec.Fault
}

// had lists the threads that have had their fault of a kind.
func (s *shaker) had(kind string) (threads []string) {
	for _, t := range s.scenario.Threads {
		if _, spent := s.spent.Load(fault{t.Name, kind}); spent {
			threads = append(threads, t.Name)
		}
	}
	return threads
}
