// Package testkit holds what the project's tests share: golden files, seeds and optional tools.
package testkit

import (
	"flag"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// Full reports whether THREADLIFE_FULL asks for the long version of each test.
func Full() bool { return os.Getenv("THREADLIFE_FULL") != "" }

// Size chooses between the quick and the long version of a number, such as that of the programs to draw.
func Size(quick, full int) int {
	if Full() {
		return full
	}
	return quick
}

// Updating reports whether THREADLIFE_UPDATE asks for generated files to be rewritten.
func Updating() bool { return os.Getenv("THREADLIFE_UPDATE") != "" }

// Missing skips a test for want of a tool. Under THREADLIFE_REQUIRE, which CI sets, it fails the test.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("THREADLIFE_REQUIRE") != "" {
		t.Fatalf("this test needs %s", what)
	}
	t.Skipf("this test needs %s", what)
}

// Golden compares a text with the file of that name in testdata.
func Golden(t testing.TB, name, got string) {
	t.Helper()
	Generated(t, filepath.Join("testdata", name), got)
}

// Generated compares a text with the file that should hold it.
func Generated(t testing.TB, path, got string) {
	t.Helper()
	if Updating() {
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(got), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatalf("%v; THREADLIFE_UPDATE=1 writes it", err)
	}
	gotLines, wantLines := strings.Split(got+"\n(end)", "\n"), strings.Split(string(want)+"\n(end)", "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Fatalf("%s:%d is stale; THREADLIFE_UPDATE=1 rewrites it\n got: %s\nwant: %s", path, i+1, gotLines[i], wantLines[i])
		}
	}
}

// Rapid seeds the property tests that follow and sets their number of checks, twenty times as many
// under [Full]. RAPID_SEED and RAPID_CHECKS outrank it. The settings are the whole process's, so the
// test must not be parallel.
func Rapid(t testing.TB, checks int) {
	t.Helper()
	if Full() {
		checks *= 20
	}
	for name, value := range map[string]string{"seed": "1", "checks": strconv.Itoa(checks), "nofailfile": "true"} {
		if os.Getenv("RAPID_"+strings.ToUpper(name)) != "" {
			continue
		}
		if err := flag.Set("rapid."+name, value); err != nil {
			t.Fatal(err)
		}
	}
}
