package syntax

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
)

// Print writes a protocol as one file, which extends no other.
func Print(p *ir.Protocol) string {
	w := &printer{Protocol: p}
	w.comment(0, p.Doc)
	w.comment(0, prefixed("Mutated by ", set.Join(p.Mutations, " and ")))
	w.line(0, "protocol "+string(p.Name)+prefixed(" like ", p.Like))
	w.gap()
	if len(p.Symbols) > 0 {
		w.line(0, "symbols "+set.Join(p.Symbols, ", "))
	}
	for _, l := range p.Locks {
		w.declare(l.Doc, "lock "+string(l.Name)+prefixed(" contended by ", l.Contended))
	}
	for _, r := range p.Records {
		w.declare(r.Doc, "record "+r.Name+"("+strings.Join(r.Params, ", ")+")")
	}
	w.gap()
	w.fields()
	for _, name := range slices.Sorted(maps.Keys(p.Definitions)) {
		w.declare(p.Definitions[name].Doc, "define "+name+": "+formula(p.Definitions[name].Formula))
	}
	for _, name := range slices.Sorted(maps.Keys(p.Fragments)) {
		w.fragment("", p.Fragments[name])
	}
	for _, name := range p.Order {
		w.procedure("", p.Procedures[name])
	}
	w.promises()
	return w.String()
}

// PrintProcedure writes a patch that puts a procedure, and the fragments that it uses, in their own place.
func PrintProcedure(p *ir.Protocol, proc *ir.Procedure) string {
	w := &printer{Protocol: p}
	w.line(0, fmt.Sprintf("protocol my-%s extends %[1]s", p.Name))
	w.procedure("replace ", proc)
	var used []string
	for _, l := range proc.Lines {
		for _, way := range l.Ways {
			p.WalkAll(way.Code, func(a *ir.Action) {
				if a.Verb == ir.Use {
					used = set.Add(used, a.Callee)
				}
			})
		}
	}
	for _, name := range used {
		w.fragment("replace ", p.Fragments[name])
	}
	return w.String()
}

func (w *printer) fields() {
	var optional, drawn []string
	for _, f := range w.Fields {
		text := string(f.Class) + " " + f.Path() + " = " + formula(f.Initial)
		if f.New != nil {
			text += "new " + f.New.Callee + arguments(f.New.Args)
		}
		if f.Min != nil {
			text += " in " + formula(f.Min) + ".." + formula(f.Max)
		}
		w.declare(f.Doc, text+prefixed(" guarded by ", f.Guard))
		if f.Optional {
			optional = append(optional, f.Path())
		}
		if slices.Contains(w.Drawn, f.Name) && ir.IsThreadWord(f.Scope) {
			drawn = append(drawn, f.Path())
		}
	}
	w.gap()
	w.line(0, prefixed("optional ", strings.Join(optional, ", ")))
	w.line(0, prefixed("diagram ", strings.Join(drawn, ", ")))
	w.gap()
}

func (w *printer) promises() {
	for _, inv := range w.Invariants {
		text := "invariant " + string(inv.Name) + prefixed(" of ", inv.Of)
		if inv.AtRest {
			text += " at rest"
		}
		w.gap()
		w.comment(0, inv.Doc)
		w.line(0, text+prefixed(": ", formula(inv.Formula)))
	}
	w.gap()
	for _, window := range w.Windows {
		w.declare(window.Doc, "window "+window.Name+": "+formula(window.Open))
	}
}

func (w *printer) fragment(verb string, f *ir.Fragment) {
	w.gap()
	w.comment(0, f.Doc)
	w.line(0, verb+"fragment "+f.Name+"("+strings.Join(f.Params, ", ")+") {")
	w.line(1, prefixed("local ", strings.Join(f.Locals, ", ")))
	w.code(1, f.Code)
	w.line(0, "}")
}

func (w *printer) procedure(verb string, proc *ir.Procedure) {
	on, name := w.Overridden(proc.Name)
	if proc.OnObject {
		name = cmp.Or(on, ir.Subject) + "." + name
	} else {
		name = proc.Name
	}
	w.gap()
	w.comment(0, proc.Doc)
	w.prefix = proc.Name
	w.line(0, verb+map[bool]string{true: "call ", false: "procedure "}[proc.Public]+name+"("+strings.Join(proc.Params, ", ")+") {")
	w.line(1, prefixed("local ", strings.Join(proc.Locals, ", ")))
	var targets []spec.StepName
	for _, l := range proc.Lines {
		targets = append(targets, l.Catch)
		l.WalkCode(func(a *ir.Action) {
			if a.Verb == ir.Goto {
				targets = append(targets, spec.StepName(a.Name))
			}
		})
	}
	// A dropped step that was optional for a field may still be asked about, by omitted.
	printed := slices.DeleteFunc(slices.Clone(proc.Lines), func(l ir.Line) bool {
		return l.Kind == ir.Label && !slices.Contains(targets, l.Name) && (l.Optional == nil || !slices.ContainsFunc(l.Optional.For, w.isField))
	})
	for i := range printed {
		w.procedureLine(&printed[i])
	}
	w.line(0, "}")
	w.optional(proc.Name, proc.Optional)
	for _, l := range printed {
		w.optional(string(l.Name), l.Optional)
	}
}

func (w *printer) isField(path string) bool { return w.Field(path) != nil }

func (w *printer) optional(name string, o *ir.Optional) {
	if o != nil {
		w.line(0, "optional "+name+prefixed(" for ", strings.Join(o.For, ", ")))
	}
}
