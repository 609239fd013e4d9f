// Package report lays out what the checkers found, as text of at most 100 columns.
package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/threadlife/internal/layout"
)

// narrowest is the least that a column is squeezed to before the table is let run wide.
const narrowest = 18

// pack joins words into as few lines of a width as it can. A word is never split.
func pack(words []string, separator string, to int) (lines []string) {
	for _, word := range words {
		if last := len(lines) - 1; last >= 0 && layout.Width(lines[last]+separator+word) <= to {
			lines[last] += separator + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

// Paragraph writes a text, wrapped, with an indent before each line.
func Paragraph(w io.Writer, indent, text string) {
	for _, line := range pack(strings.Fields(text), " ", layout.PageWidth-layout.Width(indent)) {
		fmt.Fprintln(w, indent+line)
	}
}

// Table writes rows in aligned columns. The widest column is wrapped to fit the page.
func Table(w io.Writer, rows [][]string) {
	if len(rows) > 0 {
		measure(rows).write(w, rows)
	}
}

// columns has the width of each column, and says which of them wraps.
type columns struct {
	widths []int
	widest int
}

const gap = 2

func measure(rows [][]string) columns {
	widths := []int{0}
	for _, row := range rows {
		widths = append(widths, make([]int, max(0, len(row)-len(widths)))...)
		for i, cell := range row {
			widths[i] = max(widths[i], layout.Width(cell))
		}
	}
	total, widest := -gap, slices.Index(widths, slices.Max(widths))
	for _, n := range widths {
		total += n + gap
	}
	widths[widest] = min(widths[widest], max(narrowest, widths[widest]+layout.PageWidth-total))
	return columns{widths, widest}
}

func (c columns) write(w io.Writer, rows [][]string) {
	for _, row := range rows {
		cells := append(slices.Clone(row), make([]string, len(c.widths)-len(row))...)
		for _, piece := range wrapCell(cells[c.widest], c.widths[c.widest]) {
			cells[c.widest] = piece
			var line strings.Builder
			for i, cell := range cells {
				line.WriteString(layout.Pad(cell, c.widths[i]+gap-1) + " ")
			}
			fmt.Fprintln(w, strings.TrimRight(line.String(), " "))
			clear(cells)
		}
	}
}

// maxLevelHeadings is how many VMs' names fit side by side.
const maxLevelHeadings = 5

// tableByVM writes a table whose first row names the VMs. If there are many, the names go in steps.
func tableByVM(w io.Writer, rows [][]string) {
	names, body := rows[0], rows[1:]
	if len(names)-1 <= maxLevelHeadings {
		Table(w, rows)
		return
	}
	room := make([]string, len(names)) // for the last name, which has no column to run over
	room[len(room)-1] = names[len(names)-1]
	c := measure(append(slices.Clip(body), room))
	rules := layout.Pad("", c.widths[0]+gap)
	for i := 1; i < len(names); i++ {
		fmt.Fprintln(w, rules+names[i])
		rules += layout.Pad("│", c.widths[i]+gap)
	}
	c.write(w, body)
}

// wrapCell keeps a cell's indent, and sets the lines after the first further in.
func wrapCell(cell string, to int) []string {
	if layout.Width(cell) <= to {
		return []string{cell}
	}
	indent := cell[:len(cell)-len(strings.TrimLeft(cell, " "))]
	hanging := indent
	if indent != "" {
		hanging += "  "
	}
	lines := pack(strings.Fields(cell), " ", to-len(hanging))
	for i := range lines {
		lines[i], indent = indent+lines[i], hanging
	}
	return lines
}
