package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// eachRelease runs a subtest in the folder of each release. That release's own binary wrote the
// files there, so they are never rewritten. docs/architecture.md says what the folder holds.
func eachRelease(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	folders, _ := filepath.Glob(filepath.Join(checkout, "cmd", "threadlife", "testdata", "release", "*"))
	if len(folders) == 0 {
		t.Fatal("no release is kept")
	}
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			t.Chdir(folder)
			t.Setenv("TMPDIR", t.TempDir())
			test(t)
		})
	}
}

func contents(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestReleasedFlagsRemain(t *testing.T) {
	eachRelease(t, func(t *testing.T) {
		for line := range strings.Lines(contents(t, "flags.txt")) {
			words := strings.Fields(line)
			help, _ := survey(t, 0, words[0]+" --help")
			for _, flag := range words[1:] {
				if !regexp.MustCompile(`(?m)^ +(-., )?` + flag + ` `).MatchString(help) {
					t.Errorf("%s has lost %s", words[0], flag)
				}
			}
		}
	})
}

func TestReleasedCommandsGiveTheSameResults(t *testing.T) {
	eachRelease(t, func(t *testing.T) {
		for _, entry := range strings.Split("\n"+contents(t, "commands.txt"), "\n$ ")[1:] {
			lines := strings.Split(strings.TrimSpace(entry), "\n")
			var code int
			if _, err := fmt.Sscanf(lines[1], "exit %d", &code); err != nil {
				t.Fatal(err)
			}
			now, _ := survey(t, code, lines[0])
			if lost := firstLoss(t, strings.Join(lines[2:], "\n"), now); lost != "" {
				t.Errorf("%s: %s", lines[0], lost)
			}
		}
	})
}

// corrected has the released scenarios that claim of JamVM what a real one has since refuted.
var corrected = []string{"jamvm-service", "lost-interrupt", "notified-is-blocked", "sleep-checks"}

// Users have copied the built-in scenarios as the release listed them. They must still pass, with
// the results that today's built-in ones are pinned to.
func TestReleasedScenariosGiveTheSameResults(t *testing.T) {
	eachRelease(t, func(t *testing.T) {
		for line := range strings.Lines(contents(t, "built-ins.jsonl")) {
			var old struct{ Scenario, Source string }
			file := filepath.Join(t.TempDir(), "old.threads")
			if err := json.Unmarshal([]byte(line), &old); err != nil || os.WriteFile(file, []byte(old.Source), 0o600) != nil {
				t.Fatal("cannot copy", line)
			}
			results := func(scenario string) (all []string) {
				code := 0
				if scenario == file && slices.Contains(corrected, old.Scenario) {
					code = 1
				}
				out, _ := survey(t, code, "explore --json", scenario)
				for line := range strings.Lines(out) {
					var r struct{ VM, Verdict, Outcomes json.RawMessage }
					if err := json.Unmarshal([]byte(line), &r); err != nil {
						t.Fatal(err)
					}
					if all = append(all, string(r.VM)+string(r.Outcomes)); string(r.Verdict) != `"pass"` && !strings.Contains(string(r.VM), "jamvm") {
						t.Errorf("%s fails on %s", old.Scenario, r.VM)
					}
				}
				return all
			}
			if then, now := results(file), results(old.Scenario); !slices.Equal(then, now) {
				t.Errorf("%s gives %s as released, and %s as built in", old.Scenario, then, now)
			}
		}
	})
}

// mayChange lists the fields that must stay, but whose values are no promise: how much a search
// stores, which of several runs it shows, sentences for people, and a temporary file's name.
var mayChange = strings.Fields("states transitions schedule cycle steps finding notes needs history scenario")

// firstLoss says what some lines of JSON had that later ones lack. New fields are no loss.
func firstLoss(t *testing.T, then, now string) string {
	t.Helper()
	decode := func(lines string) (all []any) {
		for line := range strings.Lines(lines) {
			all = append(all, nil)
			if err := json.Unmarshal([]byte(line), &all[len(all)-1]); err != nil {
				t.Fatal(err)
			}
		}
		return all
	}
	return loss("line", decode(then), decode(now), true)
}

func loss(path string, then, now any, exact bool) (lost string) {
	if reflect.TypeOf(then) != reflect.TypeOf(now) {
		return fmt.Sprintf("%s was %v, and is %v", path, then, now)
	}
	switch then := then.(type) {
	case map[string]any:
		for key, value := range then {
			later, kept := now.(map[string]any)[key]
			if !kept {
				return fmt.Sprintf("%s has lost %q", path, key)
			}
			if lost = loss(path+"."+key, value, later, exact && !slices.Contains(mayChange, key)); lost != "" {
				break
			}
		}
	case []any:
		later := now.([]any)
		if exact && len(then) != len(later) {
			return fmt.Sprintf("%s had %d items, and has %d", path, len(then), len(later))
		}
		for i := 0; lost == "" && i < min(len(then), len(later)) && (exact || i == 0); i++ {
			lost = loss(fmt.Sprintf("%s[%d]", path, i), then[i], later[i], exact)
		}
	default:
		if exact && then != now {
			return fmt.Sprintf("%s was %v, and is %v", path, then, now)
		}
	}
	return lost
}

func TestALossIsNoticed(t *testing.T) {
	const then = `{"verdict":"pass","states":3,"claims":[{"holds":null}]}`
	for now, lost := range map[string]bool{
		`{"verdict":"pass","states":2,"claims":[{"holds":null,"line":1}],"more":1}`: false,
		`{"verdict":"fail","states":3,"claims":[{"holds":null}]}`:                   true,
		`{"verdict":"pass","states":"3","claims":[{"holds":null}]}`:                 true,
		`{"verdict":"pass","states":3,"claims":[{}]}`:                               true,
		`{"verdict":"pass","states":3,"claims":[]}`:                                 true,
	} {
		if got := firstLoss(t, then, now); (got != "") != lost {
			t.Errorf("%s: got %q", now, got)
		}
	}
}
