package syntax

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	endOfFile tokenKind = iota
	identifier
	keyword
	mark
	number
	quoted
)

type token struct {
	kind tokenKind
	text string
	// at is its place and after is that of the next character. from and to count bytes.
	at, after Pos
	from, to  int
	literal   *Literal
}

var keywords = strings.Fields(`abstract assert boolean break byte case catch char class const continue default do double else enum
	extends false final finally float for goto if implements import instanceof int interface long native new null package private
	protected public return short static strictfp super switch synchronized this throw throws transient true try void volatile while`)

// marks has the longer ones first. None has two > in it, since those may close two lists of types.
var marks = strings.Fields(`<<= ... :: -> == != <= && || ++ -- << += -= *= /= %= &= |= ^= ( ) { } [ ] ; , . @ = > < ! ~ ? : + - * / & | ^ %`)

// character is one that Java sees, after it has translated Unicode escapes.
type character struct {
	rune
	at     Pos
	offset int
}

const end rune = -1

func characters(source string) []character {
	all, at, backslashes := make([]character, 0, len(source)+1), Pos{1, 1}, 0
	for i := 0; i < len(source); {
		r, size := utf8.DecodeRuneInString(source[i:])
		columns := 1
		if backslashes%2 == 0 && strings.HasPrefix(source[i:], `\u`) {
			digits := strings.TrimLeft(source[i+1:], "u")
			unit, err := strconv.ParseUint(digits[:min(4, len(digits))], 16, 16)
			if err != nil || len(digits) < 4 {
				fail(at, "illegal unicode escape")
			}
			size = len(source) - i - len(digits) + 4
			r, columns = rune(unit), size
		}
		all = append(all, character{r, at, i})
		if backslashes++; r != '\\' || size > 1 {
			backslashes = 0
		}
		if at.Column += int32(columns); source[i] == '\n' {
			at = Pos{at.Line + 1, 1}
		}
		i += size
	}
	return append(all, character{end, at, len(source)})
}

type scanner struct {
	source string
	rest   []character
}

func (s *scanner) peek(ahead int) rune { return s.rest[min(ahead, len(s.rest)-1)].rune }

func (s *scanner) sees(text string) bool {
	for i, r := range text {
		if s.peek(i) != r {
			return false
		}
	}
	return true
}

func (s *scanner) accept(text string) bool {
	if !s.sees(text) {
		return false
	}
	s.rest = s.rest[len(text):]
	return true
}

func (s *scanner) takeWhile(fits func(rune) bool) string {
	var text strings.Builder
	for ; s.peek(0) != end && fits(s.peek(0)); s.rest = s.rest[1:] {
		text.WriteRune(s.peek(0))
	}
	return text.String()
}

func beginsWord(r rune) bool {
	return unicode.IsLetter(r) || r == '_' || r == '$' || r >= utf8.RuneSelf && unicode.In(r, unicode.Sc, unicode.Pc, unicode.Nl)
}

func continuesWord(r rune) bool { return beginsWord(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func scan(source string) []token {
	const bytesPerToken = 4
	s, tokens := &scanner{source, characters(source)}, make([]token, 0, len(source)/bytesPerToken+1)
	for {
		s.skipSpace()
		t := token{at: s.rest[0].at, from: s.rest[0].offset}
		s.read(&t)
		t.after, t.to = s.rest[0].at, s.rest[0].offset
		if tokens = append(tokens, t); t.kind == endOfFile {
			return tokens
		}
	}
}

func (s *scanner) skipSpace() {
	for {
		// Java ignores the Ctrl-Z with which some old editors end a file.
		for strings.ContainsRune(" \t\n\r\f\x1a", s.peek(0)) {
			s.rest = s.rest[1:]
		}
		switch at := s.rest[0].at; {
		case s.accept("//"):
			s.takeWhile(func(r rune) bool { return r != '\n' && r != '\r' })
		case s.accept("/*"):
			for ; !s.accept("*/"); s.rest = s.rest[1:] {
				if s.peek(0) == end {
					fail(at, "unclosed comment")
				}
			}
		default:
			return
		}
	}
}

func (s *scanner) read(t *token) {
	switch r := s.peek(0); {
	case r == end:
	case beginsWord(r):
		if t.kind, t.text = identifier, s.takeWhile(continuesWord); slices.Contains(keywords, t.text) {
			t.kind = keyword
		}
	case isDigit(r) || r == '.' && isDigit(s.peek(1)):
		t.kind, t.text = number, s.number()
	case r == '"' || r == '\'':
		t.kind, t.literal = quoted, s.quoted()
	default:
		i := slices.IndexFunc(marks, func(m string) bool { return rune(m[0]) == r && s.accept(m) })
		if i < 0 {
			s.checkEncoding()
			fail(t.at, "illegal character: %+q", r)
		}
		t.kind, t.text = mark, marks[i]
	}
}

// checkEncoding refuses a character that decoding has lost. Only in a comment does that not matter.
func (s *scanner) checkEncoding() {
	if c := s.rest[0]; strings.HasPrefix(s.source[c.offset:], string(utf8.RuneError)) || c.rune == 0 && s.source[c.offset] == 0 {
		fail(c.at, "the file is not in UTF-8 here; save it as UTF-8")
	}
}

// number takes all that could belong to one. The parser sees whether it is well formed.
func (s *scanner) number() string {
	exponents, last := "eE", end
	if s.sees("0x") || s.sees("0X") {
		exponents = "pP"
	}
	return s.takeWhile(func(r rune) bool {
		fits := continuesWord(r) || r == '.' || (r == '+' || r == '-') && strings.ContainsRune(exponents, last)
		last = r
		return fits
	})
}
