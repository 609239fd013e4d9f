package testkit

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"example.com/threadlife/spec"
)

// Histories reads the recorded histories that match, for a test that is two folders below the checkout.
func Histories(t testing.TB, pattern string) (files []string, all []*spec.History) {
	t.Helper()
	files, _ = filepath.Glob(filepath.Join("..", "..", "testdata", "histories", pattern))
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		h, err := spec.ReadHistory(file, bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, h)
	}
	if len(all) == 0 {
		t.Fatal("no history matches", pattern)
	}
	return files, all
}
