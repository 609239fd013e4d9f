package spec

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxLineBytes = 64 << 20

// historyReader is a history being read.
type historyReader struct {
	*History
	// line is the number of the line in hand, and headerAt that of the header.
	line, headerAt int
	// words has one copy of each name, since a long history repeats a few.
	words map[string]string
	// unknownKeys has those that have been warned of.
	unknownKeys map[string]bool
}

// ReadHistory reads a history. Errors name the file and the line.
func ReadHistory(file string, r io.Reader) (*History, error) {
	// Bytes that are no UTF-8 are left as they are. To replace them would make two names one.
	lines := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxLineBytes)
	lines.Split(scanLongLines())
	h := &historyReader{words: map[string]string{}, unknownKeys: map[string]bool{}}
	for lines.Scan() {
		h.line++
		var err error
		switch line := lines.Bytes(); {
		case len(bytes.TrimSpace(line)) == 0:
		case !utf8.Valid(line):
			err = errors.New("the line is not valid UTF-8; save the file as UTF-8")
		case h.History == nil:
			err = h.readHeader(line)
		default:
			err = h.readRecord(line)
		}
		// If reading failed, the last line is only cut short.
		if err != nil && lines.Err() == nil {
			if n := len(h.unknownKeys); n > 0 && h.Warnings[n-1].Line == h.line {
				err = fmt.Errorf("%w; %s", err, h.Warnings[n-1].Text)
			}
			at, _ := errors.AsType[jsonError](err)
			return nil, fmt.Errorf("%s:%d:%d: %w", file, h.line, max(1, at.column), err)
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fmt.Errorf("%s:%d: a line may have at most %d MiB", file, h.line+1, maxLineBytes>>20)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", file, err)
	case h.History == nil:
		return nil, fmt.Errorf("%s: the file is empty; a history begins with a header line", file)
	}
	h.warnOfGaps()
	return h.History, nil
}

// scanLongLines is bufio.ScanLines, but for searching a long line from its start after each read,
// which takes quadratic time.
func scanLongLines() bufio.SplitFunc {
	searched := 0
	return func(data []byte, atEOF bool) (int, []byte, error) {
		if !atEOF && bytes.IndexByte(data[searched:], '\n') < 0 {
			searched = len(data)
			return 0, nil, nil
		}
		searched = 0
		return bufio.ScanLines(data, atEOF)
	}
}

// jsonError is a fault at a column of a line.
type jsonError struct {
	error
	column int64
}

// decode reads a line, and reports whether it knew every key. It words an error for the file's author
// instead of for a Go programmer.
func decode[T any](line []byte, into *T) (allKnown bool, err error) {
	strict := json.NewDecoder(bytes.NewReader(line))
	strict.DisallowUnknownFields()
	if strict.Decode(into) == nil && len(bytes.TrimSpace(line[strict.InputOffset():])) == 0 {
		return true, nil
	}
	err = json.Unmarshal(line, into)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return false, jsonError{err, syntax.Offset}
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return false, jsonError{fmt.Errorf("%q cannot be a JSON %s", cmp.Or(mismatch.Field, "the line"), mismatch.Value), mismatch.Offset}
	}
	return false, err
}

func (h *historyReader) readHeader(line []byte) error {
	var header headerLine
	const want = `a history begins with one line such as {"format":"` + historyFormat + `","version":1,"vm":"hotspot17"}`
	allKnown, err := decode(line, &header)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", want, err)
	case header.Format != historyFormat:
		return errors.New(want)
	case header.Version != historyVersion:
		return fmt.Errorf("the history has version %d, and this threadlife reads version %d", header.Version, historyVersion)
	}
	h.History, h.headerAt = &History{VM: header.VM, Source: header.Source, Threads: header.Threads, Carriers: header.Carriers}, h.line
	if !allKnown {
		h.warnOfHeaderKeys(line)
	}
	_, err = ParseVM(string(header.VM))
	return err
}

func intern[S ~string](words map[string]string, word S) S {
	if _, known := words[string(word)]; !known {
		words[string(word)] = string(word)
	}
	return S(words[string(word)])
}

func (h *historyReader) readRecord(line []byte) error {
	var l recordLine
	if allKnown, err := decode(line, &l); err != nil {
		return fmt.Errorf("each line is one JSON object, with whole numbers as stamps: %w", err)
	} else if !allKnown {
		h.warnOfKeys(line, "a call", recordKeys)
	}
	if strings.ContainsRune(l.Actor+l.Thread, utf8.RuneError) && !bytes.Contains(bytes.ToLower(line), []byte(`\ufffd`)) && !bytes.ContainsRune(line, utf8.RuneError) {
		return errors.New("a name has half of a surrogate pair, which is not valid in UTF-8")
	}
	r := Record{
		Actor: intern(h.words, l.Actor), Op: intern(h.words, l.Op), Thread: intern(h.words, l.Thread), Arg: l.Arg,
		Return: Pending, Result: intern(h.words, l.Result), Line: h.line,
	}
	if l.Call == nil {
		return errors.New(`a call needs "actor", "op" and "call"`)
	}
	if r.Call = *l.Call; l.Return != nil {
		r.Return = *l.Return
	} else if r.Result == Null {
		r.Result = ""
	}
	if r.Arg == Null {
		r.Arg = ""
	}
	if signatures[r.Op].subject == theCaller {
		r.Thread = r.Actor
	} else if r.Op == OpActiveCount && r.Thread == "" {
		r.Thread = string(Group)
	}
	h.Records = append(h.Records, r)
	return r.validate()
}

func (r Record) validate() error {
	sig, known := signatures[r.Op]
	switch {
	case r.Actor == "" || r.Op == "":
		return errors.New(`a call needs "actor", "op" and "call"`)
	case !known:
		return fmt.Errorf("unknown op %.40q (docs/formats.md lists them)%s", r.Op, Suggest(r.Op, slices.Collect(maps.Keys(signatures))))
	case r.Thread == "":
		return fmt.Errorf(`%s needs "thread"`, r.Op)
	case !sig.argument.accepts(r.Arg):
		return fmt.Errorf(`%s takes %s in "arg"`, r.Op, sig.argument)
	case (r.Return == Pending) != (r.Result == ""):
		return errors.New(`a call has both "return" and "result", or neither`)
	case r.Return < r.Call:
		return fmt.Errorf("the call returns at %d, before it began at %d", r.Return, r.Call)
	case r.Result != "" && !r.Result.Known():
		return fmt.Errorf("unknown result %.40q (docs/formats.md lists them)%s", r.Result, Suggest(r.Result, words))
	}
	return nil
}
