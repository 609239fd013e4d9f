package cpython_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestTheBuilderWorksFromAnotherModule(t *testing.T) {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	// The new module begins with our requirements, so that it has nothing to look up.
	for _, file := range []string{"testdata/outside/main.go", "../../go.mod", "../../go.sum"} {
		if err := os.WriteFile(filepath.Join(dir, filepath.Base(file)), []byte(read(t, file)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	goTool := func(args ...string) []byte {
		c := exec.CommandContext(t.Context(), "go", args...)
		c.Dir = dir
		out, err := c.CombinedOutput()
		if err != nil {
			t.Fatalf("go %s: %v\n%s", args[0], err, out)
		}
		return out
	}
	goTool("mod", "edit", "-module=example.org/mine", "-require=example.com/threadlife@v0.0.0", "-replace=example.com/threadlife="+root)
	out := goTool("run", ".")
	for _, want := range []string{
		`Verdict +pass +fail`,
		`has-buffer is broken on late`,
		`child\.run .*(?s:.*)this step breaks has-buffer`,
		`double-start: PASS(?s:.*) tiny\n`,
		`unlock:mutex@start breaks one-launch`,
		`drop:start.check breaks one-launch`,
		`bad: step start.typo: unknown field t.startd`,
		`bad: step start.check: two steps have this name`,
		`bad: step start.lost: it jumps to "start.nowhere"`,
	} {
		if !regexp.MustCompile(want).Match(out) {
			t.Errorf("the output lacks %s", want)
		}
	}
	if t.Failed() {
		t.Logf("%s", out)
	}
}

func TestTheManualQuotesCodeThatRuns(t *testing.T) {
	words := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	code := words(read(t, "cpython.go") + read(t, "example_test.go") + read(t, "testdata/outside/main.go"))
	quotes := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(read(t, "../../docs/protocols.md"), -1)
	if len(quotes) == 0 {
		t.Fatal("the page has no Go")
	}
	for _, quote := range quotes {
		if !strings.Contains(code, words(quote[1])) {
			t.Errorf("no example has:\n%s", quote[1])
		}
	}
}

func read(t *testing.T, file string) string {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
