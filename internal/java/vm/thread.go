package vm

import (
	"encoding/binary"
	"slices"

	"example.com/threadlife/internal/java/types"
)

// Thread is what a protocol keeps of a thread.
type Thread struct {
	Kind   Word
	Fields []Word
	frames []frame
	// held has the thread's locks. No object keeps a lock's state.
	held []hold
}

type frame struct {
	*procedure
	at, subject Word
	locals      [maxLocals]Word
}

// lock is one lock of an object, or a global one.
type lock struct{ name, owner Word }

type hold struct {
	lock
	depth Word
	// parted says that it has been released at any depth, which taking it again restores.
	parted bool
}

func (t *Thread) top() *frame { return &t.frames[len(t.frames)-1] }

func (f *frame) line() *Step { return f.lines[f.at] }

func (t *Thread) hold(l lock) int {
	return slices.IndexFunc(t.held, func(h hold) bool { return h.lock == l })
}

func (t *Thread) holds(l lock) bool {
	i := t.hold(l)
	return i >= 0 && !t.held[i].parted
}

// Depth says how often the thread has entered an object's monitor.
func (t *Thread) Depth(object Word) int {
	if i := slices.IndexFunc(t.held, func(h hold) bool { return h.owner == object && !h.parted }); i >= 0 {
		return int(t.held[i].depth)
	}
	return 0
}

// Held lists the objects of which the thread holds a lock.
func (t *Thread) Held() (objects []Word) {
	for _, h := range t.held {
		if !h.parted && h.owner.Ref() != 0 {
			objects = append(objects, h.owner)
		}
	}
	return objects
}

// Ended reports whether the thread's life is over.
func (t *Thread) Ended() bool { return len(t.frames) == 0 }

// Step is the one that the thread stands at. It is nil while the thread runs Java, and once it has ended.
func (t *Thread) Step() *Step {
	if t.Ended() || t.top().line().body {
		return nil
	}
	return t.top().line()
}

// InProgress is a call that a thread's Java code has made.
type InProgress struct {
	Name         string
	Subject, Arg Word
}

// Call is the one that the thread is in. Its name is empty if there is none.
func (t *Thread) Call() InProgress {
	for i := 1; i < len(t.frames); i++ {
		if f := &t.frames[i]; t.frames[i-1].line().body {
			return InProgress{f.Name, f.subject, f.locals[argLocal]}
		}
	}
	return InProgress{}
}

// CopyFrom makes the thread equal to another, in its own memory.
func (t *Thread) CopyFrom(other *Thread) {
	t.Kind, t.Fields = other.Kind, append(t.Fields[:0], other.Fields...)
	t.frames, t.held = append(t.frames[:0], other.frames...), append(t.held[:0], other.held...)
}

// Objects visits each reference, and stores what the visit returns.
func (t *Thread) Objects(visit func(int32) int32) {
	each := func(w *Word) {
		if w.Ref() != 0 {
			*w = Object(visit(w.Ref()))
		}
	}
	for i := range t.Fields {
		each(&t.Fields[i])
	}
	for i := range t.frames {
		each(&t.frames[i].subject)
		for j := range t.frames[i].procedure.locals {
			each(&t.frames[i].locals[j])
		}
	}
	for i := range t.held {
		each(&t.held[i].owner)
	}
}

// Append adds bytes that are equal only for equal threads.
func (t *Thread) Append(b []byte) []byte {
	b = AppendWords(AppendWords(b, t.Kind, Word(len(t.frames)), Word(len(t.held))), t.Fields...)
	for i := range t.frames {
		f := &t.frames[i]
		b = AppendWords(AppendWords(b, f.id, f.at, f.subject), f.locals[:len(f.procedure.locals)]...)
	}
	for _, h := range t.held {
		b = AppendWords(b, h.name, h.owner, h.depth, Word(types.Truth(h.parted)))
	}
	return b
}

// AppendWords encodes each as an unsigned varint.
func AppendWords(b []byte, words ...Word) []byte {
	for _, w := range words {
		b = binary.AppendUvarint(b, uint64(uint32(w)))
	}
	return b
}
