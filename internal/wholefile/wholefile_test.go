package wholefile_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"

	"example.com/threadlife/internal/wholefile"
)

func TestALinkStaysALink(t *testing.T) {
	target, link := filepath.Join(t.TempDir(), "target"), filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(target, link); err != nil {
		t.Skip("this system has no links:", err)
	}
	err := wholefile.Write(link, func(w io.Writer) error { _, err := io.WriteString(w, "new"); return err })
	if got, _ := os.ReadFile(target); err != nil || string(got) != "new" {
		t.Errorf("the target holds %q, %v", got, err)
	}
}

func ExampleWrite() {
	dir, _ := os.MkdirTemp("", "example")
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, "report")
	_ = wholefile.Write(path, func(w io.Writer) error { fmt.Fprint(w, "whole"); return nil })
	err := wholefile.Write(path, func(w io.Writer) error { fmt.Fprint(w, "ha"); return errors.New("cut short") })
	content, _ := os.ReadFile(path)
	fmt.Printf("%v: %s", err, content)
	// Output: cut short: whole
}
