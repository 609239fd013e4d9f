//go:build cgo && (linux || darwin)

package osthread

/*
#cgo LDFLAGS: -pthread
#include <stddef.h>
#include <stdint.h>

int threadlife_create(size_t stack_size, uintptr_t handle);
size_t threadlife_stack_size(void);
*/
import "C"

import (
	"fmt"
	"runtime/cgo"
	"syscall"
)

// HasPthreads says that this build can call pthread_create.
const HasPthreads = true

// minStack leaves room for the Go runtime, which runs its own code on the pthread's stack.
const minStack = 256 << 10

// Pthread calls f on a new, detached pthread. A stack size of 0 is the system's default.
func Pthread(stackSize uint64, f func()) error {
	if stackSize != 0 {
		stackSize = max(stackSize, minStack)
	}
	handle := cgo.NewHandle(f)
	if errno := C.threadlife_create(C.size_t(stackSize), C.uintptr_t(handle)); errno != 0 {
		handle.Delete()
		return fmt.Errorf("pthread_create: %w", syscall.Errno(errno))
	}
	return nil
}

// StackSize is the size of the calling pthread's stack.
func StackSize() uint64 { return uint64(C.threadlife_stack_size()) }

//export threadlifeRun
func threadlifeRun(h C.uintptr_t) {
	handle := cgo.Handle(h)
	f, _ := handle.Value().(func())
	handle.Delete()
	f()
}
