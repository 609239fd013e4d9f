package ir

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"example.com/threadlife/internal/lex"
	"example.com/threadlife/spec"
)

// Protocol is a runtime's procedures, the fields that they use and the promises that they make.
// Edits change it in place, so each begins with [Protocol.Derive].
type Protocol struct {
	Name spec.VM
	Doc  string
	// Like is the built-in protocol that a user's text derives from, if any.
	Like spec.VM
	// Strict says that it is all text, so that a likely mistake is an error and not a warning.
	Strict bool
	Host   *Host

	Symbols     []spec.Value
	Locks       []LockDeclaration
	Records     []Record
	Fields      []Field
	Definitions map[string]Definition
	Fragments   map[string]*Fragment
	Procedures  map[string]*Procedure
	// Order has the procedures' names as they were first declared.
	Order      []string
	Invariants []Invariant
	Windows    []Window
	// Drawn names the fields whose values make a state of a thread's diagram.
	Drawn []string

	Changes   []string
	Mutations []spec.Mutation
	// Slips lists the likely mistakes of a protocol that is not strict.
	Slips []string

	// names has the answers of WalkNames, once the definitions can no longer change.
	names *sync.Map
}

// IsRealVM reports whether it is a built-in VM with no seeded defect.
func (p *Protocol) IsRealVM() bool { return p.Name.BuiltIn() && len(p.Mutations) == 0 }

// JudgedAs is the name whose claims a scenario makes for the protocol. A patch to a built-in VM is
// held to that VM's claims, unless one of the claims names the patch.
func (p *Protocol) JudgedAs(s *spec.Scenario) spec.VM {
	if p.Like == "" || slices.ContainsFunc(s.Claims, func(c spec.Claim) bool { return slices.Contains(c.VMs, p.Name) }) {
		return p.Name
	}
	return p.Like
}

// Host is what the language of programs offers to a protocol.
type Host struct {
	// Kinds are the values of t.kind, Numbers are constants such as the number of threads, and
	// Traits are what declared(...) can ask of a thread.
	Kinds, Numbers, Traits []string
	// Blocks are the procedures that a program supplies, and Skippable those that it can do without calling.
	Blocks, Skippable []string
}

// LockDeclaration declares a lock.
type LockDeclaration struct {
	Name Lock
	Doc  string
	At   lex.Position
	// Contended is the procedure that a declared thread runs on the lock's owner if it finds the lock busy.
	Contended string
}

// Record is a kind of object that is no thread. The first values of its fields may use its parameters.
type Record struct {
	Name, Doc string
	Params    []string
}

// Class says what a field stands for. Memory is sequentially consistent, so it changes no run.
type Class string

// The classes, as a protocol spells them.
const (
	Plain    Class = "field"    // its guard is needed to read and to write it
	Volatile Class = "volatile" // its guard is needed only to write it
	Ghost    Class = "ghost"    // the real runtime does not keep it, so it has no guard
)

// Field is one field of each object in a scope.
type Field struct {
	// Scope is t for declared threads, self for actors too, group, vm, or the name of a record.
	Scope, Name, Doc  string
	At                lex.Position
	Class             Class
	Initial, Min, Max *Formula
	// New, if set, has the field begin as a reference to a record of its own.
	New   *Action
	Guard Lock
	// Optional says that it is stored only in a program in which something reads it.
	Optional bool
}

// Path is the field's name with its scope.
func (f *Field) Path() string { return f.Scope + "." + f.Name }

// Definition names a formula.
type Definition struct {
	*Formula
	Doc string
	At  lex.Position
}

// Invariant is a promise. Its formula is nil only for progress, which the search judges.
type Invariant struct {
	spec.Invariant
	Formula *Formula
	At      lex.Position
	// Of is the record for each of whose objects it is judged. By default those are the declared
	// threads, and the actors too if it speaks of self.
	Of string
}

// Window is a span of steps in which two views of a thread disagree.
type Window struct {
	Name, Doc string
	At        lex.Position
	Open      *Formula
}

// Derive copies a protocol under another name, for edits to change.
func (p *Protocol) Derive(name spec.VM) *Protocol {
	q := *p
	q.Name, q.Changes, q.names = name, nil, nil
	q.Symbols, q.Locks, q.Records = slices.Clone(p.Symbols), slices.Clone(p.Locks), slices.Clone(p.Records)
	q.Fields, q.Invariants, q.Windows = slices.Clone(p.Fields), slices.Clone(p.Invariants), slices.Clone(p.Windows)
	q.Order, q.Mutations = slices.Clone(p.Order), slices.Clone(p.Mutations)
	q.Definitions, q.Fragments, q.Procedures = maps.Clone(p.Definitions), maps.Clone(p.Fragments), maps.Clone(p.Procedures)
	return &q
}

// Seal says that the protocol's definitions are final, so that what depends on them can be kept.
func (p *Protocol) Seal() { p.names = &sync.Map{} }

// Empty is a protocol with nothing in it.
func Empty(host *Host) *Protocol {
	return &Protocol{Host: host, Definitions: map[string]Definition{}, Fragments: map[string]*Fragment{}, Procedures: map[string]*Procedure{}}
}

// Field finds a field by its path. All the words for a thread share one set of fields.
func (p *Protocol) Field(path string) *Field {
	scope, name := SplitPath(path)
	return find(p.Fields, func(f *Field) bool {
		return f.Name == name && (f.Scope == scope || IsThreadWord(f.Scope) && IsThreadWord(scope))
	})
}

// Record finds a record by its name.
func (p *Protocol) Record(name string) *Record {
	return find(p.Records, func(r *Record) bool { return r.Name == name })
}

// Lock finds a lock's declaration.
func (p *Protocol) Lock(l Lock) *LockDeclaration {
	l = l.Declared()
	return find(p.Locks, func(d *LockDeclaration) bool { return d.Name == l })
}

// Invariant finds an invariant by its name.
func (p *Protocol) Invariant(name spec.InvariantName) *Invariant {
	return find(p.Invariants, func(inv *Invariant) bool { return inv.Name == name })
}

// Window finds a window by its name.
func (p *Protocol) Window(name string) *Window {
	return find(p.Windows, func(w *Window) bool { return w.Name == name })
}

func find[T any](items []T, is func(*T) bool) *T {
	for i := range items {
		if is(&items[i]) {
			return &items[i]
		}
	}
	return nil
}

// Scopes lists those in which the next name of a path may be declared, given the part before it.
func (p *Protocol) Scopes(owner string) []string {
	if owner == Group || owner == Global {
		return []string{owner}
	}
	scopes := []string{Subject}
	for _, r := range p.Records {
		scopes = append(scopes, r.Name)
	}
	return scopes
}

// Member is the name of an expression as a definition has it: a query keeps its parentheses.
func Member(e *spec.Expr) string {
	if e.Op == spec.Function {
		return e.Name + "()"
	}
	return e.Name
}

// IsConstant reports whether a word is a value.
func (p *Protocol) IsConstant(word string) bool {
	return spec.Value(word).Known() || slices.Contains(p.Symbols, spec.Value(word)) || p.IsKind(word)
}

// IsKind reports whether a word is a kind of thread or a record.
func (p *Protocol) IsKind(word string) bool {
	return slices.Contains(p.Host.Kinds, word) || p.Record(word) != nil
}

// Override is the name of the procedure that takes the place of another for one kind of object.
func Override(kind, procedure string) string { return kind + "-" + procedure }

// Overridden splits such a name again. The kind is empty for any other.
func (p *Protocol) Overridden(name string) (kind, procedure string) {
	if kind, procedure, found := strings.Cut(name, "-"); found && (p.IsKind(kind) || kind == Group) {
		return kind, procedure
	}
	return "", name
}

// Callees lists the procedures that a name may stand for, on any kind of object.
func (p *Protocol) Callees(name string) (procedures []*Procedure) {
	for _, other := range p.Order {
		if !strings.HasSuffix(other, name) {
			continue
		}
		if _, overridden := p.Overridden(other); other == name || overridden == name {
			procedures = append(procedures, p.Procedures[other])
		}
	}
	return procedures
}
