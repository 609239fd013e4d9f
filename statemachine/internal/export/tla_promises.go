package export

import (
	"fmt"
	"slices"
	"strings"

	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/internal/flat"
)

// witness is a kind of state that the search has to reach.
type witness struct{ claim, name string }

// promises writes the invariants and the claims, and returns the lines of the configuration that check them.
func (w *tla) promises(mayLoop bool) string {
	w.ends()
	w.section("The invariants. Each says that no step which is enabled would break it.")
	var invariants, breaking []string
	for i, inv := range w.Invariants {
		known := w.excusing(inv.Name)
		broken := w.breaks(i, func(t *flat.Transition) bool {
			return !slices.ContainsFunc(known, func(claim int) bool { return w.excuses(claim, t) })
		}, func() string { return negate(list(`\/`, set.Names(known, w.fitsEnd))) })
		if broken != tlaFalse {
			invariants = append(invariants, w.ids.of("invariant", string(inv.Name)))
			w.define(invariants[len(invariants)-1], strings.TrimSpace(inv.Doc+" "+formulaOf(inv)), negate(broken))
		}
		if known != nil && !inv.AtRest && inv.Name != spec.Progress {
			breaking = append(breaking, w.breaks(i, func(*flat.Transition) bool { return true }, nil))
		} else if broken != tlaFalse && !inv.AtRest && inv.Name != spec.Progress {
			breaking = append(breaking, "~"+invariants[len(invariants)-1])
		}
	}
	w.define("Breaking", "A run may be cut short here, by a step that breaks an invariant.", list(`\/`, breaking))
	w.define("Termination", "No fair run goes on for ever.", `[]<>(~Running \/ Breaking)`)

	claims, witnesses := w.claims(mayLoop)
	config := "PROPERTY Termination\n"
	if w.excusing(spec.Progress) != nil && mayLoop {
		config = "\\* The scenario says that it hangs, and TLC cannot be told to expect a livelock. To see one, add:\n\\* " + config
	}
	if invariants = append(invariants, claims...); witnesses != nil {
		w.witnesses(witnesses)
		invariants, config = append(invariants, "Witnessing"), config+"POSTCONDITION Witnessed\n"
	}
	return "INVARIANTS\n    " + strings.Join(invariants, "\n    ") + "\n" + config
}

func formulaOf(inv spec.Invariant) string {
	if inv.Holds == "" || string(inv.Holds) == inv.Doc {
		return ""
	}
	return "In the protocol: " + strings.Join(strings.Fields(string(inv.Holds)), " ")
}

func (w *tla) ends() {
	var must, resting []string
	for _, p := range w.Processes {
		w.define(w.named(p, "Must"), p.Name+" can move, other than by a fault.", w.somewhere(p, (*flat.Node).Must))
		must = append(must, w.named(p, "Must"))
		resting = append(resting, w.at(slices.DeleteFunc(slices.Clone(p.Nodes), func(n *flat.Node) bool { return !n.Resting() })...))
	}
	exited := w.test(flat.Read(w.Halted))
	w.define("Running", "", list(`\/`, must))
	w.define("AtRest", "Every thread has ended, or has not begun.", list(`/\`, append([]string{"~Running", negate(exited)}, resting...)))
	w.define("Ended", "", list(`\/`, []string{"AtRest", exited}))
}

// excusing lists the claims which say that the program violates an invariant.
func (w *tla) excusing(name spec.InvariantName) (claims []int) {
	for i, c := range w.Program.Claims {
		if c.Invariant == name {
			claims = append(claims, i)
		}
	}
	return claims
}

func (w *tla) excuses(claim int, t *flat.Transition) bool {
	c := w.Program.Claims[claim]
	return c.At == nil || slices.Contains(c.At[t.From.Process.Name], t.From.Line.Name)
}

// fitsEnd holds in a final state that is where a violates claim says.
func (w *tla) fitsEnd(claim int) string {
	c, parts := w.Program.Claims[claim], []string{w.test(w.Claimed[claim])}
	for _, p := range w.Processes {
		if steps, placed := c.At[p.Name]; c.At != nil {
			parts = append(parts, w.at(slices.DeleteFunc(slices.Clone(p.Nodes), func(n *flat.Node) bool {
				return placed == n.Resting() || placed && !slices.Contains(steps, n.Line.Name)
			})...))
		}
	}
	return list(`/\`, parts)
}

// breaks holds in a state that breaks an invariant: by one of the chosen transitions, or by being
// one of the chosen final states.
func (w *tla) breaks(invariant int, chosen func(*flat.Transition) bool, chosenEnd func() string) string {
	fails := func(checks []flat.Check) *flat.Term {
		some := flat.Never
		for _, c := range checks {
			if c.Invariant == invariant {
				some = flat.Or(some, flat.Not(c.Holds))
			}
		}
		return some
	}
	switch inv := w.Invariants[invariant]; {
	case inv.Name == spec.Progress:
		return list(`/\`, []string{"~Running", "~Ended", chosenEnd()})
	case inv.AtRest:
		return list(`/\`, []string{"AtRest", w.test(fails(w.AtRest)), chosenEnd()})
	}
	return list(`\/`, set.Names(w.Processes, func(p *flat.Process) string {
		return w.somewhere(p, func(n *flat.Node) *flat.Term {
			some := flat.Never
			for _, t := range n.Out {
				if chosen(t) {
					some = flat.Or(some, flat.And(t.Guard, fails(t.Checks)))
				}
			}
			return some
		})
	}))
}

// claims writes the claims. One that a single state can refute is an invariant, and any other needs a witness.
func (w *tla) claims(mayLoop bool) (invariants []string, witnesses []witness) {
	if len(w.Program.Claims) > 0 {
		w.section("The claims")
	}
	for i, c := range w.Program.Claims {
		name, holds := w.ids.of("claim", fmt.Sprint("Claim", i+1)), w.operand(w.Claimed[i])
		switch c.Kind {
		case spec.Never:
			holds = "Ended => " + w.operand(flat.Not(w.Claimed[i]))
		case spec.Always:
			holds = "Ended => " + holds
		case spec.Possible:
			holds = `Ended /\ ` + holds
		case spec.Violates:
			holds = tlaFalse
			if j := slices.IndexFunc(w.Invariants, func(inv spec.Invariant) bool { return inv.Name == c.Invariant }); j >= 0 {
				holds = w.breaks(j, func(t *flat.Transition) bool { return w.excuses(i, t) }, func() string { return w.fitsEnd(i) })
			}
		case spec.Invariably, spec.Reachable:
		}
		w.define(name, c.Text, holds)
		if c.Kind == spec.Never || c.Kind == spec.Always || c.Kind == spec.Invariably {
			invariants = append(invariants, name)
		} else if c.Invariant != spec.Progress || !mayLoop {
			witnesses = append(witnesses, witness{c.Text, name})
		}
	}
	return invariants, witnesses
}

func (w *tla) witnesses(all []witness) {
	var notes, seen []string
	for i, each := range all {
		notes = append(notes, fmt.Sprintf("%s => TLCSet(%d, TRUE)", each.name, i+1))
		seen = append(seen, fmt.Sprintf(`Assert(Seen(%d), "No state is a witness of %s.") \* %s`, i+1, each.name, comment(each.claim)))
	}
	fmt.Fprintf(&w.body, "\\* That some state exists is no property of a behaviour, so TLC notes each witness in a register.\n"+
		"ASSUME \\A register \\in 1..%d : TLCSet(register, FALSE)\n\n", len(all))
	w.define("Witnessing", "", list(`/\`, notes))
	w.define("Seen(register)", "", `\E worker \in DOMAIN TLCGet("all")[register] : TLCGet("all")[register][worker]`)
	w.define("Witnessed", "", list(`/\`, seen))
}
