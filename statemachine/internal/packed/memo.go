package packed

import (
	"unsafe"

	"example.com/threadlife/statemachine/internal/flat"
	"example.com/threadlife/statemachine/internal/reduce"
)

// memo remembers the answers to a question that depends on few bits of a state.
type memo[S Words] struct {
	// reads has those bits, for each value of pc. They include pc's own.
	pc      flat.Place
	reads   []S
	compute func(flat.State) answer[S]
	// slots is a hash table of indexes into answers, so sparse that a second probe is rare.
	// An empty slot points at the first answer, which spares lookUp a test.
	slots   []uint32
	shift   uint8
	answers []answer[S]
	// breaks says that some answer breaks an invariant.
	breaks bool
}

// answer is what a process can do where the bits that it reads are key.
type answer[S Words] struct {
	key S
	// movers has the process's bit set in its low half if it can move, and in its high half if it must.
	movers uint64
	move   masks[S]
	broken uint64
	// leaves says that the process cannot stay on a cycle of states in a fair run.
	leaves  bool
	options *reduce.Options
}

// masks turn a state into one successor. next has those for another, if the process has several strides.
type masks[S Words] struct {
	clear, set S
	next       *masks[S]
}

const (
	firstSlotBits  = 8
	slotsPerAnswer = 16
	// Past maxAnswerBytes a memo forgets what it knows.
	maxAnswerBytes = 1 << 20
)

func newMemo[S Words](pc flat.Place, reads []S, compute func(flat.State) answer[S]) memo[S] {
	var initial S
	m := memo[S]{pc: pc, reads: reads, compute: compute, answers: []answer[S]{compute(View(&initial))}}
	m.breaks = m.answers[0].broken != 0
	m.index(firstSlotBits)
	return m
}

const hashFirst, hashRest = 0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93

// lookUp stores the index of each state's answer, and adds its movers.
func (m *memo[S]) lookUp(states []S, answered *[batch]uint32, movers *[batch]uint64) {
	if len(m.answers) > maxAnswerBytes/int(unsafe.Sizeof(m.answers[0])) {
		m.answers = m.answers[:1]
		clear(m.slots)
	}
	states = states[:min(len(states), batch)]
	for i := m.lookUpKnown(states, 0, answered, movers); i < len(states); i = m.lookUpKnown(states, i+1, answered, movers) {
		answered[i] = m.ask(&states[i])
		movers[i] |= m.answers[answered[i]].movers
	}
}

// lookUpKnown does that from state i on, and returns the index of the first that one probe does not answer.
// This is the search's hottest loop, so it repeats the hash of slot, with the first and last words unrolled.
func (m *memo[S]) lookUpKnown(states []S, i int, answered *[batch]uint32, movers *[batch]uint64) int {
	for ; uint(i) < uint(len(states)); i++ {
		s := &states[i]
		last := len(*s) - 1
		reads := &m.reads[(*s)[m.pc.Word]>>(m.pc.Shift&63)&m.pc.Mask]
		first, final := (*s)[0]&(*reads)[0], (*s)[last]&(*reads)[last]
		h := first * hashFirst
		for w := 1; w < last; w++ {
			h = (h>>32 ^ h + (*s)[w]&(*reads)[w]) * hashRest
		}
		index := m.slots[(h+final*hashRest)>>(m.shift&63)]
		a := &m.answers[index]
		differ := (first ^ a.key[0]) | (final ^ a.key[last])
		for w := 1; w < last; w++ {
			differ |= (*s)[w]&(*reads)[w] ^ a.key[w]
		}
		if differ != 0 {
			break
		}
		answered[i%batch] = index
		movers[i%batch] |= a.movers
	}
	return i
}

// slot is the one that has the answer for a key, or else the empty one where that belongs.
func (m *memo[S]) slot(key *S) *uint32 {
	h, last := (*key)[0]*hashFirst, len(*key)-1
	for w := 1; w < last; w++ {
		h = (h>>32 ^ h + (*key)[w]) * hashRest
	}
	for i := (h + (*key)[last]*hashRest) >> m.shift; ; i = (i + 1) % uint64(len(m.slots)) {
		if m.slots[i] == 0 || m.answers[m.slots[i]].key == *key {
			return &m.slots[i]
		}
	}
}

func (m *memo[S]) index(slotBits uint8) {
	m.slots, m.shift = make([]uint32, 1<<slotBits), 64-slotBits
	for i := 1; i < len(m.answers); i++ {
		*m.slot(&m.answers[i].key) = uint32(i)
	}
}

// ask returns the index of a state's answer, which it computes if need be.
func (m *memo[S]) ask(s *S) uint32 {
	key := m.reads[m.pc.Get(View(s))]
	for w := range len(key) {
		key[w] &= (*s)[w]
	}
	slot := m.slot(&key)
	if key == m.answers[0].key {
		return 0
	} else if *slot != 0 {
		return *slot
	}
	a := m.compute(View(s))
	a.key, m.breaks = key, m.breaks || a.broken != 0
	*slot, m.answers = uint32(len(m.answers)), append(m.answers, a)
	if len(m.answers)*slotsPerAnswer > len(m.slots) {
		m.index(64 - m.shift + 2)
	}
	return uint32(len(m.answers) - 1)
}
