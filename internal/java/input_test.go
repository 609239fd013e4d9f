package java_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"example.com/threadlife/internal/java"
	"example.com/threadlife/internal/java/machine"
	"example.com/threadlife/internal/java/search"
	"example.com/threadlife/internal/java/show"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/statemachine/vms"
)

// Each line with a problem says so in a comment, and no other line may have one.
func TestEveryProblemIsListedInOneRun(t *testing.T) {
	t.Parallel()
	for _, file := range glob("mistakes/*.java") {
		_, err := java.Load(file)
		for i, line := range strings.Split(string(testkit.Must(os.ReadFile(file))), "\n") {
			_, want, _ := strings.Cut(line, "// error: ")
			got := regexp.MustCompile(fmt.Sprintf(`(?m)^\S+\.java:%d:\d+: .*`, i+1)).FindAllString(fmt.Sprint(err), -1)
			if want == "" && got != nil || want != "" && (len(got) != 1 || !strings.Contains(got[0], want)) {
				t.Errorf("%s:%d: got %q, want %q", file, i+1, got, want)
			}
		}
	}
}

func inMain(body string) string {
	return "import java.util.*; import java.util.concurrent.*;\nclass Main { public static void main(String[] args) throws Exception {\n" + body + "\n} }\n"
}

func TestWhatEndsASearchSaysWhy(t *testing.T) {
	t.Parallel()
	for source, want := range map[string]string{
		inMain("int x = 1\nint y = 2;"):   "Main.java:3:10: ';' expected\n    int x = 1\n             ^",
		inMain("if (true) {"):             "reached end of file while parsing",
		inMain(`String s = "open;`):       "3:12: unclosed string literal",
		inMain("String s = “curly”;"):     `illegal character: '\u201c'`,
		inMain("int x = 2147483648;"):     "integer number too large",
		inMain("args.length;"):            "not a statement",
		"class Main {}":                   "there is no method main",
		"":                                "there is no method main",
		strings.Repeat(" ", 300_000):      "a Java file may have at most 256 KiB",
		inMain(strings.Repeat("{", 5000)): "nested more than 500 deep",

		inMain("int i = 0;" + strings.Repeat("i++;", 20_000)):                                     "code too large",
		inMain(strings.Repeat("try { args[0] = null; } finally {", 40) + strings.Repeat("}", 40)): "code too large",
		inMain("Runnable[] r = {null}; r[0] = () -> r[0].run(); r[0].run();"):                     "3:1: recursion is outside the subset",
		inMain("System.out.println(new Object());"):                                               "differs between JVMs",
		inMain("new Object().hashCode();"):                                                        "an identity hash code is outside the subset",
		inMain(`String.format("%x", 1);`):                                                         "this format is outside the subset",

		inMain("for (long n = 0; ; n++) Thread.yield();"):                                                                     "n takes more than 100 values, at Main.java:3; --max-values raises",
		inMain("class Node { Node next; } for (Node n = null; ; Thread.yield()) { Node m = new Node(); m.next = n; n = m; }"): "more than 200 objects are alive at once",
		inMain("for (Queue<String> q = new LinkedBlockingQueue<>(); ;) q.add(\"\");"):                                         "a collection has more than 50 items, at Main.java:3; --max-length",
		inMain("while (true) System.out.println();"):                                                                          "a run prints more than 50 times",
		inMain("List<Thread> all = new ArrayList<>(); for (int i = 0; i < 45; i++) { all.add(new Thread()); new Thread(); }"): "more than 63 threads",
		inMain("int[] huge = new int[2_000_000_000];"):                                                                        "an array has more than 65536 elements",
	} {
		p, err := java.Read("Main.java", strings.NewReader(source))
		got := fmt.Sprint(err)
		if err == nil {
			options := java.Options{Machine: machine.Options{Outputs: true, Bounds: machine.Bounds{Objects: 200, Values: 100, Length: 50}}}
			r, err := p.Explore(t.Context(), testkit.Must(vms.Protocol(java.DefaultVM)), options)
			if got = fmt.Sprint(err); err == nil && verdict(r) == "incomplete" {
				got = show.Incomplete(r)
			}
		}
		if !strings.Contains(got, want) {
			t.Errorf("%.200s\ngot %.300s\nwant %s", source, got, want)
		}
	}
}

func TestAFileAsEditorsSaveIt(t *testing.T) {
	t.Parallel()
	clean := inMain("// café\nSystem.out.print(\"\"\"\n\tone\n\ttwo\"\"\");")
	for name, data := range map[string]string{
		"CRLF":              strings.ReplaceAll(clean, "\n", "\r\n"),
		"a byte order mark": "\ufeff" + clean,
		"UTF-16":            testkit.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)),
		"Windows-1252":      testkit.Must(charmap.Windows1252.NewEncoder().String(clean)),
	} {
		r := explore(t, testkit.Must(java.Read("Main.java", strings.NewReader(data))), java.DefaultVM, withOutputs)
		if !slices.Equal(r.Outcomes, []machine.Outcome{{Output: "one\ntwo"}}) {
			t.Errorf("%s: %v", name, r.Outcomes)
		}
	}
	lossy := testkit.Must(charmap.Windows1252.NewEncoder().String(inMain(`System.out.print("café");`)))
	if _, err := java.Read("Main.java", strings.NewReader(lossy)); !strings.Contains(fmt.Sprint(err), "save it as UTF-8") {
		t.Errorf("a string that was not saved as UTF-8 gives %v", err)
	}
}

// FuzzRead takes whatever is accepted on through a short search, and tells its failure.
func FuzzRead(f *testing.F) {
	for _, file := range slices.Concat(glob("language/*.java"), glob("mistakes/*.java"), glob("semantics/*.java"), glob("lifecycle/*.java")) {
		f.Add(testkit.Must(os.ReadFile(file)))
	}
	f.Fuzz(func(t *testing.T, source []byte) { tryOut(t.Context(), t, source) })
}

func tryOut(ctx context.Context, t *testing.T, source []byte) {
	p, err := java.Read("Fuzz.java", bytes.NewReader(source))
	if err != nil {
		return
	}
	if r, err := p.Explore(ctx, testkit.Must(vms.Protocol(java.DefaultVM)), java.Options{Search: search.Options{MaxStates: 200}}); err == nil {
		if err := show.Text(new(strings.Builder), true, r); err != nil {
			t.Error(err)
		}
	}
}
