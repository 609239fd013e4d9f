package spec

import (
	"slices"

	"example.com/threadlife/internal/lex"
)

// parser is a cursor over the tokens of one text, which reads expressions as trees of [Expr].
type parser = lex.Grammar[*Expr]

func newParser(file, text string) parser { return parser{Cursor: lex.New(file, text), Build: newExpr} }

func newExpr(part lex.Part, args ...*Expr) *Expr {
	e := &Expr{Args: args, at: part.At}
	switch part.Kind {
	case lex.Number:
		e.Value = Value(part.Text)
	case lex.Name:
		e.Op, e.Name = Name, part.Text
	case lex.Function:
		e.Op, e.Name = Function, part.Text
	case lex.Operator:
		e.Op = Operator(slices.Index(spellings[:], part.Text))
	}
	return e
}
