//go:build unix

package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

const (
	failing   = "vms hotspot8\nvar x = 0\nactor a { x = 1 }\nnever x == 1\n"
	aHeader   = `{"format":"threadlife-history","version":1,"vm":"hotspot8"}` + "\n"
	oldPage   = "<!DOCTYPE html>\n"
	runsTwice = "run a.threads --trials 2 --record "
)

func TestNoFileIsDestroyed(t *testing.T) {
	files := map[string]string{
		"a.threads": failing, "b.threads": failing, "1.jsonl": aHeader, "2.jsonl": aHeader, "data.jsonl": `{"my":"data"}`,
		"notes.html": "my notes", "locked.html": oldPage, "hotspot8-01-attach-set-eetop.schedule": "my notes",
	}
	workspace(t, files)
	if err := errors.Join(os.Symlink("a.threads", "soft"), os.Link("a.threads", "hard"), os.Chmod("locked.html", 0o400)); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]string{
		"explore a.threads --html a.threads":     "one of this command's inputs",
		"explore a.threads --save ./a.threads":   "one of this command's inputs",
		"explore a.threads --save soft":          "one of this command's inputs",
		"explore a.threads --save hard":          "one of this command's inputs",
		runsTwice + "a.threads":                  "one of this command's inputs",
		"verify 1.jsonl --html 1.jsonl":          "one of this command's inputs",
		"verify --html 1.jsonl 2.jsonl":          "1.jsonl, which is not a page",
		"explore --save a.threads b.threads":     "a.threads, which is not a schedule",
		runsTwice + "data.jsonl":                 "data.jsonl, which is not a history",
		"learn --out notes.html":                 "notes.html, which is not a page",
		"windows attach-restart --save .":        "which is not a schedule",
		"explore a.threads --html x --save ./x":  "two outputs",
		"explore a.threads --html locked.html":   "cannot write locked.html: it is read-only",
		"explore a.threads --html testdata":      "cannot write testdata: it is a folder",
		"explore a.threads --html no/page.html":  "cannot write no/page.html: no such file or directory\n",
		"explore a.threads --html a.threads/x.y": "cannot write a.threads/x.y: not a directory\n",
	} {
		if code, out := threadlife(t.Context(), line); code != exitBadInput || !strings.Contains(out, want) {
			t.Errorf("threadlife %s: exit %d, want %q in:\n%s", line, code, want, out)
		}
	}
	for name, text := range files {
		if contents(t, name) != text {
			t.Errorf("%s has changed", name)
		}
	}
}

func TestAnOutputReplacesItsOwnKind(t *testing.T) {
	workspace(t, map[string]string{"a.threads": failing, "empty": "", "old.html": oldPage})
	for range 2 {
		survey(t, 1, "explore a.threads --save empty --html old.html")
		survey(t, 0, runsTwice+"calls")
		survey(t, 0, "verify calls --html picture")
	}
	if info, err := os.Stat("old.html"); err != nil || info.Mode().Perm() != 0o600 || !strings.Contains(contents(t, "empty"), "refutes") {
		t.Errorf("the page is %v, %v, and the schedule %q", info, err, contents(t, "empty"))
	}
}

func TestAHuntKeepsAKnownFindingInItsFolder(t *testing.T) {
	const hunt = "hunt --mutate drop:start.eetop-guard --size 2 --only start --vm hotspot21"
	file := saved(t, 1, hunt)[0]
	annotated := "// My own note.\n" + contents(t, file)
	if err := os.WriteFile(file, []byte(annotated), 0o600); err != nil {
		t.Fatal(err)
	}
	if survey(t, 0, hunt, "--known", file, "--save", filepath.Dir(file)); contents(t, file) != annotated {
		t.Error("the input was replaced")
	}
}

func TestAStreamIsAddedTo(t *testing.T) {
	workspace(t, map[string]string{"a.threads": failing})
	for _, name := range []string{"/dev/stdout", "/dev/fd/3", "log"} {
		log, err := os.OpenFile("log", os.O_WRONLY|os.O_APPEND|os.O_CREATE|os.O_TRUNC, 0o600)
		if err == nil {
			_, err = log.WriteString("yesterday\n")
		}
		if err != nil {
			t.Fatal(err)
		}
		cmd := process(t, "explore a.threads --save "+name)
		if cmd.ExtraFiles = []*os.File{log}; name != "/dev/fd/3" {
			cmd.Stdout = log
		}
		_ = cmd.Run() // the claim fails
		log.Close()
		if got := contents(t, "log"); !strings.HasPrefix(got, "yesterday\n") || !strings.HasSuffix(got, "step a code.assign\nend\n") {
			t.Errorf("--save %s leaves:\n%s", name, got)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestAFailedWriteToStandardOutputIsAnError(t *testing.T) {
	for _, line := range []string{"list", "--help", "explore double-start", "explore double-start --json", "export double-start --to dot", "races 9"} {
		var said strings.Builder
		if code := execute(t.Context(), strings.Fields(line), fullDisk{}, &said); code != exitBadInput || !strings.Contains(said.String(), "no space left") {
			t.Errorf("threadlife %s: exit %d, %q", line, code, &said)
		}
	}
}

func TestAClosedPipeLosesNoFile(t *testing.T) {
	workspace(t, map[string]string{"a.threads": failing, "Bad.java": javaFiles["Bad.java"], "1.jsonl": aHeader})
	for line, file := range map[string]string{
		"explore Bad.java --save java":                               "java",
		"explore a.threads --save schedule":                          "schedule",
		"explore a.threads --json --html page":                       "page",
		runsTwice + "calls":                                          "calls",
		"verify 1.jsonl --html picture":                              "picture",
		"windows double-start --vm hotspot8,hotspot11 --save folder": "folder/hotspot11-01-start-set-eetop.schedule",
	} {
		reader, writer, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		reader.Close()
		cmd := process(t, line)
		cmd.Stdout = writer
		err = cmd.Run()
		writer.Close()
		if _, missing := os.Stat(file); missing != nil || cmd.ProcessState.ExitCode() != exitBadInput {
			t.Errorf("threadlife %s: %v, and %v", line, err, missing)
		}
	}
}
