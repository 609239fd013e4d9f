package syntax

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

func (s *scanner) quoted() *Literal {
	l := &Literal{Pos: s.rest[0].at, Kind: TextLiteral}
	switch {
	case s.accept(`"""`):
		s.takeWhile(func(r rune) bool { return r == ' ' || r == '\t' })
		if !s.accept("\n") {
			fail(l.Pos, `a text block begins on the line after its """`)
		}
		l.Text = unescape(l.Pos, stripIndent(s.upTo(l.Pos, `"""`, "text block")))
	case s.accept(`"`):
		l.Text = unescape(l.Pos, s.upTo(l.Pos, `"`, "string literal"))
	case s.accept("'"):
		text := unescape(l.Pos, s.upTo(l.Pos, "'", "character literal"))
		if text.Len() != 1 {
			fail(l.Pos, "a character literal has exactly one char; a string takes double quotes")
		}
		l.Kind, l.Number = CharLiteral, int64(text.At(0))
	}
	return l
}

// upTo takes what stands before a closing quote, with its escapes as they are.
func (s *scanner) upTo(at Pos, quote, noun string) (raw []rune) {
	for escaped := false; escaped || !s.accept(quote); s.rest = s.rest[1:] {
		r := s.peek(0)
		if r == end || r == '\n' && len(quote) == 1 {
			fail(at, "unclosed %s", noun)
		}
		s.checkEncoding()
		raw, escaped = append(raw, r), r == '\\' && !escaped
	}
	return raw
}

func stripIndent(raw []rune) (stripped []rune) {
	var lines [][]rune
	for i := slices.Index(raw, '\n'); i >= 0; i = slices.Index(raw, '\n') {
		lines, raw = append(lines, raw[:i]), raw[i+1:]
	}
	lines = append(lines, raw)
	indent := math.MaxInt
	for i, line := range lines {
		if first := slices.IndexFunc(line, func(r rune) bool { return !unicode.IsSpace(r) }); first >= 0 {
			indent = min(indent, first)
		} else if i == len(lines)-1 {
			indent = min(indent, len(line))
		}
	}
	for _, line := range lines {
		for len(line) > 0 && unicode.IsSpace(line[len(line)-1]) {
			line = line[:len(line)-1]
		}
		stripped = append(append(stripped, line[min(indent, len(line)):]...), '\n')
	}
	return stripped[:len(stripped)-1]
}

var escapes = map[rune]string{'b': "\b", 't': "\t", 'n': "\n", 'f': "\f", 'r': "\r", 's': " ", '"': `"`, '\'': "'", '\\': `\`, '\n': ""}

func unescape(at Pos, raw []rune) Text {
	var text strings.Builder
	isOctal := func(i int) bool { return i < len(raw) && '0' <= raw[i] && raw[i] <= '7' }
	for i := 0; i < len(raw); i++ {
		switch r := raw[i]; {
		case r > math.MaxUint16:
			text.WriteString(string(TextOf(string(r))))
		case r != '\\':
			text.WriteString(string(Char(uint16(r))))
		case isOctal(i + 1):
			var unit uint16
			for digits := 0; digits < 3 && unit < 0o40 && isOctal(i+1); digits++ {
				i++
				unit = unit*8 + uint16(raw[i]-'0')
			}
			text.WriteString(string(Char(unit)))
		default:
			i++
			meaning, known := "", false
			if i < len(raw) {
				meaning, known = escapes[raw[i]]
			}
			if !known {
				fail(at, "illegal escape character")
			}
			text.WriteString(string(TextOf(meaning)))
		}
	}
	return Text(text.String())
}

// numberOf reads a number. The least int and long can be spelled only after a minus.
func numberOf(t token, negated bool) *Literal {
	l, text, bits := &Literal{Pos: t.at, Kind: IntLiteral}, strings.ToLower(t.text), 32
	if hex := strings.HasPrefix(text, "0x"); strings.ContainsAny(text, ".p") || !hex && strings.ContainsAny(text, "efd") {
		l.Kind = FloatLiteral
		return l
	}
	if digits, isLong := strings.CutSuffix(text, "l"); isLong {
		l.Kind, text, bits = LongLiteral, digits, 64
	}
	for strings.Contains(text, "__") {
		text = strings.ReplaceAll(text, "__", "_")
	}
	n, err := strconv.ParseUint(text, 0, bits)
	switch least := uint64(1) << (bits - 1); {
	case errors.Is(err, strconv.ErrSyntax):
		fail(t.at, "malformed number: %.40s", t.text)
	case err != nil || text[0] != '0' && (n > least || n == least && !negated):
		fail(t.at, "integer number too large: %.40s", t.text)
	}
	if l.Number = int64(n); bits == 32 {
		l.Number = int64(int32(n))
	}
	return l
}
