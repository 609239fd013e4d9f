package resolve

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/spec"
)

func (c *checker) required(f *ir.Formula) {
	if f == nil {
		c.fail("a formula is missing")
	}
	c.formulas(f)
}

func (c *checker) formulas(list ...*ir.Formula) {
	for _, f := range list {
		if f != nil && f.Err != nil {
			c.fail("%w", f.Err)
		} else if f != nil {
			c.expr(f, f.Expr)
		}
	}
}

func (c *checker) expr(f *ir.Formula, e *spec.Expr) {
	defer c.within(f.Places[e])()
	switch {
	case e.Op == spec.Name || e.Op == spec.Function && len(e.Args) == 0:
		c.path(ir.Member(e))
	case e.Op == spec.Function:
		c.function(f, e)
	default:
		for _, arg := range e.Args {
			c.expr(f, arg)
		}
	}
}

var functions = []ir.Function{ir.Old, ir.Sum, ir.Touched, ir.Declared, ir.Holds, ir.HoldsAny, ir.Locked, ir.Omitted, ir.Calls, ir.Claims}

func (c *checker) function(f *ir.Formula, e *spec.Expr) {
	name, arg := ir.Function(e.Name), e.Args[0]
	if len(e.Args) != 1 || !slices.Contains(functions, name) {
		c.fail("unknown function %s%s", e, spec.Suggest(name, functions))
		return
	}
	if c.Strict && (name == ir.Old || name == ir.Touched) && !c.inInvariant {
		c.fail("%s is for invariants", name)
	}
	switch name {
	case ir.Old, ir.Sum:
		c.expr(f, arg)
	case ir.Touched:
		if !ir.IsThreadWord(arg.Name) {
			c.fail("touched takes t or self, not %s", arg)
		}
	case ir.Declared:
		if !slices.Contains(c.Host.Traits, arg.Name) {
			c.fail("declared takes one of %s%s", strings.Join(c.Host.Traits, ", "), spec.Suggest(arg.Name, c.Host.Traits))
		}
	case ir.Holds, ir.HoldsAny:
		if c.lock(ir.Lock(arg.Name)); !c.inStep {
			c.slip("%s is for steps: here no thread is running, so it is always false", name)
		}
	case ir.Locked:
		if c.lock(ir.Lock(arg.Name)); !c.inStep {
			c.fail("locked is for steps")
		}
	case ir.Omitted:
		if !slices.ContainsFunc(c.Order, func(name string) bool { return c.Procedures[name].Place(spec.StepName(arg.Name)) >= 0 }) && c.Strict {
			c.fail("no step is named %s", arg)
		}
	case ir.Calls, ir.Claims:
	}
}

// path checks a name, a field or a query, which may be reached through references.
func (c *checker) path(path string) {
	owner, name := ir.SplitPath(path)
	if owner == "" {
		c.word(name)
		return
	}
	before := len(c.errors)
	if c.path(owner); len(c.errors) > before || c.hasMember(owner, name, true) {
		return
	}
	if !strings.HasSuffix(name, "()") {
		c.fail("%w", c.UnknownField(path))
		return
	}
	c.fail("unknown function %s%s", path, spec.Suggest(path, slices.Collect(maps.Keys(c.Definitions))))
}

func (c *checker) hasMember(owner, name string, orDefinition bool) bool {
	return orDefinition && name == ir.KindField || slices.ContainsFunc(c.Scopes(owner), func(scope string) bool {
		_, defined := c.Definitions[scope+"."+name]
		return c.Field(scope+"."+name) != nil || defined && orDefinition
	})
}

func (c *checker) word(word string) {
	if _, defined := c.Definitions[word]; defined || c.isReserved(word) || slices.Contains(c.constants, word) || slices.Contains(c.locals, word) {
		return
	}
	if strings.HasSuffix(word, "()") {
		c.fail("unknown function %s%s", word, spec.Suggest(word, slices.Collect(maps.Keys(c.Definitions))))
		return
	}
	known := slices.Concat(c.constants, c.locals, c.Host.Kinds, c.Host.Numbers, slices.Collect(maps.Keys(c.Definitions)))
	for _, v := range slices.Concat(c.Symbols, []spec.Value{spec.True, spec.False, spec.None, spec.Null, spec.New, spec.Runnable, spec.Terminated}) {
		known = append(known, string(v))
	}
	hint := ""
	if c.Strict {
		hint = "; declare it with symbols or local"
	}
	c.fail("unknown name %s%s", word, cmp.Or(c.fieldNamed(word), spec.Suggest(word, known), hint))
}

// fieldNamed suggests the field that a bare word has the name of.
func (c *checker) fieldNamed(word string) string {
	for _, f := range c.Fields {
		if f.Name == word && c.Record(f.Scope) != nil {
			return fmt.Sprintf("; did you mean %q?", ir.Subject+"."+word)
		} else if f.Name == word {
			return fmt.Sprintf("; did you mean %q?", f.Path())
		}
	}
	return ""
}

func (c *checker) lock(l ir.Lock) {
	owner, _ := l.Split()
	if head, _, _ := strings.Cut(owner, "."); head != "" && !ir.IsObjectWord(head) && !slices.Contains(slices.Concat(c.constants, c.locals), head) {
		c.fail("the lock %s belongs to nobody: use t., self. or group., or no prefix", l)
	} else if head != owner {
		c.fail("the owner of the lock %s could change; read it into a local first", l)
	} else if c.Lock(l) == nil {
		var known []ir.Lock
		for _, d := range c.Locks {
			known = append(known, d.Name)
		}
		c.slip("unknown lock %s%s", l, cmp.Or(spec.Suggest(l.Declared(), known), "; no step takes it, and nothing declares it"))
	}
}
