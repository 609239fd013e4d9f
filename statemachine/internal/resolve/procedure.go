package resolve

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
)

func (c *checker) fragment(f *ir.Fragment) {
	c.about("fragment "+f.Name, f.At)
	c.declare(f.Params, f.Locals)
	c.locals, c.inStep = append(slices.Clip(c.locals), ir.Result), true
	c.code(f.Code)
	c.WalkAll(f.Code, func(a *ir.Action) {
		if a.Verb == ir.Use && a.Callee == f.Name {
			c.fail("the fragment %s uses itself", f.Name)
		}
	})
}

func (c *checker) procedure(proc *ir.Procedure, named map[spec.StepName]*ir.Line) {
	c.about("operation "+proc.Name, proc.At)
	c.declare(proc.Params, proc.Locals)
	c.locals, c.inStep, c.proc = append(slices.Clip(c.locals), ir.Result), true, proc
	if proc.Optional != nil {
		c.reasons(proc.Optional)
	}
	// A fragment's locals are those of the procedure that uses it.
	for _, l := range proc.Lines {
		for _, w := range l.Ways {
			c.WalkAll(w.Code, func(a *ir.Action) {
				if f := c.Fragments[a.Callee]; a.Verb == ir.Use && f != nil {
					c.locals = set.Add(c.locals, f.Locals...)
				}
			})
		}
	}
	for i := range proc.Lines {
		l := &proc.Lines[i]
		if c.subject, c.at = "step "+string(l.Name), l.At; l.Name == "" {
			c.subject = "operation " + proc.Name
		}
		if l.Named() && (l.Name == "" || strings.ContainsAny(string(l.Name), " \t\r\n,;")) {
			c.fail("a step needs a name without spaces, commas or semicolons")
		} else if other := named[l.Name]; other != nil && l.Named() {
			c.twice(l, other)
		} else if l.Name != "" && c.Strict && proc.Place(l.Name) != i {
			c.twice(l, &proc.Lines[proc.Place(l.Name)])
		}
		if l.Named() {
			named[l.Name] = l
		}
		c.line(l)
	}
}

// twice reports two lines of one name, at the one that the user wrote.
func (c *checker) twice(l, other *ir.Line) {
	if l.BuiltIn || l.At.Line == 0 && c.Strict {
		defer c.within(other.At)()
	}
	c.fail("two steps have this name")
}

func (c *checker) line(l *ir.Line) {
	for _, slip := range l.Slips {
		c.slip("%s", slip)
	}
	c.formulas(l.Only, l.Await, l.Each)
	if l.Lock() != "" {
		c.lock(l.Lock())
	}
	if l.Releases != "" && c.Lock(l.Releases) != nil && !l.BuiltIn && !c.isTaken(l.Releases) {
		c.slip("no step takes the lock %s, so this releases nothing", l.Releases)
	}
	if l.Acquires != "" && (l.Releases != "" || slices.ContainsFunc(l.Ways, func(w ir.Way) bool { return w.Kind != ir.Or })) {
		c.fail("a step that takes a lock does nothing else")
	}
	for _, w := range l.Ways {
		c.formulas(w.Guard)
		if c.code(w.Code); w.Kind == ir.Or && w.Choice == "" {
			c.fail("Or needs a name for its choice")
		}
		if l.Kind == ir.Silent && c.Acts(w.Code) && l.At.Line == 0 {
			c.fail("a Jump may only set locals, go to a step or return")
		} else if l.Kind == ir.Silent && c.Acts(w.Code) {
			c.fail("then takes no step, so it may only set locals, go to a step, return or throw; give this a label")
		}
	}
	if l.Kind == ir.Call {
		c.call(l)
	}
	if l.Optional != nil {
		c.optional(l)
	}
}

func (c *checker) isTaken(lock ir.Lock) bool {
	return slices.ContainsFunc(c.Order, func(name string) bool {
		return slices.ContainsFunc(c.Procedures[name].Lines, func(l ir.Line) bool { return l.Acquires.Declared() == lock.Declared() })
	})
}

// callee lists the procedures that a name may stand for, and reports a name that stands for nothing.
func (c *checker) callee(name string) []*ir.Procedure {
	procedures := c.Callees(name)
	if procedures == nil && !slices.Contains(c.Host.Blocks, name) {
		known := slices.Clone(c.Host.Blocks)
		for _, other := range c.Order {
			_, overridden := c.Overridden(other)
			known = append(known, overridden)
		}
		c.fail("it calls the unknown operation %q%s", name, spec.Suggest(name, known))
	}
	return procedures
}

func (c *checker) call(l *ir.Line) {
	c.formulas(l.Args...)
	callees := c.callee(l.Callee)
	if l.At.Line != 0 && !l.BuiltIn && callees != nil && !slices.ContainsFunc(callees, func(p *ir.Procedure) bool { return len(p.Params) == len(l.Args) }) {
		c.slip("%s is declared as %[1]s(%s)", l.Callee, strings.Join(callees[0].Params, ", "))
	}
	switch {
	case l.At.Line == 0 && l.On != "" && l.On != ir.Self && l.On != ir.Group:
		c.fail("On takes self or group, not %q", l.On)
	case strings.Contains(l.On, "."):
		c.fail("a call takes no step, so it cannot read %s; read that into a local first", l.On)
	case l.On != "":
		c.word(l.On)
	}
	if strings.Contains(l.Into, ".") && c.Strict {
		c.fail("a call takes no step, so it cannot store %s; keep its result in a local", l.Into)
	} else if l.Into != "" {
		c.target(l.Into)
	}
	if l.Catch != "" {
		c.label(l.Catch)
	}
}

func (c *checker) optional(l *ir.Line) {
	c.reasons(l.Optional)
	onlyStores := l.Kind == ir.Step && l.Lock() == "" && l.Await == nil
	for _, w := range l.Ways {
		c.WalkAll(w.Code, func(a *ir.Action) {
			_, field := a.Stores()
			onlyStores = onlyStores && (field != "" || a.Verb == ir.If || a.Verb == ir.Use)
		})
	}
	if len(l.Optional.For) == 0 && !onlyStores && l.Kind != ir.Label {
		c.fail("%s does more than store fields, so say what it is optional for", l.Name)
	}
}

func (c *checker) reasons(o *ir.Optional) {
	defer c.within(o.At)()
	for _, reason := range o.For {
		if name := strings.TrimPrefix(reason, ir.Group+"."); c.Field(reason) == nil && !slices.Contains(c.Host.Traits, reason) && o.At.Line != 0 {
			c.callee(name)
		}
	}
}

func (c *checker) label(name spec.StepName) {
	if c.proc == nil {
		c.fail("a fragment has no steps to go to")
		return
	}
	if c.proc.Place(name) < 0 {
		var known []spec.StepName
		for _, l := range c.proc.Lines {
			known = append(known, l.Name)
		}
		c.fail("it jumps to %q, which is no step of this operation%s", name, spec.Suggest(name, known))
	}
}

func (c *checker) code(code []ir.Action) {
	for i := range code {
		restore := c.within(code[i].At)
		if i > 0 && code[i-1].Leaves() {
			c.slip("nothing can run after goto, return or throw")
		}
		c.action(&code[i])
		restore()
	}
}

func (c *checker) action(a *ir.Action) {
	switch a.Verb {
	case ir.Assign:
		before := len(c.errors)
		if c.target(a.Name); len(c.errors) == before {
			c.required(a.Value)
		}
	case ir.New:
		c.target(a.Name)
		c.construct(a)
	case ir.If:
		c.required(a.Value)
		c.code(a.Then)
		c.code(a.Else)
	case ir.Use:
		c.use(a)
	case ir.Goto:
		c.label(spec.StepName(a.Name))
	case ir.Return, ir.Throw:
		c.formulas(a.Value)
	case ir.Touch:
		if a.At.Line == 0 && !ir.IsThreadWord(a.Name) {
			c.fail("touch takes t, self or w, not %q", a.Name)
		} else {
			c.path(a.Name)
		}
	case ir.Halt:
	}
}

func (c *checker) use(a *ir.Action) {
	c.formulas(a.Args...)
	switch f := c.Fragments[a.Callee]; {
	case f == nil:
		_, op := ir.SplitPath(a.Callee)
		hint := spec.Suggest(a.Callee, slices.Collect(maps.Keys(c.Fragments)))
		if c.Procedures[op] != nil {
			hint = "; to run the procedure, write call before it"
		}
		c.fail("unknown fragment %s%s", a.Callee, hint)
	case len(a.Args) != len(f.Params):
		c.fail("%s is declared as %[1]s(%s)", f.Name, strings.Join(f.Params, ", "))
	}
}

func (c *checker) construct(a *ir.Action) {
	c.formulas(a.Args...)
	if r := c.record(a.Callee); r != nil && len(a.Args) != len(r.Params) {
		c.fail("%s is declared as %[1]s(%s)", r.Name, strings.Join(r.Params, ", "))
	}
}

// target checks what an assignment stores to.
func (c *checker) target(path string) {
	switch owner, name := ir.SplitPath(path); {
	case owner != "":
		before := len(c.errors)
		if c.path(owner); len(c.errors) == before && !c.hasMember(owner, name, false) {
			c.fail("%w", c.UnknownField(path))
		}
	case c.isReserved(name) || slices.Contains(c.constants, name):
		c.fail("%s cannot be assigned", name)
	case !slices.Contains(c.locals, name):
		c.fail("%s is no local%s", name, cmp.Or(c.fieldNamed(name), spec.Suggest(name, c.locals), "; declare it with local "+name))
	case c.proc != nil && slices.Contains(c.proc.Undeclared, name) && c.fieldNamed(name) != "":
		c.slip("%s is a local, which no other thread can see%s", name, c.fieldNamed(name))
	}
}
