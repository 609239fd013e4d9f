package spec

import (
	"slices"
	"strings"

	"example.com/threadlife/internal/lex"
)

func (p *scenarioParser) claim(keyword lex.Token, first int) {
	c := Claim{Kind: ClaimKind(keyword.Text), Line: keyword.At.Line}
	condition := func() *Expr {
		e := p.Expr()
		p.afterBlocks = append(p.afterBlocks, func() { p.resolveClaim(keyword.At, c, e) })
		return e
	}
	if c.Kind == Violates {
		c.Invariant = InvariantName(p.Hyphenated("an invariant").Text)
		if p.Accept("at") {
			c.At = p.places()
		}
		if p.Accept("where") {
			p.SkipLines()
			c.Where = condition()
		}
	} else {
		c.Expr = condition()
	}
	if p.Accept("on") {
		c.VMs = p.vmList()
	}
	c.Text = p.TextFrom(first)
	p.Claims = append(p.Claims, c)
}

// places reads a list such as "a start.lock-group, b monitor.enter".
func (p *scenarioParser) places() map[string][]StepName {
	places := map[string][]StepName{}
	for more := true; more; more = p.Accept(",") {
		p.SkipLines()
		thread := p.Word("a thread and its step, such as a start.lock-group")
		p.afterDeclarations = append(p.afterDeclarations, func() {
			if p.Thread(thread.Text) == nil {
				lex.Fail(thread.At, "%s is not a declared thread or actor; a place is a thread and its step%s", thread, p.suggest(thread.Text))
			}
		})
		step := p.Dotted("a step after the thread", "the rest of the step's name").Text
		places[thread.Text] = append(places[thread.Text], StepName(step))
	}
	return places
}

func (p *scenarioParser) resolveClaim(at lex.Position, c Claim, whole *Expr) {
	whole.Walk(func(e *Expr) {
		switch e.Op {
		case Choose:
			lex.Fail(at, "a scenario has no ?: operator")
		case Function:
			*e = Expr{Op: Query, Call: p.call(e, p.Vocabulary.Queries), at: e.at}
			if sig, known := spoken(e.Call.Op); known && !sig.query {
				lex.Fail(at, "a claim may only ask, and %s is no query", e)
			}
			if e.Call.Op == OpIsAlive && p.Thread(e.Call.Target).Kind == Actor {
				lex.Fail(at, "a claim cannot ask whether an actor is alive; ask in a block, and keep the result")
			}
		case Name:
			p.resolveClaimName(c, e)
		}
	})
	// threadStatus may be compared with its number as well as with its name.
	whole.Walk(func(e *Expr) {
		for i, arg := range e.Args {
			if len(e.Args) != 2 || !strings.HasSuffix(e.Args[1-i].Name, ".threadStatus") || arg.Op != Literal {
				continue
			}
			if n, number := arg.Value.Int(); number {
				arg.Value = ThreadStatus(n).Value() //nolint:gosec // the parser reads 32 bits
			}
			if _, known := StatusNamed(arg.Value); !known || e.Op != Equal && e.Op != NotEqual {
				lex.Fail(at, "compare threadStatus by == or != with one of its own names or numbers, such as BLOCKED_ON_MONITOR_ENTER or 0x401")
			}
		}
	})
}

func (p *scenarioParser) resolveClaimName(c Claim, e *Expr) {
	at := e.at
	owner, field, dotted := strings.Cut(e.Name, ".")
	switch {
	case !dotted && p.isValue(owner):
		*e = Expr{Value: Value(owner)}
	case !dotted && p.isReference(owner) || dotted && p.objectNamed(owner) != nil:
	case !dotted && p.Variable(owner) == nil && !slices.Contains(p.Registers, owner):
		p.failUnknown(e)
	case dotted && owner != "vm" && Value(owner) != Group && (p.Thread(owner) == nil || p.Thread(owner).Kind == Actor):
		lex.Fail(at, "%q is not a declared thread%s", owner, p.suggest(owner))
	case dotted && field != "runs" && e.Name != ExitStatus && c.OnFinalStates() && p.Vocabulary.VMs == nil:
		lex.Fail(at, "%s is one of the VM's own fields, which only reachable and invariant may name", e.Name)
	}
}
