package spec_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
)

const everything = `// Uses every form
// of the language.
vms hotspot8, jamvm-openjdk
var x = 0; var done = false
lock m
daemon thread t { x = x + 1; throw }
thread u { }
attached n via jvmti { synchronized (m) { while (!done) { m.wait(5) } } }
hook h { LockSupport.unpark(a) }
handler t { own = true }
handler default { Thread.yield() }
fault create t
/* Declarations come in any order. */
actor a {
    new u
    r = t.start()
    if (t.isAlive() && x > 0) { listed = group.enumerate(t) }
    else if (r == ok) { t.setPriority(3) } else { Thread.sleep(-1) }
    done = true
}
possible r == ok && t.getState() == TERMINATED on hotspot8
reachable t.threadStatus == 0x401
violates group-books
`

func parse(text string) (*spec.Scenario, error) {
	return spec.ParseScenario("dir/s.threads", strings.NewReader(text))
}

func outline(b *strings.Builder, block spec.Block, indent string) {
	for _, st := range block {
		outline(b, st.Before, indent+"before: ")
		kind := [...]string{"invoke", "assign", "if", "while", "synchronized", "throw"}[st.Kind]
		fmt.Fprintf(b, "%s%d:%d %s %s", indent, st.Line, st.Column, kind, st.Dest)
		if st.Expr != nil {
			fmt.Fprint(b, " ", st.Expr)
		} else if st.Call.Op != "" {
			fmt.Fprint(b, " ", st.Call)
		}
		b.WriteString("\n")
		outline(b, st.Body, indent+"  ")
		outline(b, st.Else, indent+"  else: ")
	}
}

func describe(s *spec.Scenario) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s: %s\n%v %v %v %v\n%v\n", s.Name, s.Description, s.VMs, s.Variables, s.Locks, s.Registers, s.Observables())
	for _, t := range s.Threads {
		fmt.Fprintf(&b, "%s %s daemon=%t hidden=%t hook=%t fault=%t handler=%t\n", t.Kind, t.Name, t.Daemon, t.Hidden(), t.Hook, t.CreateFault, t.Handler != nil)
		outline(&b, t.Body, "  ")
	}
	for _, c := range s.Claims {
		fmt.Fprintln(&b, c.Kind, c.Expr, c.Invariant, c.VMs)
	}
	return b.String()
}

func TestParseSplitsStatementsIntoSingleAccesses(t *testing.T) {
	s, err := parse(everything)
	if err != nil {
		t.Fatal(err)
	}
	testkit.Golden(t, "everything.txt", describe(s))
}

// savedForms gives a text as editors and other systems save it.
func savedForms(t *testing.T, text string) map[string]string {
	t.Helper()
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return map[string]string{
		"CRLF":             strings.ReplaceAll(text, "\n", "\r\n"),
		"BOM":              "\ufeff" + text,
		"UTF-16":           utf16,
		"no final newline": strings.TrimSuffix(text, "\n"),
		"blank lines":      text + "\n \t\n\n",
		"trailing spaces":  strings.ReplaceAll(text, "\n", " \t\n"),
	}
}

func TestScenariosReadTheSameHoweverSaved(t *testing.T) {
	clean, _ := parse(everything)
	for form, text := range savedForms(t, everything) {
		if s, err := parse(text); err != nil || describe(s) != describe(clean) {
			t.Errorf("%s: reads differently: %v", form, err)
		}
	}
}

func TestBadScenariosAreExplained(t *testing.T) {
	const before = "thread t { }\nvar x = 0\nlock m\n"
	for text, want := range map[string]string{
		"actor a {  t.strat() }":                       `:4:12: unknown call t.strat() (docs/scenarios.md lists the calls); did you mean "start"?`,
		"actor a { try x = 1 }":                        "try stands before a call",
		"actor a { try r = t.start() }":                "try stands before a call",
		"violates progress at wait.park":               "expected a step after the thread",
		"violates progress at tt wait.park":            `a place is a thread and its step; did you mean "t"?`,
		"violates group-books where y == 1":            `"y" is not a register`,
		"vms hotspot18":                                `; did you mean "hotspot11"?`,
		"actr a { }":                                   `; did you mean "actor"?`,
		"actor a { tt.start() }":                       `:4:11: start needs a declared thread, and "tt" is not one; did you mean "t"?`,
		"never t.getState() == TERMINATD":              `:4:23: "TERMINATD" is not a register, a variable or a value; did you mean "TERMINATED"?`,
		"actor a { t.start() ":                         `:4:21: expected "}", found end of file`,
		"actor a { t.start() t.join() }":               `:4:21: expected end of line, found "t"`,
		"actor a { x = 256 }":                          ":4:15: 256 is not a number from 0 to 255",
		"var y = 300":                                  ":4:9: a variable holds true, false or a number from 0 to 255",
		"actor a { t.join(99999999999) }":              "expected a number that fits a Java int",
		"actor a { x = true }":                         "cannot hold true",
		"actor a { if (x) { } }":                       "is not a boolean",
		"actor a { t.setDaemon(1) }":                   "takes true or false",
		"actor a { r = 1 }\nactor b { r = 2 }":         ":5:11: two blocks assign the register r",
		"actor a { r = 1 }\nactor b { x = r }":         "r is another block's register",
		"actor a { }\nactor b { a.start() }":           "a is an actor",
		"actor a { }\nreachable a.eetop":               `"a" is not a declared thread; it is an actor`,
		"lock t":                                       `"t" is declared twice`,
		"lock group":                                   "already has a meaning",
		"fault attach t":                               "cannot have the fault",
		"never t.eetop == true":                        "only reachable and invariant may name",
		"never t.start() == ok":                        "is no query",
		"reachable t.threadStatus == 7":                "one of its own names or numbers",
		"actor a { destroyJavaVM(); t.start() }":       "as the last statement of an actor",
		"actor a { sleep(1) }":                         "is spelled Thread.sleep(1)",
		"actor a { } /* never closed":                  "comment not terminated",
		"actor a { \x00 }":                             "invalid character NUL",
		"never " + strings.Repeat("(", 5000):           "nested more than 32 deep",
		"never " + strings.Repeat("!", 5000):           "nested more than 32 deep",
		"actor a {" + strings.Repeat("if(true){", 999): "nested more than 32 deep",
		strings.Repeat("// padding\n", 7000):           "at most 64 KiB",
		"never x" + strings.Repeat(" + x", 5000):       "at most 200 operators",
		many("actor a%d { }\n", 32):                    "at most 32 threads",
	} {
		_, err := parse(before + text)
		if err == nil || !strings.HasPrefix(err.Error(), "dir/s.threads:") || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func many(format string, n int) (text string) {
	for i := range n {
		text += fmt.Sprintf(format, i)
	}
	return text
}

func TestOperatorsFollowJava(t *testing.T) {
	for formula, want := range map[spec.Formula]spec.Value{
		"1 + 2 == 3 && !false":       spec.True,
		"true || false && false":     spec.True,
		"5 - 2 - 1":                  "2",
		"1 < 2 == true":              spec.True,
		"none < 1 || none >= 1":      spec.False,
		"(2 <= 1) != (NEW == NEW)":   spec.True,
		"ok == NullPointerException": spec.False,
	} {
		e, err := formula.Parse()
		if err != nil {
			t.Fatal(err)
		}
		if got := e.Eval(func(name string) spec.Value { return spec.Value(name) }); got != want {
			t.Errorf("%s = %s, want %s", formula, got, want)
		}
	}
}

func TestStatusesHaveHotSpotsNumbers(t *testing.T) {
	want := map[spec.ThreadStatus]spec.Value{
		0: spec.New, 2: spec.Terminated, 5: spec.Runnable, 225: spec.TimedWaiting, 401: spec.Waiting,
		417: spec.TimedWaiting, 657: spec.Waiting, 673: spec.TimedWaiting, 1025: spec.Blocked,
	}
	for status, state := range want {
		if named, _ := spec.StatusNamed(status.Value()); status.State() != state || named != status {
			t.Errorf("threadStatus %d is %s, and %s", status, status.Value(), status.State())
		}
	}
}

func FuzzParseScenario(f *testing.F) {
	f.Add(everything)
	for _, s := range scenarios.All() {
		f.Add(s.Source)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s, err := parse(text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "dir/s.threads") {
				t.Fatalf("the error names no file: %v", err)
			}
			return
		}
		// A schedule file carries the source, and relies on it reading the same again.
		again, err := parse(s.Source)
		if err != nil || !reflect.DeepEqual(s.Registers, again.Registers) || len(s.Claims) != len(again.Claims) {
			t.Fatalf("the source reads differently the second time: %v", err)
		}
		describe(s)
	})
}

func TestANameOfTheWrongKindIsNotSuggestedForItself(t *testing.T) {
	for _, text := range []string{
		"actor a { synchronized (a) { } }", "var x = 0\nactor a { x.start() }", "lock m\nactor a { m.start() }", "actor a { r = 1; r.start() }",
	} {
		if _, err := parse(text); err == nil || strings.Contains(err.Error(), "did you mean") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
