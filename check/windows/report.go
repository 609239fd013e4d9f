package windows

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"example.com/threadlife/check/report"
	"example.com/threadlife/spec"
)

func (w *Window) title() string {
	operation, _, _ := strings.Cut(string(w.Opens), ".")
	return fmt.Sprintf("the %s window of %s, where %s disagree", cmp.Or(operation, "initial"), w.Thread, w.Views)
}

var punctuation = regexp.MustCompile(`[^\pL\pN]+`)

func (r *Report) nameWitnesses() {
	slug := func(words ...string) string {
		return strings.Trim(punctuation.ReplaceAllString(strings.Join(words, " "), "-"), "-")
	}
	for i, w := range r.Windows {
		w.Name = slug(string(r.VM), fmt.Sprintf("%02d", i+1), string(w.Opens))
		for _, c := range w.Calls {
			for j, s := range c.Sees {
				c.Sees[j].Name = slug(w.Name, c.Call, string(s.Result))
			}
			for j, h := range c.Harms {
				c.Harms[j].Name = slug(w.Name, c.Call, "breaks", string(h.Breaks))
			}
		}
	}
}

// Write writes each window, with the calls that fare alike in it on one row.
func (r *Report) Write(w io.Writer) {
	for i, window := range r.Windows {
		notes := []string{list(window.Kinds), window.Needs}
		if window.After != "" {
			notes = append(notes, "after a racing "+string(window.After))
		}
		report.Paragraph(w, "", fmt.Sprintf("%d. T%s (%s)", i+1, window.title()[1:], list(notes)))
		report.Table(w, window.rows())
		fmt.Fprintln(w)
	}
	report.Paragraph(w, "", fmt.Sprintf("%s: %s, from the %s states of %s. Memory is sequentially consistent.", r.VM,
		english.Plural(len(r.Windows), "window", ""), humanize.Comma(int64(r.States)), english.Plural(r.Programs, "program", "")))
	if r.Verdict == spec.Incomplete {
		fmt.Fprintln(w, "INCOMPLETE: a search was cut short, so a call that is shown as kept out may not be.")
	}
}

func (w *Window) rows() [][]string {
	closes, held := list(w.Closes), list(w.Held)
	if w.StaysOpen {
		closes = strings.TrimPrefix(closes+", or never", ", or ")
	}
	if len(w.HeldInPart) > 0 {
		held = list([]string{held, "for a part " + strings.ReplaceAll(list(w.HeldInPart), ", ", " and ")})
	}
	rows := [][]string{{"  opens", cmp.Or(string(w.Opens), "before any step")}, {"  closes", closes}, {"  holds", cmp.Or(held, "no lock")}}
	for _, enters := range []bool{false, true} {
		var fates []string
		calls := map[string][]string{}
		for _, c := range w.Calls {
			if fate := c.fate(w); c.Enters == enters {
				fates, calls[fate] = include(fates, fate), append(calls[fate], c.Call)
			}
		}
		for _, fate := range fates {
			label := map[bool]string{false: "  kept out", true: "  inside"}[enters]
			rows = append(rows, []string{label, list(calls[fate]) + ": " + fate})
		}
	}
	return rows
}

func (c *Call) fate(in *Window) string {
	noted := func(text string, w Witness) string {
		if w.Needs != "" && w.Needs != in.Needs {
			text += " (" + w.Needs + ")"
		}
		return text
	}
	var sights []string
	for _, s := range c.Sees {
		sights = append(sights, noted(string(s.Result), s.Witness))
	}
	text := strings.Join(sights, " or ")
	switch {
	case c.KeptOutBy != "":
		text = "by " + string(c.KeptOutBy)
	case !c.Enters:
		text = "nobody can have the Thread object yet"
	case c.WaitsAt != "":
		text = "waits at " + string(c.WaitsAt)
	case text == "":
		text = "outlasts the window"
	}
	for _, g := range c.Guards {
		text += fmt.Sprintf("; the guard %s keeps %s", g.Step, g.Keeps)
	}
	for _, h := range c.Harms {
		if text += "; "; h.BegunEarlier {
			text += "if begun earlier, "
		}
		text += noted("CAN BREAK "+string(h.Breaks), h.Witness)
	}
	return text
}

// list joins the names that are not empty.
func list[S ~string](names []S) string {
	var text string
	for _, name := range slices.DeleteFunc(slices.Clone(names), func(name S) bool { return name == "" }) {
		text += ", " + string(name)
	}
	return strings.TrimPrefix(text, ", ")
}

// WriteJSON writes one object for each window, one on a line.
func (r *Report) WriteJSON(w io.Writer) error {
	out := json.NewEncoder(w)
	for _, window := range r.Windows {
		line := struct {
			VM spec.VM `json:"vm"`
			*Window
		}{r.VM, window}
		if err := out.Encode(line); err != nil {
			return err
		}
	}
	return nil
}
