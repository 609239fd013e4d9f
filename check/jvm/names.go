package jvm

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"example.com/threadlife/spec"
)

var keywords = strings.Fields(`abstract assert boolean break byte case catch char class const continue default do
	double else enum extends final finally float for goto if implements import instanceof int interface long native new
	package permits private protected public record return sealed short static strictfp super switch synchronized this
	throw throws transient try var void volatile while yield groupHandler defaultHandler`)

var plainName = regexp.MustCompile(`^[a-z][A-Za-z0-9_]{0,39}$`)

// identifiers gives each of a scenario's names a Java one. A plain name stays as it is; any other
// becomes name$N, so that it cannot be a keyword, hide a class or say anything.
func identifiers(s *spec.Scenario) map[string]string {
	names := slices.Concat(s.Locks, s.Registers)
	for _, t := range s.Threads {
		names = append(names, t.Name)
	}
	for _, v := range s.Variables {
		names = append(names, v.Name)
	}
	java := map[string]string{string(spec.Group): "group"}
	for i, name := range names {
		switch {
		case !plainName.MatchString(name):
			java[name] = "name$" + strconv.Itoa(i)
		case slices.Contains(keywords, name):
			java[name] = name + "$"
		default:
			java[name] = name
		}
	}
	return java
}

// inert makes text safe for a line comment. Java turns a backslash and u into any character,
// even a line end, before it looks for comments.
func inert(text string) string {
	var b strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		switch {
		case unit < ' ':
			b.WriteByte(' ')
		case unit == '\\':
			b.WriteString(`\\`)
		case unit > '~':
			fmt.Fprintf(&b, `\u%04x`, unit)
		default:
			b.WriteByte(byte(unit))
		}
	}
	return b.String()
}

// quote makes a Java string of at most a few lines' length.
func quote(text string) string {
	return `"` + strings.ReplaceAll(inert(fmt.Sprintf("%.400s", text)), `"`, `\"`) + `"`
}
