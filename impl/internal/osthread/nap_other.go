//go:build !linux

package osthread

import "sync/atomic"

// Nap returns at once: only Linux has futexes.
func Nap(*atomic.Uint32, uint32) {}

// Rouse has no nap to end.
func Rouse(*atomic.Uint32) {}
