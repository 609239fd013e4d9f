// Package lanes draws a run as text, with a column for each thread and a row for each line of the source.
package lanes

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Row is one thing that a thread does. A row without a thread is a remark on those around it.
type Row struct {
	Thread string
	// Line is 0 for what stands on no line of the source.
	Line  int
	Text  string
	Notes []string
}

const (
	pageWidth = 100
	gutter    = 5
	// lanesWidth is shared among the threads, and notes begin at notesColumn if the text leaves room.
	lanesWidth, notesColumn = 54, 66
	narrowest, widest       = 3, 24
)

func width(text string) int { return utf8.RuneCountInString(text) }

func pad(text string, to int) string { return text + strings.Repeat(" ", max(0, to-width(text))) }

func clip(text string, to int) string {
	if width(text) <= to {
		return text
	}
	return string([]rune(text)[:max(1, to-1)]) + "…"
}

// Columns leaves out the threads that have no row.
func Columns(threads []string, rows []Row) []string {
	return slices.DeleteFunc(slices.Clone(threads), func(name string) bool {
		return !slices.ContainsFunc(rows, func(r Row) bool { return r.Thread == name })
	})
}

// Write draws the rows.
func Write(w io.Writer, threads []string, rows []Row) {
	threads = Columns(threads, rows)
	lane := min(widest, max(narrowest, lanesWidth/max(1, len(threads))))
	rules := func(lanes int) string { return strings.Repeat(pad("│", lane), lanes) }
	line := pad("line", gutter)
	for i, name := range threads {
		// A name that has no room stands on a line of its own.
		if width(line) > gutter+i*lane {
			fmt.Fprintln(w, strings.TrimRight(line, " "))
			line = pad("", gutter) + rules(i)
		}
		line += pad("│ "+name+" ", lane)
	}
	fmt.Fprintln(w, strings.TrimRight(line, " "))
	fmt.Fprintln(w, strings.Repeat("─", gutter)+strings.Repeat("┼"+strings.Repeat("─", lane-1), len(threads)))
	for _, r := range rows {
		if r.Thread == "" {
			fmt.Fprintln(w, pad("", gutter)+"▶ "+r.Text)
			continue
		}
		number := ""
		if r.Line > 0 {
			number = strconv.Itoa(r.Line)
		}
		own := slices.Index(threads, r.Thread)
		left := rules(own) + "│ "
		text := fmt.Sprintf("%*s %s%s", gutter-1, number, left, clip(r.Text, max(widest, pageWidth-gutter-width(left))))
		for i := own + 1; i < len(threads); i++ {
			if column := gutter + i*lane; width(text) < column {
				text = pad(text, column) + "│"
			}
		}
		writeNotes(w, text, pad("", gutter)+left, r.Notes)
	}
}

// writeNotes ends a line with as many notes as fit, and puts the others below it.
func writeNotes(w io.Writer, line, below string, notes []string) {
	for i, note := range notes {
		note = clip(note, max(widest, pageWidth-width(below)-2))
		longer := line + "; " + note
		if i == 0 {
			longer = pad(line+"  ", min(notesColumn, pageWidth-width(note))) + note
		}
		if width(longer) > pageWidth {
			fmt.Fprintln(w, line)
			longer = pad(below+"  ", min(notesColumn, pageWidth-width(note))) + note
		}
		line = longer
	}
	fmt.Fprintln(w, strings.TrimRight(line, " "))
}
