// Package syntax reads and prints protocols as text. docs/protocols.md defines the language.
//
// There is no syntax tree. Each declaration edits the protocol in hand as it is read, which is how a
// file that extends another differs from one that begins with nothing.
package syntax

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/internal/lex"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/internal/resolve"
)

// The limits of a protocol's file.
const (
	maxKiB    = 256
	maxErrors = 20
)

// BuiltIn marks the text of a built-in protocol.
type BuiltIn struct{ io.Reader }

// Base finds the protocol that a file extends.
type Base func(spec.VM) (*ir.Protocol, error)

// Parse reads and checks a protocol. Its error has a line for each mistake, in the order of the file.
func Parse(file string, r io.Reader, host *ir.Host, base Base) (*ir.Protocol, error) {
	text, err := lex.Read(file, r, "protocol", maxKiB)
	if err != nil {
		return nil, err
	}
	p := &parser{Protocol: ir.Empty(host)}
	_, p.builtIn = r.(BuiltIn)
	var like *ir.Protocol
	if p.try(func() { p.begin(file, text); like = p.header(file, base) }) {
		if whole := p.declarations(); whole {
			p.errors = append(p.errors, resolve.Check(p.Protocol)...)
		}
	}
	if p.errors != nil {
		return nil, joinErrors(file, p.errors)
	}
	if like != nil {
		markCopies(p.Protocol, like)
	}
	return p.Protocol, nil
}

type parser struct {
	*ir.Protocol
	lex.Grammar[*spec.Expr]
	builtIn bool
	errors  []*lex.Error
	// places has the positions in the formula in hand.
	places map[*spec.Expr]lex.Position
	// above has each comment that stands alone, by its last line. beside has the others.
	above, beside map[int]lex.Token
	// prefix is what a bare label lacks.
	prefix string
}

func (p *parser) begin(file, text string) {
	p.Grammar = lex.Grammar[*spec.Expr]{Cursor: lex.New(file, text), Build: p.build}
	p.above, p.beside = map[int]lex.Token{}, map[int]lex.Token{}
	code := map[int]bool{}
	for i := 0; p.Ahead(i).Text != lex.EndOfFile; i++ {
		code[p.Ahead(i).At.Line] = code[p.Ahead(i).At.Line] || p.Ahead(i).Text != lex.EndOfLine
	}
	for _, c := range p.Comments {
		if code[c.At.Line] {
			p.beside[c.At.Line] = c
		} else {
			p.above[c.At.Line+strings.Count(c.Text, "\n")] = c
		}
	}
}

// doc is the comment just above a token, or else the one at the end of its line.
func (p *parser) doc(t lex.Token) string {
	var comments []lex.Token
	for c, found := p.above[t.At.Line-1]; found; c, found = p.above[c.At.Line-1] {
		comments = append(comments, c)
	}
	slices.Reverse(comments)
	return cmp.Or(lex.Uncomment(comments), lex.Uncomment([]lex.Token{p.beside[t.At.Line]}))
}

// try notes the syntax error that some parsing ends with, and reports whether there was none.
func (p *parser) try(parse func()) bool {
	err := func() (err error) {
		defer lex.Catch(&err)
		parse()
		return nil
	}()
	if failure, failed := errors.AsType[*lex.Error](err); failed {
		p.errors = append(p.errors, failure)
	}
	return err == nil
}

// report notes a mistake after which the text can still be read.
func (p *parser) report(at lex.Position, err error) {
	if err != nil {
		p.errors = append(p.errors, &lex.Error{At: at, Err: err})
	}
}

// skip goes on after a syntax error: from the token at which something began, to the next that
// begins a line outside its braces and is of the wanted kind.
func (p *parser) skip(began int, wanted func() bool) {
	p.Next = began
	for depth := 0; p.Peek().Text != lex.EndOfFile; {
		switch p.Take().Text {
		case "{":
			depth++
		case "}":
			depth--
		}
		if depth <= 0 && p.Ahead(-1).Text == lex.EndOfLine && wanted() {
			return
		}
	}
}

func joinErrors(file string, all []*lex.Error) error {
	// Those that lie in the base, which an edit has brought about, come last.
	elsewhere := func(e *lex.Error) int { return map[bool]int{true: 1}[e.At.Filename != file] }
	slices.SortStableFunc(all, func(a, b *lex.Error) int { return cmp.Or(elsewhere(a)-elsewhere(b), a.At.Offset-b.At.Offset) })
	all = slices.CompactFunc(all, func(a, b *lex.Error) bool { return a.Error() == b.Error() })
	var shown []error
	for _, e := range all[:min(len(all), maxErrors)] {
		shown = append(shown, e)
	}
	if len(all) > maxErrors {
		shown = append(shown, fmt.Errorf("%s: there are more mistakes than these %d", file, maxErrors))
	}
	return errors.Join(shown...)
}

var protocolName = regexp.MustCompile(`^[A-Za-z_]\w*(-[A-Za-z_]\w*)*$`)

// header reads the first line, and returns the built-in protocol that the file's is like.
func (p *parser) header(file string, base Base) (like *ir.Protocol) {
	p.SkipLines()
	first := p.Peek()
	if !p.Accept("protocol") {
		lex.Fail(first.At, "a protocol begins with its name, as in: protocol patched extends hotspot25")
	}
	t := p.Hyphenated("the protocol's name")
	find := func(t lex.Token) *ir.Protocol {
		found, err := base(spec.VM(t.Text))
		if err != nil {
			lex.Fail(t.At, "%w", err)
		}
		return found
	}
	name, model := spec.VM(t.Text), t
	if p.Accept("extends") {
		model = p.Hyphenated("the protocol that it extends")
		p.Protocol = find(model).Derive(name)
		model.Text = cmp.Or(string(p.Like), model.Text)
	} else if p.Accept("like") {
		model = p.Hyphenated("a built-in VM")
		_, err := spec.ParseVM(model.Text)
		p.report(model.At, err)
	}
	p.endOfLine()
	p.Name, p.Doc, p.Strict, p.Like = name, p.doc(first), true, ""
	if p.builtIn {
		return nil
	}
	// Nobody may take an edited copy for the real thing.
	if name.BuiltIn() {
		p.Name = spec.VM(strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)))
		if p.Name.BuiltIn() || !protocolName.MatchString(string(p.Name)) {
			p.Name = "my-" + name
		}
	}
	if !spec.VM(model.Text).BuiltIn() {
		return nil
	}
	p.Like = spec.VM(model.Text)
	return find(model)
}

// markCopies counts as built in the lines that a file has copied without change.
func markCopies(p, like *ir.Protocol) {
	for _, proc := range p.Procedures {
		for i := range proc.Lines {
			l := &proc.Lines[i]
			if l.BuiltIn {
				continue
			}
			if original, j, err := like.Find(l.Name); err == nil && Effect(p, l) == Effect(like, &original.Lines[j]) {
				l.BuiltIn = true
			}
		}
	}
}

func (p *parser) endOfLine() {
	if p.Peek().Text != lex.EndOfFile {
		p.Expect(lex.EndOfLine)
	}
}

// list reads items with commas between them. It may go on in the next line after a comma.
func (p *parser) list(item func()) {
	for item(); p.Accept(","); item() {
		p.SkipLines()
	}
}

func (p *parser) dotted(what string) lex.Token {
	return p.Dotted(what, "the rest of the name")
}

// path reads a name such as vm.head.next.
func (p *parser) path(what string) lex.Token {
	t := p.Word(what)
	for p.Accept(".") {
		t.Text += "." + p.Word("the rest of the name").Text
	}
	return t
}

// phrase reads the words up to one of some tokens, or up to the end of the line.
func (p *parser) phrase(stops ...string) string {
	first := p.Next
	for stops = append(stops, lex.EndOfLine, lex.EndOfFile); !slices.Contains(stops, p.Peek().Text); {
		p.Take()
	}
	return p.TextFrom(first)
}

func (p *parser) parameters() (names []string) {
	if p.Expect("("); !p.Accept(")") {
		p.list(func() { names = append(names, p.Word("a parameter").Text) })
		p.Expect(")")
	}
	return names
}

func (p *parser) arguments() (args []*ir.Formula) {
	if p.Expect("("); !p.Accept(")") {
		p.list(func() { args = append(args, p.formula()) })
		p.Expect(")")
	}
	return args
}

func (p *parser) formula() *ir.Formula {
	first := p.Next
	p.places, p.Operators = map[*spec.Expr]lex.Position{}, 0
	e := p.Expr()
	if p.Peek().Text == "=" {
		lex.Fail(p.Peek().At, "= assigns; did you mean \"==\"?")
	}
	return &ir.Formula{Expr: e, Text: spec.Formula(p.TextFrom(first)), Places: p.places}
}

func (p *parser) build(part lex.Part, args ...*spec.Expr) *spec.Expr {
	e := &spec.Expr{Args: args}
	switch part.Kind {
	case lex.Number:
		e.Value = spec.Value(part.Text)
	case lex.Name:
		e.Op, e.Name = spec.Name, part.Text
	case lex.Function:
		e.Op, e.Name = spec.Function, part.Text
	case lex.Operator:
		for e.Op.String() != part.Text {
			e.Op++
		}
	}
	p.places[e] = part.At
	return e
}
