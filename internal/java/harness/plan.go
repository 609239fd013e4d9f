package harness

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/threadlife/internal/java"
	"example.com/threadlife/internal/java/machine"
	"example.com/threadlife/internal/java/story"
	"example.com/threadlife/internal/java/vm"
	"example.com/threadlife/spec"
)

// mark is one passage of a thread through a gate. A plan is the order of those that matter.
type mark struct {
	thread int
	// key names the gate. It has no line, so that it does not depend on how javac arranges the code.
	key string
	// at is the index of the event at which the thread is let through.
	at   int
	pace pace
	// locks says that the gate stands just inside a monitor that is not yet the thread's. chosen is the thread that a notify wakes.
	locks  bool
	chosen int
	// early says that the gate comes before its step, so that at moves on to that. waits marks the wait of a monitor or a Condition.
	early, waits bool
	// pending says that the thread has not yet got the monitor, or has not yet come back from the library's call.
	pending bool
	turns   int
}

// pace says what becomes of the time of a call.
type pace string

const (
	same     pace = "SAME"
	expires  pace = "EXPIRES"
	lasts    pace = "LASTS"
	spurious pace = "SPURIOUS"
)

type plan struct {
	// held has the marks whose turn never comes, since the run has failed by then or the thread cannot get to them.
	marks, held []*mark
	// keys has the gates at which some step is taken. The others need not be put in.
	keys    map[string]bool
	parents []int
	frees   bool
	// last has each thread's latest mark.
	last map[int]*mark
	// late lets a call of the library through at its last step, and not at its first.
	late bool
}

func newPlan(s *java.Schedule, run *story.Run, late bool) *plan {
	p := &plan{keys: map[string]bool{"woke": true}, parents: []int{0}, frees: s.Invariant == spec.Progress, last: map[int]*mark{}, late: late}
	for _, class := range s.Code.Classes {
		for _, f := range slices.Concat(class.Fields, class.Statics) {
			if f.Volatile || slices.Contains(s.Options.Ordered, f.Class.String()+"."+f.Name) {
				p.keys["read:"+f.Name], p.keys["write:"+f.Name] = true, true
			}
		}
	}
	end := run.Failure()
	mover := 0
	for i, e := range run.Events[:end] {
		if e.Kind == machine.Turn {
			p.turn(i, e, mover != e.Thread.Number)
			mover = e.Thread.Number
		} else {
			p.event(i, e)
		}
	}
	for thread, m := range p.last {
		if fails := end < len(run.Events) && run.Events[end].Thread.Number == thread; !fails && p.isPutOff(m) {
			m.at, p.keys[m.key] = end+thread, true
		}
	}
	all := slices.DeleteFunc(p.marks, func(m *mark) bool { return !p.keys[m.key] })
	slices.SortStableFunc(all, func(a, b *mark) int { return a.at - b.at })
	p.marks = nil
	for _, m := range all {
		// A thread that blocks at a synchronized method never comes to its gate, which stands inside the monitor.
		if m.at >= end && (!p.frees || m.locks) {
			p.held = append(p.held, m)
		} else {
			p.marks = append(p.marks, m)
		}
	}
	return p
}

// isPutOff says that a thread passes its last gate only at the end, and then only if it is to block there.
// A call that never returns has no last step, and at an earlier one it could take what is meant for another thread.
func (p *plan) isPutOff(m *mark) bool {
	return m.early && m.turns == 0 || m.pending && (m.locks || p.late && !m.waits)
}

func (p *plan) add(i int, e machine.Event, key string, early bool) {
	m := &mark{thread: e.Thread.Number, key: key, at: i, pace: same, early: early}
	p.marks, p.last[m.thread] = append(p.marks, m), m
}

func (p *plan) event(i int, e machine.Event) {
	m := p.last[e.Thread.Number]
	switch e.Kind { //nolint:exhaustive // the others pass no gate
	case machine.Create:
		p.parents = append(p.parents, e.Thread.Number)
	case machine.Call:
		p.add(i, e, "call:"+e.Text, true)
	case machine.Read, machine.Write:
		if key := map[bool]string{true: "read:", false: "write:"}[e.Kind == machine.Read] + e.Text; e.Inside == "" && p.keys[key] {
			p.add(i, e, key, false)
		}
	case machine.Enter:
		if p.add(i, e, "enter:"+e.Text, true); e.Direct {
			p.keys["enter:"+e.Text] = true
		}
	case machine.Leave:
		// A synchronized method has let its monitor go by now, but its gate still holds it.
		if p.add(i, e, "leave:"+e.Text, !e.Implied); e.Implied {
			p.keys["leave:"+e.Text] = true
		}
	case machine.Lock, machine.Unlock:
		if !e.Implied {
			p.add(i, e, map[bool]string{true: "lock", false: "unlock"}[e.Kind == machine.Lock], true)
		} else if e.Kind == machine.Lock {
			m.locks, m.pending = !e.Again, !e.Again
		}
	case machine.Locked:
		if m != nil && m.locks && m.pending {
			m.at, m.pending = i, false
		}
	case machine.Result, machine.Throw:
		if m == nil {
			break
		}
		if m.pending = false; m.waits {
			p.add(i, e, "woke", false)
		}
	case machine.Excuse:
		if m != nil && strings.HasPrefix(m.key, "call:") && e.Cause != vm.Fault {
			m.pace = map[vm.Cause]pace{vm.Timeout: expires, vm.Spurious: spurious}[e.Cause]
		}
	case machine.Step:
		if m != nil && e.Owner != nil {
			m.chosen = e.Owner.Number
		}
	}
}

func (p *plan) turn(i int, e machine.Event, switched bool) {
	m := p.last[e.Thread.Number]
	if m == nil || !m.early {
		return
	}
	inCall := strings.HasPrefix(m.key, "call:") && e.Inside != ""
	if m.turns++; m.turns == 1 {
		m.at, p.keys[m.key] = i, true
		if m.waits = inCall && slices.Contains([]string{"Object.wait", "ConditionQueue.await", "ConditionQueue.awaitNanos"}, e.Inside); inCall {
			m.pace, m.pending = map[bool]pace{true: expires, false: lasts}[strings.HasSuffix(e.Inside, ".sleep")], true
		}
		return
	}
	if switched && strings.HasSuffix(e.Inside, ".sleep") {
		m.pace = same // another thread is to see it asleep
	}
	if p.late && inCall && e.Text != "" && !m.waits {
		m.at = i
	}
}

// String is the file that Director.java reads. A role's line names its parent, and main is role 1.
func (p *plan) String() string {
	var b strings.Builder
	for _, parent := range p.parents {
		fmt.Fprintln(&b, "role", parent)
	}
	for _, key := range slices.Sorted(maps.Keys(p.keys)) {
		fmt.Fprintln(&b, "key", key)
	}
	for i, m := range slices.Concat(p.marks, p.held) {
		fmt.Fprintln(&b, map[bool]string{true: "mark", false: "hold"}[i < len(p.marks)], m.thread, m.key, m.pace, m.locks, m.chosen)
	}
	if p.frees {
		fmt.Fprintln(&b, "free")
	}
	return b.String()
}
