package spec

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/scanner"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// asText decodes a file as editors save it: UTF-8, or whatever a byte order mark says.
func asText(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
}

const (
	endOfLine = "end of line"
	endOfFile = "end of file"
	maxDepth  = 32
	// maxOperators is there because a long chain is not nested, and yet makes a deep tree.
	maxOperators = 200
)

type token struct {
	kind   rune
	text   string
	at     scanner.Position
	spaced bool // something came between it and the token before
}

func (t token) String() string {
	if t.text == endOfLine || t.text == endOfFile {
		return t.text
	}
	return fmt.Sprintf("%+.40q", t.text)
}

// syntaxError unwinds the parser; catch turns it back into an error.
type syntaxError struct{ error }

func catch(err *error) {
	switch caught := recover().(type) {
	case nil:
	case syntaxError:
		*err = caught.error
	default:
		panic(caught)
	}
}

func fail(at scanner.Position, format string, args ...any) {
	err := fmt.Errorf(format, args...)
	if at.Filename != "" {
		err = fmt.Errorf("%s: %w", at, err)
	}
	panic(syntaxError{err})
}

// parser is a cursor over the tokens of one text.
type parser struct {
	tokens    []token
	next      int
	depth     int
	operators int      // in the statement or claim so far
	heading   []string // the comments before the first token
}

func newParser(file, text string) *parser {
	var s scanner.Scanner
	s.Init(strings.NewReader(text))
	s.Filename = file
	s.Mode = scanner.ScanIdents | scanner.ScanInts | scanner.ScanComments
	s.Whitespace = 1<<' ' | 1<<'\t' | 1<<'\f'
	s.Error = func(s *scanner.Scanner, message string) { fail(s.Pos(), "%s", message) }

	p := &parser{}
	end, parens := 0, 0
	for {
		t := token{kind: s.Scan(), text: s.TokenText(), at: s.Position, spaced: s.Offset > end}
		switch t.kind {
		case scanner.Comment:
			if len(p.tokens) == 0 {
				p.heading = append(p.heading, t.text)
			}
			continue
		case '\n':
			if parens > 0 || len(p.tokens) == 0 {
				continue
			}
			t.text = endOfLine
		case scanner.EOF:
			p.tokens = append(p.tokens, token{kind: t.kind, text: endOfFile, at: s.Pos()})
			return p
		case '(':
			parens++
		case ')':
			parens--
		}
		if pair := t.text + string(s.Peek()); slices.Contains(spellings[:], pair) {
			t.text = pair
			s.Next()
		}
		end = s.Pos().Offset
		p.tokens = append(p.tokens, t)
	}
}

func (p *parser) peek() token { return p.ahead(0) }

func (p *parser) ahead(n int) token { return p.tokens[min(p.next+n, len(p.tokens)-1)] }

func (p *parser) take() token {
	t := p.peek()
	p.next++
	return t
}

func (p *parser) accept(text string) bool {
	if p.peek().text != text {
		return false
	}
	p.next++
	return true
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		fail(p.peek().at, "expected %s, found %s", token{text: text}, p.peek())
	}
}

func (p *parser) word(what string) token {
	if p.peek().kind != scanner.Ident {
		fail(p.peek().at, "expected %s, found %s", what, p.peek())
	}
	return p.take()
}

// hyphenated reads a name such as jamvm-openjdk.
func (p *parser) hyphenated(what string) token {
	t := p.word(what)
	for p.peek().text == "-" && !p.peek().spaced {
		t.text += p.take().text + p.take().text
	}
	return t
}

func (p *parser) skipLines() {
	for p.peek().text == endOfLine {
		p.next++
	}
}

// nest counts one level of nesting, and returns the function that uncounts it.
func (p *parser) nest() func() {
	if p.depth++; p.depth > maxDepth {
		fail(p.peek().at, "nested more than %d deep", maxDepth)
	}
	return func() { p.depth-- }
}

// textFrom is the source from a token up to the cursor, with comments and runs of space as one space.
func (p *parser) textFrom(first int) string {
	var b strings.Builder
	for i, t := range p.tokens[first:p.next] {
		if t.text == endOfLine {
			continue
		}
		if i > 0 && t.spaced {
			b.WriteByte(' ')
		}
		b.WriteString(t.text)
	}
	return b.String()
}
