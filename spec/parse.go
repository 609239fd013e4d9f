package spec

import (
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/threadlife/internal/lex"
)

// The limits of a scenario.
const (
	maxScenarioKiB = 64
	maxThreads     = 32
)

// ParseScenario reads a scenario. The file's name, without folder and extension, is the scenario's.
func ParseScenario(file string, r io.Reader) (*Scenario, error) {
	return Vocabulary{}.ParseScenario(file, r)
}

// ParseScenario reads a scenario that may use the vocabulary's words too.
func (v Vocabulary) ParseScenario(file string, r io.Reader) (s *Scenario, err error) {
	source, err := lex.Read(file, r, "scenario", maxScenarioKiB)
	if err != nil {
		return nil, err
	}
	defer pointToJava(source, &err)
	defer lex.Catch(&err)
	p := &scenarioParser{parser: newParser(file, source), declared: map[string]bool{}}
	p.Elide("Runtime", ".", "getRuntime", "(", ")")
	heading := slices.DeleteFunc(p.Comments, func(c lex.Token) bool { return c.At.Offset > p.Peek().At.Offset })
	p.Scenario = &Scenario{
		Name:        strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)),
		Description: lex.Uncomment(heading),
		Source:      source,
		File:        file,
		Vocabulary:  v,
	}
	p.list(lex.EndOfFile, p.declaration)
	p.resolve(file)
	return p.Scenario, nil
}

var looksLikeJava = regexp.MustCompile(`(?m)^\s*(import\s+(static\s+)?java|package\s+[\w.]+;|((public|final|static)\s+)*class\s+\w|.*\bvoid\s+main\s*\(|.*\bnew\s+Thread\s*\()`)

// pointToJava adds to the error for a scenario whose text is Java.
func pointToJava(source string, err *error) {
	if *err != nil && looksLikeJava.MatchString(source) {
		*err = fmt.Errorf("%w\nThis looks like Java. \"threadlife explore\" checks Java in a file whose name ends in .java; see docs/java.md", *err)
	}
}

type scenarioParser struct {
	parser
	*Scenario
	declared  map[string]bool
	destroyed bool // a block calls destroyJavaVM
	// Declarations come in any order, so whatever mentions a name waits until all are known.
	afterDeclarations, afterBlocks []func()
}

// list parses items, each ended by a newline, a semicolon or its own brace, up to the closer.
func (p *scenarioParser) list(closer string, item func()) {
	for !p.Accept(closer) {
		if p.Accept(";") || p.Accept(lex.EndOfLine) {
			continue
		}
		if p.Peek().Text == lex.EndOfFile {
			p.Expect(closer)
		}
		p.Operators = 0
		item()
		if next := p.Peek().Text; next != closer && next != ";" && next != lex.EndOfFile && p.Ahead(-1).Text != "}" {
			p.Expect(lex.EndOfLine)
		}
	}
}

func (p *scenarioParser) declaration() {
	first := p.Next
	switch t := p.Word("a declaration or a claim"); t.Text {
	case "vms":
		if p.VMs != nil {
			lex.Fail(t.At, "vms is declared twice")
		}
		p.VMs = p.vmList()
	case "daemon":
		p.thread(p.Word("thread, attached or actor"), true)
	case "thread", "virtual", "attached", "actor", "hook", "service":
		p.thread(t, false)
	case "var":
		p.variable()
	case "lock":
		p.Locks = append(p.Locks, p.newName())
	case "carriers":
		p.carriers(t)
	case "fault":
		p.fault()
	case "handler":
		p.handler()
	case string(Possible), string(Never), string(Always), string(Reachable), string(Invariably), string(Violates):
		p.claim(t, first)
	default:
		if p.object(t) {
			return
		}
		keywords := strings.Fields("vms thread virtual attached actor daemon hook service handler var lock carriers fault " +
			"possible never always reachable invariant violates")
		keywords = append(keywords, slices.Sorted(maps.Keys(p.Vocabulary.Records))...)
		lex.Fail(t.At, "%s begins no declaration or claim (expected one of %s)%s", t, commaList(keywords), Suggest(t.Text, keywords))
	}
}

func (p *scenarioParser) vmList() (vms []VM) {
	for more := true; more; more = p.Accept(",") {
		p.SkipLines()
		t := p.Hyphenated("a VM")
		vm := VM(t.Text)
		if known := append(VMs(), p.Vocabulary.VMs...); !vm.BuiltIn() && !slices.Contains(known, vm) {
			lex.Fail(t.At, "%w", unknownVM(vm, known, "; --vm loads the file of any other"))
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
	t := p.Word("a name")
	if reserved(t.Text) {
		lex.Fail(t.At, "%s already has a meaning; choose another name", t)
	}
	if p.declared[t.Text] {
		lex.Fail(t.At, "%s is declared twice", t)
	}
	p.declared[t.Text] = true
	return t.Text
}

func (p *scenarioParser) thread(keyword lex.Token, daemon bool) {
	t := &Thread{Line: keyword.At.Line, Kind: Platform, Daemon: daemon}
	switch keyword.Text {
	case "thread":
	case "hook":
		t.Hook = true
	case "virtual":
		p.Expect("thread")
		t.Kind, t.Daemon = Virtual, true
	case "attached":
		t.Kind = Attached
	case "service":
		t.Kind, t.Daemon, t.Service = Attached, true, true
	case "actor":
		t.Kind = Actor
	default:
		lex.Fail(keyword.At, "expected thread, attached or actor, found %s", keyword)
	}
	// A schedule names the waiter that a notify picks where it would name a choice.
	if t.Name = p.newName(); slices.Contains([]Choice{Fault, Timeout, Late, Stopped}, Choice(t.Name)) {
		lex.Fail(keyword.At, "%q already has a meaning; choose another name", t.Name)
	}
	if t.Kind == Attached && p.Accept("via") {
		p.Expect("jvmti")
		t.ViaJVMTI = true
	}
	if p.Threads = append(p.Threads, t); len(p.Threads) > maxThreads {
		lex.Fail(keyword.At, "a scenario may have at most %d threads and actors", maxThreads)
	}
	t.Body = p.block()
}

func (p *scenarioParser) variable() {
	v := Variable{Name: p.newName()}
	p.Expect("=")
	at, e := p.Peek().At, p.Operand()
	v.Initial = Value(e.String())
	if n, number := v.Initial.Int(); v.Initial != True && v.Initial != False && (!number || n < 0 || n > 255) {
		lex.Fail(at, "a variable holds true, false or a number from 0 to 255, not %s", e)
	}
	p.Variables = append(p.Variables, v)
}

func (p *scenarioParser) carriers(keyword lex.Token) {
	n, _ := p.Operand().Value.Int()
	if n < 1 || n > maxThreads || p.Carriers > 0 {
		lex.Fail(keyword.At, "carriers stands once, with a number from 1 to %d", maxThreads)
	}
	p.Carriers = n
}

func (p *scenarioParser) fault() {
	kind, name := p.Word("create, attach, spurious or contend"), p.Word("a thread")
	p.afterDeclarations = append(p.afterDeclarations, func() {
		t := p.Thread(name.Text)
		switch {
		case t == nil:
			lex.Fail(name.At, "%s is not a declared thread or actor", name)
		case kind.Text == "create" && (t.Kind == Platform || t.Kind == Virtual):
			t.CreateFault = true
		case kind.Text == "attach" && t.Kind == Attached:
			t.AttachFault = true
		case kind.Text == "spurious":
			t.SpuriousFault = true
		case kind.Text == "contend" && t.Kind != Actor:
			t.ContendFault = true
		default:
			lex.Fail(kind.At, "%s cannot have the fault %s: create is for a thread, attach for an attached thread, "+
				"contend for either, and spurious for any thread or actor", name, kind)
		}
	})
}

func (p *scenarioParser) handler() {
	name := p.Word("a thread, group or default")
	block := p.block()
	p.afterDeclarations = append(p.afterDeclarations, func() {
		var slot **Block
		switch t := p.Thread(name.Text); {
		case t != nil && t.Kind != Actor:
			slot = &t.Handler
		case Value(name.Text) == GroupHandler:
			slot = &p.GroupHandler
		case Value(name.Text) == DefaultHandler:
			slot = &p.DefaultHandler
		default:
			lex.Fail(name.At, "a handler belongs to a declared thread, to group or to default, not to %s", name)
		}
		if *slot != nil {
			lex.Fail(name.At, "%s has two handlers", name)
		}
		*slot = &block
	})
}
