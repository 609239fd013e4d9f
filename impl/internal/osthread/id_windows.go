package osthread

import "golang.org/x/sys/windows"

// ID is the kernel's id of the calling thread.
func ID() int64 { return int64(windows.GetCurrentThreadId()) }
