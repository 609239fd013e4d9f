// Package impl is the JVM's thread lifecycle as ordinary concurrent Go, on real OS threads.
//
// A [VM] follows one of HotSpot 8 to 25 or JamVM, windows included: a thread is alive before it
// leaves NEW, and TERMINATED before it stops being alive. Each started [Thread] owns an OS thread,
// which ends with it.
//
// Go has no thread-local storage, so every call takes its caller's [Env], as JNI functions do.
// [VM.Attach] and [VM.Adopt] give a goroutine its first one. Java's exceptions are errors.
//
// An optional [Hook] is called before each step. With it a checker moves threads from point to
// point, and injects faults. docs/runtimes.md has the whole picture.
package impl
