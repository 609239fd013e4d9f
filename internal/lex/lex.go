// Package lex reads the tokens and expressions that scenarios and protocols have in common.
package lex

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/scanner"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// asText decodes a file as editors save it: UTF-8, or whatever a byte order mark says.
func asText(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
}

// Read reads a source file of at most so many KiB, with its lines ended by newlines.
// The noun names the kind of file in the error for a larger one.
func Read(file string, r io.Reader, noun string, maxKiB int) (string, error) {
	data, err := io.ReadAll(io.LimitReader(asText(r), int64(maxKiB)<<10+1))
	if err != nil {
		return "", fmt.Errorf("%s: %w", file, err)
	}
	if len(data) > maxKiB<<10 {
		return "", fmt.Errorf("%s: a %s may have at most %s", file, noun, humanize.IBytes(uint64(maxKiB)<<10))
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), nil
}

// The texts of the two tokens that have none.
const (
	EndOfLine = "end of line"
	EndOfFile = "end of file"
)

// Position is a place in a file. Text that comes from no file has no Filename.
type Position = scanner.Position

// Token is a word, a number or a mark.
type Token struct {
	Text string
	At   Position
	// Spaced says that something came between it and the token before.
	Spaced bool
	kind   rune
}

// IsWord reports whether the token is an identifier.
func (t Token) IsWord() bool { return t.kind == scanner.Ident }

// String quotes the token for an error.
func (t Token) String() string {
	if t.Text == EndOfLine || t.Text == EndOfFile {
		return t.Text
	}
	return fmt.Sprintf("%+.40q", t.Text)
}

// Error is a mistake at a place.
type Error struct {
	At  Position
	Err error
}

func (e *Error) Error() string {
	if e.At.Filename == "" {
		return e.Err.Error()
	}
	return fmt.Sprintf("%s: %v", e.At, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// Fail unwinds the parser, up to a deferred [Catch].
func Fail(at Position, format string, args ...any) { panic(&Error{at, fmt.Errorf(format, args...)}) }

// Catch turns a [Fail] back into an error.
func Catch(err *error) {
	switch caught := recover().(type) {
	case nil:
	case *Error:
		*err = caught
	default:
		panic(caught)
	}
}

var pairs = []string{"&&", "||", "==", "!=", "<=", ">=", "+=", "-=", "..", "::"}

// New splits a text into tokens. A line does not end inside parentheses.
func New(file, text string) *Cursor {
	var s scanner.Scanner
	s.Init(strings.NewReader(text))
	s.Filename = file
	s.Mode = scanner.ScanIdents | scanner.ScanInts | scanner.ScanComments
	s.Whitespace = 1<<' ' | 1<<'\t' | 1<<'\f'
	s.Error = func(s *scanner.Scanner, message string) { Fail(s.Pos(), "%s", message) }

	c := &Cursor{}
	end, parens := 0, 0
	for {
		t := Token{kind: s.Scan(), Text: s.TokenText(), At: s.Position, Spaced: s.Offset > end}
		switch t.kind {
		case scanner.Comment:
			c.Comments = append(c.Comments, t)
			continue
		case '\n':
			if parens > 0 || len(c.tokens) == 0 {
				continue
			}
			t.Text = EndOfLine
		case scanner.EOF:
			c.tokens = append(c.tokens, Token{kind: t.kind, Text: EndOfFile, At: s.Pos()})
			return c
		case '(':
			parens++
		case ')':
			parens--
		}
		if pair := t.Text + string(s.Peek()); slices.Contains(pairs, pair) {
			t.Text = pair
			s.Next()
		}
		end = s.Pos().Offset
		c.tokens = append(c.tokens, t)
	}
}

// Uncomment joins the words of some comments.
func Uncomment(comments []Token) string {
	var words []string
	for _, comment := range comments {
		for line := range strings.Lines(strings.TrimSuffix(comment.Text, "*/")) {
			words = append(words, strings.Fields(strings.TrimLeft(line, "/* \t"))...)
		}
	}
	return strings.Join(words, " ")
}
