// Package machine runs a compiled Java program on a protocol, one move at a time.
//
// A move is one step that other threads can notice, such as a volatile access or a call into the VM,
// followed by all the plain code up to the next such step. That loses no run unless the program has a
// data race. To find races, a state keeps the plain accesses of each thread's last move: the thread
// might not have made them yet, so one that conflicts with them is a race.
//
// Objects never change once a move is over. Equal ones are stored once, and a state is the list of
// their numbers. An object's place in that list depends on the thread and the instruction that made
// it, so it keeps its place for life, and runs that differ only in their order meet in one state.
package machine

import (
	"cmp"
	"strings"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/internal/java/code"
	"example.com/threadlife/internal/java/syntax"
	"example.com/threadlife/internal/java/vm"
)

// Options says what a machine keeps track of.
type Options struct {
	// Outputs makes what has been printed part of the state.
	Outputs bool
	// Unsliced makes a move of each step of the protocol.
	Unsliced bool
	// Slow is for watching a run. It makes a move of each line too, and keeps the locals that are dead.
	Slow bool
	// Ordered names the plain variables whose accesses are steps, as if they were volatile.
	Ordered []string
	Bounds
}

// Bounds keeps the states of a program finite.
type Bounds struct {
	// Objects bounds those that are alive at once, Values those that one assignment stores, and
	// Length the items of a collection and the prints of a run.
	Objects, Values, Length int
}

// Machine is a program on a protocol. It is not safe for concurrent use.
type Machine struct {
	Options
	program *code.Program
	runtime *vm.Runtime
	slicing
	// release is the JDK's, or 0 for a VM that is not HotSpot.
	release int
	// natives and calls have what each native method does, by its ID.
	natives     []native
	calls       []*vm.Call
	enter, exit *vm.Call
	// hook and daemon are the indexes of those fields of the protocol's, or -1.
	hook, daemon int
	ordered      map[string]bool
	values       map[*code.Instruction]*valuesSeen
	// These only save time.
	subtypes map[[2]*code.Class]bool
	literals map[*code.Instruction]value
	results  map[vm.Word]value

	store
	start State
	run   run
}

// New prepares a machine.
func New(program *code.Program, protocol *ir.Protocol, options Options) (*Machine, error) {
	m := &Machine{
		Options: options, program: program, release: cmp.Or(protocol.Like, protocol.Name).Release(),
		ordered: map[string]bool{}, values: map[*code.Instruction]*valuesSeen{},
		subtypes: map[[2]*code.Class]bool{}, literals: map[*code.Instruction]value{}, results: map[vm.Word]value{},
	}
	for _, name := range options.Ordered {
		m.ordered[name] = true
	}
	var err error
	if m.runtime, err = vm.New(protocol, m.use(protocol)); err != nil {
		return nil, err
	}
	m.bind()
	m.findForgotten()
	m.hook, m.daemon = m.runtime.Field("hook"), m.runtime.Field("daemon")
	m.store = newStore(program)
	m.run = run{Machine: m}
	m.run.turn = m.runtime.Begin(&m.run)
	m.start, err = m.run.boot()
	return m, err
}

// isCall reports whether a method stands for a procedure of the protocol.
func isCall(m *code.Method) bool {
	return m.Class.Library && m.Class.Name == "VM" && m.Has(syntax.Native)
}

// callName drops the underscore by which a procedure's name avoids Java's own.
func callName(m *code.Method) string { return strings.TrimSuffix(m.Name, "_") }

func (m *Machine) bind() {
	m.enter, m.exit = m.runtime.Call("monitorEnter"), m.runtime.Call("monitorExit")
	m.natives, m.calls = make([]native, len(m.program.Methods)), make([]*vm.Call, len(m.program.Methods))
	for _, method := range m.program.Methods {
		if isCall(method) {
			m.calls[method.ID] = m.runtime.Call(callName(method))
		} else if method.Has(syntax.Native) {
			m.natives[method.ID] = natives[method.String()]
		}
	}
}

// Start is the state in which main is about to be called.
func (m *Machine) Start() State { return m.start }

// Threads is a set of threads, with a bit for each.
type Threads uint64

// Causes is a set of the reasons for which a way can be taken.
type Causes uint8

// Only is the set of one cause.
func Only(c vm.Cause) Causes { return 1 << c }

// Has reports whether the set has a cause.
func (s Causes) Has(c vm.Cause) bool { return s&Only(c) != 0 }

// Ordinary has the causes that need no excuse, and AnyCause has all.
const (
	Ordinary Causes = 1<<vm.Plain | 1<<vm.Late
	AnyCause Causes = 1<<(vm.Fault+1) - 1
)

// Withheld has, for each cause, the threads that had a move which was not allowed.
type Withheld [vm.Fault + 1]Threads

// Expand visits the moves of some threads. A move is the visitor's only until it returns.
func (m *Machine) Expand(s State, threads Threads, allowed Causes, visit func(*Move)) Withheld {
	r := &m.run
	r.load(s)
	r.allowed, r.withheld = allowed, Withheld{}
	for _, ref := range r.movers {
		if threads&(1<<m.slots[ref].thread) == 0 || r.isPutOff(ref) {
			continue
		}
		for r.Choices = r.Choices[:0]; ; {
			if r.attempt(ref) {
				visit(&r.Move)
			}
			if !r.nextChoices() {
				break
			}
		}
	}
	return r.withheld
}

// Review is Expand for moves that are no part of the search itself, and so count towards no bound on values.
func (m *Machine) Review(s State, threads Threads, allowed Causes, visit func(*Move)) Withheld {
	m.run.testing = true
	defer func() { m.run.testing = false }()
	return m.Expand(s, threads, allowed, visit)
}
