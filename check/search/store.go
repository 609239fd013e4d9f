package search

import (
	"math/bits"
	"unsafe"

	sm "example.com/threadlife/statemachine"
)

// The visited set is split by hash into shards, and one worker at a time owns a shard, so it needs
// no locks. A shard keeps its states in the order found, which makes it the search's queue too.
const (
	shardBits = 6
	shards    = 1 << shardBits
	blockBits = 9
	blockSize = 1 << blockBits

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
	slots  []uint32
	blocks []*[blockSize]S
	count  uint32
	warmed uint32   // written so that the compiler keeps the loads that warm the cache
	_      [64]byte // keeps two workers off one cache line
}

// ref names a stored state.
type ref struct{ shard, number uint32 }

func hash[S sm.Words](s *S) uint64 {
	h := uint64(0x9E3779B97F4A7C15)
	for i := range len(*s) {
		hi, lo := bits.Mul64(h^(*s)[i], 0xD6E8FEB86659FD93)
		h = hi ^ lo
	}
	return h * 0xA0761D6478BD642F
}

func shardOf(hash uint64) uint32 { return uint32(hash >> (64 - shardBits)) }

func (sh *shard[S]) at(number uint32) *S { return &sh.blocks[number>>blockBits][number%blockSize] }

func (st *store[S]) at(r ref) *S { return st.shards[r.shard].at(r.number) }

// probe finds the slot that holds a state, or the empty one where it belongs.
func (sh *shard[S]) probe(s *S, h uint64) (slot *uint32, tag uint32) {
	mask := uint32(len(sh.slots) - 1)
	key := uint32(h >> (32 - shardBits))
	tag = key &^ mask
	for i := key & mask; ; i = (i + 1) & mask {
		slot = &sh.slots[i]
		if *slot == 0 {
			return slot, tag
		}
		if *slot&^mask == tag {
			other, differ := sh.at(*slot&mask-1), uint64(0)
			for w := range len(*s) {
				differ |= (*s)[w] ^ (*other)[w]
			}
			if differ == 0 {
				return slot, tag
			}
		}
	}
}

// add stores those of the states that are new. The room must have been reserved.
func (sh *shard[S]) add(states []S) {
	var hashes [32]uint64
	mask := uint32(len(sh.slots) - 1)
	for len(states) > 0 {
		batch := states[:min(len(states), len(hashes))]
		states = states[len(batch):]
		// Loads that do not depend on each other wait for memory together.
		var warm uint32
		for i := range batch {
			hashes[i] = hash(&batch[i])
			warm |= sh.slots[uint32(hashes[i]>>(32-shardBits))&mask]
		}
		sh.warmed = warm
		for i := range batch {
			if slot, tag := sh.probe(&batch[i], hashes[i]); *slot == 0 {
				*sh.at(sh.count) = batch[i]
				sh.count++
				*slot = tag | sh.count
			}
		}
	}
}

func (st *store[S]) find(s *S) ref {
	h := hash(s)
	sh := &st.shards[shardOf(h)]
	slot, _ := sh.probe(s, h)
	return ref{shardOf(h), *slot&uint32(len(sh.slots)-1) - 1}
}

func (st *store[S]) counts() (counts [shards]uint32) {
	for i := range st.shards {
		counts[i] = st.shards[i].count
	}
	return counts
}

// reserve makes room for more states in each shard, and reports whether the budget allows it.
func (st *store[S]) reserve(more *[shards]uint32, budget uint64, parallel func(n int, do func(int))) bool {
	slotBits := max(st.slotBits, minSlotBits)
	for i := range st.shards {
		sh := &st.shards[i]
		need := sh.count + more[i]
		for uint64(need)*4 > 3<<slotBits {
			slotBits++
		}
		for uint32(len(sh.blocks))*blockSize < need {
			if len(st.spare) == 0 && !st.addSlab(budget) {
				return false
			}
			sh.blocks, st.spare = append(sh.blocks, (*[blockSize]S)(st.spare)), st.spare[blockSize:]
		}
	}
	return slotBits == st.slotBits || st.reindex(slotBits, budget, parallel)
}

func (st *store[S]) addSlab(budget uint64) bool {
	var s S
	blockBytes := blockSize * uint64(unsafe.Sizeof(s))
	blocks := min(max(st.bytes/8, 4*blockBytes), 64<<20) / blockBytes
	if st.bytes+blocks*blockBytes > budget {
		return false
	}
	slab, ok := allocate(blocks * blockBytes)
	if ok {
		st.slabs, st.spare, st.bytes = append(st.slabs, slab), typed[S](slab), st.bytes+blocks*blockBytes
	}
	return ok
}

// reindex builds a larger index from the states themselves, so the old one is freed first.
// If it fails the states can still be listed, though not looked up.
func (st *store[S]) reindex(slotBits uint, budget uint64, parallel func(n int, do func(int))) bool {
	size := uint64(4*shards) << slotBits
	if slotBits > maxSlotBits || st.bytes-uint64(len(st.index.bytes))+size > budget {
		return false
	}
	st.bytes -= uint64(len(st.index.bytes))
	st.index.free()
	var ok bool
	if st.index, ok = allocate(size); !ok {
		return false
	}
	st.slotBits, st.bytes = slotBits, st.bytes+size
	slots := typed[uint32](st.index)
	parallel(shards, func(i int) {
		sh := &st.shards[i]
		sh.slots = slots[i<<slotBits : (i+1)<<slotBits]
		mask := uint32(len(sh.slots) - 1)
		for number := range sh.count {
			key := uint32(hash(sh.at(number)) >> (32 - shardBits))
			slot := key & mask
			for sh.slots[slot] != 0 {
				slot = (slot + 1) & mask
			}
			sh.slots[slot] = key&^mask | (number + 1)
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

// region is zeroed memory that holds no pointers.
type region struct {
	bytes  []byte
	mapped bool
}

func heapRegion(size uint64) region {
	words := make([]uint64, size/8)
	return region{bytes: unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), size)}
}

func typed[T sm.Words | uint32](r region) []T {
	var t T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(r.bytes))), uintptr(len(r.bytes))/unsafe.Sizeof(t))
}
