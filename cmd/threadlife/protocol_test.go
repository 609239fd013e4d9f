package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// withExamples is a workspace that has the example protocols and their scenarios too.
func withExamples(t *testing.T, files map[string]string) {
	t.Helper()
	for _, pattern := range []string{"*.protocol", "*.threads"} {
		paths, _ := filepath.Glob(filepath.Join(checkout, "examples", "*", pattern))
		for _, path := range paths {
			files[filepath.Base(path)] = contents(t, path)
		}
	}
	workspace(t, files)
}

// The lines run in order, and some read what earlier ones wrote.
func TestOwnProtocolsInEveryCommand(t *testing.T) {
	withExamples(t, map[string]string{
		"early.protocol": "protocol early extends profiler\nmove start.give-buffer before start.set-status\n",
		"loop.protocol":  "protocol loop extends loop\n",
		"twin.protocol":  "protocol early extends hotspot8\n",
		"bad.protocol":   "protocol bad extends hotspot8\nfield vm.a = nope\nfield vm.b = nope\n",
		"gate.protocol": "protocol gate\nsymbols EBUSY\nrecord Gate(n)\nfield Gate.left = n in -9..n\n" +
			"call Gate.pass() { test: if t.left == 0 { return EBUSY }; take: t.left -= 1 }\ninvariant enough of Gate: t.left >= 0\n",
		"busy.protocol": "protocol busy extends hotspot25\nsymbols EBUSY\nreplace start.status-guard { status-guard: result = EBUSY; goto unlock }\n",
		"both.threads":  "thread t { }\nactor a { r = t.start() }\nalways r == EBUSY on busy\nnever r == ok on hotspot25\n",
		"spin.threads":  "actor a { while (true) { r = pop() } }\n",
	})
	for _, test := range []struct {
		line string
		code int
		want string
	}{
		{"explore double-start.threads --vm cpython.protocol --save c.schedule --html c.html", 1, "start-once is broken on cpython"},
		{"replay c.schedule", 1, "no real runtime exists for the protocol cpython"},
		{"replay c.schedule --json", 1, `"runtime":"model"`},
		{"replay c.schedule --java nowhere", 2, "leave out --java"},
		{"explore workers.threads --vm latch.protocol --strict --save w.schedule", 0, "PASS\n"},
		{"replay w.schedule", 0, "reproduced in the model"},
		{"explore workers.threads --vm latch.protocol --mutate drop:Latch-await.block --save w.schedule", 1, "FAILS"},
		{"replay w.schedule", 1, "reproduced in the model: the claim"},
		{"explore spin.threads --vm stack.protocol --save s.schedule", 1, "progress"},
		{"replay s.schedule", 1, "progress is broken"},
		{"explore double-start --vm hotspot25,profiler.protocol", 1, "--vm profiler.protocol"},
		{"explore double-start --vm early.protocol --strict", 0, "PASS\n"},
		{"explore both.threads --vm hotspot25,busy.protocol --save b.schedule", 1, "FAILS"},
		{"replay b.schedule", 1, "both on impl"},
		{"explore both.threads", 2, "--vm loads the file"},
		{"explore workers.threads --vm latch.protocol --save latch.protocol", 2, "one of this command's inputs"},
		{"explore double-start --vm loop.protocol", 2, "extends itself"},
		{"explore double-start --vm early.protocol,twin.protocol", 2, "both hold a protocol named early"},
		{"explore double-start --vm bad.protocol", 2, "\nbad.protocol:3:14: unknown name nope"},
		{"explore double-start --vm missing.protocol", 2, "missing.protocol"},
		{"run double-start --vm profiler.protocol", 2, "no real runtime exists"},

		{"export workers.threads --vm latch.protocol --to promela", 0, "v_done_count"},
		{"export workers.threads --vm latch.protocol --to tla", 0, "---- CONFIG workers_latch ----"},
		{"export workers.threads --vm latch.protocol --to tla --save model", 0, "workers_latch.tla"},
		{"export workers.threads --vm latch.protocol --to tla --save model", 0, "workers_latch.tla"},
		{"export workers.threads --vm latch.protocol --to java", 2, "no real runtime exists"},
		{"export double-start --to dot --save model", 2, "--save is for"},

		{"why start.check --vm cpython.protocol --scenario double-start.threads", 0, "drop:start.check"},
		{"why Latch-await --vm latch.protocol --scenario workers.threads", 0, "refutes the claim"},
		{"why start.lock-threads --scenario double-start", 0, "unprotected: start.list writes t.listed without Threads_lock"},
		{"why start.set-eetop --vm hotspot25 --scenario double-start --scenario attach-restart", 0, "start.unlock-threads makes no difference"},
		{"windows double-start --vm early.protocol --all --save witnesses", 0, "The start window"},
		{"replay witnesses/early-01-start-set-eetop.schedule", 0, "reproduced in the model"},
		{"windows --vm cpython.protocol", 0, "declares no window"},
		{"hunt --vm gate.protocol --size 2 --save found", 1, "enough, by pass"},
		{"explore found/gate-enough-by-pass.threads --vm gate.protocol", 0, "as the scenario says"},
		{"hunt --vm gate.protocol --size 2 --save found --known found/gate-enough-by-pass.threads", 0, "left as it is"},
		{"hunt --vm cpython.protocol --size 2", 1, "start-once, by second start"},
		{"hunt --vm early.protocol --size 1", 0, ""},
		{"hunt --diff hotspot25,profiler.protocol --size 1", 1, "Only profiler breaks has-buffer"},

		{"protocol hotspot25 start", 0, "replace call t.start() {"},
		{"protocol hotspot25 stort", 2, `did you mean "start"?`},
		{"protocol hotspot26", 2, "unknown VM"},
		{"protocol early.protocol", 0, "protocol early like hotspot25"},
	} {
		if code, out := threadlife(t.Context(), test.line); code != test.code || !strings.Contains(out, test.want) {
			t.Errorf("threadlife %s: exit %d, want %d and %q in\n%s", test.line, code, test.code, test.want, out)
		}
	}
}

func TestAScheduleNeedsNoOtherFile(t *testing.T) {
	withExamples(t, map[string]string{})
	threadlife(t.Context(), "explore double-start --vm profiler.protocol --save p.schedule")
	if err := os.Remove("profiler.protocol"); err != nil {
		t.Fatal(err)
	}
	if code, out := threadlife(t.Context(), "replay p.schedule"); code != 1 || !strings.Contains(out, "has-buffer is broken") {
		t.Errorf("exit %d\n%s", code, out)
	}
}

func TestTheGalleryHasTheCPythonExample(t *testing.T) {
	for example, copied := range map[string]string{"cpython.protocol": "protocols/cpython.protocol", "double-start.threads": "programs/cpython-double-start.threads"} {
		if contents(t, filepath.Join(checkout, "examples/cpython", example)) != contents(t, filepath.Join(checkout, "check/races", copied)) {
			t.Errorf("check/races/%s is no longer a copy of the example", copied)
		}
	}
}

func TestTheProductImportsNoExample(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", filepath.Join(checkout, "cmd/..."), filepath.Join(checkout, "check/...")).Output()
	if err != nil || strings.Contains(string(out), "/examples/") {
		t.Errorf("%v\n%s", err, out)
	}
}
