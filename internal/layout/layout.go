// Package layout measures and aligns the text of reports.
package layout

import (
	"strings"
	"unicode/utf8"
)

// PageWidth is the most columns that a line of a report should take.
const PageWidth = 100

// Width is the number of columns that a text takes.
func Width(text string) int { return utf8.RuneCountInString(text) }

// Pad adds spaces to a text until it has a width.
func Pad(text string, to int) string { return text + strings.Repeat(" ", max(0, to-Width(text))) }
