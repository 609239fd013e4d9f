//go:build !linux && !darwin && !windows

package osthread

import "sync/atomic"

var lastID atomic.Int64

// ID is a new negative number each time, as the kernel's id is not known on this system.
func ID() int64 { return lastID.Add(-1) }
