package types

import (
	"slices"

	"example.com/threadlife/internal/java/syntax"
)

func (c *checker) switchValue(s *syntax.Switch, wants *Type) *Node {
	end := block()
	var yields []*Node
	code := c.within(target{end: end, yields: &yields, wants: wants}, func() *Node { return c.cases(s, end, true) })
	if len(yields) == 0 {
		return c.fail(s.Pos, "switch expression does not have any result expressions")
	}
	if wants == nil {
		var values []*Node
		for _, y := range yields {
			values = append(values, y.Args[1])
		}
		wants = c.meet(values)
	}
	result := load(c.temporary(wants))
	for _, y := range yields {
		y.Args = []*Node{result, c.convert(y.At, y.Args[1], wants)}
	}
	return seq(code, result)
}

// yield stores a value of a switch. The place and the conversion are filled in once all are known.
func (c *checker) yield(x syntax.Expr, t target) *Node {
	y := statement(Store, x.Place(), nil, c.value(x, t.wants))
	*t.yields = append(*t.yields, y)
	return seq(y, jump(t.end))
}

// cases nests a block for each case. The tests stand innermost, and leaving a block begins its case.
func (c *checker) cases(s *syntax.Switch, end *Node, givesValue bool) *Node {
	defer func(outer *scope) { c.scope = outer }(c.scope)
	value := c.value(s.X, nil)
	keep, subject := c.keep(c.convert(s.Pos, value, value.Type))
	tests := seq(keep)
	code, otherwise := tests, jump(end)
	takesNull, mustMatch := false, givesValue
	for _, clause := range s.Cases {
		begin, matches := block().holding(code), constant(boolean, 0)
		for _, x := range clause.Values {
			literal, isLiteral := x.(*syntax.Literal)
			if isLiteral && literal.Kind == syntax.NullLiteral {
				takesNull, tests.Args = true, slices.Insert(tests.Args, 1, when(isNull(subject), jump(begin)))
			} else {
				matches = c.shortCircuit(false, matches, c.isCase(subject, x))
			}
		}
		for _, p := range clause.Patterns {
			matches, mustMatch = c.shortCircuit(false, matches, c.match(subject, p, false)), true
		}
		if clause.Guard != nil {
			matches = and(matches, c.condition(clause.Guard))
		}
		if tests.Args = append(tests.Args, when(matches, jump(begin))); clause.Default {
			otherwise = jump(begin)
		}
		code = seq(begin, c.caseBody(clause, end, givesValue))
	}
	if subject.Type.IsReference() && !takesNull {
		tests.Args = slices.Insert(tests.Args, 1, c.callStatic(s.Pos, "Model", "dereference", subject))
	}
	unmatched := statement(Throw, s.Pos, c.callStatic(s.Pos, "Model", "unmatched"))
	if otherwise.Target == end && (mustMatch || takesNull) {
		otherwise = unmatched
	}
	if tests.Args = append(tests.Args, otherwise); givesValue {
		code = seq(code, unmatched)
	}
	return end.holding(code)
}

func (c *checker) caseBody(clause *syntax.Case, end *Node, givesValue bool) *Node {
	if !clause.Arrow {
		return c.statements(clause.Body)
	}
	if e, evaluates := clause.Body[0].(*syntax.Evaluate); evaluates && givesValue {
		return c.yield(e.X, c.targets[len(c.targets)-1])
	} else if givesValue {
		return c.statements(clause.Body)
	}
	return seq(c.statements(clause.Body), jump(end))
}

func (c *checker) isCase(subject *Node, x syntax.Expr) *Node {
	at, t := x.Place(), subject.Type.Erased()
	if name, bare := x.(*syntax.Name); bare && t.Kind == Object && t.Class.Kind == syntax.Enum {
		ordinal := slices.IndexFunc(t.Class.Constants, func(v *syntax.Variable) bool { return v.Name == name.Name })
		if ordinal < 0 {
			return c.fail(at, "%s is no constant of the enum %s", name.Name, t)
		}
		return compute(at, Equal, boolean, c.callOn(at, subject, "ordinal"), constant(integer, int64(ordinal)))
	} else if t.Kind == Bad {
		return broken()
	}
	switch label := c.value(x, nil); {
	case label.Op == String && c.isString(t):
		return c.callOn(at, label, "equals", subject)
	case label.IsConstant() || label.Type.Kind == Bad || label.Type.Extends(c.library["Enum"].Type):
		return c.binary(at, "==", subject, label)
	}
	return c.fail(at, "constant expression required")
}
