package reduce

import (
	"math/bits"
	"slices"
	"sync/atomic"

	"example.com/threadlife/internal/set"
	"example.com/threadlife/statemachine/internal/flat"
)

// Ample holds what partial-order reduction needs: for each node, the nodes of other processes
// that are a threat to it. A set of processes that no outsider threatens is a persistent set:
// whatever the others do first commutes with the set's moves, so only those need be searched.
// That keeps every final state, and on a machine without loops every check that can fail.
type Ample struct {
	m *flat.Machine
	// By cell, the transitions that read it and that write it. By node, those that lead to it.
	readers, writers map[*flat.Cell][]*flat.Transition
	into             [][]*flat.Transition
	halting          []*flat.Transition
	// threats is filled in on first use. It has two sets for each node: for when its process is
	// blocked, and for when it can move.
	threats [][2]atomic.Pointer[nodeSet]
}

// maxAmpleNodes bounds the machines that get the reduction, whose tables are quadratic in the nodes.
const maxAmpleNodes = 1 << 14

type nodeSet []uint32

func (s nodeSet) has(id uint32) uint32 { return s[id/32] >> (id % 32) & 1 }

func (s nodeSet) add(n *flat.Node) { s[n.ID/32] |= 1 << (n.ID % 32) }

func newAmple(m *flat.Machine) *Ample {
	a := &Ample{
		m: m, readers: map[*flat.Cell][]*flat.Transition{}, writers: map[*flat.Cell][]*flat.Transition{},
		into: make([][]*flat.Transition, len(m.Nodes)), threats: make([][2]atomic.Pointer[nodeSet], len(m.Nodes)),
	}
	for _, t := range m.Transitions {
		for _, v := range a.reads(t) {
			a.readers[v] = append(a.readers[v], t)
		}
		for _, store := range t.Assigns {
			a.writers[store.Cell] = append(a.writers[store.Cell], t)
		}
		if a.into[t.To.ID] = append(a.into[t.To.ID], t); t.Halts {
			a.halting = append(a.halting, t)
		}
	}
	return a
}

// reads counts a write to one cell of a claim about all states as a read of them all. The claim
// sees the order of such writes, so they must not commute.
func (a *Ample) reads(t *flat.Transition) []*flat.Cell {
	reads := slices.Clip(t.Reads)
	for _, claim := range a.m.Watched {
		if cells := a.m.Claimed[claim].Cells(nil); t.WritesAny(cells) {
			reads = set.Add(reads, cells...)
		}
	}
	return reads
}

// Persistent picks the fewest enabled processes that no other threatens. It begins from one that
// must move, since a fault cannot be counted on to happen.
func (a *Ample) Persistent(s flat.State, enabled, must uint32) uint32 {
	var nodes, threatened [flat.MaxProcesses]uint32
	at := nodes[:len(a.m.Processes)]
	for i, p := range a.m.Processes {
		at[i] = uint32(p.FirstNode + p.PC.Get(s))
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
func (a *Ample) threatening(at []uint32, id, moving uint32) (processes uint32) {
	threats := a.threats[id][moving].Load()
	if threats == nil {
		// Two workers may do this at once; they get the same answer.
		find := [...]func(*Ample, *flat.Node) nodeSet{(*Ample).enablers, (*Ample).conflicts}[moving]
		threats = new(find(a, a.m.Nodes[id]))
		a.threats[id][moving].Store(threats)
	}
	for i, other := range at {
		processes |= threats.has(other) << (i % flat.MaxProcesses)
	}
	return processes
}

// conflicts is the nodes from which a process can get to a step that does not commute with n's.
func (a *Ample) conflicts(n *flat.Node) nodeSet {
	steps := slices.Clone(a.halting)
	for _, t := range n.Out {
		if t.Halts {
			return a.leadingTo(n, a.m.Transitions)
		}
		for _, v := range a.reads(t) {
			steps = append(steps, a.writers[v]...)
		}
		for _, store := range t.Assigns {
			steps = append(append(steps, a.readers[store.Cell]...), a.writers[store.Cell]...)
		}
	}
	return a.leadingTo(n, steps)
}

// enablers is the nodes from which a process can get to a step that may unblock n.
func (a *Ample) enablers(n *flat.Node) nodeSet {
	if n.Wants != nil && n.Line.Await == nil && n.Line.Ways == nil {
		// Only the holder can be the first to release a lock.
		holders := a.leadingTo(n, nil)
		for _, other := range a.m.Nodes {
			if slices.Contains(other.Held, n.Wants) {
				holders.add(other)
			}
		}
		return holders
	}
	var steps []*flat.Transition
	for _, blocked := range n.Out {
		for _, v := range blocked.Guard.Cells(nil) {
			for _, t := range a.writers[v] {
				if mayEnable(blocked, flat.Assignment{Cell: v, Value: t.Written(v)}) {
					steps = append(steps, t)
				}
			}
		}
	}
	return a.leadingTo(n, steps)
}

// leadingTo is the nodes from which another process can take one of the steps while n's process
// stands still, and so keeps its locks.
func (a *Ample) leadingTo(n *flat.Node, steps []*flat.Transition) nodeSet {
	nodes := make(nodeSet, len(a.m.Nodes)/32+1)
	var todo []*flat.Node
	for {
		for _, t := range steps {
			if t.From.Process != n.Process && nodes.has(uint32(t.From.ID)) == 0 && !slices.Contains(n.Held, t.Acquires) && !set.Overlap(t.From.Held, n.Held) {
				nodes.add(t.From)
				todo = append(todo, t.From)
			}
		}
		if len(todo) == 0 {
			return nodes
		}
		steps, todo = a.into[todo[len(todo)-1].ID], todo[:len(todo)-1]
	}
}
