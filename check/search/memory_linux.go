package search

import (
	"golang.org/x/sys/unix"

	"example.com/threadlife/internal/budget"
)

const hugePage = 2 << 20

// allocate maps large regions itself. They then get huge pages, which a hash table needs to stay
// out of the page walker, and go back to the system the moment that they are freed.
func allocate(size uint64) (region, bool) {
	if size < hugePage {
		return heapRegion(size), true
	}
	bytes, err := unix.Mmap(-1, 0, int(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	if err != nil {
		return region{}, false
	}
	_ = unix.Madvise(bytes, unix.MADV_HUGEPAGE) // only advice: the kernel may have none
	budget.Mapped.Add(int64(size))
	return region{bytes, true}, true
}

func (r region) free() {
	if r.mapped {
		_ = unix.Munmap(r.bytes) // fails only for a region that is not mapped
		budget.Mapped.Add(-int64(len(r.bytes)))
	}
}
