// Package lanes draws a run as text, with a column for each thread and a row for each line of the source.
package lanes

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"example.com/threadlife/internal/layout"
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
	gutter = 5
	// lanesWidth is shared among the threads, and notes begin at notesColumn if the text leaves room.
	lanesWidth, notesColumn = 54, 66
	narrowest, widest       = 3, 24
)

func clip(text string, to int) string {
	if layout.Width(text) <= to {
		return text
	}
	return string([]rune(text)[:max(1, to-1)]) + "…"
}

// Write draws the rows. It leaves out the threads that have none.
func Write(w io.Writer, threads []string, rows []Row) {
	threads = slices.DeleteFunc(slices.Clone(threads), func(name string) bool {
		return !slices.ContainsFunc(rows, func(r Row) bool { return r.Thread == name })
	})
	lane := min(widest, max(narrowest, lanesWidth/max(1, len(threads))))
	rules := func(lanes int) string { return strings.Repeat(layout.Pad("│", lane), lanes) }
	line := layout.Pad("line", gutter)
	for i, name := range threads {
		// A name that has no room stands on a line of its own.
		if layout.Width(line) > gutter+i*lane {
			fmt.Fprintln(w, strings.TrimRight(line, " "))
			line = layout.Pad("", gutter) + rules(i)
		}
		line += layout.Pad("│ "+name+" ", lane)
	}
	fmt.Fprintln(w, strings.TrimRight(line, " "))
	fmt.Fprintln(w, strings.Repeat("─", gutter)+strings.Repeat("┼"+strings.Repeat("─", lane-1), len(threads)))
	for _, r := range rows {
		if r.Thread == "" {
			fmt.Fprintln(w, layout.Pad("", gutter)+"▶ "+r.Text)
			continue
		}
		number := ""
		if r.Line > 0 {
			number = strconv.Itoa(r.Line)
		}
		own := slices.Index(threads, r.Thread)
		left := rules(own) + "│ "
		text := fmt.Sprintf("%*s %s%s", gutter-1, number, left, clip(r.Text, max(widest, layout.PageWidth-gutter-layout.Width(left))))
		for i := own + 1; i < len(threads); i++ {
			if column := gutter + i*lane; layout.Width(text) < column {
				text = layout.Pad(text, column) + "│"
			}
		}
		writeNotes(w, text, layout.Pad("", gutter)+left, r.Notes)
	}
}

// writeNotes ends a line with as many notes as fit, and puts the others below it.
func writeNotes(w io.Writer, line, below string, notes []string) {
	for i, note := range notes {
		note = clip(note, max(widest, layout.PageWidth-layout.Width(below)-2))
		longer := line + "; " + note
		if i == 0 {
			longer = layout.Pad(line+"  ", min(notesColumn, layout.PageWidth-layout.Width(note))) + note
		}
		if layout.Width(longer) > layout.PageWidth {
			fmt.Fprintln(w, line)
			longer = layout.Pad(below+"  ", min(notesColumn, layout.PageWidth-layout.Width(note))) + note
		}
		line = longer
	}
	fmt.Fprintln(w, strings.TrimRight(line, " "))
}
