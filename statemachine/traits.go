package statemachine

import "slices"

// Lock is the lock that a step takes or releases, if there is one.
func (l Line) Lock() Lock {
	if l.locks != "" {
		return l.locks
	}
	return l.unlocks
}

// OnlyReads reports whether an operation is sure to leave the state as it was: it writes no field,
// takes no lock, touches no native record, never waits, and calls nothing.
func (p *Protocol) OnlyReads(operation string) bool {
	acts := func(w way) bool { return slices.ContainsFunc(w.code, action.acts) }
	op := p.parsed[operation]
	return op == nil || !slices.ContainsFunc(op.lines, func(in instruction) bool {
		return !in.dropped && (in.kind == callLine || in.Lock() != "" || in.await != nil || slices.ContainsFunc(in.ways, acts))
	})
}

// Callee is the operation that a [Call] runs. Other lines have none.
func (l Line) Callee() string { return l.callee }
