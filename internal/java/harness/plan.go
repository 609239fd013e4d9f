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

// plan is the order in which a real JVM is to let its threads through their gates.
type plan struct {
	// held has the marks whose turn never comes, since the run has failed by then or the thread cannot get to them.
	marks, held []*mark
	// keys has the gates at which some step is taken. The others need not be put in.
	keys map[string]bool
	// parents has, for each thread from main on, the one that made it.
	parents []int
	// frees opens every gate after the last mark, so that the threads can run into their hang.
	frees bool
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
		if m.at >= end && (!p.frees || m.kind == insideMonitor) {
			p.held = append(p.held, m)
		} else {
			p.marks = append(p.marks, m)
		}
	}
	return p
}

// isPutOff says that a thread passes its last gate only at the end, and then only if it is to block there.
func (p *plan) isPutOff(m *mark) bool {
	switch {
	case m.kind == atStep:
		return false
	case m.turns == 0:
		return true
	case m.kind == insideMonitor:
		return !m.locked
	}
	// A call that never returns has no last step, and at an earlier one it could take what is meant for another thread.
	return p.late && m.kind == beforeCall && m.inLibrary
}

// event notes what a thread does within a move.
func (p *plan) event(i int, e machine.Event) {
	m := p.last[e.Thread.Number]
	add := func(kind markKind, key string) {
		next := &mark{kind: kind, thread: e.Thread.Number, key: key, at: i, pace: same}
		p.marks, p.last[next.thread] = append(p.marks, next), next
	}
	access := func(key string) {
		if e.Inside == "" && p.keys[key] {
			add(atStep, key)
		}
	}
	switch e.Kind { //nolint:exhaustive // the others pass no gate
	case machine.Create:
		p.parents = append(p.parents, e.Thread.Number)
	case machine.Call:
		add(beforeCall, "call:"+e.Text)
	case machine.Read:
		access("read:" + e.Text)
	case machine.Write:
		access("write:" + e.Text)
	case machine.Enter:
		if add(beforeStep, "enter:"+e.Text); e.Direct {
			p.keys["enter:"+e.Text] = true
		}
	case machine.Leave:
		if e.Implied { // a synchronized method has let its monitor go by now, but its gate still holds it
			add(atStep, "leave:"+e.Text)
			p.keys["leave:"+e.Text] = true
		} else {
			add(beforeStep, "leave:"+e.Text)
		}
	case machine.Lock:
		if !e.Implied {
			add(beforeStep, "lock")
		} else if !e.Again {
			m.kind = insideMonitor
		}
	case machine.Unlock:
		if !e.Implied {
			add(beforeStep, "unlock")
		}
	case machine.Locked:
		if m != nil && m.kind == insideMonitor && !m.locked {
			m.at, m.locked = i, true
		}
	case machine.Result, machine.Throw:
		if m == nil {
			break
		}
		if m.inLibrary = false; m.kind == beforeWait {
			add(atStep, "woke")
		}
	case machine.Excuse:
		if m != nil && m.isCall() && e.Cause != vm.Fault {
			m.pace = map[vm.Cause]pace{vm.Timeout: expires, vm.Spurious: spurious}[e.Cause]
		}
	case machine.Step:
		if m != nil && e.Owner != nil {
			m.chosen = e.Owner.Number
		}
	}
}

// waits has the library's methods that give up a lock while they wait.
var waits = []string{"Object.wait", "ConditionQueue.await", "ConditionQueue.awaitNanos"}

// turn notes that a thread begins a move. switched says that another thread made the one before.
func (p *plan) turn(i int, e machine.Event, switched bool) {
	m := p.last[e.Thread.Number]
	if m == nil || m.kind == atStep {
		return
	}
	inLibrary, sleeps := m.isCall() && e.Inside != "", strings.HasSuffix(e.Inside, ".sleep")
	if m.turns++; m.turns > 1 {
		if switched && sleeps {
			m.pace = same // another thread is to see it asleep
		}
		if p.late && inLibrary && e.Text != "" && m.kind != beforeWait {
			m.at = i
		}
		return
	}
	if m.at, p.keys[m.key] = i, true; !inLibrary {
		return
	}
	m.inLibrary, m.pace = true, lasts
	if sleeps {
		m.pace = expires
	} else if slices.Contains(waits, e.Inside) {
		m.kind = beforeWait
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
	write := func(word string, marks []*mark) {
		for _, m := range marks {
			fmt.Fprintln(&b, word, m.thread, m.key, m.pace, m.kind == insideMonitor, m.chosen)
		}
	}
	write("mark", p.marks)
	write("hold", p.held)
	if p.frees {
		fmt.Fprintln(&b, "free")
	}
	return b.String()
}
