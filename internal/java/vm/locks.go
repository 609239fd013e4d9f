package vm

import "slices"

// holder is the thread that holds a lock, or None.
func (x *Turn) holder(l lock) Word {
	for _, each := range x.Threads() {
		if x.Look(each).holds(l) {
			return each
		}
	}
	return None
}

// Wants returns the object whose lock a thread is about to take, and the thread that holds that lock.
// Either may be None.
func (x *Turn) Wants(self Word) (owner, holder Word) {
	x.self, x.me = self, x.Look(self)
	if step := x.me.Step(); step != nil && step.Acquires != "" {
		return step.lock(x).owner, x.holder(step.lock(x))
	}
	return None, None
}

// reenter passes a line that takes or releases a lock without changing who holds it.
func (x *Turn) reenter(line *Step) bool {
	l := line.lock(x)
	switch i := x.me.hold(l); {
	case line.Releases != "" && len(line.Ways) > 0 || line.Acquires != "" && !x.me.holds(l):
		return false
	case !x.me.holds(l): // a path that failed early may share the releases of the others
	case line.Acquires != "":
		x.me.held[i].depth++
	case x.me.held[i].depth == 1 || line.ReleasesAll:
		return false
	default:
		x.me.held[i].depth--
	}
	return true
}

func (x *Turn) acquire(l lock) {
	if i := x.me.hold(l); i >= 0 {
		x.me.held[i].parted = false
	} else {
		x.me.held = append(x.me.held, hold{lock: l, depth: 1})
	}
}

func (x *Turn) release(l lock, all bool) {
	switch i := x.me.hold(l); {
	case !x.me.holds(l):
	case all:
		x.me.held[i].parted = true
	case x.me.held[i].depth > 1:
		x.me.held[i].depth--
	default:
		x.me.held = slices.Delete(x.me.held, i, i+1)
	}
}
