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
	"example.com/threadlife/internal/set"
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

// Write writes each window, with the calls that fare alike in it on one row. The harms come first.
func (r *Report) Write(w io.Writer) {
	r.writeHarms(w)
	for i, window := range r.Windows {
		report.Paragraph(w, "", window.heading(i))
		report.Table(w, window.rows())
		fmt.Fprintln(w)
	}
	r.writeTotals(w)
}

// WriteHarms writes only the calls that can break an invariant, each under its window.
func (r *Report) WriteHarms(w io.Writer) {
	r.writeHarms(w)
	r.writeTotals(w)
}

func (w *Window) heading(index int) string {
	notes := []string{list(w.Kinds), w.Needs}
	if w.After != "" {
		notes = append(notes, "after a racing "+string(w.After))
	}
	return fmt.Sprintf("%d. T%s (%s)", index+1, w.title()[1:], list(notes))
}

func (r *Report) writeHarms(w io.Writer) {
	harmful := 0
	for i, window := range r.Windows {
		var rows [][]string
		for _, c := range window.Calls {
			for _, h := range c.Harms {
				rows = append(rows, []string{"  " + c.Call, h.describe(window)})
			}
		}
		if rows != nil {
			harmful++
			report.Paragraph(w, "", window.heading(i))
			report.Table(w, append(window.rows()[:1], rows...))
		}
	}
	switch {
	case !r.watches:
		fmt.Fprintf(w, "%s declares no window, so there is nothing to look at. docs/protocols.md says how to declare one.\n\n", r.VM)
	case harmful == 0:
		fmt.Fprint(w, "No call that was tried breaks an invariant in a window.\n\n")
	default:
		fmt.Fprintf(w, "A call can do harm in %s.\n\n", english.Plural(harmful, "window", ""))
	}
}

func (r *Report) writeTotals(w io.Writer) {
	if len(r.lacks) > 0 {
		report.Paragraph(w, "", fmt.Sprintf("Not tried, since %s lacks them: %s.", r.VM, list(r.lacks)))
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
				fates, calls[fate] = set.Add(fates, fate), append(calls[fate], c.Call)
			}
		}
		for _, fate := range fates {
			label := map[bool]string{false: "  kept out", true: "  inside"}[enters]
			rows = append(rows, []string{label, list(calls[fate]) + ": " + fate})
		}
	}
	return rows
}

// noted adds what a witness needs beyond what its window does.
func (w Witness) noted(text string, in *Window) string {
	if w.Needs != "" && w.Needs != in.Needs {
		text += " (" + w.Needs + ")"
	}
	return text
}

func (h Harm) describe(in *Window) string {
	text := h.noted("CAN BREAK "+string(h.Breaks), in)
	if h.BegunEarlier {
		return "if begun earlier, " + text
	}
	return text
}

func (c *Call) fate(in *Window) string {
	var sights []string
	for _, s := range c.Sees {
		sights = append(sights, s.noted(string(s.Result), in))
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
		text += "; " + h.describe(in)
	}
	return text
}

// list joins the names that are not empty.
func list[S ~string](names []S) string {
	return set.Join(slices.DeleteFunc(slices.Clone(names), func(name S) bool { return name == "" }), ", ")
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
