package statemachine

import "slices"

const maxLockDepth = 40

type hold struct {
	lock  *variable
	depth int
	// given up by UnlocksAll
	parted bool
}

func (c cursor) hold(lock *variable) int {
	return slices.IndexFunc(c.held, func(h hold) bool { return h.lock == lock })
}

func (c cursor) holds(lock *variable) bool {
	i := c.hold(lock)
	return i >= 0 && !c.held[i].parted
}

// reenter passes a line that takes or releases a lock without changing who holds it.
func (w *walk) reenter(s scope, line *instruction) bool {
	switch {
	case line.locks != "" && w.holds(s.lock(line.locks)):
		h := &w.held[w.hold(s.lock(line.locks))]
		// A mutant that has lost an unlock may take a lock for ever, and never gives it up anyway.
		if h.depth == maxLockDepth && len(w.m.protocol.mutations) == 0 {
			refuse("%s is taken more than %d times over", h.lock.name, maxLockDepth)
		}
		h.depth = min(h.depth+1, maxLockDepth)
	case line.unlocks == "" || len(line.ways) > 0:
		return false
	case w.holds(s.lock(line.unlocks)):
		h := &w.held[w.hold(s.lock(line.unlocks))]
		if h.depth == 1 || line.unlocksAll {
			return false
		}
		h.depth--
	}
	w.top().at++
	return true
}

func (w *walk) acquire(lock *variable) {
	w.acquires = lock
	w.store(lock, always)
	if i := w.hold(lock); i >= 0 {
		w.held[i].parted = false
	} else {
		w.held = append(w.held, hold{lock: lock, depth: 1})
	}
}

func (w *walk) release(lock *variable, all bool) {
	switch i := w.hold(lock); {
	case !w.holds(lock):
		return
	case all:
		w.held[i].parted = true
	case w.held[i].depth > 1:
		w.held[i].depth--
		return
	default:
		w.held = slices.Delete(w.held, i, i+1)
	}
	w.store(lock, never)
}
