package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLearnEscapesItsURL(t *testing.T) {
	if got, want := fileURL("/home/a b/50% #1?/é.html"), "file:///home/a%20b/50%25%20%231%3F/%C3%A9.html"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLearnWritesThePage(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("HOME", dir)
	t.Setenv("XDG_CACHE_HOME", dir)
	t.Setenv("PATH", "") // so that no browser can start
	cached, err := learnPath()
	if err != nil {
		t.Fatal(err)
	}
	named := filepath.Join(dir, "lessons.html")
	for _, c := range []struct {
		args       []string
		code       int
		file, said string
	}{
		{[]string{"learn", "--out", named}, 0, named, "Wrote " + named},
		{[]string{"learn"}, 0, cached, "No browser would start"},
		{[]string{"learn", "--out", filepath.Join(dir, "no", "such.html")}, exitBadInput, "", "cannot write"},
	} {
		var said strings.Builder
		if code := execute(t.Context(), c.args, &said, &said); code != c.code || !strings.Contains(said.String(), c.said) {
			t.Errorf("%v exits %d and says %q", c.args, code, &said)
		}
		if page, err := os.ReadFile(c.file); c.file != "" && !strings.HasPrefix(string(page), "<!doctype html>") {
			t.Errorf("%v wrote no page: %v", c.args, err)
		}
	}
}
