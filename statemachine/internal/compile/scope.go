package compile

import (
	"maps"
	"slices"
	"strings"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/internal/flat"
)

// scope gives a formula's names their meanings.
type scope struct {
	*compiler
	t, self, w *object
	// walker is the path through a step that the formula stands on, or nil.
	walker *walker
	// params are those of the fragment or record in hand.
	params []string
	args   []*flat.Term
	old    bool
	depth  int
}

const maxDefinitionDepth = 32

// formula resolves a formula. An absent one is true.
func (s scope) formula(f *ir.Formula) *flat.Term {
	if f == nil {
		return flat.Always
	}
	return s.term(f.Expr)
}

func (s scope) formulas(list []*ir.Formula) (terms []*flat.Term) {
	for _, f := range list {
		terms = append(terms, s.formula(f))
	}
	return terms
}

// own resolves a formula that takes no step, and so may not read what another thread can change.
func (s scope) own(f *ir.Formula) *flat.Term {
	s.walker.readShared = false
	t := s.formula(f)
	if s.walker.readShared && !t.IsConstant() {
		flat.Refuse("%s must be known when the scenario is compiled, or depend only on locals; read the field in a step", f.Expr)
	}
	return t
}

func (s scope) term(e *spec.Expr) *flat.Term {
	s.spend()
	switch e.Op {
	case spec.Literal:
		return flat.Constant(e.Value)
	case spec.Name:
		return s.path(e.Name)
	case spec.Function:
		if len(e.Args) == 0 {
			return s.path(ir.Member(e))
		}
		return s.function(e.Name, e.Args[0])
	default:
		return s.operation(e)
	}
}

func (s scope) operation(e *spec.Expr) *flat.Term {
	var args [3]*flat.Term
	for i, arg := range e.Args {
		if i == 0 || e.Op != spec.And && e.Op != spec.Or && e.Op != spec.Choose {
			args[i] = s.term(arg)
			continue
		}
		// What cannot be reached need not make sense: t.x, where t is a lock, or is null.
		ifTrue := e.Op != spec.Or && i == 1
		if args[0].IsConstant() && args[0].IsTrue() != ifTrue {
			args[i] = flat.Never
			continue
		}
		outer := s.walker.beginBranch()
		args[i] = s.term(arg)
		s.walker.endBranch(outer, args[0], ifTrue)
	}
	return flat.Apply(e.Op, args[:len(e.Args)]...)
}

// path resolves a name such as found, t.started or vm.head.next.isLast().
func (s scope) path(path string) *flat.Term {
	owner, name := ir.SplitPath(path)
	if owner == "" {
		return s.word(name)
	}
	if o := s.named(owner); o != nil {
		return s.member(o, name)
	}
	reference, value := s.path(owner), flat.Constant(spec.None)
	if s.walker != nil && !reference.IsConstant() {
		s.walker.following = true
		defer func() { s.walker.following = false }()
	}
	for _, o := range s.referents(reference, name) {
		outer := s.walker.beginBranch()
		member := s.member(o, name)
		s.walker.endBranch(outer, is(reference, o), true)
		value = flat.Apply(spec.Choose, is(reference, o), member, value)
	}
	return value
}

func is(reference *flat.Term, o *object) *flat.Term {
	return flat.Apply(spec.Equal, reference, flat.Constant(o.Value))
}

// referents lists the objects that a reference may stand for, of those that have a member.
// A step breaks null-reference if it stands for none of them.
func (s scope) referents(reference *flat.Term, member string) (objects []*object) {
	valid := flat.Never
	for _, o := range s.objects {
		has := member == ir.KindField || o.fields[member].Term != nil || s.definition(o, member) != nil
		if has && !is(reference, o).IsFalse() {
			objects, valid = append(objects, o), flat.Or(valid, is(reference, o))
		}
	}
	if s.walker != nil {
		s.walker.noNull = flat.And(s.walker.noNull, valid)
	}
	return objects
}

// named is the object that a word always stands for, or nil if it is a reference to follow.
func (s scope) named(word string) (o *object) {
	switch word {
	case ir.Subject:
		o = s.t
	case ir.Self:
		o = s.self
	case ir.Picked:
		o = s.w
	case ir.Group, ir.Global:
		return s.byValue[ir.Reference(word)]
	default:
		return s.byValue[spec.Value(word)]
	}
	if o == nil {
		flat.Refuse("there is no %s here", word)
	}
	return o
}

func (s scope) word(word string) *flat.Term {
	if i := slices.Index(s.params, word); i >= 0 {
		return s.args[i]
	}
	if d, defined := s.Definitions[word]; defined {
		return s.defined(d.Formula)
	}
	if o := s.named(word); o != nil {
		return flat.Constant(o.Value)
	}
	switch {
	case s.variables[word] != nil:
		return s.current(s.variables[word])
	case s.Numbers[word] != "":
		return flat.Constant(s.Numbers[word])
	case s.IsConstant(word):
		return flat.Constant(spec.Value(word))
	case s.walker == nil:
		flat.Refuse("unknown name %s", word)
	}
	return s.walker.local(word)
}

// definition finds one that an object has.
func (s scope) definition(o *object, name string) *ir.Formula {
	if o.process != nil {
		return s.Definitions[ir.Subject+"."+name].Formula
	}
	return s.Definitions[o.Kind+"."+name].Formula
}

func (s scope) defined(f *ir.Formula) *flat.Term {
	if s.depth++; s.depth > maxDefinitionDepth {
		flat.Refuse("%q is defined by itself", f.Text)
	}
	s.params = nil
	return s.formula(f)
}

func (s scope) member(o *object, name string) *flat.Term {
	f := s.definition(o, name)
	if f == nil && o.fields[name].Term == nil && s.Record(o.Kind) == nil {
		f = s.Definitions[ir.Subject+"."+name].Formula // t may be an object that is no thread
	}
	if f != nil {
		if o.Kind != ir.Group && o.Kind != ir.Global || s.definition(o, name) == nil {
			s.t = o
		}
		return s.defined(f)
	}
	if name == ir.KindField {
		return flat.Constant(spec.Value(o.Kind))
	}
	field := s.field(o, name)
	if field.Cell == nil {
		return field.Term
	}
	if s.walker != nil {
		s.walker.readShared = true
		s.walker.access(o, field, false)
	}
	return s.current(field.Cell)
}

func (s scope) field(o *object, name string) field {
	switch {
	case o.fields[name].Term != nil:
	case strings.HasSuffix(name, "()"):
		flat.Refuse("the protocol does not define %s for %s", name, o.Name)
	default:
		flat.Refuse("%s has no field %s%s", o.Name, name, spec.Suggest(name, slices.Collect(maps.Keys(o.fields))))
	}
	return o.fields[name]
}

// current is a cell as the statements of the step so far have left it.
func (s scope) current(v *flat.Cell) *flat.Term {
	switch {
	case s.old:
		return &flat.Term{Op: spec.Name, Cell: v, Old: true}
	case s.walker != nil:
		return s.walker.current(v)
	}
	return flat.Read(v)
}

func (s scope) function(name string, arg *spec.Expr) *flat.Term {
	var holds bool
	switch ir.Function(name) {
	case ir.Old:
		s.old = true
		return s.term(arg)
	case ir.Sum:
		return s.sum(arg)
	case ir.Touched:
		if s.walker != nil {
			flat.Refuse("touched is for invariants")
		}
		return &flat.Term{Op: spec.Name, Touched: s.named(arg.Name).Object}
	case ir.Declared:
		holds = slices.Contains(s.Traits, arg.Name) || s.t != nil && slices.Contains(s.t.Traits, arg.Name)
	case ir.Holds:
		return s.holding(ir.Lock(arg.Name))
	case ir.HoldsAny:
		holds = s.holdingAny(ir.Lock(arg.Name))
	case ir.Locked:
		return s.locked(ir.Lock(arg.Name))
	case ir.Omitted:
		holds = s.Needs.Omits(spec.StepName(arg.Name))
	case ir.Calls:
		holds = slices.Contains(s.Made, arg.Name)
	case ir.Claims:
		holds = strings.Contains(s.Claimed, arg.Name)
	}
	return flat.Constant(spec.Bool(holds))
}

// sum adds over each declared thread t. Outside a step, self stands for each thread and actor.
func (s scope) sum(arg *spec.Expr) *flat.Term {
	everyone := s.walker == nil && s.SpeaksOf(ir.Of(arg), ir.Self)
	sum := flat.Constant(spec.Int(0))
	for _, t := range s.threads(everyone) {
		if s.t = t; everyone {
			s.self = t
		}
		sum = flat.Apply(spec.Plus, sum, s.term(arg))
	}
	return sum
}
