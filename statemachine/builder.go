package statemachine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
)

// The Go builder declares no locals and no locks, and gives code as strings. This file makes up for that.

func (c Code) actions() (code []ir.Action) {
	for statement := range strings.SplitSeq(string(c), ";") {
		if statement = strings.TrimSpace(statement); statement != "" {
			code = append(code, action(statement))
		}
	}
	return code
}

// action cannot fail: it leaves its error in a formula, for the resolver to report with the step's name.
func action(statement string) ir.Action {
	wrong := func(err error) ir.Action { return ir.Action{Verb: ir.Return, Value: &ir.Formula{Err: err}} }
	switch word, rest, _ := strings.Cut(statement, " "); word {
	case "goto":
		return ir.Jump(spec.StepName(rest))
	case "return":
		if rest == "" {
			return wrong(errors.New("a formula is missing"))
		}
		return ir.Action{Verb: ir.Return, Value: ir.Parse(spec.Formula(rest))}
	case "touch":
		return ir.Action{Verb: ir.Touch, Name: rest}
	case "halt":
		return ir.Action{Verb: ir.Halt}
	}
	name, value, assigns := strings.Cut(statement, "=")
	if !assigns {
		return wrong(fmt.Errorf("%q is not an assignment, goto, return, touch or halt", statement))
	}
	return ir.Action{Name: strings.TrimSpace(name), Value: ir.Parse(spec.Formula(strings.TrimSpace(value)))}
}

// insert puts lines in the place of others, and declares the locals that they assign.
func insert(p *ir.Protocol, proc *ir.Procedure, at, removed int, lines []Line) {
	declare := func(name string) {
		if name != "" && name != ir.Result && !strings.Contains(name, ".") && !slices.Contains(proc.Locals, name) {
			proc.Locals, proc.Undeclared = append(proc.Locals, name), append(slices.Clip(proc.Undeclared), name)
		}
	}
	forms := make([]ir.Line, len(lines))
	for i, l := range lines {
		if forms[i] = l.form; l.of != nil {
			proc.Locals = set.Add(proc.Locals, l.of.Locals...)
			if len(proc.Params) == 0 {
				proc.Params = l.of.Params
			}
		}
		declare(l.form.Into)
		l.form.WalkCode(func(a *ir.Action) {
			if a.Verb == ir.Assign {
				declare(a.Name)
			}
		})
		if len(proc.Params) == 0 && slices.ContainsFunc(p.Formulas(&l.form), func(f *ir.Formula) bool { return p.SpeaksOf(f, ir.Arg) }) {
			proc.Params = []string{ir.Arg}
		}
	}
	proc.Lines = slices.Replace(proc.Lines, at, at+removed, forms...)
}

// imply declares each lock that a step takes, and what the operations contend and poll are for.
func imply(p *ir.Protocol) {
	for _, name := range p.Order {
		for _, l := range p.Procedures[name].Lines {
			if l.Acquires != "" && p.Lock(l.Acquires) == nil {
				p.Locks = append(p.Locks, ir.LockDeclaration{Name: l.Acquires.Declared()})
			}
		}
	}
	const contend = "contend"
	if monitor := p.Lock("t.monitor"); monitor != nil && monitor.Contended == "" && p.Procedures[contend] != nil {
		monitor.Contended = contend
	}
	if poll := p.Procedures["poll"]; poll != nil && poll.Optional == nil && poll.At.Line == 0 {
		optional := *poll
		optional.Optional = &ir.Optional{For: []string{string(spec.OpStop), string(spec.OpSuspend)}}
		p.Declare(&optional)
	}
}
