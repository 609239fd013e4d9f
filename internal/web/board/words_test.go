package board

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

// compileOn compiles a scenario on a built-in VM, or on the text of a protocol.
func compileOn(t *testing.T, protocol, source string, mutations ...spec.Mutation) *sm.Machine {
	t.Helper()
	p, err := vms.Protocol(spec.VM(protocol), mutations...)
	if strings.HasPrefix(protocol, "protocol ") {
		p, err = sm.Parse("mine.protocol", strings.NewReader(protocol), func(vm spec.VM) (*sm.Protocol, error) { return vms.Protocol(vm) })
	}
	if err != nil {
		t.Fatal(err)
	}
	s, err := sm.Vocabulary(p).ParseScenario("test", strings.NewReader(source))
	if err != nil {
		t.Fatal(err)
	}
	m, err := sm.Compile(p, s)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// allWaits lists what the threads wait for in a machine's first states.
func allWaits(m *sm.Machine, limit int) []string {
	found := map[string]bool{}
	states, seen := []sm.State{m.Initial()}, map[string]bool{}
	for len(states) > 0 && len(seen) < limit {
		s := states[len(states)-1]
		states = states[:len(states)-1]
		for _, t := range m.Scenario().Threads {
			if words := waitsFor(m, s, t.Name, m.Position(s, t.Name)); words != "" {
				found[t.Name+" waits for "+words] = true
			}
		}
		for _, move := range m.Moves(s) {
			if key := move.Next.Key(); !seen[key] && len(move.Breaks) == 0 {
				seen[key], states = true, append(states, move.Next)
			}
		}
	}
	return slices.Sorted(maps.Keys(found))
}

func TestWaitsInPlainWords(t *testing.T) {
	const (
		join    = "thread q { }\nactor a { q.start(); q.join() }"
		virtual = "virtual thread q { }\nactor a { q.start(); q.join() }"
		gate    = "protocol mine extends hotspot21\nfield t.open = false\n"
	)
	for _, c := range []struct{ protocol, source, want string }{
		{"hotspot8", join, "a waits for q to end"},
		{"jamvm-classpath", join, "a waits for q to end"},
		{"hotspot25", virtual, "a waits for q to end"},
		{"hotspot21", join, "q waits for q.monitor, which a holds"},
		{"hotspot21", join, "q waits for the go-ahead from the thread that starts it"},
		{"hotspot21", "attached t { }\nactor a { t.start() }", "a waits for t to be findable"},
		{"hotspot21", "lock m\nactor a { synchronized (m) { m.wait() } }", "a waits for a notify on m"},
		{"hotspot25", "lock m\nvirtual thread v { synchronized (m) { m.wait() } }\nactor a { v.start() }", "v waits for a notify on m"},
		{"hotspot21", "actor a { LockSupport.park() }", "a waits for an unpark or an interrupt"},
		{"hotspot8", "thread t { Thread.sleep(1) }\nactor a { t.start(); t.suspend() }", "t waits for another thread to resume it"},
		{"hotspot21", "hook h { }\nactor a { System.exit(0) }", "a waits for a shutdown hook to end"},
		{"protocol mine extends hotspot21\ndrop exit.notify", join, "a waits for a wake-up, although q has ended"},
		{
			gate + "replace child.await-parent { await-parent: await t.open }\nafter start.notify-child { open in f: t.open = true }",
			join, "q waits for a change to q.open (now false)",
		},
		{
			gate + "before start.set-status { hold in f: await t.osState == RUNNABLE }",
			join, "a waits for something that no thread ever does",
		},
		{
			gate + "after start.notify-child { hold in f: await t.runs > 0 }",
			join, "a waits for a change to q: VM calls of run() (now 0)",
		},
	} {
		if got := allWaits(compileOn(t, c.protocol, c.source), 5000); !slices.Contains(got, c.want) {
			t.Errorf("%s\n%s\nThe waits are %q, and none is %q", c.protocol, c.source, got, c.want)
		}
	}
}

// ownWords are the names of fields that a VM's source has too, or that are plain English.
var ownWords = strings.Fields(`threadStatus eetop daemon priority stillborn interrupted attaching exiting suspended permit pins
	monitor interruptLock`)

func TestNoBookkeepingIsShown(t *testing.T) {
	limit := testkit.Size(150, 20_000)
	dotted := regexp.MustCompile(`\b\w+\.(\w+)\b(\()?|a change to|no thread ever`)
	for i, s := range scenarios.All() {
		on := s.VMs
		if len(on) == 0 {
			on = []spec.VM{spec.HotSpot8, spec.HotSpot21, spec.HotSpot25}
		}
		if !testkit.Full() {
			on = on[i%len(on):][:1]
		}
		for _, vm := range on {
			m, err := vms.Compile(s, vm)
			if err != nil {
				t.Fatal(err)
			}
			texts := allWaits(m, limit)
			for _, f := range fields(m) {
				texts = append(texts, f.Name, f.Label)
			}
			for _, found := range dotted.FindAllStringSubmatch(strings.Join(texts, "\n"), -1) {
				if isCall := found[2] != ""; !isCall && !slices.Contains(ownWords, found[1]) && !strings.Contains(s.Source, found[0]) {
					t.Errorf("%s on %s shows %q", s.Name, vm, found[0])
				}
			}
		}
	}
}

// The built-in scenarios may not reach every wait, so this reads the protocols themselves.
func TestEveryWaitAndFieldHasWords(t *testing.T) {
	declared := regexp.MustCompile(`(?m)^(?:field|volatile|ghost) (\w+)\.(\w+)`)
	// These never hold a thread up, as time can pass, or do so only for a lock or a suspend.
	worded := regexp.MustCompile(`^(await|queue until) (false|!locked|!(t|self)\.(suspended|held)(;|$))|or timeout( if [^;]*)? \{`)
	for _, vm := range spec.VMs() {
		p, err := vms.Protocol(vm)
		if err != nil {
			t.Fatal(err)
		}
		text, _ := p.Text("")
		for _, field := range declared.FindAllStringSubmatch(text, -1) {
			_, ofThread := threadSpots[field[2]]
			if _, shared := sharedSpots[field[1]+"."+field[2]]; !ofThread && !shared {
				t.Errorf("%s: the glossary lacks %s.%s", vm, field[1], field[2])
			}
		}
		for _, operation := range p.Operations() {
			for _, l := range p.Lines(operation) {
				effect := l.Effect()
				_, known := waits[l.Name()]
				if awaits := strings.HasPrefix(effect, "await") || strings.HasPrefix(effect, "queue"); awaits && !known && !worded.MatchString(effect) {
					t.Errorf("%s: %s has no words for its wait: %s", vm, l.Name(), effect)
				}
			}
		}
	}
}
