//go:build !linux

package search

func allocate(size uint64) (region, bool) { return heapRegion(size), true }

func (region) free() {}
