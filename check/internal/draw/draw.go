// Package draw makes small random scenarios, for property tests and for conform.
//
// All chance comes from a pick function, so any generator can drive it. A smaller pick always
// gives a simpler scenario, which is what a shrinker needs.
package draw

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/threadlife/spec"
)

// Options leaves out what a consumer lacks. The zero value draws all that the VM has.
type Options struct {
	NoVirtual, NoCarriers, NoService, NoLoops, NoFaults, NoClaims bool
	// Without lists calls to leave out. OpAttach stands for attached threads, OpMonitorEnter for
	// synchronized, OpUncaughtException for throw and handlers, and OpSystemExit for halt, the calls on hooks
	// and the joining of an actor. Without both that and OpDestroyJavaVM there are no hooks.
	Without []spec.Op
	// Statements bounds the statements drawn, not counting twins and first starts. The default is 6.
	Statements int
}

// maxThreads counts actors and twins too.
const maxThreads = 4

type drawing struct {
	Options
	pick func(n int) int
	vm   spec.VM

	// destroys says that the actor a ends in destroyJavaVM, and exits that any block may end the VM.
	destroys, exits bool
	threads         []*thread
	// registers has a sample of the values of each register, for claims to compare it with.
	registers []typed
	shared    []string // the declarations of the variables and locks in use
}

type thread struct {
	name, keyword, via string
	// body has a % for the owner's name in each register, so that a twin can share the text.
	body []string
}

func (t *thread) is(keyword string) bool { return strings.HasSuffix(t.keyword, keyword) }

// Scenario draws a valid scenario for a VM. pick(n) returns a number from 0 to n-1.
// The scenario's Source is its text. It may well deadlock, break an invariant or make a false claim.
func Scenario(pick func(n int) int, vm spec.VM, options Options) *spec.Scenario {
	options.Statements = cmp.Or(options.Statements, 6)
	return parse((&drawing{Options: options, pick: pick, vm: vm}).scenario())
}

func parse(text string) *spec.Scenario {
	s, err := spec.ParseScenario("drawn.threads", strings.NewReader(text))
	if err != nil {
		panic(fmt.Sprintf("%v\n%s", err, text))
	}
	return s
}

func oneOf[T any](d *drawing, items ...T) T { return items[d.pick(len(items))] }

// rarely is true once in n times, and false for the smallest pick.
func (d *drawing) rarely(n int) bool { return d.pick(n) == n-1 }

func (d *drawing) has(op spec.Op) bool { return !slices.Contains(d.Without, op) }

func (d *drawing) scenario() string {
	d.destroys = d.has(spec.OpDestroyJavaVM) && d.rarely(8)
	d.exits = d.has(spec.OpSystemExit) && d.rarely(8)
	d.declare()
	for i, t := range slices.Backward(d.threads) {
		t.body = (&block{drawing: d, owner: i}).statements(0)
	}
	d.addTwins()
	d.addStarts()
	if first := d.named("a"); d.destroys {
		first.body = append(first.body, "destroyJavaVM()")
	}
	return d.text()
}

// text writes the threads out, with whatever else may go with them.
func (d *drawing) text() string {
	var lines []string
	virtual := slices.ContainsFunc(d.threads, func(t *thread) bool { return t.is("virtual thread") })
	if virtual && !d.NoCarriers && d.rarely(4) {
		lines = append(lines, oneOf(d, "carriers 1", "carriers 1", "carriers 2"))
	}
	for _, t := range d.threads {
		lines = append(lines, d.braces(t.keyword+" "+t.name+t.via, t.name, t.body))
	}
	lines = slices.Concat(lines, d.handlers(), d.faults(), d.claims())
	return strings.Join(slices.Concat([]string{"vms " + string(d.vm)}, d.shared, lines), "\n") + "\n"
}

func (d *drawing) braces(head, owner string, body []string) string {
	text := strings.Join(body, "; ")
	for _, r := range d.registers {
		if own := strings.Replace(r.text, "%", owner, 1); own != r.text && strings.Contains(text, r.text+" = ") {
			d.registers = append(d.registers, typed{own, r.values})
		}
	}
	return head + " { " + strings.ReplaceAll(text, "%", owner) + " }"
}

func (d *drawing) declare() {
	keywords := []string{"thread", "thread", "thread", "daemon thread"}
	if d.has(spec.OpAttach) {
		keywords = append(keywords, "attached", "attached", "daemon attached")
	}
	if !d.NoVirtual && d.vm.Release() >= 21 {
		keywords = append(keywords, "virtual thread", "virtual thread")
	}
	if !d.NoService && d.has(spec.OpAttach) && d.vm.Release() == 0 {
		keywords = append(keywords, "service")
	}
	if d.destroys || d.exits {
		keywords = append(keywords, "hook", "hook", "hook")
	}
	for _, name := range []string{"t", "u"}[:1+d.pick(3)/2] {
		t := &thread{name: name, keyword: oneOf(d, keywords...)}
		if t.is("attached") && d.rarely(2) {
			t.via = " via jvmti"
		}
		d.threads = append(d.threads, t)
	}
	for _, name := range []string{"a", "b"}[:1+d.pick(2)] {
		d.threads = append(d.threads, &thread{name: name, keyword: oneOf(d, "actor", "actor", "actor", "daemon actor")})
	}
}

func (d *drawing) named(name string) *thread {
	return d.threads[slices.IndexFunc(d.threads, func(t *thread) bool { return t.name == name })]
}

var firstNames = regexp.MustCompile(`\b[ta]\b`)

// addTwins copies a thread or actor, or else a thread together with its only caller.
func (d *drawing) addTwins() {
	for len(d.threads) < maxThreads && d.rarely(3) {
		if len(d.threads) == 2 && d.rarely(2) {
			mirror := map[string]string{"t": "u", "a": "b"}
			for i, name := range []string{mirror["t"], mirror["a"]} {
				twin := thread{name: name, keyword: d.threads[i].keyword, via: d.threads[i].via}
				for _, statement := range d.threads[i].body {
					twin.body = append(twin.body, firstNames.ReplaceAllStringFunc(statement, func(name string) string { return mirror[name] }))
				}
				d.threads = append(d.threads, &twin)
			}
			return
		}
		twin := *d.threads[len(d.threads)-1-d.pick(len(d.threads))]
		twin.name = fmt.Sprint(twin.name, "x", len(d.threads))
		d.threads = append(d.threads, &twin)
	}
}

// addStarts has most threads started, and a few constructed, since one that never runs shows little.
func (d *drawing) addStarts() {
	for _, t := range d.threads {
		starter := d.named("a")
		if t.name == "u" && slices.ContainsFunc(d.threads, func(t *thread) bool { return t.name == "b" }) {
			starter = d.named("b")
		}
		var first []string
		if t.keyword == "thread" && d.has(spec.OpNew) && d.rarely(10) {
			first = append(first, "new "+t.name)
		}
		if t.is("thread") && d.has(spec.OpStart) && d.pick(4) > 0 {
			first = append(first, t.name+".start()")
		}
		starter.body = slices.Concat(first, starter.body)
	}
}

func (d *drawing) handlers() (lines []string) {
	throws := func(t *thread) bool {
		return slices.ContainsFunc(t.body, func(s string) bool { return strings.Contains(s, "throw") || strings.Contains(s, ".stop(") })
	}
	if !d.has(spec.OpUncaughtException) || !slices.ContainsFunc(d.threads, throws) {
		return nil
	}
	for _, name := range []string{"t", "group", "default"} {
		if d.rarely(2) {
			d.Statements = 1
			lines = append(lines, d.braces("handler "+name, "h"+name[:1], (&block{drawing: d}).statements(1)))
		}
	}
	return lines
}

func (d *drawing) faults() (lines []string) {
	for _, t := range d.threads {
		switch {
		case d.NoFaults || !d.rarely(6):
		case t.is("thread") && !d.rarely(3):
			lines = append(lines, "fault create "+t.name)
		case t.is("attached") && !d.rarely(3):
			lines = append(lines, "fault attach "+t.name)
		case !t.is("actor") && d.rarely(2):
			lines = append(lines, "fault contend "+t.name)
		default:
			lines = append(lines, "fault spurious "+t.name)
		}
	}
	return lines
}

func (d *drawing) claims() (lines []string) {
	if d.NoClaims {
		return nil
	}
	registers := slices.DeleteFunc(slices.Clone(d.registers), func(r typed) bool { return strings.Contains(r.text, "%") })
	for range d.pick(3) {
		kind := oneOf(d, spec.Possible, spec.Never, spec.Always, spec.Reachable, spec.Invariably)
		subjects := slices.Clone(registers)
		if onAll := kind == spec.Reachable || kind == spec.Invariably; onAll || !d.destroys && !d.exits {
			t := d.thread(len(d.threads))
			subjects = append(subjects, typed{t + ".runs", numbers}, typed{t + ".getState()", states}, typed{t + ".isAlive()", booleans})
			if onAll {
				subjects = append(subjects, typed{t + ".eetop", booleans}, typed{t + ".threadStatus", states[:3]})
			}
		}
		if len(subjects) == 0 {
			continue
		}
		claim := d.compare(oneOf(d, subjects...))
		if d.rarely(2) {
			claim += oneOf(d, " && ", " || ") + d.compare(oneOf(d, subjects...))
		}
		lines = append(lines, string(kind)+" "+claim)
	}
	return lines
}
