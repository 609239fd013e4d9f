// Package export writes a flat machine for other tools: Promela for SPIN, TLA+ for TLC, and diagrams
// for Graphviz and Mermaid.
package export

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/internal/flat"
)

var notInName = regexp.MustCompile(`[^A-Za-z0-9]+`)

// identifiers gives each thing a name of its own that another language accepts.
type identifiers struct {
	given           map[string]string
	taken, reserved map[string]bool
}

func newIdentifiers(reserved string) *identifiers {
	ids := &identifiers{map[string]string{}, map[string]bool{}, map[string]bool{}}
	for word := range strings.FieldsSeq(reserved) {
		ids.reserved[word] = true
	}
	return ids
}

// of is the same for each use of a kind and a text, and as like the text as it can be.
func (ids *identifiers) of(kind, text string) string {
	key := kind + " " + text
	if ids.given[key] == "" {
		name := notInName.ReplaceAllString(text, "_")
		name = name[:min(len(name), 100)] // SPIN's lexer has a limit
		// TLA+ reads WF_ and SF_ as operators, and wants a letter in every name.
		if !beginsWell.MatchString(name) || strings.HasPrefix(name, "WF_") || strings.HasPrefix(name, "SF_") {
			name = "x" + name
		}
		if ids.reserved[name] {
			name += "_"
		}
		for n, base := 2, name; ids.taken[name]; n++ {
			name = fmt.Sprint(base, "_", n)
		}
		ids.given[key], ids.taken[name] = name, true
	}
	return ids.given[key]
}

var beginsWell = regexp.MustCompile(`^_?[A-Za-z]`)

// comment makes a text safe for a comment in either language.
var comment = strings.NewReplacer("*/", "* /", "(*", "( *", "*)", "* )", "\n", " ", "----", "- -", "====", "= =").Replace

func isNumber(v spec.Value) bool { _, number := v.Int(); return number }

func isBoolean(v spec.Value) bool { return v == spec.True || v == spec.False }

func changing(m *flat.Machine) []*flat.Cell {
	return slices.DeleteFunc(slices.Clone(m.Cells), func(v *flat.Cell) bool { return len(v.Domain) == 1 })
}

// cases sorts the values of a test's one cell into those that pass it and those that fail it. That
// undoes nested choices. The cell is nil if the test has several.
func cases(m *flat.Machine, t *flat.Term) (v *flat.Cell, pass, fail []spec.Value) {
	cells := t.Cells(nil)
	if len(cells) != 1 {
		return nil, nil, nil
	}
	v, s := cells[0], m.Initial()
	for i, value := range v.Domain {
		if v.Set(s, i); t.Holds(s) {
			pass = append(pass, value)
		} else {
			fail = append(fail, value)
		}
	}
	return v, pass, fail
}

// about is what a step stands for: a function of the runtime, or a statement of the program.
func about(n *flat.Node) string {
	if n.Line.Source != nil {
		return comment(n.Line.Source.Text)
	}
	return comment(n.Line.Function)
}
