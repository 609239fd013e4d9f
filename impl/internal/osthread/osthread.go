// Package osthread makes OS threads that end with the function that they run.
package osthread

import "runtime"

// Packages are initialized on the main thread.
var mainID = ID()

// Go calls f on a goroutine that has an OS thread to itself. The thread ends when f returns.
func Go(f func()) { go own(f, nil) }

func own(f func(), locked chan<- struct{}) {
	runtime.LockOSThread()
	if locked != nil {
		close(locked)
	}
	if ID() != mainID {
		f()
		return // still locked, which ends the thread
	}
	// The main thread cannot end. Occupy it until f has another.
	moved := make(chan struct{})
	go own(f, moved)
	<-moved
	runtime.UnlockOSThread()
}
