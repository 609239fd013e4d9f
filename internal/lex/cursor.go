package lex

import (
	"slices"
	"strings"
)

const maxDepth = 32

// Cursor is a place among the tokens of one text.
type Cursor struct {
	// Next counts the tokens that have been taken.
	Next int
	// Operators counts those of the statement in hand. The parser clears it for each.
	Operators int
	Comments  []Token

	tokens []Token
	depth  int
}

// Elide cuts each run of these tokens down to its first.
func (c *Cursor) Elide(run ...string) {
	for i := 0; i+len(run) <= len(c.tokens); i++ {
		if slices.EqualFunc(c.tokens[i:i+len(run)], run, func(t Token, text string) bool { return t.Text == text }) {
			c.tokens = slices.Delete(c.tokens, i+1, i+len(run))
		}
	}
}

// Peek is the next token.
func (c *Cursor) Peek() Token { return c.Ahead(0) }

// Ahead is the token so far past the next.
func (c *Cursor) Ahead(n int) Token { return c.tokens[min(c.Next+n, len(c.tokens)-1)] }

// Take moves past the next token.
func (c *Cursor) Take() Token {
	t := c.Peek()
	c.Next++
	return t
}

// Accept takes the next token if it has that text.
func (c *Cursor) Accept(text string) bool {
	if c.Peek().Text != text {
		return false
	}
	c.Next++
	return true
}

// Expect takes the next token, which must have that text.
func (c *Cursor) Expect(text string) {
	if !c.Accept(text) {
		Fail(c.Peek().At, "expected %s, found %s", Token{Text: text}, c.Peek())
	}
}

// Word takes an identifier. The error for anything else says what was expected.
func (c *Cursor) Word(what string) Token {
	if !c.Peek().IsWord() {
		Fail(c.Peek().At, "expected %s, found %s", what, c.Peek())
	}
	return c.Take()
}

// Hyphenated takes a name such as jamvm-openjdk.
func (c *Cursor) Hyphenated(what string) Token {
	t := c.Word(what)
	for c.Peek().Text == "-" && !c.Peek().Spaced {
		t.Text += c.Take().Text + c.Take().Text
	}
	return t
}

// Dotted takes a name such as start.read-flag. What and rest say what is expected before and after a dot.
func (c *Cursor) Dotted(what, rest string) Token {
	t := c.Hyphenated(what)
	for c.Accept(".") {
		t.Text += "." + c.Hyphenated(rest).Text
	}
	return t
}

// SkipLines moves past the ends of lines.
func (c *Cursor) SkipLines() {
	for c.Peek().Text == EndOfLine {
		c.Next++
	}
}

// Nest counts one level of nesting, and returns the function that uncounts it.
func (c *Cursor) Nest() func() {
	if c.depth == maxDepth {
		Fail(c.Peek().At, "nested more than %d deep", maxDepth)
	}
	c.depth++
	return func() { c.depth-- }
}

// TextFrom is the source from a token up to the cursor, with comments and runs of space as one space.
func (c *Cursor) TextFrom(first int) string {
	var b strings.Builder
	for i, t := range c.tokens[first:c.Next] {
		if t.Text == EndOfLine {
			continue
		}
		if i > 0 && t.Spaced {
			b.WriteByte(' ')
		}
		b.WriteString(t.Text)
	}
	return b.String()
}
