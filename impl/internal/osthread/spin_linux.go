package osthread

import (
	"syscall"
	"time"
)

// spinTime is longer than it takes to make a thread.
const spinTime = 200 * time.Microsecond

// Spin waits a moment for a condition without going to sleep. Other threads may use the CPU meanwhile.
func Spin(condition func() bool) {
	for began := time.Now(); !condition() && time.Since(began) < spinTime; {
		_, _, _ = syscall.Syscall(syscall.SYS_SCHED_YIELD, 0, 0, 0) // it cannot fail
	}
}
