package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/threadlife/internal/testkit"
)

func javaMain(name, body string) string {
	return "public class " + name + " {\n    static volatile int n;\n    public static void main(String[] args) throws Exception {\n        " + body + "\n    }\n}\n"
}

var javaFiles = map[string]string{
	"Good.java":      javaMain("Good", `new Thread(() -> System.out.print("a")).start(); System.out.print("b");`),
	"Bad.java":       javaMain("Bad", `Thread t = new Thread(() -> n++, "</pre><script>"); t.start(); n++; t.join(); assert n == 2;`),
	"Throws.java":    javaMain("Throws", `System.out.print(new Object()); throw new Error();`),
	"Racy.java":      javaMain("Racy", `int[] a = {0}; new Thread(() -> a[0]++).start(); a[0]++;`),
	"Endless.java":   javaMain("Endless", `while (true) n++;`),
	"Virtual.java":   javaMain("Virtual", `Thread.startVirtualThread(() -> {});`),
	"Typo.java":      javaMain("Typo", `m++;`),
	"Pasted.threads": javaMain("Pasted", ""),
	"mine.protocol":  "protocol mine extends hotspot25\n",
	"bare.protocol":  "protocol bare\n",
}

type javaLine struct {
	line string
	code int
	want string
}

// The lines run in order, and some read what earlier ones wrote.
func runJavaLines(t *testing.T, lines []javaLine) {
	t.Helper()
	for _, test := range lines {
		if code, out := threadlife(t.Context(), test.line); code != test.code || !strings.Contains(strings.Join(strings.Fields(out), " "), test.want) {
			t.Errorf("%s: exit %d, want %d and %q in\n%s", test.line, code, test.code, test.want, out)
		}
	}
}

func TestJavaFiles(t *testing.T) {
	workspace(t, javaFiles)
	runJavaLines(t, []javaLine{
		{"explore Good.java", 0, "Good.java on hotspot25: PASS"},
		{"explore Good.java --outputs --json", 0, `"outcomes":[{"output":"ab","exit":0},{"output":"ba","exit":0}]`},
		{"explore Good.java --no-spurious --timeouts never", 0, "every interleaving without timeouts or spurious wake-ups"},
		{"explore Good.java --fault create", 1, "OutOfMemoryError ends main"},
		{"explore Good.java --max-states 2", 3, "ran out of states"},
		{"explore Good.java --timeout 1ns", 3, "ran out of time"},
		{"explore Good.java --vm jamvm-openjdk,jamvm-classpath,hotspot8", 0, "on jamvm-classpath: PASS"},
		{"explore Good.java --vm mine.protocol --strict", 1, "warning: vm-not-judged"},
		{"explore Good.java --vm bare.protocol", 2, "bare cannot run this Java program"},
		{"explore Good.java --save good.schedule", 0, "was not written"},
		{"explore Bad.java --json", 1, `"violations":[{"invariant":"assertion","expected":false,"finding":"An assert fails in main, Bad.java:4."`},
		{"explore Bad.java --steps", 1, "start.set-eetop"},
		{"explore Bad.java --save Good.java", 2, "which is not a schedule"},
		{"explore Bad.java --html Bad.java", 2, "one of this command's inputs"},
		{"explore Bad.java --save bad.schedule --html bad.html", 1, "threadlife replay bad.schedule --java"},
		{"replay bad.schedule", 1, "Reproduced in the model"},
		{"explore Bad.java --vm mine.protocol --save mine.schedule", 1, "The run is saved"},
		{"replay mine.schedule --json", 1, `"vm":"mine","runtime":"model"`},
		{"replay mine.schedule --java /nowhere", 2, "leave out --java"},
		{"explore Racy.java", 1, "data race on a[0]"},
		{"explore Racy.java --allow-races", 0, "warning: races-allowed"},
		{"explore Endless.java --max-values 50 --json", 3, `"stopped":"bound","reason":"Endless.n takes more than 50 values, at Endless.java:4; --max-values`},
		{"explore Virtual.java --vm hotspot17", 2, "use --vm hotspot21 or later"},
		{"explore Typo.java", 2, "Typo.java:4:9: cannot find symbol: variable m"},
		{"explore Missing.java", 2, "no such file"},
		{"explore Pasted.threads", 2, "This looks like Java"},
		{"explore Good.java double-start", 2, "separate commands"},
		{"explore double-start --outputs", 2, "--outputs is for Java files"},
		{"explore Good.java --timeouts soon", 2, "any, idle or never"},
		{"explore Good.java Bad.java", 1, "Bad.java: FAIL (assertion) 2 files: 1 pass, 1 fail, 0 incomplete, 0 refused."},
		{"explore . --max-values 50", 2, "7 files: 2 pass, 3 fail, 1 incomplete, 1 refused."},
		{"explore Good.java Typo.java --json", 2, `{"file":"Typo.java","verdict":"refused"`},
		{"run Good.java", 2, "add --java"},
	})
	if page := contents(t, "bad.html"); strings.Contains(page, "</pre><script>") || !strings.Contains(page, "<title>threadlife: Bad.java") {
		t.Errorf("the page should be that of Bad.java, with no thread's name in its markup:\n%.500s", page)
	}
	saved := contents(t, "bad.schedule")
	for name, text := range map[string]string{"cut": saved[:len(saved)-4], "other": strings.Replace(saved, "step 2", "step 9", 1)} {
		if err := os.WriteFile(name+".schedule", []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	runJavaLines(t, []javaLine{{"replay cut.schedule", 2, "cut short"}, {"replay other.schedule", 3, "the model has no such run"}})
}

// A change that adds or removes a move breaks this, and needs a migration.
func TestStoredJavaSchedulesOpen(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join("testdata", "java", "*.schedule"))
	for _, file := range files {
		runJavaLines(t, []javaLine{{"replay " + file, 1, "Reproduced in the model"}})
	}
	if len(files) == 0 {
		t.Error("there are none")
	}
}

func TestJavaFilesOnAJVM(t *testing.T) {
	if testing.Short() {
		t.Skip("-short")
	}
	testkit.NeedJDK(t)
	workspace(t, javaFiles)
	onJDK := " --java " + testkit.JDKHomes()[0]
	runJavaLines(t, []javaLine{
		{"run Good.java --trials 5 --json" + onJDK, 0, `"verdict":"pass","trials":5`},
		{"run Throws.java --trials 2" + onJDK, 1, "allows java.lang.Error was not caught; exit 1"},
		{"run Throws.java --trials 1 --json" + onJDK, 1, `"kind":"outputs-not-compared"`},
		{"explore Bad.java --save bad.schedule", 1, "FAIL"},
		{"replay bad.schedule" + onJDK, 1, "Reproduced: the assert at Bad.java:4 failed."},
	})
}
