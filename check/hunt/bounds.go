package hunt

import (
	"fmt"
	"slices"

	"example.com/threadlife/check/internal/program"
	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// Kind is a way to declare a thread: platform, attached, jvmti (attached via jvmti) or virtual.
type Kind = program.Kind

// Bounds says which programs to try. Start from [DefaultBounds].
type Bounds struct {
	// Size counts a program's threads, its daemon flags and faults, and its calls, but for each
	// thread's first start. Each size has some fifty times as many programs as the one before.
	Size int
	// The most threads, actors, and calls in any one block.
	Threads, Actors, CallsEach int
	// Faults lets the creation or the attach of a thread fail.
	Faults bool
	// Kinds and Calls narrow the choice. If empty, all that the protocol has are used.
	// Here "throw" and "synchronized" are calls too.
	Kinds []Kind
	Calls []spec.Op
}

const maxSize = 6

// DefaultBounds takes well under a minute on any built-in VM.
func DefaultBounds() Bounds {
	return Bounds{Size: 3, Threads: 2, Actors: 2, CallsEach: 3, Faults: true}
}

// String says the bounds in words.
func (b Bounds) String() string {
	text := fmt.Sprintf("size %d, threads %d, actors %d, calls each %d", b.Size, b.Threads, b.Actors, b.CallsEach)
	if !b.Faults {
		text += ", no faults"
	}
	if len(b.Kinds) > 0 {
		text += "; only the kinds " + set.Join(b.Kinds, ", ")
	}
	if len(b.Calls) > 0 {
		text += "; only the calls " + set.Join(b.Calls, ", ")
	}
	return text
}

// name is how bounds and causes speak of a call.
func name(op spec.Op) spec.Op {
	if op == spec.OpMonitorEnter {
		return "synchronized"
	}
	return op
}

// space is the programs within the bounds that all the protocols can run.
func (b Bounds) space(protocols ...*sm.Protocol) (program.Space, error) {
	s := program.Space{Threads: b.Threads, Actors: b.Actors, CallsEach: b.CallsEach, Faults: b.Faults}.For(protocols...)
	for _, limit := range []struct {
		name    string
		n, most int
	}{{"size", b.Size, maxSize}, {"threads", b.Threads, program.MaxThreads}, {"actors", b.Actors, program.MaxActors}, {"calls each", b.CallsEach, maxSize}} {
		if limit.n < 1 || limit.n > limit.most {
			return s, fmt.Errorf("the bound on %s is from 1 to %d, not %d", limit.name, limit.most, limit.n)
		}
	}
	var ops []spec.Op
	for _, c := range s.Calls {
		ops = append(ops, name(c.Op))
	}
	slices.Sort(ops)
	if err := among("call", b.Calls, slices.Compact(ops)); err != nil {
		return s, err
	}
	if err := among("kind of thread", b.Kinds, s.Kinds); err != nil {
		return s, err
	}
	s.Kinds = slices.DeleteFunc(s.Kinds, func(k Kind) bool { return len(b.Kinds) > 0 && !slices.Contains(b.Kinds, k) })
	s.Calls = slices.DeleteFunc(s.Calls, func(c spec.Call) bool { return len(b.Calls) > 0 && !slices.Contains(b.Calls, name(c.Op)) })
	return s, nil
}

func among[S ~string](what string, chosen, all []S) error {
	for _, choice := range chosen {
		if !slices.Contains(all, choice) {
			return fmt.Errorf("%q is no %s that can be tried here; those are %s", choice, what, set.Join(all, ", "))
		}
	}
	return nil
}
