package ir

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/threadlife/spec"
)

// Program is what runs on a protocol: its objects and threads, their own code, and its claims.
type Program struct {
	*Protocol
	// Title is the program's name, and File is where it was read from.
	Title, File string
	// Objects has the threads first, as declared.
	Objects   []*Object
	Variables []Variable
	// Blocks has the procedures of [Host.Blocks] that belong to no one thread.
	Blocks  map[string]*Procedure
	Numbers map[string]spec.Value
	// Traits has those that hold whichever thread is asked.
	Traits []string

	// Claims has those that are made for this protocol.
	Claims      []Claim
	Observables []*Formula
	Needs       *Needs
	// Made has the names for which calls(...) holds, and Claimed the text that claims(...) looks in.
	Made    []string
	Claimed string
}

// Place says where a statement stands, or only in which file if it is nil.
func (p *Program) Place(st *spec.Statement) string {
	file := cmp.Or(p.File, p.Title)
	if st == nil {
		return file
	}
	return fmt.Sprintf("%s:%d:%d", file, st.Line, st.Column)
}

// Reference is the value that stands for an object. No symbol is spelled like it.
func Reference(object string) spec.Value {
	if object == Group {
		return spec.Group
	}
	return spec.Value(ObjectMark + object)
}

// Unmarked spells a value for a reader: a reference is its object's name.
func Unmarked(v spec.Value) spec.Value { return spec.Value(strings.TrimPrefix(string(v), ObjectMark)) }

// Object is anything that has fields or locks. It is a thread if it has a life.
type Object struct {
	Name string
	// Value is how a reference to it is spelled.
	Value spec.Value
	// Kind is a kind of thread or a record. The global objects have their names as kinds.
	Kind string
	// Args are those of its record's parameters.
	Args []spec.Value

	// Life names the procedure that the thread runs.
	Life string
	// Actor marks a thread that has only the self fields, and that no sum or invariant over t counts.
	Actor  bool
	Traits []string
	// Blocks has its own procedures of [Host.Blocks].
	Blocks map[string]*Procedure
	// Targets names the declared threads that its block makes calls on.
	Targets []string
}

// Variable is a cell of the program's own.
type Variable struct {
	Name string
	// Owner names the one thread that writes it, if there is only one.
	Owner   string
	Initial spec.Value
}

// Claim is a claim with its condition, which is nil for a violates claim without one.
type Claim struct {
	spec.Claim
	Condition *Formula
}
