package code

import (
	"slices"

	"example.com/threadlife/internal/walk"
)

// registers is a set of them.
type registers []uint64

func (s registers) has(r int32) bool { return s[r/64]&(1<<(r%64)) != 0 }

// IsLive reports whether a register can still be read, before an instruction or while its call is in progress.
func (m *Method) IsLive(pc, r int32, during bool) bool {
	if !during {
		return m.live[pc].has(r)
	}
	in := &m.Code[pc]
	return m.live[pc+1].has(r) && !in.writes(r) || in.Handler != None && m.live[in.Handler].has(r)
}

func (in *Instruction) writes(r int32) bool {
	switch in.Op {
	case Set, Literal, Move, Bind, Compute, Catch, Get, Load, Length, Call, Dispatch, New, NewArray, InstanceOf:
		return r == in.A
	case Line, Jump, JumpUnless, Put, Store, Cast, Initialize, Enter, Exit, Return, Throw, fallOff:
	}
	return false
}

func (in *Instruction) reads() (all []int32) {
	switch in.Op {
	case Move, Bind, JumpUnless, Get, Length, NewArray, Cast, InstanceOf, Enter, Exit, Return, Throw:
		all = []int32{in.B}
	case Compute, Put, Load:
		all = []int32{in.B, in.C}
	case Store:
		all = []int32{in.A, in.B, in.C}
	case Call, Dispatch:
		for i := range in.C {
			all = append(all, in.B+i)
		}
	case Set, Literal, Line, Jump, Catch, New, Initialize, fallOff:
	}
	return slices.DeleteFunc(all, func(r int32) bool { return r == None })
}

// next lists where a run may go after an instruction, if it does not throw.
func (m *Method) next(pc int32) []int32 {
	switch in := &m.Code[pc]; {
	case in.Op == Jump:
		return []int32{in.Target}
	case in.Op == JumpUnless:
		return []int32{pc + 1, in.Target}
	case in.Op >= Return:
		return nil
	}
	return []int32{pc + 1}
}

// catches is the handler to which an instruction may throw, or None.
func (in *Instruction) catches() int32 {
	if in.Op <= Catch && in.Op != Compute {
		return None
	}
	return in.Handler
}

func (m *Method) findLive() {
	words := m.Registers/64 + 1
	all, now := make(registers, words*len(m.Code)), make(registers, words)
	m.live = slices.Collect(slices.Chunk(all, words))
	join := func(pc int32) {
		for i, word := range m.live[pc] {
			now[i] |= word
		}
	}
	for changed := true; changed; {
		changed = false
		for pc := int32(len(m.Code) - 1); pc >= 0; pc-- {
			in := &m.Code[pc]
			clear(now)
			for _, next := range m.next(pc) {
				join(next)
			}
			if in.writes(in.A) {
				now[in.A/64] &^= 1 << (in.A % 64)
			}
			if in.catches() != None {
				join(in.Handler)
			}
			for _, r := range in.reads() {
				now[r/64] |= 1 << (r % 64)
			}
			changed = changed || !slices.Equal(now, m.live[pc])
			copy(m.live[pc], now)
		}
	}
}

// reachable lists the instructions that a run can come to without writing a register.
func (m *Method) reachable(unwritten int32) (reached []*Instruction) {
	var graph walk.Graph[int32, int32]
	reach := func(pc int32) { graph.Reach(pc, func() int32 { return pc }) }
	reach(0)
	for _, pc := range graph.All() {
		in := &m.Code[pc]
		if reached = append(reached, in); in.catches() != None {
			reach(in.Handler)
		}
		if !in.writes(unwritten) {
			for _, next := range m.next(pc) {
				reach(next)
			}
		}
	}
	return reached
}

// checkFlow finds the live registers, and with them two of javac's errors.
func (l *linker) checkFlow(m *Method) {
	if m.Code == nil {
		return
	}
	if m.findLive(); !m.Written {
		return
	}
	if end := &m.Code[len(m.Code)-1]; slices.Contains(m.reachable(None), end) {
		l.source.Complain(end.Node.At, "missing return statement")
	}
	for _, local := range m.Locals[m.Arity:] {
		if r := int32(local.Index); local.Name != "" && !local.MayBeUnset && m.live[0].has(r) {
			reached := m.reachable(r)
			first := reached[slices.IndexFunc(reached, func(in *Instruction) bool { return slices.Contains(in.reads(), r) })]
			l.source.Complain(first.Node.At, "variable %s might not have been initialized", local.Name)
		}
	}
}
