package osthread

import "syscall"

// ID is the kernel's id of the calling thread.
func ID() int64 { return int64(syscall.Gettid()) }
