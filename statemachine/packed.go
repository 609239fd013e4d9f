package statemachine

import (
	"math/bits"
	"sync/atomic"
	"unsafe"
)

// Words is a state as a value. Choose the smallest array that holds a [Machine.Initial].
type Words interface {
	[1]uint64 | [2]uint64 | [3]uint64 | [4]uint64 | [6]uint64 | [8]uint64 | [16]uint64 | [maxWords]uint64
}

// View is the [State] that shares the memory of s.
func View[S Words](s *S) State {
	return unsafe.Slice((*uint64)(unsafe.Pointer(s)), len(*s)) //nolint:gosec // every S is an array of uint64
}

// Packed is the fast form of a machine, for a search. Each step is a table from the few cells
// that it reads to the masks that it applies, filled in on first use. It is safe for concurrent use.
type Packed[S Words] struct {
	m         *Machine
	processes []packedProcess[S]
	halted    place
	watches   []table[S]
}

type packedProcess[S Words] struct {
	pc    place
	nodes []table[S]
}

type table[S Words] struct {
	// The first cell is apart because most steps read only one. With a zero mask it reads nothing.
	first   column
	entries []atomic.Pointer[entry[S]]
	more    []column
	node    *node
	threats atomic.Pointer[threats]
}

type column struct {
	word, shift  uint8
	mask, stride uint32
}

// entry is a list of the moves that a step has for one combination of the cells that it reads.
// What describes the whole list stands in its head.
type entry[S Words] struct {
	keep, set S
	next      *entry[S]
	moves     uint32
	must      bool
	broken    uint64
}

// maxEntries bounds a table. A step that reads more is computed afresh each time.
const maxEntries = 1 << 17

// Marks is what [Packed.Expand] learned of a state.
type Marks struct {
	// Broken has bit i set if a move breaks the i-th of [Machine.Invariants].
	Broken uint64
	// Final says that the state's [Fate] is not Running.
	Final bool
}

// Pack prepares a machine for a search.
func Pack[S Words](m *Machine) *Packed[S] {
	p := &Packed[S]{m: m, halted: m.halted.place, watches: make([]table[S], len(m.watched))}
	for _, process := range m.processes {
		tables := make([]table[S], len(process.nodes))
		for i, n := range process.nodes {
			var reads []*variable
			for _, t := range n.out {
				reads = include(reads, t.reads()...)
			}
			tables[i].node = n
			tables[i].index(reads)
		}
		p.processes = append(p.processes, packedProcess[S]{process.pc, tables})
	}
	for i, claim := range m.watched {
		p.watches[i].index(m.claimed[claim].variables(nil))
	}
	return p
}

func (t *table[S]) index(cells []*variable) {
	size := 1
	var columns []column
	for _, v := range cells {
		columns = append(columns, column{v.word, v.shift, uint32(v.mask), uint32(size)})
		if size *= len(v.domain); size > maxEntries {
			return
		}
	}
	if len(columns) > 0 {
		t.first, t.more = columns[0], columns[1:]
	}
	t.entries = make([]atomic.Pointer[entry[S]], size)
}

// slot is where the entry for a state belongs, or nil if the table keeps none.
func (t *table[S]) slot(s State) *atomic.Pointer[entry[S]] {
	i := uint32(s[t.first.word]>>(t.first.shift&63)) & t.first.mask
	for _, c := range t.more {
		i += uint32(s[c.word]>>(c.shift&63)) & c.mask * c.stride
	}
	if int(i) >= len(t.entries) {
		return nil
	}
	return &t.entries[i]
}

// fill computes a step's entry. Two workers may do so at once; they get the same answer.
func (p *Packed[S]) fill(t *table[S], s State) *entry[S] {
	head := &entry[S]{}
	last := head
	for _, tr := range t.node.out {
		if !tr.guard.holds(s) {
			continue
		}
		head.must = head.must || !tr.optional()
		var broken uint64
		for _, c := range tr.checks {
			if !c.holds.holds(s) {
				broken |= 1 << c.invariant
			}
		}
		if head.broken |= broken; broken != 0 {
			continue
		}
		if head.moves++; head.moves > 1 {
			last.next = &entry[S]{}
			last = last.next
		}
		keep, set := View(&last.keep), View(&last.set)
		for i := range keep {
			keep[i] = ^uint64(0)
		}
		p.m.effect(tr, s, func(b place, n int) {
			b.set(keep, 0)
			b.set(set, n)
		})
	}
	if slot := t.slot(s); slot != nil {
		slot.Store(head)
	}
	return head
}

const maxProcesses = 32

// Expand appends the successors of a state. A move that breaks an invariant has none.
func (p *Packed[S]) Expand(state *S, next []S) ([]S, Marks) {
	s := View(state)
	if s[p.halted.word]>>(p.halted.shift&63)&p.halted.mask != 0 {
		return next, Marks{Final: true}
	}
	if p.m.ample != nil {
		return p.expandAmple(state, next)
	}
	marks := Marks{Final: true}
	for i := range p.processes {
		process := &p.processes[i]
		t := &process.nodes[s[process.pc.word]>>(process.pc.shift&63)&process.pc.mask]
		var e *entry[S]
		if slot := t.slot(s); slot != nil {
			e = slot.Load()
		}
		if e == nil {
			e = p.fill(t, s)
		}
		marks.Broken |= e.broken
		marks.Final = marks.Final && !e.must
		if e.moves > 0 {
			next = e.apply(state, next)
		}
	}
	return next, marks
}

func (e *entry[S]) apply(state *S, next []S) []S {
	for ; e != nil; e = e.next {
		next = append(next, *state)
		out := &next[len(next)-1]
		for w := range len(*out) {
			(*out)[w] = (*state)[w]&e.keep[w] | e.set[w]
		}
	}
	return next
}

func (p *Packed[S]) expandAmple(state *S, next []S) ([]S, Marks) {
	s := View(state)
	var at [maxProcesses]*table[S]
	var entries [maxProcesses]*entry[S]
	var enabled, must uint32
	var marks Marks
	for i := range p.processes {
		process := &p.processes[i]
		t := &process.nodes[s[process.pc.word]>>(process.pc.shift&63)&process.pc.mask]
		var e *entry[S]
		if slot := t.slot(s); slot != nil {
			e = slot.Load()
		}
		if e == nil {
			e = p.fill(t, s)
		}
		at[i], entries[i] = t, e
		marks.Broken |= e.broken
		if e.moves > 0 {
			enabled |= 1 << i
		}
		if e.must {
			must |= 1 << i
		}
	}
	// A move that breaks an invariant leads nowhere, so it could not stand in for the others.
	if marks.Final = must == 0; marks.Broken == 0 && !marks.Final {
		enabled = p.persistent(at[:len(p.processes)], enabled, must)
	}
	first := len(next)
	for ; enabled != 0; enabled &= enabled - 1 {
		next = entries[bits.TrailingZeros32(enabled)].apply(state, next)
	}
	for i := first; i < len(next); i++ {
		p.m.Normalize(View(&next[i]))
	}
	return next, marks
}

// persistent picks the fewest enabled processes that no other threatens. It begins from one that
// must move, since a fault cannot be counted on to happen.
func (p *Packed[S]) persistent(at []*table[S], enabled, must uint32) uint32 {
	var threatened [maxProcesses]uint32
	var known uint32
	best := enabled
	for seeds := must; seeds != 0 && best&(best-1) != 0; seeds &= seeds - 1 {
		set := seeds & -seeds
		for todo := set; todo != 0 && bits.OnesCount32(set&enabled) < bits.OnesCount32(best); {
			i := bits.TrailingZeros32(todo)
			if known&(1<<i) == 0 {
				known |= 1 << i
				threatened[i] = p.threatening(at, i, enabled&(1<<i) != 0)
			}
			todo = todo&(todo-1) | threatened[i]&^set
			set |= threatened[i]
		}
		if bits.OnesCount32(set&enabled) < bits.OnesCount32(best) {
			best = set & enabled
		}
	}
	return best
}

func (p *Packed[S]) threatening(at []*table[S], i int, moving bool) (set uint32) {
	known := at[i].threats.Load()
	if known == nil {
		known = p.m.ample.threatsTo(at[i].node)
		at[i].threats.Store(known)
	}
	flags := known.blocked
	if moving {
		flags = known.moving
	}
	for j, t := range at {
		if flags[t.node.id] {
			set |= 1 << j
		}
	}
	return set
}

// Deciding calls found with each claim about all states that a state [Machine.Decides].
func (p *Packed[S]) Deciding(state *S, found func(claim int)) {
	s := View(state)
	for i := range p.watches {
		slot := p.watches[i].slot(s)
		var e *entry[S]
		if slot != nil {
			e = slot.Load()
		}
		if e == nil {
			if e = (&entry[S]{must: p.m.Decides(p.m.watched[i], s)}); slot != nil {
				slot.Store(e)
			}
		}
		if e.must {
			found(p.m.watched[i])
		}
	}
}
