package spec

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math"
)

const (
	historyFormat  = "threadlife-history"
	historyVersion = 1
)

// History is the calls of one or more runs. docs/formats.md defines the file.
type History struct {
	VM     VM
	Source string
	// Threads describes those that are not NEW, non-daemon platform threads of the group "group".
	Threads map[string]ThreadInfo
	Records []Record
	// Carriers is the most virtual threads that can be mounted at once, or 0 for no limit.
	Carriers int
	// Warnings says what [ReadHistory] found that is likely to be a mistake.
	Warnings []Warning
}

// ThreadInfo is what a history's header says of a thread.
type ThreadInfo struct {
	Daemon  bool `json:"daemon,omitempty"`
	Virtual bool `json:"virtual,omitempty"`
	// Running marks a thread that was already running, outside every group, when the history began.
	Running bool `json:"running,omitempty"`
	// Hook marks a shutdown hook: the VM starts it when it exits, and that start is not recorded.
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
	Format   string                `json:"format"`
	Version  int                   `json:"version"`
	VM       VM                    `json:"vm"`
	Source   string                `json:"source"`
	Threads  map[string]ThreadInfo `json:"threads,omitempty"`
	Carriers int                   `json:"carriers,omitempty"`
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

// Write writes the history in the form that [ReadHistory] reads.
func (h *History) Write(w io.Writer) error {
	buffered := bufio.NewWriter(w)
	out := json.NewEncoder(buffered)
	if err := out.Encode(headerLine{historyFormat, historyVersion, h.VM, h.Source, h.Threads, h.Carriers}); err != nil {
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
