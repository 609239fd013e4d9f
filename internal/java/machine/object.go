package machine

import (
	"cmp"
	"encoding/binary"
	"slices"

	"example.com/threadlife/internal/java/code"
	"example.com/threadlife/internal/java/vm"
)

// ref refers to an object. It is 0 for null, negative for a constant, and else the index of a slot.
// An object that the move in progress has made has no slot yet, and counts from young.
type ref int32

const young ref = 1 << 24

func (r ref) word() vm.Word { return vm.Object(int32(r)) }

// value is a number or a reference.
type value struct {
	n   int64
	ref ref
}

// object is an instance, an array, or the static fields of a class.
type object struct {
	class  *code.Class
	fields []value
	// thread is set in a Thread whose constructor has ended.
	thread *thread
	// id is 0 until the object is stored. It then never changes, and refs lists its references.
	id   uint32
	refs []ref
	// origin says where a young object was made.
	origin origin
}

type thread struct {
	vm.Thread
	frames    []frame
	registers []value
	// began says that its Java code has begun, and open has the plain accesses of its last move.
	began bool
	open  []access
}

type frame struct {
	method   *code.Method
	pc, base int32
}

func (f *frame) instruction() *code.Instruction { return &f.method.Code[f.pc] }

func (t *thread) top() *frame { return &t.frames[len(t.frames)-1] }

// access is one to a field or to an element.
type access struct {
	object ref
	index  int32
	writes bool
}

func (a access) compare(b access) int {
	return cmp.Or(cmp.Compare(a.object, b.object), cmp.Compare(a.index, b.index))
}

func (o *object) copyFrom(other *object) {
	o.class, o.fields, o.id, o.refs = other.class, append(o.fields[:0], other.fields...), 0, nil
	if t, from := o.thread, other.thread; from != nil {
		t.CopyFrom(&from.Thread)
		t.frames, t.registers = append(t.frames[:0], from.frames...), append(t.registers[:0], from.registers...)
		t.began, t.open = from.began, append(t.open[:0], from.open...)
	}
}

// eachRef visits each reference, and stores what the visit returns.
func (o *object) eachRef(visit func(ref) ref) {
	each := func(values []value) {
		for i := range values {
			if values[i].ref > 0 {
				values[i].ref = visit(values[i].ref)
			}
		}
	}
	if each(o.fields); o.thread == nil {
		return
	}
	each(o.thread.registers)
	for i := range o.thread.open {
		o.thread.open[i].object = visit(o.thread.open[i].object)
	}
	o.thread.Objects(func(r int32) int32 {
		if r < 0 {
			return r
		}
		return int32(visit(ref(r)))
	})
}

// tidy clears the registers that are dead, and keeps one open access for each variable.
func (t *thread) tidy(keepsLocals bool) {
	for i, f := range t.frames {
		during := i < len(t.frames)-1 || t.Step() != nil
		for r, v := range t.registers[f.base:][:f.method.Registers] {
			if v != (value{}) && !f.method.IsLive(f.pc, int32(r), during) && (!keepsLocals || !f.method.Written || r >= len(f.method.Locals)) {
				t.registers[int(f.base)+r] = value{}
			}
		}
	}
	if len(t.open) < 2 {
		return
	}
	slices.SortFunc(t.open, access.compare)
	kept := t.open[:1]
	for _, a := range t.open[1:] {
		if last := &kept[len(kept)-1]; last.compare(a) == 0 {
			last.writes = last.writes || a.writes
		} else {
			kept = append(kept, a)
		}
	}
	t.open = kept
}

func appendValues(b []byte, values []value) []byte {
	b = binary.AppendUvarint(b, uint64(len(values)))
	for _, v := range values {
		if v == (value{}) {
			b = append(b, 0)
		} else {
			b = binary.AppendVarint(binary.AppendVarint(append(b, 1), v.n), int64(v.ref))
		}
	}
	return b
}

func appendFlag(b []byte, flag bool) []byte {
	if flag {
		return append(b, 1)
	}
	return append(b, 0)
}

// append adds bytes that are equal only for equal objects.
func (o *object) append(b []byte) []byte {
	b = appendValues(binary.AppendUvarint(b, uint64(o.class.ID)), o.fields)
	t := o.thread
	if t == nil {
		return b
	}
	b = binary.AppendUvarint(appendValues(appendFlag(t.Append(b), t.began), t.registers), uint64(len(t.frames)))
	for _, f := range t.frames {
		b = binary.AppendUvarint(binary.AppendUvarint(b, uint64(f.method.ID)), uint64(f.pc))
	}
	for _, a := range t.open {
		b = appendFlag(binary.AppendUvarint(binary.AppendUvarint(b, uint64(a.object)), uint64(a.index)), a.writes)
	}
	return b
}
