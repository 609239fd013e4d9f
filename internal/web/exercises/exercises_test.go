package exercises_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/threadlife/internal/java"
	"example.com/threadlife/internal/jdk"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/internal/web/exercises"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/vms"
)

// maxStates keeps each search quick in a browser.
const maxStates = 20_000

// attempt is a solution from a file in testdata, whose README has the format.
type attempt struct{ kind, name, want, solution string }

func attempts(t *testing.T, file string, e exercises.Exercise) (all []attempt) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", file+".txt"))
	if err != nil {
		t.Fatal(err)
	}
	for _, section := range strings.Split("\n"+string(text), "\n== ")[1:] {
		heading, body, _ := strings.Cut(section, "\n")
		var a attempt
		a.kind, heading, _ = strings.Cut(heading, ": ")
		a.name, a.want, _ = strings.Cut(heading, " | ")
		if a.solution = cmp.Or(body, e.Faulty); strings.Contains(body, " =>") {
			a.solution = edited(t, e.Faulty, body)
		}
		all = append(all, a)
	}
	return all
}

func edited(t *testing.T, source, edits string) string {
	t.Helper()
	source = strings.Join(strings.Fields(withoutComments(source)), " ")
	for edit := range strings.Lines(strings.TrimSpace(edits)) {
		before, after, _ := strings.Cut(edit, " =>")
		if !strings.Contains(source, before) {
			t.Fatalf("%q is not in\n%s", before, source)
		}
		source = strings.ReplaceAll(source, before, strings.TrimSpace(after))
	}
	return source
}

func withoutComments(source string) (code string) {
	for line := range strings.Lines(source) {
		line, _, _ = strings.Cut(line, "//")
		code += line
	}
	return code
}

func explore(t *testing.T, source string, vm spec.VM, options java.Options) (*java.Result, error) {
	t.Helper()
	protocol, err := vms.Protocol(vm)
	if err != nil {
		t.Fatal(err)
	}
	p, err := java.Read(exercises.File, strings.NewReader(source))
	if err != nil {
		return nil, err
	}
	return p.Explore(t.Context(), protocol, options)
}

// objection is all that a student is told against a solution. It is empty if that solves the exercise.
func objection(t *testing.T, e exercises.Exercise, solution string, vm spec.VM) string {
	t.Helper()
	var options java.Options
	options.Search.MaxStates = maxStates
	r, err := explore(t, e.Source(solution), vm, options)
	if err != nil {
		return "refused: " + err.Error()
	}
	t.Logf("%d states on %s", r.States, vm)
	text := e.Unmet(r)
	if text != "" && len(r.Failures) > 0 {
		told, err := r.Failures[0].Story(false)
		if err != nil {
			t.Fatal(err)
		}
		text += fmt.Sprintf("\n%s: %s\n%s", r.Failures[0].Invariant, told.Finding, strings.Join(told.Stack, "\n"))
	}
	return text
}

func judge(t *testing.T, e exercises.Exercise, a attempt) {
	t.Helper()
	machines := []spec.VM{java.DefaultVM}
	if testkit.Full() && !strings.Contains(a.solution, "Virtual") {
		machines = append(machines, spec.HotSpot8, spec.HotSpot11, spec.HotSpot17, spec.HotSpot21)
	}
	for _, vm := range machines {
		got := objection(t, e, a.solution, vm)
		if (got == "") != (a.kind == "right") || !strings.Contains(got, a.want) || a.kind != "right" && a.want == "" {
			t.Errorf("on %s, want %s %q, but the objection is %q", vm, a.kind, a.want, got)
		}
	}
}

func TestEachAttemptGetsItsVerdict(t *testing.T) {
	for _, e := range exercises.All() {
		t.Run(e.ID, func(t *testing.T) {
			t.Parallel()
			kinds := map[string]int{}
			for _, a := range attempts(t, e.ID, e) {
				kinds[a.kind]++
				t.Run(a.name, func(t *testing.T) { judge(t, e, a) })
			}
			if kinds["faulty"] != 1 || kinds["right"] < 2 || kinds["wrong"] < 1 || kinds["lazy"] < 1 {
				t.Errorf("it needs its fault, two right fixes, a wrong one and a lazy one, but has %v", kinds)
			}
		})
	}
}

func find(t *testing.T, id string) exercises.Exercise {
	t.Helper()
	all := exercises.All()
	return all[slices.IndexFunc(all, func(e exercises.Exercise) bool { return e.ID == id })]
}

func TestCheatsLose(t *testing.T) {
	e := find(t, "missing-join")
	for _, a := range attempts(t, "cheats", e) {
		t.Run(a.name, func(t *testing.T) { judge(t, e, a) })
	}
}

func TestOnlyAWholeSearchOfThisTestSolves(t *testing.T) {
	e := find(t, "lost-update")
	right := e.Source(attempts(t, e.ID, e)[1].solution)
	for name, test := range map[string]struct {
		source, want string
		tune         func(*java.Options)
	}{
		"by default":     {right, "", func(*java.Options) {}},
		"CRLF":           {strings.ReplaceAll(right, "\n", "\r\n"), "", func(*java.Options) {}},
		"cut short":      {right, "stopped before", func(o *java.Options) { o.Search.MaxStates = 2 }},
		"races allowed":  {right, "all counted", func(o *java.Options) { o.AllowRaces = true }},
		"no spurious":    {right, "all counted", func(o *java.Options) { o.Search.NoSpurious = true }},
		"no timeouts":    {right, "all counted", func(o *java.Options) { o.Search.Timeouts = "never" }},
		"an edited test": {strings.Replace(right, "== 4", "> 0", 1), "this exercise's test", func(*java.Options) {}},
	} {
		var options java.Options
		test.tune(&options)
		r, err := explore(t, test.source, java.DefaultVM, options)
		if err != nil {
			t.Fatal(err)
		}
		if got := e.Unmet(r); !strings.Contains(got, test.want) || (got == "") != (test.want == "") {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestExercisesFitThePage(t *testing.T) {
	all := exercises.All()
	if folders, err := os.ReadDir("java"); err != nil || len(folders) != len(all) {
		t.Errorf("%d folders for %d exercises: %v", len(folders), len(all), err)
	}
	for _, e := range all {
		for _, text := range []string{e.Title, e.Brief, e.Goal, e.Hint, e.Lesson} {
			if text == "" || strings.Count(text, "[") != strings.Count(text, "]") {
				t.Errorf("%s has the text %q", e.ID, text)
			}
		}
		for line := range strings.Lines(e.Source(e.Faulty)) {
			if len(line) > 80 {
				t.Errorf("%s has a long line: %s", e.ID, line)
			}
		}
		if strings.Contains(e.Test, "*/") || strings.Contains(e.Test, `"""`) {
			t.Errorf("the test of %s could close what a solution has left open", e.ID)
		}
	}
}

func TestExercisesAndTheirAttemptsAreRealJava(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs javac")
	}
	kit := modernJDK(t)
	files := map[string]string{}
	var names []string
	for _, e := range exercises.All() {
		for _, a := range attempts(t, e.ID, e) {
			// A package each keeps the classes apart in one run.
			name := fmt.Sprintf("p%d", len(names))
			files[name+".java"] = "package " + name + "; " + e.Source(a.solution)
			names = append(names, name+".java")
		}
	}
	dir := t.TempDir()
	if err := jdk.WriteAll(dir, files); err != nil {
		t.Fatal(err)
	}
	if err := kit.Javac(t.Context(), dir, names...); err != nil {
		t.Error(err)
	}
}

// modernJDK finds one that has virtual threads and ExecutorService.close, as some solutions need.
func modernJDK(t *testing.T) jdk.Kit {
	t.Helper()
	for _, home := range slices.Backward(testkit.JDKHomes()) {
		if kit, err := jdk.Locate(home); err == nil && kit.Identify(t.Context()) == nil && kit.Release >= 21 {
			return kit
		}
	}
	testkit.Missing(t, "a JDK of release 21 or later: name its home in THREADLIFE_JDKS or JAVA_HOME")
	return jdk.Kit{}
}
