package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"syscall"

	"example.com/threadlife/internal/wholefile"
	"example.com/threadlife/spec"
)

// fileKind is what an output holds. It replaces only an empty file, or one of its own kind.
type fileKind string

const (
	aPage          fileKind = "a page"
	aSchedule      fileKind = "a schedule"
	aHistory       fileKind = "a history"
	aScenario      fileKind = "a scenario"
	aModule        fileKind = "an exported module"
	aConfiguration fileKind = "an exported configuration"
)

var beginnings = map[fileKind]*regexp.Regexp{
	aPage:          regexp.MustCompile(`^\x{FEFF}?\s*(?i:<!doctype html|<html)`),
	aSchedule:      regexp.MustCompile(`^\x{FEFF}?(\s|#.*\n)*threadlife-schedule `),
	aHistory:       regexp.MustCompile(`^\x{FEFF}?\s*\{.*"format"\s*:\s*"threadlife-history"`),
	aModule:        regexp.MustCompile(`^---- MODULE .*\n.*, exported by threadlife`),
	aConfiguration: regexp.MustCompile(`^\\\* Exported by threadlife`),
}

// holds goes by what a file has in it, since its name may say anything.
func (k fileKind) holds(path string, words spec.Vocabulary) bool {
	const enough = 1 << 17 // more than the largest scenario
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	head, err := io.ReadAll(io.LimitReader(f, enough))
	switch {
	case err != nil || len(head) == 0:
		return err == nil
	case k == aScenario:
		_, err = words.ParseScenario(path, bytes.NewReader(head))
		return err == nil
	}
	return beginnings[k].Match(head)
}

// output is a file that a flag asks for. Its path is empty if none does.
type output struct {
	path string
	kind fileKind
}

var errInput = errors.New("it is one of this command's inputs")

// checkOutputs refuses, before any work is done, the outputs that would destroy a file or cannot be written.
func (a *app) checkOutputs(outputs ...output) error {
	outputs = slices.DeleteFunc(outputs, func(o output) bool { return o.path == "" })
	if len(outputs) > 0 {
		outliveReader()
	}
	for i, o := range outputs {
		if slices.ContainsFunc(a.inputs, func(input string) bool { return sameFile(input, o.path) }) {
			return fmt.Errorf("will not write %s: %w; name another file", o.path, errInput)
		}
		if a.isStream(o.path) {
			continue
		}
		if slices.ContainsFunc(outputs[:i], func(other output) bool { return samePlace(other.path, o.path) }) {
			return fmt.Errorf("will not write two outputs to %s; name another file for one", o.path)
		}
		if err := wholefile.Check(o.path); err != nil {
			return err
		}
		if _, err := os.Stat(o.path); err == nil && !o.kind.holds(o.path, a.words) {
			return fmt.Errorf("will not write over %s, which is not %s; name another file, or remove that one", o.path, o.kind)
		}
	}
	return nil
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	second, _ := os.Stat(b)
	return err == nil && first.Mode().IsRegular() && os.SameFile(first, second)
}

// samePlace is sameFile for files that need not exist yet.
func samePlace(a, b string) bool {
	first, _ := os.Stat(filepath.Dir(a))
	second, _ := os.Stat(filepath.Dir(b))
	return sameFile(a, b) || filepath.Base(a) == filepath.Base(b) && os.SameFile(first, second)
}

// ownStream is the command's standard output or error, if that is where a path leads.
func (a *app) ownStream(path string) io.Writer {
	info, _ := os.Stat(path)
	if stdout, _ := os.Stdout.Stat(); os.SameFile(info, stdout) {
		return a.out
	}
	if stderr, _ := os.Stderr.Stat(); os.SameFile(info, stderr) {
		return a.errOut
	}
	return nil
}

func (a *app) isStream(path string) bool { return wholefile.IsStream(path) || a.ownStream(path) != nil }

// write checks again, as the file may have appeared while the command was at work.
func (a *app) write(o output, fill func(io.Writer) error) error {
	if err := a.checkOutputs(o); err != nil {
		return err
	}
	// To open it again would lose the shell's place in it.
	if stream := a.ownStream(o.path); stream != nil {
		return fill(stream)
	}
	return wholefile.Write(o.path, fill)
}

// contentOf fills an output with a text.
func contentOf(text string) func(io.Writer) error {
	return func(w io.Writer) error { _, err := io.WriteString(w, text); return err }
}

// makeFolder makes the folder of --save, if there is one, before the work that fills it.
func makeFolder(folder string) error {
	if folder == "" {
		return nil
	}
	outliveReader()
	return os.MkdirAll(folder, 0o777)
}

// saveIn writes a file in the folder of --save, if there is one. The user did not choose its name,
// so a refusal does not cost the report: the command goes on, and fails at its end.
func (a *app) saveIn(folder, name string, kind fileKind, fill func(io.Writer) error) (saved bool) {
	if folder == "" {
		return false
	}
	path := filepath.Join(folder, name)
	switch err := a.write(output{path, kind}, fill); {
	case errors.Is(err, errInput):
		a.tell(fmt.Sprintf("%s was left as it is, since it is an input.", path))
	case err != nil:
		a.unsaved = errors.Join(a.unsaved, err)
	default:
		return true
	}
	return false
}

// outliveReader is for a command that has a file to write. It makes a write to a closed pipe fail,
// as in "threadlife ... | head", where by default that would end the process.
var outliveReader = sync.OnceFunc(func() {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a JVM would inherit signal.Ignore
})

// checkedWriter keeps the first error of a stream for the command's end, and never fails itself.
// A report that cannot be printed thus costs none of the files that are written after it.
type checkedWriter struct {
	stream io.Writer
	err    error
}

func (w *checkedWriter) Write(p []byte) (int, error) {
	if w.err == nil {
		_, w.err = w.stream.Write(p)
	}
	return len(p), nil
}
