// Package program writes small scenarios for the commands that search over programs: it lists
// all of them up to a size, measures them, and shrinks one to what matters.
package program

import (
	"slices"
	"strings"

	"example.com/threadlife/spec"
)

// Parse reads a text that this package wrote, and panics if it is no scenario.
func Parse(name, text string, words spec.Vocabulary) *spec.Scenario {
	s, err := words.ParseScenario(name+".threads", strings.NewReader(text))
	if err != nil {
		panic(err)
	}
	return s
}

// Size counts a scenario's threads, its daemon flags and faults, and its statements. A thread's
// first start is part of the thread, and so is the synchronized around a wait or a notify.
func Size(s *spec.Scenario) (size int) {
	for _, t := range s.Threads {
		for _, counts := range []bool{t.Kind != spec.Actor, t.Daemon && t.Kind != spec.Virtual, t.CreateFault, t.AttachFault, t.SpuriousFault, t.ContendFault} {
			if counts {
				size++
			}
		}
	}
	return size + len(Statements(s))
}

// BySize orders scenarios, the smallest first.
func BySize(a, b *spec.Scenario) int { return Size(a) - Size(b) }

// Statements lists the statements that [Size] counts.
func Statements(s *spec.Scenario) (counted []*spec.Statement) {
	started := map[string]bool{}
	s.Walk(func(st *spec.Statement) {
		switch target := st.Call.Target; {
		case st.Call.Op == spec.OpStart && s.Thread(target).Kind != spec.Attached && !started[target]:
			started[target] = true
		case st.Kind == spec.Synchronized && len(st.Body) > 0 && needsMonitor(st.Body[0].Call.Op) && st.Body[0].Call.Target == target:
		default:
			counted = append(counted, st)
		}
	})
	return counted
}

func needsMonitor(op spec.Op) bool {
	return op == spec.OpWait || op == spec.OpNotify || op == spec.OpNotifyAll
}

// MayHangItself reports whether a scenario could hang on a faultless VM by its own plain logic: it
// waits or parks with no time limit, suspends a thread and does not go on to resume it, has threads
// that join each other, or holds a lock while it waits to get hold of a hidden thread.
func MayHangItself(s *spec.Scenario) bool {
	joins := map[string][]string{}
	for _, t := range s.Threads {
		var suspended []string
		hangs, found := false, map[string]bool{t.Name: true}
		t.Body.Walk(func(st *spec.Statement) {
			c := st.Call
			untimed := c.Arg == "" || c.Arg == spec.Int(0)
			switch found[c.Target] = true; {
			case st.Kind == spec.Synchronized:
				st.Body.Walk(func(inner *spec.Statement) {
					other := s.Thread(inner.Call.Target)
					hangs = hangs || other != nil && other.Hidden() && !found[other.Name]
				})
			case c.Op == spec.OpPark, c.Op == spec.OpWait && untimed, c.Op == spec.OpSuspend && c.Target == t.Name:
				hangs = true
			case c.Op == spec.OpSuspend:
				suspended = append(suspended, c.Target)
			case c.Op == spec.OpResume:
				suspended = slices.DeleteFunc(suspended, func(name string) bool { return name == c.Target })
			case c.Op == spec.OpJoin && untimed:
				hangs = hangs || len(suspended) > 0
				joins[t.Name] = append(joins[t.Name], c.Target)
			}
		})
		if hangs || len(suspended) > 0 {
			return true
		}
	}
	return slices.ContainsFunc(s.Threads, func(t *spec.Thread) bool { return reached(joins, joins[t.Name])[t.Name] })
}

// reached is the set of all that edges lead to from the roots, the roots included.
func reached[T comparable](edges map[T][]T, roots []T) map[T]bool {
	seen := map[T]bool{}
	for todo := slices.Clone(roots); len(todo) > 0; todo = todo[1:] {
		if !seen[todo[0]] {
			seen[todo[0]], todo = true, append(todo, edges[todo[0]]...)
		}
	}
	return seen
}
