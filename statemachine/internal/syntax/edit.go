package syntax

import (
	"cmp"
	"slices"
	"strings"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/internal/lex"
	"example.com/threadlife/spec"
)

// edit reads a declaration that changes what is already there.
func (p *parser) edit(keyword lex.Token) {
	switch keyword.Text {
	case "change":
		p.Expect(":")
		p.Changes = append(p.Changes, p.phrase())
	case "replace":
		p.splice(0, 1)
	case "before":
		p.splice(0, 0)
	case "after":
		p.splice(1, 0)
	case "drop":
		p.list(func() {
			t := p.dotted("a step")
			p.report(t.At, p.Drop(spec.StepName(t.Text)))
		})
	case "move":
		t, offset := p.dotted("a step"), 0
		if p.Accept("after") {
			offset = 1
		} else if !p.Accept("before") {
			lex.Fail(p.Peek().At, "expected before or after, found %s", p.Peek())
		}
		p.report(t.At, p.Move(spec.StepName(t.Text), spec.StepName(p.dotted("a step").Text), offset))
	case "waive":
		p.list(func() {
			t := p.Hyphenated("an invariant")
			p.report(t.At, p.Waive(spec.InvariantName(t.Text)))
		})
	case "optional":
		p.optional()
	default:
		lex.Fail(keyword.At, "%s begins no declaration%s", keyword,
			cmp.Or(spec.Suggest(keyword.Text, keywords), " (expected one of "+strings.Join(keywords, ", ")+")"))
	}
}

// splice reads a step's name, and the lines that go so far past it, in the place of so many.
func (p *parser) splice(offset, removed int) {
	t := p.dotted("a step")
	step := spec.StepName(t.Text)
	prefix, _ := ir.SplitPath(t.Text)
	lines, locals := p.lines(prefix)
	proc, at, err := p.Find(step)
	if p.report(t.At, err); err != nil {
		return
	}
	if i := slices.IndexFunc(lines, func(l ir.Line) bool { return l.Name == step }); removed > 0 && i < 0 {
		lines = slices.Insert(lines, 0, ir.Line{Kind: ir.Label, Name: step})
	} else if old := &proc.Lines[at]; removed > 0 && lines[i].Kind == ir.Step {
		lines[i].Function, lines[i].Doc = cmp.Or(lines[i].Function, old.Function), cmp.Or(lines[i].Doc, old.Doc)
	}
	p.report(t.At, p.Splice(step, offset, removed, lines, locals...))
}

func (p *parser) optional() {
	var parts []lex.Token
	p.list(func() { parts = append(parts, p.dotted("a field or a step")) })
	o := &ir.Optional{At: parts[0].At}
	if p.Accept("for") {
		p.SkipLines()
		p.list(func() { o.For = append(o.For, p.dotted("a procedure, a field or a trait").Text) })
	}
	for _, t := range parts {
		if f := p.Field(t.Text); f != nil && o.For == nil {
			f.Optional = true
		} else {
			p.report(t.At, p.MakeOptional(t.Text, o))
		}
	}
}
