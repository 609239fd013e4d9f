package warn

import (
	"maps"
	"slices"
	"strings"

	"example.com/threadlife/spec"
)

// checkSlips warns of a register that looks like a misspelt variable. One that a claim names, or
// that only keeps a copy of the variable, is meant.
func (w *warner) checkSlips(b spec.Block) {
	seen := map[string]bool{}
	b.Walk(func(st *spec.Statement) {
		if seen[st.Dest] || !slices.Contains(w.Registers, st.Dest) {
			return
		}
		seen[st.Dest] = true
		i := slices.IndexFunc(w.Variables, func(v spec.Variable) bool {
			return (st.Expr == nil || st.Expr.Name != v.Name) && w.isSlip(st.Dest, v.Name)
		})
		if i >= 0 && !slices.ContainsFunc(w.Claims, func(c spec.Claim) bool { return mentions(c.Expr, st.Dest) }) {
			w.warn(misspeltVariable, st.Line, "%s is not declared, so this sets a register and not the variable %s. Correct the name, or choose one less alike.",
				st.Dest, w.Variables[i].Name)
		}
	})
}

// isSlip reports whether two names differ only by case, by one letter, or by two neighbours exchanged.
func (w *warner) isSlip(register, variable string) bool {
	// Any two short names are that close, so these count only if nothing sets the variable.
	const short = 2
	a, b := []rune(strings.ToLower(register)), []rune(strings.ToLower(variable))
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	exchanged := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	switch {
	case len(a)+len(b) == 0:
		return true
	case !exchanged && (len(a) > 1 || len(b) > 1):
		return false
	}
	return len(variable) > short || !w.assigns(variable)
}

func (w *warner) assigns(name string) (found bool) {
	w.Walk(func(st *spec.Statement) { found = found || st.Dest == name })
	return found
}

// checkUnset warns of a register that is read where nothing can have set it. set has those that may
// have been, and gains what the block sets.
func (w *warner) checkUnset(b spec.Block, set map[string]bool) {
	for _, st := range b {
		if st.Kind == spec.While {
			// A later turn reads what an earlier one has set, unless it was set from itself.
			st.Body.Walk(func(inner *spec.Statement) {
				if !mentions(inner.Expr, inner.Dest) {
					set[inner.Dest] = true
				}
			})
		}
		w.checkUnset(st.Before, set)
		for _, term := range names(st.Expr) {
			if !set[term.Name] && slices.Contains(w.Registers, term.Name) {
				set[term.Name] = true
				w.warn(unsetRegister, st.Line, "The register %s is read here before anything sets it, so it is none. Set it first, or declare it with var.", term.Name)
			}
		}
		set[st.Dest] = true
		otherwise := map[string]bool{}
		if len(st.Else) > 0 {
			otherwise = maps.Clone(set)
		}
		w.checkUnset(st.Body, set)
		w.checkUnset(st.Else, otherwise)
		maps.Copy(set, otherwise)
	}
}
