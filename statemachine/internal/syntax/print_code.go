package syntax

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
)

// Effect spells, on one line, when a line runs and what it does. Every label is spelled in full.
func Effect(p *ir.Protocol, l *ir.Line) string {
	w := &printer{Protocol: p}
	text := shortAll(w.body(l))
	if l.Only != nil {
		return "when " + formula(l.Only) + ": " + text
	}
	return text
}

// statement is a simple statement, or a list of blocks such as those of an if and its else.
type statement []clause

type clause struct {
	head    string
	isBlock bool
	body    []statement
}

func simple(text string) statement { return statement{{head: text}} }

func (s statement) short() string {
	var parts []string
	for _, c := range s {
		if parts = append(parts, c.head); c.isBlock {
			parts = append(parts, "{"+prefixed(" ", shortAll(c.body)), "}")
		}
	}
	return strings.Join(parts, " ")
}

func shortAll(list []statement) string {
	return strings.Join(set.Names(list, statement.short), "; ")
}

func (w *printer) label(name spec.StepName) string {
	if short, own := strings.CutPrefix(string(name), w.prefix+"."); own && !strings.Contains(short, ".") {
		return short
	}
	return string(name)
}

func (w *printer) procedureLine(l *ir.Line) {
	switch l.Kind {
	case ir.Label:
		w.line(1, "label "+w.label(l.Name))
	case ir.Silent:
		body := w.statements(l.Ways[0].Code)
		if l.Only != nil || len(body) != 1 {
			body = []statement{{{"if " + cmp.Or(formula(l.Only), string(spec.True)), true, body}}}
		}
		body[0][0].head = "then " + body[0][0].head
		w.write(1, body[0])
	case ir.Step, ir.Call:
		if l.Doc != lockDoc(l) {
			w.comment(1, l.Doc)
		}
		head, body := w.label(l.Name)+prefixed(" in ", l.Function)+prefixed(" when ", formula(l.Only))+":", w.body(l)
		if text := head + " " + body[0].short(); len(body) == 1 && fits(1, text) {
			w.line(1, text)
			return
		}
		w.line(1, head)
		for _, s := range body {
			w.write(2, s)
		}
	}
}

func (w *printer) body(l *ir.Line) (body []statement) {
	if l.Kind == ir.Call {
		return []statement{simple(w.call(l))}
	}
	wait := "await "
	if l.Idle {
		wait = "idle until "
	} else if l.Queues {
		wait = "queue until "
	}
	release := map[bool]string{false: "release ", true: "release all "}[l.ReleasesAll]
	for _, text := range []string{prefixed(wait, formula(l.Await)), prefixed("acquire ", l.Acquires), prefixed(release, l.Releases)} {
		if text != "" {
			body = append(body, simple(text))
		}
	}
	var (
		chain              statement
		otherwise, choices []statement
	)
	for _, way := range l.Ways {
		switch code := w.statements(way.Code); way.Kind {
		case ir.When:
			chain = chain.add("if "+cmp.Or(formula(way.Guard), string(spec.True)), code)
		case ir.Pick:
			chain = chain.add("pick w where "+cmp.Or(formula(way.Guard), string(spec.True)), code)
		case ir.Otherwise:
			otherwise = code
		case ir.Or:
			choices = append(choices, statement{{"or " + string(way.Choice) + prefixed(" if ", formula(way.Guard)), true, code}})
		}
	}
	if chain != nil {
		otherwise = []statement{chain.add("", otherwise)}
	}
	if body = append(body, otherwise...); body == nil {
		body = append(body, simple("skip"))
	}
	return append(body, choices...)
}

// add appends a clause to an if. One without a head is the last else, which is left out if it is empty.
func (s statement) add(head string, body []statement) statement {
	if head == "" && body == nil {
		return s
	}
	if len(s) > 0 {
		head = "else" + prefixed(" ", head)
	}
	return append(s, clause{head, true, body})
}

func (w *printer) call(l *ir.Line) string {
	text, args := "call ", l.Args
	if l.Into != "" {
		text = l.Into + " = " + text
	}
	if callee := w.Procedures[l.Callee]; callee != nil && args == nil && len(callee.Params) > 0 {
		args = []*ir.Formula{ir.Parse(ir.Arg)}
	}
	text += cmp.Or(l.On, ir.Subject) + "." + l.Callee + arguments(args) + prefixed(" for each t where ", formula(l.Each))
	return text + prefixed(" catch ", w.label(l.Catch))
}

func (w *printer) code(depth int, code []ir.Action) {
	for _, s := range w.statements(code) {
		w.write(depth, s)
	}
}

func (w *printer) statements(code []ir.Action) (list []statement) {
	for _, a := range code {
		list = append(list, w.statement(a))
	}
	return list
}

func (w *printer) statement(a ir.Action) (s statement) {
	switch a.Verb {
	case ir.Assign:
		if v := a.Value; (v.Op == spec.Plus || v.Op == spec.Minus) && v.Args[0].Op == spec.Name && v.Args[0].Name == a.Name {
			return simple(fmt.Sprintf("%s %s= %s", a.Name, v.Op, v.Args[1]))
		}
		s = simple(a.Name + " = " + formula(a.Value))
	case ir.New:
		s = simple(a.Name + " = new " + a.Callee + arguments(a.Args))
	case ir.If:
		for s = s.add("if "+formula(a.Value), w.statements(a.Then)); len(a.Else) == 1 && a.Else[0].Verb == ir.If; {
			a = a.Else[0]
			s = s.add("if "+formula(a.Value), w.statements(a.Then))
		}
		s = s.add("", w.statements(a.Else))
	case ir.Use:
		s = simple(a.Callee + arguments(a.Args))
	case ir.Goto:
		s = simple("goto " + w.label(spec.StepName(a.Name)))
	case ir.Return:
		s = simple("return" + prefixed(" ", formula(a.Value)))
	case ir.Throw:
		s = simple("throw " + formula(a.Value))
	case ir.Touch:
		s = simple("touch " + a.Name)
	case ir.Halt:
		s = simple("halt")
	}
	return s
}

func formula(f *ir.Formula) string { return strings.Join(strings.Fields(string(f.Source())), " ") }

func arguments(args []*ir.Formula) string {
	return "(" + strings.Join(set.Names(args, formula), ", ") + ")"
}
