package osthread

import (
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"
)

const (
	futexWaitPrivate = 128
	futexWakePrivate = 129

	// napTime is longer than it takes to make a thread. It is short as the napper keeps its
	// processor, until the Go runtime notices and takes that back.
	napTime = 500 * time.Microsecond
)

// Nap sleeps for a moment, unless word no longer holds the value. It may return at any time.
func Nap(word *atomic.Uint32, value uint32) {
	timeout := syscall.NsecToTimespec(int64(napTime))
	_, _, _ = syscall.Syscall6(syscall.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexWaitPrivate, uintptr(value), uintptr(unsafe.Pointer(&timeout)), 0, 0)
}

// Rouse ends a nap on word.
func Rouse(word *atomic.Uint32) {
	_, _, _ = syscall.RawSyscall(syscall.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexWakePrivate, 1)
}
