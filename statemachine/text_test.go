package statemachine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"example.com/threadlife/check/search"
	"example.com/threadlife/check/warn"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

func builtIn(vm spec.VM) (*sm.Protocol, error) { return vms.Protocol(vm) }

func read(text string) (*sm.Protocol, error) {
	return sm.Parse("test.protocol", strings.NewReader(text), builtIn)
}

func explore(t *testing.T, p *sm.Protocol, scenario string) (*search.Result, error) {
	t.Helper()
	s, err := sm.Vocabulary(p).ParseScenario("test.threads", strings.NewReader(scenario))
	if err != nil {
		return nil, err
	}
	m, err := sm.Compile(p, s)
	if err != nil {
		return nil, err
	}
	return search.Explore(t.Context(), m, search.Options{NoReduce: true, MaxStates: 50_000}), nil
}

// findings spells what a search found, but for its number of states.
func findings(r *search.Result) string {
	lines := []string{string(r.Verdict)}
	for _, v := range r.Violations {
		lines = append(lines, "breaks "+string(v.Name))
	}
	for _, o := range r.Outcomes {
		lines = append(lines, r.Machine.Scenario().Describe(o))
	}
	return strings.Join(lines, "\n") + "\n"
}

// Each file in testdata/language has a protocol, and then pairs of a scenario and what comes of it.
// Three dashes part them.
func TestTheLanguage(t *testing.T) {
	for _, file := range testkit.Must(filepath.Glob("testdata/language/*.txt")) {
		t.Run(filepath.Base(file), func(t *testing.T) {
			const rule = "---\n"
			parts := strings.Split(string(testkit.Must(os.ReadFile(file))), rule)
			p, err := read(parts[0])
			if err != nil {
				testkit.Generated(t, file, parts[0]+rule+err.Error()+"\n")
				return
			}
			again := testkit.Must(read(testkit.Must(p.Text(""))))
			got := parts[0]
			for i := 1; i < len(parts); i += 2 {
				got += rule + parts[i] + rule + describe(t, p, again, parts[i])
			}
			testkit.Generated(t, file, got)
		})
	}
}

// describe also holds a printed copy of the protocol, and a reduced search, to the same findings.
func describe(t *testing.T, p, printed *sm.Protocol, scenario string) string {
	r, err := explore(t, p, scenario)
	if err != nil {
		return err.Error() + "\n"
	}
	text := findings(r)
	if again := testkit.Must(explore(t, printed, scenario)); findings(again) != text || again.States != r.States {
		t.Errorf("the printed protocol gives\n%s", findings(again))
	}
	if reduced := findings(search.Explore(t.Context(), r.Machine, search.Options{})); reduced != text {
		t.Errorf("a reduced search gives\n%s", reduced)
	}
	for _, w := range warn.Search(r, []*search.Result{r}) {
		text += fmt.Sprintf("%s: %s\n", w.Kind, w.Text)
	}
	return text
}

func TestAPrintedVMGivesTheSameResults(t *testing.T) {
	for i, vm := range spec.VMs() {
		p := testkit.Must(vms.Protocol(vm))
		text := testkit.Must(p.Text(""))
		printed := testkit.Must(read(text))
		if again := testkit.Must(printed.Text("")); again != strings.Replace(text, "protocol "+string(vm), "protocol test like "+string(vm), 1) {
			t.Errorf("%s prints differently the second time", vm)
		}
		for line := range strings.Lines(text + string(testkit.Must(os.ReadFile("vms/"+string(vm)+".protocol")))) {
			if len(line) > 101 {
				t.Errorf("%s has a line of more than 100 columns: %s", vm, line)
			}
		}
		for _, operation := range p.Operations() {
			if _, err := read(testkit.Must(p.Text(operation))); err != nil {
				t.Error(err)
			}
		}
		for j, s := range scenarios.All() {
			ours, err := explore(t, p, s.Source)
			if err != nil || (i+j)%7 != 0 && !testkit.Full() {
				continue
			}
			theirs := testkit.Must(explore(t, printed, s.Source))
			if findings(theirs) != findings(ours) || theirs.States != ours.States || len(theirs.Claims) != len(ours.Claims) {
				t.Errorf("%s differs on the printed %s", s.Name, vm)
			}
			if w := theirs.Machine.Warnings(theirs.Events, true); w != nil {
				t.Errorf("%s on the printed %s: %v", s.Name, vm, w)
			}
		}
	}
}

func TestAPrintedMutantLoadsAgain(t *testing.T) {
	p := testkit.Must(vms.Protocol(spec.HotSpot8))
	const scenario = "fault create t; thread t { }; actor a { ra = t.start(); t.join() }; actor b { rb = t.start() }"
	for _, mutation := range slices.Concat(p.Mutants("start"), p.Mutants("join"), []spec.Mutation{"drop:actor.end", "swap:start.create,start.unlock"}) {
		mutant := testkit.Must(p.Mutate(mutation))
		printed, err := read(testkit.Must(mutant.Text("")))
		if err != nil {
			t.Fatal(mutation, err)
		}
		if ours, theirs := testkit.Must(explore(t, mutant, scenario)), testkit.Must(explore(t, printed, scenario)); ours.States != theirs.States {
			t.Errorf("%s has %d states, and %d once it is printed", mutation, ours.States, theirs.States)
		}
	}
}

func TestHotSpotPromisesWhatSpecSays(t *testing.T) {
	spell := func(all []spec.Invariant) string {
		return strings.Join(strings.Fields(strings.ReplaceAll(fmt.Sprint(all), "(", "( ")), " ")
	}
	if got, want := spell(testkit.Must(vms.Protocol(spec.HotSpot8)).Invariants()), spell(spec.Invariants()); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAFileAsEditorsSaveIt(t *testing.T) {
	text := string(testkit.Must(os.ReadFile("../examples/latch/latch.protocol")))
	want := testkit.Must(testkit.Must(read(text)).Text(""))
	for name, saved := range map[string]string{
		"CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "a byte order mark": "\uFEFF" + text, "tabs": strings.ReplaceAll(text, "    ", "\t"),
		"no last newline": strings.TrimSpace(text), "no indentation": strings.ReplaceAll(text, "    ", ""),
		"UTF-16": testkit.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)),
	} {
		if p, err := read(saved); err != nil || testkit.Must(p.Text("")) != want {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestInputPastALimitIsRefused(t *testing.T) {
	const head = "protocol big\nfield vm.x = 0 in 0..9\n"
	step := func(code string) string { return "call go() { local n; step: " + code + " }\n" }
	for want, text := range map[string]string{
		"at most 256 KiB":          head + strings.Repeat("\n", 1<<18),
		"nested more than 32 deep": head + step(strings.Repeat("if true {", 40)+strings.Repeat("}", 40)),
		"at most 200 operators":    head + step("n = 1"+strings.Repeat(" + 1", 300)),
		"more mistakes than these": head + repeat(30, "field vm.f# = unknown\n"),
		"100000 operators":         head + step("n = vm.x;"+strings.Repeat("n = n + n;", 40)),
		"parts":                    head + repeat(30, "fragment f#() { f@(); f@() }\n") + "fragment f30() { }\n" + step("f0()"),
		"more than 4096 ways":      head + repeat(20, "field vm.b# = false\n") + step(repeat(20, "if vm.b# { vm.b# = false };")),
	} {
		p, err := read(text)
		if err == nil {
			_, err = explore(t, p, "actor a { go() }")
		}
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %.200v, want %q", err, want)
		}
	}
}

// A text is either refused with its place, or prints as one that loads. Compiling it never panics.
func FuzzParse(f *testing.F) {
	for _, file := range slices.Concat(testkit.Must(filepath.Glob("testdata/language/*.txt")), testkit.Must(filepath.Glob("../examples/*/*.protocol"))) {
		parts := append(strings.Split(string(testkit.Must(os.ReadFile(file))), "---\n"), "thread t { }; actor a { t.start() }")
		f.Add(parts[0], parts[1])
	}
	f.Fuzz(func(t *testing.T, text, scenario string) {
		p, err := read(text)
		if err != nil {
			if !strings.Contains(err.Error(), ".protocol:") {
				t.Fatalf("the error has no place: %v", err)
			}
			return
		}
		if _, err := read(testkit.Must(p.Text(""))); err != nil {
			t.Fatalf("%v\nin the printed protocol\n%s", err, testkit.Must(p.Text("")))
		}
		if s, err := sm.Vocabulary(p).ParseScenario("test.threads", strings.NewReader(scenario)); err == nil {
			if m, err := sm.Compile(p, s); err == nil {
				search.Explore(t.Context(), m, search.Options{MaxStates: 500, Workers: 1})
			}
		}
	})
}
