package types

import (
	"slices"

	"example.com/threadlife/internal/java/syntax"
	"example.com/threadlife/internal/set"
)

func returnsValue(s syntax.Stmt) (found bool) {
	syntax.Walk(s, func(s syntax.Stmt) {
		j, isJump := s.(*syntax.Jump)
		found = found || isJump && j.Kind == syntax.Return && j.X != nil
	})
	return found
}

func hasJump(s syntax.Stmt, kind syntax.JumpKind, label string) (found bool) {
	syntax.Walk(s, func(s syntax.Stmt) {
		j, isJump := s.(*syntax.Jump)
		found = found || isJump && j.Kind == kind && j.Label == label
	})
	return found
}

// completes reports whether a statement may run to its end. In doubt it says yes.
func completes(s syntax.Stmt) bool {
	switch s := s.(type) {
	case *syntax.Jump:
		return false
	case *syntax.Block:
		return set.All(s.List, completes)
	case *syntax.If:
		return s.Else == nil || completes(s.Then) || completes(s.Else)
	case *syntax.For:
		literal, isLiteral := s.Cond.(*syntax.Literal)
		return s.Cond != nil && (!isLiteral || literal.Number == 0) || hasJump(s.Body, syntax.Break, "")
	case *syntax.Labeled:
		return completes(s.Body) || hasJump(s.Body, syntax.Break, s.Label)
	case *syntax.Lock:
		return completes(s.Body)
	case *syntax.Try:
		return (s.Finally == nil || completes(s.Finally)) &&
			(completes(s.Body) || slices.ContainsFunc(s.Catches, func(c syntax.Catch) bool { return completes(c.Body) }))
	}
	return true
}
