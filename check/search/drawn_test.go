package search_test

import (
	"fmt"
	"slices"
	"strings"

	"example.com/threadlife/check/internal/draw"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

// picker returns a number from 0 to n-1.
type picker func(n int) int

func (pick picker) of(choices ...string) string { return choices[pick(len(choices))] }

// drawMachine draws from the whole scenario language. It returns nil for a mutant that does not compile.
func drawMachine(pick picker) *sm.Machine {
	vm := spec.VMs()[pick(len(spec.VMs()))]
	return pick.perhapsMutant(draw.Scenario(pick, vm, draw.Options{}), vm)
}

// perhapsMutant compiles a scenario, and half the time mutates an operation that it uses.
func (pick picker) perhapsMutant(s *spec.Scenario, vm spec.VM) *sm.Machine {
	m := testkit.Must(vms.Compile(s, vm))
	if pick(2) == 0 {
		return m
	}
	var mutants []spec.Mutation
	for _, op := range m.Protocol().Operations() {
		if slices.ContainsFunc(m.Protocol().Lines(op), func(l sm.Line) bool {
			return slices.ContainsFunc(s.Threads, func(t *spec.Thread) bool { return slices.Contains(m.Steps(t.Name), l.Name()) })
		}) {
			mutants = append(mutants, m.Protocol().Mutants(op)...)
		}
	}
	if len(mutants) > 0 {
		m, _ = vms.Compile(s, vm, mutants[pick(len(mutants))])
	}
	return m
}

// drawWorkers draws what people write: workers that main starts, with locks, flags and loops.
func drawWorkers(pick picker) *sm.Machine {
	vm := spec.VMs()[pick(len(spec.VMs()))]
	first := pick.block(0, "")
	text := "var x = false; var y = false; lock m; lock k\n" +
		"thread t { " + first + " }\n" +
		pick.of("thread u", "thread u", "daemon thread u", "actor u") + " { " + pick.of(first, pick.block(0, ""), pick.block(0, "")) + " }\n"
	main := []string{"t.start()", pick.block(1, ""), pick.of("", "r = t.getState()", "t.interrupt()", "LockSupport.unpark(t)"), pick.of("", "t.join()")}
	if strings.Contains(text, "thread u") {
		main = slices.Insert(main, 1+pick(2), "u.start()")
	}
	text += "actor main {\n" + strings.Join(main, "\n") + "\n" + pick.of("", "", "", "destroyJavaVM()") + "\n}\n" +
		pick.of("", "possible x && !y", "never x != y", "reachable x && y", "invariant !x || y", "reachable t.getState() == BLOCKED",
			"violates progress where t.getState() == BLOCKED", "violates progress where x")
	return pick.perhapsMutant(testkit.Must(spec.ParseScenario("workers.threads", strings.NewReader(text))), vm)
}

func (pick picker) block(depth int, held string) string {
	var statements []string
	for range pick(3) + 1 - min(depth, 1) {
		flag, lock := pick.of("x", "y"), pick.of("m", "k")
		switch kind := pick(10); {
		case kind < 3 && depth < 2:
			statements = append(statements, "synchronized ("+lock+") { "+pick.block(depth+1, lock)+" }")
		case kind < 6 && depth < 2:
			statements = append(statements, pick.of("while", "while", "if")+" ("+pick.of("", "!", "!")+flag+") { "+pick.block(depth+1, held)+" }")
		case kind == 6 && held != "":
			statements = append(statements, held+pick.of(".wait()", ".wait(1)", ".notify()", ".notifyAll()"))
		case kind == 7:
			statements = append(statements, pick.of("Thread.sleep(1)", "Thread.sleep(1)", "Thread.yield()", "LockSupport.park()", "Runtime.halt(1)"))
		default:
			statements = append(statements, flag+" = "+pick.of("true", "true", "false", "!x", "y"))
		}
	}
	return strings.Join(statements, "; ")
}

// drawProtocol draws steps that no VM has, to meet each rule of the reductions at its edge.
func drawProtocol(pick picker) *sm.Machine {
	text := "protocol drawn\nfield vm.x = false\nfield vm.y = false\nfield self.mine = false\nlock k\nlock m\n" +
		"field vm.n = 1 in " + pick.of("0..2", "0..3", "0..9") + "\n" +
		pick.of("", "", "invariant apart: !vm.x || !vm.y\n", "invariant even at rest: vm.x == vm.y\n")
	for _, name := range []string{"first", "second"} {
		text += "call " + name + "() {\n"
		steps := 2 + pick(5)
		for i := range steps {
			text += fmt.Sprintf("s%d: %s\n", i, pick.step(fmt.Sprint("s", pick(steps))))
		}
		text += pick.of("", "free-k: release k\nfree-m: release m\n", "free-k: release k\nfree-m: release m\n") + "}\n"
	}
	p, err := sm.Parse("drawn.protocol", strings.NewReader(text), nil)
	if err != nil {
		return nil // a step cannot be reached, say
	}
	program := "actor a { first() }; actor b { second() }; actor c { " + pick.of("", "first()", "second(); first()") + " }\n" +
		pick.of("possible vm.x && vm.n == 1", "possible vm.y", "reachable vm.x && !vm.y", "invariant vm.n < 3", "violates progress where vm.x")
	m, _ := sm.Compile(p, testkit.Must(sm.Vocabulary(p).ParseScenario("drawn.threads", strings.NewReader(program))))
	return m
}

func (pick picker) step(elsewhere string) string {
	lock, flag := pick.of("k", "m"), pick.of("vm.x", "vm.y", "self.mine")
	test := pick.of("vm.x", "!vm.x", "vm.y", "!vm.y", "vm.x == vm.y", "vm.x != vm.y", "vm.n > 1", "locked(k)", "!locked(m)")
	store := flag + " = " + pick.of("true", "false", "!vm.x", "!vm.y")
	return pick.of("acquire "+lock, "acquire "+lock, "acquire "+lock, "release "+lock, "release "+lock, store, store, store, "skip",
		"vm.n += 1", "vm.n -= 1", "if "+test+" { goto "+elsewhere+" }", "if "+test+" { goto "+elsewhere+" }",
		pick.of("await ", "queue until ")+test+"; "+store,
		"acquire "+lock+"\nor "+pick.of("timeout", "fault", "late")+" if "+test+" { goto "+elsewhere+" }",
		"skip\nor "+pick.of("other", "fault")+" { "+pick.of(store, store, "halt", "goto "+elsewhere)+" }")
}
