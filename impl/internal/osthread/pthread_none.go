//go:build !cgo || !(linux || darwin)

package osthread

import "errors"

// HasPthreads says that this build can call pthread_create.
const HasPthreads = false

// Pthread fails in this build.
func Pthread(uint64, func()) error { return errors.ErrUnsupported }

// StackSize is not known in this build.
func StackSize() uint64 { return 0 }
