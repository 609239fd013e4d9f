package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/threadlife/check/internal/final"
	"example.com/threadlife/check/search"
	"example.com/threadlife/spec"
)

// findings writes the runs behind a verdict.
type findings struct {
	w     io.Writer
	folds bool
}

// violations writes the known or the unexpected violations, and reports whether there were any.
func (f findings) violations(results []*search.Result, known bool) bool {
	shown := map[spec.InvariantName]bool{}
	for _, r := range results {
		for _, v := range r.Violations {
			if v.Expected == known && !shown[v.Name] {
				shown[v.Name] = true
				note, excuse := "", slices.IndexFunc(r.Claims, func(c search.Claim) bool { return c.Invariant == v.Name })
				if known {
					note = ", as the scenario says"
				} else if excuse >= 0 {
					note = ", and not where the scenario says"
				}
				heading := fmt.Sprintf("%s is broken on %s%s", v.Name, vm(r), note)
				if !f.folds || v.Name != spec.Progress || !foldHang(f.w, r.Machine, heading, v.Trace) {
					section(f.w, r, heading+". It promises: "+v.Doc, v.Trace)
				}
				if known && r.Claims[excuse].At == nil && r.Claims[excuse].Where == nil {
					Paragraph(f.w, "", fmt.Sprintf("The claim excuses every way of breaking %s. %s", v.Name, narrowing(r, v)))
				}
			}
		}
	}
	return len(shown) > 0
}

// narrowing says how a claim could excuse only the way in which a run breaks its invariant.
func narrowing(r *search.Result, v search.Violation) string {
	if v.AtRest {
		return fmt.Sprintf(`To excuse only one, describe its final state: "violates %s where CONDITION".`, v.Name)
	}
	m := r.Machine
	moves, _ := m.Follow(v.Trace.Steps) // the search has made these moves
	var places []string
	if end := final.State(m, moves); v.Name == spec.Progress {
		for _, t := range final.Unfinished(m, end) {
			places = append(places, t.Name+" "+string(m.Position(end, t.Name).Step))
		}
	} else if last := len(moves) - 1; last >= 0 {
		places = append(places, moves[last].Actor+" "+string(moves[last].Step))
	}
	return fmt.Sprintf(`To excuse only this one, write "violates %s at %s".`, v.Name, strings.Join(places, ", "))
}

// claims writes the runs behind the claims that have a verdict, and reports whether there were any.
func (f findings) claims(results []*search.Result, verdict spec.Verdict) bool {
	shown := map[string]bool{}
	for _, r := range results {
		for _, c := range r.Claims {
			if c.Verdict == verdict && c.Trace != nil && c.Kind != spec.Violates && !shown[c.Text] {
				shown[c.Text] = true
				how := map[spec.Verdict]string{spec.Pass: "holds", spec.Fail: "fails"}[verdict]
				heading := fmt.Sprintf("%q %s on %s, as this run shows.", c.Text, how, vm(r))
				moves, _ := r.Machine.Follow(c.Trace.Steps) // the search has made these moves
				if !f.folds || !foldClaim(f.w, r.Machine, heading, c.Claim, moves) {
					section(f.w, r, heading, search.Trace{Steps: c.Trace.Steps[:len(settled(r.Machine, c.Claim, moves))]})
				}
			}
		}
	}
	return len(shown) > 0
}

func section(w io.Writer, r *search.Result, heading string, trace search.Trace) {
	fmt.Fprintln(w)
	Paragraph(w, "", heading)
	fmt.Fprintln(w)
	Trace(w, r.Machine, trace)
}
