package threads

import (
	"maps"
	"slices"
	"strings"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
)

// Vocabulary is what some protocols add to the language of scenarios.
func Vocabulary(protocols ...*ir.Protocol) (v spec.Vocabulary) {
	for _, p := range protocols {
		if p.Name.BuiltIn() {
			continue
		}
		v.VMs, v.Symbols = set.Add(v.VMs, p.Name), set.Add(v.Symbols, symbols(p)...)
		for _, r := range p.Records {
			if v.Records == nil {
				v.Records = map[string]int{}
			}
			v.Records[r.Name] = len(r.Params)
		}
		for _, name := range p.Order {
			if proc := p.Procedures[name]; proc.Public {
				v.Calls = set.Add(v.Calls, signature(p, proc))
			}
		}
		for _, name := range slices.Sorted(maps.Keys(p.Definitions)) {
			if query, isQuery := strings.CutSuffix(name, "()"); isQuery {
				on, op := ir.SplitPath(query)
				v.Queries = set.Add(v.Queries, spec.Signature{Op: spec.Op(op), On: on})
			}
		}
	}
	return v
}

func signature(p *ir.Protocol, proc *ir.Procedure) spec.Signature {
	on, op := p.Overridden(proc.Name)
	if proc.OnObject && on != ir.Group && p.Record(on) == nil {
		on = ir.Subject
	}
	return spec.Signature{Op: spec.Op(op), On: on, Arguments: len(proc.Params)}
}

// symbols lists those that a protocol declares, and the other words that it uses as values.
func symbols(p *ir.Protocol) []spec.Value {
	all := slices.Clone(p.Symbols)
	var formulas []*ir.Formula
	for _, f := range p.Fields {
		formulas = append(formulas, f.Initial)
	}
	for _, name := range slices.Sorted(maps.Keys(p.Definitions)) {
		formulas = append(formulas, p.Definitions[name].Formula)
	}
	for _, name := range p.Order {
		for i := range p.Procedures[name].Lines {
			formulas = append(formulas, p.Formulas(&p.Procedures[name].Lines[i])...)
		}
	}
	for _, f := range formulas {
		if f != nil {
			f.Walk(func(e *spec.Expr) {
				if e.Op == spec.Name && p.IsConstant(e.Name) {
					all = set.Add(all, spec.Value(e.Name))
				}
			})
		}
	}
	return all
}
