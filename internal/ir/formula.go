package ir

import (
	"fmt"
	"strings"
	"sync"

	"example.com/threadlife/internal/lex"
	"example.com/threadlife/spec"
)

// Formula is an expression with its text. A nil one is absent.
type Formula struct {
	*spec.Expr
	Text spec.Formula
	// Places says where each name stands, if the formula comes from a file.
	Places map[*spec.Expr]lex.Position
	// Err says why the text is no expression. The builder cannot return it, so the resolver does.
	Err error
}

// parsed caches formulas, which a protocol, its edits and the questions asked of it share.
var parsed sync.Map

// Parse reads a formula that comes from no file. An empty text is an absent formula.
func Parse(text spec.Formula) *Formula {
	if text == "" {
		return nil
	}
	if f, known := parsed.Load(text); known {
		return f.(*Formula)
	}
	f := &Formula{Text: text}
	if f.Expr, f.Err = text.Parse(); f.Err != nil {
		f.Err = fmt.Errorf("in %q: %w", text, f.Err)
	}
	parsed.Store(text, f)
	return f
}

// Of wraps an expression that a front end has made.
func Of(e *spec.Expr) *Formula {
	if e == nil {
		return nil
	}
	return &Formula{Expr: e}
}

// Source is the formula's text, or empty if it is absent.
func (f *Formula) Source() spec.Formula {
	if f == nil {
		return ""
	}
	return f.Text
}

// A name that begins with one of these marks belongs to the program. No protocol can spell it.
const (
	ObjectMark   = "@"
	VariableMark = "#"
)

// The words by which a formula speaks of an object.
const (
	Subject = "t"    // the object of the call, or the thread that an invariant is judged for
	Self    = "self" // the thread that takes the step
	Picked  = "w"    // the thread that a step has picked
	Group   = "group"
	Global  = "vm"
)

// IsThreadWord reports whether a word can stand for a thread.
func IsThreadWord(word string) bool { return word == Subject || word == Self || word == Picked }

// IsObjectWord reports whether a word stands for an object.
func IsObjectWord(word string) bool { return IsThreadWord(word) || word == Group || word == Global }

// The names that every procedure has.
const (
	// Result is a local, whose value a procedure yields when it runs to its end.
	Result = "result"
	// Arg is the first argument. A call that gives none passes its own on.
	Arg = "arg"
)

// Lock names a lock: "table" is a global one, and "t.mutex" is one that each object has.
type Lock string

// Split separates a lock's owner, which is empty for a global one, from its own name.
func (l Lock) Split() (owner, name string) { return SplitPath(string(l)) }

// Declared is the name under which the lock is declared, whoever owns it.
func (l Lock) Declared() Lock {
	if owner, name := l.Split(); owner != "" {
		return Lock(Subject + "." + name)
	}
	return l
}

// SplitPath cuts the last name off a path such as vm.head.next.
func SplitPath(path string) (owner, name string) {
	i := strings.LastIndexByte(path, '.')
	return path[:max(i, 0)], path[i+1:]
}

// KindField is the one field that every object has. It is a kind of thread, or the name of a record.
const KindField = "kind"

// Function names one of the functions that a formula can call. Each takes one argument.
type Function string

// The functions.
const (
	Old      Function = "old"      // its argument before the step
	Sum      Function = "sum"      // over each declared thread t
	Touched  Function = "touched"  // whether the step has used that object
	Declared Function = "declared" // whether t, or the program, has that trait
	Holds    Function = "holds"    // whether the thread holds that lock
	HoldsAny Function = "holdsAny" // whether it holds the like lock of any object
	Locked   Function = "locked"   // whether any thread holds that lock
	Omitted  Function = "omitted"  // whether that optional step is left out
	// Calls and Claims ask about the program's text. Optional parts do the same job without them.
	Calls  Function = "calls"
	Claims Function = "claims"
)
