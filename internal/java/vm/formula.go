package vm

import (
	"slices"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/spec"
)

// formula is one that has been compiled.
type formula func(*Turn) Word

// MaxThreads bounds the threads of one program.
const MaxThreads = 64

// scope gives the names in a formula their meanings.
type scope struct {
	*Runtime
	in *procedure
	// t, if set, takes the place of the call's subject, and params are a fragment's.
	t      formula
	params map[string]int
}

func fixed(w Word) formula { return func(*Turn) Word { return w } }

// formula compiles one. An absent one is true.
func (s scope) formula(f *ir.Formula) formula {
	if f == nil {
		return fixed(True)
	}
	return s.term(f.Expr)
}

func (s scope) term(e *spec.Expr) formula {
	switch {
	case e.Op == spec.Literal:
		return fixed(s.Symbol(e.Value))
	case e.Op == spec.Name || e.Op == spec.Function && len(e.Args) == 0:
		return s.path(ir.Member(e))
	case e.Op == spec.Function:
		return s.function(ir.Function(e.Name), e.Args[0])
	}
	a, b := s.term(e.Args[0]), formula(nil)
	if last := len(e.Args) - 1; last > 0 {
		b = s.term(e.Args[last])
	}
	switch op := e.Op; op {
	case spec.Not:
		return func(x *Turn) Word { return Truth(a(x) != True) }
	case spec.And:
		return func(x *Turn) Word { return Truth(a(x) == True && b(x) == True) }
	case spec.Or:
		return func(x *Turn) Word { return Truth(a(x) == True || b(x) == True) }
	case spec.Equal, spec.NotEqual:
		return func(x *Turn) Word { return Truth(a(x) == b(x) == (op == spec.Equal)) }
	case spec.Choose:
		then := s.term(e.Args[1])
		return func(x *Turn) Word {
			if a(x) == True {
				return then(x)
			}
			return b(x)
		}
	default:
		return func(x *Turn) Word { return arithmetic(op, a(x), b(x)) }
	}
}

// arithmetic is [spec.Operator.Apply] for words.
func arithmetic(op spec.Operator, a, b Word) Word {
	x, xIsNumber := a.Int()
	y, yIsNumber := b.Int()
	switch op {
	case spec.Plus:
		return Number(x + y)
	case spec.Minus:
		return Number(x - y)
	}
	return Truth(xIsNumber && yIsNumber &&
		(op == spec.Less && x < y || op == spec.LessEqual && x <= y || op == spec.Greater && x > y || op == spec.GreaterEqual && x >= y))
}

func (s scope) path(path string) formula {
	owner, name := ir.SplitPath(path)
	if owner == "" {
		return s.word(name)
	}
	object, global := s.path(owner), owner == ir.Global || owner == ir.Group
	if d, defined := s.form.Definitions[path]; defined && global {
		return scope{Runtime: s.Runtime, in: s.in, t: s.t}.formula(d.Formula)
	}
	if d, defined := s.form.Definitions[ir.Subject+"."+name]; defined {
		return scope{Runtime: s.Runtime, in: s.in, t: object}.formula(d.Formula)
	}
	if budgets[name] != Plain {
		return fixed(True)
	}
	if i := s.global(path); i >= 0 {
		return func(x *Turn) Word { return x.Globals[i] }
	}
	i := s.Field(name)
	if i < 0 && name != ir.KindField {
		return fixed(None)
	}
	return func(x *Turn) Word {
		switch t := x.Look(object(x)); {
		case t == nil:
			return None
		case i < 0:
			return t.Kind
		default:
			return t.Fields[i]
		}
	}
}

func (r *Runtime) global(path string) int {
	return slices.IndexFunc(r.globals, func(f field) bool { return f.Path() == path })
}

func (s scope) word(word string) formula {
	if i, isParam := s.params[word]; isParam {
		return func(x *Turn) Word { return x.scratch[i] }
	}
	if d, defined := s.form.Definitions[word]; defined {
		return s.formula(d.Formula)
	}
	number, isNumber := map[string]int{"callers": MaxThreads, "userActors": 1, "carriers": 0}[word]
	switch {
	case word == ir.Subject && s.t != nil:
		return s.t
	case word == ir.Subject:
		return func(x *Turn) Word { return x.me.top().subject }
	case word == ir.Self:
		return func(x *Turn) Word { return x.self }
	case word == ir.Picked:
		return func(x *Turn) Word { return x.picked }
	case isNumber:
		return fixed(Number(number))
	case ir.IsObjectWord(word) || s.form.IsConstant(word):
		return fixed(s.Symbol(spec.Value(word)))
	}
	i := s.in.local(word)
	return func(x *Turn) Word { return x.me.top().locals[i] }
}

func (s scope) function(name ir.Function, arg *spec.Expr) formula {
	switch name {
	case ir.Sum:
		return s.sum(arg)
	case ir.Declared:
		// A virtual thread is a daemon from the start, and any other takes after the thread that makes it.
		if kind, depends := map[string]Word{"daemon": Virtual, "new": Platform}[arg.Name]; depends {
			own := s.path(ir.Subject + "." + ir.KindField)
			return func(x *Turn) Word { return Truth(own(x) == kind) }
		}
		return fixed(Truth(slices.Contains(s.use.Traits, arg.Name)))
	case ir.Holds:
		lock := s.lock(ir.Lock(arg.Name))
		return func(x *Turn) Word { return Truth(x.me.holds(lock(x))) }
	case ir.HoldsAny:
		lock := s.lock(ir.Lock(arg.Name))
		return func(x *Turn) Word {
			return Truth(slices.ContainsFunc(x.me.held, func(h hold) bool { return h.name == lock(x).name && !h.parted }))
		}
	case ir.Locked:
		lock := s.lock(ir.Lock(arg.Name))
		return func(x *Turn) Word { return Truth(x.holder(lock(x)) != None) }
	case ir.Omitted:
		return fixed(Truth(s.needs.Omits(spec.StepName(arg.Name))))
	case ir.Calls:
		return fixed(Truth(slices.Contains(s.use.Calls, arg.Name)))
	case ir.Claims, ir.Old, ir.Touched:
	}
	return fixed(False)
}

func (s scope) sum(arg *spec.Expr) formula {
	i := s.newScratch()
	s.t = func(x *Turn) Word { return x.scratch[i] }
	each := s.term(arg)
	return func(x *Turn) Word {
		sum := Number(0)
		for _, x.scratch[i] = range x.Threads() {
			if x.Look(x.scratch[i]).Kind != Actor {
				sum = arithmetic(spec.Plus, sum, each(x))
			}
		}
		return sum
	}
}

// newScratch reserves a word that lasts for one step.
func (r *Runtime) newScratch() int {
	r.scratch++
	return r.scratch - 1
}

func (s scope) lock(spelled ir.Lock) func(*Turn) lock {
	if !slices.Contains(s.locks, spelled.Declared()) {
		s.locks = append(s.locks, spelled.Declared())
	}
	name, owner := Word(slices.Index(s.locks, spelled.Declared())), fixed(None)
	if path, _ := spelled.Split(); path != "" {
		owner = s.path(path)
	}
	return func(x *Turn) lock { return lock{name, owner(x)} }
}
