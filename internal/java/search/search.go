// Package search tries every interleaving of a Java program's moves.
//
// It is breadth first, and stores each state whole. It takes the moves that need an excuse, such as
// a timeout, only once it has run out of those that need none, so it finds the plainest failure first.
package search

import (
	"cmp"
	"context"
	"slices"

	"example.com/threadlife/internal/budget"
	"example.com/threadlife/internal/java/machine"
	"example.com/threadlife/internal/java/vm"
	"example.com/threadlife/spec"
)

// Timeouts says when a timed wait may expire.
type Timeouts string

// The policies. The zero value counts as AnyTime.
const (
	AnyTime  Timeouts = "any"
	WhenIdle Timeouts = "idle"
	Never    Timeouts = "never"
)

// Options says which runs count, and when to stop.
type Options struct {
	Timeouts                Timeouts
	NoSpurious, CreateFault bool
	// Exhaustive goes on after a failure that is no data race.
	Exhaustive bool
	MaxStates  int64
	// Progress, if set, is called often with the number of states so far.
	Progress func(states int64)
}

// Allowed has the causes for which the options let a move be made. A state is idle if no thread can move without an excuse.
func (o *Options) Allowed(idle bool) machine.Causes {
	allowed := machine.Ordinary
	if o.Timeouts != Never && (idle || o.Timeouts != WhenIdle) {
		allowed |= machine.Only(vm.Timeout)
	}
	if !o.NoSpurious {
		allowed |= machine.Only(vm.Spurious)
	}
	if o.CreateFault {
		allowed |= machine.Only(vm.Fault)
	}
	return allowed
}

// Result is what a search found.
type Result struct {
	States, Transitions int64
	// Stopped names the budget that ran out, if one did: "states", "memory" or "time". Cut is a bound that a run outgrew.
	Stopped string
	Cut     *machine.Cut
	// Failures has the first for each invariant. A data race ends the search, and Race names its variable.
	Failures []Failure
	Race     string
	Outcomes []machine.Outcome
}

// Failure is a run that breaks an invariant. Only a livelock has a Cycle, which follows Steps for ever.
type Failure struct {
	Invariant    spec.InvariantName
	Steps, Cycle []Turn
}

// Turn names a move: the number of its thread, and its choices.
type Turn struct {
	Thread  int
	Choices []uint8
}

type searcher struct {
	Options
	Result
	ctx     context.Context
	machine *machine.Machine

	nodes   []node
	numbers map[machine.State]int32
	edges   []edge
	// expanded counts the nodes that have been expanded. put has the moves that were put off, by the excuse that they need.
	expanded int32
	put      [vm.Fault + 1][]putOff
	scratch  []byte
}

type node struct {
	state machine.State
	// enabled has the threads that a fair run must not pass over for ever.
	enabled machine.Threads
	parent  int32
	thread  uint8
}

type edge struct {
	from, to int32
	thread   uint8
}

// putOff is the moves of some threads from a node, which need more excuses than those already allowed.
type putOff struct {
	node    int32
	threads machine.Threads
	allowed machine.Causes
}

const (
	everyThread = ^machine.Threads(0)
	// progressEvery is how many states are expanded between two reports.
	progressEvery = 1024
)

// Explore searches a machine until it has seen every state or found a failure, or until a budget runs out.
func Explore(ctx context.Context, m *machine.Machine, options Options) *Result {
	s := &searcher{Options: options, ctx: ctx, machine: m, numbers: map[machine.State]int32{m.Start(): 0}, nodes: []node{{state: m.Start()}}}
	judged := 0
	for excuse := vm.Plain; excuse <= vm.Fault && !s.isOver(); excuse++ {
		s.exhaust(excuse)
		if len(s.edges) > judged && s.Stopped != "time" && s.Stopped != "memory" && (s.Failures == nil || s.Exhaustive && s.Race == "") {
			judged = len(s.edges)
			s.findLivelock()
		}
	}
	s.States = int64(len(s.nodes))
	slices.SortFunc(s.Outcomes, func(a, b machine.Outcome) int { return cmp.Or(cmp.Compare(a.Output, b.Output), a.Exit-b.Exit) })
	s.Outcomes = slices.Compact(s.Outcomes)
	return &s.Result
}

func (s *searcher) isOver() bool {
	return s.Stopped != "" || s.Cut != nil || s.Race != "" || s.Failures != nil && !s.Exhaustive
}

// exhaust expands every state that can be reached with no graver excuse than limit.
func (s *searcher) exhaust(limit vm.Cause) {
	for work := 0; !s.isOver(); work++ {
		if s.ctx.Err() != nil {
			s.Stopped = budget.Spent(s.ctx)
			return
		}
		if s.Progress != nil && work%progressEvery == 0 {
			s.Progress(int64(len(s.nodes)))
		}
		if int(s.expanded) < len(s.nodes) {
			s.expanded++
			s.expand(s.expanded - 1)
			continue
		}
		cause := slices.IndexFunc(s.put[:limit+1], func(list []putOff) bool { return len(list) > 0 })
		if cause < 0 {
			return
		}
		p := s.put[cause][0]
		s.put[cause] = s.put[cause][1:]
		s.follow(p, machine.Only(vm.Cause(cause)))
	}
}

func (s *searcher) expand(n int32) {
	if outcome, exited := s.machine.Outcome(s.nodes[n].state); exited {
		s.Outcomes = append(s.Outcomes, outcome)
		return
	}
	enabled := s.follow(putOff{n, everyThread, 0}, machine.Ordinary)
	if s.nodes[n].enabled = enabled; enabled == 0 && !s.isOver() && !s.hasFailed(spec.Progress) {
		s.fail(spec.Progress, s.pathTo(n), nil)
	}
	if n == probeAfter {
		s.probe()
	}
}

// follow takes the moves that some more causes allow, and puts off those that need others. It returns the threads that are enabled.
func (s *searcher) follow(p putOff, more machine.Causes) (enabled machine.Threads) {
	var failing []failingMove
	withheld := s.machine.Expand(s.nodes[p.node].state, p.threads, p.allowed|more, func(m *machine.Move) {
		if enabled |= 1 << m.Thread; p.allowed != 0 && m.Causes&more == 0 {
			return
		}
		if s.Transitions++; m.Breaks != "" && !s.hasFailed(m.Breaks) || m.Race != "" {
			failing = append(failing, failingMove{m.Breaks, m.Race, Turn{m.Thread, slices.Clone(m.Choices)}})
		}
		if m.Cut != nil {
			s.Cut = cmp.Or(s.Cut, m.Cut)
		} else if m.Race == "" {
			s.reach(p.node, m)
		}
	})
	for _, f := range failing {
		s.Race = cmp.Or(s.Race, f.race)
		s.fail(f.invariant, append(s.pathTo(p.node), f.turn), nil)
	}
	counted := s.Allowed(enabled == 0 && p.allowed == 0)
	for cause := vm.Timeout; cause <= vm.Fault; cause++ {
		if counted.Has(cause) && withheld[cause] != 0 {
			if s.put[cause] = append(s.put[cause], putOff{p.node, withheld[cause], p.allowed | more}); cause == vm.Timeout {
				enabled |= withheld[cause]
			}
		}
	}
	return enabled
}

type failingMove struct {
	invariant spec.InvariantName
	race      string
	turn      Turn
}

func (s *searcher) reach(from int32, m *machine.Move) {
	to, known := s.numbers[machine.State(m.Next)]
	if !known {
		// A state that has its faults left can do all that the same one can without them.
		if s.scratch = machine.Unspent(s.scratch[:0], m.Next); s.scratch != nil {
			if _, covered := s.numbers[machine.State(s.scratch)]; covered {
				return
			}
		}
		if s.MaxStates > 0 && int64(len(s.nodes)) >= s.MaxStates {
			s.Stopped = "states"
			return
		}
		state := machine.State(m.Next)
		to = int32(len(s.nodes))
		s.numbers[state], s.nodes = to, append(s.nodes, node{state: state, parent: from, thread: uint8(m.Thread)})
	}
	if !m.Causes.Has(vm.Late) || s.Timeouts == Never {
		s.edges = append(s.edges, edge{from, to, uint8(m.Thread)})
	}
}
