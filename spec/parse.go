package spec

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"text/scanner"
)

// The limits of a scenario.
const (
	maxScenarioBytes = 64 << 10
	maxThreads       = 32
)

// ParseScenario reads a scenario. The file's name, without folder and extension, is the scenario's.
func ParseScenario(file string, r io.Reader) (s *Scenario, err error) {
	data, err := io.ReadAll(io.LimitReader(asText(r), maxScenarioBytes+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if len(data) > maxScenarioBytes {
		return nil, fmt.Errorf("%s: a scenario may have at most %d KiB", file, maxScenarioBytes>>10)
	}
	defer catch(&err)
	source := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	p := &scenarioParser{parser: newParser(file, source), declared: map[string]bool{}}
	p.Scenario = &Scenario{
		Name:        strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)),
		Description: uncomment(p.heading),
		Source:      source,
		File:        file,
	}
	p.list(endOfFile, p.declaration)
	p.resolve(file)
	return p.Scenario, nil
}

func uncomment(comments []string) string {
	var words []string
	for _, comment := range comments {
		for line := range strings.Lines(strings.TrimSuffix(comment, "*/")) {
			words = append(words, strings.Fields(strings.TrimLeft(line, "/* \t"))...)
		}
	}
	return strings.Join(words, " ")
}

type scenarioParser struct {
	*parser
	*Scenario
	declared  map[string]bool
	destroyed bool // a block calls destroyJavaVM
	// Declarations come in any order, so whatever mentions a name waits until all are known.
	afterDeclarations, afterBlocks []func()
}

// list parses items, each ended by a newline, a semicolon or its own brace, up to the closer.
func (p *scenarioParser) list(closer string, item func()) {
	for !p.accept(closer) {
		if p.accept(";") || p.accept(endOfLine) {
			continue
		}
		if p.peek().text == endOfFile {
			p.expect(closer)
		}
		p.operators = 0
		item()
		if next := p.peek().text; next != closer && next != ";" && next != endOfFile && p.ahead(-1).text != "}" {
			p.expect(endOfLine)
		}
	}
}

func (p *scenarioParser) declaration() {
	first := p.next
	switch t := p.word("a declaration or a claim"); t.text {
	case "vms":
		if p.VMs != nil {
			fail(t.at, "vms is declared twice")
		}
		p.VMs = p.vmList()
	case "daemon":
		p.thread(p.word("thread, attached or actor"), true)
	case "thread", "virtual", "attached", "actor", "hook", "service":
		p.thread(t, false)
	case "var":
		p.variable()
	case "lock":
		p.Locks = append(p.Locks, p.newName())
	case "fault":
		p.fault()
	case "handler":
		p.handler()
	case string(Possible), string(Never), string(Always), string(Reachable), string(Invariably), string(Violates):
		p.claim(t, first)
	default:
		keywords := strings.Fields("vms thread virtual attached actor daemon hook service handler var lock fault " +
			"possible never always reachable invariant violates")
		fail(t.at, "%s begins no declaration or claim (expected one of %s)%s", t, commaList(keywords), Suggest(t.text, keywords))
	}
}

func (p *scenarioParser) vmList() (vms []VM) {
	for more := true; more; more = p.accept(",") {
		p.skipLines()
		t := p.hyphenated("a VM")
		vm, err := ParseVM(t.text)
		if err != nil {
			fail(t.at, "%w", err)
		}
		if !slices.Contains(vms, vm) {
			vms = append(vms, vm)
		}
	}
	return vms
}

func reserved(name string) bool {
	return Value(name).Known() || name == "vm" || name == "Thread" || name == "LockSupport"
}

func (p *scenarioParser) newName() string {
	t := p.word("a name")
	if reserved(t.text) {
		fail(t.at, "%s already has a meaning; choose another name", t)
	}
	if p.declared[t.text] {
		fail(t.at, "%s is declared twice", t)
	}
	p.declared[t.text] = true
	return t.text
}

func (p *scenarioParser) thread(keyword token, daemon bool) {
	t := &Thread{Line: keyword.at.Line, Kind: Platform, Daemon: daemon}
	switch keyword.text {
	case "thread":
	case "hook":
		t.Hook = true
	case "virtual":
		p.expect("thread")
		t.Kind, t.Daemon = Virtual, true
	case "attached":
		t.Kind = Attached
	case "service":
		t.Kind, t.Daemon, t.Service = Attached, true, true
	case "actor":
		t.Kind = Actor
	default:
		fail(keyword.at, "expected thread, attached or actor, found %s", keyword)
	}
	// A schedule names the waiter that a notify picks where it would name a choice.
	if t.Name = p.newName(); slices.Contains([]Choice{Fault, Timeout, Late, Stopped}, Choice(t.Name)) {
		fail(keyword.at, "%q already has a meaning; choose another name", t.Name)
	}
	if t.Kind == Attached && p.accept("via") {
		p.expect("jvmti")
		t.ViaJVMTI = true
	}
	if p.Threads = append(p.Threads, t); len(p.Threads) > maxThreads {
		fail(keyword.at, "a scenario may have at most %d threads and actors", maxThreads)
	}
	t.Body = p.block()
}

func (p *scenarioParser) variable() {
	v := Variable{Name: p.newName()}
	p.expect("=")
	at, e := p.peek().at, p.operand()
	v.Initial = Value(e.String())
	if n, number := v.Initial.Int(); v.Initial != True && v.Initial != False && (!number || n < 0 || n > 255) {
		fail(at, "a variable holds true, false or a number from 0 to 255, not %s", e)
	}
	p.Variables = append(p.Variables, v)
}

func (p *scenarioParser) fault() {
	kind, name := p.word("create, attach or spurious"), p.word("a thread")
	p.afterDeclarations = append(p.afterDeclarations, func() {
		t := p.Thread(name.text)
		switch {
		case t == nil:
			fail(name.at, "%s is not a declared thread or actor", name)
		case kind.text == "create" && (t.Kind == Platform || t.Kind == Virtual):
			t.CreateFault = true
		case kind.text == "attach" && t.Kind == Attached:
			t.AttachFault = true
		case kind.text == "spurious":
			t.SpuriousFault = true
		default:
			fail(kind.at, "%s cannot have the fault %s: create is for a thread, attach for an attached thread, "+
				"and spurious for any thread or actor", name, kind)
		}
	})
}

func (p *scenarioParser) handler() {
	name := p.word("a thread, group or default")
	block := p.block()
	p.afterDeclarations = append(p.afterDeclarations, func() {
		var slot **Block
		switch t := p.Thread(name.text); {
		case t != nil && t.Kind != Actor:
			slot = &t.Handler
		case Value(name.text) == GroupHandler:
			slot = &p.GroupHandler
		case Value(name.text) == DefaultHandler:
			slot = &p.DefaultHandler
		default:
			fail(name.at, "a handler belongs to a declared thread, to group or to default, not to %s", name)
		}
		if *slot != nil {
			fail(name.at, "%s has two handlers", name)
		}
		*slot = &block
	})
}

// block parses statements as written. The resolver checks and splits them later.
func (p *scenarioParser) block() (b Block) {
	defer p.nest()()
	p.skipLines()
	p.expect("{")
	p.list("}", func() { b = append(b, p.statement()) })
	return b
}

// statement knows a keyword by what follows it, so that any word can be a name.
func (p *scenarioParser) statement() Statement {
	first, t, next := p.next, p.peek(), p.ahead(1)
	st := Statement{Line: t.at.Line, Column: t.at.Column}
	compound, isCompound := map[string]StatementKind{"if": If, "while": While, "synchronized": Synchronized}[t.text]
	switch {
	case next.text == "=":
		st.Kind, st.Dest = Assign, p.word("a name").text
		p.take()
		st.Expr = p.expr()
	case isCompound && next.text != ".":
		p.take()
		p.expect("(")
		st.Kind, st.Expr = compound, p.expr()
		p.expect(")")
		st.Text = p.textFrom(first)
		st.Body = p.block()
		if st.Kind == If {
			st.Else = p.elseBlock()
		}
		return st
	case t.text == "throw" && next.text != ".":
		p.take()
		st.Kind = Throw
	case t.text == "try" && next.kind == scanner.Ident:
		p.take()
		defer p.nest()()
		if st = p.statement(); st.Kind != Invoke || st.Expr == nil {
			fail(t.at, "try stands before a call whose result is not kept, as in: try t.start()")
		}
		st.Tried = true
		return st
	case t.text == "new" && next.kind == scanner.Ident:
		p.take()
		st.Call = Call{Op: OpNew, Target: p.take().text}
	default:
		if st.Expr = p.operand(); st.Expr.Op != Function {
			fail(t.at, "expected a call, an assignment, if, while, synchronized, new or throw, found %s", t)
		}
	}
	st.Text = p.textFrom(first)
	return st
}

func (p *scenarioParser) elseBlock() Block {
	afterBrace := p.next
	p.skipLines()
	if next := p.ahead(1).text; next == "=" || next == "." || !p.accept("else") {
		p.next = afterBrace
		return nil
	}
	if p.peek().text == "if" {
		defer p.nest()()
		return Block{p.statement()}
	}
	return p.block()
}
