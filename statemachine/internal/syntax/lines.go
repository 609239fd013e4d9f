package syntax

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/internal/lex"
	"example.com/threadlife/spec"
)

// lines reads the body of a procedure, or the lines that an edit adds to one.
func (p *parser) lines(prefix string) (lines []ir.Line, locals []string) {
	p.prefix = prefix
	open := p.Peek()
	p.SkipLines()
	p.Expect("{")
	for p.separators(); !p.Accept("}"); p.separators() {
		if p.Peek().Text == lex.EndOfFile || len(p.errors) > maxErrors {
			lex.Fail(open.At, "this { is never closed")
		}
		began, line := p.Next, ir.Line{At: p.Peek().At, BuiltIn: p.builtIn}
		switch {
		case p.atKeyword("local"):
			locals = append(locals, p.locals()...)
			continue
		case p.try(func() { p.line(&line) }):
		default:
			// The name stays, so that a goto to it is not reported too.
			line = ir.Line{Kind: ir.Label, Name: line.Name, At: line.At}
			p.skip(began, p.endsLine)
		}
		lines = append(lines, line)
	}
	return lines, locals
}

func (p *parser) separators() {
	for p.Peek().Text == lex.EndOfLine || p.Peek().Text == ";" {
		p.Take()
	}
}

// atKeyword knows a keyword by what follows it, so that any word can be a name.
func (p *parser) atKeyword(word string) bool {
	return p.Peek().Text == word && !slices.Contains([]string{"=", "+=", "-=", "."}, p.Ahead(1).Text) && !p.atLabel()
}

func (p *parser) keyword(word string) bool { return p.atKeyword(word) && p.Accept(word) }

// atLabel reports whether a name comes next that is followed by in, when or a colon.
func (p *parser) atLabel() bool {
	i := 1
	for next := p.Ahead(i); next.Text == "." || next.Text == "-" && !next.Spaced; next = p.Ahead(i) {
		i += 2
	}
	return p.Peek().IsWord() && slices.Contains([]string{":", "in", "when"}, p.Ahead(i).Text)
}

// endsLine reports whether what comes next cannot belong to the line before.
func (p *parser) endsLine() bool {
	return p.Peek().Text == "}" || p.Peek().Text == lex.EndOfFile || p.atLabel() ||
		p.atKeyword("then") || p.atKeyword("label") || p.atKeyword("local")
}

func (p *parser) locals() (names []string) {
	p.Take()
	p.list(func() { names = append(names, p.Word("a local's name").Text) })
	return names
}

func (p *parser) label(what string) spec.StepName {
	name := p.dotted(what).Text
	if !strings.Contains(name, ".") && p.prefix != "" {
		name = p.prefix + "." + name
	}
	return spec.StepName(name)
}

func (p *parser) line(l *ir.Line) {
	first := p.Peek()
	switch {
	case p.keyword("label"):
		l.Kind, l.Name = ir.Label, p.label("a label")
	case p.keyword("then"):
		p.silent(l)
	case p.atLabel():
		l.Name, l.Doc = p.label("a label"), p.doc(first)
		if p.Accept("in") {
			l.Function = p.phrase(":", "when")
		}
		if p.Accept("when") {
			l.Only = p.formula()
		}
		p.Expect(":")
		p.step(l)
		l.Doc = cmp.Or(l.Doc, lockDoc(l))
	default:
		lex.Fail(first.At, "expected a step, which begins with its label, as in \"check: ...\", found %s", first)
	}
}

// silent reads what follows then, up to the end of its line.
func (p *parser) silent(l *ir.Line) {
	code := []ir.Action{p.statement()}
	for p.Accept(";") {
		code = append(code, p.statement())
	}
	if len(code) == 1 && code[0].Verb == ir.If && code[0].Else == nil {
		l.Only, code = code[0].Value, code[0].Then
	}
	l.Kind, l.Ways = ir.Silent, []ir.Way{{Kind: ir.Otherwise, Code: code}}
	p.endOfStatement()
}

func (p *parser) endOfStatement() {
	if next := p.Peek().Text; next != "}" && next != ";" {
		p.endOfLine()
	}
}

// step reads all that stands between one label and the next.
func (p *parser) step(l *ir.Line) {
	var (
		code    []ir.Action
		chains  [][]ir.Way
		choices []ir.Way
	)
	parts := 0
	for p.separators(); !p.endsLine(); p.separators() {
		t := p.Peek()
		if parts++; l.Kind == ir.Call || p.startsCall() && parts > 1 {
			lex.Fail(t.At, "a call has its label to itself, since the callee takes the steps; give this a label")
		}
		switch {
		case p.startsCall():
			p.call(l)
		case p.atKeyword("await") || p.atKeyword("idle") || p.atKeyword("queue") && p.Ahead(1).Text == "until" ||
			p.atKeyword("acquire") || p.atKeyword("release"):
			p.opening(l, code != nil)
		case p.keyword("or"):
			choices = append(choices, p.choice())
		case p.atKeyword("if") || p.atKeyword("pick"):
			chains = append(chains, p.chain())
			code = append(code, ir.Action{Verb: ir.If, At: t.At})
		case !p.keyword("skip"):
			code, chains = append(code, p.statement()), append(chains, nil)
		}
		p.endOfStatement()
	}
	switch {
	case parts == 0:
		lex.Fail(l.At, "the step is empty; write skip if it does nothing")
	case len(code) == 1 && chains[0] != nil:
		l.Ways = chains[0]
	case code != nil:
		for i, chain := range chains {
			if chain != nil {
				code[i] = nest(code[i].At, chain)[0]
			}
		}
		l.Ways = []ir.Way{{Kind: ir.Otherwise, Code: code}}
	}
	l.Ways = append(l.Ways, choices...)
}

// opening reads a statement that takes effect before the step's code, wherever it stands.
func (p *parser) opening(l *ir.Line, afterCode bool) {
	t := p.Take()
	if afterCode {
		lex.Fail(t.At, "%s takes effect as the step begins; put it first, or give it a label of its own", t.Text)
	}
	if t.Text != "acquire" && t.Text != "release" {
		if l.Await != nil {
			p.report(t.At, errors.New("a step waits only once; join the two conditions with &&, or give this one a label"))
		}
		if l.Idle, l.Queues = t.Text == "idle", t.Text == "queue"; l.Idle || l.Queues {
			p.Expect("until")
		}
		l.Await = p.formula()
		return
	}
	if l.Lock() != "" {
		p.report(t.At, errors.New("a step takes or releases only one lock; give this a label"))
	}
	if t.Text == "acquire" {
		l.Acquires = ir.Lock(p.path("a lock").Text)
		return
	}
	l.ReleasesAll = p.Ahead(1).IsWord() && p.Accept("all")
	l.Releases = ir.Lock(p.path("a lock").Text)
}

func (p *parser) choice() ir.Way {
	w := ir.Way{Kind: ir.Or, Choice: spec.Choice(p.Hyphenated("a name for the choice, such as fault").Text)}
	if p.Accept("if") {
		w.Guard = p.formula()
	}
	w.Code = p.block()
	return w
}

func (p *parser) startsCall() bool {
	return p.atKeyword("call") || p.Ahead(1).Text == "=" && p.Ahead(2).Text == "call" && p.Ahead(3).IsWord()
}

func (p *parser) call(l *ir.Line) {
	if l.Kind = ir.Call; !p.keyword("call") {
		l.Into = p.Word("a local").Text
		p.Expect("=")
		p.Expect("call")
	}
	if l.On, l.Callee = ir.SplitPath(p.dotted("a procedure").Text); l.On == ir.Subject {
		l.On = ""
	}
	l.Args = p.arguments()
	if p.Accept("for") {
		p.Expect("each")
		p.Expect(ir.Subject)
		if l.Each = ir.Parse(spec.Formula(spec.True)); p.Accept("where") {
			l.Each = p.formula()
		}
	}
	if p.Accept("catch") {
		l.Catch = p.label("the label to go to")
	}
}

// lockDoc is the sentence of a step that takes or releases a lock, if it has none of its own.
func lockDoc(l *ir.Line) string {
	owner, name := l.Lock().Split()
	if name == "" {
		return ""
	}
	verb := map[bool]string{true: "Take ", false: "Release "}[l.Acquires != ""]
	if whose := map[string]string{ir.Subject: "the object's ", ir.Group: "the group's "}[owner]; whose != "" {
		return verb + whose + name + "."
	}
	return verb + string(l.Lock()) + "."
}
