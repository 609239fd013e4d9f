package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"example.com/threadlife/internal/testkit"
)

// survey runs a command line, and holds it to an exit code.
func survey(t *testing.T, code int, line string, more ...string) (stdout, stderr string) {
	t.Helper()
	var out, errOut strings.Builder
	if got := execute(t.Context(), append(strings.Fields(line), more...), &out, &errOut); got != code {
		t.Fatalf("%s: exit %d, want %d\n%s%s", line, got, code, &out, &errOut)
	}
	return out.String(), errOut.String()
}

func TestSurveyReports(t *testing.T) {
	for _, c := range []struct {
		name, line string
		code       int
	}{
		{"windows", "windows attach-restart --vm hotspot21", 0},
		{"why", "why start.eetop-guard --scenario double-start --scenario attach-restart", 0},
		{"hunt", "hunt --mutate drop:start.eetop-guard --size 2 --only start,join", 1},
		{"hunt-known", "hunt --size 2 --only start --shard 1/1", 0},
		{"hunt-diff", "hunt --diff hotspot17,hotspot21 --size 2 --only stop --kinds platform", 1},
	} {
		text, _ := survey(t, c.code, c.line)
		testkit.Golden(t, "survey/"+c.name+".txt", text)
		lines, _ := survey(t, c.code, c.line, "--json")
		testkit.Golden(t, "survey/"+c.name+".jsonl", lines)
		for line := range strings.Lines(lines) {
			if !json.Valid([]byte(line)) {
				t.Errorf("%s: %s is not JSON", c.line, line)
			}
		}
	}
}

func TestSurveysCutShort(t *testing.T) {
	for _, line := range []string{
		"windows double-start --max-states 5",
		"why yield --scenario interrupt-ends-sleep --max-states 5",
		"hunt --size 1 --max-states 2",
		"hunt --timeout 1ns",
	} {
		if text, _ := survey(t, 3, line); !strings.Contains(text, "INCOMPLETE") {
			t.Errorf("%s printed\n%s", line, text)
		}
		if _, remark := survey(t, 3, line, "--json"); !strings.Contains(remark, "incomplete") {
			t.Errorf("%s --json remarked %q", line, remark)
		}
	}
}

func TestSurveysRefuse(t *testing.T) {
	for line, want := range map[string]string{
		"windows nothing":                     "neither a file nor",
		"windows virtual-loser --vm hotspot8": "virtual",
		"windows --max-states -1":             "negative",
		"why start.guard":                     "start.eetop-guard",
		"why --size 9":                        "at most 3",
		"hunt --size 0":                       "--size",
		"hunt --size 99":                      "from 1 to 6",
		"hunt --actors 0":                     "actors",
		"hunt --shard 3/2":                    "i/n",
		"hunt --shard half":                   "i/n",
		"hunt --only begin":                   `"begin" is no call`,
		"hunt --kinds virtual":                `"virtual" is no kind`,
		"hunt --diff hotspot8":                "two different VMs",
		"hunt --mutate drop:start.guard":      "no step is named",
	} {
		if _, message := survey(t, 2, line); !strings.Contains(message, want) {
			t.Errorf("%s: got %q, want %q", line, message, want)
		}
	}
}

func saved(t *testing.T, code int, line string) []string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "new folder")
	survey(t, code, line, "--save", folder)
	files, _ := filepath.Glob(filepath.Join(folder, "*"))
	if len(files) == 0 {
		t.Fatalf("%s saved nothing", line)
	}
	return files
}

func TestSavedFindingsAreScenarios(t *testing.T) {
	const hunt = "hunt --mutate drop:start.eetop-guard --size 2 --only start --vm hotspot21"
	file := saved(t, 1, hunt)[0]
	survey(t, 0, "explore --mutate drop:start.eetop-guard", file)
	survey(t, 0, hunt, "--known", file)
}

func TestSavedWitnessesReplayOnRealThreads(t *testing.T) {
	line := "windows attach-restart"
	if testkit.Full() {
		line = "windows --vm hotspot8,hotspot21"
	}
	for _, file := range saved(t, 0, line) {
		code := 0
		if strings.Contains(filepath.Base(file), "-breaks-") {
			code = 1
		}
		survey(t, code, "replay", file)
	}
}
