package jvm

import (
	"fmt"
	"slices"
	"strings"

	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// step is one step of a schedule, with what it takes to hold a real thread before it.
type step struct {
	sm.Move
	// number is its place in the schedule, from 0. It is -1 for the step that a thread would take after its last.
	number int
	from   sm.Position
	// gate is empty if the step cannot be held.
	gate string
	// For the step that begins a call or an attach: the choice that is made in it, and its result.
	choice spec.Choice
	result spec.Value
}

// polls reports whether the step only looks for a stop or a suspend, which a held thread honours as well.
func (s *step) polls() bool { return s.from.Step == "poll.check" }

// hold lets one thread through one gate. The last hold of a plan is nobody's, and has no step.
type hold struct {
	*step
	at point
	// race says that some thread is between two gates, and cannot be kept there.
	race bool
}

// planner turns a schedule into holds.
type planner struct {
	*launch
	m *sm.Machine
	// steps has each thread's own steps, and then the one that it would take next.
	steps [][]*step
	order []*step
	end   sm.State
}

func newPlanner(l *launch, m *sm.Machine, moves []sm.Move) *planner {
	p := &planner{launch: l, m: m, end: m.Initial()}
	for i, move := range moves {
		p.order = append(p.order, &step{Move: move, number: i, from: m.Position(p.end, move.Actor)})
		p.end = move.Next
	}
	for _, t := range l.code.Threads {
		own := slices.DeleteFunc(slices.Clone(p.order), func(s *step) bool { return s.Actor != t.Name })
		own = append(own, &step{number: -1, from: m.Position(p.end, t.Name)})
		p.findGates(t, own)
		p.steps = append(p.steps, own)
	}
	return p
}

// findGates follows one thread through its calls, which nest when one of them is run().
func (p *planner) findGates(t *spec.Thread, steps []*step) {
	var open []*step
	for i, s := range steps {
		at := s.from
		switch begins := !slices.ContainsFunc(open, func(o *step) bool { return o.from.Statement == at.Statement }); {
		case at.Call.Op == spec.OpMonitorExit:
			s.gate, open = p.code.exitGates[at.Statement], append(open, s)
		case at.Call.Op != "" && begins:
			s.gate, open = p.code.gates[at.Statement], append(open, s)
		case (at.Step == spec.StepAssign || at.Step == spec.StepTest) && at.Statement.Kind != spec.Invoke:
			s.gate = p.code.gates[at.Statement]
		case at.Call.Op != spec.OpDestroyJavaVM: // the hooks are started by a thread that no gate knows
			s.gate = p.libraryGate(t, steps[:i], at.Step)
		}
		switch {
		case s.Choice != spec.Fault && s.Choice != spec.Timeout:
		case len(open) > 0:
			open[len(open)-1].choice = s.Choice
		default:
			steps[0].choice = s.Choice
		}
		for _, r := range s.Returns {
			if last := len(open) - 1; last >= 0 && open[last].from.Call == r.Call {
				open[last].result, open = r.Result, open[:last]
			}
		}
	}
}

func (p *planner) libraryGate(t *spec.Thread, before []*step, name spec.StepName) string {
	gate, previous := p.gateOf(name), spec.StepName("")
	if len(before) > 0 {
		previous = before[len(before)-1].Step
	}
	lists := p.code.Calls(spec.OpEnumerate, spec.OpActiveCount, spec.OpGetAllStackTraces)
	switch {
	case gate == lateAttachGate && (t.Daemon || lists), // the difference would show
		gate == p.gateOf(previous),                               // it has been passed
		previous == "start.read-group" && name == "start.unlock", // a null group throws past the gate
		previous == "child.run" && name == "exit.begin" && p.code.Calls(spec.OpStop):
		return ""
	}
	return gate
}

// point is how far each thread has come in its steps, and the state there.
type point struct {
	taken []int
	state sm.State
}

func (p *planner) start() point { return point{make([]int, len(p.steps)), p.m.Initial()} }

func (p *planner) next(at point, thread int) *step { return p.steps[thread][at.taken[thread]] }

// take makes a thread's next step, if it can go as it does in the schedule.
func (p *planner) take(at point, thread int) (point, bool) {
	s := p.next(at, thread)
	if s.number < 0 {
		return at, false
	}
	move, ok := p.m.Take(at.state, s.Turn)
	taken := slices.Clone(at.taken)
	taken[thread]++
	to := point{taken, move.Next}
	return to, ok && slices.Equal(move.Returns, s.Returns) && slices.Equal(move.Breaks, s.Breaks) && (len(s.Breaks) == 0 || p.done(to))
}

func (p *planner) done(at point) bool {
	for thread := range p.steps {
		if p.next(at, thread).number >= 0 {
			return false
		}
	}
	return true
}

// loose reports whether a real thread would not stay where it stands: it can move, and has no gate.
func (p *planner) loose(at point) bool {
	return slices.ContainsFunc(p.m.Moves(at.state), func(move sm.Move) bool {
		s := p.next(at, p.thread(move.Actor))
		return move.Choice != spec.Fault && move.Choice != spec.Timeout && !s.polls() &&
			(s.gate == "" || s.from.Idle && s.gate != "attach") && move.Step != spec.StepAssign && move.Step != spec.StepTest
	})
}

func (p *planner) thread(name string) int {
	return slices.IndexFunc(p.code.Threads, func(t *spec.Thread) bool { return t.Name == name })
}

func (p *planner) holds() (holds []hold) {
	at := p.start()
	for _, s := range p.order {
		if s.gate != "" {
			holds = append(holds, hold{s, at, p.loose(at)})
		}
		at, _ = p.take(at, p.thread(s.Actor))
	}
	return append(holds, hold{at: at, race: p.loose(at)})
}

// write spells the holds as Plan.java reads them.
func (p *planner) write(holds []hold, patience int) (string, error) {
	var views [][2]func(sm.State) spec.Value
	for _, t := range p.code.Threads {
		state, err := p.m.Ask(t.Name, "t.getState()")
		if err != nil {
			return "", err
		}
		alive, err := p.m.Ask(t.Name, "t.isAlive()")
		if err != nil {
			return "", err
		}
		views = append(views, [...]func(sm.State) spec.Value{state, alive})
	}
	var b strings.Builder
	fmt.Fprintln(&b, p.code.Calls(spec.OpStop, spec.OpSuspend), p.code.exits, patience)
	for _, h := range holds {
		if h.step == nil {
			fmt.Fprint(&b, "-1 - ", h.race, " - -")
		} else {
			fmt.Fprintf(&b, "%d %s %t %s %s", p.thread(h.Actor), h.gate, h.race, orDash(h.choice), orDash(h.result))
		}
		for i, t := range p.code.Threads {
			state := views[i][0](h.at.state)
			switch {
			case t.Kind == spec.Actor || t.Kind == spec.Attached && h.at.taken[i] == 0:
				state = "-"
			case state == spec.TimedWaiting:
				state = spec.Waiting
			}
			fmt.Fprintf(&b, " %s %s %s", p.place(h.at, i), state, views[i][1](h.at.state))
		}
		b.WriteByte('\n')
	}
	return b.String(), nil
}

func orDash[S ~string](s S) S {
	if s == "" {
		return "-"
	}
	return s
}

// place says what the harness can see of where a thread stands.
func (p *planner) place(at point, thread int) string {
	s, now := p.next(at, thread), p.m.Position(at.state, p.code.Threads[thread].Name)
	switch {
	case now.Step == "":
		return "ended"
	case s.gate != "" && !now.Idle:
		return "held"
	case slices.Contains([]spec.StepName{"wait.park", "park.wait", "sleep.park", "virtual-park.wait-pinned"}, now.Step):
		return "blocked"
	}
	return "-"
}
