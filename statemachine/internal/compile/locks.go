package compile

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/internal/flat"
)

const maxLockDepth = 40

// hold is a lock that a thread holds, and how often.
type hold struct {
	lock  *flat.Cell
	depth int
	// parted says that "release all" has given the lock up. Taking it again restores the depth.
	parted bool
}

func (c cursor) hold(lock *flat.Cell) int {
	return slices.IndexFunc(c.held, func(h hold) bool { return h.lock == lock })
}

func (c cursor) holds(lock *flat.Cell) bool {
	i := c.hold(lock)
	return i >= 0 && !c.held[i].parted
}

// lockOf finds the cell of one of an object's locks, or of a global lock if the object is nil.
func (c *compiler) lockOf(owner *object, name string) *flat.Cell {
	full := name
	if owner != nil {
		full = owner.Name + "." + name
	}
	keeper := cmp.Or(owner, c.byValue[ir.Reference(ir.Global)])
	if keeper.cells[full] == nil {
		keeper.cells[full] = c.newCell(full, flat.Lock, owner, spec.False)
	}
	return keeper.cells[full]
}

func (s scope) owner(lock ir.Lock) *object {
	if owner, _ := lock.Split(); owner != "" {
		return s.fix(owner, func(*object) bool { return true })
	}
	return nil
}

func (s scope) lock(lock ir.Lock) *flat.Cell {
	_, name := lock.Split()
	return s.lockOf(s.owner(lock), name)
}

// holding is whether the thread holds a lock, whose owner may be any reference.
func (s scope) holding(lock ir.Lock) *flat.Term {
	owner, name := lock.Split()
	if s.walker == nil || owner == "" {
		return flat.Constant(spec.Bool(s.walker != nil && s.walker.holds(s.lock(lock))))
	}
	reference, holds := s.path(owner), flat.Never
	for _, o := range s.objects {
		if s.walker.holds(o.cells[o.Name+"."+name]) {
			holds = flat.Or(holds, is(reference, o))
		}
	}
	return holds
}

// holdingAny is whether the thread holds the lock of that name on any object.
func (s scope) holdingAny(lock ir.Lock) bool {
	_, name := lock.Split()
	return s.walker != nil && slices.ContainsFunc(s.objects, func(o *object) bool { return s.walker.holds(o.cells[o.Name+"."+name]) })
}

// locked is whether any thread holds a lock.
func (s scope) locked(lock ir.Lock) *flat.Term {
	if s.walker == nil {
		flat.Refuse("locked is for steps")
	}
	s.walker.readShared = true
	return flat.Truth(s.current(s.lock(lock)))
}

// reenter passes a line that takes or releases a lock without changing who holds it.
func (w *walker) reenter(s scope, line *ir.Line) bool {
	if line.Lock() == "" {
		return false
	}
	lock := s.lock(line.Lock())
	switch i := w.hold(lock); {
	case line.Releases != "" && len(line.Ways) > 0 || line.Acquires != "" && !w.holds(lock):
		return false
	case !w.holds(lock): // a path that failed early may share the releases of the others
		w.top().at++
		return true
	case line.Acquires != "":
		// A mutant that has lost a release may take a lock for ever, and never gives it up anyway.
		if w.held[i].depth == maxLockDepth && len(w.Mutations) == 0 {
			flat.Refuse("%s is taken more than %d times over", lock.Name, maxLockDepth)
		}
		w.held[i].depth = min(w.held[i].depth+1, maxLockDepth)
	case w.held[i].depth == 1 || line.ReleasesAll:
		return false
	default:
		w.held[i].depth--
	}
	w.Reenters = append(w.Reenters, line.Name)
	w.top().at++
	return true
}

func (w *walker) acquire(lock *flat.Cell) {
	w.Acquires = lock
	w.store(lock, flat.Always)
	if i := w.hold(lock); i >= 0 {
		w.held[i].parted = false
	} else {
		w.held = append(w.held, hold{lock: lock, depth: 1})
	}
}

func (w *walker) release(lock *flat.Cell, all bool) {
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
	w.store(lock, flat.Never)
}

// access notes a read or a write of a guarded field by a step that does not hold the guard.
func (w *walker) access(o *object, f field, write bool) {
	guard := f.declared.Guard
	if guard == "" || w.From == nil || !write && f.declared.Class == ir.Volatile || o.made != nil && w.Written(o.made) != nil {
		return
	}
	s := w.scope()
	s.t, s.self = o, o
	if lock := s.lock(guard); !slices.Contains(w.From.Held, lock) && !w.mayBeAnother(o, guard) {
		verb := map[bool]string{false: "reads", true: "writes"}[write]
		w.Unprotected = set.Add(w.Unprotected, fmt.Sprintf("%s %s without %s", verb, f.declared.Path(), guard))
	}
}

// mayBeAnother excuses a read through a reference while the like lock of some object is held. Such a
// read is compiled for every object that has the field, although the reference stands for one.
func (w *walker) mayBeAnother(o *object, guard ir.Lock) bool {
	owner, name := guard.Split()
	return w.following && ir.IsThreadWord(owner) && slices.ContainsFunc(w.objects, func(other *object) bool {
		return other != o && slices.Contains(w.From.Held, other.cells[other.Name+"."+name])
	})
}
