package statemachine

import (
	"math/bits"
	"slices"
	"sync/atomic"
)

// ample holds what partial-order reduction needs: for each node, the nodes of other processes
// that are a threat to it. A set of processes that no outsider threatens is a persistent set:
// whatever the others do first commutes with the set's moves, so only those need be searched.
// That keeps every final state, and on a machine without loops every check that can fail.
type ample struct {
	m *Machine
	// By cell, the transitions that read it and that write it. By node, those that lead to it.
	readers, writers map[*variable][]*transition
	into             [][]*transition
	halting          []*transition
	// threats is filled in on first use. It has two sets for each node: for when its process is
	// blocked, and for when it can move.
	threats [][2]atomic.Pointer[nodeSet]
}

// maxAmpleNodes bounds the machines that get the reduction, whose tables are quadratic in the nodes.
const maxAmpleNodes = 1 << 14

type nodeSet []uint32

func (s nodeSet) has(id uint32) uint32 { return s[id/32] >> (id % 32) & 1 }

func (s nodeSet) add(n *node) { s[n.id/32] |= 1 << (n.id % 32) }

func newAmple(m *Machine) *ample {
	a := &ample{
		m: m, readers: map[*variable][]*transition{}, writers: map[*variable][]*transition{},
		into: make([][]*transition, len(m.nodes)), threats: make([][2]atomic.Pointer[nodeSet], len(m.nodes)),
	}
	for _, t := range m.transitions {
		for _, v := range a.reads(t) {
			a.readers[v] = append(a.readers[v], t)
		}
		for _, store := range t.assigns {
			a.writers[store.v] = append(a.writers[store.v], t)
		}
		if a.into[t.to.id] = append(a.into[t.to.id], t); t.halts {
			a.halting = append(a.halting, t)
		}
	}
	return a
}

// reads counts a write to one cell of a claim about all states as a read of them all. The claim
// sees the order of such writes, so they must not commute.
func (a *ample) reads(t *transition) []*variable {
	reads := slices.Clip(t.reads)
	for _, claim := range a.m.watched {
		if cells := a.m.claimed[claim].variables(nil); t.writesAny(cells) {
			reads = include(reads, cells...)
		}
	}
	return reads
}

// persistent picks the fewest enabled processes that no other threatens. It begins from one that
// must move, since a fault cannot be counted on to happen.
func (a *ample) persistent(s State, enabled, must uint32) uint32 {
	var nodes, threatened [maxProcesses]uint32
	at := nodes[:len(a.m.processes)]
	for i, p := range a.m.processes {
		at[i] = uint32(p.firstNode + p.pc.get(s))
	}
	var known uint32
	best := enabled
	for seeds := must; seeds != 0 && best&(best-1) != 0; seeds &= seeds - 1 {
		set := seeds & -seeds
		for todo := set; todo != 0 && bits.OnesCount32(set&enabled) < bits.OnesCount32(best); {
			i := bits.TrailingZeros32(todo)
			if known&(1<<i) == 0 {
				known |= 1 << i
				threatened[i] = a.threatening(at, at[i], enabled>>i&1)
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

// threatening is the set of processes that threaten a node.
func (a *ample) threatening(at []uint32, id, moving uint32) (processes uint32) {
	threats := a.threats[id][moving].Load()
	if threats == nil {
		// Two workers may do this at once; they get the same answer.
		find := [...]func(*ample, *node) nodeSet{(*ample).enablers, (*ample).conflicts}[moving]
		threats = new(find(a, a.m.nodes[id]))
		a.threats[id][moving].Store(threats)
	}
	for i, other := range at {
		processes |= threats.has(other) << (i % maxProcesses)
	}
	return processes
}

// conflicts is the nodes from which a process can get to a step that does not commute with n's.
func (a *ample) conflicts(n *node) nodeSet {
	steps := slices.Clone(a.halting)
	for _, t := range n.out {
		if t.halts {
			return a.leadingTo(n, a.m.transitions)
		}
		for _, v := range a.reads(t) {
			steps = append(steps, a.writers[v]...)
		}
		for _, store := range t.assigns {
			steps = append(append(steps, a.readers[store.v]...), a.writers[store.v]...)
		}
	}
	return a.leadingTo(n, steps)
}

// enablers is the nodes from which a process can get to a step that may unblock n.
func (a *ample) enablers(n *node) nodeSet {
	if n.wants != nil && n.line.await == nil {
		// Only the holder can be the first to release a lock.
		holders := a.leadingTo(n, nil)
		for _, other := range a.m.nodes {
			if slices.Contains(other.held, n.wants) {
				holders.add(other)
			}
		}
		return holders
	}
	var steps []*transition
	for _, blocked := range n.out {
		for _, v := range blocked.guard.variables(nil) {
			for _, t := range a.writers[v] {
				if blocked.mayEnable(assignment{v, t.written(v)}) {
					steps = append(steps, t)
				}
			}
		}
	}
	return a.leadingTo(n, steps)
}

// leadingTo is the nodes from which another process can take one of the steps while n's process
// stands still, and so keeps its locks.
func (a *ample) leadingTo(n *node, steps []*transition) nodeSet {
	set := make(nodeSet, len(a.m.nodes)/32+1)
	var todo []*node
	for {
		for _, t := range steps {
			if t.from.process != n.process && set.has(uint32(t.from.id)) == 0 && !slices.Contains(n.held, t.acquires) && !overlap(t.from.held, n.held) {
				set.add(t.from)
				todo = append(todo, t.from)
			}
		}
		if len(todo) == 0 {
			return set
		}
		steps, todo = a.into[todo[len(todo)-1].id], todo[:len(todo)-1]
	}
}
