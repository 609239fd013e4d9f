package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/threadlife/internal/testkit"
)

// checkout is where the project is, as the tests change folder.
var checkout, _ = filepath.Abs(filepath.Join("..", ".."))

// workspace moves a test to a folder of its own, with the recorded histories and some files.
func workspace(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	t.Setenv("TMPDIR", t.TempDir())
	if err := os.CopyFS("testdata", os.DirFS(filepath.Join(checkout, "testdata"))); err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// threadlife runs a command line, and returns its exit code and all that it printed.
func threadlife(ctx context.Context, line string) (int, string) {
	var out strings.Builder
	code := execute(ctx, strings.Fields(line), &out, &out)
	return code, out.String()
}

// The lines run in order, and some read what earlier ones wrote.
func TestExitCodes(t *testing.T) {
	workspace(t, map[string]string{
		"fails.threads":    "thread t { }\nactor a { r = t.start() }\nnever r == ok\n",
		"typo.threads":     "thread t { }\nactor a { t.strat() }\n",
		"overflow.threads": "var x = 255\nactor a { x = x + 1 }\n",
		"empty.jsonl":      "",
		"slip.threads":     "var done = false\nactor a { dome = true }\nnever done\n",
		"virtual.threads":  "vms hotspot21\nvirtual thread t { }\nactor a { r = t.start() }\nnever r == ok\n",
		"cut.threads":      "vms hotspot8, jamvm-openjdk\nattached t via jvmti { }\nactor a { r = t.start(); x = 1 }\n",
		"laps.threads":     "vms hotspot8\nactor a { while (true) { b.interrupt() } }\nactor b { }\n",
		"stale.schedule":   "threadlife-schedule 1\nvm hotspot17\nwitness possible x == 1\n| var x = 0\n| actor a { x = 2 }\n| possible x == 1\nstep a code.assign\nend\n",
		"no-calls.jsonl":   `{"format":"threadlife-history","version":1,"vm":"hotspot25"}`,
	})
	const legal, illegal = "testdata/histories/legal/jdk8-attach.jsonl", "testdata/histories/illegal/two-starts.jsonl"
	for _, test := range []struct {
		line string
		code int
		want string
	}{
		{"", 0, "Examples:"},
		{"explor", 2, "explore"},
		{"--version", 0, "threadlife version "},
		{"help explore", 0, "--strict"},
		{"help nosuch", 2, "nosuch"},
		{"help explore nosuch", 2, "no help on"},
		{"list", 0, "attach-restart"},
		{"list double-start", 0, "thread t {"},

		{"explore double-start phantom-group-entry", 0, "group-books is broken on hotspot8, as the scenario says"},
		{"explore alive-but-new --vm hotspot8 --witness", 0, "window opens for t"},
		{"explore fails.threads --max-states 3", 3, "ran out of states"},
		{"explore double-start --max-memory 1", 3, "ran out of memory"},
		{"explore double-start --timeout 1ns", 3, "ran out of time"},
		{"explore", 2, "at least 1 arg"},
		{"explore double-stort", 2, `did you mean "double-start"?`},
		{"explore double-start typo.threads", 2, "typo.threads:2:11: unknown call"},
		{"explore overflow.threads", 2, "overflow.threads:2"},
		{"explore double-start --vm hotspot88", 2, `did you mean "hotspot8"?`},
		{"explore double-start --mutate drop:start.eetop-guart", 2, `did you mean "start.eetop-guard"?`},
		{"explore double-start --mutate start.eetop-guard", 2, "is not drop:STEP"},
		{"explore double-start --max-memory lots", 2, "takes a size"},
		{"explore double-start --save no/such/folder", 2, "cannot write no/such/folder"},
		{"explore double-start --html page.html --strict", 0, "Spurious wake-ups were off"},
		{"explore slip.threads", 0, "slip.threads:2: warning: misspelt-variable"},
		{"explore slip.threads --strict", 1, "slip: PASS, with 2 warnings"},
		{"explore slip.threads --strict --json", 1, `"warnings":[{"kind":"misspelt-variable","line":2,"text":"dome is`},
		{"explore cut.threads", 1, "? Not seen, but"},
		{"explore group-lock-order --vm hotspot17 --mutate drop:start.notify-child", 1, "not where the scenario says"},

		{"explore attach-restart --mutate drop:start.eetop-guard --save race.schedule", 1, "threadlife replay race.schedule"},
		{"replay race.schedule", 1, "reproduced: one-native-thread is broken"},
		{"explore fails.threads --save claim.schedule", 1, `"never r == ok" fails`},
		{"replay claim.schedule", 1, `the claim "never r == ok" fails`},
		{"explore alive-but-new --save witness.schedule", 0, "PASS"},
		{"replay witness.schedule", 0, "reproduced"},
		{"explore laps.threads --save laps.schedule", 1, "threadlife replay laps.schedule"},
		{"replay laps.schedule", 1, "reproduced: progress is broken"},
		{"replay stale.schedule", 3, `does not show its witness "possible x == 1"`},
		{"explore virtual.threads", 1, `replay found.schedule --java "$JAVA_HOME"`},
		{"explore fails.threads --max-states 500", 1, "--max-states 500 \\"},
		{"explore restart-after-exit --vm hotspot8 --mutate drop:exit.unlist --save odd.schedule", 1, "No runtime can be made to follow it"},
		{"replay odd.schedule", 2, "drop:exit.unlist"},
		{"replay fails.threads", 2, "a schedule begins with"},
		{"replay missing.schedule", 2, "missing.schedule"},

		{"run double-start restart-after-exit --trials 20 --record calls.jsonl", 0, "allowed and seen"},
		{"verify calls.jsonl", 0, "legal"},
		{"run restart-after-exit --vm hotspot8 --mutate drop:start.status-guard --trials 5", 1, "FORBIDDEN but seen"},
		{"run fails.threads --vm hotspot8 --trials 7", 0, `Your claim "never r == ok" failed in 7 of 7 trials`},
		{"run fails.threads --vm hotspot8 --trials 7 --strict", 1, "agrees with the model"},
		{"run group-lock-join --vm hotspot17 --trials 2", 0, "hung in 2 of 2 trials"},
		{"run group-lock-join --vm hotspot17 --mutate drop:start.notify-child", 1, "FORBIDDEN but seen"},
		{"run double-start --timeout 1ns --record calls.jsonl", 3, "calls.jsonl was not written"},
		{"run double-start --mutate drop:start.lock", 2, "drop:start.eetop-guard"},
		{"run virtual-loser", 2, "virtual"},
		{"run double-start --trials 0", 2, "at least 1"},
		{"run double-start --vm hotspot8,hotspot11 --record calls.jsonl", 2, "one VM"},
		{"run double-start --java testdata", 2, "JDK"},
		{"run double-start --java=", 2, "JAVA_HOME"},

		{"verify " + legal, 0, "legal"},
		{"verify " + legal + " --contract atomic --html picture.html", 1, "getState() = NEW"},
		{"verify " + legal + " " + illegal, 1, "thread t0: starter1: t0.start() = ok"},
		{"verify " + legal + " --contract loose", 2, "phases or atomic"},
		{"verify no-calls.jsonl", 0, "no-calls.jsonl:1: warning: no-calls"},
		{"verify no-calls.jsonl --strict", 1, "legal"},
		{"verify " + legal + " --timeout 1ns", 3, "ran out of time"},
		{"verify " + legal + " --max-memory none", 2, "takes a size"},
		{"verify empty.jsonl", 2, "the file is empty"},

		{"export double-start --to promela", 0, "d_step"},
		{"export double-start --vm hotspot21 --to dot", 0, "digraph"},
		{"export double-start --vm hotspot21 --to java", 0, "class Repro"},
		{"export double-start --to java --mutate drop:start.eetop-guard", 2, "cannot be mutated"},
		{"export double-start", 2, "--to takes"},
	} {
		if code, out := threadlife(t.Context(), test.line); code != test.code || !strings.Contains(out, test.want) {
			t.Errorf("threadlife %s: exit %d, want %d and %q in:\n%s", test.line, code, test.code, test.want, out)
		}
	}
	for _, page := range []string{"page.html", "picture.html"} {
		if data, err := os.ReadFile(page); !strings.Contains(string(data), "</html>") {
			t.Errorf("%s is not whole: %v", page, err)
		}
	}
}

func TestNoReplayIsSuggestedThatCannotWork(t *testing.T) {
	for _, line := range []string{
		"explore restart-after-exit --vm hotspot8 --mutate drop:exit.unlist",
		"explore virtual-loser --mutate drop:virtual-start.claim",
	} {
		if code, out := threadlife(t.Context(), line); code != 1 || strings.Contains(out, "replay") {
			t.Errorf("threadlife %s: exit %d\n%s", line, code, out)
		}
	}
}

func TestAnInterruptGivesIncomplete(t *testing.T) {
	workspace(t, nil)
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	for _, line := range []string{
		"explore double-start", "run double-start", "verify testdata/histories/legal/jdk8-race.jsonl", "windows", "why", "hunt", "races",
	} {
		if code, out := threadlife(ctx, line); code != 3 || !strings.Contains(strings.ToLower(out), "incomplete") {
			t.Errorf("threadlife %s: exit %d\n%s", line, code, out)
		}
	}
}

// Programs depend on these fields, so the golden file may gain some but never lose one.
func TestJSON(t *testing.T) {
	var all strings.Builder
	t.Run("commands", func(t *testing.T) {
		workspace(t, map[string]string{"s.threads": "vms hotspot8\nvar x = 0\nlock m\nactor a { r = Thread.interrupted(); x = 1 }\nnever x == 1\n" +
			"actor b { synchronized (m) { if (x == 0) { m.wait() } } }\n"})
		for _, line := range []string{
			"list s.threads", "explore s.threads --no-reduce --save s.schedule", "explore s.threads --no-reduce --max-states 1", "replay s.schedule",
			"run restart-after-exit --vm hotspot8 --trials 3", "verify testdata/histories/illegal/two-starts.jsonl",
		} {
			var out, remarks strings.Builder
			execute(t.Context(), strings.Fields(line+" --json"), &out, &remarks)
			if !json.Valid([]byte(out.String())) {
				t.Errorf("threadlife %s: not one JSON object: %s", line, &out)
			}
			all.WriteString(out.String())
		}
	})
	testkit.Golden(t, "output.jsonl", all.String())
}
