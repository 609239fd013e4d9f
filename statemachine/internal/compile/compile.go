// Package compile turns a program of the intermediate form into a flat machine.
//
// It first gives each object its cells. Then it follows each thread from the start of its life,
// with a cursor that holds all that is known without running: the calls in progress, the locks that
// are held, and the locals whose values are constants. Each distinct cursor at a step becomes a node.
// From a node, a walker takes the step in each of its ways, and goes on through the lines that take no
// step, up to the next node. What it gathers on the way is one transition.
//
// Then it narrows: it finds the values that each cell can take, and removes what cannot happen.
// Last, it turns the invariants into checks on the transitions, and gives each cell its bits.
package compile

import (
	"fmt"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/internal/flat"
)

// Machine is a flat machine of whose states further questions can be asked.
type Machine struct {
	*flat.Machine
	compiler *compiler
}

type compiler struct {
	*ir.Program
	m *flat.Machine
	// objects has the threads first. The global ones are among them.
	objects   []*object
	byValue   map[spec.Value]*object
	variables map[string]*flat.Cell
	sites     []site

	// These become checks once the cells' values are known.
	inRange, noNull map[*flat.Transition]*flat.Term
	making          []*flat.Transition
	positions, work int

	// An error names the line and the statement in hand.
	line      *ir.Line
	statement *spec.Statement
}

// Compile fails if the program needs what its protocol lacks.
func Compile(p *ir.Program) (_ *Machine, err error) {
	c := &compiler{}
	defer flat.Recover(&err, func() string { return c.place() })
	// A reference may be to any object, so a pass that finds more objects has to be made again.
	for known := -1; known < len(c.sites); {
		known = len(c.sites)
		c = &compiler{
			Program: p, m: &flat.Machine{Program: p}, sites: c.sites,
			byValue: map[spec.Value]*object{}, variables: map[string]*flat.Cell{},
			inRange: map[*flat.Transition]*flat.Term{}, noNull: map[*flat.Transition]*flat.Term{},
		}
		c.declare()
		for _, process := range c.m.Processes {
			c.expand(c.byValue[process.Value])
		}
	}
	c.line, c.statement = nil, nil
	narrow(c.m)
	c.checkNoNewInLoop()
	c.addChecks()
	c.addQuestions()
	layOut(c.m)
	return &Machine{c.m, c}, nil
}

// maxWork bounds the parts of formulas and the statements that one pass may visit. A definition or a
// fragment that uses the last one twice would otherwise double the time with each line of text.
const maxWork = 20_000_000

func (c *compiler) spend() {
	if c.work++; c.work > maxWork {
		flat.Refuse("with every call and definition written out, the program has more than %d parts", maxWork)
	}
}

func (c *compiler) place() string {
	place := fmt.Sprintf("%s: on %s", c.Place(c.statement), c.Name)
	switch l := c.line; {
	case l == nil || l.Source != nil:
	case l.Name != "" && (l.BuiltIn || l.At.Line == 0):
		place += ", step " + string(l.Name)
	case !l.BuiltIn && l.At.Line != 0:
		place += ", " + l.Place()
	}
	return place
}

// addQuestions resolves what reports ask of a state: the claims and the outcome.
func (c *compiler) addQuestions() {
	s := scope{compiler: c}
	for i, claim := range c.Claims {
		c.m.Claimed = append(c.m.Claimed, flat.Simplify(flat.Truth(s.formula(claim.Condition))))
		if claim.Kind == spec.Reachable || claim.Kind == spec.Invariably {
			c.m.Watched = append(c.m.Watched, i)
		}
	}
	for _, f := range c.Observables {
		c.m.Observables = append(c.m.Observables, s.formula(f))
	}
}

// Ask resolves a formula, with t standing for the named object.
func (m *Machine) Ask(subject string, f *ir.Formula) (_ *flat.Term, err error) {
	defer flat.Recover(&err, func() string { return string(f.Text) })
	c := *m.compiler // a copy, since others may ask at the same time
	c.work = 0
	t := c.byValue[ir.Reference(subject)]
	return flat.Nothing.Before(scope{compiler: &c, t: t, self: t}.formula(f)), nil
}
