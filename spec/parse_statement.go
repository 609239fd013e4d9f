package spec

import "example.com/threadlife/internal/lex"

// block parses statements as written. The resolver checks and splits them later.
func (p *scenarioParser) block() (b Block) {
	defer p.Nest()()
	p.SkipLines()
	p.Expect("{")
	p.list("}", func() { b = append(b, p.statement()) })
	return b
}

// statement knows a keyword by what follows it, so that any word can be a name.
func (p *scenarioParser) statement() Statement {
	first, t, next := p.Next, p.Peek(), p.Ahead(1)
	st := Statement{Line: t.At.Line, Column: t.At.Column}
	compound, isCompound := map[string]StatementKind{"if": If, "while": While, "synchronized": Synchronized}[t.Text]
	switch {
	case next.Text == "=":
		st.Kind, st.Dest = Assign, p.Word("a name").Text
		p.Take()
		st.Expr = p.Expr()
	case isCompound && next.Text != ".":
		p.Take()
		p.Expect("(")
		st.Kind, st.Expr = compound, p.Expr()
		p.Expect(")")
		st.Text = p.TextFrom(first)
		st.Body = p.block()
		if st.Kind == If {
			st.Else = p.elseBlock()
		}
		return st
	case t.Text == "throw" && next.Text != ".":
		p.Take()
		st.Kind = Throw
	case t.Text == "try" && next.IsWord():
		p.Take()
		defer p.Nest()()
		if st = p.statement(); st.Kind != Invoke || st.Expr == nil {
			lex.Fail(t.At, "try stands before a call whose result is not kept, as in: try t.start()")
		}
		st.Tried = true
		return st
	case t.Text == "new" && next.IsWord():
		p.Take()
		st.Call = Call{Op: OpNew, Target: p.Take().Text}
	default:
		if st.Expr = p.Operand(); st.Expr.Op != Function {
			lex.Fail(t.At, "expected a call, an assignment, if, while, synchronized, new or throw, found %s", t)
		}
	}
	st.Text = p.TextFrom(first)
	return st
}

func (p *scenarioParser) elseBlock() Block {
	afterBrace := p.Next
	p.SkipLines()
	if next := p.Ahead(1).Text; next == "=" || next == "." || !p.Accept("else") {
		p.Next = afterBrace
		return nil
	}
	if p.Peek().Text == "if" {
		defer p.Nest()()
		return Block{p.statement()}
	}
	return p.block()
}
