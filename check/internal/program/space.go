package program

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// The names of a program's threads and actors, which also limit their number.
var (
	threadNames = []string{aThread, "u", "v"}
	actorNames  = []string{"a", "b", "c", "d"}
)

// The most threads and actors that a [Space] can have.
const (
	MaxThreads = 3
	MaxActors  = 4
)

// Space is a set of programs.
type Space struct {
	// Threads, Actors and CallsEach are upper bounds. A synchronized block counts as a call.
	Threads, Actors, CallsEach int
	Kinds                      []Kind
	Faults                     bool
	// Calls is some of what [Calls] lists. Threads are started even if it lacks start.
	Calls []spec.Call
	// Words is what the programs are to be parsed with.
	Words spec.Vocabulary
	// NoStart says that the protocols have no start, so that no program starts a thread.
	NoStart bool
	// contention says that a busy lock inside the VM is among the faults.
	contention bool
}

// For fills in all that some protocols have in common.
func (s Space) For(protocols ...*sm.Protocol) Space {
	s.Kinds, s.Calls, s.Words = Kinds(protocols...), Calls(protocols...), sm.Vocabulary(protocols...)
	s.NoStart, s.contention = !allHave(protocols, string(spec.OpStart)), contendsAnywhere(protocols)
	return s
}

// Programs lists the texts of the programs of one [Size], in a fixed order. Of those that are
// equal but for their names, it lists one. It leaves out those with a block that can never run.
func (s Space) Programs(size int) iter.Seq[string] {
	return func(yield func(string) bool) {
		threads := 1
		if slices.ContainsFunc(s.Calls, func(c spec.Call) bool { return !isJava(c.Op) && c.Target != aThread }) {
			threads = 0 // actors are enough for such a call
		}
		for ; threads <= s.Threads; threads++ {
			w := &writer{Space: s, yield: yield}
			if !w.declare(threads, size) {
				return
			}
		}
	}
}

// line is a statement: a call, which may stand alone in a synchronized block.
type line struct {
	spec.Call
	under string
}

// writer fills in a program in every way. Its methods report whether the reader wants more.
type writer struct {
	Space
	yield func(string) bool
	lives []life
	// blocks has the threads' blocks, and then the actors'.
	blocks [][]line
	// started marks the threads whose first start has been written.
	started [MaxThreads]bool
}

func (w *writer) declare(threads, left int) bool {
	if len(w.lives) == threads {
		w.blocks = [][]line{nil}
		return w.fill(left, 0)
	}
	for _, l := range lives(w.Kinds, w.Faults, w.contention) {
		if l.size() <= left && (!w.NoStart || !l.needsStart()) {
			w.lives = append(w.lives, l)
			more := w.declare(threads, left-l.size())
			if w.lives = w.lives[:len(w.lives)-1]; !more {
				return false
			}
		}
	}
	return true
}

// fill ends the last block, which has so many calls, or adds each possible statement to it.
func (w *writer) fill(left, calls int) bool {
	at := len(w.blocks) - 1
	block, isActor := w.blocks[at], at >= len(w.lives)
	if !isActor || len(block) > 0 {
		if left == 0 && at >= len(w.lives)-1 && !w.emit() {
			return false
		}
		if at+1 < len(w.lives)+w.Actors {
			w.blocks = append(w.blocks, nil)
			more := w.fill(left, 0)
			if w.blocks = w.blocks[:at+1]; !more {
				return false
			}
		}
	}
	if !isActor && w.lives[at].unstarted || len(block) > 0 && ends(block[len(block)-1].Op) {
		return true
	}
	for _, l := range w.lines(isActor, left) {
		size, count, first := 1, 1, -1
		if l.under != "" {
			size, count = 2, 2
		}
		if l.Op == spec.OpStart {
			if t := slices.Index(threadNames, l.Target); w.lives[t].needsStart() && !w.started[t] {
				size, first = size-1, t
			} else if w.lives[t].unstarted || !slices.Contains(w.Calls, spec.Call{Op: spec.OpStart, Target: aThread}) {
				continue
			}
		}
		if size <= left && calls+count <= w.CallsEach && !w.add(l, first, left-size, calls+count) {
			return false
		}
	}
	return true
}

// add writes a line, which may be a thread's first start, and goes on from there.
func (w *writer) add(l line, first, left, calls int) bool {
	at, started := len(w.blocks)-1, w.started
	block := w.blocks[at]
	if w.blocks[at] = append(block, l); first >= 0 {
		w.started[first] = true
	}
	more := w.fill(left, calls)
	w.blocks[at], w.started = block, started
	return more
}

func ends(op spec.Op) bool { return op == Throw || op == spec.OpDestroyJavaVM }

// lines lists what a block may say next, when so much of the size is left.
func (w *writer) lines(isActor bool, left int) (lines []line) {
	var calls []spec.Call
	for _, name := range threadNames[:len(w.lives)] {
		calls = append(calls, spec.Call{Op: spec.OpStart, Target: name})
	}
	for _, c := range w.Calls {
		switch {
		case left == 0 || c.Op == spec.OpStart || c.Op == spec.OpRun && !isActor:
		case c.Target == aThread:
			for _, c.Target = range threadNames[:len(w.lives)] {
				calls = append(calls, c)
			}
		// No program calls an actor, so what one does to itself goes unseen.
		case c.Target != "" || !isJava(c.Op) || isActor == (c.Op == spec.OpDestroyJavaVM) && !w.destroyed(c):
			calls = append(calls, c)
		}
	}
	for _, c := range calls {
		lines = append(lines, line{Call: c})
	}
	for _, lock := range calls {
		for _, c := range calls {
			reenters := c.Target == lock.Target && (c.Op == spec.OpMonitorEnter || needsMonitor(c.Op))
			if lock.Op == spec.OpMonitorEnter && (left > 1 || c.Op == spec.OpStart) && !reenters && c.Op != spec.OpDestroyJavaVM {
				lines = append(lines, line{c, lock.Target})
			}
		}
	}
	return lines
}

// destroyed reports whether c would be a second destroyJavaVM.
func (w *writer) destroyed(c spec.Call) bool {
	return c.Op == spec.OpDestroyJavaVM && slices.ContainsFunc(w.blocks, func(b []line) bool { return slices.Contains(b, line{Call: c}) })
}

// emit yields the program, if all its threads can run and no renaming of it is listed instead.
func (w *writer) emit() bool {
	starts, running := map[int][]int{}, []int{}
	for i, block := range w.blocks {
		if i < len(w.lives) && w.lives[i].needsStart() && !w.started[i] {
			return true
		}
		if i >= len(w.lives) || !w.lives[i].needsStart() {
			running = append(running, i)
		}
		for _, l := range block {
			if l.Op == spec.OpStart {
				starts[i] = append(starts[i], slices.Index(threadNames, l.Target))
			}
		}
	}
	if len(reached(starts, running)) < len(w.blocks) {
		return true
	}
	orders := permutations(len(w.lives))
	own := w.outline(orders[0], false).String()
	for _, order := range orders {
		if text := w.outline(order, true).String(); text > own || text != own && slices.IsSorted(order) {
			return true
		}
	}
	// Virtual threads may also have to share a carrier.
	shares := len(slices.DeleteFunc(slices.Clone(w.lives), func(l life) bool { return l.kind != Virtual || l.unstarted })) > 1
	return w.yield(own) && (!shares || w.yield("carriers 1\n"+own))
}

// outline writes the program with its threads in some order, and perhaps with its actors sorted.
func (w *writer) outline(order []int, sorted bool) (o outline) {
	rename := func(name string) string {
		if t := slices.Index(threadNames, name); t >= 0 {
			return threadNames[slices.Index(order, t)]
		}
		return name
	}
	write := func(lines []line) (block outline) {
		for _, l := range lines {
			l.Target = rename(l.Target)
			if it := statement(l.Call); l.under == "" {
				block = append(block, it)
			} else {
				block = append(block, item{Spell(spec.Call{Op: spec.OpMonitorEnter, Target: rename(l.under)}), true, outline{it}})
			}
		}
		return block
	}
	for i, t := range order {
		o = append(o, w.lives[t].declare(threadNames[i], write(w.blocks[t]))...)
	}
	var actors outline
	for _, block := range w.blocks[len(w.lives):] {
		actors = append(actors, item{hasBlock: true, block: write(block)})
	}
	if sorted {
		slices.SortFunc(actors, startersFirst)
	}
	for i := range actors {
		actors[i].head = "actor " + actorNames[i]
	}
	o = append(o, actors...)
	for _, record := range slices.Sorted(maps.Keys(w.Words.Records)) {
		if name := objectPrefix + record; strings.Contains(o.String(), name+".") {
			o = slices.Insert(o, 0, item{head: fmt.Sprintf("%s %s(%s)", record, name, ones(w.Words.Records[record]))})
		}
	}
	return o
}

func startersFirst(a, b item) int {
	key := func(it item) string { return strings.ReplaceAll(it.String(), ".start", ".") }
	return strings.Compare(key(a), key(b))
}

// permutations lists the orders of 0 to n-1, the sorted one first.
func permutations(n int) (all [][]int) {
	if n == 0 {
		return [][]int{nil}
	}
	for _, shorter := range permutations(n - 1) {
		for i := n - 1; i >= 0; i-- {
			all = append(all, slices.Insert(slices.Clone(shorter), i, n-1))
		}
	}
	return all
}
