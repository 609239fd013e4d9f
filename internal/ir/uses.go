package ir

import (
	"slices"
	"strings"

	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
)

// WalkAll visits each action of some code, and those of the fragments that it uses, each once.
func (p *Protocol) WalkAll(code []Action, visit func(*Action)) {
	var used []string
	var each func(*Action)
	each = func(a *Action) {
		if visit(a); a.Verb == Use && p.Fragments[a.Callee] != nil && !slices.Contains(used, a.Callee) {
			used = append(used, a.Callee)
			WalkCode(p.Fragments[a.Callee].Code, each)
		}
	}
	WalkCode(code, each)
}

// Acts reports whether another thread could see what some code does.
func (p *Protocol) Acts(code []Action) (acts bool) {
	p.WalkAll(code, func(a *Action) {
		_, field := a.Stores()
		acts = acts || field != "" || a.Verb == Touch || a.Verb == Halt || a.Verb == New
	})
	return acts
}

// OnlyReads reports whether a procedure is sure to leave the state as it was.
func (p *Protocol) OnlyReads(proc *Procedure) bool {
	acts := func(w Way) bool { return p.Acts(w.Code) }
	return !slices.ContainsFunc(proc.Lines, func(l Line) bool {
		return l.Kind == Call || l.Lock() != "" || l.Await != nil || slices.ContainsFunc(l.Ways, acts)
	})
}

// WalkNames visits each name and query of a formula, and those of the definitions that it may use.
func (p *Protocol) WalkNames(f *Formula, visit func(*spec.Expr)) {
	if f == nil || p.names == nil || f.Text == "" {
		p.walkNames(f, visit)
		return
	}
	names, known := p.names.Load(f)
	if !known {
		var all []*spec.Expr
		p.walkNames(f, func(e *spec.Expr) { all = append(all, e) })
		names, _ = p.names.LoadOrStore(f, all)
	}
	for _, e := range names.([]*spec.Expr) {
		visit(e)
	}
}

func (p *Protocol) walkNames(f *Formula, visit func(*spec.Expr)) {
	for todo, i := []*Formula{f}, 0; i < len(todo); i++ {
		use := func(name string) {
			if d, defined := p.Definitions[name]; defined {
				todo = set.Add(todo, d.Formula)
			}
		}
		if todo[i] == nil || todo[i].Err != nil {
			continue
		}
		todo[i].Walk(func(e *spec.Expr) {
			if e.Op != spec.Name && e.Op != spec.Function {
				return
			}
			visit(e)
			head, rest, _ := strings.Cut(Member(e), ".")
			use(head)
			for name := range strings.SplitSeq(rest, ".") {
				for _, scope := range p.Scopes(head) {
					use(scope + "." + name)
				}
				head = ""
			}
		})
	}
}

// SpeaksOf reports whether a formula uses a word such as self.
func (p *Protocol) SpeaksOf(f *Formula, word string) (found bool) {
	p.WalkNames(f, func(e *spec.Expr) {
		head, _, _ := strings.Cut(e.Name, ".")
		found = found || head == word
	})
	return found
}

// WalkFields visits the own name of each field that a formula reads, whoever has it.
func (p *Protocol) WalkFields(f *Formula, visit func(name string)) {
	p.WalkNames(f, func(e *spec.Expr) {
		for _, rest, more := strings.Cut(e.Name, "."); more; {
			var name string
			name, rest, more = strings.Cut(rest, ".")
			visit(name)
		}
	})
}

// Stores returns the field that the action stores to, with the path of its object. Both are empty
// for any other action.
func (a *Action) Stores() (owner, field string) {
	if owner, field = SplitPath(a.Name); owner == "" || a.Verb != Assign && a.Verb != New {
		return "", ""
	}
	return owner, field
}

// Formulas lists those of a line, with those of the fragments that it uses. Some are absent.
func (p *Protocol) Formulas(l *Line) []*Formula {
	all := append([]*Formula{l.Only, l.Await, l.Each}, l.Args...)
	for _, w := range l.Ways {
		all = append(all, w.Guard)
		p.WalkAll(w.Code, func(a *Action) { all = append(append(all, a.Value), a.Args...) })
	}
	return all
}
