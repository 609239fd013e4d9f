package search

import (
	"math/bits"

	sm "example.com/threadlife/statemachine"
)

// The visited set is split by hash into shards, and one worker at a time owns a shard, so it needs
// no locks. A shard keeps its states in the order found, which makes it the search's queue too.
const (
	shardBits = 6
	shards    = 1 << shardBits
	blockBits = 10
	blockSize = 1 << blockBits

	// batchSize states are handled at a time, where that hides a wait for memory or a hard branch.
	batchSize = 128

	minSlotBits = 4
	maxSlotBits = 30
)

type store[S sm.Words] struct {
	shards [shards]shard[S]
	// slotBits is the size of every shard's index. A slot holds 1 + a state's number in its low
	// slotBits bits, and more bits of its hash in the rest, which spare most comparisons.
	slotBits uint
	index    region
	slabs    []region
	spare    []S // of the newest slab
	bytes    uint64
}

type shard[S sm.Words] struct {
	slots []uint32
	// blocks have blockSize states each, but the first grows to that size, so that a tiny search is cheap.
	blocks      [][]S
	count, room uint32
	warmed      uint32   // written so that the compiler keeps the loads that warm the cache
	_           [64]byte // keeps two workers off one cache line
}

// ref names a stored state.
type ref struct{ shard, number uint32 }

// hash takes the first and last words apart from the loop, which the compiler would not unroll.
func hash[S sm.Words](s *S) uint64 {
	h, last := (*s)[0], len(*s)-1
	for w := 1; w < last; w++ {
		h = (h>>32^h)*0xE7037ED1A0B428DB ^ (*s)[w]
	}
	hi, lo := bits.Mul64(h^0xD6E8FEB86659FD93, (*s)[last]^0x9E3779B97F4A7C15)
	return (hi ^ lo) * 0xA0761D6478BD642F
}

func shardOf(hash uint64) uint32 { return uint32(hash >> (64 - shardBits)) }

func (sh *shard[S]) at(number uint32) *S { return &sh.blocks[number>>blockBits][number%blockSize] }

func (st *store[S]) at(r ref) *S { return st.shards[r.shard].at(r.number) }

// run returns the first states of a span, as many as lie side by side and make a batch.
func (st *store[S]) run(s span) []S {
	states := st.shards[s.shard].blocks[s.from>>blockBits][s.from%blockSize:]
	return states[:min(len(states), batchSize, int(s.to-s.from))]
}

func equal[S sm.Words](a, b *S) bool {
	last := len(*a) - 1
	differ := ((*a)[0] ^ (*b)[0]) | ((*a)[last] ^ (*b)[last])
	for w := 1; w < last; w++ {
		differ |= (*a)[w] ^ (*b)[w]
	}
	return differ == 0
}

// keyOf is the bits of a hash that give a state its first slot and its tag.
func keyOf(hash uint64) uint32 { return uint32(hash >> (32 - shardBits)) }

// keys computes those of a batch of states, and brings their slots into the cache: loads that do
// not depend on each other wait for memory together.
func (sh *shard[S]) keys(batch []S, room *[batchSize]uint32) []uint32 {
	keys, slots, mask := room[:len(batch)], sh.slots, uint32(len(sh.slots)-1)
	for i := range batch {
		keys[i] = keyOf(hash(&batch[i]))
	}
	var warm uint32
	for _, key := range keys {
		warm |= slots[key&mask]
	}
	sh.warmed = warm
	return keys
}

// add stores those of a batch of states that are new. The room must have been reserved.
func (sh *shard[S]) add(batch []S) {
	slots, mask := sh.slots, uint32(len(sh.slots)-1)
	for i, key := range sh.keys(batch, new([batchSize]uint32)) {
		for at := key & mask; ; at = (at + 1) & mask {
			if slot := slots[at]; slot == 0 {
				*sh.at(sh.count) = batch[i]
				sh.count++
				slots[at] = key&^mask | sh.count
				break
			} else if slot^key <= mask && equal(sh.at(slot&mask-1), &batch[i]) {
				break
			}
		}
	}
}

// find locates a state that is stored.
func (st *store[S]) find(s *S) ref {
	h := hash(s)
	sh := &st.shards[shardOf(h)]
	mask := uint32(len(sh.slots) - 1)
	for key, at := keyOf(h), keyOf(h); ; at++ {
		if slot := sh.slots[at&mask]; slot^key <= mask && equal(sh.at(slot&mask-1), s) {
			return ref{shardOf(h), slot&mask - 1}
		}
	}
}

func (st *store[S]) counts() (counts [shards]uint32) {
	for i := range st.shards {
		counts[i] = st.shards[i].count
	}
	return counts
}

// reserve makes room for more states in each shard, and reports whether the budget allows it.
func (st *store[S]) reserve(more *[shards]uint32, budget uint64, parallel tasks) bool {
	slotBits := max(st.slotBits, minSlotBits)
	for i := range st.shards {
		sh := &st.shards[i]
		need := sh.count + more[i]
		for uint64(need)*4 > 3<<slotBits {
			slotBits++
		}
		for sh.room < need {
			if !st.grow(sh, budget) {
				return false
			}
		}
	}
	return slotBits == st.slotBits || st.reindex(slotBits, budget, parallel)
}

func (st *store[S]) grow(sh *shard[S], budget uint64) bool {
	if sh.room < blockSize {
		first := make([]S, max(4*sh.room, 16))
		size := uint64(len(first)-int(sh.room)) * sizeOf[S]()
		if st.bytes+size > budget {
			return false
		}
		if sh.room > 0 {
			copy(first, sh.blocks[0])
		}
		sh.blocks, sh.room, st.bytes = append(sh.blocks[:0], first), uint32(len(first)), st.bytes+size
		return true
	}
	if len(st.spare) == 0 {
		blockBytes := blockSize * sizeOf[S]()
		size := max(min(st.bytes/8, 64<<20)/blockBytes, 4) * blockBytes
		if st.bytes+size > budget {
			return false
		}
		slab, ok := allocate(size)
		if !ok {
			return false
		}
		st.slabs, st.spare, st.bytes = append(st.slabs, slab), typed[S](slab), st.bytes+size
	}
	sh.blocks, sh.room, st.spare = append(sh.blocks, st.spare[:blockSize]), sh.room+blockSize, st.spare[blockSize:]
	return true
}

// reindex builds a larger index from the states themselves, so the old one is freed first.
// If it fails the states can still be listed, though not looked up.
func (st *store[S]) reindex(slotBits uint, budget uint64, parallel tasks) bool {
	size, others := uint64(4*shards)<<slotBits, st.bytes-uint64(len(st.index.bytes))
	if slotBits > maxSlotBits || others+size > budget {
		return false
	}
	st.index.free()
	var ok bool
	if st.index, ok = allocate(size); !ok {
		return false
	}
	st.slotBits, st.bytes = slotBits, others+size
	slots := typed[uint32](st.index)
	parallel(shards, func(_, i int) {
		sh := &st.shards[i]
		sh.slots = slots[i<<slotBits : (i+1)<<slotBits]
		clear(sh.slots) // in order, which is the quickest way to get its pages and bring it into the cache
		mask := uint32(len(sh.slots) - 1)
		for number := uint32(0); number < sh.count; {
			for _, key := range sh.keys(st.run(span{uint32(i), number, sh.count}), new([batchSize]uint32)) {
				at := key & mask
				for sh.slots[at] != 0 {
					at = (at + 1) & mask
				}
				number++
				sh.slots[at] = key&^mask | number
			}
		}
	})
	return true
}

func (st *store[S]) free() {
	st.index.free()
	for _, slab := range st.slabs {
		slab.free()
	}
}
