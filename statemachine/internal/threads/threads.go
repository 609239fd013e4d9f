// Package threads lowers a scenario to the intermediate form. It is the one stage that knows the
// statements of a .threads file, and the procedures that they expect of a protocol.
package threads

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
)

// The procedures that a scenario supplies.
const (
	body           = "body"
	ownHandler     = "own-handler"
	groupHandler   = "group-handler"
	defaultHandler = "default-handler"
)

// The procedures that a scenario calls although no statement names them.
const (
	// A poll runs between statements, and a find before a block's first call on a hidden thread.
	poll    = "poll"
	find    = "find"
	service = "service"
)

// carriers is a number, and a trait of the scenarios that declare it.
const carriers = "carriers"

// lives has the procedure in which each kind of thread spends its life.
var lives = map[spec.Kind]string{spec.Platform: "child", spec.Virtual: "virtual", spec.Attached: "attach", spec.Actor: "actor"}

var traits = map[string]func(*spec.Thread) bool{
	"daemon":        func(t *spec.Thread) bool { return t.Daemon },
	"jvmti":         func(t *spec.Thread) bool { return t.ViaJVMTI },
	"hook":          func(t *spec.Thread) bool { return t.Hook },
	"service":       func(t *spec.Thread) bool { return t.Service },
	"new":           func(t *spec.Thread) bool { return t.Deferred },
	"createFault":   func(t *spec.Thread) bool { return t.CreateFault },
	"attachFault":   func(t *spec.Thread) bool { return t.AttachFault },
	"spuriousFault": func(t *spec.Thread) bool { return t.SpuriousFault },
	"contendFault":  func(t *spec.Thread) bool { return t.ContendFault },
	"joined":        func(t *spec.Thread) bool { return t.Joined },
	"added":         func(t *spec.Thread) bool { return t.Added },
	"handler":       func(t *spec.Thread) bool { return t.Handler != nil },
}

func traitsOf(t *spec.Thread) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(traits)), func(name string) bool { return !traits[name](t) })
}

// Host is what scenarios offer to a protocol.
var Host = &ir.Host{
	Kinds:     []string{string(spec.Platform), string(spec.Virtual), string(spec.Attached), string(spec.Actor)},
	Numbers:   []string{"callers", "userActors", carriers},
	Traits:    append(slices.Sorted(maps.Keys(traits)), "groupHandler", "defaultHandler", carriers),
	Blocks:    []string{body, ownHandler, groupHandler, defaultHandler},
	Skippable: []string{poll},
}

// Lower joins a scenario and a protocol.
func Lower(s *spec.Scenario, p *ir.Protocol) *ir.Program {
	l := &lowering{Scenario: s, program: &ir.Program{Protocol: p, Title: s.Name, File: s.File, Blocks: map[string]*ir.Procedure{}}}
	l.findNeeds()
	userActors := 0
	for _, t := range s.Threads {
		if l.thread(t); t.Kind == spec.Actor && !t.Daemon {
			userActors++
		}
	}
	l.program.Numbers = map[string]spec.Value{"callers": spec.Int(len(s.Threads)), "userActors": spec.Int(userActors)}
	if l.program.Numbers[carriers] = spec.Int(s.Carriers); s.Carriers > 0 {
		l.program.Traits = append(l.program.Traits, carriers)
	}
	l.object(ir.Global, ir.Global)
	l.object(ir.Group, ir.Group)
	for _, name := range s.Locks {
		l.object(name, "lock")
	}
	for _, o := range s.Objects {
		record := l.object(o.Name, o.Record)
		for _, arg := range o.Args {
			record.Args = append(record.Args, l.value(arg))
		}
	}
	l.handler(groupHandler, "groupHandler", s.GroupHandler)
	l.handler(defaultHandler, "defaultHandler", s.DefaultHandler)
	for _, v := range s.Variables {
		l.program.Variables = append(l.program.Variables, ir.Variable{Name: v.Name, Initial: v.Initial})
	}
	for _, c := range s.ClaimsOn(p.JudgedAs(s)) {
		l.program.Claims = append(l.program.Claims, ir.Claim{Claim: c, Condition: l.formula(cmp.Or(c.Expr, c.Where))})
	}
	for _, e := range s.Observables() {
		l.program.Observables = append(l.program.Observables, l.formula(e))
	}
	return l.program
}

type lowering struct {
	*spec.Scenario
	program *ir.Program
}

// findNeeds asks all the claims, and not only this protocol's, so that a run takes like steps on each.
func (l *lowering) findNeeds() {
	p, calls := l.program, []string{find, poll}
	var kinds []string
	var asked []*ir.Formula
	for _, e := range l.Observables() {
		asked = append(asked, l.formula(e))
	}
	for _, c := range l.Claims {
		asked, p.Claimed = append(asked, l.formula(cmp.Or(c.Expr, c.Where))), p.Claimed+c.Text+"\n"
	}
	for _, t := range l.Threads {
		kinds, calls = set.Add(kinds, string(t.Kind)), set.Add(set.Add(calls, l.life(t)), traitsOf(t)...)
	}
	for _, lock := range p.Locks {
		calls = set.Add(calls, lock.Contended)
	}
	l.Walk(func(st *spec.Statement) {
		op := string(st.Call.Op)
		if st.Kind == spec.Synchronized {
			if calls = set.Add(calls, op, string(spec.OpMonitorExit)); st.Call.Target == ir.Group {
				calls = set.Add(calls, ir.Group+"."+op)
			}
		}
		if st.Kind != spec.Invoke {
			return
		}
		if calls, p.Made = set.Add(calls, op), set.Add(p.Made, op); st.Call.Target == ir.Group {
			calls, p.Made = set.Add(calls, ir.Group+"."+op), set.Add(p.Made, ir.Group+strings.ToUpper(op[:1])+op[1:])
		}
	})
	p.Needs = p.Protocol.Needs(kinds, calls, asked)
}

func (l *lowering) life(t *spec.Thread) string {
	switch {
	case t.Service:
		return service
	case t.Kind == spec.Actor && l.program.Procedures[lives[t.Kind]] == nil:
		return body
	}
	return lives[t.Kind]
}

func (l *lowering) object(name, kind string) *ir.Object {
	o := &ir.Object{Name: name, Value: ir.Reference(name), Kind: kind}
	l.program.Objects = append(l.program.Objects, o)
	return o
}

func (l *lowering) thread(t *spec.Thread) {
	o := l.object(t.Name, string(t.Kind))
	o.Life, o.Actor, o.Traits = l.life(t), t.Kind == spec.Actor, traitsOf(t)
	o.Blocks = map[string]*ir.Procedure{body: l.procedure(body+"-"+t.Name, t.Body, t.Name)}
	if t.Handler != nil {
		o.Blocks[ownHandler] = l.procedure(ownHandler+"-"+t.Name, *t.Handler, t.Name)
	}
	t.Body.Walk(func(st *spec.Statement) {
		if l.Thread(st.Call.Target) != nil {
			o.Targets = set.Add(o.Targets, st.Call.Target)
		}
	})
}

func (l *lowering) handler(name, trait string, b *spec.Block) {
	if b != nil {
		l.program.Blocks[name], l.program.Traits = l.procedure(name, *b, ""), append(l.program.Traits, trait)
	}
}
