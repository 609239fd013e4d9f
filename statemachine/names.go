package statemachine

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/threadlife/spec"
)

// isGiven reports whether a name is one of the numbers that the compiler supplies.
func isGiven(name string) bool { return name == "arg" || name == "callers" || name == "userActors" }

func isScope(name string) bool { return isThreadScope(name) || name == "group" || name == "vm" }

func (p *Protocol) isConstant(name string) bool {
	return spec.Value(name).Known() || slices.Contains(p.symbols, spec.Value(name)) ||
		slices.Contains([]spec.Kind{spec.Platform, spec.Virtual, spec.Attached, spec.Actor}, spec.Kind(name))
}

// macro finds the definition that a name or a call such as self.isAlive() stands for.
func (p *Protocol) macro(e *spec.Expr) (spec.Formula, bool) {
	name := e.Name
	if scope, short, _ := strings.Cut(name, "."); isThreadScope(scope) {
		name = "t." + short
	}
	if e.Op == spec.Function {
		name += "()"
	}
	f, defined := p.macros[name]
	return f, defined && len(e.Args) == 0
}

func (p *Protocol) checkNames(e *spec.Expr, locals []string) error {
	scope, short, dotted := strings.Cut(e.Name, ".")
	if _, defined := p.macro(e); defined {
		return nil
	}
	switch {
	case e.Op == spec.Name && dotted:
		if p.field(scope, short) == nil && (short != "kind" || !isThreadScope(scope)) {
			return p.unknownField(e.Name)
		}
	case e.Op == spec.Name:
		if !p.isConstant(scope) && !isScope(scope) && !isGiven(scope) && !slices.Contains(locals, scope) {
			return fmt.Errorf("unknown name %s", scope)
		}
	case e.Op != spec.Function:
	case len(e.Args) != 1 || !slices.Contains([]string{"old", "sum", "declared", "calls", "claims", "holds", "touched"}, e.Name):
		return fmt.Errorf("unknown function %s", e)
	case e.Name == "declared":
		if _, known := declarations[e.Args[0].Name]; !known {
			return errors.New("declared takes one of " + strings.Join(slices.Sorted(maps.Keys(declarations)), ", "))
		}
		return nil
	case e.Name == "calls" || e.Name == "claims" || e.Name == "holds":
		return nil
	}
	for _, arg := range e.Args {
		if err := p.checkNames(arg, locals); err != nil {
			return err
		}
	}
	return nil
}
