package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"os"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"example.com/threadlife/spec"
)

// app is what the commands share: where output goes, and the verdict so far.
type app struct {
	out, errOut io.Writer
	json        bool
	verdict     spec.Verdict
	// strict has a warning fail the command.
	strict bool
	// inputs are the files that no output may replace, and unsaved is why some outputs were not written.
	inputs  []string
	unsaved error
	// own has the protocols that were read from files, and words is what they add to scenarios.
	own   map[spec.VM]ownProtocol
	words spec.Vocabulary

	progressLock sync.Mutex
	progressDue  time.Time
	progressing  bool
	// logged is when a long run last wrote its progress to a log.
	logged time.Time
}

// judge adds a verdict to the one that sets the exit code.
func (a *app) judge(v spec.Verdict) { a.verdict = a.verdict.And(v) }

func (a *app) jsonFlag(c *cobra.Command) {
	c.Flags().BoolVar(&a.json, "json", false, "print JSON, one object on each line")
}

func (a *app) strictFlag(c *cobra.Command) {
	c.Flags().BoolVar(&a.strict, "strict", false, "exit 1 if there is a warning")
}

// heed counts some warnings towards the exit code, and returns them as JSON lists them.
func (a *app) heed(warnings []spec.Warning) []spec.Warning {
	if a.strict && len(warnings) > 0 {
		a.judge(spec.Fail)
	}
	return append([]spec.Warning{}, warnings...)
}

// plainJSON encodes && and < as they are, since people read the claims in a report.
func plainJSON(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

// printJSON writes one line.
func printJSON[T any](a *app, value T) error { return plainJSON(a.out).Encode(value) }

// printWithOutcomes writes one line: an object, with "outcomes" as its last field. They are encoded
// one by one, as there may be millions.
func printWithOutcomes[T, O any](a *app, object T, outcomes iter.Seq[O]) error {
	var text bytes.Buffer
	encoder := plainJSON(&text)
	if err := encoder.Encode(object); err != nil {
		return err
	}
	out, comma := bufio.NewWriter(a.out), ""
	fmt.Fprintf(out, `%s,"outcomes":[`, bytes.TrimSuffix(text.Bytes(), []byte("}\n")))
	for outcome := range outcomes {
		text.Reset()
		if err := encoder.Encode(outcome); err != nil {
			return err
		}
		fmt.Fprintf(out, "%s%s", comma, bytes.TrimSpace(text.Bytes()))
		comma = ","
	}
	fmt.Fprintln(out, "]}")
	return out.Flush()
}

// tell prints a remark, apart from the JSON if there is any.
func (a *app) tell(text string) {
	if a.json {
		fmt.Fprintln(a.errOut, text)
	} else {
		fmt.Fprintln(a.out, text)
	}
}

// readFile opens a file for one of the formats' readers.
func readFile[T any](path string, read func(string, io.Reader) (T, error)) (none T, err error) {
	f, err := os.Open(path)
	if err != nil {
		return none, err
	}
	defer f.Close()
	return read(path, f)
}
