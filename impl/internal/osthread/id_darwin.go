package osthread

import "syscall"

// ID is the kernel's id of the calling thread.
func ID() int64 {
	id, _, _ := syscall.RawSyscall(syscall.SYS_THREAD_SELFID, 0, 0, 0)
	return int64(id)
}
