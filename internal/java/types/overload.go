package types

import (
	"slices"
	"strings"

	"example.com/threadlife/internal/java/syntax"
	"example.com/threadlife/internal/set"
)

// formals lists the type that each argument goes to, or nil if their number is wrong. With spread,
// the last arguments make an array.
func (call *invocation) formals(m *Method, spread bool) []*Type {
	view := call.owner.view(m.Class)
	if call.diamond {
		view = nil
	}
	formals, fixed := append([]*Type{}, view.applyAll(m.Params)...), len(m.Params)-1
	if spread && m.isVarargs() && len(call.args) >= fixed {
		return append(formals[:fixed], slices.Repeat([]*Type{formals[fixed].Elem}, len(call.args)-fixed)...)
	} else if spread || len(formals) != len(call.args) {
		return nil
	}
	return formals
}

// overload chooses a method in Java's three phases: without boxing, with it, and with a variable number of arguments.
func (c *checker) overload(call *invocation) (chosen *Method, spread bool) {
	for phase := range 3 {
		spread = phase == 2
		applicable := slices.DeleteFunc(slices.Clone(call.candidates), func(m *Method) bool {
			formals := call.formals(m, spread)
			for i, formal := range formals {
				if !c.accepts(formal, call.args[i], phase > 0, len(call.candidates) > 1) {
					return true
				}
			}
			return formals == nil
		})
		for _, m := range applicable {
			if set.All(applicable, func(other *Method) bool { return c.isAsSpecific(call, m, other, spread) }) {
				return m, spread
			}
		}
		if len(applicable) > 0 {
			c.noOverload(call, "is ambiguous", applicable)
			return nil, false
		}
	}
	c.noOverload(call, "fits none of", call.candidates)
	return nil, false
}

func (c *checker) noOverload(call *invocation, verdict string, methods []*Method) {
	if slices.ContainsFunc(call.args, func(arg argument) bool { return arg.value != nil && arg.value.Type.Kind == Bad }) {
		return
	}
	name := strings.Replace(call.name, syntax.Constructor, "new "+methods[0].Class.String(), 1)
	args := set.Names(call.args, func(arg argument) string {
		if arg.value == nil {
			return "a lambda"
		}
		return arg.value.Type.String()
	})
	if methods[0].Class.Library {
		verdict += " those in the subset"
	}
	c.Complain(call.at, "the call %s(%s) %s: %s", name, strings.Join(args, ", "), verdict,
		strings.Join(set.Names(methods, func(m *Method) string { return "(" + typeList(m.Params) + ")" }), ", "))
}

// accepts reports whether an argument can go to a parameter. Without rivals a lambda always can, since its own errors say more.
func (c *checker) accepts(formal *Type, arg argument, boxing, rivals bool) bool {
	if arg.value != nil {
		return c.fits(arg.value.Type, formal, boxing)
	}
	function := formal.function()
	if function == nil || !rivals {
		return !rivals || formal.Kind == Bad
	}
	lambda, isLambda := arg.function.(*syntax.Lambda)
	switch {
	case isLambda && len(lambda.Params) != len(function.Params):
		return false
	case function.Result != void:
		return c.gives(arg.function, formal)
	case isLambda && lambda.Body != nil:
		return !returnsValue(lambda.Body)
	}
	return !isLambda || syntax.IsStatement(lambda.Value)
}

func (c *checker) isAsSpecific(call *invocation, m, other *Method, spread bool) bool {
	mine, theirs := call.formals(m, spread), call.formals(other, spread)
	for i, a := range mine {
		switch b := theirs[i]; {
		case a.Kind == Bad && b.is(c.object) || b.Kind == Bad && !a.is(c.object):
		case a.Extends(b):
		case call.args[i].value != nil || a.function() == nil || b.function() == nil:
			return false
		case a.function().Result == void || b.function().Result != void && a.function().Result.IsReference():
			return false
		}
	}
	return true
}
