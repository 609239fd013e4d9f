package statemachine

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/threadlife/spec"
)

// entity is what a formula's prefix can stand for: a thread, an actor, a lock, the group or the VM.
type entity struct {
	name   string
	thread *spec.Thread
	// cells has the entity's fields and locks. An actor's "t." fields are constants.
	cells map[string]*term
}

// value is how a field holds the entity. No word of the vocabulary begins with @.
func (e *entity) value() spec.Value {
	if spec.Value(e.name) == spec.Group {
		return spec.Group
	}
	return spec.Value("@" + e.name)
}

var declarations = map[string]func(*spec.Scenario, *spec.Thread) bool{
	"daemon":         func(_ *spec.Scenario, t *spec.Thread) bool { return t.Daemon },
	"jvmti":          func(_ *spec.Scenario, t *spec.Thread) bool { return t.ViaJVMTI },
	"hook":           func(_ *spec.Scenario, t *spec.Thread) bool { return t.Hook },
	"service":        func(_ *spec.Scenario, t *spec.Thread) bool { return t.Service },
	"new":            func(_ *spec.Scenario, t *spec.Thread) bool { return t.Deferred },
	"createFault":    func(_ *spec.Scenario, t *spec.Thread) bool { return t.CreateFault },
	"attachFault":    func(_ *spec.Scenario, t *spec.Thread) bool { return t.AttachFault },
	"spuriousFault":  func(_ *spec.Scenario, t *spec.Thread) bool { return t.SpuriousFault },
	"handler":        func(_ *spec.Scenario, t *spec.Thread) bool { return t.Handler != nil },
	"groupHandler":   func(s *spec.Scenario, _ *spec.Thread) bool { return s.GroupHandler != nil },
	"defaultHandler": func(s *spec.Scenario, _ *spec.Thread) bool { return s.DefaultHandler != nil },
}

// compileError unwinds the compiler; recoverError turns it back into an error.
type compileError struct{ error }

func refuse(format string, args ...any) { panic(compileError{fmt.Errorf(format, args...)}) }

func recoverError(err *error, context func() string) {
	switch caught := recover().(type) {
	case nil:
	case compileError:
		*err = fmt.Errorf("%s: %w", context(), caught.error)
	default:
		panic(caught)
	}
}

// scope gives a formula's names their meanings.
type scope struct {
	*Machine
	t, self, w *entity
	// walk is the path through an operation that the formula stands on, or nil.
	walk *walk
	// block says that names are the scenario's.
	block bool
	old   bool
	depth int
}

func (s scope) formula(f spec.Formula) *term {
	e, err := parseFormula(f)
	if err != nil {
		refuse("%w", err)
	}
	if s.depth++; s.depth > 32 {
		refuse("%q is defined by itself", f)
	}
	s.block = false
	return s.term(e)
}

// known computes a formula that may not depend on the state.
func (s scope) known(e *spec.Expr) spec.Value {
	t := s.term(e)
	if !t.isConstant() {
		refuse("%s must be known when the scenario is compiled", e)
	}
	return t.value
}

func (s scope) term(e *spec.Expr) *term {
	switch {
	case e == nil:
		return always
	case e.Op == spec.Literal:
		return constant(e.Value)
	case e.Op == spec.Query:
		s.t, s.block = s.entities[e.Call.Target], false
		prefix := "t."
		if e.Call.Op == spec.OpActiveCount {
			prefix = "group."
		}
		return s.term(&spec.Expr{Op: spec.Function, Name: prefix + string(e.Call.Op)})
	case e.Op == spec.Name && s.block:
		return s.scenarioName(e.Name)
	case e.Op == spec.Name || e.Op == spec.Function:
		return s.protocolName(e)
	}
	var args [3]*term
	for i, arg := range e.Args {
		// What cannot be reached need not make sense: t.x, where t is a lock.
		if i > 0 && args[0].isConstant() && skips(e.Op, i, args[0].isTrue()) {
			args[i] = never
			continue
		}
		args[i] = s.term(arg)
	}
	return apply(e.Op, args[:len(e.Args)]...)
}

func skips(op spec.Operator, arg int, first bool) bool {
	return op == spec.And && !first || op == spec.Or && first || op == spec.Choose && first == (arg == 2)
}

func (s scope) scenarioName(name string) *term {
	if spec.IsTemporary(name) {
		return s.walk.local(name)
	}
	if v := s.named[name]; v != nil {
		return s.current(read(v))
	}
	owner, short, _ := strings.Cut(name, ".")
	if s.t, s.block = s.entities[owner], false; s.t.thread != nil {
		owner = "t"
	}
	return s.term(&spec.Expr{Op: spec.Name, Name: owner + "." + short})
}

func (s scope) protocolName(e *spec.Expr) *term {
	prefix, short, dotted := strings.Cut(e.Name, ".")
	if f, defined := s.protocol.macro(e); defined {
		if dotted && isThreadScope(prefix) {
			s.t = s.entity(prefix)
		}
		return s.formula(f)
	}
	switch {
	case e.Op == spec.Function && len(e.Args) == 1:
		return s.function(e.Name, e.Args[0])
	case e.Op == spec.Function:
		refuse("the protocol does not define %s", e)
	case short == "kind" && s.entity(prefix).thread != nil:
		return constant(spec.Value(s.entity(prefix).thread.Kind))
	case dotted:
		return s.current(s.cell(e.Name))
	case isScope(prefix):
		return constant(s.entity(prefix).value())
	case prefix == "callers":
		return constant(spec.Int(len(s.scenario.Threads)))
	case prefix == "userActors":
		others := func(t *spec.Thread) bool { return t.Kind != spec.Actor || t.Daemon }
		return constant(spec.Int(len(slices.DeleteFunc(slices.Clone(s.scenario.Threads), others))))
	case s.protocol.isConstant(prefix):
		return constant(spec.Value(prefix))
	case s.walk == nil:
		refuse("unknown name %s", prefix)
	case prefix == "arg":
		return constant(s.walk.top().arg)
	}
	return s.walk.local(prefix)
}

func (s scope) function(name string, arg *spec.Expr) *term {
	switch name {
	case "old":
		s.old = true
		return s.term(arg)
	case "sum":
		sum := constant(spec.Int(0))
		for _, t := range s.threads() {
			s.t = t
			sum = apply(spec.Plus, sum, s.term(arg))
		}
		return sum
	case "declared":
		t := &spec.Thread{}
		if s.t != nil && s.t.thread != nil {
			t = s.t.thread
		}
		return constant(spec.Bool(declarations[arg.Name](s.scenario, t)))
	case "calls":
		return constant(spec.Bool(slices.Contains(s.called, spec.Op(arg.Name))))
	case "claims":
		return constant(spec.Bool(slices.ContainsFunc(s.scenario.Claims, func(c spec.Claim) bool {
			return strings.Contains(c.Text, arg.Name)
		})))
	case "holds":
		return constant(spec.Bool(s.walk != nil && s.walk.holds(s.lock(Lock(arg.Name)))))
	}
	if s.walk != nil {
		refuse("touched is for invariants")
	}
	return &term{op: spec.Name, touched: s.entity(arg.Name)}
}

func (s scope) entity(prefix string) *entity {
	e := s.entities[prefix]
	switch prefix {
	case "t":
		e = s.t
	case "self":
		e = s.self
	case "w":
		e = s.w
	}
	if e == nil {
		refuse("there is no %s here", prefix)
	}
	return e
}

func (s scope) cell(name string) *term {
	prefix, short, _ := strings.Cut(name, ".")
	e := s.entity(prefix)
	if e.cells[short] == nil {
		refuse("%s has no field %s%s", e.name, short, spec.Suggest(short, slices.Collect(maps.Keys(e.cells))))
	}
	return e.cells[short]
}

// current is a cell as the statements of the step so far have left it.
func (s scope) current(cell *term) *term {
	switch {
	case cell.v != nil && s.old:
		return &term{op: spec.Name, v: cell.v, old: true}
	case cell.v != nil && s.walk != nil:
		return s.walk.current(cell.v)
	}
	return cell
}

// lock finds a lock's cell, which says only whether it is held. Who holds it is part of that
// thread's position, so no cell tells two identical threads apart.
func (s scope) lock(lock Lock) *variable {
	owner, name := s.entities["vm"], string(lock)
	prefix, short, dotted := strings.Cut(name, ".")
	if dotted {
		owner, name = s.entity(prefix), s.entity(prefix).name+"."+short
	} else {
		short = prefix
	}
	if owner.cells[short] == nil {
		owner.cells[short] = read(s.newVariable(name, lockRole, owner, spec.False))
	}
	return owner.cells[short].v
}
