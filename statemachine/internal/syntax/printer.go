package syntax

import (
	"strings"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/internal/set"
)

// width is the most columns that a printed line has, unless it cannot be broken.
const width = 100

const indent = "    "

// printer lays out lines.
type printer struct {
	*ir.Protocol
	lines []string
	// prefix is what a label can go without.
	prefix string
}

func (w *printer) String() string { return strings.TrimRight(strings.Join(w.lines, "\n"), "\n") + "\n" }

func fits(depth int, text string) bool { return depth*len(indent)+len(text) <= width }

// prefixed is empty if the text is.
func prefixed[S ~string](prefix string, text S) string {
	if text == "" {
		return ""
	}
	return prefix + string(text)
}

func (w *printer) gap() {
	if len(w.lines) > 0 && w.lines[len(w.lines)-1] != "" {
		w.lines = append(w.lines, "")
	}
}

// line writes nothing for an empty text. It breaks a long one where the language allows.
func (w *printer) line(depth int, text string) {
	for first := depth; text != ""; depth = first + 1 {
		end := len(text)
		for _, mark := range []string{": ", " || ", " && ", ", ", " ? ", " + "} {
			if fits(depth, text[:end]) {
				break
			}
			if i := strings.LastIndex(text[:max(0, width-depth*len(indent))], mark); i > 0 {
				end = i + len(mark) - 1
			}
		}
		w.lines, text = append(w.lines, strings.Repeat(indent, depth)+text[:end]), strings.TrimSpace(text[end:])
	}
}

func (w *printer) comment(depth int, doc string) {
	text := ""
	for word := range strings.FieldsSeq(doc) {
		if text != "" && !fits(depth, "//"+text+" "+word) {
			w.lines, text = append(w.lines, strings.Repeat(indent, depth)+"//"+text), ""
		}
		text += " " + word
	}
	if text != "" {
		w.lines = append(w.lines, strings.Repeat(indent, depth)+"//"+text)
	}
}

// declare writes a declaration of one line, with its comment beside it if there is room.
func (w *printer) declare(doc, text string) {
	if beside := text + prefixed("  // ", strings.Join(strings.Fields(doc), " ")); fits(0, beside) {
		w.line(0, beside)
		return
	}
	w.comment(0, doc)
	w.line(0, text)
}

// write puts a statement on one line if it fits, or else each of its blocks, or else each statement in them.
func (w *printer) write(depth int, s statement) {
	if !s[0].isBlock || fits(depth, s.short()) {
		w.line(depth, s.short())
		return
	}
	if set.All(s, func(c clause) bool { return fits(depth, statement{c}.short()) }) {
		for _, c := range s {
			w.line(depth, statement{c}.short())
		}
		return
	}
	closer := ""
	for _, c := range s {
		w.line(depth, closer+c.head+" {")
		for _, inner := range c.body {
			w.write(depth+1, inner)
		}
		closer = "} "
	}
	w.line(depth, "}")
}
