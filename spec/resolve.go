package spec

import (
	"maps"
	"slices"
	"strings"

	"example.com/threadlife/internal/lex"
)

// resolve gives every name its meaning, once all declarations are known.
func (p *scenarioParser) resolve(file string) {
	if len(p.Threads) == 0 {
		lex.Fail(p.Peek().At, "the scenario declares no thread or actor")
	}
	if p.VMs == nil {
		p.VMs = hotSpots()
	}
	for _, check := range p.afterDeclarations {
		check()
	}
	var splitters []*splitter
	for _, b := range p.blocks() {
		s := &splitter{scenarioParser: p, block: b, at: lex.Position{Filename: file, Column: 1}}
		s.claimRegisters()
		splitters = append(splitters, s)
	}
	for _, s := range splitters {
		*s.block = s.split(*s.block)
	}
	for _, s := range splitters {
		s.checkPlacement()
	}
	for _, check := range p.afterBlocks {
		check()
	}
}

// call makes sense of a function such as t.join(10) or Thread.holdsLock(m).
func (p *scenarioParser) call(e *Expr, own []Signature) Call {
	at := e.at
	receiver, method, dotted := strings.Cut(e.Name, ".")
	if !dotted {
		receiver, method = "", receiver
	}
	c := Call{Op: Op(method), Target: receiver}
	if op, isRenamed := renamed[e.Name]; isRenamed {
		c.Op, receiver = op, signatures[op].class
	}
	sig, known := spoken(c.Op)
	args := make([]string, len(e.Args))
	for i, arg := range e.Args {
		args[i] = arg.String()
	}
	c.Arg = Value(strings.Join(args, ", "))
	if !known {
		p.checkOwnCall(e, c, own)
		return c
	}
	if p.objectNamed(receiver) != nil && sig.class == "" {
		lex.Fail(at, "%s is one of Java's calls, which a record cannot take; give the protocol's call another name", method)
	}
	if sig.class != "" || sig.subject == theCaller {
		if receiver != sig.class {
			lex.Fail(at, "%s is spelled %s", e, Call{Op: c.Op, Arg: c.Arg})
		}
		if c.Target = ""; sig.subject != theCaller {
			c.Target, c.Arg = string(c.Arg), ""
		}
	}
	if !sig.argument.accepts(c.Arg) {
		lex.Fail(at, "%s takes %s", e.Name, sig.argument)
	}
	p.checkSubject(at, c, sig.subject)
	return c
}

func (p *scenarioParser) checkSubject(at lex.Position, c Call, want subject) {
	t := p.Thread(c.Target)
	isThread, isGroup := t != nil && t.Kind != Actor, Value(c.Target) == Group
	switch {
	case want == aThread && t != nil && !isThread:
		lex.Fail(at, "%s is an actor, which takes only join, isAlive, interrupt, isInterrupted and unpark; declare it as a thread", c.Target)
	case (want == aThread || want == aThreadOrActor) && t == nil:
		lex.Fail(at, "%s needs a declared thread, and %q is not one%s", c.Op, c.Target, p.suggest(c.Target))
	case want == aMonitor && !isThread && !isGroup && !slices.Contains(p.Locks, c.Target):
		lex.Fail(at, "%q is not a declared thread or lock, or group%s", c.Target, p.suggest(c.Target))
	case want == theGroup && !isGroup:
		lex.Fail(at, "%s is a call on group", c.Op)
	case c.Op == OpStart && t.Hook:
		lex.Fail(at, "%s is a shutdown hook, which only the VM starts", c.Target)
	case c.Op == OpAddShutdownHook || c.Op == OpRemoveShutdownHook:
		t.Added = true
	case (c.Op == OpJoin || c.Op == OpIsAlive) && !isThread:
		t.Joined = true
	}
}

func (p *scenarioParser) failUnknown(name *Expr) {
	lex.Fail(name.at, "%q is not a register, a variable or a value%s", name.Name, p.suggest(name.Name))
}

// suggest looks among the scenario's own names and the vocabulary.
func (p *scenarioParser) suggest(name string) string {
	if t := p.Thread(name); t != nil && t.Kind == Actor {
		return "; it is an actor"
	}
	known := slices.AppendSeq(slices.Clone(p.Registers), maps.Keys(p.declared))
	for _, word := range slices.Concat(words, p.Vocabulary.Symbols) {
		known = append(known, string(word))
	}
	return Suggest(name, known)
}
