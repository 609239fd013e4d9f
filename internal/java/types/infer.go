package types

import (
	"maps"
	"slices"
)

// inference finds the type arguments of one call. It goes by the arguments, then by the target, and
// last by what the lambdas give.
type inference struct {
	*Program
	open  []*Type
	found bindings
	// firm has the variables that were found inside a type's arguments, where they cannot be widened.
	firm map[*Type]bool
}

func (in *inference) learn(formal, actual *Type, firm bool) {
	switch {
	case actual == null || actual == void:
	case slices.Contains(in.open, formal):
		if actual = in.boxed(actual); in.firm[formal] || actual.Kind != Bad && !actual.Extends(formal) {
			return
		}
		if known := in.found[formal]; known != nil && !firm {
			actual = in.common(known, actual)
		}
		in.found[formal], in.firm[formal] = actual, firm
	case formal.Kind == Array && actual.Kind == Array:
		in.learn(formal.Elem, actual.Elem, firm)
	case formal.Kind == Object:
		if seen := actual.as(formal.Class); seen != nil && len(seen.Args) == len(formal.Args) {
			for i, arg := range formal.Args {
				// An argument that nothing has fixed, as in new ArrayList<>(), shows as Object and says little.
				in.learn(arg, seen.Args[i], !seen.Args[i].is(in.object))
			}
		}
	}
}

// aim learns from the type that the result will be converted to.
func (in *inference) aim(result, target *Type) {
	if target.Kind == Object && result.as(target.Class) != nil && result.Kind == Object {
		in.learn(result.as(target.Class), target, true)
	}
}

func (in *inference) isOpen(t *Type) bool { return slices.Contains(in.open, t) && in.found[t] == nil }

// settled gives each variable that is still open its bound.
func (in *inference) settled() bindings {
	all := maps.Clone(in.found)
	for _, v := range in.open {
		if all[v] == nil {
			all[v] = v.Erased()
		}
	}
	return all
}

// pass converts the arguments of a call, and returns the values of all the type variables that its method sees.
func (c *checker) pass(call *invocation, m *Method, spread bool) ([]*Node, bindings) {
	in := &inference{Program: c.Program, open: m.variables, found: bindings{}, firm: map[*Type]bool{}}
	view, result := call.owner.view(m.Class), m.Result
	if call.diamond {
		in.open, view, result = slices.Concat(m.variables, call.owner.Class.variables), bindings{}, call.owner
	}
	for i, t := range call.typeArgs[:min(len(call.typeArgs), len(m.variables))] {
		in.learn(m.variables[i], t, true)
	}
	if call.target != nil {
		in.aim(result, call.target)
	}
	formals, args := call.formals(m, spread), make([]*Node, len(call.args))
	for i, arg := range call.args {
		if args[i] = arg.value; arg.value != nil {
			in.learn(formals[i], arg.value.Type, false)
		}
	}
	for i, arg := range call.args {
		if arg.value == nil {
			args[i] = c.function(arg.function, formals[i], in)
		} else if arg.again != nil {
			args[i] = c.value(arg.again, in.settled().apply(formals[i]))
		}
	}
	if call.target != nil && call.target.Kind != Bad && in.isOpen(result) {
		in.learn(result, call.target, false)
	}
	for i, arg := range args {
		args[i] = c.convert(call.at, arg, c.used(formals[i]))
	}
	inferred := in.settled()
	maps.Copy(inferred, view)
	if fixed := len(m.Params) - 1; spread {
		args = append(args[:fixed], c.arrayWith(call.at, inferred.apply(m.Params[fixed]), args[fixed:]))
	}
	return args, inferred
}
