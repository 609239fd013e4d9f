//go:build !linux

package osthread

// Spin returns at once: it is tuned only for Linux.
func Spin(func() bool) {}
