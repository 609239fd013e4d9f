package spec

import (
	"slices"
	"strings"
)

// Scenario is a small program and what is claimed of it. docs/scenarios.md defines the language.
type Scenario struct {
	Name        string
	Description string
	// Source is the text that the scenario was parsed from, and File is where that stood.
	Source, File string
	VMs          []VM
	// Threads has the threads and the actors, as declared.
	Threads   []*Thread
	Variables []Variable
	Locks     []string
	Objects   []Object
	// Registers lists the names that blocks assign and nothing declares.
	Registers []string
	// GroupHandler and DefaultHandler are nil unless declared.
	GroupHandler, DefaultHandler *Block
	Claims                       []Claim
	// Carriers is the most virtual threads that can be mounted at once, or 0 for no limit.
	Carriers int
	// Vocabulary is what the scenario was parsed with.
	Vocabulary Vocabulary
}

// Kind says how a [Thread] comes to run.
type Kind string

// The kinds of thread.
const (
	Platform Kind = "platform" // NEW until started
	Virtual  Kind = "virtual"
	Attached Kind = "attached" // a native thread that attaches, runs its block and detaches
	Actor    Kind = "actor"    // already running, outside the group
)

// Thread is a declared thread or actor.
type Thread struct {
	Name string
	// Line is where it is declared.
	Line   int
	Kind   Kind
	Daemon bool
	// ViaJVMTI lets others call an attaching thread as soon as any route could return it.
	ViaJVMTI bool
	// Hook marks a shutdown hook, and Service a daemon that the VM attaches before any actor runs.
	Hook, Service bool
	// Deferred marks a thread that a new statement constructs.
	Deferred bool
	// The faults that may each happen once.
	CreateFault, AttachFault, SpuriousFault, ContendFault bool
	// Added marks a thread that some block adds or removes as a shutdown hook.
	Added bool
	// Joined marks an actor that is joined, or asked whether it is alive. Only such an actor is seen to end.
	Joined bool

	Body Block
	// Handler is the thread's own handler of uncaught exceptions, or nil.
	Handler *Block
}

// Hidden reports whether others must wait before they can call the thread.
func (t *Thread) Hidden() bool { return t.Kind == Attached || t.Deferred }

// Destroys reports whether the block ends in destroyJavaVM.
func (t *Thread) Destroys() bool {
	return len(t.Body) > 0 && t.Body[len(t.Body)-1].Call.Op == OpDestroyJavaVM
}

// Variable is a volatile boolean or a volatile integer from 0 to 255.
type Variable struct {
	Name    string
	Initial Value
}

// Block is a list of statements, each of which makes at most one call or one access to a variable.
// The parser splits anything larger, and passes values on in temporaries: see [IsTemporary].
type Block []Statement

// IsTemporary reports whether a name was made by the parser. Each run of a block has its own.
func IsTemporary(name string) bool { return strings.HasPrefix(name, "$") }

// StatementKind says which fields of a [Statement] count.
type StatementKind int

// The kinds of statement.
const (
	Invoke       StatementKind = iota // [Dest =] Call
	Assign                            // Dest = Expr
	If                                // if (Expr) Body else Else
	While                             // loop { Before; if (!Expr) break; Body }
	Synchronized                      // synchronized (Call.Target) Body
	Throw
)

// Statement is one statement of a [Block].
type Statement struct {
	Kind StatementKind
	// Line and Column are where it begins.
	Line, Column int
	// Text is the statement as written, without its blocks. The parts of a split statement share it.
	Text               string
	Dest               string
	Call               Call
	Expr               *Expr
	Before, Body, Else Block
	// Tried marks a call after the word try, whose author knows that it may throw. It runs like any other.
	Tried bool
}

// Walk visits every statement of the block, nested ones included, in order.
func (b Block) Walk(visit func(*Statement)) {
	for i := range b {
		b[i].Before.Walk(visit)
		visit(&b[i])
		b[i].Body.Walk(visit)
		b[i].Else.Walk(visit)
	}
}

// ClaimKind is the first word of a claim.
type ClaimKind string

// Possible, Never and Always speak of final states; Reachable and Invariably of all states.
const (
	Possible   ClaimKind = "possible"
	Never      ClaimKind = "never"
	Always     ClaimKind = "always"
	Reachable  ClaimKind = "reachable"
	Invariably ClaimKind = "invariant"
	Violates   ClaimKind = "violates"
)

// Claim is something that a scenario says of its own runs.
type Claim struct {
	Kind ClaimKind
	Text string
	Line int
	// Expr is nil, and Invariant is set, for [Violates].
	Expr      *Expr
	Invariant InvariantName
	// At and Where narrow a [Violates] claim to one way of breaking its invariant. At has steps by
	// thread: the one that breaks it, or those at which the threads of a hang stand. Where describes
	// the state of a hang, or the final state for an invariant that is judged at rest. Both may be nil.
	At    map[string][]StepName
	Where *Expr
	// VMs is empty if the claim is made for every VM.
	VMs []VM
}

// OnFinalStates reports whether the claim is about how runs end.
func (c Claim) OnFinalStates() bool { return c.Kind == Possible || c.Kind == Never || c.Kind == Always }

// ClaimsOn lists the claims that are made for a VM.
func (s *Scenario) ClaimsOn(vm VM) []Claim {
	return slices.DeleteFunc(slices.Clone(s.Claims), func(c Claim) bool {
		return len(c.VMs) > 0 && !slices.Contains(c.VMs, vm)
	})
}

// Thread returns the thread or actor of that name, or nil.
func (s *Scenario) Thread(name string) *Thread {
	if i := slices.IndexFunc(s.Threads, func(t *Thread) bool { return t.Name == name }); i >= 0 {
		return s.Threads[i]
	}
	return nil
}

// Variable returns the variable of that name, or nil.
func (s *Scenario) Variable(name string) *Variable {
	if i := slices.IndexFunc(s.Variables, func(v Variable) bool { return v.Name == name }); i >= 0 {
		return &s.Variables[i]
	}
	return nil
}

// Walk visits every statement of every block.
func (s *Scenario) Walk(visit func(*Statement)) {
	for _, b := range s.blocks() {
		b.Walk(visit)
	}
}

func (s *Scenario) blocks() []*Block {
	blocks := []*Block{}
	for _, t := range s.Threads {
		blocks = append(blocks, &t.Body, t.Handler)
	}
	blocks = append(blocks, s.GroupHandler, s.DefaultHandler)
	return slices.DeleteFunc(blocks, func(b *Block) bool { return b == nil })
}

// Calls reports whether any block makes one of the calls.
func (s *Scenario) Calls(ops ...Op) (found bool) {
	s.Walk(func(st *Statement) { found = found || st.Kind == Invoke && slices.Contains(ops, st.Call.Op) })
	return found
}

// MayExit reports whether any block makes a call that ends the VM.
func (s *Scenario) MayExit() bool { return s.Calls(OpDestroyJavaVM, OpSystemExit, OpRuntimeHalt) }
