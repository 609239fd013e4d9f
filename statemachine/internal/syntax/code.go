package syntax

import (
	"slices"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/internal/lex"
	"example.com/threadlife/spec"
)

func (p *parser) block() []ir.Action {
	p.Expect("{")
	return p.restOfBlock()
}

func (p *parser) restOfBlock() (code []ir.Action) {
	defer p.Nest()()
	for p.separators(); !p.Accept("}"); p.separators() {
		if !p.keyword("skip") {
			code = append(code, p.statement())
		}
		p.endOfStatement()
	}
	return code
}

// chain reads an if or a pick with its else parts.
func (p *parser) chain() (ways []ir.Way) {
	for {
		w := ir.Way{Kind: ir.When}
		if p.Take().Text == "pick" {
			w.Kind = ir.Pick
			p.Expect(ir.Picked)
			p.Expect("where")
		}
		w.Guard = p.formula()
		w.Code = p.block()
		ways = append(ways, w)
		afterBrace := p.Next
		if p.SkipLines(); !p.keyword("else") {
			p.Next = afterBrace
			return ways
		}
		if !p.atKeyword("if") && !p.atKeyword("pick") {
			return append(ways, ir.Way{Kind: ir.Otherwise, Code: p.block()})
		}
	}
}

// nest turns a chain that is only a part of its step into code.
func nest(at lex.Position, chain []ir.Way) []ir.Action {
	switch {
	case len(chain) == 0:
		return nil
	case chain[0].Kind == ir.Pick:
		lex.Fail(at, "pick chooses how the step is taken, so all the step's code goes inside it")
	case chain[0].Kind == ir.Otherwise:
		return chain[0].Code
	}
	return []ir.Action{{Verb: ir.If, At: at, Value: chain[0].Guard, Then: chain[0].Code, Else: nest(at, chain[1:])}}
}

var statementWords = []string{"if", "pick", "goto", "return", "throw", "touch", "halt", "await", "idle", "acquire", "release", "call", "or", "skip"}

func (p *parser) statement() ir.Action {
	t := p.Peek()
	a := ir.Action{At: t.At}
	switch {
	case p.atLabel():
		lex.Fail(t.At, "a step cannot begin inside another; close the braces, and use goto")
	case p.atKeyword("if") || p.atKeyword("pick"):
		return nest(t.At, p.chain())[0]
	case p.keyword("goto"):
		a.Verb, a.Name = ir.Goto, string(p.label("a label"))
	case p.keyword("return"):
		if a.Verb = ir.Return; !slices.Contains([]string{"}", ";", lex.EndOfLine}, p.Peek().Text) {
			a.Value = p.formula()
		}
	case p.keyword("throw"):
		a.Verb, a.Value = ir.Throw, p.formula()
	case p.keyword("touch"):
		a.Verb, a.Name = ir.Touch, p.path("an object").Text
	case p.keyword("halt"):
		a.Verb = ir.Halt
	case p.startsCall() || slices.Contains(statementWords, t.Text) && p.atKeyword(t.Text):
		lex.Fail(t.At, "this belongs directly under a step's label, and not in braces or after then")
	default:
		return p.assignment()
	}
	return a
}

func (p *parser) assignment() ir.Action {
	target := p.path("a statement")
	a := ir.Action{At: target.At, Name: target.Text}
	switch op := p.Peek(); {
	case op.Text == "(":
		return ir.Action{Verb: ir.Use, At: target.At, Callee: target.Text, Args: p.arguments()}
	case p.Accept("="):
		if p.SkipLines(); p.startsNew() {
			return p.construct(target.Text)
		}
		if p.atKeyword("call") && p.Ahead(1).IsWord() {
			lex.Fail(target.At, "a call takes no step, so it cannot store %s; keep its result in a local", target.Text)
		}
		a.Value = p.formula()
	case p.Accept("+=") || p.Accept("-="):
		a.Value = p.formula()
		old := p.build(lex.Part{Kind: lex.Name, Text: target.Text, At: target.At})
		a.Value.Expr = p.build(lex.Part{Kind: lex.Operator, Text: op.Text[:1], At: op.At}, old, a.Value.Expr)
		a.Value.Text = spec.Formula(a.Value.String())
	default:
		lex.Fail(target.At, "expected a statement, found %s and then %s%s", target, op, spec.Suggest(target.Text, statementWords))
	}
	return a
}

func (p *parser) startsNew() bool { return p.Peek().Text == "new" && p.Ahead(1).IsWord() }

func (p *parser) construct(target string) ir.Action {
	at := p.Take().At
	return ir.Action{Verb: ir.New, At: at, Name: target, Callee: p.Take().Text, Args: p.arguments()}
}
