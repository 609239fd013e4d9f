package export

import (
	"fmt"
	"slices"
	"strings"

	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/internal/flat"
)

// judge looks at final states, and at the claims about all states. It has one place and changes
// nothing, so it adds no state.
func (p *promela) judge() string {
	var resting, stuck []string
	for _, process := range p.Processes {
		var rests, sticks []string
		for _, n := range process.Nodes {
			at := p.identifier("thread", process.Name) + "@" + label(n)
			if n.Resting() {
				rests = append(rests, at)
			}
			if blocked := p.test(flat.Not(n.Must())); blocked.text == "true" {
				sticks = append(sticks, at)
			} else if blocked.text != "false" {
				sticks = append(sticks, at+" && "+blocked.within(conjunction))
			}
		}
		resting, stuck = append(resting, anyOf(rests, " ")), append(stuck, anyOf(sticks, "\n        "))
	}
	// SPIN's timeout is cheaper, but it waits for faults too, which need never happen.
	final, atRest := "timeout", strings.Join(resting, " && ")
	if slices.ContainsFunc(p.Transitions, (*flat.Transition).Optional) {
		final += " ||\n       " + strings.Join(stuck, " &&\n       ")
	}
	exited := flat.Simplify(flat.Read(p.Halted))
	if !exited.IsConstant() {
		atRest = p.test(exited).text + " || " + atRest
	}
	atEnd, always := p.claims()
	return fmt.Sprintf("\nactive proctype judge() {\n  do\n  :: atomic { %s ->\n       assert(%s); /* %s */%s\n%s     }\n%s  od\n}\n",
		final, atRest, spec.Progress, p.assertions(p.AtRest, exited), atEnd, always)
}

// claims has an assertion for each claim, which fails in a state that decides it.
func (p *promela) claims() (atEnd, always string) {
	for i, c := range p.Program.Claims {
		if c.Kind == spec.Violates {
			continue
		}
		undecided, asked := flat.Not(p.Claimed[i]), "#ifndef NO_CLAIMS"
		if c.Kind == spec.Always || c.Kind == spec.Invariably {
			undecided = p.Claimed[i]
		} else if c.Kind != spec.Never {
			asked = fmt.Sprint("#if WITNESS == ", i+1)
		}
		assertion := fmt.Sprintf("assert(%s); /* %s */", p.test(undecided).text, comment(c.Text))
		if c.OnFinalStates() {
			atEnd += fmt.Sprintf("%s\n       %s\n#endif\n", asked, assertion)
		} else {
			always += fmt.Sprintf("%s\n  :: atomic { %s ->\n       %s\n     }\n#endif\n", asked, p.test(flat.Not(undecided)).text, assertion)
		}
	}
	return atEnd, always
}

func anyOf(tests []string, space string) string {
	if len(tests) == 0 {
		return "false"
	}
	return "(" + strings.Join(tests, " ||"+space) + ")"
}
