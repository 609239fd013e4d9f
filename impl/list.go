package impl

import (
	"slices"
	"sync"
	"sync/atomic"

	"example.com/threadlife/spec"
)

// threadList is the VM's list of threads, and its count of those that are not daemons.
// Starts, attaches and exits change it under Threads_lock. Its own mutex is for readers, which do
// not all take that.
type threadList struct {
	mu         sync.Mutex
	envs       []*Env
	nonDaemons int

	// lastLeft is the notification for which DestroyJavaVM waits.
	lastLeft   atomic.Bool
	destroyers queue
}

func (l *threadList) add(e *Env, daemon bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.envs = append(l.envs, e)
	e.listed.Store(true)
	if !daemon {
		l.nonDaemons++
	}
}

// remove trusts the daemon flag to be the one that add was given.
func (l *threadList) remove(e *Env, daemon bool) {
	l.mu.Lock()
	l.envs, _ = without(l.envs, e)
	e.listed.Store(false)
	l.mu.Unlock()
	if !daemon {
		l.uncount(e.vm)
	}
}

func (l *threadList) uncount(vm *VM) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.nonDaemons--; l.nonDaemons == 1 || l.nonDaemons == 0 && vm.daemonDestroys {
		l.lastLeft.Store(true)
		l.destroyers.wakeAll()
	}
}

// exceeds reports whether more non-daemons are left than that. If so, lastLeft is yet to come.
// JamVM also waits for a count that has fallen too low.
func (l *threadList) exceeds(vm *VM, count int) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	more := l.nonDaemons > count || vm.jamvm && l.nonDaemons < count
	if more {
		l.lastLeft.Store(false)
	}
	return more
}

func (l *threadList) snapshot() []*Env {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.envs)
}

// pin keeps t's record from being freed. It returns nil if t is not on the list.
func (l *threadList) pin(t *Thread) *Env {
	l.mu.Lock()
	defer l.mu.Unlock()
	i := slices.IndexFunc(l.envs, func(e *Env) bool { return e.thread == t })
	if i < 0 {
		return nil
	}
	l.envs[i].pins.Add(1)
	return l.envs[i]
}

// AllThreads lists the threads for which Thread.getAllStackTraces has an entry.
func (e *Env) AllThreads() []*Thread {
	e.At("getAllStackTraces.read")
	if e.vm.jamvm && !e.vm.classpath && slices.ContainsFunc(e.vm.list.snapshot(), func(other *Env) bool { return other.Thread() == nil }) {
		e.vm.crash.Store(new(spec.Value("nullEntry")))
	}
	return e.vm.visibleThreads()
}

func (vm *VM) visibleThreads() (threads []*Thread) {
	for _, e := range vm.list.snapshot() {
		t := e.Thread()
		if t != nil && (vm.jamvm || t.alive() && !e.attaching.Load() && !e.exiting.Load()) {
			threads = append(threads, t)
		}
	}
	return threads
}

// withNative calls use with t's record, which cannot be freed meanwhile. It reports whether t has one.
func (e *Env) withNative(t *Thread, use func(*Env)) (found bool) {
	var pinned *Env
	switch {
	case e.vm.smr:
		e.At("protect.pin")
		if pinned = e.vm.list.pin(t); pinned == nil {
			return false
		}
	case !e.vm.jamvm:
		e.vm.threadsLock.lock(e, "protect.lock-threads")
	}

	e.At("protect.read-eetop")
	if native := t.native(); native != nil {
		use(native)
		found = true
	}

	switch {
	case e.vm.smr:
		e.At("unprotect.unpin")
		if pinned.pins.Add(-1) == 0 && !pinned.listed.Load() {
			pinned.parker.unpark()
		}
	case !e.vm.jamvm:
		e.vm.threadsLock.unlock(e, "unprotect.unlock-threads")
	}
	return found
}
