package spec

import (
	"slices"
	"strings"
	"text/scanner"
)

func (p *scenarioParser) claim(keyword token, first int) {
	c := Claim{Kind: ClaimKind(keyword.text), Line: keyword.at.Line}
	condition := func() *Expr {
		e := p.expr()
		p.afterBlocks = append(p.afterBlocks, func() { p.resolveClaim(keyword.at, c, e) })
		return e
	}
	if c.Kind == Violates {
		c.Invariant = InvariantName(p.hyphenated("an invariant").text)
		if p.accept("at") {
			c.At = p.places()
		}
		if p.accept("where") {
			p.skipLines()
			c.Where = condition()
		}
	} else {
		c.Expr = condition()
	}
	if p.accept("on") {
		c.VMs = p.vmList()
	}
	c.Text = p.textFrom(first)
	p.Claims = append(p.Claims, c)
}

// places reads a list such as "a start.lock-group, b monitor.enter".
func (p *scenarioParser) places() map[string][]StepName {
	places := map[string][]StepName{}
	for more := true; more; more = p.accept(",") {
		p.skipLines()
		thread := p.word("a thread and its step, such as a start.lock-group")
		p.afterDeclarations = append(p.afterDeclarations, func() {
			if p.Thread(thread.text) == nil {
				fail(thread.at, "%s is not a declared thread or actor; a place is a thread and its step%s", thread, p.suggest(thread.text))
			}
		})
		step := p.hyphenated("a step after the thread").text
		for p.accept(".") {
			step += "." + p.hyphenated("the rest of the step's name").text
		}
		places[thread.text] = append(places[thread.text], StepName(step))
	}
	return places
}

func (p *scenarioParser) resolveClaim(at scanner.Position, c Claim, whole *Expr) {
	whole.Walk(func(e *Expr) {
		switch e.Op {
		case Choose:
			fail(at, "a scenario has no ?: operator")
		case Function:
			*e = Expr{Op: Query, Call: p.call(e), at: e.at}
			if !signatures[e.Call.Op].query {
				fail(at, "a claim may only ask, and %s is no query", e)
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
				fail(at, "compare threadStatus by == or != with one of its own names or numbers, such as BLOCKED_ON_MONITOR_ENTER or 0x401")
			}
		}
	})
}

func (p *scenarioParser) resolveClaimName(c Claim, e *Expr) {
	at := e.at
	owner, field, dotted := strings.Cut(e.Name, ".")
	switch {
	case !dotted && Value(owner).Known():
		*e = Expr{Value: Value(owner)}
	case !dotted && p.Variable(owner) == nil && !slices.Contains(p.Registers, owner):
		p.failUnknown(e)
	case dotted && owner != "vm" && Value(owner) != Group && (p.Thread(owner) == nil || p.Thread(owner).Kind == Actor):
		fail(at, "%q is not a declared thread%s", owner, p.suggest(owner))
	case dotted && field != "runs" && c.OnFinalStates():
		fail(at, "%s is one of the VM's own fields, which only reachable and invariant may name", e.Name)
	}
}
