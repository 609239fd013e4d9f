package compile

import (
	"slices"
	"strconv"
	"strings"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/spec"
)

// cursor is all that is known of a thread's position when the program is compiled: its calls,
// those of its locals that are constant, and its locks. Each distinct cursor becomes one node.
type cursor struct {
	frames []frame
	held   []hold
}

// frame is one call in progress.
type frame struct {
	*ir.Procedure
	// block says that the procedure is the program's own.
	block   bool
	at      int
	subject *object
	// each is the next thread for a call that repeats to consider.
	each int
	// arg is the first argument. If it is empty, it lives in the state.
	arg    spec.Value
	locals []binding
}

// binding is a local's value. An empty one says that it lives in the state.
type binding struct {
	name  string
	value spec.Value
}

func (c cursor) key() string {
	var b []byte
	for _, f := range c.frames {
		b = append(b, f.Name...)
		b = append(strconv.AppendInt(append(b, ' '), int64(f.at<<8|f.each), 36), ' ')
		b = append(append(append(b, f.subject.Name...), ' '), f.arg...)
		for _, l := range f.locals {
			b = append(append(append(append(b, ' '), l.name...), '='), l.value...)
		}
		b = append(b, '/')
	}
	for _, h := range c.held {
		b = strconv.AppendBool(strconv.AppendInt(append(append(b, h.lock.Name...), ' '), int64(h.depth), 36), h.parted)
	}
	return string(b)
}

func (c cursor) top() *frame { return &c.frames[len(c.frames)-1] }

func (f *frame) line() *ir.Line { return &f.Lines[f.at] }

func (f *frame) isArg(name string) bool {
	return name == ir.Arg || len(f.Params) > 0 && name == f.Params[0]
}

// known is a local's value, or empty if it lives in the state.
func (f *frame) known(name string) spec.Value {
	if f.isArg(name) {
		return f.arg
	}
	if i := slices.IndexFunc(f.locals, func(b binding) bool { return b.name == name }); i >= 0 {
		return f.locals[i].value
	}
	if slices.Contains(f.Stored, name) {
		return ""
	}
	return spec.None
}

// bind notes a local's value. It leaves the old list alone, which other cursors share.
func (f *frame) bind(name string, value spec.Value) {
	if f.isArg(name) {
		f.arg = value
		return
	}
	f.locals = slices.DeleteFunc(slices.Clone(f.locals), func(b binding) bool { return b.name == name })
	f.locals = append(f.locals, binding{name, value})
	slices.SortFunc(f.locals, func(a, b binding) int { return strings.Compare(a.name, b.name) })
}
