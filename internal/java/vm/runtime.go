// Package vm runs a protocol's procedures for the threads of a Java program.
//
// The compiler of scenarios writes out every call for threads that are known beforehand. A Java
// program makes its threads and monitors as it runs, so here the same intermediate form is
// interpreted, with a stack of frames for each thread. A test holds the two to each other.
package vm

import (
	"fmt"
	"slices"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/spec"
)

// Word is a protocol's value: a symbol, a number or a reference to one of the program's objects.
type Word int32

const (
	symbolTag Word = iota
	numberTag
	objectTag
	tagBits = 2
)

// The symbols that the interpreter itself needs. A thread's kind is one of the last three.
const (
	None Word = iota << tagBits
	False
	True
	ok
	Actor
	Platform
	Virtual
)

// Number is the word for a number.
func Number(n int) Word { return Word(n)<<tagBits | numberTag }

// Object is the word for one of the program's objects.
func Object(ref int32) Word { return Word(ref)<<tagBits | objectTag }

// Truth is the word for a boolean.
func Truth(holds bool) Word {
	if holds {
		return True
	}
	return False
}

// Int is the number that the word is, or else 0.
func (w Word) Int() (n int, isNumber bool) {
	if w&(1<<tagBits-1) != numberTag {
		return 0, false
	}
	return int(w >> tagBits), true
}

// Ref is the object that the word refers to, or else 0.
func (w Word) Ref() int32 {
	if w&(1<<tagBits-1) != objectTag {
		return 0
	}
	return int32(w >> tagBits)
}

// Use is what a program asks of a protocol.
type Use struct {
	// Calls names the procedures that it may call, and Kinds has those of its threads.
	Calls []string
	Kinds []Word
	// Traits is what declared(...) answers yes to, for every thread.
	Traits []string
	// Watched names the queries and the fields whose every change the program could notice, and the locks whose release it could.
	Watched []string
}

// Runtime is a protocol, made ready for one program.
type Runtime struct {
	form    *ir.Protocol
	needs   *ir.Needs
	use     Use
	watched map[string]bool
	symbols []spec.Value
	// fields has those of a thread, and globals those of the VM and the group.
	fields, globals []field
	locks           []ir.Lock
	calls           map[string]*Call
	procedures      []*procedure
	scratch         int
	err             error
}

type field struct {
	*ir.Field
	initial formula
}

// Call has the procedure of one name, for each kind of subject.
type Call struct {
	Name    string
	general *procedure
	special map[Word]*procedure
}

var lives = map[Word]string{Actor: "actor", Platform: "child", Virtual: "virtual"}

// New prepares a protocol. It leaves out the fields that only the protocol's own promises read.
func New(protocol *ir.Protocol, use Use) (*Runtime, error) {
	form := protocol.Derive(protocol.Name)
	form.Invariants, form.Windows = nil, nil
	for i := range form.Fields {
		form.Fields[i].Optional = true
	}
	r := &Runtime{form: form, use: use, watched: map[string]bool{}, calls: map[string]*Call{}}
	r.symbols = []spec.Value{spec.None, spec.False, spec.True, spec.OK, spec.Value(spec.Actor), spec.Value(spec.Platform), spec.Value(spec.Virtual)}
	var kinds []string
	called := slices.Concat(use.Calls, use.Traits)
	for _, kind := range use.Kinds {
		kinds, called = append(kinds, string(r.Spell(kind))), append(called, lives[kind])
	}
	for _, lock := range form.Locks {
		called = append(called, lock.Contended)
	}
	r.needs = form.Needs(kinds, called, nil)
	for _, name := range use.Watched {
		r.watched[name] = true
		form.WalkFields(form.Definitions[name].Formula, func(field string) { r.watched[field] = true })
	}
	r.declareFields()
	for _, kind := range use.Kinds {
		r.Call(lives[kind])
	}
	for _, name := range use.Calls {
		r.Call(name)
	}
	return r, r.err
}

func (r *Runtime) refuse(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("%s cannot run this Java program: %s", r.form.Name, fmt.Sprintf(format, args...))
	}
}

func (r *Runtime) declareFields() {
	for i := range r.form.Fields {
		switch f := &r.form.Fields[i]; {
		case !r.needs.Field(f) || budgets[f.Name] != Plain:
		case f.New != nil || r.form.Record(f.Scope) != nil:
			r.refuse("it has records")
		case ir.IsThreadWord(f.Scope):
			r.fields = append(r.fields, field{Field: f})
		default:
			r.globals = append(r.globals, field{Field: f})
		}
	}
	for _, list := range [][]field{r.fields, r.globals} {
		for i := range list {
			list[i].initial = scope{Runtime: r}.formula(list[i].Initial)
		}
	}
}

// Field is the index of a thread's field, or -1 if the program has no need of it.
func (r *Runtime) Field(name string) int {
	return slices.IndexFunc(r.fields, func(f field) bool { return f.Name == name })
}

// Symbol is the word for a value of the protocol's.
func (r *Runtime) Symbol(v spec.Value) Word {
	if n, isNumber := v.Int(); isNumber {
		return Number(n)
	}
	if !slices.Contains(r.symbols, v) {
		r.symbols = append(r.symbols, v)
	}
	return Word(slices.Index(r.symbols, v)) << tagBits
}

// Spell is the value of a word that is no reference.
func (r *Runtime) Spell(w Word) spec.Value {
	if n, isNumber := w.Int(); isNumber {
		return spec.Int(n)
	}
	return r.symbols[w>>tagBits]
}

// Call finds the procedures of one name.
func (r *Runtime) Call(name string) *Call {
	if c := r.calls[name]; c != nil {
		return c
	}
	c := &Call{Name: name, special: map[Word]*procedure{}}
	r.calls[name] = c
	if general := r.form.Procedures[name]; general != nil {
		c.general = r.procedure(general)
	} else {
		r.refuse("it has no procedure %q", name)
	}
	for _, kind := range r.use.Kinds {
		if special := r.form.Procedures[ir.Override(string(r.Spell(kind)), name)]; special != nil {
			c.special[kind] = r.procedure(special)
		}
	}
	return c
}
