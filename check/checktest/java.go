package checktest

import (
	"strings"
	"testing"

	"example.com/threadlife/internal/java"
	"example.com/threadlife/internal/java/show"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/vms"
)

func javaFiles(t testing.TB, path string) {
	t.Helper()
	files, err := java.Files(path)
	if err != nil {
		t.Error(err)
	}
	for _, file := range files {
		if err := javaFile(t, file); err != nil {
			t.Error(err)
		}
	}
}

func javaFile(t testing.TB, file string) error {
	t.Helper()
	p, err := java.Load(file)
	if err != nil {
		return err
	}
	protocol, err := vms.Protocol(java.DefaultVM)
	if err != nil {
		return err
	}
	r, err := p.Explore(t.Context(), protocol, java.Options{})
	if err != nil || r.Verdict == spec.Pass {
		return err
	}
	var text strings.Builder
	err = show.Text(&text, false, r)
	t.Error("\n" + text.String())
	return err
}
