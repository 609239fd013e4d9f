package search

import (
	"unsafe"

	sm "example.com/threadlife/statemachine"
)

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
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(r.bytes))), uint64(len(r.bytes))/sizeOf[T]())
}

func sizeOf[T sm.Words | uint32]() uint64 {
	var t T
	return uint64(unsafe.Sizeof(t))
}
