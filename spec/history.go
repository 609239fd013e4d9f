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
	"math"
	"slices"
)

const (
	historyFormat  = "threadlife-history"
	historyVersion = 1
	maxLineBytes   = 64 << 20
)

// History is the calls of one or more runs. docs/formats.md defines the file.
type History struct {
	VM     VM
	Source string
	// Threads describes those that are not NEW, non-daemon platform threads of the group "group".
	Threads map[string]ThreadInfo
	Records []Record
}

// ThreadInfo is what a history's header says of a thread.
type ThreadInfo struct {
	Daemon  bool `json:"daemon,omitempty"`
	Virtual bool `json:"virtual,omitempty"`
	// Running marks a thread that was already running, outside every group, when the history began.
	Running bool `json:"running,omitempty"`
	// Hook marks a shutdown hook: the VM starts it during destroyJavaVM, and that start is not recorded.
	Hook bool `json:"hook,omitempty"`
	// Group names the group whose activeCount counts the thread, if that is not "group".
	Group string `json:"group,omitempty"`
}

// Pending is the Return of a call that never returned.
const Pending = math.MaxInt64

// Record is one call of a [History].
type Record struct {
	Actor string
	Op    Op
	// Thread is the thread, monitor or group that the call is about. It is the actor for sleep and the like.
	Thread string
	Arg    Value
	// Call and Return are stamps from one counter.
	Call, Return int64
	Result       Value
	// Line is where the record stood in its file, or 0.
	Line int
}

// String spells the record for a report.
func (r Record) String() string {
	about := r.Thread + "."
	if signatures[r.Op].subject == theCaller {
		about = ""
	}
	text := fmt.Sprintf("%s: %s%s(%s)", r.Actor, about, r.Op, r.Arg)
	if r.Return == Pending {
		return fmt.Sprintf("%s never returned [%d..]", text, r.Call)
	}
	return fmt.Sprintf("%s = %s [%d..%d]", text, r.Result, r.Call, r.Return)
}

type headerLine struct {
	Format  string                `json:"format"`
	Version int                   `json:"version"`
	VM      VM                    `json:"vm"`
	Source  string                `json:"source"`
	Threads map[string]ThreadInfo `json:"threads,omitempty"`
}

type recordLine struct {
	Actor  string `json:"actor"`
	Op     Op     `json:"op"`
	Thread string `json:"thread"`
	Arg    Value  `json:"arg,omitempty"`
	Call   *int64 `json:"call"`
	Return *int64 `json:"return,omitempty"`
	Result Value  `json:"result,omitempty"`
}

// ReadHistory reads a history. Errors name the file and the line.
func ReadHistory(file string, r io.Reader) (*History, error) {
	lines := bufio.NewScanner(asText(r))
	lines.Buffer(nil, maxLineBytes)
	lines.Split(scanLongLines())
	var h *History
	number := 0
	for lines.Scan() {
		number++
		var err error
		switch line := lines.Bytes(); {
		case len(bytes.TrimSpace(line)) == 0:
		case h == nil:
			h, err = readHeader(line)
		default:
			err = h.readRecord(line, number)
		}
		if err != nil {
			at, _ := errors.AsType[jsonError](err)
			return nil, fmt.Errorf("%s:%d:%d: %w", file, number, max(1, at.column), err)
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fmt.Errorf("%s:%d: a line may have at most %d MiB", file, number+1, maxLineBytes>>20)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", file, err)
	case h == nil:
		return nil, fmt.Errorf("%s: the file is empty; a history begins with a header line", file)
	}
	return h, nil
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

// decode reads a line, and words an error for the file's author instead of for a Go programmer.
func decode[T any](line []byte, into *T) error {
	err := json.Unmarshal(line, into)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return jsonError{err, syntax.Offset}
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return jsonError{fmt.Errorf("%q cannot be a JSON %s", cmp.Or(mismatch.Field, "the line"), mismatch.Value), mismatch.Offset}
	}
	return err
}

func readHeader(line []byte) (*History, error) {
	var header headerLine
	const want = `a history begins with one line such as {"format":"` + historyFormat + `","version":1,"vm":"hotspot17"}`
	if err := decode(line, &header); err != nil {
		return nil, fmt.Errorf("%s: %w", want, err)
	}
	if header.Format != historyFormat {
		return nil, errors.New(want)
	}
	if header.Version != historyVersion {
		return nil, fmt.Errorf("the history has version %d, and this threadlife reads version %d", header.Version, historyVersion)
	}
	_, err := ParseVM(string(header.VM))
	return &History{VM: header.VM, Source: header.Source, Threads: header.Threads}, err
}

func (h *History) readRecord(line []byte, number int) error {
	var l recordLine
	if err := decode(line, &l); err != nil {
		return fmt.Errorf("each line is one JSON object, with whole numbers as stamps: %w", err)
	}
	r := Record{Actor: l.Actor, Op: l.Op, Thread: l.Thread, Arg: l.Arg, Return: Pending, Result: l.Result, Line: number}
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

// Write writes the history in the form that [ReadHistory] reads.
func (h *History) Write(w io.Writer) error {
	buffered := bufio.NewWriter(w)
	out := json.NewEncoder(buffered)
	if err := out.Encode(headerLine{historyFormat, historyVersion, h.VM, h.Source, h.Threads}); err != nil {
		return err
	}
	for _, r := range h.Records {
		line := recordLine{Actor: r.Actor, Op: r.Op, Thread: r.Thread, Arg: r.Arg, Call: &r.Call, Result: r.Result}
		if r.Return != Pending {
			line.Return = &r.Return
		}
		if err := out.Encode(line); err != nil {
			return err
		}
	}
	return buffered.Flush()
}
