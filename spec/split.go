package spec

import (
	"slices"
	"strconv"

	"example.com/threadlife/internal/lex"
)

// splitter checks one block, and rewrites it so that each statement is one step.
type splitter struct {
	*scenarioParser
	block     *Block
	registers []string

	// Of the statement in hand:
	at          lex.Position
	text        string
	temporaries int
}

func (s *splitter) claimRegisters() {
	s.block.Walk(func(st *Statement) {
		if st.Kind != Assign || s.Variable(st.Dest) != nil || slices.Contains(s.registers, st.Dest) {
			return
		}
		s.at.Line, s.at.Column = st.Line, st.Column
		if reserved(st.Dest) || s.declared[st.Dest] {
			lex.Fail(s.at, "%q already has a meaning, and cannot be assigned", st.Dest)
		}
		if slices.Contains(s.Registers, st.Dest) {
			lex.Fail(s.at, "two blocks assign the register %s; rename one, or declare it with var", st.Dest)
		}
		s.registers = append(s.registers, st.Dest)
		s.Registers = append(s.Registers, st.Dest)
	})
}

func (s *splitter) split(b Block) (out Block) {
	for _, st := range b {
		s.at.Line, s.at.Column, s.text, s.temporaries = st.Line, st.Column, st.Text, 0
		switch st.Kind {
		case Invoke:
			if st.Expr != nil {
				st.Call, st.Expr = s.checkedCall(st.Expr), nil
			}
		case Assign:
			s.assignment(&st, &out)
		case If:
			st.Expr = s.oneAccess(s.condition(st.Expr), &out)
		case While:
			st.Expr = s.oneAccess(s.condition(st.Expr), &st.Before)
		case Synchronized:
			st.Call, st.Expr = Call{Op: OpMonitorEnter, Target: st.Expr.String()}, nil
			s.checkSubject(s.at, st.Call, aMonitor)
		case Throw:
		}
		st.Body, st.Else = s.split(st.Body), s.split(st.Else)
		out = append(out, st)
	}
	return out
}

func (s *splitter) condition(e *Expr) *Expr {
	if e = s.checked(e); !s.mayBe(e, True) {
		lex.Fail(s.at, "the condition %s is not a boolean", e)
	}
	return e
}

func (s *splitter) assignment(st *Statement, out *Block) {
	e, v := s.checked(st.Expr), s.Variable(st.Dest)
	switch {
	case v == nil && e.Op == Query:
		st.Kind, st.Call, st.Expr = Invoke, e.Call, nil
	case v == nil:
		st.Expr = s.oneAccess(e, out)
	case !s.mayBe(e, v.Initial):
		lex.Fail(s.at, "the variable %s begins as %s, and cannot hold %s", v.Name, v.Initial, e)
	default:
		// A register may turn out to hold anything, and a variable keeps its type.
		_, number := v.Initial.Int()
		switch st.Expr = s.noAccess(e, out); {
		case st.Expr.Op != Name:
		case number:
			st.Expr = &Expr{Op: Byte, Args: []*Expr{st.Expr}}
		default:
			st.Expr = &Expr{Op: Equal, Args: []*Expr{st.Expr, {Value: True}}}
		}
	}
}

// checked resolves the names and calls of an expression. A call becomes a Query for now.
func (s *splitter) checked(e *Expr) *Expr {
	switch e.Op {
	case Choose:
		lex.Fail(s.at, "a scenario has no ?: operator")
	case Literal:
		if n, _ := e.Value.Int(); n < 0 || n > 255 {
			lex.Fail(e.at, "%s is not a number from 0 to 255", e)
		}
	case Function:
		return &Expr{Op: Query, Call: s.checkedCall(e)}
	case Name:
		switch {
		case s.isValue(e.Name):
			return &Expr{Value: Value(e.Name)}
		case s.Variable(e.Name) != nil || slices.Contains(s.registers, e.Name) || s.isReference(e.Name):
		case slices.Contains(s.Registers, e.Name):
			lex.Fail(e.at, "%s is another block's register; declare it with var to share it", e.Name)
		default:
			s.failUnknown(e)
		}
	}
	for i, arg := range e.Args {
		e.Args[i] = s.checked(arg)
	}
	if e.Op == Plus || e.Op == Minus {
		return &Expr{Op: Byte, Args: []*Expr{e}}
	}
	return e
}

// checkedCall resolves a call. A protocol's own may be given the block's registers.
func (s *splitter) checkedCall(e *Expr) Call {
	c := s.call(e, s.Vocabulary.Calls)
	if _, known := spoken(c.Op); !known {
		s.checkArguments(e.Args, s.registers)
	}
	return c
}

// mayBe reports whether e may have the type, boolean or number, of the sample.
func (s *splitter) mayBe(e *Expr, sample Value) bool {
	own := True
	switch e.Op {
	case Literal:
		own = e.Value
	case Query:
		sig, known := spoken(e.Call.Op)
		if own = sig.yields; !known {
			own = sample
		}
	case Byte:
		own = "0"
	case Name:
		if own = sample; s.Variable(e.Name) != nil {
			own = s.Variable(e.Name).Initial
		}
	}
	if _, number := sample.Int(); number {
		_, alike := own.Int()
		return alike
	}
	return own == True || own == False
}

// oneAccess returns an expression that reads at most one variable, and emits what must come first.
func (s *splitter) oneAccess(e *Expr, out *Block) *Expr {
	if calls, reads := s.accesses(e); calls == 0 && reads <= 1 {
		return e
	}
	return s.noAccess(e, out)
}

func (s *splitter) accesses(e *Expr) (calls, reads int) {
	e.Walk(func(e *Expr) {
		if e.Op == Query {
			calls++
		} else if e.Op == Name && s.Variable(e.Name) != nil {
			reads++
		}
	})
	return calls, reads
}

// noAccess emits the calls and reads of e in Java's order, and returns what is left of it.
func (s *splitter) noAccess(e *Expr, out *Block) *Expr {
	if e.Op == Query {
		return s.emit(out, Statement{Kind: Invoke, Dest: s.temporary(), Call: e.Call})
	}
	if e.Op == Name && s.Variable(e.Name) != nil {
		return s.emit(out, Statement{Kind: Assign, Dest: s.temporary(), Expr: e})
	}
	for i, arg := range e.Args {
		if i == 0 || e.Op != And && e.Op != Or {
			e.Args[i] = s.noAccess(arg, out)
			continue
		}
		// The right side of && and || runs only if the left does not decide.
		undecided := Statement{Kind: If, Expr: e.Args[0]}
		if e.Op == Or {
			undecided.Expr = &Expr{Op: Not, Args: e.Args[:1:1]}
		}
		if e.Args[1] = s.noAccess(arg, &undecided.Body); len(undecided.Body) > 0 {
			s.emit(out, undecided)
		}
	}
	return e
}

func (s *splitter) temporary() string {
	s.temporaries++
	return "$" + strconv.Itoa(s.temporaries)
}

func (s *splitter) emit(out *Block, st Statement) *Expr {
	st.Line, st.Column, st.Text = s.at.Line, s.at.Column, s.text
	*out = append(*out, st)
	return &Expr{Op: Name, Name: st.Dest}
}

// checkPlacement holds new and destroyJavaVM to places where they run at most once, and checks the
// calls that depend on them.
func (s *splitter) checkPlacement() {
	owner := slices.IndexFunc(s.Threads, func(t *Thread) bool { return &t.Body == s.block })
	s.block.Walk(func(st *Statement) {
		s.at.Line, s.at.Column = st.Line, st.Column
		top := -1
		for i := range *s.block {
			if st == &(*s.block)[i] && owner >= 0 {
				top = i
			}
		}
		switch t := s.Thread(st.Call.Target); st.Call.Op {
		case OpDestroyJavaVM:
			if top != len(*s.block)-1 || s.Threads[owner].Kind != Actor || st.Dest != "" || s.destroyed {
				lex.Fail(s.at, "destroyJavaVM() ends the run: it stands once, alone, as the last statement of an actor")
			}
			s.destroyed = true
		case OpSystemExit, OpRuntimeHalt:
			if status, _ := st.Call.Arg.Int(); status < 0 || status > 255 || st.Dest != "" {
				lex.Fail(s.at, "%s takes a status from 0 to 255, and never returns, so it has no result", st.Call)
			}
		case OpInterrupt:
			// The JVM joins its hooks on a new thread, which the actor's name does not reach.
			if t.Destroys() && slices.ContainsFunc(s.Threads, func(t *Thread) bool { return t.Hook || t.Added }) {
				lex.Fail(s.at, "%s runs the shutdown hooks, and cannot be interrupted", t.Name)
			}
		case OpNew:
			if t == nil || t.Kind != Platform || t.Hook || t.Daemon {
				lex.Fail(s.at, "new needs a name declared by a plain \"thread\", and %q is not one", st.Call.Target)
			}
			if top < 0 || t.Deferred || s.Threads[owner] == t {
				lex.Fail(s.at, "new %s stands once, at the top level of another thread or actor", t.Name)
			}
			t.Deferred = true
		}
	})
}
