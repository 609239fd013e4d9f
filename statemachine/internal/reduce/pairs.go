package reduce

import (
	"math/bits"
	"slices"

	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/internal/flat"
)

// facts is a set of facts. A fact is that a process stands at a node, or that a cell has a value.
// The nodes come first, by their IDs.
type facts []uint64

func (f facts) has(fact int) bool { return f[fact/64]>>(fact%64)&1 != 0 }

func (f facts) add(fact int) { f[fact/64] |= 1 << (fact % 64) }

func (f facts) addAll(more facts) {
	for i := range f {
		f[i] |= more[i]
	}
}

const (
	// maxFacts bounds the machines that get partial order, since the pairs of facts are kept.
	maxFacts = 1 << 14
	// A cell with more than maxTracked values has no facts, and so may have any value anywhere.
	maxTracked = 32
	// maxCombinations bounds the ways to fill in its cells for which a term is tried.
	maxCombinations = 512
)

// pairs knows which two facts may hold in one state. It errs only by allowing too much. From it
// follows which steps can happen while another thread stands at a node, whether what keeps them
// apart is a lock, a handshake or a flag.
type pairs struct {
	m *flat.Machine
	// values says, by cell, where its facts lie in a set. An untracked cell has no bits.
	values []flat.Place
	// with has, by fact, those that may hold with it. A fact that can hold at all is among its own.
	with []facts
	// during has, by transition, the facts that may hold as it is taken. It is nil if it never is.
	during []facts

	scratch flat.State
	// The clock counts changes to with. changed has the last for each fact.
	clock   int
	changed []int
}

// rule is a transition, with what has been worked out about its terms.
type rule struct {
	*flat.Transition
	conjuncts, stores []*table
	applied           int
}

// table remembers what a term gave for the values that its cells could have.
type table struct {
	term  *flat.Term
	cells []*flat.Cell
	// inputs counts those values, which only ever grow.
	inputs int
	// For a guard, results has by cell the values that can satisfy it. For a store it has those stored.
	results []int
	holds   bool
}

// findPairs returns nil for a machine that has too many facts.
func findPairs(m *flat.Machine) *pairs {
	p := &pairs{m: m, values: make([]flat.Place, len(m.Cells)), during: make([]facts, len(m.Transitions)), scratch: m.Initial()}
	count := len(m.Nodes)
	for _, v := range m.Cells {
		if size := len(v.Domain); size > 1 && size <= maxTracked {
			if count%64+size > 64 {
				count += 64 - count%64
			}
			p.values[v.ID], count = flat.Place{Word: uint8(count / 64), Shift: uint8(count % 64), Mask: 1<<size - 1}, count+size
		}
	}
	if count > maxFacts {
		return nil
	}
	words := (count + 63) / 64
	for row := range slices.Chunk(make(facts, count*words), words) {
		p.with = append(p.with, row)
	}
	p.changed = make([]int, count)
	p.begin()
	p.saturate()
	return p
}

func (p *pairs) fact(v *flat.Cell, value int) int {
	return 64*int(p.values[v.ID].Word) + int(p.values[v.ID].Shift) + value
}

func (p *pairs) tracks(v *flat.Cell) bool { return p.values[v.ID].Mask != 0 }

func (p *pairs) begin() {
	var initial []int
	for _, process := range p.m.Processes {
		initial = append(initial, process.FirstNode)
	}
	for _, v := range p.m.Cells {
		if p.tracks(v) {
			initial = append(initial, p.fact(v, 0))
		}
	}
	for _, a := range initial {
		for _, b := range initial {
			p.with[a].add(b)
		}
	}
}

// saturate applies the transitions again and again, until they give no new pair.
func (p *pairs) saturate() {
	tableOf := func(t *flat.Term) *table { return &table{term: t, cells: t.Cells(nil), inputs: -1} }
	rules := make([]rule, len(p.m.Transitions))
	for i, t := range p.m.Transitions {
		rules[i] = rule{Transition: t, applied: -1}
		for _, conjunct := range t.Guard.Operands(spec.And, nil) {
			rules[i].conjuncts = append(rules[i].conjuncts, tableOf(conjunct))
		}
		for _, a := range t.Assigns {
			rules[i].stores = append(rules[i].stores, tableOf(a.Value))
		}
	}
	now, spare := make(facts, len(p.with[0])), make(facts, len(p.with[0]))
	for before := -1; before < p.clock; {
		before = p.clock
		for i := range rules {
			if r := &rules[i]; p.with[r.From.ID].has(r.From.ID) && p.outdated(r) {
				r.applied = p.clock
				if copy(now, p.with[r.From.ID]); p.narrow(r, now, spare) {
					p.during[i] = append(p.during[i][:0], now...)
					p.apply(r, now)
				}
			}
		}
	}
}

// outdated reports whether a fact that a rule depends on has gained a pair since the rule was applied.
func (p *pairs) outdated(r *rule) bool {
	for _, conjunct := range r.conjuncts {
		for _, v := range conjunct.cells {
			if first := p.fact(v, 0); p.tracks(v) && slices.Max(p.changed[first:first+len(v.Domain)]) > r.applied {
				return true
			}
		}
	}
	return p.changed[r.From.ID] > r.applied
}

// narrow keeps the facts that may hold with the rule's guard, and reports whether that can hold.
func (p *pairs) narrow(r *rule, now, spare facts) bool {
	for _, c := range r.conjuncts {
		if p.refresh(c, now, len(c.cells)) && !p.each(now, c.cells, func(s flat.State) {
			if c.term.Holds(s) {
				c.holds = true
				for i, v := range c.cells {
					c.results[i] |= 1 << v.Get(s)
				}
			}
		}) {
			c.holds, c.cells = true, nil // there are too many combinations to learn anything
		}
		if !c.holds {
			return false
		}
		for i, v := range c.cells {
			if p.tracks(v) {
				clear(spare)
				for values := uint(c.results[i] & p.values[v.ID].Get(now)); values != 0; values &= values - 1 {
					spare.addAll(p.with[p.fact(v, bits.TrailingZeros(values))])
				}
				for w := range now {
					now[w] &= spare[w]
				}
			}
		}
	}
	return now.has(r.From.ID)
}

// refresh reports whether a table's cells have gained values since it was filled in.
func (p *pairs) refresh(t *table, now facts, results int) bool {
	inputs := 0
	for _, v := range t.cells {
		inputs += bits.OnesCount(uint(p.values[v.ID].Get(now)))
	}
	if t.results == nil {
		t.results = make([]int, results)
	}
	gained := inputs > t.inputs
	t.inputs = inputs
	return gained
}

// apply pairs what a rule makes true with all that it leaves true.
func (p *pairs) apply(r *rule, now facts) {
	for i, a := range r.Assigns {
		t := r.stores[i]
		if p.tracks(a.Cell) && p.refresh(t, now, 1) && !p.each(now, t.cells, func(s flat.State) {
			if index := slices.Index(a.Cell.Domain, t.term.Eval(s)); index >= 0 {
				t.results[0] |= 1 << index
			}
		}) {
			t.results[0] = int(p.values[a.Cell.ID].Mask)
		}
	}
	now[r.From.ID/64] &^= 1 << (r.From.ID % 64)
	now.add(r.To.ID)
	for i, a := range r.Assigns {
		if p.tracks(a.Cell) {
			p.values[a.Cell.ID].Set(now, r.stores[i].results[0])
		}
	}
	p.pair(r.To.ID, now)
	for _, a := range r.Assigns {
		place := p.values[a.Cell.ID]
		stored := place.Get(now)
		for values := uint(stored); values != 0; values &= values - 1 {
			place.Set(now, int(values&-values))
			p.pair(p.fact(a.Cell, bits.TrailingZeros(values)), now)
		}
		place.Set(now, stored)
	}
}

func (p *pairs) pair(fact int, others facts) {
	row := p.with[fact]
	for w := range others {
		for fresh := others[w] &^ row[w]; fresh != 0; fresh &= fresh - 1 {
			other := 64*w + bits.TrailingZeros64(fresh)
			p.with[other].add(fact)
			p.clock++
			p.changed[other], p.changed[fact] = p.clock, p.clock
		}
		row[w] |= others[w]
	}
}

// each visits a state for each way to give some cells values that the facts allow. It reports false,
// and visits none, if there are too many. The other cells of the state are arbitrary.
func (p *pairs) each(among facts, cells []*flat.Cell, visit func(flat.State)) bool {
	combinations := 1
	for _, v := range cells {
		values := len(v.Domain)
		if p.tracks(v) {
			values = bits.OnesCount(uint(p.values[v.ID].Get(among)))
		}
		if combinations *= values; combinations > maxCombinations {
			return false
		}
	}
	p.fill(among, cells, visit)
	return true
}

func (p *pairs) fill(among facts, cells []*flat.Cell, visit func(flat.State)) {
	if len(cells) == 0 {
		visit(p.scratch)
		return
	}
	v := cells[0]
	for value := range v.Domain {
		if !p.tracks(v) || among.has(p.fact(v, value)) {
			v.Set(p.scratch, value)
			p.fill(among, cells[1:], visit)
		}
	}
}

// always reports whether something is known to hold, for any values of some cells, where a process stands at n.
func (p *pairs) always(n *flat.Node, cells []*flat.Cell, holds func(flat.State) bool) bool {
	all := true
	return p.each(p.with[n.ID], cells, func(s flat.State) { all = all && holds(s) }) && all
}
